/* Puts, signals and waits inside kernels. Everything is at system scope: the peer may be on another GPU. */
#ifndef PGAS_DEVICE_RMA_CUH
#define PGAS_DEVICE_RMA_CUH

#include "pgas/device/deadline.h"
#include "pgas/device/work_queue.h"

#include <cuda/atomic>
#include <cuda/ptx>

namespace pgas
{

using word = cuda::atomic_ref<uint64_t, cuda::thread_scope_system>;

/** Whoever sees @p value also sees this thread's earlier stores, and those that a barrier put before. */
__device__ inline void signal(uint64_t *target, uint64_t value)
{
    word(*target).store(value, cuda::memory_order_release);
}

__device__ inline uint64_t peek(uint64_t *source)
{
    return word(*source).load(cuda::memory_order_relaxed);
}

/** Leaves an error @p value for the host, unless an earlier one is still there. */
__device__ inline void report(uint64_t *target, uint64_t value)
{
    if (peek(target) == 0)
        word(*target).store(value, cuda::memory_order_relaxed);
}

/** Whether a wait has failed, here or on a peer. Copies the failure word to where the host reads it. */
__device__ inline bool failed(const pgas_view &view)
{
    const uint64_t failure = peek(view.failure);

    if (failure != 0)
        word(*view.host_failure).store(failure, cuda::memory_order_relaxed);
    return failure != 0;
}

__device__ inline uint64_t *remote_heartbeat(const pgas_view &view, int rank)
{
    return &view.queue->control[pgas_heartbeat_of(rank) / sizeof(uint64_t)];
}

__device__ inline uint64_t mapped_heartbeat(const pgas_view &view, int rank)
{
    return peek(view.failure + pgas_heartbeat_of(rank) / sizeof(uint64_t));
}

/** Of a rank's two words, one changes if it is mapped and the other if it is a remote peer. */
__device__ inline uint64_t read_heartbeat(const pgas_view &view, int rank)
{
    return pgas_merge_heartbeats(mapped_heartbeat(view, rank),
                                 view.queue != nullptr ? peek(remote_heartbeat(view, rank)) : 0);
}

/** Whether there is a proxy whose count of polls is still @p polls, which this updates. */
__device__ inline bool proxy_stalled(const pgas_view &view, uint64_t &polls)
{
    const uint64_t before = polls;

    if (view.queue == nullptr)
        return false;
    polls = peek(&view.queue->polls);
    return polls == before;
}

__device__ inline void signal_node(const pgas_view &view, pgas_address address, uint64_t value)
{
    for (int local_rank = 0; local_rank < view.local_size; local_rank++)
        signal(reinterpret_cast<uint64_t *>(pgas_resolve(&view, local_rank, address)), value);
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

__device__ inline void send_heartbeat(const pgas_view &view, const pgas_deadline &deadline)
{
    const uint64_t own = pgas_next_heartbeat(&deadline, mapped_heartbeat(view, view.rank));

    signal_node(view, pgas_heartbeat_of(view.rank), own);
    if (view.queue != nullptr)
        signal(remote_heartbeat(view, view.rank), own);
}

/** The slow path of wait(), out of line: it sends heartbeats, and sets the failure words on a timeout. */
__device__ __noinline__ inline uint64_t wait_slow(const pgas_view &view, uint64_t *source, uint64_t value,
                                                  int rank)
{
    const uint64_t period = view.timeout_ns / PGAS_BEATS;
    uint64_t last = cuda::ptx::get_sreg_globaltimer();
    pgas_deadline deadline = {};
    uint64_t polls = 0;
    int stalled_beats = 0;

    while (!failed(view)) {
        if (const uint64_t seen = poll(source, value))
            return seen;

        const uint64_t now = cuda::ptx::get_sreg_globaltimer();
        const bool is_due = view.timeout_ns != 0 && now - last > period;
        const bool is_deeper = (is_due || deadline.beats > 0) &&
                               pgas_deadline_hear(&deadline, read_heartbeat(view, rank), view.ranks);
        uint64_t failure = view.queue != nullptr ? peek(view.host_failure) : 0;
        if (failure == 0 && (is_due || is_deeper))
            send_heartbeat(view, deadline);
        if (failure == 0 && is_due) {
            stalled_beats = proxy_stalled(view, polls) ? stalled_beats + 1 : 0;
            last = now;
            if (!pgas_deadline_beat(&deadline))
                failure = uint64_t(stalled_beats >= PGAS_BEATS / 4 ? view.rank : rank) + 1;
        }
        if (failure != 0 && peek(view.failure) == 0)
            signal_node(view, 0, failure);
    }
    return 0;
}

/** One thread waits until the word that @p rank signals is at least @p value, which is positive.
 *  Returns the word, or 0 if this wait or any other has passed its deadline. */
__device__ inline uint64_t wait(const pgas_view &view, uint64_t *source, uint64_t value, int rank)
{
    const uint64_t seen = poll(source, value);

    return seen != 0 ? seen : wait_slow(view, source, value, rank);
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
