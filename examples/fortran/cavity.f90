! The lid-driven cavity at a Reynolds number of 100: a unit square whose top wall moves along x at unit speed.
!
! It is a projection method on a staggered grid, with central differences and Euler steps. The pressure lies at the
! centres of cells, u on their faces at high x, and v on those at high y. It runs until the flow is steady, and
! checks the centre lines against tables I and II of Ghia, Ghia and Shin, J. Comput. Phys. 48, 387 (1982).
!
! usage: fortran-cavity [CELLS]      an even number along each side; 48 by default
program cavity
    use, intrinsic :: iso_fortran_env, only: error_unit, real64
    use mpi_f08
    use penna
    implicit none
    real(real64), parameter :: viscosity = 0.01_real64
    real, parameter :: ghia_y(*) = [.0547, .0625, .0703, .1016, .1719, .2813, .4531, .5, .6172, .7344, .8516, &
                                    .9531, .9609, .9688, .9766]
    real, parameter :: ghia_u(*) = [-.03717, -.04192, -.04775, -.06434, -.10150, -.15662, -.21090, -.20581, &
                                    -.13641, .00332, .23151, .68717, .73722, .78871, .84123]
    real, parameter :: ghia_x(*) = [.0625, .0703, .0781, .0938, .1563, .2266, .2344, .5, .8047, .8594, .9063, &
                                    .9453, .9531, .9609, .9688]
    real, parameter :: ghia_v(*) = [.09233, .10091, .10890, .12317, .16077, .17507, .17527, .05454, -.24533, &
                                    -.22445, -.16914, -.10313, -.08864, -.07391, -.05906]
    type(penna_context) :: context
    type(penna_layout) :: pencils
    type(penna_plan) :: velocity_halo, pressure_halo, solver
    real(real64), pointer, contiguous, dimension(:, :, :) :: u, v, u_next, v_next, p
    real(real64) :: h, dt, change, error
    integer :: n, step, rank, first(3), last(3)

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    n = cells_asked_for()
    h = 1.0_real64 / n
    dt = min(0.2_real64 * h**2 / viscosity, 1.5_real64 * viscosity)
    call set_up()

    step = 0
    change = huge(change)
    do while (change > 1e-4_real64 .and. step * dt < 100)
        step = step + 1
        call penna_halo(velocity_halo, [penna_field(u), penna_field(v)])
        call advect_and_diffuse()
        call penna_halo(velocity_halo, [penna_field(u_next), penna_field(v_next)])
        call find_pressure()
        call project(change)
        call penna_allreduce(context, change, PENNA_MAX)
    end do

    error = distance_from_ghia()
    if (rank == 0) then
        print "(i0, a, i0, a, f0.1)", n, "^2, ", step, " steps to t = ", step * dt
        print "(a, f6.4, 2a)", "the centre lines are within ", error, " of Ghia, Ghia and Shin's, ", &
            trim(merge("as they should be", "which is WRONG   ", error < 0.01))
    end if
    call penna_context_destroy(context)
    call MPI_Finalize()
    if (.not. error < 0.01) stop 1

