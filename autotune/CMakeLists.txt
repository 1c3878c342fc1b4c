target_sources(penna_objects PRIVATE
    cache.c
    cache_text.c
    candidate.c
    checker.c
    evaluator.c
    fingerprint.c
    kinds.c
    model.c
    recipe_search.c
    rules.c
    search.c
    trial.c
    tune.c
    verify.c
    workload.c)

if(PENNA_HAVE_CUDA)
    target_sources(penna_objects PRIVATE checker_cuda.c checker_kernel.cu)
endif()
