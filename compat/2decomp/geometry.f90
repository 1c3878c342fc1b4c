! The process grid, and who owns which cells.
module penna_2decomp_geometry
    use decomp_2d_constants
    use decomp_2d_mpi
    implicit none
    private
    public :: divide_ranks, forget_ranks, require_ranks, split_of, decomp_info_init, decomp_info_finalize
    public :: chosen, dims_of, box_of, check_pencil

    !> It holds no plan, so it can be copied: those are found by its size.
    type, public :: decomp_info
        integer, dimension(3) :: xst = 1, xen = 0, xsz = 0, yst = 1, yen = 0, ysz = 0, zst = 1, zen = 0, zsz = 0
    end type

    !> A rank's cells, by global index.
    type, public :: box
        integer :: first(3), last(3), size(3)
    end type

    !> For each axis and pencil: 1 if the rows divide it, 2 if the columns do, and 0 if it is whole.
    integer, parameter, public :: SIDES(3, 3) = reshape([0, 1, 2, 1, 0, 2, 1, 2, 0], [3, 3])

    type(decomp_info), target, public :: decomp_main
    integer, protected, public :: parts(2) = 0, position(2) = 0, cartesian(3) = MPI_COMM_NULL
    logical, protected, public :: periodic(3) = .false.
    logical :: first_parts_are_longer = .false.

contains

    subroutine read_remainder_rule()
        character(*), parameter :: name = "PENNA_2DECOMP_REMAINDER"
        character(64) :: value
        integer :: i, error

        call get_environment_variable(name, value)
        call MPI_Bcast(value, len(value), MPI_CHARACTER, 0, decomp_2d_comm, error)
        do i = 1, len(value)
            if (value(i:i) >= "A" .and. value(i:i) <= "Z") value(i:i) = achar(iachar(value(i:i)) + 32)
            if (scan(value(i:i), "'"""//achar(9)//achar(13)) > 0) value(i:i) = " "
        end do
        value = adjustl(value)
        if (all(value /= [character(5) :: "", "first", "last"])) &
            call decomp_2d_abort(1, name//" is """//trim(value)//""", and must be first or last")
        first_parts_are_longer = value == "first"
    end subroutine

    !> Collective over decomp_2d_comm.
    subroutine divide_ranks(dims, rows, columns, periodic_bc)
        integer, intent(in) :: dims(3)
        integer, intent(inout) :: rows, columns
        logical, intent(in), optional :: periodic_bc(3)
        character(200) :: message
        integer :: pencil, error

        if (rows <= 0 .or. columns <= 0) then
            columns = 1
            do while (columns * columns < nproc .or. mod(nproc, columns) /= 0)
                columns = columns + 1
            end do
            rows = nproc / columns
        end if
        write (message, "(a, i0, ' x ', i0, a, i0, a, i0, 2(' x ', i0))") "a process grid of ", rows, columns, &
            " does not suit ", nproc, " ranks and an array of ", dims
        if (rows > nproc / columns .or. rows * columns /= nproc .or. rows > minval(dims(1:2)) &
            .or. columns > minval(dims(2:3))) call decomp_2d_abort(1, trim(message))

        call read_remainder_rule()
        parts = [rows, columns]
        position = [nrank / columns, mod(nrank, columns)]
        periodic = .false.
        if (present(periodic_bc)) periodic = periodic_bc
        do pencil = 1, 3
            call MPI_Cart_create(decomp_2d_comm, 2, parts, pack(periodic, SIDES(:, pencil) > 0), .false., &
                                 cartesian(pencil), error)
        end do
    end subroutine

    subroutine forget_ranks()
        integer :: pencil, error

        do pencil = 1, 3
            if (cartesian(pencil) /= MPI_COMM_NULL) call MPI_Comm_free(cartesian(pencil), error)
        end do
        parts = 0
    end subroutine

    subroutine require_ranks()
        if (parts(1) == 0) call decomp_2d_abort(1, "decomp_2d_init has not been called")
    end subroutine

    subroutine check_pencil(pencil, name)
        integer, intent(in) :: pencil
        character(*), intent(in) :: name

        if (pencil < 1 .or. pencil > 3) call decomp_2d_abort(1, name//" must be 1, 2 or 3")
    end subroutine

    !> The cells of each part, where a side of the process grid divides so many.
    pure function split_of(cells, side) result(split)
        integer, intent(in) :: cells, side
        integer :: split(parts(side))
        integer :: longer

        longer = mod(cells, parts(side))
        split = cells / parts(side)
        if (first_parts_are_longer) then
            split(:longer) = split(:longer) + 1
        else
            split(parts(side) - longer + 1:) = split(parts(side) - longer + 1:) + 1
        end if
    end function

    type(box) function own_box(dims, pencil) result(own)
        integer, intent(in) :: dims(3), pencil
        integer, allocatable :: split(:)
        integer :: axis, side

        own = box(1, dims, dims)
        do axis = 1, 3
            side = SIDES(axis, pencil)
            if (side == 0) cycle
            split = split_of(dims(axis), side)
            own%first(axis) = 1 + sum(split(:position(side)))
            own%size(axis) = split(position(side) + 1)
        end do
        own%last = own%first + own%size - 1
    end function

    subroutine decomp_info_init(nx, ny, nz, decomp)
        integer, intent(in) :: nx, ny, nz
        type(decomp_info), intent(inout) :: decomp
        type(box) :: x, y, z

        call require_ranks()
        if (min(nx, ny, nz) < 1) call decomp_2d_abort(1, "an array needs a cell at least along each axis")
        x = own_box([nx, ny, nz], 1)
        y = own_box([nx, ny, nz], 2)
        z = own_box([nx, ny, nz], 3)
        decomp = decomp_info(x%first, x%last, x%size, y%first, y%last, y%size, z%first, z%last, z%size)
    end subroutine

    !> There is nothing to free, and programs may still read its members.
    subroutine decomp_info_finalize(decomp)
        type(decomp_info), intent(inout) :: decomp
    end subroutine

    !> The one that is given, or else the main one.
    type(decomp_info) function chosen(decomp)
        type(decomp_info), intent(in), optional :: decomp

        call require_ranks()
        chosen = decomp_main
        if (present(decomp)) chosen = decomp
        if (chosen%xsz(1) < 1) call decomp_2d_abort(1, "a decomp_info has not been through decomp_info_init")
    end function

    pure function dims_of(decomp) result(dims)
        type(decomp_info), intent(in) :: decomp
        integer :: dims(3)

        dims = [decomp%xsz(1), decomp%ysz(2), decomp%zsz(3)]
    end function

    type(box) function box_of(decomp, pencil)
        type(decomp_info), intent(in) :: decomp
        integer, intent(in) :: pencil

        call check_pencil(pencil, "the pencil")
        box_of = box(decomp%xst, decomp%xen, decomp%xsz)
        if (pencil == 2) box_of = box(decomp%yst, decomp%yen, decomp%ysz)
        if (pencil == 3) box_of = box(decomp%zst, decomp%zen, decomp%zsz)
    end function
end module
