# `cpack` in the build folder makes a tarball, and a .deb where there is dpkg.
set(CPACK_PACKAGE_CONTACT "not given" CACHE STRING "Who answers for the packages: the .deb's Maintainer")
set(CPACK_PACKAGE_VENDOR "")
set(CPACK_PACKAGE_DESCRIPTION "Shared and static libraries, with their headers, Fortran modules and manual.")
set(CPACK_PACKAGE_FILE_NAME penna-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME penna-${PROJECT_VERSION})
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)

find_program(DPKG_QUERY dpkg-query)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(DPKG_QUERY DPKG_SHLIBDEPS)
if(DPKG_QUERY AND DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig on installing

    # penna.h includes mpi.h, so it depends on whichever package that came from.
    list(TRANSFORM MPI_C_INCLUDE_DIRS APPEND /mpi.h OUTPUT_VARIABLE mpi_headers)
    execute_process(COMMAND ${DPKG_QUERY} --search ${mpi_headers} OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^[^:, ]+")
        set(CPACK_DEBIAN_PACKAGE_DEPENDS ${CMAKE_MATCH_0})
    endif()
endif()

include(CPack)
