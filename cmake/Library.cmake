# The library's targets. pgas/ and decomp/ add their sources to penna_objects, which the tests link
# directly, so that they can reach what libpenna hides.
add_library(penna_objects OBJECT)
set_target_properties(penna_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
target_include_directories(penna_objects PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(penna_objects PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

# mpi.h without its C++ bindings, which MPI 3 dropped, so that C++ callers need only the C library.
add_library(penna_mpi INTERFACE)
target_link_libraries(penna_mpi INTERFACE MPI::MPI_C)
target_compile_definitions(penna_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(penna_objects PUBLIC penna_mpi Threads::Threads m)

# Tells the lists of backends and engines whether a row's file is in the build.
function(penna_have name found)
    target_compile_definitions(penna_objects PUBLIC PENNA_HAVE_${name}=$<BOOL:${found}>)
endfunction()

# The strict warnings, which PENNA_STRICT makes errors.
function(penna_warn target)
    set(c -Wall -Wextra -Wshadow -Wpedantic -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual
        -Wundef -Wvla -Wdouble-promotion -Wformat=2)
    set(cuda -Xcompiler=-Wall,-Wextra)
    if(PENNA_STRICT)
        list(APPEND c -Werror)
        list(APPEND cuda --Werror=all-warnings)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${c}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
    endif()
endfunction()
penna_warn(penna_objects)

add_library(penna)
add_library(penna::penna ALIAS penna)
target_include_directories(penna PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(penna PUBLIC penna_mpi PRIVATE penna_objects)
target_link_options(penna PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(penna PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
