# Compiles the support library into a target that links libpenna as any program does, and so cannot use its copy.
function(penna_use_support target)
    set(sources support/flag.c support/layer.c pgas/base/agree.c pgas/base/group.c pgas/base/collectives.c
                pgas/base/status.c pgas/memory/host.c pgas/memory/room.c)
    if(PENNA_HAVE_CUDA)
        list(APPEND sources pgas/memory/cuda.c pgas/memory/cuda_calls.c)
        target_link_libraries(${target} PRIVATE CUDA::cudart_static)
    endif()
    list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE PENNA_HAVE_CUDA=$<BOOL:${PENNA_HAVE_CUDA}>)
endfunction()
