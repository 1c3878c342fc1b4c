target_sources(penna_objects PRIVATE
    base/agree.c
    base/file_limit.c
    base/group.c
    base/library.c
    base/replacement.c
    base/settings.c
    base/collectives.c
    base/sparse.c
    base/status.c
    base/thread.c
    heap/heap.c
    heap/probe.c
    heap/windows.c
    memory/host.c
    memory/room.c
    network/descriptor_limit.c
    network/failure_broadcast.c
    network/network.c
    network/open.c
    network/peers.c
    network/port.c
    network/probe.c
    network/proxy.c
    rma/merge.c
    rma/path.c
    rma/reduce.c
    rma/remote_host.c
    rma/remote_kernels.c
    rma/rma.c
    start_up.c
    team.c
    transports/adapters.c
    transports/cliques.c
    transports/descriptors.c
    transports/fabric.c
    transports/host_wait.c
    transports/locality.c
    transports/locality_sysfs.c
    transports/node.c
    transports/shm.c)

penna_have(CUDA ${PENNA_HAVE_CUDA})
if(PENNA_HAVE_CUDA)
    target_sources(penna_objects PRIVATE device/launch.cu memory/cuda.c memory/cuda_calls.c transports/nvlink.c)
    target_link_libraries(penna_objects PUBLIC CUDA::cudart_static)
endif()

# These libraries are loaded when they are wanted, so only their headers are needed here.
target_link_libraries(penna_objects PUBLIC ${CMAKE_DL_LIBS})
penna_have(VERBS ${PENNA_HAVE_VERBS})
if(PENNA_HAVE_VERBS)
    target_sources(penna_objects PRIVATE transports/verbs.c transports/verbs_lane.c transports/verbs_port.c)
    target_include_directories(penna_objects SYSTEM PRIVATE ${VERBS_INCLUDE_DIR})
endif()
penna_have(HWLOC ${PENNA_HAVE_HWLOC})
if(PENNA_HAVE_HWLOC)
    target_sources(penna_objects PRIVATE transports/locality_hwloc.c)
    target_include_directories(penna_objects SYSTEM PRIVATE ${HWLOC_INCLUDE_DIR})
endif()
penna_have(UCX ${PENNA_HAVE_UCX})
if(PENNA_HAVE_UCX)
    target_sources(penna_objects PRIVATE transports/ucx.c transports/ucx_lane.c transports/ucx_messages.c)
    target_include_directories(penna_objects SYSTEM PRIVATE ${UCX_INCLUDE_DIR})
endif()
penna_have(LIBFABRIC ${PENNA_HAVE_LIBFABRIC})
if(PENNA_HAVE_LIBFABRIC)
    target_sources(penna_objects PRIVATE transports/ofi.c transports/ofi_lane.c transports/ofi_provider.c)
    target_include_directories(penna_objects SYSTEM PRIVATE ${LIBFABRIC_INCLUDE_DIR})
endif()
