#include "tests/support/allocations.h"

#include <cerrno>
#include <cstddef>
#include <utility>

#if PENNA_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace
{

thread_local long countdown = -1;
thread_local Allocator doomed = Allocator::libc;
thread_local bool failed = false;
thread_local int64_t held_from_cuda = 0;

bool fails_now(Allocator allocator = Allocator::libc)
{
    const bool fails = allocator == doomed && countdown >= 0 && countdown-- == 0;

    failed |= fails;
    return fails;
}

} // namespace

void fail_allocation_after(long successes, Allocator allocator)
{
    doomed = allocator;
    countdown = successes;
}

bool allocation_failed()
{
    countdown = -1;
    return std::exchange(failed, false);
}

int64_t cuda_allocations()
{
    return held_from_cuda;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {
void *__real_calloc(size_t count, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? nullptr : __real_calloc(count, size);
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    return fails_now() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
}

#if PENNA_HAVE_CUDA
cudaError_t __real_cudaMalloc(void **memory, size_t size);
cudaError_t __real_cudaHostAlloc(void **memory, size_t size, unsigned flags);
cudaError_t __real_cudaFree(void *memory);
cudaError_t __real_cudaFreeHost(void *memory);

static cudaError_t counted(cudaError_t error, int change)
{
    held_from_cuda += error == cudaSuccess ? change : 0;
    return error;
}

cudaError_t __wrap_cudaMalloc(void **memory, size_t size)
{
    return fails_now(Allocator::cuda) ? cudaErrorMemoryAllocation
                                      : counted(__real_cudaMalloc(memory, size), 1);
}

cudaError_t __wrap_cudaHostAlloc(void **memory, size_t size, unsigned flags)
{
    return fails_now(Allocator::cuda) ? cudaErrorMemoryAllocation
                                      : counted(__real_cudaHostAlloc(memory, size, flags), 1);
}

cudaError_t __wrap_cudaFree(void *memory)
{
    return counted(__real_cudaFree(memory), memory != nullptr ? -1 : 0);
}

cudaError_t __wrap_cudaFreeHost(void *memory)
{
    return counted(__real_cudaFreeHost(memory), memory != nullptr ? -1 : 0);
}
#endif
}
// NOLINTEND(bugprone-reserved-identifier)
