target_sources(penna_objects PRIVATE
    base/agree.c
    base/group.c
    base/settings.c
    base/status.c
    heap/heap.c
    heap/windows.c
    memory/host.c
    rma/reduce.c
    rma/rma.c
    team.c
    transports/node.c
    transports/shm.c)

penna_have(CUDA ${PENNA_HAVE_CUDA})
if(PENNA_HAVE_CUDA)
    target_sources(penna_objects PRIVATE device/launch.cu memory/cuda.c memory/cuda_calls.c transports/nvlink.c)
    target_link_libraries(penna_objects PUBLIC CUDA::cudart_static)
endif()
