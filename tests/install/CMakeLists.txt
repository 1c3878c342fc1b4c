if(NOT PENNA_INSTALL)
    penna_test(install install ${CMAKE_COMMAND} -E echo "All skipped: PENNA_INSTALL is OFF")
    return()
elseif(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR} OR IS_ABSOLUTE ${CMAKE_INSTALL_INCLUDEDIR}
       OR IS_ABSOLUTE ${CMAKE_INSTALL_BINDIR})
    penna_test(install install ${CMAKE_COMMAND} -E echo "All skipped: it would install outside its own prefix")
    return()
endif()

# The components that programs can be built for here.
set(components "")
get_property(libraries GLOBAL PROPERTY penna_libraries)
foreach(library ${libraries})
    get_target_property(name ${library} EXPORT_NAME)
    if(PENNA_HAVE_MPI_FORTRAN OR NOT name MATCHES "fortran")
        string(APPEND components " ${name}")
    endif()
endforeach()

set(settings
    SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} VERSION=${PROJECT_VERSION} "COMPONENTS=${components}"
    LIBDIR=${CMAKE_INSTALL_LIBDIR} SHARED=$<BOOL:${BUILD_SHARED_LIBS}> SEALED=$<BOOL:${penna_can_seal}>
    CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
    CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CFLAGS=${CMAKE_C_FLAGS} CXXFLAGS=${CMAKE_CXX_FLAGS}
    "FAMILY=${PENNA_MPI_FAMILY}" MPICC=${MPI_C_COMPILER} MPICXX=${mpi_cxx_compiler})
if(PENNA_HAVE_MPI_FORTRAN)
    list(APPEND settings FC=${CMAKE_Fortran_COMPILER} FFLAGS=${CMAKE_Fortran_FLAGS} MPIFC=${MPI_Fortran_COMPILER})
endif()
if(PENNA_PYTHON)
    list(APPEND settings PYTHON=${Python_EXECUTABLE})
endif()

foreach(script find-package pkg-config cudecomp-folder packages from-source one-mpi pip manual)
    penna_test(install.${script} install ${CMAKE_COMMAND} -E env ${settings} ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
               ${mpirun})
endforeach()
set_tests_properties(install.find-package install.pkg-config install.cudecomp-folder install.packages install.one-mpi
                     install.manual PROPERTIES RESOURCE_LOCK manifest)
