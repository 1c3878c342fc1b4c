! Diffusion in a periodic box of side 2 pi: du/dt = the Laplacian of u, by central differences and Euler steps.
!
! Each step starts the halo update, works on the cells that need no halo, finishes the update, and works on the
! rest. It starts from one Fourier mode, and checks itself against the decay of that mode.
!
! usage: fortran-heat [CELLS [STEPS]]
program heat
    use, intrinsic :: iso_fortran_env, only: error_unit, real64
    use mpi
    use penna
    implicit none
    real(real64), parameter :: pi = acos(-1.0_real64), ratio = 0.125_real64 ! dt / h^2
    type(penna_context) :: context
    type(penna_grid) :: grid
    type(penna_layout) :: pencils
    type(penna_layout_info) :: layout
    type(penna_plan) :: halo
    real(real64), pointer, contiguous :: u(:, :, :), next(:, :, :), spare(:, :, :)
    real(real64) :: h, t, from_scheme, from_analytic
    integer :: n, steps, step, first(3), last(3), rank, ierror
    logical :: right

    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    n = argument(1, default=32, least=8, most=2**16)
    steps = argument(2, default=100, least=1, most=10**9)
    h = 2 * pi / n

    call penna_context_create(MPI_COMM_WORLD, context)
    call penna_grid_create(context, penna_grid_options(dims=n), grid)
    call penna_layout_pencil(grid, PENNA_X, pencils, penna_layout_options(halo_low=1, halo_high=1))
    call penna_plan_halo(pencils, PENNA_F64, halo, penna_halo_options(periodic=.true., stencil=PENNA_HALO_STAR))
    call penna_alloc(context, pencils, u, global=.true.) ! from first - 1 to last + 1
    call penna_alloc(context, pencils, next, global=.true.)
    call penna_layout_query(pencils, layout)
    first = int(layout%start)
    last = int(layout%start + layout%extent - 1)

    u(first(1):last(1), first(2):last(2), first(3):last(3)) = mode()
    do step = 1, steps
        call penna_halo_start(halo, u)
        call advance(first + 1, last - 1)
        call penna_halo_finish(halo)
        call advance_rim()
        spare => u
        u => next
        next => spare
    end do

    ! The scheme damps the mode by exactly this much a step, which is exp(-3 dt) to second order in h.
    t = steps * ratio * h**2
    from_scheme = error((1 - 6 * ratio * (1 - cos(h)))**steps)
    from_analytic = error(exp(-3 * t))
    right = from_scheme < 1e-11_real64 .and. from_analytic < h**2 / 10
    if (rank == 0) then
        print "(i0, a, i0, a, g0.4)", n, "^3, ", steps, " steps to t = ", t
        print "(a, es7.1, a, es7.1, 2a)", "the error is ", from_analytic, " from exp(-3t) and ", from_scheme, &
            " from the scheme's own decay, ", trim(merge("as it should be", "which is WRONG ", right))
    end if
    call penna_context_destroy(context)
    call MPI_Finalize(ierror)
    if (.not. right) stop 1

contains

    subroutine advance(from, to)
        integer, intent(in) :: from(3), to(3)
        integer :: i, j, k

        do k = from(3), to(3)
            do j = from(2), to(2)
                do i = from(1), to(1)
                    next(i, j, k) = u(i, j, k) + ratio * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) &
                                    + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k))
                end do
            end do
        end do
    end subroutine

    !> The six faces. A cell on an edge is done twice, to the same value.
    subroutine advance_rim()
        integer :: axis

        if (layout%count == 0) return
        do axis = PENNA_X, PENNA_Z
            call advance(first, merge(first, last, [PENNA_X, PENNA_Y, PENNA_Z] == axis))
            call advance(merge(last, first, [PENNA_X, PENNA_Y, PENNA_Z] == axis), last)
        end do
    end subroutine

    function mode()
        real(real64), allocatable :: mode(:, :, :)
        integer :: i, j, k

        allocate (mode(first(1):last(1), first(2):last(2), first(3):last(3)))
        do concurrent(i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            mode(i, j, k) = sin(h * i + 1) * sin(h * j + 2) * sin(h * k + 3)
        end do
    end function

    !> The largest distance of u, on any rank, from the mode at this amplitude.
    real(real64) function error(amplitude) result(largest)
        real(real64), intent(in) :: amplitude

        associate (distance => abs(u(first(1):last(1), first(2):last(2), first(3):last(3)) - amplitude * mode()))
            largest = maxval(merge(distance, 1.0_real64, distance < 1)) ! a NaN counts as 1
        end associate
        call penna_allreduce(context, largest, PENNA_MAX)
    end function

    integer function argument(position, default, least, most) result(number)
        integer, intent(in) :: position, default, least, most
        character(32) :: text
        integer :: failure

        number = default
        if (position > command_argument_count()) return
        call get_command_argument(position, text)
        read (text, "(i32)", iostat=failure) number
        if (failure == 0 .and. number >= least .and. number <= most) return
        if (rank == 0) write (error_unit, "(3a, i0, a, i0)") '"', trim(text), '" is not from ', least, " to ", most
        call MPI_Finalize(ierror)
        stop 2
    end function
end program
