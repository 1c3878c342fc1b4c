# Finds a Fortran compiler, and MPI's Fortran modules. It sets:
#   PENNA_HAVE_FORTRAN       the compiler takes Fortran 2018's arrays of any type and rank: enough for the libraries
#   PENNA_HAVE_MPI_FORTRAN   and it can use both `mpi` and `mpi_f08`: enough for programs
include(CheckLanguage)
include(CheckSourceCompiles)

set(PENNA_FORTRAN AUTO CACHE STRING "Build the Fortran modules: ON, OFF, or AUTO if a compiler is found")
set_property(CACHE PENNA_FORTRAN PROPERTY STRINGS AUTO ON OFF)

# CMake does not look for names with a version, and some systems have no other. The C compiler's goes first.
function(penna_check_fortran)
    check_language(Fortran)
    if(CMAKE_Fortran_COMPILER OR DEFINED ENV{FC})
        return(PROPAGATE CMAKE_Fortran_COMPILER)
    endif()
    string(REGEX MATCH "^[0-9]+" own "${CMAKE_C_COMPILER_VERSION}")
    foreach(version RANGE 10 40)
        list(PREPEND gnu gfortran-${version})
        list(PREPEND llvm flang-${version} flang-new-${version})
    endforeach()
    find_program(versioned_compiler NAMES gfortran-${own} ${gnu} flang-new ${llvm} NO_CACHE)
    if(versioned_compiler)
        unset(CMAKE_Fortran_COMPILER)
        unset(CMAKE_Fortran_COMPILER CACHE)
        set(ENV{FC} ${versioned_compiler})
        check_language(Fortran)
        unset(ENV{FC})
    endif()
    return(PROPAGATE CMAKE_Fortran_COMPILER)
endfunction()

set(PENNA_HAVE_FORTRAN FALSE)
set(PENNA_HAVE_MPI_FORTRAN FALSE)
set(why_no_fortran "PENNA_FORTRAN is OFF")
if(PENNA_FORTRAN)
    penna_check_fortran()
    set(why_no_fortran "no Fortran compiler")
    if(CMAKE_Fortran_COMPILER)
        enable_language(Fortran)
        check_source_compiles(Fortran [[
            program check
                call take([1.0], "")
            contains
                subroutine take(array, message)
                    use, intrinsic :: iso_c_binding
                    type(*), target :: array(..)
                    character(*) :: message
                    type(c_ptr) :: address
                    address = c_loc(array)
                    if (.not. is_contiguous(array)) error stop message
                end subroutine
            end program]] PENNA_FORTRAN_2018 SRC_EXT f90)
        set(why_no_fortran "${CMAKE_Fortran_COMPILER} lacks Fortran 2018's arrays of any type and rank")
        if(PENNA_FORTRAN_2018)
            set(PENNA_HAVE_FORTRAN TRUE)
        endif()
    endif()
    if(NOT PENNA_HAVE_FORTRAN AND NOT PENNA_FORTRAN STREQUAL "AUTO")
        message(FATAL_ERROR "PENNA_FORTRAN is ${PENNA_FORTRAN}, but: ${why_no_fortran}")
    endif()
endif()
penna_note(Fortran ${PENNA_HAVE_FORTRAN} "${CMAKE_Fortran_COMPILER}, ${CMAKE_Fortran_COMPILER_VERSION}"
           "no Fortran modules (${why_no_fortran})")

if(PENNA_HAVE_FORTRAN)
    penna_check_mpi_compiler(Fortran)
    penna_named_wrapper(Fortran named)
    find_package(MPI QUIET COMPONENTS Fortran)
    if(NOT named)
        set(penna_unnamed_mpi_fortran "${MPI_Fortran_COMPILER}" CACHE INTERNAL "")
    endif()
    _penna_mpi_family(Fortran family MPI::MPI_Fortran)
    if(NOT MPI_Fortran_COMPILER STREQUAL penna_unnamed_mpi_fortran)
        penna_require_mpi_family("${family}" "MPI_Fortran_COMPILER, ${MPI_Fortran_COMPILER},")
    endif()

    # Where C's MPI has no Fortran, FindMPI takes any other's.
    set(why_no_modules "this compiler cannot use the modules mpi and mpi_f08")
    if(family AND PENNA_MPI_FAMILY AND NOT family STREQUAL PENNA_MPI_FAMILY)
        set(why_no_modules "${MPI_Fortran_COMPILER} is ${family}'s, and MPI for C is ${PENNA_MPI_FAMILY}'s")
        set(MPI_Fortran_COMPILER "")
    elseif(MPI_Fortran_FOUND AND MPI_Fortran_HAVE_F90_MODULE AND MPI_Fortran_HAVE_F08_MODULE)
        set(PENNA_HAVE_MPI_FORTRAN TRUE)
    endif()
    penna_note(MPI-Fortran ${PENNA_HAVE_MPI_FORTRAN} "from ${MPI_Fortran_COMPILER}"
               "no Fortran tests or examples (${why_no_modules})")
endif()
