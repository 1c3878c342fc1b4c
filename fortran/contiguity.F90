! Whether an array's elements lie side by side.
module penna_contiguity
    use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
    implicit none
    private
    public :: is_dense

#ifdef __GFORTRAN__
    ! gfortran's is_contiguous() counts strides in whole elements, and so passes cells%u where a cell is less than
    ! twice as large as u. Its run-time library counts in bytes.
    interface
        integer(c_int) function cfi_is_contiguous(array) bind(C, name="CFI_is_contiguous")
            import
            type(*), intent(in) :: array(..)
        end function
    end interface
#endif

contains

    logical function is_dense(array)
        type(*), intent(in), target :: array(..)

        is_dense = .true.
        if (size(array, kind=c_int64_t) == 0 .or. size(array, kind=c_int64_t) == 1) return
#ifdef __GFORTRAN__
        is_dense = cfi_is_contiguous(array) /= 0
#else
        is_dense = is_contiguous(array)
#endif
    end function
end module
