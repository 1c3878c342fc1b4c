add_executable(penna-tests
    support/allocations.cpp
    support/fixture.cpp
    support/holdings.cpp
    support/main.cpp
    support/medley.cpp
    support/shapes.cpp
    support/spectra.cpp
    support/spy.cpp
    support/streams.cpp
    support/unordered_wire.cpp
    accuracy_test.cpp
    adapters_test.cpp
    cache_test.cpp
    casualty_test.cpp
    copy_test.cpp
    fabric_test.cpp
    failure_test.cpp
    fft_test.cpp
    file_test.cpp
    geometry_test.cpp
    halo_test.cpp
    isolation_test.cpp
    layout_test.cpp
    misuse_test.cpp
    network_test.cpp
    overlap_test.cpp
    pgas_test.cpp
    profile_test.cpp
    proxy_test.cpp
    reduce_test.cpp
    resources_test.cpp
    rma_test.cpp
    search_test.cpp
    settings_test.cpp
    soak_test.cpp
    step_test.cpp
    transpose_test.cpp
    tune_test.cpp)
target_link_libraries(penna-tests PRIVATE penna_objects GTest::gtest)
target_link_options(penna-tests PRIVATE LINKER:--wrap=calloc,--wrap=posix_memalign)
target_compile_definitions(penna-tests PRIVATE PENNA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# -O1 takes a third of the time to build. Under the sanitizers, GCC finds false faults in its own <regex>.
target_compile_options(penna-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1 -Wall -Wno-uninitialized>)
if(PENNA_HAVE_CUDA)
    target_sources(penna-tests PRIVATE callback_test.cpp crews_test.cu cuda_test.cu)
endif()
if(PENNA_HAVE_NCCL)
    target_sources(penna-tests PRIVATE nccl_test.cpp)
    target_include_directories(penna-tests SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
endif()

# Open MPI will not run as root, or with more ranks than cores, unless it is told to.
set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    PENNA_TIMEOUT=60
    PENNA_TUNE_CACHE=off
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:fast_unwind_on_malloc=0:print_suppressions=0)
set(mpirun ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})

# A test that needs a GPU, or an FFT library, says so when there is none.
function(penna_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}" TIMEOUT 400
                                            SKIP_REGULAR_EXPRESSION "All skipped: ")
endfunction()

penna_test(unit host ${mpirun} 1 $<TARGET_FILE:penna-tests> --gtest_filter=-host/*:cuda/*)
foreach(memory host cuda)
    foreach(ranks 1 2 3 4 6)
        penna_test(${memory}.${ranks}-ranks ${memory} ${mpirun} ${ranks} $<TARGET_FILE:penna-tests>
                   --gtest_filter=${memory}/*)
    endforeach()
endforeach()

penna_test(host.soak host ${CMAKE_COMMAND} -E env TEST_EXCHANGES=1000000 ${mpirun} 2 $<TARGET_FILE:penna-tests>
           --gtest_filter=host/Soak.*)
penna_test(cuda.soak cuda ${CMAKE_COMMAND} -E env TEST_EXCHANGES=100000 ${mpirun} 2 $<TARGET_FILE:penna-tests>
           --gtest_filter=cuda/Soak.*)
set(casualty ${CMAKE_CURRENT_SOURCE_DIR}/casualty.sh $<TARGET_FILE:penna-tests>)
penna_test(host.casualty host ${casualty} host pgas 4 ${mpirun})
penna_test(host.casualty.mpi host ${casualty} host mpi_p2p 4 ${mpirun})
penna_test(cuda.casualty sliced ${casualty} cuda pgas 4 ${mpirun})

# The pgas backend between nodes: every rank a node, and nodes of two, which mixes the routes.
set(suites host/Wire.*:host/Proxy.*:host/Rma.*:host/Transpose.*/pgas:host/Halo.*/pgas:host/Fft.*/pgas:host/Overlap.*/pgas:host/Step.*/pgas:host/Misuse.*/pgas)
if(PENNA_HAVE_UCX)
    foreach(shape 2:1 3:1 4:2 6:2)
        string(REPLACE ":" ";" words ${shape})
        list(GET words 0 ranks)
        list(GET words 1 node)
        penna_test(ucx.${ranks}-ranks network ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=ucx PENNA_NODE_SIZE=${node}
                   UCX_TLS=tcp UCX_NET_DEVICES=lo ${mpirun} ${ranks} $<TARGET_FILE:penna-tests>
                   --gtest_filter=${suites}:host/Resources.*/pgas:host/Tune.*Nodes*:host/Failure.*/pgas)
    endforeach()
    # Kernel, proxy, UCX. A reduction between nodes waits on the host, so a whole step is no graph there.
    set(on_gpu cuda/FarCrews.*:cuda/Rma.*:cuda/Transpose.*/pgas:cuda/Halo.*/pgas:cuda/Fft.*/pgas:cuda/Overlap.*/pgas:cuda/Gpu.AGraph*/pgas)
    foreach(shape 2:1 4:2)
        string(REPLACE ":" ";" words ${shape})
        list(GET words 0 ranks)
        list(GET words 1 node)
        penna_test(cuda.ucx.${ranks}-ranks cuda ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=ucx PENNA_NODE_SIZE=${node}
                   PENNA_FABRIC=no UCX_TLS=tcp UCX_NET_DEVICES=lo ${mpirun} ${ranks} $<TARGET_FILE:penna-tests>
                   --gtest_filter=${on_gpu}:cuda/Gpu.AHalo*/pgas:cuda/Misuse.*/pgas:cuda/Failure.*/pgas)
    endforeach()
    set(over_tcp ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=ucx PENNA_NODE_SIZE=2 PENNA_FABRIC=no UCX_TLS=tcp UCX_NET_DEVICES=lo)
    penna_test(ucx.casualty network ${over_tcp} ${casualty} host pgas 6 ${mpirun})
    penna_test(cuda.ucx.casualty sliced ${over_tcp} ${casualty} cuda pgas 4 ${mpirun})
    penna_test(ucx.namespaces network ${CMAKE_CURRENT_SOURCE_DIR}/namespaces.sh ${mpirun} --
               $<TARGET_FILE:penna-tests> --gtest_filter=host/Wire.*:host/*.RandomLayouts*/pgas)
