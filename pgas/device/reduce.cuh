/* A reduction by one block. */
#ifndef PGAS_DEVICE_REDUCE_CUH
#define PGAS_DEVICE_REDUCE_CUH

#include "pgas/device/reduction.h"
#include "pgas/device/thread_group.cuh"

namespace pgas
{

/** False if a wait has failed. */
__device__ inline bool reduce_chunk(const pgas_view &view, const pgas_reduction &reduction, pgas_chunk &own,
                                    size_t bytes, uint64_t epoch)
{
    const size_t size = pgas_number_bytes(reduction.number);

    for (const pgas_step *step = reduction.steps; step < reduction.steps + reduction.step_count; step++) {
        const pgas_address theirs = reduction.address + step->inbox * sizeof(pgas_inbox);
        pgas_inbox &mine = reduction.inboxes[step->inbox];
        const pgas_chunk &arrived = mine.chunks[epoch % 2];

        if (step->sends)
            by_block::put_signal(view, step->rank, theirs + epoch % 2 * sizeof own, &own,
                                 offsetof(pgas_chunk, values) + (bytes + 15) / 16 * 16,
                                 theirs + offsetof(pgas_inbox, epoch), epoch);
        if (step->merge == PGAS_SEND_ONLY)
            continue;
        if (!by_block::wait(view, &mine.epoch, epoch, step->rank))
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
