# find_package(decomp2d) gives the target decomp2d, carried out by Penna. It is in double precision, unless the project
# is configured with -DDOUBLE_PRECISION=OFF, as 2DECOMP&FFT and Xcompact3d are.
set(_decomp2d_component 2decomp)
if(DEFINED DOUBLE_PRECISION AND NOT DOUBLE_PRECISION)
    set(_decomp2d_component 2decomp_single)
endif()

include(CMakeFindDependencyMacro)
find_dependency(penna COMPONENTS fortran ${_decomp2d_component} PATHS "${CMAKE_CURRENT_LIST_DIR}/../penna" NO_DEFAULT_PATH)
if(NOT TARGET decomp2d)
    add_library(decomp2d INTERFACE IMPORTED)
    set_property(TARGET decomp2d PROPERTY INTERFACE_LINK_LIBRARIES penna::${_decomp2d_component})
endif()
