# Apart, because the tests call these directly.
add_library(penna-bench-arguments OBJECT EXCLUDE_FROM_ALL arguments.c check/advice.c check/pattern.c)
target_compile_definitions(penna-bench-arguments PRIVATE _GNU_SOURCE)
target_include_directories(penna-bench-arguments PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(penna-bench-arguments PRIVATE penna)
penna_warn(penna-bench-arguments)

# An archive, since some of the programs that link it have the support library already.
add_library(penna-bench-machine STATIC EXCLUDE_FROM_ALL machine.c timing.c)
target_include_directories(penna-bench-machine PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(penna-bench-machine PUBLIC penna_mpi m)
penna_use_support(penna-bench-machine)
penna_warn(penna-bench-machine)

if(NOT PENNA_BUILD_PROGRAMS)
    return()
endif()

add_executable(penna-bench
    atoms.c
    baseline_penna.c
    bench.c
    check/check.c
    check/exchange.c
    check/guard.c
    check/placement.c
    check/print.c
    check/rows.c
    check/session.c
    check/warnings.c
    convolution.c
    fft.c
    fields.c
    file.c
    formula.c
    halo.c
    info.c
    main.c
    migrate.c
    pcie.c
    pgas.c
    plan.c
    poisson.c
    prediction.c
    report.c
    scatter.c
    sendrecv.c
    signal.c
    stencil.c
    transpose.c
    tridiagonal.c
    tune.c
    tune_report.c)
target_include_directories(penna-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(penna-bench PRIVATE penna-bench-arguments penna-bench-machine penna Threads::Threads ${CMAKE_DL_LIBS})
# Geometry and schedules need no ranks, so `plan` calls them directly, for machines that are not at hand. `pgas` times
# a layer that libpenna does not export.
set(planning "decomp/(geometry/|copy/(box|engine)|platform/settings|backends/(packing|pgas/(grouping|mailboxes|phase_links|rounds|schedule|short_rows)))")
target_sources(penna-bench PRIVATE "$<FILTER:$<TARGET_OBJECTS:penna_objects>,INCLUDE,${planning}|penna_objects.dir/(./)?pgas/>")
target_compile_definitions(penna-bench PRIVATE _GNU_SOURCE
    BENCH_HAVE_HDF5=$<BOOL:${PENNA_HAVE_HDF5}> BENCH_HAVE_CUDA=$<BOOL:${PENNA_HAVE_CUDA}> BENCH_HAVE_FFTW_MPI=$<BOOL:${FFTW_MPI_FOUND}>)
penna_warn(penna-bench)

if(PENNA_HAVE_CUDA)
    target_sources(penna-bench PRIVATE multiply_kernel.cu pgas_kernel.cu stencil_kernel.cu baseline_cufft.c)
    target_link_libraries(penna-bench PRIVATE CUDA::cudart_static CUDA::cufft)
endif()
if(PENNA_HAVE_HDF5)
    target_sources(penna-bench PRIVATE baseline_hdf5.c)
    target_link_libraries(penna-bench PRIVATE penna::hdf5)
endif()
if(FFTW_MPI_FOUND)
    target_sources(penna-bench PRIVATE baseline_fftw.c)
    target_link_libraries(penna-bench PRIVATE FFTW::mpi)
endif()

# A cuDecomp program, which knows nothing of penna.h.
add_executable(penna-cudecomp-bench cudecomp/bench.c cudecomp/halos.c cudecomp/main.c cudecomp/pencil.c cudecomp/transposes.c)
target_link_libraries(penna-cudecomp-bench PRIVATE penna::cudecomp penna-bench-machine)
target_compile_definitions(penna-cudecomp-bench PRIVATE _GNU_SOURCE)
penna_warn(penna-cudecomp-bench)

if(TARGET penna::2decomp)
    add_executable(penna-2decomp-bench 2decomp/main.f90)
    target_link_libraries(penna-2decomp-bench PRIVATE penna::2decomp)
    penna_warn(penna-2decomp-bench)
endif()
