! The constants of penna.h, and Fortran's own.
module penna_constants
    use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t
    implicit none
    private :: c_int, c_intptr_t

    include "generated/constants.inc"

    !> The kind of integer that holds a CUDA stream, as CUDA Fortran and OpenACC give it.
    integer(c_int), parameter :: PENNA_STREAM_KIND = c_intptr_t

    !> The length of the strings that hold a backend's name.
    integer(c_int), parameter :: PENNA_NAME_LENGTH = 32

contains

    !> The type of a cell of any n bytes. It can be moved, but not computed with.
    pure integer(c_int) function PENNA_BYTES(n)
        integer(c_int), intent(in) :: n

        PENNA_BYTES = max(n, 0) ! below 0 lie the other types
    end function
end module
