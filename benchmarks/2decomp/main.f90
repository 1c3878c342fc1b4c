! A transpose cycle and a real FFT, there and back, through 2DECOMP&FFT's modules and through Penna's own calls, on the
! same plain arrays and in alternating samples.
!
! usage: mpirun -n N penna-2decomp-bench [CELLS [ROWS]]
program bench
    use decomp_2d
    use decomp_2d_constants
    use decomp_2d_fft
    use decomp_2d_mpi
    use penna
    implicit none

    integer, parameter :: SAMPLES = 21, STOPS(5) = [1, 2, 3, 2, 1]
    real(mytype), allocatable :: x(:, :, :), y(:, :, :), z(:, :, :), back(:, :, :)
    complex(mytype), allocatable :: spectrum(:, :, :)
    type(penna_context) :: context
    type(penna_plan) :: legs(4), fft
    integer :: n, rows, columns, ranks, error

    call MPI_Init(error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    n = argument(1, 256)
    rows = argument(2, 1)
    columns = max(1, ranks / rows)
    call decomp_2d_init(n, n, n, rows, columns)
    call decomp_2d_fft_init()
    call alloc_x(x)
    call alloc_x(back)
    call alloc_y(y)
    call alloc_z(z)
    call alloc_z(spectrum, decomp_2d_fft_get_sp())
    call random_number(x)
    call plan_natively()
    call compare("transpose cycle", 1, 1.0_mytype)
    call compare("FFT and inverse", 3, real(n, mytype)**3)
    call penna_context_destroy(context)
    call decomp_2d_finalize()
    call MPI_Finalize(error)

contains

    integer function argument(number, default)
        integer, intent(in) :: number, default
        character(32) :: text
        integer :: failure

        call get_command_argument(number, text)
        argument = default
        if (text == "") return
        read (text, "(i32)", iostat=failure) argument
        if (failure /= 0 .or. argument < 1) call decomp_2d_abort(2, "usage: penna-2decomp-bench [CELLS [ROWS]]")
    end function

    subroutine plan_natively()
        type(decomp_info), pointer :: sp
        type(penna_layout) :: pencils(3), modes
        integer :: i

        sp => decomp_2d_fft_get_sp()
        call penna_context_create(MPI_COMM_WORLD, context)
        call penna_layout_brick(context, [n, n, n], xstart, xsize, pencils(1))
        call penna_layout_brick(context, [n, n, n], ystart, ysize, pencils(2))
        call penna_layout_brick(context, [n, n, n], zstart, zsize, pencils(3))
        call penna_layout_brick(context, [n / 2 + 1, n, n], sp%zst, sp%zsz, modes)
        do i = 1, 4
            call penna_plan_transpose(pencils(STOPS(i)), pencils(STOPS(i + 1)), PENNA_F64, legs(i))
        end do
        call penna_plan_fft(pencils(1), PENNA_F64, fft, penna_fft_options(output=modes))
    end subroutine

    subroutine run(work)
        integer, intent(in) :: work

        select case (work)
        case (1)
            call transpose_x_to_y(x, y)
            call transpose_y_to_z(y, z)
            call transpose_z_to_y(z, y)
            call transpose_y_to_x(y, back)
        case (2)
            call penna_transpose(legs(1), x, y)
            call penna_transpose(legs(2), y, z)
            call penna_transpose(legs(3), z, y)
            call penna_transpose(legs(4), y, back)
        case (3)
            call decomp_2d_fft_3d(x, spectrum)
            call decomp_2d_fft_3d(spectrum, back)
        case default
            call penna_fft_forward(fft, x, spectrum)
            call penna_fft_backward(fft, spectrum, back)
        end select
    end subroutine

    double precision function median(values)
        double precision, intent(in) :: values(SAMPLES)
        integer :: i

        median = minval(values, [(2 * count(values <= values(i)) > SAMPLES, i=1, SAMPLES)])
    end function

    !> Of that work, and of the next, which is the same done natively. Either multiplies by the `factor`.
    subroutine compare(name, work, factor)
        character(*), intent(in) :: name
        integer, intent(in) :: work
        real(mytype), intent(in) :: factor
        double precision :: seconds(SAMPLES, 0:1)
        integer :: sample, native

        do native = 0, 1
            back = -1
            call run(work + native)
            if (any(abs(back / factor - x) > 1e-12_mytype)) call decomp_2d_abort(1, name//": the answer is wrong")
        end do
        do sample = 1, SAMPLES
            do native = 0, 1
                call MPI_Barrier(MPI_COMM_WORLD, error)
                seconds(sample, native) = -MPI_Wtime()
                call run(work + native)
                seconds(sample, native) = seconds(sample, native) + MPI_Wtime()
            end do
        end do
        call MPI_Allreduce(MPI_IN_PLACE, seconds, size(seconds), MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD, error)
        if (nrank == 0) print "(2a, f10.3, a, f5.2, a)", name, "  verified", 1e3 * median(seconds(:, 0)), " ms,", &
            median(seconds(:, 0)) / median(seconds(:, 1)), "x the time of Penna's own calls"
    end subroutine
end program
