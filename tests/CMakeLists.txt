# Most of the time to compile or lint a test goes to GoogleTest's headers, so files are joined into about one
# unit for each core. The names in their unnamed namespaces must therefore differ.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    math(EXPR CMAKE_UNITY_BUILD_BATCH_SIZE "1 + 34 / ${cores}")
endif()

# -O1 takes a third of the time to build.
add_library(penna-test-support OBJECT
    support/allocations.cpp
    support/emulation.cpp
    support/faulty_transport.cpp
    support/fixture.cpp
    support/labels.cpp
    support/main.cpp
    support/mixed_workload.cpp
    support/operations.cpp
    support/resource_use.cpp
    support/shapes.cpp
    support/spectra.cpp
    support/spy.cpp
    support/streams.cpp
    support/transforms.cpp
    support/unordered_transport.cpp)
target_link_libraries(penna-test-support PUBLIC penna_objects GTest::gtest)
target_link_options(penna-test-support PUBLIC LINKER:--wrap=calloc,--wrap=posix_memalign,--wrap=pgas_network_open)
target_compile_definitions(penna-test-support PUBLIC PENNA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(penna-test-support PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-O1 -Wall>)

add_executable(penna-tests
    autotune/cache_test.cpp
    autotune/search_test.cpp
    autotune/tune_cache_test.cpp
    autotune/tune_memory_test.cpp
    autotune/tune_test.cpp
    benchmarks/check_test.cpp
    decomp/backends/device_pointers_test.cpp
    decomp/backends/fallback_test.cpp
    decomp/backends/order_test.cpp
    decomp/backends/pgas/rounds_test.cpp
    decomp/backends/pgas/short_rows_test.cpp
    decomp/backends/pgas/two_levels_test.cpp
    decomp/backends/watchdog_test.cpp
    decomp/compile/kernel_cache_test.cpp
    decomp/compile/operation_test.cpp
    decomp/context/layout_test.cpp
    decomp/context/reduce_test.cpp
    decomp/copy/copy_test.cpp
    decomp/failure_test.cpp
    decomp/fft/accuracy_test.cpp
    decomp/fft/chunks_test.cpp
    decomp/fft/fft_test.cpp
    decomp/fft/lines_test.cpp
    decomp/fft/overlap_test.cpp
    decomp/fft/pointwise_test.cpp
    decomp/fft/vector_test.cpp
    decomp/fft/workspace_test.cpp
    decomp/file_limit_test.cpp
    decomp/geometry/box_tree_test.cpp
    decomp/geometry/default_grid_test.cpp
    decomp/geometry/geometry_test.cpp
    decomp/huge_test.cpp
    decomp/io/background_test.cpp
    decomp/io/file_errors_test.cpp
    decomp/io/file_test.cpp
    decomp/io/foreign_test.cpp
    decomp/io/output_test.cpp
    decomp/io/raw_test.cpp
    decomp/lists/scatter_test.cpp
    decomp/misuse_test.cpp
    decomp/particles/particles_test.cpp
    decomp/plan/explain_test.cpp
    decomp/plan/halo_test.cpp
    decomp/plan/reduction_test.cpp
    decomp/plan/transpose_peers_test.cpp
    decomp/plan/transpose_test.cpp
    decomp/plan/walls_test.cpp
    decomp/plan/wire_test.cpp
    decomp/profile/profile_test.cpp
    decomp/rank_failure_test.cpp
    decomp/resources_test.cpp
    decomp/soak_test.cpp
    decomp/solve/poisson_test.cpp
    decomp/solve/tridiagonal_test.cpp
    decomp/step_test.cpp
    decomp/threads_test.cpp
    fuzz_test.cpp
    pgas/base/settings_test.cpp
    pgas/base/collectives_test.cpp
    pgas/device/deadline_test.cpp
    pgas/heap/segments_test.cpp
    pgas/memory/huge_pages_test.cpp
    pgas/network/network_test.cpp
    pgas/network/peers_test.cpp
    pgas/network/probe_test.cpp
    pgas/network/proxy_test.cpp
    pgas/pgas_test.cpp
    pgas/rma/rma_test.cpp
    pgas/start_up_test.cpp
    pgas/transports/adapters_test.cpp
    pgas/transports/cliques_test.cpp
    pgas/transports/isolation_test.cpp
    pgas/transports/unordered_test.cpp)
target_link_libraries(penna-tests PRIVATE penna-test-support penna_objects penna-bench-arguments)
target_link_options(penna-tests PRIVATE LINKER:--wrap=pwrite,--wrap=recvmsg)
set_target_properties(penna-test-support penna-tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(benchmarks/check_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(decomp/fft/callback_test.cpp decomp/backends/nccl_test.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(PENNA_HAVE_CUDA)
    target_sources(penna-tests PRIVATE
                   decomp/fft/callback_test.cpp decomp/plan/gpu_test.cu decomp/plan/solver_kernel_test.cu decomp/context/window_test.cu
                   pgas/device/gpu_heap_test.cpp)
    target_link_options(penna-test-support PUBLIC
                        LINKER:--wrap=cudaMalloc,--wrap=cudaHostAlloc,--wrap=cudaFree,--wrap=cudaFreeHost)
endif()
if(PENNA_HAVE_HDF5)
    target_sources(penna-tests PRIVATE decomp/io/hdf5_test.cpp)
endif()
if(PENNA_HAVE_VERBS)
    target_sources(penna-tests PRIVATE pgas/transports/verbs_test.cpp)
    target_include_directories(penna-tests SYSTEM PRIVATE ${VERBS_INCLUDE_DIR})
endif()
if(PENNA_HAVE_LIBFABRIC)
    target_sources(penna-tests PRIVATE pgas/transports/ofi_test.cpp support/strict_provider.cpp)
    target_include_directories(penna-tests SYSTEM PRIVATE ${LIBFABRIC_INCLUDE_DIR})
    target_link_options(penna-tests PRIVATE LINKER:--wrap=access)
    set_source_files_properties(support/strict_provider.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
if(PENNA_HAVE_NCCL)
    target_sources(penna-tests PRIVATE decomp/backends/nccl_test.cpp)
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
    OMP_WAIT_POLICY=passive # or idle threads spin on the cores that other ranks need
    PENNA_TIMEOUT=60
    PENNA_TUNE_CACHE=off
    PENNA_KERNEL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernels
    LSAN_OPTIONS=${sanitizer_options}:${leak_options})
set(suite $<TARGET_FILE:penna-tests>)
set(mpirun ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})

# These get the label "long", which scripts/test leaves to --all so as to stay within 10 minutes on two cores.
set(long_tests
    host.fft-errors host.3-ranks host.6-ranks host.128-ranks host.plans host.soak host.rank-failure.mpi-pipelined host.rank-failure.mpi-alltoall
    ucx.4-ranks ofi.tcp.4-ranks ofi.tcp.rank-failure ofi.sockets.3-ranks ofi.sockets.4-ranks ofi.sockets.rank-failure
    ucx.32-ranks verbs.3-ranks verbs.check verbs.rank-failure install.from-source
    install.one-mpi install.pip ucx.check.faults)

# A test that needs a GPU, or an FFT library, says so when there is none.
function(penna_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}" TIMEOUT 400
                                            SKIP_REGULAR_EXPRESSION "All skipped: ")
    if(name IN_LIST long_tests)
        set_property(TEST ${name} APPEND PROPERTY LABELS long)
    endif()
    # For `ctest --parallel`. An emulated guest has one thread, whatever it runs.
    if(NOT label STREQUAL cuda
       AND NOT name MATCHES "^(unit|abi|model|verbs|install|host.plot|host.rank-failure)|\\.1-ranks$")
        set_tests_properties(${name} PROPERTIES PROCESSORS 2)
    endif()
    if(name MATCHES "^verbs")
        set_tests_properties(${name} PROPERTIES COST 100) # so that they start first
    endif()
endfunction()

# support/labels.h says what --labels takes.
penna_test(unit host ${mpirun} 1 ${suite} --labels=unit)
penna_test(unit.labels host ${CMAKE_CURRENT_SOURCE_DIR}/support/labels.sh ${suite} ${mpirun})
foreach(memory host cuda)
    foreach(ranks 1 2 3 4 6)
        set(cases "")
        set(labels ${memory})
        if(NOT ranks EQUAL 4)
            set(cases ${CMAKE_COMMAND} -E env TEST_FEWER=1)
        endif()
        if(ranks MATCHES "3|6")
            string(APPEND labels ,-large)
        endif()
        penna_test(${memory}.${ranks}-ranks ${memory} ${cases} ${mpirun} ${ranks} ${suite} --labels=${labels})
    endforeach()
endforeach()

if(FFTW_SHARED_FOUND)
    penna_test(host.fftw host ${CMAKE_COMMAND} -E env PENNA_FFT_KERNELS=never ${mpirun} 4 ${suite}
               --labels=host,fft,-vector,-lines,-chunks,backend=pgas+backend=mpi-pipelined)
endif()
find_library(FFTW_LONG_LIBRARY fftw3l)
if(FFTW_SHARED_FOUND AND FFTW_LONG_LIBRARY)
    add_executable(penna-error-tests decomp/fft/vector_errors_test.cpp)
    target_include_directories(penna-error-tests SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
    target_link_libraries(penna-error-tests PRIVATE penna-test-support penna_objects ${FFTW_LONG_LIBRARY})
    penna_test(host.fft-errors host ${mpirun} 1 $<TARGET_FILE:penna-error-tests>)
else()
    penna_test(host.fft-errors host ${CMAKE_COMMAND} -E echo "All skipped: it needs FFTW, in long double too")
endif()
penna_test(host.plans host ${mpirun} 2 ${suite} --labels=host,many-plans)
penna_test(host.allocations host ${mpirun} 2 ${suite} --labels=host,leak-check,backend=pgas+backend=auto)
penna_test(host.soak host ${CMAKE_COMMAND} -E env TEST_EXCHANGES=1000000 ${mpirun} 2 ${suite} --labels=host,soak)
penna_test(cuda.soak cuda ${CMAKE_COMMAND} -E env TEST_EXCHANGES=100000 ${mpirun} 2 ${suite} --labels=cuda,soak)
penna_test(host.finalized host ${CMAKE_COMMAND} -E env TEST_FINALIZE=1 ${mpirun} 2 ${suite}
           --labels=host,finalize,backend=mpi-p2p)
set(rank_failure ${CMAKE_CURRENT_SOURCE_DIR}/decomp/rank-failure.sh ${suite})
penna_test(host.rank-failure host ${rank_failure} host pgas 4 ${mpirun})
foreach(backend mpi-p2p mpi-pipelined mpi-alltoall)
    penna_test(host.rank-failure.${backend} host ${rank_failure} host ${backend} 4 ${mpirun})
endforeach()
if(PENNA_HAVE_CUDA) # without it these backends have no cases, which would be a failure
    penna_test(cuda.rank-failure sliced ${rank_failure} cuda pgas 4 ${mpirun})
    penna_test(cuda.rank-failure.pgas-ce sliced ${rank_failure} cuda pgas-ce 4 ${mpirun})
endif()
if(PENNA_HAVE_NCCL) # which takes seconds to start
    penna_test(cuda.rank-failure.nccl sliced ${CMAKE_COMMAND} -E env TEST_DEADLINE=15
               ${rank_failure} cuda nccl 4 ${mpirun})
endif()

# Cases that need another number of ranks than the suites have.
foreach(ranks 5 7)
    penna_test(host.${ranks}-ranks host ${mpirun} ${ranks} ${suite} --labels=host,${ranks}-ranks)
endforeach()
penna_test(host.128-ranks host sh -c "ulimit -n 1024 && exec \"$@\"" sh ${mpirun} 128 ${suite} --labels=host,128-ranks)

include(network.cmake)

if(PENNA_BUILD_PROGRAMS)
    set(programs $<TARGET_FILE_DIR:penna-bench>)
    foreach(script autotune/tuning.sh benchmarks/bench.sh decomp/io/files.sh examples/examples.sh)
        cmake_path(GET script STEM name)
        foreach(memory host cuda)
            penna_test(${memory}.${name} ${memory} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${programs} ${memory} ${mpirun})
        endforeach()
    endforeach()
    penna_test(host.plot host ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/plot.sh ${programs} host ${mpirun})
    penna_test(host.compare-ducc0 host ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/compare-ducc0.sh ${programs} host ${mpirun})
endif()

add_subdirectory(2decomp)
add_subdirectory(abi)
add_subdirectory(arm)
add_subdirectory(benchmarks)
add_subdirectory(cudecomp)
add_subdirectory(decomp/fft/fftw)
add_subdirectory(docs)
add_subdirectory(fortran)
add_subdirectory(install)
add_subdirectory(model)
add_subdirectory(python)
add_subdirectory(threads)
