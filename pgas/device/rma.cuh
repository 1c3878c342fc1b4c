/* Puts, signals and waits inside kernels. Everything is at system scope: the peer may be on another GPU. */
#ifndef PGAS_DEVICE_RMA_CUH
#define PGAS_DEVICE_RMA_CUH

#include "pgas/device/errands.h"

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

__device__ inline uint64_t *far_pulse(const pgas_view &view, int rank)
{
    return &view.errands->notices[pgas_pulse_of(rank) / sizeof(uint64_t)];
}

__device__ inline uint64_t feel_pulse(const pgas_view &view, int rank)
{
    return peek(view.failure + pgas_pulse_of(rank) / sizeof(uint64_t)) +
           (view.errands != nullptr ? peek(far_pulse(view, rank)) : 0);
}

/** Whether there is a proxy that has stood still since it had made so many @p polls. Brings those up to date.
 */
__device__ inline bool is_deaf(const pgas_view &view, uint64_t &polls)
{
    const uint64_t before = polls;

    if (view.errands == nullptr)
        return false;
    polls = peek(&view.errands->polls);
    return polls == before;
}

__device__ inline void tell_node(const pgas_view &view, pgas_address address, uint64_t news)
{
    for (int slot = 0; slot < view.slots; slot++)
        signal(reinterpret_cast<uint64_t *>(pgas_resolve(&view, slot, address)), news);
}

/** The word, if it reaches @p value within a few polls, or else 0. */
__device__ inline uint64_t poll(uint64_t *source, uint64_t value)
{
#pragma unroll 1
    for (int polls = 0; polls < 64; polls++)
        if (const uint64_t seen = word(*source).load(cuda::memory_order_acquire); seen >= value)
            return seen;
    return 0;
}

/** The slow half of wait(), kept out of line. */
__device__ __noinline__ inline uint64_t keep_waiting(const pgas_view &view, uint64_t *source, uint64_t value,
                                                     int rank)
{
    const uint64_t beat = view.timeout_ns / PGAS_BEATS;
    uint64_t last = cuda::ptx::get_sreg_globaltimer();
    uint64_t pulse = 0;
    uint64_t polls = 0;

    for (int beats = 0; !failed(view);) {
        if (const uint64_t seen = poll(source, value))
            return seen;

        const uint64_t now = cuda::ptx::get_sreg_globaltimer();
        uint64_t failure = view.errands != nullptr ? peek(view.alarm) : 0;
        if (failure == 0 && view.timeout_ns != 0 && now - last > beat) {
            const int silent = is_deaf(view, polls) ? view.rank : rank;

            last = now;
            if (++beats == 1)
                pulse = feel_pulse(view, rank);
            if (beats >= PGAS_BEATS * (feel_pulse(view, rank) != pulse ? 2 : 1))
                failure = uint64_t(silent) + 1;
            tell_node(view, pgas_pulse_of(view.rank), now);
            if (view.errands != nullptr)
                signal(far_pulse(view, view.rank), now);
        }
        if (failure != 0 && peek(view.failure) == 0)
            tell_node(view, 0, failure);
    }
    return 0;
}

/** One thread waits until the word that @p rank signals is at least @p value, which is positive.
 *  Returns the word, or 0 if this wait or any other has passed its deadline. */
__device__ inline uint64_t wait(const pgas_view &view, uint64_t *source, uint64_t value, int rank)
{
    const uint64_t seen = poll(source, value);

    return seen != 0 ? seen : keep_waiting(view, source, value, rank);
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
