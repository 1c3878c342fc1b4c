/* The calls of thread_group.cuh to a remote rank, one that the network reaches, as requests to the proxy.
 *
 * The peer's side is in a block from pgas_heap_allocate_for_network(). The local side is anywhere, since it
 * is copied through the slots' inline buffers. A signal or an atomic follows what this group has put on its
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
struct remote_group : Threads {
    const pgas_view &view;
    int rank;
    int lane;

    /** The source may change as soon as this returns. */
    __device__ bool put(pgas_address target, const void *source, const pgas_box &box) const
    {
        return for_each_chunk(box, [&](size_t to, size_t from, size_t bytes) {
            return transfer({PGAS_WR_PUT, rank, lane, target + to, 0, bytes, {}}, nullptr,
                            static_cast<const char *>(source) + from);
        });
    }

    __device__ bool get(void *target, pgas_address source, const pgas_box &box) const
    {
        return for_each_chunk(box, [&](size_t to, size_t from, size_t bytes) {
            return transfer({PGAS_WR_GET, rank, lane, source + from, 0, bytes, {}},
                            static_cast<char *>(target) + to, nullptr);
        });
    }

    __device__ bool signal(pgas_address flag, uint64_t value) const
    {
        return run({PGAS_WR_SIGNAL, rank, lane, flag, 0, 0, {PGAS_SWAP, value, 0}}, nullptr);
    }

    /** One atomic for the whole group. Thread 0 stores the @p old value, unless that is NULL. */
    __device__ bool atomic(pgas_address target, pgas_atomic atomic, uint64_t *old) const
    {
        return run({PGAS_WR_ATOMIC, rank, lane, target, 0, 0, atomic}, old);
    }

    /** Waits until all that is on the lane has taken effect. */
    __device__ bool quiet() const { return run({PGAS_WR_QUIET, rank, lane, 0, 0, 0, {}}, nullptr); }

private:
    __device__ static bool is_leader() { return Threads::thread_rank() == 0; }

    __device__ bool run(const pgas_work_request &wr, uint64_t *result) const
    {
        Threads::sync_and(true);
        return Threads::sync_and(!is_leader() || submit(view, wr, result));
    }

    template <typename Transfer>
    __device__ static bool for_each_chunk(const pgas_box &box, Transfer transfer)
    {
        for (size_t row = 0; row < pgas_box_rows(&box); row++)
            for (size_t done = 0; done < box.run; done += PGAS_INLINE_BYTES)
                if (!transfer(pgas_row_offset(&box, box.target_strides, row) + done,
                              pgas_row_offset(&box, box.source_strides, row) + done,
                              min(box.run - done, size_t(PGAS_INLINE_BYTES))))
                    return false;
        return true;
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
