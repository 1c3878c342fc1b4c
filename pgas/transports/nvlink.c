/* GPU memory mapped between processes, over NVLink or PCIe: CUDA virtual memory for the heap, and CUDA IPC
 * for the solver's own arrays. */
#include "pgas/base/arithmetic.h"
#include "pgas/device/launch.h"
#include "pgas/memory/cuda_calls.h"
#include "pgas/transports/transport.h"

#include <string.h>

static const CUmemAllocationHandleType by_descriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

static int attribute_of(const struct pgas_device *device, CUdevice_attribute attribute)
{
    int value = 0;

    return pgas_driver.cuDeviceGetAttribute(&value, attribute, device->ordinal) == CUDA_SUCCESS ? value : 0;
}

static bool has_gpudirect(const struct pgas_device *device)
{
    return !device->heap_on_host &&
           attribute_of(device, CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED);
}

static CUmemAllocationProp segment_properties(const struct pgas_device *device)
{
    const CUmemLocation on_gpu = {CU_MEM_LOCATION_TYPE_DEVICE, device->ordinal};
    const CUmemLocation on_host = {CU_MEM_LOCATION_TYPE_HOST_NUMA,
                                   (int)max64(0, attribute_of(device, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID))};

    return (CUmemAllocationProp){
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .requestedHandleTypes = by_descriptor,
        .location = device->heap_on_host ? on_host : on_gpu,
        .allocFlags.gpuDirectRDMACapable = has_gpudirect(device),
    };
}

static size_t nvlink_granularity(const struct pgas_device *device)
{
    const CUmemAllocationProp properties = segment_properties(device);
    size_t bytes = 2 << 20;

    pgas_driver.cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    return bytes;
}

static penna_status create_and_export(const struct pgas_device *device, CUmemAllocationHandleType type,
                                      size_t bytes, void *shared, CUmemGenericAllocationHandle *handle)
{
    CUmemAllocationProp properties = segment_properties(device);

    properties.requestedHandleTypes = type;

    penna_status status = pgas_cu(pgas_driver.cuMemCreate(handle, bytes, &properties, 0), "cuMemCreate");
    if (status != PENNA_OK)
        return PGAS_FAIL(status, "%s, for %zu bytes of GPU memory", pgas_message(), bytes);
    status = pgas_cu(pgas_driver.cuMemExportToShareableHandle(shared, *handle, type, 0),
                     "cuMemExportToShareableHandle");
    if (status != PENNA_OK)
        pgas_driver.cuMemRelease(*handle);
    return status;
}

/* The memory lives as long as a descriptor or a mapping refers to it, so no handle is kept. */
static penna_status nvlink_create(const struct pgas_device *device, size_t bytes, int *descriptor)
{
    CUmemGenericAllocationHandle handle = 0;
    const penna_status status = create_and_export(device, by_descriptor, bytes, descriptor, &handle);

    if (status == PENNA_OK)
        pgas_driver.cuMemRelease(handle);
    return status;
}

static penna_status map_handle(const struct pgas_device *device, CUmemGenericAllocationHandle handle,
                               size_t bytes, CUdeviceptr address)
{
    const CUmemAccessDesc access = {
        .location = {CU_MEM_LOCATION_TYPE_DEVICE, device->ordinal},
        .flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
    };
    penna_status status = pgas_cu(pgas_driver.cuMemMap(address, bytes, 0, handle, 0), "cuMemMap");

    if (status != PENNA_OK)
        return status;
    status = pgas_cu(pgas_driver.cuMemSetAccess(address, bytes, &access, 1), "cuMemSetAccess");
    if (status != PENNA_OK)
        pgas_driver.cuMemUnmap(address, bytes);
    return status;
}

/** Maps the memory, and releases its handle. */
static penna_status map_and_release(const struct pgas_device *device, CUmemGenericAllocationHandle handle,
                                    size_t bytes, char **base)
{
    CUdeviceptr address = 0;
    penna_status status =
        pgas_cu(pgas_driver.cuMemAddressReserve(&address, bytes, 0, 0, 0), "cuMemAddressReserve");

    if (status == PENNA_OK)
        status = map_handle(device, handle, bytes, address);
    if (status == PENNA_OK)
        *base = (char *)(uintptr_t)address;
    else if (address)
        pgas_driver.cuMemAddressFree(address, bytes);
    pgas_driver.cuMemRelease(handle);
    return status;
}

static penna_status import(const struct pgas_device *device, CUmemAllocationHandleType type, void *shared,
                           size_t bytes, char **base)
{
    CUmemGenericAllocationHandle handle = 0;
    const penna_status status = pgas_cu(pgas_driver.cuMemImportFromShareableHandle(&handle, shared, type),
                                        "cuMemImportFromShareableHandle");

    return status == PENNA_OK ? map_and_release(device, handle, bytes, base) : status;
}

static penna_status nvlink_map(const struct pgas_device *device, int descriptor, size_t bytes, char **base)
{
    return import(device, by_descriptor, (void *)(intptr_t)descriptor, bytes, base);
}

static const char *nvlink_remedy(void)
{
    if (pgas_space_cuda.count_devices() == 1)
        return "this rank sees only one GPU: let it see all (srun --gpu-bind=none), and choose by "
               "cudaSetDevice";
    return "where GPUs have no peer access (nvidia-smi topo -p2p w), give neighbouring ranks those that have";
}

static penna_status fabric_create(const struct pgas_device *device, size_t bytes,
                                  struct pgas_fabric_handle *shared, char **base)
{
    CUmemGenericAllocationHandle handle = 0;