endif()
if(PENNA_HAVE_VERBS)
    # The guest is emulated, and so takes fewer cases.
    penna_test(verbs.3-ranks network ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=verbs PENNA_NODE_SIZE=2 TEST_CASES=4
               TEST_LONGEST_MESSAGE=8388608 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
               ${CMAKE_CURRENT_SOURCE_DIR}/verbs.sh ${mpirun} 3 $<TARGET_FILE:penna-tests>
               --gtest_filter=${suites}-host/Fft.*:*Large*:*ManyBlocks*:*MostFields*:*Primes*)
    penna_test(verbs.casualty network ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=verbs PENNA_NODE_SIZE=2 TEST_DEADLINE=5
               ${CMAKE_CURRENT_SOURCE_DIR}/verbs.sh ${casualty} host pgas 3 ${mpirun})
endif()

# Cases that need more ranks, or another number, than the suites have.
set(program $<TARGET_FILE:penna-tests>)
penna_test(host.5-ranks host ${mpirun} 5 ${program}
           --gtest_filter=host/Reduce.*:host/Transpose.NoRemainder*:host/Rma.ABarrierWaits*:host/Rma.Broadcasts*)
penna_test(host.7-ranks host ${mpirun} 7 ${program} --gtest_filter=host/Tune.Groups*:host/Transpose.Groups*)
if(PENNA_HAVE_UCX)
    set(over_ucx PENNA_TRANSPORT=ucx UCX_TLS=tcp UCX_NET_DEVICES=lo)
else()
    set(over_ucx PENNA_TRANSPORT=none)
endif()
penna_test(host.12-ranks network ${CMAKE_COMMAND} -E env ${over_ucx} PENNA_NODE_SIZE=4 ${mpirun} 12 ${program}
           --gtest_filter=host/Transpose.GridsComeAndGo*)

# Over a transport that reorders all that it may: support/unordered_wire.h.
target_link_options(penna-tests PRIVATE LINKER:--wrap=pgas_network_open)
if(PENNA_HAVE_UCX)
    set(unordered ${CMAKE_COMMAND} -E env ${over_ucx} PENNA_NODE_SIZE=1 TEST_WIRE=unordered)
    penna_test(unordered.2-ranks network ${unordered} ${mpirun} 2 ${program} --gtest_filter=host/Unordered.*)
    penna_test(unordered.3-ranks network ${unordered} TEST_CASES=10 ${mpirun} 3 ${program}
               --gtest_filter=host/Rma.*:host/*.RandomLayouts*/pgas:host/Transpose.BackToBack*/pgas:host/Step.*/pgas:host/Misuse.*/pgas)
endif()

if(PENNA_BUILD_PROGRAMS)
    foreach(check bench:host bench:cuda examples:host examples:cuda tuning:host tuning:cuda plot:host files:host files:cuda)
        string(REPLACE ":" ";" words ${check})
        list(GET words 0 script)
        list(GET words 1 memory)
        penna_test(${memory}.${script} ${memory} ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
                   $<TARGET_FILE_DIR:penna-bench> ${memory} ${mpirun})
    endforeach()
endif()

add_subdirectory(cudecomp)
add_subdirectory(fortran)
add_subdirectory(install)
add_subdirectory(model)
