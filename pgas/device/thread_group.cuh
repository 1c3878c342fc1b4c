/* Puts, gets, signals, waits and atomics inside kernels, by a thread group: a thread, a warp or a block.
 *
 * All threads of a group call together, with the same arguments. Blocks are one-dimensional, and for warps a
 * multiple of 32 threads. A call sees what any of them stored before it, and all of them see what it stored.
 * Peers are mapped ranks, by local rank (view.h); remote.cuh reaches the others. No argument is checked. */
#ifndef PGAS_DEVICE_THREAD_GROUP_CUH
#define PGAS_DEVICE_THREAD_GROUP_CUH

#include "pgas/device/operations.h"
#include "pgas/device/rma.cuh"

namespace pgas
{

template <typename Unit>
__device__ inline void copy_rows(char *to, const char *from, const pgas_box &box, size_t thread,
                                 size_t threads)
{
    const size_t per_row = box.run / sizeof(Unit);

    for (size_t i = thread; i < per_row * pgas_box_rows(&box); i += threads)
        reinterpret_cast<Unit *>(to + pgas_row_offset(&box, box.target_strides, i / per_row))[i % per_row] =
            reinterpret_cast<const Unit *>(
                from + pgas_row_offset(&box, box.source_strides, i / per_row))[i % per_row];
}

/** This thread's share of a copy that @p threads make together. */
__device__ inline void copy_box(void *target, const void *source, const pgas_box &box, size_t thread,
                                size_t threads)
{
    char *to = static_cast<char *>(target);
    const char *from = static_cast<const char *>(source);
    const size_t alignment = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | box.run |
                             box.target_strides[0] | box.target_strides[1] | box.source_strides[0] |
                             box.source_strides[1];

    if (alignment % sizeof(uint4) == 0)
        copy_rows<uint4>(to, from, box, thread, threads);
    else if (alignment % sizeof(uint32_t) == 0)
        copy_rows<uint32_t>(to, from, box, thread, threads);
    else
        copy_rows<char>(to, from, box, thread, threads);
}

/** By one thread. Returns the old value. It orders stores as signal() does, and loads as wait() does. */
__device__ inline uint64_t apply(uint64_t *target, pgas_atomic atomic)
{
    if (atomic.kind == PGAS_SWAP)
        return word(*target).exchange(atomic.value, cuda::memory_order_acq_rel);
    if (atomic.kind != PGAS_COMPARE_SWAP)
        return word(*target).fetch_add(atomic.value, cuda::memory_order_acq_rel);
    word(*target).compare_exchange_strong(atomic.expected, atomic.value, cuda::memory_order_acq_rel);
    return atomic.expected;
}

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
struct thread_group : Threads {
    __device__ static void put(const pgas_view &view, int local_rank, pgas_address target, const void *source,
                               const pgas_box &box)
    {
        copy(pgas_resolve(&view, local_rank, target), source, box);
    }

    __device__ static void get(const pgas_view &view, int local_rank, void *target, pgas_address source,
                               const pgas_box &box)
    {
        copy(target, pgas_resolve(&view, local_rank, source), box);
    }

    /** Whoever sees @p value also sees the group's earlier puts. */
    __device__ static void signal(const pgas_view &view, int local_rank, pgas_address flag, uint64_t value)
    {
        Threads::sync_and(true);
        if (Threads::thread_rank() == 0)
            pgas::signal(word_at(view, local_rank, flag), value);
    }

    __device__ static void put_signal(const pgas_view &view, int local_rank, pgas_address target,
                                      const void *source, size_t bytes, pgas_address flag, uint64_t value)
    {
        char *const to = pgas_resolve(&view, local_rank, target);
        uint64_t *const theirs = word_at(view, local_rank, flag);

        Threads::sync_and(true);
        copy_bytes(to, source, bytes, Threads::thread_rank(), Threads::size());
        Threads::sync_and(true);
        if (Threads::thread_rank() == 0)
            pgas::signal(theirs, value);
    }

    /** One atomic per group, after its earlier puts, so PGAS_ADD can signal. Thread 0 gets the old value. */
    __device__ static uint64_t atomic(const pgas_view &view, int local_rank, pgas_address target,
                                      pgas_atomic atomic)
    {
        Threads::sync_and(true);

        const uint64_t old =
            Threads::thread_rank() == 0 ? apply(word_at(view, local_rank, target), atomic) : 0;
        Threads::sync_and(true);
        return old;
    }

    /** Waits until this rank's @p flag is at least @p value, which is positive. False if this wait or any
     *  other has timed out. A timeout here blames @p rank. */
    __device__ static bool wait(const pgas_view &view, uint64_t *flag, uint64_t value, int rank)
    {
        return Threads::sync_and(Threads::thread_rank() != 0 || pgas::wait(view, flag, value, rank) != 0);
    }

private:
    __device__ static uint64_t *word_at(const pgas_view &view, int local_rank, pgas_address address)
    {
        return reinterpret_cast<uint64_t *>(pgas_resolve(&view, local_rank, address));
    }

    __device__ static void copy(void *target, const void *source, const pgas_box &box)
    {
        Threads::sync_and(true);
        copy_box(target, source, box, Threads::thread_rank(), Threads::size());
        Threads::sync_and(true);
    }
};

using by_thread = thread_group<one_thread>;
using by_warp = thread_group<whole_warp>;
using by_block = thread_group<whole_block>;

} // namespace pgas

#endif
