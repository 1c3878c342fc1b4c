# Penna's copy and FFT tests for aarch64, with no optional library. ../run.sh builds and runs them.
cmake_minimum_required(VERSION 3.25)
project(penna-arm-tests LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
cmake_path(SET source NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
string(REGEX REPLACE "/$" "" source ${source})
add_compile_options(-Wno-stringop-overflow) # GCC takes MPICH's MPI_STATUSES_IGNORE for an empty array
add_subdirectory(${source} penna EXCLUDE_FROM_ALL)

# The C++ is not optimised, and is joined into two units, since that takes the least time to build and run.
set(support emulation.cpp fixture.cpp labels.cpp main.cpp operations.cpp shapes.cpp spectra.cpp streams.cpp
    transforms.cpp)
set(cases copy/copy_test.cpp fft/fft_test.cpp fft/vector_test.cpp)
list(TRANSFORM support PREPEND ${source}/tests/support/)
list(TRANSFORM cases PREPEND ${source}/tests/decomp/)
add_executable(penna-tests ${support} ${cases} ${GOOGLETEST}/src/gtest-all.cc)
set_source_files_properties(${support} PROPERTIES UNITY_GROUP support)
set_source_files_properties(${cases} PROPERTIES UNITY_GROUP cases)
set_target_properties(penna-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(penna-tests SYSTEM PRIVATE ${GOOGLETEST}/include ${GOOGLETEST})
target_compile_definitions(penna-tests PRIVATE PENNA_SOURCE_DIR="${source}")
target_link_libraries(penna-tests PRIVATE penna_objects)
