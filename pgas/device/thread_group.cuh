/* Puts, signals and waits inside kernels, by a thread group: a thread, a warp or a block.
 *
 * All threads of a group call together, with the same arguments. Blocks are one-dimensional, and for warps a
 * multiple of 32 threads. A call sees what any of them stored before it, and all of them see what it stored.
 * Targets are mapped here; remote.cuh reaches the others. No argument is checked. */
#ifndef PGAS_DEVICE_THREAD_GROUP_CUH
#define PGAS_DEVICE_THREAD_GROUP_CUH

#include "pgas/device/rma.cuh"

namespace pgas
{

/* sync_and() is the group's barrier, and ANDs its predicates. broadcast() gives all thread 0's value. */

struct one_thread {
    __device__ static unsigned thread_rank() { return 0; }
    __device__ static unsigned size() { return 1; }
    __device__ static bool sync_and(bool predicate) { return predicate; }
    __device__ static uint64_t broadcast(uint64_t value) { return value; }
};

struct whole_warp {
    __device__ static unsigned thread_rank() { return threadIdx.x % 32; }
    __device__ static unsigned size() { return 32; }
    __device__ static bool sync_and(bool predicate)
    {
        __syncwarp(); // a vote alone orders no memory
        return __all_sync(~0U, predicate) != 0;
    }
    __device__ static uint64_t broadcast(uint64_t value) { return __shfl_sync(~0U, value, 0); }
};

struct whole_block {
    __device__ static unsigned thread_rank() { return threadIdx.x; }
    __device__ static unsigned size() { return blockDim.x; }
    __device__ static bool sync_and(bool predicate) { return __syncthreads_and(predicate) != 0; }
    __device__ static uint64_t broadcast(uint64_t value)
    {
        __shared__ uint64_t shared;

        __syncthreads();
        if (threadIdx.x == 0)
            shared = value;
        __syncthreads();
        return shared;
    }
};

template <typename Threads>
__device__ void put(void *target, const void *source, size_t bytes)
{
    Threads::sync_and(true);
    copy_bytes(target, source, bytes, Threads::thread_rank(), Threads::size());
    Threads::sync_and(true);
}

/** Whoever sees @p value also sees the group's earlier stores. */
template <typename Threads>
__device__ void signal(uint64_t *flag, uint64_t value)
{
    Threads::sync_and(true);
    if (Threads::thread_rank() == 0)
        signal(flag, value);
}

/** Waits until this rank's @p flag is at least @p value. False if this wait or any other has timed out. A
 * timeout here blames @p rank. */
template <typename Threads>
__device__ bool wait(const pgas_view &view, uint64_t *flag, uint64_t value, int rank)
{
    return Threads::sync_and(Threads::thread_rank() != 0 || value == 0 || wait(view, flag, value, rank) != 0);
}

} // namespace pgas

#endif
