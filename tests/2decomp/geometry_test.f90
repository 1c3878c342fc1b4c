! geometry.csv has the answers that 2DECOMP&FFT 2.1.0 gave.
module geometry_test
    use checks
    use decomp_2d_fft
    implicit none

contains

    pure function members(d)
        type(decomp_info), intent(in) :: d
        integer :: members(27)

        members = [d%xst, d%xen, d%xsz, d%yst, d%yen, d%ysz, d%zst, d%zen, d%zsz]
    end function

    !> Whether this rank is the line's, and has its answers.
    logical function matches(line, me)
        character(*), intent(in) :: line
        integer, intent(in) :: me
        integer :: dims(3), grid(2), ranks, taken(2), rank, expected(27), found(27), comm, error
        character(8) :: which

        read (line, *) dims, grid, ranks, taken, rank, which, expected
        call MPI_Comm_split(MPI_COMM_WORLD, merge(0, MPI_UNDEFINED, me < ranks), me, comm, error)
        matches = .false.
        if (comm == MPI_COMM_NULL) return
        call decomp_2d_init(dims(1), dims(2), dims(3), grid(1), grid(2), comm=comm)
        call decomp_2d_fft_init(merge(PHYSICAL_IN_Z, PHYSICAL_IN_X, which == "sp_z"))
        found = members(decomp_2d_fft_get_sp())
        if (which == "ph") found = [xstart, xend, xsize, ystart, yend, ysize, zstart, zend, zsize]
        matches = nrank == rank .and. all(grid == taken) .and. all(found == expected)
        if (nrank == rank) call check(matches, trim(line))
        call decomp_2d_fft_finalize()
        call decomp_2d_finalize()
        call MPI_Comm_free(comm, error)
    end function

    subroutine test_geometry(path, me)
        character(*), intent(in) :: path
        integer, intent(in) :: me
        character(200) :: line
        integer :: unit, failure, matched, error

        matched = 0
        open (newunit=unit, file=path, status="old", action="read")
        read (unit, "(a)") line
        do
            read (unit, "(a)", iostat=failure) line
            if (failure /= 0) exit
            if (matches(line, me)) matched = matched + 1
        end do
        close (unit)
        call MPI_Allreduce(MPI_IN_PLACE, matched, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
        if (me == 0) print "(i0, a)", matched, " lines matched"
    end subroutine

    subroutine test_process_grid(grid, periodic, first_are_longer)
        integer, intent(in) :: grid(2)
        logical, intent(in) :: periodic(3), first_are_longer
        integer :: comms(3), found(2), place(2), pencil, error
        logical :: periods(2)
        real(mytype) :: largest(2)

        comms = [DECOMP_2D_COMM_CART_X, DECOMP_2D_COMM_CART_Y, DECOMP_2D_COMM_CART_Z]
        do pencil = 1, 3
            call MPI_Cart_get(comms(pencil), 2, found, periods, place, error)
            call check(all(found == grid) .and. place(1) * grid(2) + place(2) == nrank .and. &
                       all(periods .eqv. pack(periodic, [1, 2, 3] /= pencil)), "a Cartesian communicator")
        end do
        call check(xsize(3) == nz_global / grid(2) + merge(1, 0, merge(place(2), grid(2) - 1 - place(2), first_are_longer) &
                                                           < mod(nz_global, grid(2))), "who has the remainder")
        call check(all(members(decomp_main) == [xstart, xend, xsize, ystart, yend, ysize, zstart, zend, zsize]), "decomp_main")
        largest = real([nrank, -nrank], mytype)
        call MPI_Allreduce(MPI_IN_PLACE, largest, 1, real2_type, MPI_MAXLOC, decomp_2d_comm, error)
        call MPI_Type_size(real_type, found(1), error)
        call check(nint(largest(2)) == 1 - nproc .and. found(1) == mytype_bytes, "MPI's types")
    end subroutine
end module
