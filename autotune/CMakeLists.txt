target_sources(penna_objects PRIVATE
    answer.c
    cache.c
    cache_text.c
    candidate.c
    checker.c
    fingerprint.c
    kinds.c
    laboratory.c
    model.c
    refinement.c
    rules.c
    search.c
    trial.c
    tune.c
    workload.c)

if(PENNA_HAVE_CUDA)
    target_sources(penna_objects PRIVATE checker_cuda.c checker_kernel.cu)
endif()
