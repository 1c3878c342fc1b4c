/* A reduction by one block. */
#ifndef PGAS_DEVICE_REDUCE_CUH
#define PGAS_DEVICE_REDUCE_CUH

#include "pgas/device/reduction.h"
#include "pgas/device/remote.cuh"

namespace pgas
{

/** Puts the chunk into the peer's @p inbox, and signals. False if a wait for the proxy has failed. */
__device__ inline bool send_chunk(const pgas_view &view, const pgas_step &step, pgas_address inbox,
                                  const pgas_chunk &own, size_t value_bytes, uint64_t epoch)
{
    const pgas_address chunk = inbox + epoch % 2 * sizeof own;
    const pgas_address flag = inbox + offsetof(pgas_inbox, epoch);
    const size_t bytes = offsetof(pgas_chunk, values) + (value_bytes + 15) / 16 * 16;

    if (step.local_rank < 0) {
        const remote_group<whole_block> peer = {view, step.rank, 0};

        return peer.put(chunk, &own, bytes) && peer.signal(flag, epoch);
    }
    char *const target = pgas_resolve(&view, step.local_rank, chunk);
    put<whole_block>(target, &own, bytes);
    if (threadIdx.x == 0)
        signal(reinterpret_cast<uint64_t *>(target + (flag - chunk)), epoch);
    return true;
}

/** False if a wait has failed. */
__device__ inline bool reduce_chunk(const pgas_view &view, const pgas_reduction &reduction, pgas_chunk &own,
                                    size_t bytes, uint64_t epoch)
{
    const size_t size = pgas_number_bytes(reduction.number);

    for (const pgas_step *step = reduction.steps; step < reduction.steps + reduction.step_count; step++) {
        const pgas_inboxes &inboxes = *pgas_inboxes_of(&reduction, step);
        const pgas_address theirs = inboxes.address + step->inbox * sizeof(pgas_inbox);
        pgas_inbox &mine = inboxes.memory[step->inbox];
        const pgas_chunk &arrived = mine.chunks[epoch % 2];

        if (step->sends && !send_chunk(view, *step, theirs, own, bytes, epoch))
            return false;
        if (step->merge == PGAS_SEND_ONLY)
            continue;
        if (!wait<whole_block>(view, &mine.epoch, epoch, step->rank))
            return false;
        for (size_t at = threadIdx.x * size; at < bytes; at += blockDim.x * size)
            pgas_merge_one(&reduction, step->merge, &own, &arrived, at);
        if (threadIdx.x == 0 && arrived.signature != own.signature)
            own.signature = 0;
    }
    __syncthreads();
    return true;
}

__device__ inline void reduce_block(const pgas_view &view, const pgas_reduction &reduction)
{
    __shared__ alignas(16) pgas_chunk own;
    char *const values = reinterpret_cast<char *>(own.values);
    uint64_t epoch = *reduction.epoch;
    size_t done = 0;

    if (threadIdx.x == 0)
        own.signature = reduction.signature;
    if (__syncthreads_or(threadIdx.x == 0 && failed(view)))
        return;
    do {
        const size_t bytes = pgas_chunk_bytes(&reduction, done);

        copy_units<uint32_t>(values, reduction.values + done, bytes, threadIdx.x, blockDim.x);
        __syncthreads();
        if (!reduce_chunk(view, reduction, own, bytes, ++epoch))
            return;
        if (own.signature == 0)
            break;
        copy_units<uint32_t>(reduction.values + done, values, bytes, threadIdx.x, blockDim.x);
        done += bytes;
    } while (pgas_chunk_bytes(&reduction, done) > 0);

    if (threadIdx.x != 0)
        return;
    *reduction.epoch = epoch;
    if (own.signature == 0)
        report(reduction.report, reduction.mismatch);
}

} // namespace pgas

#endif
