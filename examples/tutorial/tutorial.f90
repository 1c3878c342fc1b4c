! The program of docs/tutorial.md. scripts/manual copies each step into that page.

! step: start
program tutorial
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use mpi_f08
    use penna
    implicit none
    integer, parameter :: n = 32
    real(real64), parameter :: h = 2 * acos(-1d0) / n
    type(penna_context) :: context
    type(penna_grid) :: grid
    type(penna_layout) :: mesh, spectrum
    type(penna_layout_info) :: x
    type(penna_fft_options) :: options
    type(penna_plan) :: fft, product
    real(real64), pointer :: u(:, :, :)
    complex(real64), pointer :: u_hat(:, :, :), flux(:, :, :)
    integer(int64), allocatable :: kx(:), ky(:), kz(:)
    integer :: rank, nx, ny, nz, i, j, k

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call penna_context_create(MPI_COMM_WORLD, context)

    ! step: pencils
    call penna_grid_create(context, &
        penna_grid_options(dims=[n, n, n]), grid)
    call penna_layout_pencil(grid, PENNA_X, mesh, &
        penna_layout_options(halo_low=1, halo_high=1))
    call penna_layout_query(mesh, x)
    call penna_alloc(context, mesh, u) ! u(0:nx + 1, ...)

    nx = int(x%extent(1))
    ny = int(x%extent(2))
    nz = int(x%extent(3))
    do concurrent(i=1:nx, j=1:ny, k=1:nz) ! start counts from 1
        u(i, j, k) = sin(h * int(x%start(1) + i - 2)) &
                   * cos(h * int(x%start(3) + k - 2))
    end do

    ! step: transpose
    block
        type(penna_layout) :: columns
        type(penna_plan) :: to_z
        real(real64), pointer :: v(:, :, :)
        real(real64) :: largest

        call penna_layout_pencil(grid, PENNA_Z, columns)
        call penna_alloc(context, columns, v)
        call penna_plan_transpose(mesh, columns, PENNA_F64, to_z)
        call penna_transpose(to_z, u, v)

        largest = 0 ! from the top of each column
        do k = 1, size(v, 3)
            largest = max(largest, maxval(v(:, :, k) - v(:, :, n)))
        end do
        call penna_allreduce(context, largest, PENNA_MAX)
        if (rank == 0) print "(a, f8.6)", "rise along z: ", largest
    end block

    ! step: halo
    block
        type(penna_plan) :: halo
        real(real64) :: steepest

        call penna_plan_halo(mesh, PENNA_F64, halo, &
            penna_halo_options(periodic=.true.))
        call penna_halo(halo, u)

        steepest = maxval(u(1:nx, 1:ny, 2:nz + 1) &
                        - u(1:nx, 1:ny, 0:nz - 1))
        call penna_allreduce(context, steepest, PENNA_MAX)
        if (rank == 0) print "(a, f8.6)", &
            "steepest slope: ", steepest / (2 * h)
    end block

    ! step: fft
    options%scaling = PENNA_SCALE_FORWARD
    options%modes = 2 * int((n - 1) / 3.0) + 1

    call penna_plan_fft(mesh, PENNA_F64, fft, options)
    call penna_fft_layout(fft, spectrum)
    call penna_fft_wavenumbers(fft, PENNA_X, kx)
    call penna_fft_wavenumbers(fft, PENNA_Y, ky)
    call penna_fft_wavenumbers(fft, PENNA_Z, kz)

    call penna_alloc(context, spectrum, u_hat)
    call penna_fft_forward(fft, u, u_hat)

    ! step: product
    call penna_plan_product(mesh, PENNA_F64, &
        penna_pointwise(source="out[0] = in[0] * in[0] / 2;"), &
        product, options)
    call penna_alloc(context, spectrum, flux)

    ! step: tune
    call penna_plan_tune(product, PENNA_ARRAYS_HEAP)

    ! step: solve
    block
        real(real64), parameter :: dt = 0.01d0, viscosity = 0.1d0
        integer :: step

        do step = 1, 100
            call penna_product(product, u_hat, flux)
            do concurrent(i=1:size(u_hat, 1), &
                          j=1:size(u_hat, 2), k=1:size(u_hat, 3))
                u_hat(i, j, k) = exp(-viscosity * dt &
                    * int(kx(i)**2 + ky(j)**2 + kz(k)**2)) &
                    * (u_hat(i, j, k) &
                       - (0, 1) * dt * int(kx(i)) * flux(i, j, k))
            end do
        end do
        call penna_fft_backward(fft, u_hat, u)
    end block

    ! step: end
    block
        type(penna_plan) :: sum
        real(real64) :: total(1)

        u(1:nx, 1:ny, 1:nz) = u(1:nx, 1:ny, 1:nz)**2 / 2
        call penna_plan_reduction(mesh, PENNA_F64, sum)
        call penna_reduce(sum, u, total)
        if (rank == 0) print "(a, f8.6)", &
            "energy at t = 1: ", total / n**3
    end block

    call penna_context_destroy(context)
    call MPI_Finalize()
end program
