# Finds MPI for C, and sets PENNA_MPI_FAMILY. FindMPI looks for each language's wrapper and for mpiexec apart, and so
# can mix two MPIs. Here those that are not named are taken from beside one that is, and all are held to one family.
include(${CMAKE_CURRENT_LIST_DIR}/MPIFamily.cmake)

# Sets <result> to the wrapper for <language> that was named, as such or as the compiler, or to "".
function(penna_named_wrapper language result)
    set(named "${CMAKE_${language}_COMPILER}")
    if(NOT named AND language STREQUAL Fortran) # which is enabled later
        set(named "$ENV{FC}")
    endif()
    if(MPI_${language}_COMPILER)
        set(named ${MPI_${language}_COMPILER})
    elseif(NOT named MATCHES "(^|/)mpi[^/]*$")
        set(named "")
    endif()
    if(named)
        find_program(penna_found_wrapper NAMES ${named} NO_CACHE)
    endif()
    set(${result} "${penna_found_wrapper}")
    return(PROPAGATE ${result})
endfunction()

# A suffix, as in Debian's mpicc.mpich, is followed too. For a vendor's own name, such as mpiicc, FindMPI knows the
# wrappers that go with it, and looks for them beside mpiexec.
function(penna_follow_wrapper wrapper)
    cmake_path(GET wrapper PARENT_PATH folder)
    cmake_path(GET wrapper FILENAME name)
    if(NOT name MATCHES "^(mpi[^._-]*)(.*)$")
        return()
    endif()
    set(stem ${CMAKE_MATCH_1})
    set(suffix "${CMAKE_MATCH_2}")
    set(MPIEXEC_EXECUTABLE_names mpiexec mpirun)
    set(variables MPIEXEC_EXECUTABLE)
    if(stem MATCHES "^mpi(cc|cxx|c\\+\\+|fort|f90)$")
        set(MPI_C_COMPILER_names mpicc)
        set(MPI_CXX_COMPILER_names mpicxx mpic++)
        set(MPI_Fortran_COMPILER_names mpifort mpif90)
        foreach(language C CXX Fortran)
            penna_named_wrapper(${language} named)
            if(NOT named)
                list(APPEND variables MPI_${language}_COMPILER)
            endif()
        endforeach()
    endif()
    foreach(variable ${variables})
        list(TRANSFORM ${variable}_names APPEND "${suffix}")
        unset(beside)
        find_program(beside NAMES ${${variable}_names} PATHS ${folder} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
        if(beside AND NOT ${variable})
            set(${variable} ${beside} CACHE FILEPATH "From beside ${wrapper}" FORCE)
        endif()
    endforeach()
endfunction()

# Stops if <family>, that of <what>, is known to be another than C's. With WARNING after them, it goes on.
function(penna_require_mpi_family family what)
    set(severity ${ARGN} FATAL_ERROR)
    list(GET severity 0 severity)
    if(family AND PENNA_MPI_FAMILY AND NOT family STREQUAL PENNA_MPI_FAMILY)
        message(${severity} "Two MPIs are mixed: ${what} is ${family}'s, and MPI for C, from ${MPI_C_COMPILER}, is "
                "${PENNA_MPI_FAMILY}'s. Name those of one MPI, in a new build folder. What is not named is taken from "
                "beside MPI_C_COMPILER, if it is there.")
    endif()
endfunction()

# The same for a compiler that is itself a wrapper.
function(penna_check_mpi_compiler language)
    if(CMAKE_${language}_COMPILER MATCHES "/mpi[^/]*$")
        _penna_mpi_family(${language} family)
        penna_require_mpi_family("${family}" "the compiler ${CMAKE_${language}_COMPILER}")
    endif()
endfunction()

# Another MPI's mpiexec would start each rank as a job of its own. One such as srun serves any. Only the tests use it,
# so one that was merely found stops no build.
function(penna_check_mpiexec)
    execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE version ERROR_QUIET TIMEOUT 10)
    set(family "")
    set(severity FATAL_ERROR)
    if(version MATCHES "Open MPI|OpenRTE")
        set(family "Open MPI")
    elseif(version MATCHES "HYDRA|Intel")
        set(family MPICH)
    endif()
    if(MPIEXEC_EXECUTABLE STREQUAL penna_unnamed_mpiexec)
        set(severity WARNING)
    endif()
    penna_require_mpi_family("${family}" "MPIEXEC_EXECUTABLE, ${MPIEXEC_EXECUTABLE}," ${severity})
endfunction()

foreach(language C CXX Fortran)
    penna_named_wrapper(${language} wrapper)
    if(wrapper)
        penna_follow_wrapper(${wrapper})
        break()
    endif()
endforeach()
set(named "${MPIEXEC_EXECUTABLE}")
find_package(MPI REQUIRED COMPONENTS C)
if(NOT named)
    set(penna_unnamed_mpiexec "${MPIEXEC_EXECUTABLE}" CACHE INTERNAL "")
endif()

# FindMPI keeps the first wrapper's headers and libraries.
file(REAL_PATH "${MPI_C_COMPILER}" wrapper)
if(penna_first_mpi AND NOT wrapper STREQUAL penna_first_mpi AND PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "MPI_C_COMPILER is ${MPI_C_COMPILER}, and this build folder has the MPI of ${penna_first_mpi}. "
                        "Use a new folder, or cmake --fresh.")
endif()
set(penna_first_mpi "${wrapper}" CACHE INTERNAL "")

_penna_mpi_family(C PENNA_MPI_FAMILY MPI::MPI_C)
penna_check_mpi_compiler(C)
penna_check_mpi_compiler(CXX)

# Penna's C++ needs only MPI's C library, but the installed package suggests this wrapper.
if(CMAKE_CXX_COMPILER AND MPI_CXX_COMPILER)
    find_package(MPI QUIET COMPONENTS CXX)
    _penna_mpi_family(CXX family MPI::MPI_CXX)
    penna_require_mpi_family("${family}" "MPI_CXX_COMPILER, ${MPI_CXX_COMPILER},")
endif()
