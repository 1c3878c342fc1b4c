/* The calls of crews.cuh to a rank that the network reaches, through the proxy thread.
 *
 * The remote side is in a block for the network, and the local side anywhere: its bytes go through the
 * queue's trays. A signal or an atomic follows what this crew has put on its lane. Each call is false if a
 * wait has passed its deadline. */
#ifndef PGAS_DEVICE_FAR_CUH
#define PGAS_DEVICE_FAR_CUH

#include "pgas/device/crews.cuh"
#include "pgas/device/errands.h"

namespace pgas
{

/** One errand, from the taking of its ticket to its answer. These are for one thread. */
struct ticket {
    const pgas_view &view;
    uint64_t number;

    __device__ static uint64_t take(const pgas_view &view)
    {
        return word(view.failure[PGAS_TICKETS / sizeof(uint64_t)]).fetch_add(1, cuda::memory_order_relaxed);
    }

    __device__ pgas_desk &desk() const { return view.errands->desks[number % PGAS_DESKS]; }

    __device__ bool await(pgas_desk_state state, int rank) const
    {
        const uint64_t turn = pgas_turn(number, state);

        return turn == 0 || wait(view, &desk().turn, turn, rank) != 0;
    }

    __device__ void post(const pgas_errand &errand) const
    {
        desk().errand = errand;
        signal(&desk().turn, pgas_turn(number, PGAS_DESK_POSTED));
    }

    __device__ void free() const { signal(&desk().turn, pgas_turn(number + PGAS_DESKS, PGAS_DESK_FREE)); }
};

/** By one thread: an errand that puts nothing in the tray. Any @p answer is the tray's first word. */
__device__ __noinline__ inline bool run_errand(const pgas_view &view, const pgas_errand &errand,
                                               uint64_t *answer = nullptr)
{
    const ticket mine = {view, ticket::take(view)};

    if (!mine.await(PGAS_DESK_FREE, errand.rank))
        return false;
    mine.post(errand);
    if (!pgas_is_answered(&errand))
        return true;
    if (!mine.await(PGAS_DESK_ANSWERED, errand.rank))
        return false;
    if (answer != nullptr)
        *answer = mine.desk().tray[0];
    mine.free();
    return true;
}

template <typename Threads>
struct far_crew : Threads {
    const pgas_view &view;
    int rank;
    int lane;

    /** The source may change as soon as this returns. */
    __device__ bool put(pgas_address target, const void *source, const pgas_box &box) const
    {
        return by_trays(box, [&](size_t to, size_t from, size_t bytes) {
            return carry({PGAS_ERRAND_PUT, rank, lane, target + to, 0, bytes, {}}, nullptr,
                         static_cast<const char *>(source) + from);
        });
    }

    __device__ bool get(void *target, pgas_address source, const pgas_box &box) const
    {
        return by_trays(box, [&](size_t to, size_t from, size_t bytes) {
            return carry({PGAS_ERRAND_GET, rank, lane, source + from, 0, bytes, {}},
                         static_cast<char *>(target) + to, nullptr);
        });
    }

    __device__ bool signal(pgas_address flag, uint64_t value) const
    {
        return run({PGAS_ERRAND_SIGNAL, rank, lane, flag, 0, 0, {PGAS_SWAP, value, 0}}, nullptr);
    }

    /** One for the whole crew, whose first member stores the @p old value, unless that is NULL. */
    __device__ bool atomic(pgas_address target, pgas_atomic atomic, uint64_t *old) const
    {
        return run({PGAS_ERRAND_ATOMIC, rank, lane, target, 0, 0, atomic}, old);
    }

    /** Waits until all that is on the lane has taken effect. */
    __device__ bool quiet() const { return run({PGAS_ERRAND_QUIET, rank, lane, 0, 0, 0, {}}, nullptr); }

private:
    __device__ static bool leads() { return Threads::member() == 0; }

    __device__ bool run(const pgas_errand &errand, uint64_t *answer) const
    {
        Threads::join(true);
        return Threads::join(!leads() || run_errand(view, errand, answer));
    }

    template <typename Carry>
    __device__ static bool by_trays(const pgas_box &box, Carry carry)
    {
        for (size_t row = 0; row < pgas_box_rows(&box); row++)
            for (size_t done = 0; done < box.run; done += PGAS_TRAY_BYTES)
                if (!carry(pgas_row_offset(&box, box.target_strides, row) + done,
                           pgas_row_offset(&box, box.source_strides, row) + done,
                           min(box.run - done, size_t(PGAS_TRAY_BYTES))))
                    return false;
        return true;
    }

    __device__ static void copy(void *target, const void *source, size_t bytes)
    {
        copy_bytes(target, source, bytes, Threads::member(), Threads::members());
        Threads::join(true);
    }

    /** A put of the @p source, or a get into the @p target. */
    __device__ bool carry(const pgas_errand &errand, void *target, const void *source) const
    {
        const ticket ours = {view, Threads::share(leads() ? ticket::take(view) : 0)};

        if (!Threads::join(!leads() || ours.await(PGAS_DESK_FREE, rank)))
            return false;
        if (source != nullptr)
            copy(ours.desk().tray, source, errand.bytes);
        if (leads())
            ours.post(errand);
        if (source != nullptr)
            return true;
        if (!Threads::join(!leads() || ours.await(PGAS_DESK_ANSWERED, rank)))
            return false;
        copy(target, ours.desk().tray, errand.bytes);
        if (leads())
            ours.free();
        return true;
    }
};

} // namespace pgas

#endif
