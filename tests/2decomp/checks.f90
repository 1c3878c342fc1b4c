! Counting failures, and the value that each cell has.
module checks
    use decomp_2d
    use decomp_2d_constants
    use decomp_2d_mpi
    implicit none

    integer :: passes = 0, failures = 0

contains

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what

        if (holds) then
            passes = passes + 1
        else
            failures = failures + 1
            print "(a, i0, a, i0, 2a)", "rank ", nrank, " of ", nproc, ": wrong: ", what
        end if
    end subroutine

    !> From one corner to the other, taking every so many. Indices beyond the main array's wrap around, if asked.
    pure function cells(first, last, step, wraps)
        integer, intent(in) :: first(3), last(3)
        integer, intent(in), optional :: step(3)
        logical, intent(in), optional :: wraps
        real(mytype), allocatable :: cells(:, :, :)
        integer :: by(3), extents(3), at(3), i, j, k

        by = 1
        if (present(step)) by = step
        extents = max(0, (last - first + by) / by)
        allocate (cells(extents(1), extents(2), extents(3)))
        do concurrent(i=1:extents(1), j=1:extents(2), k=1:extents(3))
            at = first + by * ([i, j, k] - 1)
            if (present(wraps)) at = modulo(at - 1, [nx_global, ny_global, nz_global]) + 1
            cells(i, j, k) = real(at(1) + 20 * at(2) + 400 * at(3), mytype)
        end do
    end function

    pure logical function same(found, expected)
        real(mytype), intent(in) :: found(:, :, :), expected(:, :, :)

        same = all(shape(found) == shape(expected))
        if (same) same = all(found == expected)
    end function
end module
