# 2DECOMP&FFT's modules, once for each precision. Both libraries are libdecomp2d, in folders of their own.
foreach(precision double single)
    set(suffix "")
    if(precision STREQUAL single)
        set(suffix single)
    endif()
    string(JOIN _ name 2decomp ${suffix})
    string(JOIN - folder penna-2decomp ${suffix})
    penna_add_library(penna_${name} EXPORT_NAME ${name} OUTPUT_NAME decomp2d PKG_CONFIG ${folder}
        DESCRIPTION "2DECOMP&FFT's modules in ${precision} precision, carried out by Penna"
        SUBFOLDER ${folder} USES penna_fortran FORTRAN
        SOURCES allocation.F90 arrays.F90 coarse.f90 constants.F90 decomp_2d.f90 fft.f90 files.f90 geometry.f90 io.f90
                io_arrays.F90 io_boxes.f90 mpi.f90 plans.f90)
    target_compile_definitions(penna_${name} PRIVATE PENNA_SINGLE=$<STREQUAL:${precision},single>)
    target_link_libraries(penna_${name} PRIVATE penna_mpi_fortran)
    set_target_properties(penna_${name} penna_${name}_static PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder}
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder})
endforeach()

# Some calls take arguments that mean nothing here.
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    set_source_files_properties(geometry.f90 io.f90 io_arrays.F90 PROPERTIES COMPILE_OPTIONS -Wno-unused-dummy-argument)
endif()

# find_package() looks in every folder whose name begins with the package's.
if(PENNA_INSTALL)
    install(FILES decomp2d-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/decomp2d-penna)
endif()
