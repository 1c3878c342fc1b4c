! FFTs of one Fourier mode, whose spectrum is known.
module fft_test
    use checks
    implicit none
    private
    public :: test_ffts

    integer, parameter :: dims(3) = [12, 9, 10], mode(3) = [2, -3, 4]
    real(real64), parameter :: pi = acos(-1.0_real64)

contains

    subroutine test_ffts(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: x
        type(penna_plan) :: plan
        integer :: status

        call make_pencils(context, dims, PENNA_X, x)
        call penna_plan_fft(x, PENNA_F64, plan, status=status)
        if (status == PENNA_UNSUPPORTED) then
            if (me == 0) print "(2a)", "All skipped: ", penna_error_message()
            return
        end if
        call test_real(context, x)
        call test_complex(context, x)
        call test_real_in_place(x)
        call test_options(context, x)
        call test_cosines(context, x)
    end subroutine

    !> exp(i mode . x + 0.5i) on this rank's cells.
    function wave(layout)
        type(penna_layout), intent(in) :: layout
        complex(real64), allocatable :: wave(:, :, :)
        type(penna_layout_info) :: info
        integer(int64) :: i, j, k

        call penna_layout_query(layout, info)
        allocate (wave(info%extent(1), info%extent(2), info%extent(3)))
        do concurrent(i=1:info%extent(1), j=1:info%extent(2), k=1:info%extent(3))
            wave(i, j, k) = exp(cmplx(0, 0.5 + 2 * pi * sum(real(mode * (info%start + [i, j, k] - 2), real64) / dims), &
                                      real64))
        end do
    end function

    !> Its spectrum, over the number of cells, found by the plan's wavenumbers.
    function spike(plan)
        type(penna_plan), intent(in) :: plan
        complex(real64), allocatable :: spike(:, :, :)
        integer(int64), allocatable :: kx(:), ky(:), kz(:)
        integer :: at(3)

        call penna_fft_wavenumbers(plan, PENNA_X, kx)
        call penna_fft_wavenumbers(plan, PENNA_Y, ky)
        call penna_fft_wavenumbers(plan, PENNA_Z, kz)
        allocate (spike(size(kx), size(ky), size(kz)))
        spike = 0
        at = [findloc(kx, mode(1)), findloc(ky, mode(2)), findloc(kz, mode(3))]
        if (all(at > 0)) spike(at(1), at(2), at(3)) = exp(cmplx(0, 0.5, real64))
    end function

    subroutine test_real(context, x)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: x
        type(penna_layout) :: spectrum
        type(penna_plan) :: single, double
        real(real32), pointer :: f32(:, :, :)
        real(real64), pointer :: f64(:, :, :)
        complex(real32), pointer :: c64(:, :, :)
        complex(real64), pointer :: c128(:, :, :)
        integer :: status

        call penna_plan_fft(x, PENNA_F32, single, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_plan_fft(x, PENNA_F64, double)
        call penna_fft_layout(double, spectrum)
        call penna_alloc(context, x, f32)
        call penna_alloc(context, x, f64)
        call penna_alloc(context, spectrum, c64)
        call penna_alloc(context, spectrum, c128)

        f64 = 2 * real(wave(x))
        f32 = real(f64)
        call penna_fft_forward(single, f32, c64)
        call penna_fft_forward(double, f64, c128)
        call check(all(abs(c64 - spike(single)) < 1e-5), "the spectrum of f32")
        call check(all(abs(c128 / product(dims) - spike(double)) < 1e-13), "the spectrum of f64")
        f32 = 0
        f64 = 0
        call penna_fft_backward(single, c64, f32)
        call penna_fft_backward(double, c128, f64)
        call check(all(abs(f32 - 2 * real(wave(x))) < 1e-5), "the way back to f32")
        call check(all(abs(f64 / product(dims) - 2 * real(wave(x))) < 1e-13), "the way back to f64")

        call penna_fft_forward(double, f32, c64, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "penna_fft_forward: in is not of the plan's type")
        call penna_fft_backward(double, c128, f64(:, :, 2:), status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "penna_fft_backward: out is smaller than its layout")
        call penna_context_synchronize(context, status=status)
        call check(status == PENNA_INVALID_ARGUMENT, "all hear of a refused FFT")
    end subroutine

    subroutine test_complex(context, x)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: x
        type(penna_layout) :: spectrum
        type(penna_plan) :: single, double
        complex(real32), pointer :: c64(:, :, :), c64_hat(:, :, :)
        complex(real64), pointer :: c128(:, :, :), c128_hat(:, :, :)

        call penna_plan_fft(x, PENNA_C64, single, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_plan_fft(x, PENNA_C128, double, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_fft_layout(double, spectrum)
        call penna_alloc(context, x, c64)
        call penna_alloc(context, x, c128)
        call penna_alloc(context, spectrum, c64_hat)
        call penna_alloc(context, spectrum, c128_hat)

        c128 = wave(x)
        c64 = cmplx(c128, kind=real32)
        call penna_fft_forward(single, c64, c64_hat)
        call penna_fft_forward(double, c128, c128_hat)
        call check(all(abs(c64_hat - spike(single)) < 1e-5), "the spectrum of c64")
        call check(all(abs(c128_hat - spike(double)) < 1e-13), "the spectrum of c128")
        c64 = 0
        c128 = 0
        call penna_fft_backward(single, c64_hat, c64)
        call penna_fft_backward(double, c128_hat, c128)
        call check(all(abs(c64 - wave(x)) < 1e-5), "the way back to c64")
        call check(all(abs(c128 - wave(x)) < 1e-13), "the way back to c128")
    end subroutine

    subroutine test_real_in_place(x)
        type(penna_layout), intent(in) :: x
        type(penna_plan) :: single, double
        real(real32) :: f32(2 * product(dims))
        real(real64) :: f64(2 * product(dims))
        real(real64), allocatable :: given(:), wanted(:)

        call penna_plan_fft(x, PENNA_F32, single, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_plan_fft(x, PENNA_F64, double, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        allocate (given, source=pack(2 * real(wave(x)), .true.))
        allocate (wanted, source=transfer(spike(double), given))
        f64 = reshape(given, shape(f64), pad=[poison])
        f32 = real(f64)
        call penna_fft_forward(single, f32, f32)
        call penna_fft_forward(double, f64, f64)
        call check(all(abs(f32(:size(wanted)) - wanted) < 1e-5), "the spectrum of f32, in place")
        call check(all(abs(f64(:size(wanted)) - wanted) < 1e-13), "the spectrum of f64, in place")
        call penna_fft_backward(single, f32, f32)
        call penna_fft_backward(double, f64, f64)
        call check(all(abs(f32(:size(given)) - given) < 1e-5), "the way back to f32, in place")
        call check(all(abs(f64(:size(given)) - given) < 1e-13), "the way back to f64, in place")
    end subroutine

    !> Two fields, along y alone, into the input's own layout.
    subroutine test_options(context, x)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: x
        type(penna_layout_info) :: info
        type(penna_plan) :: plan
        complex(real64), pointer :: u(:, :, :, :)
        integer(int64), allocatable :: ky(:)
        integer :: j, status

        call penna_plan_fft(x, PENNA_C128, plan, &
                            penna_fft_options(fields=2, kind=[PENNA_FFT_NONE, PENNA_FFT_FOURIER, PENNA_FFT_NONE], &
                                              output=x))
        call penna_alloc(context, x, 4, u)
        u(:, :, :, 1) = wave(x)
        u(:, :, :, 2) = 3 * wave(x)
        call penna_fft_forward(plan, [(penna_field(u(:, :, :, j)), j=1, 2)], [(penna_field(u(:, :, :, j)), j=3, 4)])
        call penna_fft_wavenumbers(plan, PENNA_Y, ky)
        call penna_layout_query(x, info)
        call check(size(ky) == info%extent(PENNA_Y), "the wavenumbers of a dictated layout")
        do j = 1, size(ky)
            call check(all(abs(abs(u(:, j, :, 3)) - merge(9, 0, ky(j) == mode(2))) < 1e-12), "a batch along y")
        end do
        call check(all(abs(u(:, :, :, 4) - 3 * u(:, :, :, 3)) < 1e-12), "the second field")

        call penna_fft_wavenumbers(plan, 0, ky, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "which are 1, 2 and 3")
    end subroutine

    !> The first five modes of a cosine transform along x, whose spectrum is real.
    subroutine test_cosines(context, x)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: x
        type(penna_layout) :: spectrum
        type(penna_fft_info) :: info
        type(penna_plan) :: plan
        real(real64), pointer :: u(:, :, :), u_hat(:, :, :)
        integer :: i

        call penna_plan_fft(x, PENNA_F64, plan, &
                            penna_fft_options(kind=[PENNA_FFT_COSINE_2, PENNA_FFT_NONE, PENNA_FFT_NONE], &
                                              modes=[5, 0, 0]))
        call penna_fft_query(plan, info)
        call check(nint(info%normalisation) == 2 * dims(1) .and. info%spectrum_type == PENNA_F64, "the FFT's query")
        call penna_fft_layout(plan, spectrum)
        call penna_alloc(context, x, u)
        call penna_alloc(context, spectrum, u_hat)
        do i = 1, dims(1)
            u(i, :, :) = cos(3 * pi * (i - 0.5_real64) / dims(1))
        end do
        call penna_fft_forward(plan, u, u_hat)
        call check(size(u_hat, 1) == 5, "the modes that are kept")
        do i = 1, size(u_hat, 1)
            call check(all(abs(u_hat(i, :, :) - merge(dims(1), 0, i - 1 == 3)) < 1e-12), "a cosine's spectrum")
        end do
    end subroutine
end module
