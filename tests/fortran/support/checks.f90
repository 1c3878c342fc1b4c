! What the suites share: checks, and arrays whose values follow from their global indices.
module checks
    use, intrinsic :: iso_fortran_env
    use mpi_f08
    use penna
    implicit none

    integer :: me, ranks
    integer :: checked = 0, failed = 0

    !> Halos and padding hold this until something is put there.
    real(real64), parameter :: poison = -1

contains

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what

        checked = checked + 1
        if (holds) return
        failed = failed + 1
        write (error_unit, "('FAILED on rank ', i0, ': ', a)") me, what
    end subroutine

    !> The last call failed with that status, and its message ends in those words.
    subroutine check_failure(status, expected, ending)
        integer, intent(in) :: status, expected
        character(*), intent(in) :: ending
        character(:), allocatable :: message

        message = penna_error_message()
        call check(status == expected .and. index(message//"$", ending//"$") > 0, &
                   "expected '"//ending//"', and got "//penna_status_name(status)//", '"//message//"'")
    end subroutine

    !> Equality, which the compiler warns of between reals.
    elemental logical function same(a, b)
        real(real64), intent(in) :: a, b

        same = a <= b .and. a >= b
    end function

    function on_last_rank(words) result(message)
        character(*), intent(in) :: words
        character(:), allocatable :: message
        character(12) :: number

        write (number, "(i0)") ranks - 1
        message = "on rank "//trim(number)//": "//words
    end function

    subroutine make_pencils(context, dims, axis, layout, options)
        type(penna_context), intent(in) :: context
        integer, intent(in) :: dims(3), axis
        type(penna_layout), intent(out) :: layout
        type(penna_layout_options), intent(in), optional :: options
        type(penna_grid) :: grid

        call penna_grid_create(context, penna_grid_options(dims, [merge(2, ranks, ranks == 4), 0]), grid)
        call penna_layout_pencil(grid, axis, layout, options)
        call penna_grid_destroy(grid)
    end subroutine

    !> This rank's array of a layout, with each interior cell numbered by its place in the global array. With
    !> `periodic`, so is each halo cell that stands for one.
    function numbered(layout, periodic) result(array)
        type(penna_layout), intent(in) :: layout
        logical, intent(in), optional :: periodic(3)
        real(real64), allocatable :: array(:, :, :)
        type(penna_layout_info) :: info
        integer(int64) :: i, j, k, local(3), cell(3)

        call penna_layout_query(layout, info)
        allocate (array(info%lower(1):info%upper(1), info%lower(2):info%upper(2), info%lower(3):info%upper(3)))
        array = poison
        do k = info%lower(3), info%upper(3)
            do j = info%lower(2), info%upper(2)
                do i = info%lower(1), info%upper(1)
                    local(info%order) = [i, j, k]
                    cell = info%start + local - 1
                    if (present(periodic)) then
                        where (periodic) cell = modulo(cell - 1, info%dims) + 1
                        if (any(local > info%extent + info%halo_high .or. cell < 1 .or. cell > info%dims)) cycle
                    else if (any(local < 1 .or. local > info%extent)) then
                        cycle
                    end if
                    array(i, j, k) = real(cell(1) + 100 * cell(2) + 10000 * cell(3), real64)
                end do
            end do
        end do
    end function
end module
