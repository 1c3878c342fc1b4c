! Both formats, against the sums that define a DFT.
module fft_test
    use checks
    use decomp_2d_fft
    implicit none

    integer, parameter :: double = kind(0d0)

contains

    !> With no pattern that an FFT could get right by luck.
    pure function signal(first, last)
        integer, intent(in) :: first(3), last(3)
        real(mytype), allocatable :: signal(:, :, :)

        signal = real(sin(real(cells(first, last), double)**2), mytype)
    end function

    pure function modes(dims, first, last)
        integer, intent(in) :: dims(3), first(3), last(3)
        complex(double) :: modes(first(1):last(1), first(2):last(2), first(3):last(3))
        real(double) :: whole(dims(1), dims(2), dims(3)), turns
        integer :: i, j, k, x, y, z

        whole = signal([1, 1, 1], dims)
        modes = 0
        do concurrent(i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            do z = 1, dims(3)
                do y = 1, dims(2)
                    do x = 1, dims(1)
                        turns = sum(real(([i, j, k] - 1) * ([x, y, z] - 1), double) / dims)
                        modes(i, j, k) = modes(i, j, k) + whole(x, y, z) * exp(cmplx(0, -2 * acos(-1d0) * turns, double))
                    end do
                end do
            end do
        end do
    end function

    subroutine test_format(dims, is_in_x)
        integer, intent(in) :: dims(3)
        logical, intent(in) :: is_in_x
        type(decomp_info), pointer :: ph
        real(mytype), allocatable :: given(:, :, :), back(:, :, :)
        complex(mytype), allocatable :: spectrum(:, :, :), whole(:, :, :)
        integer :: first(3), last(3), extents(3)
        real(double) :: bound

        bound = 4 * product(dims) * epsilon(0.0_mytype)
        ph => decomp_2d_fft_get_ph()
        allocate (given, source=signal(merge(ph%xst, ph%zst, is_in_x), merge(ph%xen, ph%zen, is_in_x)))
        allocate (back, mold=given)
        call decomp_2d_fft_get_size(first, last, extents)
        allocate (spectrum(extents(1), extents(2), extents(3)))
        call decomp_2d_fft_3d(given, spectrum)
        call check(all(abs(spectrum - modes(dims, first, last)) < bound), "a real array's spectrum")
        call decomp_2d_fft_3d(spectrum, back)
        call check(all(abs(back - real(product(dims), mytype) * given) < 4 * bound), "the way back")

        first = merge(ph%zst, ph%xst, is_in_x)
        last = merge(ph%zen, ph%xen, is_in_x)
        deallocate (spectrum)
        allocate (spectrum(first(1):last(1), first(2):last(2), first(3):last(3)))
        allocate (whole, source=cmplx(0, given, mytype))
        call decomp_2d_fft_3d(whole, spectrum, DECOMP_2D_FFT_FORWARD)
        call check(all(abs(spectrum - (0d0, 1d0) * modes(dims, first, last)) < bound), "a complex array's spectrum")
        call decomp_2d_fft_3d(spectrum, whole, DECOMP_2D_FFT_BACKWARD)
        call check(all(abs(aimag(whole) - real(product(dims), mytype) * given) < 4 * bound), "its way back")
        call decomp_2d_fft_finalize()
    end subroutine

    subroutine test_ffts()
        call decomp_2d_fft_init()
        call test_format([nx_global, ny_global, nz_global], .true.)
        call decomp_2d_fft_init(PHYSICAL_IN_Z)
        call test_format([nx_global, ny_global, nz_global], .false.)
        call decomp_2d_fft_init(PHYSICAL_IN_X, 4, 9, 5)
        call test_format([4, 9, 5], .true.)
        call decomp_2d_fft_init(PHYSICAL_IN_Z, 5, 6, 4)
        call test_format([5, 6, 4], .false.)
    end subroutine
end module
