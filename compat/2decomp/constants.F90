! Nothing here is private, since programs count on getting MPI's names with it.
module decomp_2d_constants
    use mpi
    implicit none

#if PENNA_SINGLE
    integer, parameter :: mytype = kind(0.0)
    integer, parameter :: real_type = MPI_REAL, real2_type = MPI_2REAL, complex_type = MPI_COMPLEX
#else
    integer, parameter :: mytype = kind(0d0)
    integer, parameter :: real_type = MPI_DOUBLE_PRECISION, real2_type = MPI_2DOUBLE_PRECISION
    integer, parameter :: complex_type = MPI_DOUBLE_COMPLEX
#endif
    integer, parameter :: mytype_single = mytype, real_type_single = real_type

    integer, parameter :: PHYSICAL_IN_X = 1, PHYSICAL_IN_Z = 3
    integer, parameter :: DECOMP_2D_FFT_FORWARD = -1, DECOMP_2D_FFT_BACKWARD = 1
    integer, parameter :: D2D_LOG_QUIET = 0, D2D_LOG_STDOUT = 1, D2D_LOG_TOFILE = 2, D2D_LOG_TOFILE_FULL = 3
end module
