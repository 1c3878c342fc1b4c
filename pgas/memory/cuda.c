#include "pgas/memory/cuda_calls.h"
#include "pgas/memory/space.h"

#include <stdio.h>
#include <string.h>

static penna_status current_device(int *ordinal, struct cudaDeviceProp *properties)
{
    penna_status status = pgas_cuda(cudaGetDevice(ordinal), "cudaGetDevice");

    if (status == PENNA_OK)
        status = pgas_cuda(cudaGetDeviceProperties(properties, *ordinal), "cudaGetDeviceProperties");
    if (status != PENNA_OK)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "no usable GPU (%s)", pgas_message());
    return PENNA_OK;
}

static int cuda_count_devices(void)
{
    int count = 0;

    return pgas_cuda(cudaGetDeviceCount(&count), "cudaGetDeviceCount") == PENNA_OK ? count : 0;
}

static penna_status cuda_probe(char *detail, size_t bytes)
{
    struct cudaDeviceProp properties;
    int ordinal = 0;
    const penna_status status = current_device(&ordinal, &properties);

    if (status == PENNA_OK)
        snprintf(detail, bytes, "%.60s, device %d, sm_%d%d, %zu MiB", properties.name, ordinal,
                 properties.major, properties.minor, properties.totalGlobalMem >> 20);
    return status;
}

static penna_status create_streams(struct pgas_device *device)
{
    cudaStream_t streams[3] = {NULL, NULL, NULL};
    int lowest = 0;
    int highest = 0;
    cudaError_t error = cudaDeviceGetStreamPriorityRange(&lowest, &highest);

    for (int i = 0; i < 3 && error == cudaSuccess; i++)
        error = cudaStreamCreateWithPriority(&streams[i], cudaStreamNonBlocking, highest);
    device->stream = streams[0];
    device->transfer_stream = streams[1];
    device->set_up_stream = streams[2];
    return pgas_cuda(error, "cudaStreamCreate");
}

static penna_status cuda_open(struct pgas_device *device)
{
    struct cudaDeviceProp properties;
    penna_status status = current_device(&device->ordinal, &properties);

    if (status != PENNA_OK)
        return status;
    device->space = &pgas_space_cuda;
    snprintf(device->name, sizeof device->name, "%.100s", properties.name);
    memcpy(device->id, &properties.uuid, sizeof device->id);
    snprintf(device->pci_address, sizeof device->pci_address, "%04x:%02x:%02x.0", properties.pciDomainID,
             properties.pciBusID & 0xff, properties.pciDeviceID & 0xff);
    device->coherent = properties.pageableMemoryAccessUsesHostPageTables;
    device->architecture = 10 * properties.major + properties.minor;
    device->multiprocessors = properties.multiProcessorCount;

    status = pgas_cuda(cudaSetDevice(device->ordinal), "cudaSetDevice");
    if (status == PENNA_OK)
        status = pgas_driver_load();
    return status == PENNA_OK ? create_streams(device) : status;
}

static void cuda_close(struct pgas_device *device)
{
    if (device->stream)
        cudaStreamDestroy(device->stream);
    if (device->transfer_stream)
        cudaStreamDestroy(device->transfer_stream);
    if (device->set_up_stream)
        cudaStreamDestroy(device->set_up_stream);
}

static void cuda_activate(const struct pgas_device *device)
{
    cudaSetDevice(device->ordinal);
}

static penna_status cuda_allocate(enum pgas_placement placement, size_t bytes, void **memory)
{
    const bool pinned = placement == PGAS_ON_HOST;
    const size_t some = bytes ? bytes : 1;
    const cudaError_t error =
        pinned ? cudaHostAlloc(memory, some, cudaHostAllocMapped) : cudaMalloc(memory, some);
    const penna_status status = pgas_cuda(error, pinned ? "cudaHostAlloc" : "cudaMalloc");

    if (status == PENNA_OK)
        return PENNA_OK;
    *memory = NULL;
    return PGAS_FAIL(status, "%s, for %zu bytes", pgas_message(), bytes);
}

static void cuda_release(enum pgas_placement placement, void *memory)
{
    if (memory && placement == PGAS_ON_HOST)
        cudaFreeHost(memory);
    else if (memory)
        cudaFree(memory);
}

