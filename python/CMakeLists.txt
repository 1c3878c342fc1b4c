# The Python package. Its extension module holds the whole library, whose calls ctypes finds there.
# The build folder's python/ is the package too, for the tests.
set(package ${CMAKE_CURRENT_BINARY_DIR}/penna)
Python_add_library(penna_python MODULE WITH_SOABI native.c)
target_link_libraries(penna_python PRIVATE penna_objects)
penna_warn(penna_python)
set_target_properties(penna_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                                              INSTALL_RPATH_USE_LINK_PATH ON)
if(PENNA_HAVE_CUDA)
    set_property(TARGET penna_python APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()
if(SKBUILD)
    install(TARGETS penna_python DESTINATION penna COMPONENT python)
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/penna penna/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/penna/${module} ${package}/${module} SYMBOLIC)
endforeach()
