! The constants of penna.h. All have C's values but the axes, which count from 1.
module penna_constants
    use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t
    implicit none
    private :: c_int, c_intptr_t

    include "version.inc"

    enum, bind(C)
        enumerator :: PENNA_OK = 0, PENNA_INVALID_ARGUMENT = 1, PENNA_MISMATCH = 2, PENNA_NO_MEMORY = 3
        enumerator :: PENNA_UNSUPPORTED = 4, PENNA_BUSY = 5, PENNA_TIMED_OUT = 6, PENNA_SYSTEM_ERROR = 7

        enumerator :: PENNA_F32 = -1, PENNA_F64 = -2, PENNA_C64 = -3, PENNA_C128 = -4
        enumerator :: PENNA_I32 = -5, PENNA_I64 = -6
        enumerator :: PENNA_X = 1, PENNA_Y = 2, PENNA_Z = 3
        enumerator :: PENNA_MAX_FIELDS = 128

        enumerator :: PENNA_MEMORY_HOST = 0, PENNA_MEMORY_CUDA = 1
        enumerator :: PENNA_PROFILE_TABLE = 1, PENNA_PROFILE_JSON = 2
        enumerator :: PENNA_ROW_MAJOR = 0, PENNA_COLUMN_MAJOR = 1
        enumerator :: PENNA_THIS_RANK = -1
        enumerator :: PENNA_ROUTE_NONE = 0, PENNA_ROUTE_DIRECT = 1, PENNA_ROUTE_STAGED = 2
        enumerator :: PENNA_ROUTE_MESSAGES = 3

        enumerator :: PENNA_HALO_BOX = 0, PENNA_HALO_STAR = 1
        enumerator :: PENNA_X_LOW = 1, PENNA_X_HIGH = 2, PENNA_Y_LOW = 4, PENNA_Y_HIGH = 8
        enumerator :: PENNA_Z_LOW = 16, PENNA_Z_HIGH = 32
        enumerator :: PENNA_SUM = 0, PENNA_MIN = 1, PENNA_MAX = 2
        enumerator :: PENNA_FFT_FOURIER = 0, PENNA_FFT_NONE = 1, PENNA_FFT_WHOLE = 2
        enumerator :: PENNA_FFT_COSINE_1 = 3, PENNA_FFT_COSINE_2 = 4, PENNA_FFT_COSINE_3 = 5, PENNA_FFT_COSINE_4 = 6
        enumerator :: PENNA_FFT_SINE_1 = 7, PENNA_FFT_SINE_2 = 8, PENNA_FFT_SINE_3 = 9, PENNA_FFT_SINE_4 = 10
        enumerator :: PENNA_SCALE_NONE = 0, PENNA_SCALE_FORWARD = 1, PENNA_SCALE_BACKWARD = 2
        enumerator :: PENNA_SCALE_UNITARY = 3

        enumerator :: PENNA_OPERATION_TRANSPOSE = 0, PENNA_OPERATION_HALO = 1, PENNA_OPERATION_FFT = 2
        enumerator :: PENNA_ARRAYS_HEAP = 0, PENNA_ARRAYS_REGISTERED = 1, PENNA_ARRAYS_PLAIN = 2
        enumerator :: PENNA_MAX_OPERATIONS = 32
        enumerator :: PENNA_CANDIDATE_TIMED = 0, PENNA_CANDIDATE_DROPPED = 1, PENNA_CANDIDATE_SKIPPED = 2
        enumerator :: PENNA_CANDIDATE_FAILED = 3
    end enum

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