static penna_status cuda_check(const void *array, size_t bytes)
{
    const struct pgas_allocation allocation = pgas_cuda_allocation(array);
    const size_t room = (uintptr_t)allocation.start + allocation.bytes - (uintptr_t)array;
    int ordinal = 0;
    int shares_page_tables = 0;

    cudaGetDevice(&ordinal);
    if (allocation.type == 0) {
        cudaDeviceGetAttribute(&shares_page_tables, cudaDevAttrPageableMemoryAccessUsesHostPageTables,
                               ordinal);
        return shares_page_tables ? PENNA_OK : PGAS_FAIL(PENNA_INVALID_ARGUMENT, "is not GPU memory");
    }
    if (allocation.type == CU_MEMORYTYPE_DEVICE && allocation.exportable && !allocation.managed &&
        allocation.ordinal != ordinal)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "is on GPU %d, and the context on GPU %d",
                         allocation.ordinal, ordinal);
    /* Only cudaMalloc's ranges are sure to be whole arrays: an array in virtual memory may span several. */
    if (allocation.exportable && bytes > room)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "has %zu bytes, and needs %zu", room, bytes);
    return PENNA_OK;
}

static struct pgas_mappable cuda_identify(const void *array)
{
    const struct pgas_allocation found =
        pgas_driver_load() == PENNA_OK ? pgas_cuda_allocation(array) : (struct pgas_allocation){0};

    return found.exportable ? (struct pgas_mappable){found.start, found.bytes, found.id}
                            : (struct pgas_mappable){0};
}

static penna_status cuda_wait_for_stream(void *stream)
{
    return pgas_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

static penna_status cuda_copy(void *to, const void *from, size_t bytes, void *stream)
{
    return from ? pgas_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync")
                : pgas_cuda(cudaMemsetAsync(to, 0, bytes, stream), "cudaMemsetAsync");
}

static penna_status cuda_wait_for_device(void)
{
    return pgas_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

static uint64_t cuda_capture(void *stream)
{
    enum cudaStreamCaptureStatus capturing = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;

#if CUDART_VERSION >= 13000
    cudaStreamGetCaptureInfo(stream, &capturing, &id, NULL, NULL, NULL, NULL);
#else
    cudaStreamGetCaptureInfo(stream, &capturing, &id, NULL, NULL, NULL);
#endif
    return capturing == cudaStreamCaptureStatusActive ? id + 1 : 0;
}

static penna_status cuda_create_event(void **event)
{
    cudaEvent_t created = NULL;
    const cudaError_t error = cudaEventCreateWithFlags(&created, cudaEventDisableTiming);

    *event = created;
    return pgas_cuda(error, "cudaEventCreate");
}

static void cuda_destroy_event(void *event)
{
    if (event)
        cudaEventDestroy(event);
}

static penna_status cuda_record(void *event, void *stream)
{
    return pgas_cuda(cudaEventRecord(event, stream), "cudaEventRecord");
}

static penna_status cuda_wait_event(void *stream, void *event)
{
    return pgas_cuda(cudaStreamWaitEvent(stream, event, 0), "cudaStreamWaitEvent");
}

static penna_status cuda_test(void *event, bool *happened)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;

    /* Otherwise the query would invalidate any graph that the solver is capturing. */
    cudaThreadExchangeStreamCaptureMode(&mode);
    const cudaError_t error = cudaEventQuery(event);
    cudaThreadExchangeStreamCaptureMode(&mode);
    *happened = error == cudaSuccess;
    return error == cudaErrorNotReady ? PENNA_OK : pgas_cuda(error, "cudaEventQuery");
}

const struct pgas_space pgas_space_cuda = {
    .name = "cuda",
    .asynchronous = true,
    .count_devices = cuda_count_devices,
    .probe = cuda_probe,
    .open = cuda_open,
    .close = cuda_close,
    .activate = cuda_activate,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .check = cuda_check,
    .identify = cuda_identify,
    .copy = cuda_copy,
    .wait_for_stream = cuda_wait_for_stream,
    .wait_for_device = cuda_wait_for_device,
    .capture = cuda_capture,
    .create_event = cuda_create_event,
    .destroy_event = cuda_destroy_event,
    .record = cuda_record,
    .wait_event = cuda_wait_event,
    .test = cuda_test,
};
