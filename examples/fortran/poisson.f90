! The pressure of a channel flow: the Laplacian of p = f in a unit box that is periodic in x and y, with Neumann
! walls in z and cells that crowd towards them. It solves on three grids, and checks that the error falls with the
! square of the spacing.
program poisson
    use, intrinsic :: iso_fortran_env, only: real64
    use mpi_f08
    use penna
    implicit none
    real(real64), parameter :: pi = acos(-1.0_real64)
    integer, parameter :: sides(3) = [PENNA_SIDE_DEFAULT, PENNA_SIDE_DEFAULT, PENNA_SIDE_NEUMANN]
    type(penna_context) :: context
    real(real64) :: errors(3), order
    integer :: level, rank
    logical :: right

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call penna_context_create(MPI_COMM_WORLD, context)
    do level = 1, 3
        errors(level) = error_of_solve([8, 6, 5] * 2**level)
    end do
    order = log(errors(2) / errors(3)) / log(2.0_real64)
    right = abs(order - 2) < 0.1
    if (rank == 0) then
        print "(a, 3es10.2)", "the error on 16x12x10, and at twice and four times that:", errors
        print "(a, f4.2, 2a)", "its order is ", order, ", ", trim(merge("as it should be", "which is WRONG ", right))
    end if
    call penna_context_destroy(context) ! and all that was made from it
    call MPI_Finalize()
    if (.not. right) stop 1

contains

    real(real64) function error_of_solve(n) result(error)
        integer, intent(in) :: n(3)
        type(penna_grid) :: grid
        type(penna_layout) :: pencils
        type(penna_layout_info) :: own
        type(penna_plan) :: solver
        real(real64), pointer :: p(:, :, :), exact(:, :, :)
        real(real64) :: faces(n(3) + 1)
        integer :: i, j, k, first(3), last(3)

        faces = [((1 + tanh(2 * real(k, real64) / n(3) - 1) / tanh(1.0_real64)) / 2, k=0, n(3))]
        call penna_grid_create(context, penna_grid_options(dims=n), grid)
        call penna_layout_pencil(grid, PENNA_X, pencils, penna_layout_options(halo_low=1, halo_high=1))
        call penna_plan_poisson(pencils, PENNA_F64, solver, penna_poisson_options( &
                                low=sides, high=sides, lengths=1, z_coordinates=faces))
        call penna_alloc(context, pencils, p, global=.true.)
        call penna_alloc(context, pencils, exact, global=.true.)
        call penna_layout_query(pencils, own)
        first = int(own%start)
        last = int(own%start + own%extent - 1)

        exact = 0
        do concurrent(i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            exact(i, j, k) = sin(2 * pi * i / n(1)) * cos(2 * pi * j / n(2)) * cos(pi * (faces(k) + faces(k + 1)))
        end do
        p = -12 * pi**2 * exact
        call penna_poisson(solver, p, p)

        error = maxval(abs(p - exact))
        call penna_allreduce(context, error, PENNA_MAX)
    end function
end program
