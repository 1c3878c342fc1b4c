# The Fortran libraries have no list: their symbols are the compiler's, and their sonames change with each minor release.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT BUILD_SHARED_LIBS)
    penna_test(abi host ${CMAKE_COMMAND} -E echo "All skipped: it needs Python 3.9 and the shared libraries")
    return()
endif()

set(headers "")
set(files "")
get_property(libraries GLOBAL PROPERTY penna_libraries)
foreach(library ${libraries})
    get_target_property(own_headers ${library} penna_headers)
    if(own_headers)
        list(APPEND headers ${own_headers})
        list(APPEND files $<TARGET_FILE:${library}>)
    endif()
endforeach()

list(FILTER headers EXCLUDE REGEX "\\.cuh$") # C++ templates, with no symbols of their own
list(JOIN MPI_C_INCLUDE_DIRS " -I" mpi_includes)
set(check ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py
          ${CMAKE_CURRENT_SOURCE_DIR}/soname-${PROJECT_VERSION_MAJOR}.txt --headers ${headers} --libraries ${files}
          --cc "${CMAKE_C_COMPILER} -I. -I${mpi_includes}" --nm ${CMAKE_NM})
add_custom_target(abi-add COMMAND ${check} --add VERBATIM)
penna_test(abi host ${check})
penna_test(abi.self-test host ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} NM=${CMAKE_NM} ${Python3_EXECUTABLE} -B
           ${CMAKE_CURRENT_SOURCE_DIR}/self_test.py)
