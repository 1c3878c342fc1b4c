/* Puts, signals and waits inside kernels. Everything is at system scope: the peer may be on another GPU. */
#ifndef PGAS_DEVICE_RMA_CUH
#define PGAS_DEVICE_RMA_CUH

#include "pgas/device/view.h"

#include <cuda/atomic>
#include <cuda/ptx>

namespace pgas
{

using word = cuda::atomic_ref<uint64_t, cuda::thread_scope_system>;

/** Whoever sees @p value also sees this thread's earlier stores, and those it has joined by a barrier. */
__device__ inline void signal(uint64_t *target, uint64_t value)
{
    word(*target).store(value, cuda::memory_order_release);
}

__device__ inline uint64_t peek(uint64_t *source)
{
    return word(*source).load(cuda::memory_order_relaxed);
}

/** Leaves @p news for the host, unless earlier news is still there. */
__device__ inline void report(uint64_t *target, uint64_t news)
{
    if (peek(target) == 0)
        word(*target).store(news, cuda::memory_order_relaxed);
}

/** Whether a wait has failed, here or on a peer. Passes a peer's news on to the host. */
__device__ inline bool failed(const pgas_view &view)
{
    const uint64_t failure = peek(view.failure);

    if (failure != 0)
        word(*view.alarm).store(failure, cuda::memory_order_relaxed);
    return failure != 0;
}

/** The slow half of wait(), kept out of line. */
__device__ __noinline__ inline bool keep_waiting(const pgas_view &view, uint64_t since, int rank)
{
    uint64_t failure = view.errands != nullptr ? peek(view.alarm) : 0;

    if (failure == 0 && view.timeout_ns != 0 && cuda::ptx::get_sreg_globaltimer() - since > view.timeout_ns)
        failure = uint64_t(rank) + 1;
    if (failure != 0 && peek(view.failure) == 0)
        for (int slot = 0; slot < view.slots; slot++)
            signal(reinterpret_cast<uint64_t *>(pgas_resolve(&view, slot, 0)), failure);
    return !failed(view);
}

/** One thread waits until the word that @p rank signals is at least @p value, which is positive.
 *  Returns the word, or 0 if this wait or any other has passed its deadline. */
__device__ inline uint64_t wait(const pgas_view &view, uint64_t *source, uint64_t value, int rank)
{
    constexpr unsigned polls_per_check = 64;
    uint64_t since = 0;

    for (unsigned polls = 1;; polls++) {
        const uint64_t seen = word(*source).load(cuda::memory_order_acquire);

        if (seen >= value)
            return seen;
        if (polls % polls_per_check != 0)
            continue;
        if (since == 0)
            since = cuda::ptx::get_sreg_globaltimer();
        if (!keep_waiting(view, since, rank))
            return 0;
    }
}

template <typename Unit>
__device__ inline void copy_units(char *to, const char *from, size_t bytes, size_t thread, size_t threads)
{
    for (size_t i = thread; i < bytes / sizeof(Unit); i += threads)
        reinterpret_cast<Unit *>(to)[i] = reinterpret_cast<const Unit *>(from)[i];
}

/** This thread's share of a copy that @p threads make together. */
__device__ inline void copy_bytes(void *target, const void *source, size_t bytes, size_t thread,
                                  size_t threads)
{
    char *to = static_cast<char *>(target);
    const char *from = static_cast<const char *>(source);
    const size_t alignment = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes;

    if (alignment % sizeof(uint4) == 0)
        copy_units<uint4>(to, from, bytes, thread, threads);
    else if (alignment % sizeof(uint2) == 0)
        copy_units<uint2>(to, from, bytes, thread, threads);
    else if (alignment % sizeof(uint32_t) == 0)
        copy_units<uint32_t>(to, from, bytes, thread, threads);
    else
        copy_units<char>(to, from, bytes, thread, threads);
}

} // namespace pgas

#endif
