# libpenna, and what the other targets share with it.

# mpi.h without its C++ bindings, which MPI 3 dropped, so that C++ callers need only the C library.
add_library(penna_mpi INTERFACE)
target_link_libraries(penna_mpi INTERFACE $<BUILD_INTERFACE:MPI::MPI_C>)
target_compile_definitions(penna_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

# For the programs that link a Fortran library. The libraries themselves use none of MPI's modules.
add_library(penna_mpi_fortran INTERFACE)
if(PENNA_HAVE_MPI_FORTRAN)
    target_link_libraries(penna_mpi_fortran INTERFACE $<BUILD_INTERFACE:MPI::MPI_Fortran>)
endif()

# Tells the lists of backends and engines whether a row's file is in the build.
function(penna_have name found)
    target_compile_definitions(penna_objects PUBLIC PENNA_HAVE_${name}=$<BOOL:${found}>)
endfunction()

# The strict warnings, which PENNA_STRICT makes errors.
function(penna_warn target)
    set(c -Wall -Wextra -Wshadow -Wpedantic -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual
        -Wundef -Wvla -Wdouble-promotion -Wformat=2)
    set(cuda -Xcompiler=-Wall,-Wextra)
    set(fortran -std=f2018 -Wall -Wextra)
    if(PENNA_STRICT)
        list(APPEND c -Werror)
        list(APPEND cuda --Werror=all-warnings)
        list(APPEND fortran -Werror)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${c}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
    endif()
    if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${fortran}>")
    endif()
endfunction()

# pgas/, decomp/ and autotune/ add their sources to penna_objects, which the tests link directly, so that they can
# reach what libpenna hides.
include(AddLibrary)
include(DeviceHeader)
penna_add_library(penna EXPORT_NAME penna OUTPUT_NAME penna PKG_CONFIG penna DESCRIPTION "${PROJECT_DESCRIPTION}"
                  EXPORTS penna_*
                  HEADERS include/penna.h include/penna_point.h include/penna_device.h include/penna_device.cuh
                          ${penna_device_detail})
set_target_properties(penna_objects PROPERTIES C_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(penna_objects PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(penna_objects PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
target_link_libraries(penna_objects PUBLIC Threads::Threads m)
