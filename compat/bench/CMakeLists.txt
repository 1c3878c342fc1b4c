# The tests use the machine too.
add_library(penna_cudecomp_machine OBJECT EXCLUDE_FROM_ALL machine.c)
target_include_directories(penna_cudecomp_machine PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(penna_cudecomp_machine PUBLIC penna_mpi)
penna_warn(penna_cudecomp_machine)
if(PENNA_HAVE_CUDA)
    target_sources(penna_cudecomp_machine PRIVATE machine_cuda.c)
    target_link_libraries(penna_cudecomp_machine PUBLIC CUDA::cudart_static)
else()
    target_sources(penna_cudecomp_machine PRIVATE machine_no_cuda.c)
endif()

if(PENNA_BUILD_PROGRAMS)
    add_executable(penna-cudecomp-bench bench.c halos.c main.c pencil.c transposes.c
                   ${PROJECT_SOURCE_DIR}/benchmarks/timing.c)
    target_link_libraries(penna-cudecomp-bench PRIVATE penna::cudecomp penna_cudecomp_machine m)
    target_compile_definitions(penna-cudecomp-bench PRIVATE _GNU_SOURCE)
    penna_warn(penna-cudecomp-bench)
endif()
