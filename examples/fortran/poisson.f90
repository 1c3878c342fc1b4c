! The pressure of a channel flow: the Laplacian of p = f in a unit box, by central differences on cell centres.
!
! Transforms in x and y leave a tridiagonal system along z for each pair of wavenumbers. The plan reads f from
! its haloed array, and writes p into the same one. For several kinds of wall, it solves on three grids, and checks
! that the error falls with the square of the spacing.
program poisson
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use mpi_f08
    use penna
    implicit none
    real(real64), parameter :: pi = acos(-1.0_real64)
    ! Periodic, Neumann or Dirichlet along x, y and z. The first is the channel.
    character(3), parameter :: cases(*) = ["PPN", "PNN", "DPD", "NDN", "NND"]
    type(penna_context) :: context
    real(real64) :: errors(3), orders(2)
    integer :: which, level, rank
    logical :: right = .true.

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call penna_context_create(MPI_COMM_WORLD, context)
    if (rank == 0) print "(a)", "walls  error on 16x12x10, and at twice and four times that   order"
    do which = 1, size(cases)
        do level = 1, 3
            errors(level) = error_of_solve(cases(which), [8, 6, 5] * 2**level)
        end do
        orders = log(errors(:2) / errors(2:)) / log(2.0_real64)
        right = right .and. abs(orders(2) - 2) < 0.1
        if (rank == 0) print "(a, 2x, 3es18.3, 2f6.2)", cases(which), errors, orders
    end do
    if (rank == 0) print "(a)", trim(merge("second order, as it should be", "which is WRONG               ", right))
    call penna_context_destroy(context)
    call MPI_Finalize()
    if (.not. right) stop 1

contains

    real(real64) function error_of_solve(walls, n) result(error)
        character(3), intent(in) :: walls
        integer, intent(in) :: n(3)
        type(penna_grid) :: grid
        type(penna_layout) :: pencils
        type(penna_layout_info) :: own
        type(penna_plan) :: fft
        real(real64), pointer :: p(:, :, :)
        integer(int64) :: i, j, k, last(3)

        call penna_grid_create(context, penna_grid_options(dims=n), grid)
        call penna_layout_pencil(grid, PENNA_X, pencils, penna_layout_options(halo_low=1, halo_high=1))
        call penna_plan_fft(pencils, PENNA_F64, fft, penna_fft_options( &
                            kind=[kind_for(walls(1:1)), kind_for(walls(2:2)), PENNA_FFT_WHOLE], &
                            scaling=PENNA_SCALE_BACKWARD))
        call penna_alloc(context, pencils, p, global=.true.)
        call penna_layout_query(pencils, own)
        last = own%start + own%extent - 1

        do concurrent(i=own%start(1):last(1), j=own%start(2):last(2), k=own%start(3):last(3))
            p(i, j, k) = known(walls, ([i, j, k] - 0.5_real64) / n, laplacian=.true.)
        end do
        call solve(fft, walls, n, p)
        error = 0
        do k = own%start(3), last(3)
            do j = own%start(2), last(2)
                do i = own%start(1), last(1)
                    error = error + (p(i, j, k) - known(walls, ([i, j, k] - 0.5_real64) / n, laplacian=.false.))**2
                end do
            end do
        end do
        call penna_allreduce(context, error, PENNA_SUM)
        error = sqrt(error / product(n))

        call penna_free(context, p)
        call penna_plan_destroy(fft)
        call penna_layout_destroy(pencils)
        call penna_grid_destroy(grid)
    end function

    !> Replaces f with p. The spectrum is complex only if an axis is periodic, so it is kept as its one or two parts.
    subroutine solve(fft, walls, n, p)
        type(penna_plan), intent(in) :: fft
        character(3), intent(in) :: walls
        integer, intent(in) :: n(3)
        real(real64), intent(inout) :: p(:, :, :)
        type(penna_fft_info) :: info
        real(real64), allocatable :: modes(:, :, :, :)
        integer(int64), allocatable :: kx(:), ky(:), kz(:)
        integer :: i, j

        call penna_fft_query(fft, info)
        call penna_fft_wavenumbers(fft, PENNA_X, kx)
        call penna_fft_wavenumbers(fft, PENNA_Y, ky)
        call penna_fft_wavenumbers(fft, PENNA_Z, kz)
        allocate (modes(merge(2, 1, info%spectrum_type == PENNA_C128), size(kx), size(ky), size(kz)))

        call penna_fft_forward(fft, p, modes)
        do j = 1, merge(size(ky), 0, size(kz) > 0)
            do i = 1, size(kx)
                call solve_line(walls(3:3), decay(walls(1:1), kx(i), n(1)) + decay(walls(2:2), ky(j), n(2)), &
                                modes(:, i, j, :))
            end do
        end do
        call penna_fft_backward(fft, modes, p)
    end subroutine

    !> Solves p'' - damping p = f along z, by the Thomas algorithm. A wall mirrors the cell beside it, or its negative.
    pure subroutine solve_line(wall, damping, line)
        character, intent(in) :: wall
        real(real64), intent(in) :: damping
        real(real64), intent(inout) :: line(:, :)
        real(real64) :: diagonal(size(line, 2))
        integer :: n, k

        n = size(line, 2)
        line = line / n**2
        diagonal = -2 - damping / n**2
        diagonal([1, n]) = diagonal([1, n]) + merge(1, -1, wall == "N")
        if (wall == "N" .and. damping <= 0) diagonal(1) = -2 ! the mean pressure is free, and this picks one
        do k = 2, n
            diagonal(k) = diagonal(k) - 1 / diagonal(k - 1)
            line(:, k) = line(:, k) - line(:, k - 1) / diagonal(k - 1)
        end do
        line(:, n) = line(:, n) / diagonal(n)
        do k = n - 1, 1, -1
            line(:, k) = (line(:, k) - line(:, k + 1)) / diagonal(k)
        end do
    end subroutine

    pure integer function kind_for(wall)
        character, intent(in) :: wall

        kind_for = merge(PENNA_FFT_FOURIER, merge(PENNA_FFT_COSINE_2, PENNA_FFT_SINE_2, wall == "N"), wall == "P")
    end function

    !> What minus the second difference multiplies mode k of n by.
    pure real(real64) function decay(wall, k, n)
        character, intent(in) :: wall
        integer(int64), intent(in) :: k
        integer, intent(in) :: n

        decay = (2 * n * sin(pi * merge(k + 1, k, wall == "D") / merge(n, 2 * n, wall == "P")))**2
    end function

    !> A sum of two modes that suit the walls, or its Laplacian.
    pure real(real64) function known(walls, x, laplacian)
        character(3), intent(in) :: walls
        real(real64), intent(in) :: x(3)
        logical, intent(in) :: laplacian
        character :: wall(3)
        real(real64) :: k(3)
        integer :: mode

        wall = transfer(walls, wall)
        known = 0
        do mode = 1, 2
            k = pi * [mode, 3 - mode, mode] * merge(2, 1, wall == "P")
            known = known + merge(-sum(k**2), 1.0_real64, laplacian) * &
                    product(merge(cos(k * x), sin(k * x + merge(1, 0, wall == "P")), wall == "N"))
        end do
    end function
end program
