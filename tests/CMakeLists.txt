# Most of the time to compile or lint a test goes to GoogleTest's headers, so files are joined into about one
# unit for each core. The names in their unnamed namespaces must therefore differ.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    math(EXPR CMAKE_UNITY_BUILD_BATCH_SIZE "1 + 34 / ${cores}")
endif()

# -O1 takes a third of the time to build.
add_library(penna-test-support OBJECT
    support/allocations.cpp
    support/fixture.cpp
    support/holdings.cpp
    support/main.cpp
    support/medley.cpp
    support/shapes.cpp
    support/spectra.cpp
    support/spy.cpp
    support/streams.cpp
    support/unordered_wire.cpp)
target_link_libraries(penna-test-support PUBLIC penna_objects GTest::gtest)
target_link_options(penna-test-support PUBLIC LINKER:--wrap=calloc,--wrap=posix_memalign,--wrap=pgas_network_open)
target_compile_definitions(penna-test-support PUBLIC PENNA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(penna-test-support PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-O1 -Wall>)

add_executable(penna-tests
    accuracy_test.cpp
    adapters_test.cpp
    cache_test.cpp
    casualty_test.cpp
    copy_test.cpp
    device_pointers_test.cpp
    explain_test.cpp
    fabric_test.cpp
    failure_test.cpp
    fft_test.cpp
    file_test.cpp
    fuzz_test.cpp
    geometry_test.cpp
    halo_test.cpp
    huge_test.cpp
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
    share_test.cpp
    soak_test.cpp
    step_test.cpp
    transpose_test.cpp
    tune_cache_test.cpp
    tune_test.cpp
    unordered_test.cpp)
target_link_libraries(penna-tests PRIVATE penna-test-support penna_objects penna-bench-arguments)
set_target_properties(penna-test-support penna-tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(callback_test.cpp nccl_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(PENNA_HAVE_CUDA)
    target_sources(penna-tests PRIVATE callback_test.cpp crews_test.cu cuda_test.cu)
    target_link_options(penna-test-support PUBLIC
                        LINKER:--wrap=cudaMalloc,--wrap=cudaHostAlloc,--wrap=cudaFree,--wrap=cudaFreeHost)
endif()
if(PENNA_HAVE_VERBS)
    target_sources(penna-tests PRIVATE verbs_test.cpp)
    target_include_directories(penna-tests SYSTEM PRIVATE ${VERBS_INCLUDE_DIR})
endif()
if(PENNA_HAVE_NCCL)
    target_sources(penna-tests PRIVATE nccl_test.cpp)
    target_include_directories(penna-tests SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
endif()

# GCC 12's sanitizers misread a loaded library's thread-local block if it lies 16 bytes into a page, and then crash.
# They need not track such blocks: the leak check takes the loader's memory for live.
set(sanitizer_options intercept_tls_get_addr=0)
set(leak_options suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:fast_unwind_on_malloc=0:print_suppressions=0)

# Open MPI will not run as root, or with more ranks than cores, unless it is told to.
set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    PENNA_TIMEOUT=60
    PENNA_TUNE_CACHE=off
    LSAN_OPTIONS=${sanitizer_options}:${leak_options})
set(suite $<TARGET_FILE:penna-tests>)
set(mpirun ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})

# A test that needs a GPU, or an FFT library, says so when there is none.
function(penna_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}" TIMEOUT 400
                                            SKIP_REGULAR_EXPRESSION "All skipped: ")
    # For `ctest --parallel`. An emulated guest has one thread, whatever it runs.
    if(NOT label STREQUAL cuda AND NOT name MATCHES "^(unit|abi|model|verbs|install|host.plot|host.casualty)|\\.1-ranks$")
        set_tests_properties(${name} PROPERTIES PROCESSORS 2)
    endif()
    if(name MATCHES "^verbs")
        set_tests_properties(${name} PROPERTIES COST 100) # so that they start first
    endif()
endfunction()

penna_test(unit host ${mpirun} 1 ${suite} --gtest_filter=-host/*:cuda/*)
foreach(memory host cuda)
    foreach(ranks 1 2 3 4 6)
        set(cases "")
        set(filter ${memory}/*)
        if(NOT ranks EQUAL 4)
            set(cases ${CMAKE_COMMAND} -E env TEST_FEWER=1)
        endif()
        if(ranks MATCHES "3|6")
            string(APPEND filter -*/Fft.ArraysOfManyBlocks/*:*/File.ArraysOfManyChunks/*:*/*.*Large*/*)
        endif()
        penna_test(${memory}.${ranks}-ranks ${memory} ${cases} ${mpirun} ${ranks} ${suite} --gtest_filter=${filter})
    endforeach()
endforeach()

penna_test(host.plans host ${mpirun} 2 ${suite} --gtest_filter=host/Resources.PlansComeAndGo*)
penna_test(host.allocations host ${mpirun} 2 ${suite} --gtest_filter=host/Resources.AnyAllocation*/pgas) # for the leak checker
penna_test(host.soak host ${CMAKE_COMMAND} -E env TEST_EXCHANGES=1000000 ${mpirun} 2 ${suite} --gtest_filter=host/Soak.*)
penna_test(cuda.soak cuda ${CMAKE_COMMAND} -E env TEST_EXCHANGES=100000 ${mpirun} 2 ${suite} --gtest_filter=cuda/Soak.*)
penna_test(host.finalized host ${CMAKE_COMMAND} -E env TEST_FINALIZE=1 ${mpirun} 2 ${suite}
           --gtest_filter=host/Misuse.ACallAfterMpi*/mpi_p2p)
set(casualty ${CMAKE_CURRENT_SOURCE_DIR}/casualty.sh ${suite})
penna_test(host.casualty host ${casualty} host pgas 4 ${mpirun})
foreach(backend p2p pipelined alltoall)
    penna_test(host.casualty.mpi-${backend} host ${casualty} host mpi_${backend} 4 ${mpirun})
endforeach()
penna_test(cuda.casualty sliced ${casualty} cuda pgas 4 ${mpirun})
penna_test(cuda.casualty.pgas-ce sliced ${casualty} cuda pgas_ce 4 ${mpirun})

# Cases that need another number of ranks than the suites have.
penna_test(host.5-ranks host ${mpirun} 5 ${suite}
           --gtest_filter=host/Reduce.*:host/Transpose.NoRemainder*:host/Rma.ABarrierWaits*:host/Rma.Broadcasts*)
penna_test(host.7-ranks host ${mpirun} 7 ${suite} --gtest_filter=host/Tune.Groups*:host/Transpose.Groups*)

include(network.cmake)

if(PENNA_BUILD_PROGRAMS)
    foreach(check bench:host bench:cuda examples:host examples:cuda tuning:host tuning:cuda plot:host files:host files:cuda)
        string(REPLACE ":" ";" words ${check})
        list(GET words 0 script)
        list(GET words 1 memory)
        penna_test(${memory}.${script} ${memory} ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
                   $<TARGET_FILE_DIR:penna-bench> ${memory} ${mpirun})
    endforeach()
endif()

add_subdirectory(abi)
add_subdirectory(cudecomp)
add_subdirectory(docs)
add_subdirectory(fortran)
add_subdirectory(install)
add_subdirectory(model)
add_subdirectory(threads)
