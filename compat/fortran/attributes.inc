! The attributes of the arrays that a program passes, to go with arrays_cuda.f90 or arrays_standard.f90.
#if PENNA_CUDA_FORTRAN
#define ANY_ARRAY type(*), dimension(*), device, target
#define BUFFER_POINTER dimension(:), device, pointer
#define ANY_STREAM integer(c_intptr_t)
#else
#define ANY_ARRAY type(*), dimension(..), target
#define BUFFER_POINTER dimension(:), pointer
#define ANY_STREAM type(*), dimension(..), target
#endif
