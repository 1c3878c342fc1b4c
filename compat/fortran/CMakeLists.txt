# Under nvfortran, programs pass device arrays.
set(arrays standard)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "NVHPC" AND PENNA_HAVE_CUDA)
    set(arrays cuda)
endif()

penna_add_library(penna_cudecomp_fortran EXPORT_NAME cudecomp_fortran OUTPUT_NAME cudecomp_fort
    PKG_CONFIG penna-cudecomp-fortran DESCRIPTION "cuDecomp's Fortran module, carried out by Penna"
    SUBFOLDER penna-cudecomp USES penna_cudecomp FORTRAN
    SOURCES arrays_${arrays}.f90 bindings.f90 buffers.F90 cudecomp.f90 descriptors.f90 exchanges.F90 types.f90)
target_compile_definitions(penna_cudecomp_fortran PRIVATE PENNA_CUDA_FORTRAN=$<STREQUAL:${arrays},cuda>)
if(arrays STREQUAL "cuda")
    target_compile_options(penna_cudecomp_fortran PRIVATE -cuda)
    target_link_options(penna_cudecomp_fortran PRIVATE -cuda)
endif()
