program solver
    use decomp_2d
    use decomp_2d_constants
    use decomp_2d_mpi
    implicit none
    real(mytype), allocatable :: x(:, :, :), y(:, :, :)
    integer :: rows, columns, i, error

    call MPI_Init(error)
    rows = 2
    columns = 1
    call decomp_2d_init(4, 4, 4, rows, columns)
    call alloc_x(x)
    call alloc_y(y, opt_global=.true.)
    do i = 1, 4
        x(i, :, :) = real(i, mytype)
    end do
    call transpose_x_to_y(x, y)
    if (nint(y(yend(1), 4, 4)) == 2 * nrank + 2) print "(a)", "right"
    call decomp_2d_finalize()
    call MPI_Finalize(error)
end program
