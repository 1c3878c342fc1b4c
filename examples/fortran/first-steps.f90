! Lets the tuner choose a process grid and a backend, and then transposes X pencils into Y pencils with them.
! Run it on any number of ranks. No call is given a status, so an error would print its message and stop.
program first_steps
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use mpi_f08
    use penna
    implicit none
    type(penna_context) :: context
    type(penna_grid_options) :: problem
    type(penna_choice) :: choice
    type(penna_grid) :: grid
    type(penna_layout) :: x_pencils, y_pencils
    type(penna_plan) :: x_to_y
    real(real64), pointer :: u(:, :, :), v(:, :, :)
    integer :: rank, misplaced

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call penna_context_create(MPI_COMM_WORLD, context) ! no options, so host memory

    problem%dims = [64, 48, 32]
    call penna_tune(context, problem, [penna_operation(PENNA_OPERATION_TRANSPOSE, PENNA_F64, PENNA_X, PENNA_Y)], choice)
    if (rank == 0) print "(a, i0, ' x ', i0, 2a)", "chose ", choice%ranks, " ranks and ", trim(choice%backends(1))

    problem%ranks = choice%ranks
    problem%rank_order = choice%rank_order
    call penna_grid_create(context, problem, grid)
    call penna_layout_pencil(grid, PENNA_X, x_pencils)
    call penna_layout_pencil(grid, PENNA_Y, y_pencils)
    call penna_plan_transpose(x_pencils, y_pencils, PENNA_F64, x_to_y, penna_plan_options(choice%backends(1)))
    call penna_alloc(context, x_pencils, u, global=.true.) ! u(i, j, k) is cell (i, j, k) of the whole array
    call penna_alloc(context, y_pencils, v, global=.true.)

    u = cell_numbers(lbound(u, kind=int64), ubound(u, kind=int64))
    call penna_transpose(x_to_y, u, v)

    misplaced = count(abs(v - cell_numbers(lbound(v, kind=int64), ubound(v, kind=int64))) > 0)
    call penna_allreduce(context, misplaced, PENNA_SUM)
    if (rank == 0) print "(i0, a)", misplaced, " cells are out of place"

    call penna_context_destroy(context) ! and everything that was made from it
    call MPI_Finalize()
    if (misplaced /= 0) stop 1

contains

    pure function cell_numbers(lower, upper) result(numbers)
        integer(int64), intent(in) :: lower(3), upper(3)
        real(real64) :: numbers(lower(1):upper(1), lower(2):upper(2), lower(3):upper(3))
        integer(int64) :: i, j, k

        do concurrent(i=lower(1):upper(1), j=lower(2):upper(2), k=lower(3):upper(3))
            numbers(i, j, k) = real(i + 100 * j + 10000 * k, real64)
        end do
    end function
end program