contains

    subroutine set_up()
        integer, parameter :: sides(3) = [PENNA_SIDE_NEUMANN, PENNA_SIDE_NEUMANN, PENNA_SIDE_DEFAULT]
        ! Along its own axis, a velocity has one wall on the first halo cell, and the other on the last cell.
        type(penna_wall), parameter :: behind = penna_wall(PENNA_SIDE_DIRICHLET, PENNA_WALL_ON_HALO), &
                                       ahead = penna_wall(PENNA_SIDE_DIRICHLET, PENNA_WALL_ON_END), &
                                       no_slip = penna_wall(PENNA_SIDE_DIRICHLET), &
                                       lid = penna_wall(PENNA_SIDE_DIRICHLET, value=1)
        type(penna_grid) :: grid
        type(penna_layout_info) :: own
        type(penna_halo_options) :: options

        call penna_context_create(MPI_COMM_WORLD, context)
        call penna_grid_create(context, penna_grid_options(dims=[n, n, 1]), grid)
        call penna_layout_pencil(grid, PENNA_X, pencils, penna_layout_options(halo_low=[1, 1, 0], halo_high=[1, 1, 0]))
        call penna_layout_query(pencils, own)
        first = int(own%start)
        last = int(own%start + own%extent - 1)

        options%fields = 2
        options%walls(:4, 1) = [behind, ahead, no_slip, lid]
        options%walls(:4, 2) = [no_slip, no_slip, behind, ahead]
        call penna_plan_halo(pencils, PENNA_F64, velocity_halo, options)
        options%fields = 1
        options%walls(:4, 1) = penna_wall(PENNA_SIDE_MIRROR)
        call penna_plan_halo(pencils, PENNA_F64, pressure_halo, options)
        call penna_plan_poisson(pencils, PENNA_F64, solver, penna_poisson_options(low=sides, high=sides, lengths=1))

        call penna_alloc(context, pencils, u, global=.true.)
        call penna_alloc(context, pencils, v, global=.true.)
        call penna_alloc(context, pencils, u_next, global=.true.)
        call penna_alloc(context, pencils, v_next, global=.true.)
        call penna_alloc(context, pencils, p, global=.true.)
        u = 0
        v = 0
        u_next = 0
        v_next = 0
    end subroutine

    !> A step without the pressure. The faces that lie on a wall stay at rest.
    subroutine advect_and_diffuse()
        integer :: i, j, k

        do concurrent(i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            if (i < n) u_next(i, j, k) = u(i, j, k) + dt * (diffusion(u, i, j, k) - &
                ((u(i + 1, j, k) + u(i, j, k))**2 - (u(i, j, k) + u(i - 1, j, k))**2 + &
                 corner_flux(i, j, k) - corner_flux(i, j - 1, k)) / (4 * h))
            if (j < n) v_next(i, j, k) = v(i, j, k) + dt * (diffusion(v, i, j, k) - &
                ((v(i, j + 1, k) + v(i, j, k))**2 - (v(i, j, k) + v(i, j - 1, k))**2 + &
                 corner_flux(i, j, k) - corner_flux(i - 1, j, k)) / (4 * h))
        end do
    end subroutine

    pure real(real64) function diffusion(f, i, j, k)
        real(real64), pointer, contiguous, intent(in) :: f(:, :, :)
        integer, intent(in) :: i, j, k

        diffusion = viscosity / h**2 * &
                    (f(i - 1, j, k) + f(i + 1, j, k) + f(i, j - 1, k) + f(i, j + 1, k) - 4 * f(i, j, k))
    end function

    !> Four times u v, at a cell's corner of high x and y.
    pure real(real64) function corner_flux(i, j, k)
        integer, intent(in) :: i, j, k

        corner_flux = (u(i, j, k) + u(i, j + 1, k)) * (v(i, j, k) + v(i + 1, j, k))
    end function

    subroutine find_pressure()
        integer :: i, j, k

        do concurrent(i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            p(i, j, k) = (u_next(i, j, k) - u_next(i - 1, j, k) + v_next(i, j, k) - v_next(i, j - 1, k)) / (h * dt)
        end do
        call penna_poisson(solver, p, p)
        call penna_halo(pressure_halo, p)
    end subroutine

    !> Takes the divergence out of the step, and gives this rank's largest acceleration.
    subroutine project(largest)
        real(real64), intent(out) :: largest
        real(real64) :: new(2)
        integer :: i, j, k

        largest = 0
        do k = first(3), last(3)
            do j = first(2), last(2)
                do i = first(1), last(1)
                    new = [u_next(i, j, k), v_next(i, j, k)] - dt * ([p(i + 1, j, k), p(i, j + 1, k)] - p(i, j, k)) / h
                    largest = max(largest, maxval(abs(new - [u(i, j, k), v(i, j, k)])) / dt)
                    u(i, j, k) = new(1)
                    v(i, j, k) = new(2)
                end do
            end do
        end do
    end subroutine

    !> A sum over z, which has one cell, gives every rank the whole plane.
    real(real64) function distance_from_ghia() result(distance)
        type(penna_plan) :: sum_over_z
        real(real64), allocatable :: plane(:, :, :)

        allocate (plane(n, n, 2))
        call penna_plan_reduction(pencils, PENNA_F64, sum_over_z, &
                                  penna_reduction_options(over=[.false., .false., .true.], fields=2))
        call penna_reduce(sum_over_z, [penna_field(u), penna_field(v)], plane)
        distance = max(maxval(abs(interpolated([0.0_real64, plane(n / 2, :, 1), 1.0_real64], ghia_y) - ghia_u)), &
                       maxval(abs(interpolated([0.0_real64, plane(:, n / 2, 2), 0.0_real64], ghia_x) - ghia_v)))
    end function

    !> From the values at a wall, at the centres of the cells, and at the other wall.
    pure function interpolated(line, at) result(values)
        real(real64), intent(in) :: line(0:)
        real, intent(in) :: at(:)
        real(real64) :: values(size(at)), x(0:n + 1)
        integer :: below(size(at)), i

        x = [0.0_real64, ((i - 0.5_real64) * h, i=1, n), 1.0_real64]
        below = int(at * n + 0.5)
        values = line(below) + (line(below + 1) - line(below)) * (at - x(below)) / (x(below + 1) - x(below))
    end function

    integer function cells_asked_for() result(cells)
        character(32) :: word

        word = "48"
        if (command_argument_count() > 0) call get_command_argument(1, word)
        cells = 0
        if (verify(trim(word), "0123456789") == 0 .and. len_trim(word) < 5 .and. word /= "") read (word, *) cells
        if (cells >= 4 .and. mod(cells, 2) == 0 .and. command_argument_count() < 2) return
        if (rank == 0) write (error_unit, "(a)") "usage: fortran-cavity [CELLS], an even number from 4 to 9998"
        call MPI_Finalize()
        stop 2
    end function
end program
