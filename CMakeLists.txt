cmake_minimum_required(VERSION 3.25)

file(STRINGS include/penna.h version_lines REGEX "^#define PENNA_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_lines}")
list(JOIN version_numbers . version)
project(penna VERSION ${version} LANGUAGES C
        DESCRIPTION "Transposes, halo updates and FFTs of 3D arrays over MPI ranks, on GPUs and CPUs")

option(PENNA_BUILD_TESTS "Build the tests, if GoogleTest is found" ${PROJECT_IS_TOP_LEVEL})
option(PENNA_BUILD_PROGRAMS "Build penna-bench and the examples" ${PROJECT_IS_TOP_LEVEL})
option(PENNA_STRICT "Make the compiler's strict warnings on the library errors" OFF)
option(PENNA_INSTALL "Install Penna" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_SHARED_LIBS "Build shared libraries beside the static ones" ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
elseif(NOT DEFINED BUILD_SHARED_LIBS)
    set(BUILD_SHARED_LIBS ON) # not in the cache, where it would change the enclosing project's libraries
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Dependencies)
include(Library)

add_subdirectory(pgas)
add_subdirectory(decomp)
add_subdirectory(autotune)
add_subdirectory(compat)
include(Archives)

if(PENNA_BUILD_PROGRAMS)
    add_subdirectory(benchmarks)
    add_subdirectory(examples)
endif()
if(PENNA_INSTALL)
    include(Install)
endif()
if(PENNA_BUILD_TESTS AND GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
endif()

penna_print_summary()