    _Static_assert(sizeof(CUmemFabricHandle) == sizeof *shared, "a fabric handle is CUDA's");
    if (!attribute_of(device, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "the GPU has no fabric handles");

    const penna_status status = create_and_export(device, CU_MEM_HANDLE_TYPE_FABRIC, bytes, shared, &handle);
    return status == PENNA_OK ? map_and_release(device, handle, bytes, base) : status;
}

static penna_status fabric_map(const struct pgas_device *device, const struct pgas_fabric_handle *shared,
                               size_t bytes, char **base)
{
    struct pgas_fabric_handle copy = *shared;

    return import(device, CU_MEM_HANDLE_TYPE_FABRIC, &copy, bytes, base);
}

static void nvlink_unmap(char *base, size_t bytes)
{
    pgas_driver.cuMemUnmap((CUdeviceptr)base, bytes);
    pgas_driver.cuMemAddressFree((CUdeviceptr)base, bytes);
}

static penna_status nvlink_enable_rdma(const struct pgas_device *device, char *base, size_t bytes,
                                       int *descriptor)
{
    *descriptor = -1;
    if (!has_gpudirect(device))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "the GPU lets no adapter reach its memory");
    if (attribute_of(device, CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING) <
        CU_GPU_DIRECT_RDMA_WRITES_ORDERING_OWNER)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "the GPU does not keep an adapter's writes in order");
    if (attribute_of(device, CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED) &&
        pgas_driver.cuMemGetHandleForAddressRange(descriptor, (CUdeviceptr)base, bytes,
                                                  CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0) != CUDA_SUCCESS)
        *descriptor = -1;
    return PENNA_OK;
}

static struct pgas_export nvlink_export_array(const struct pgas_device *device, const void *array)
{
    const struct pgas_allocation allocation = pgas_cuda_allocation(array);
    struct pgas_export exported = {.id = allocation.id,
                                   .offset = (uintptr_t)array - (uintptr_t)allocation.start};
    cudaIpcMemHandle_t handle;

    _Static_assert(sizeof handle == sizeof exported.handle, "an export holds an IPC handle");
    if (!allocation.exportable || allocation.managed || allocation.type != CU_MEMORYTYPE_DEVICE ||
        allocation.ordinal != device->ordinal)
        return (struct pgas_export){0};
    if (pgas_cuda(cudaIpcGetMemHandle(&handle, allocation.start), "export") != PENNA_OK)
        return (struct pgas_export){0};
    memcpy(exported.handle, &handle, sizeof handle);
    return exported;
}

static penna_status nvlink_import_allocation(const struct pgas_export *exported, char **start)
{
    cudaIpcMemHandle_t handle;
    void *opened = NULL;

    memcpy(&handle, exported->handle, sizeof handle);
    const cudaError_t error = cudaIpcOpenMemHandle(&opened, handle, cudaIpcMemLazyEnablePeerAccess);
    *start = opened;
    return pgas_cuda(error, "cudaIpcOpenMemHandle");
}

static void nvlink_close_allocation(char *start)
{
    cudaIpcCloseMemHandle(start);
}

static penna_status nvlink_load(const struct pgas_device *device)
{
    if (pgas_cuda(pgas_kernels_load(), "loading kernels") == PENNA_OK)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "%s; this GPU needs %d in CMAKE_CUDA_ARCHITECTURES", pgas_message(),
                     device->architecture);
}

static penna_status nvlink_signal(const struct pgas_view *view, int local_rank, pgas_address flag,
                                  uint64_t value, void *stream)
{
    return pgas_cuda(pgas_launch_signal(view, local_rank, flag, value, stream), "launching a signal");
}

static penna_status nvlink_wait(struct pgas_group *group, const struct pgas_view *view, pgas_address flag,
                                uint64_t value, int rank, void *stream)
{
    (void)group;
    return pgas_cuda(pgas_launch_wait(view, flag, value, rank, stream), "launching a wait");
}

static penna_status nvlink_copy(const struct pgas_view *view, void *target, const void *source, size_t bytes,
                                void *stream)
{
    return pgas_cuda(pgas_launch_copy(view, target, source, bytes, stream), "launching a copy");
}

static penna_status nvlink_fetch_add(const struct pgas_view *view, uint64_t *word, uint64_t value,
                                     uint64_t *old, void *stream)
{
    return pgas_cuda(pgas_launch_fetch_add(view, word, value, old, stream), "launching an atomic");
}

static penna_status nvlink_call_remote(const struct pgas_view *view, const struct pgas_remote_call *call,
                                       void *stream)
{
    return pgas_cuda(pgas_launch_remote(view, call, stream), "launching a call to another node");
}

static penna_status nvlink_reduce(const struct pgas_view *view, const struct pgas_reduction *reduction,
                                  void *stream)
{
    return pgas_cuda(pgas_launch_reduce(view, reduction, stream), "launching a reduction");
}

static const struct pgas_fabric fabric = {fabric_create, fabric_map, nvlink_unmap};

const struct pgas_transport pgas_transport_nvlink = {
    .name = "nvlink",
    .space = &pgas_space_cuda,
    .load = nvlink_load,
    .granularity = nvlink_granularity,
    .create = nvlink_create,
    .map = nvlink_map,
    .unmap = nvlink_unmap,
    .remedy = nvlink_remedy,
    .fabric = &fabric,
    .enable_rdma = nvlink_enable_rdma,
    .export_array = nvlink_export_array,
    .import_allocation = nvlink_import_allocation,
    .close_allocation = nvlink_close_allocation,
    .signal = nvlink_signal,
    .wait = nvlink_wait,
    .copy = nvlink_copy,
    .fetch_add = nvlink_fetch_add,
    .call_remote = nvlink_call_remote,
    .reduce = nvlink_reduce,
};
