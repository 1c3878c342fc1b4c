module solve_test
    use checks
    implicit none
    private
    public :: test_solves

    integer, parameter :: n(3) = [6, 5, 7]

contains

    subroutine test_solves(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout

        call make_pencils(context, n, PENNA_X, layout, penna_layout_options(halo_low=1, halo_high=1))
        call test_walls(layout)
        call test_reduction(context, layout)
        call test_tridiagonal(layout)
        call test_poisson(context, layout)
    end subroutine

    subroutine test_walls(layout)
        type(penna_layout), intent(in) :: layout
        type(penna_halo_options) :: options
        type(penna_plan) :: plan
        real(real64), allocatable, target :: u(:, :, :), v(:, :, :)
        integer :: status

        options%fields = 2
        options%walls(1, 1) = penna_wall(PENNA_SIDE_DIRICHLET, value=3d0)
        options%walls(2, 2) = penna_wall(PENNA_SIDE_NEUMANN, value=5d0)
        call penna_plan_halo(layout, PENNA_F64, plan, options)
        allocate (u, v, source=numbered(layout))
        call penna_halo(plan, [penna_field(u), penna_field(v)])
        call check(same(u(1, 2, 2), 6 - u(2, 2, 2)), "the first field has a Dirichlet wall at x low")
        call check(same(v(n(1) + 2, 2, 2), 5 + v(n(1) + 1, 2, 2)), "the second has a Neumann wall at x high")
        call check(same(v(1, 2, 2), poison) .and. same(u(n(1) + 2, 2, 2), poison), "other sides are left alone")

        options%periodic(1) = .true.
        call penna_plan_halo(layout, PENNA_F64, plan, options, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "the wall of arrays(1) at x low: that axis is periodic")
    end subroutine

    subroutine test_reduction(context, layout)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        type(penna_plan) :: plan
        real(real64), allocatable, target :: u(:, :, :), v(:, :, :)
        real(real64) :: largest, profiles(n(3), 2), expected(n(3))
        integer :: status, k

        allocate (u, source=numbered(layout))
        allocate (v, source=2 * u)
        call penna_plan_reduction(layout, PENNA_F64, plan, penna_reduction_options(op=PENNA_MAX))
        call penna_reduce(plan, u, largest)
        call check(same(largest, 70506d0), "a maximum goes to a scalar")

        call penna_plan_reduction(layout, PENNA_F64, plan, &
                                  penna_reduction_options(over=[.true., .true., .false.], fields=2))
        call penna_reduce(plan, [penna_field(u), penna_field(v)], profiles)
        expected = [(30 * (303.5d0 + 10000 * k), k=1, n(3))]
        call check(all(same(profiles(:, 1), expected) .and. same(profiles(:, 2), 2 * expected)), "sums over planes")

        profiles = poison
        call penna_reduce(plan, [penna_field(u), penna_field(v)], profiles(:, 1), status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, &
                           "results must have a real64 for each field and each index that is left")
        call check(all(same(profiles, poison)), "results that are too few are not written")
        call penna_context_status(context, status=status)
    end subroutine

    !> Rows of (1, -4 + shift, 1) with a cyclic line take a constant to (shift - 2) times itself.
    subroutine test_tridiagonal(layout)
        type(penna_layout), intent(in) :: layout
        type(penna_layout_info) :: own
        type(penna_coefficients) :: rows
        type(penna_plan) :: plan
        real(real64), allocatable, target :: diagonal(:, :, :)
        real(real32), allocatable, target :: narrow(:, :, :)
        complex(real64), allocatable :: u(:, :, :)
        integer :: status, i

        call penna_layout_query(layout, own)
        call penna_plan_tridiagonal(layout, PENNA_C128, PENNA_Z, plan, penna_tridiagonal_options(cyclic=.true.))
        allocate (diagonal, mold=numbered(layout))
        allocate (u(own%shape(1), own%shape(2), own%shape(3)), source=(1d0, 2d0))
        diagonal = -4
        rows%lower = [(1, i=1, n(3))]
        rows%upper = rows%lower
        rows%diagonal_array = penna_field(diagonal)
        rows%shifts = spread([(-1d0 * i, i=1, n(1))], 2, own%extent(2))
        call penna_tridiagonal_factorise(plan, rows)
        call penna_tridiagonal(plan, u)
        call check(all(abs(u(2:n(1) + 1, 2, 2) * [(-i - 2, i=1, n(1))] - (1d0, 2d0)) < 1d-14), "each line is solved")

        if (me == ranks - 1) rows%upper = rows%upper(2:)
        call penna_tridiagonal_factorise(plan, rows, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "upper must have one number for each cell of a whole line")
        rows%upper = rows%lower
        narrow = real(diagonal, real32)
        rows%diagonal_array = penna_field(narrow)
        call penna_tridiagonal_factorise(plan, rows, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "diagonal_array is not of the plan's type")
        rows%diagonal_array = penna_field(diagonal)
        rows%shifts = transpose(rows%shifts)
        call penna_tridiagonal_factorise(plan, rows, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, &
                           "shifts must have the shape of this rank's interior, less the axis")
        call penna_plan_tridiagonal(layout, PENNA_F64, 0, plan, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "which are 1, 2 and 3")
    end subroutine

    !> A constant has no Laplacian between Neumann walls, however the cells are spaced.
    subroutine test_poisson(context, layout)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        type(penna_poisson_options) :: options
        type(penna_operation) :: operation
        type(penna_choice) :: choice
        type(penna_plan) :: plan
        real(real64), allocatable :: f(:, :, :), u(:, :, :)
        real(real64) :: mean
        integer :: status, k

        options%low(3) = PENNA_SIDE_NEUMANN
        options%high(3) = PENNA_SIDE_NEUMANN
        options%z_coordinates = [(k**2, k=0, n(3))]
        call penna_plan_poisson(layout, PENNA_F64, plan, options)
        allocate (f, u, source=numbered(layout))
        f = 6
        call penna_poisson(plan, f, u)
        call penna_poisson_mean(plan, mean)
        call check(abs(mean - 6) < 1d-13 .and. abs(u(2, 2, 2)) < 1d-10, "the mean is taken from f, and reported")
        call penna_poisson_set_lambda(plan, 2d0)
        call penna_poisson(plan, f, f)
        call check(abs(f(2, 2, 2) + 3) < 1d-13 .and. same(f(1, 2, 2), 6d0), "Helmholtz's equation, in place")

        operation = penna_operation(kind=PENNA_OPERATION_POISSON, type=PENNA_F64)
        operation%poisson = options
        call penna_tune(context, penna_grid_options(dims=n), [operation], choice, penna_tune_options(trials=1))
        call check(product(choice%ranks) == ranks .and. choice%backends(1) /= "", "a Poisson operation is tuned")

        options%z_coordinates = options%z_coordinates(2:)
        call penna_plan_poisson(layout, PENNA_F64, plan, options, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "there are 7 coordinates, and z needs 8 from end to end")
        options%x_coordinates = [(k, k=0, n(1))]
        call penna_plan_poisson(layout, PENNA_F64, plan, options, status)
        call check_failure(status, PENNA_UNSUPPORTED, "x and z both have coordinates, and only one axis can be stretched")
    end subroutine
end module
