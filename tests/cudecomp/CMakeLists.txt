# The layer's objects are linked in, so that spies.cpp can stand between them and Penna.
add_executable(penna-cudecomp-tests
    ../support/labels.cpp
    ../support/main.cpp
    answers.cpp
    exchange_test.cpp
    fixture.cpp
    fuzz_test.cpp
    geometry_test.cpp
    interface_test.cpp
    memory_test.cpp
    misuse_test.cpp
    spies.cpp
    tuning_test.cpp)
target_link_libraries(penna-cudecomp-tests PRIVATE penna_cudecomp_objects penna-bench-machine GTest::gtest)
set_target_properties(penna-cudecomp-tests PROPERTIES UNITY_BUILD ON)
foreach(name penna_plan_transpose penna_plan_halo penna_plan_destroy penna_alloc penna_tune MPI_Allreduce
             penna_context_create penna_register penna_unregister support_find_gpu)
    target_link_options(penna-cudecomp-tests PRIVATE LINKER:--wrap=${name})
endforeach()
target_compile_definitions(penna-cudecomp-tests PRIVATE GEOMETRY_CSV="${CMAKE_CURRENT_SOURCE_DIR}/geometry.csv")
target_compile_options(penna-cudecomp-tests PRIVATE -O0 -Wall) # building takes longer than running
if(PENNA_HAVE_CUDA)
    target_sources(penna-cudecomp-tests PRIVATE cuda_test.cpp)
    target_link_libraries(penna-cudecomp-tests PRIVATE CUDA::cudart_static)
endif()

add_executable(penna-cudecomp-binary-test binary_test.c)
target_link_libraries(penna-cudecomp-binary-test PRIVATE penna::cudecomp penna-bench-machine)
penna_warn(penna-cudecomp-binary-test)

# Under nvfortran the module takes only arrays with the device attribute, which this program's are not.
if(PENNA_HAVE_MPI_FORTRAN AND NOT CMAKE_Fortran_COMPILER_ID STREQUAL "NVHPC")
    add_executable(penna-cudecomp-module-test from_c.c module_test.f90)
    target_link_libraries(penna-cudecomp-module-test PRIVATE penna::cudecomp_fortran penna-bench-machine)
    penna_warn(penna-cudecomp-module-test)
endif()

# The layer takes the GPU if there is one, so the tests on the host hide it.
set(host ${CMAKE_COMMAND} -E env CUDA_VISIBLE_DEVICES=-1)
set(cuda ${CMAKE_COMMAND} -E env TEST_ON_GPU=1)
penna_test(host.cudecomp.finalized host ${host} TEST_FINALIZE=1 ${mpirun} 2 $<TARGET_FILE:penna-cudecomp-tests>
           --labels=finalize)
foreach(memory host cuda)
    foreach(ranks 1 4 6)
        penna_test(${memory}.cudecomp.${ranks}-ranks ${memory} ${${memory}} ${mpirun} ${ranks}
                   $<TARGET_FILE:penna-cudecomp-tests>)
    endforeach()
    penna_test(${memory}.cudecomp.binary ${memory} ${${memory}} ${mpirun} 4 $<TARGET_FILE:penna-cudecomp-binary-test>)
    if(TARGET penna-cudecomp-module-test)
        penna_test(${memory}.cudecomp.fortran ${memory} ${${memory}} ${mpirun} 4
                   $<TARGET_FILE:penna-cudecomp-module-test>)
    endif()
    if(PENNA_BUILD_PROGRAMS)
        penna_test(${memory}.cudecomp.bench ${memory} ${${memory}} ${CMAKE_CURRENT_SOURCE_DIR}/bench.sh
                   $<TARGET_FILE_DIR:penna-cudecomp-bench> ${memory} ${mpirun})
    endif()
endforeach()
