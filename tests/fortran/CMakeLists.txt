if(NOT PENNA_HAVE_FORTRAN)
    penna_test(fortran host ${CMAKE_COMMAND} -E echo "All skipped: ${why_no_fortran}")
    return()
endif()

list(JOIN MPI_C_INCLUDE_DIRS " -I" mpi_includes)
penna_test(fortran.header host ${CMAKE_COMMAND} -E env "CC=${CMAKE_C_COMPILER} -I. -I${mpi_includes}"
           FC=${CMAKE_Fortran_COMPILER} NM=${CMAKE_NM} ${CMAKE_CURRENT_SOURCE_DIR}/header.sh
           ${PROJECT_SOURCE_DIR}/include $<TARGET_PROPERTY:penna_fortran,Fortran_MODULE_DIRECTORY>
           $<TARGET_FILE:penna_fortran>)

if(NOT PENNA_HAVE_MPI_FORTRAN)
    penna_test(fortran host ${CMAKE_COMMAND} -E echo "All skipped: the compiler cannot use MPI's Fortran modules")
    return()
endif()

add_executable(penna-fortran-tests
    support/checks.f90
    support/main.f90
    support/memory.F90
    device_test.f90
    fft_test.f90
    file_test.f90
    halo_test.f90
    list_test.f90
    misuse_test.f90
    objects_test.f90
    product_test.f90
    solve_test.f90
    transpose_test.f90
    tuning_test.f90)
target_link_libraries(penna-fortran-tests PRIVATE penna::fortran)
target_compile_definitions(penna-fortran-tests PRIVATE HAVE_CUDA=$<BOOL:${PENNA_HAVE_CUDA}>)
penna_warn(penna-fortran-tests)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    target_compile_options(penna-fortran-tests PRIVATE -O0 -fcheck=bounds -Wno-surprising) # as an assumed size is
endif()
if(PENNA_HAVE_CUDA)
    target_link_libraries(penna-fortran-tests PRIVATE CUDA::cudart_static stdc++)
endif()

set(program $<TARGET_FILE:penna-fortran-tests>)
foreach(ranks 1 3 4)
    penna_test(fortran.${ranks}-ranks host ${mpirun} ${ranks} ${program}
               objects transposes halos lists solves misuse pointers)
    penna_test(fortran.ffts.${ranks}-ranks host ${mpirun} ${ranks} ${program} ffts)
    penna_test(fortran.products.${ranks}-ranks host ${mpirun} ${ranks} ${program} products)
endforeach()
penna_test(fortran.indices host ${mpirun} 6 ${program} indices)
penna_test(fortran.files host ${mpirun} 3 ${program} files)
penna_test(fortran.tuning host ${mpirun} 4 ${program} tuning)
penna_test(fortran.stop host ${CMAKE_CURRENT_SOURCE_DIR}/stop.sh ${mpirun} 3 ${program})
penna_test(cuda.fortran cuda ${mpirun} 4 ${program} device)
penna_test(cuda.fortran.products cuda ${mpirun} 2 ${program} device-products)

# No other test launches the kernels from the static library, whose objects have been merged.
if(PENNA_HAVE_CUDA)
    add_executable(penna-fortran-tests-static $<TARGET_OBJECTS:penna-fortran-tests>)
    set_target_properties(penna-fortran-tests-static PROPERTIES LINKER_LANGUAGE Fortran)
    target_link_libraries(penna-fortran-tests-static PRIVATE penna::fortran_static)
    add_dependencies(penna-fortran-tests-static penna-fortran-tests)
    penna_test(cuda.fortran.static cuda ${mpirun} 2 $<TARGET_FILE:penna-fortran-tests-static> device)
endif()

# The directives by which device arrays are passed, run on the host.
block()
    set(CMAKE_REQUIRED_FLAGS "-fopenacc -fopenmp -foffload=disable")
    check_source_compiles(Fortran "use openacc\nuse omp_lib\nend" PENNA_GNU_OFFLOAD SRC_EXT f90)
endblock()
if(PENNA_GNU_OFFLOAD)
    add_executable(penna-fortran-directives directives_test.f90)
    target_link_libraries(penna-fortran-directives PRIVATE penna::fortran)
    target_compile_options(penna-fortran-directives PRIVATE -fopenacc -fopenmp -foffload=disable)
    target_link_options(penna-fortran-directives PRIVATE -fopenacc -fopenmp -foffload=disable)
    penna_test(fortran.directives host ${CMAKE_COMMAND} -E env OMP_NUM_THREADS=1 ${mpirun} 2
               $<TARGET_FILE:penna-fortran-directives>)
else()
    penna_test(fortran.directives host ${CMAKE_COMMAND} -E echo "All skipped: it needs gfortran's OpenACC and OpenMP")
endif()

if(PENNA_BUILD_PROGRAMS AND NOT CMAKE_Fortran_COMPILER_ID STREQUAL "NVHPC")
    add_executable(penna-fortran-shapes shapes_test.f90)
    target_link_libraries(penna-fortran-shapes PRIVATE penna::fortran penna::cudecomp_fortran)
    penna_test(fortran.shapes host ${CMAKE_COMMAND} -E env CUDA_VISIBLE_DEVICES=-1 ${CMAKE_CURRENT_SOURCE_DIR}/shapes.sh
               $<TARGET_FILE_DIR:penna-bench> host ${mpirun})
endif()

if(PENNA_BUILD_PROGRAMS)
    foreach(ranks 1 4)
        foreach(example first-steps heat poisson cavity)
            penna_test(fortran.${example}.${ranks}-ranks host ${mpirun} ${ranks} $<TARGET_FILE:fortran-${example}>)
        endforeach()
    endforeach()
endif()
