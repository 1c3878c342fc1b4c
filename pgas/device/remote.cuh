/* The calls of thread_group.cuh to a remote rank, one that the network reaches, as requests to the proxy.
 *
 * The peer's side is in a block from pgas_heap_allocate_for_network(). The local side is anywhere, since it
 * is copied through the slots' inline buffers. A signal follows what this group has put on its
 * lane. Each call returns false if a wait has timed out. */
#ifndef PGAS_DEVICE_REMOTE_CUH
#define PGAS_DEVICE_REMOTE_CUH

#include "pgas/device/thread_group.cuh"
#include "pgas/device/work_queue.h"

namespace pgas
{

/** One thread's use of a slot of the work queue, from taking a sequence number to freeing the slot. */
struct reservation {
    const pgas_view &view;
    uint64_t seq;

    __device__ static uint64_t next_seq(const pgas_view &view)
    {
        return word(view.failure[PGAS_NEXT_SEQ / sizeof(uint64_t)]).fetch_add(1, cuda::memory_order_relaxed);
    }

    __device__ pgas_slot &slot() const { return view.queue->slots[seq % PGAS_SLOTS]; }

    __device__ bool await(pgas_slot_state state, int rank) const
    {
        const uint64_t wanted = pgas_state_word(seq, state);

        return wanted == 0 || wait(view, &slot().state, wanted, rank) != 0;
    }

    __device__ void post(const pgas_work_request &wr) const
    {
        slot().wr = wr;
        signal(&slot().state, pgas_state_word(seq, PGAS_SLOT_POSTED));
    }

    __device__ void free() const { signal(&slot().state, pgas_state_word(seq + PGAS_SLOTS, PGAS_SLOT_FREE)); }
};

/** By one thread: posts a request with no inline data, and waits if it is blocking, for any @p result. */
__device__ __noinline__ inline bool submit(const pgas_view &view, const pgas_work_request &wr,
                                           uint64_t *result = nullptr)
{
    const reservation mine = {view, reservation::next_seq(view)};

    if (!mine.await(PGAS_SLOT_FREE, wr.rank))
        return false;
    mine.post(wr);
    if (!pgas_is_blocking(&wr))
        return true;
    if (!mine.await(PGAS_SLOT_COMPLETE, wr.rank))
        return false;
    if (result != nullptr)
        *result = mine.slot().data[0];
    mine.free();
    return true;
}

template <typename Threads>
struct remote_group {
    const pgas_view &view;
    int rank;
    int lane;

    /** The source may change as soon as this returns. */
    __device__ bool put(pgas_address target, const void *source, size_t bytes) const
    {
        for (size_t done = 0; done < bytes; done += PGAS_INLINE_BYTES)
            if (!transfer(request(PGAS_WR_PUT, target + done, bytes - done), nullptr,
                          static_cast<const char *>(source) + done))
                return false;
        return true;
    }

    __device__ bool get(void *target, pgas_address source, size_t bytes) const
    {
        for (size_t done = 0; done < bytes; done += PGAS_INLINE_BYTES)
            if (!transfer(request(PGAS_WR_GET, source + done, bytes - done),
                          static_cast<char *>(target) + done, nullptr))
                return false;
        return true;
    }

    __device__ bool signal(pgas_address flag, uint64_t value) const
    {
        Threads::sync_and(true);
        return Threads::sync_and(!is_leader() ||
                                 submit(view, {PGAS_WR_SIGNAL, rank, lane, flag, 0, 0, value}));
    }

private:
    __device__ static bool is_leader() { return Threads::thread_rank() == 0; }

    /** For as many of the bytes that are @p left as an inline buffer holds. */
    __device__ pgas_work_request request(pgas_wr_kind kind, pgas_address remote, size_t left) const
    {
        return {kind, rank, lane, remote, 0, min(left, size_t(PGAS_INLINE_BYTES)), 0};
    }

    __device__ static void copy(void *target, const void *source, size_t bytes)
    {
        copy_bytes(target, source, bytes, Threads::thread_rank(), Threads::size());
        Threads::sync_and(true);
    }

    /** One request through the inline buffer: a put of the @p source, or a get into the @p target. */
    __device__ bool transfer(const pgas_work_request &wr, void *target, const void *source) const
    {
        const reservation ours = {view, Threads::broadcast(is_leader() ? reservation::next_seq(view) : 0)};

        if (!Threads::sync_and(!is_leader() || ours.await(PGAS_SLOT_FREE, rank)))
            return false;
        if (source != nullptr)
            copy(ours.slot().data, source, wr.bytes);
        if (is_leader())
            ours.post(wr);
        if (source != nullptr)
            return true;
        if (!Threads::sync_and(!is_leader() || ours.await(PGAS_SLOT_COMPLETE, rank)))
            return false;
        copy(target, ours.slot().data, wr.bytes);
        if (is_leader())
            ours.free();
        return true;
    }
};

} // namespace pgas

#endif
