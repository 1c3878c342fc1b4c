# Finds FFTW 3 in both precisions as FFTW::serial, and its MPI libraries, if they are there, as FFTW::mpi.
# FFTW_SHARED_FOUND says whether both precisions are shared libraries, FFTW_DOUBLE_FILE and FFTW_SINGLE_FILE.
# Set FFTW_ROOT to look in a prefix of your own.
include(FindPackageHandleStandardArgs)
include(SuitsMPI)

find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_DOUBLE_LIBRARY fftw3)
find_library(FFTW_SINGLE_LIBRARY fftw3f)
find_package_handle_standard_args(FFTW REQUIRED_VARS FFTW_DOUBLE_LIBRARY FFTW_SINGLE_LIBRARY FFTW_INCLUDE_DIR)

# The file that has the library's soname is there without the development package, and after an upgrade.
set(FFTW_SHARED_FOUND ${FFTW_FOUND})
foreach(precision DOUBLE SINGLE)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${FFTW_${precision}_LIBRARY} OUTPUT_VARIABLE fftw_headers ERROR_QUIET)
    if(fftw_headers MATCHES "SONAME +([^\n]+)")
        file(REAL_PATH ${FFTW_${precision}_LIBRARY} FFTW_${precision}_FILE)
        cmake_path(REPLACE_FILENAME FFTW_${precision}_FILE ${CMAKE_MATCH_1})
    else()
        set(FFTW_SHARED_FOUND FALSE)
    endif()
endforeach()

find_path(FFTW_MPI_INCLUDE_DIR fftw3-mpi.h)
find_library(FFTW_DOUBLE_MPI_LIBRARY fftw3_mpi)
find_library(FFTW_SINGLE_MPI_LIBRARY fftw3f_mpi)
set(FFTW_MPI_FOUND FALSE)
if(FFTW_FOUND AND FFTW_MPI_INCLUDE_DIR AND FFTW_DOUBLE_MPI_LIBRARY AND FFTW_SINGLE_MPI_LIBRARY)
    penna_suits_mpi(${FFTW_DOUBLE_MPI_LIBRARY} FFTW_MPI_FOUND)
endif()

if(FFTW_FOUND AND NOT TARGET FFTW::serial)
    add_library(FFTW::serial INTERFACE IMPORTED)
    target_include_directories(FFTW::serial INTERFACE ${FFTW_INCLUDE_DIR})
    target_link_libraries(FFTW::serial INTERFACE ${FFTW_DOUBLE_LIBRARY} ${FFTW_SINGLE_LIBRARY})
endif()
if(FFTW_MPI_FOUND AND NOT TARGET FFTW::mpi)
    add_library(FFTW::mpi INTERFACE IMPORTED)
    target_include_directories(FFTW::mpi INTERFACE ${FFTW_MPI_INCLUDE_DIR})
    target_link_libraries(FFTW::mpi INTERFACE ${FFTW_DOUBLE_MPI_LIBRARY} ${FFTW_SINGLE_MPI_LIBRARY} FFTW::serial)
endif()
