/* Puts and signals to a shared block on one rank, whichever way that is reached. */
#ifndef PGAS_DEVICE_PEER_CUH
#define PGAS_DEVICE_PEER_CUH

#include "pgas/device/remote.cuh"
#include "pgas/device/shared_block.h"

namespace pgas
{

/** Each call returns false if a wait for the proxy has timed out. */
template <typename Threads>
struct peer {
    remote_group<Threads> remote;
    pgas_address address;
    char *mapped;

    __device__ bool put(size_t offset, const void *source, size_t bytes) const
    {
        if (mapped == nullptr)
            return remote.put(address + offset, source, bytes);
        pgas::put<Threads>(mapped + offset, source, bytes);
        return true;
    }

    __device__ bool signal(size_t offset, uint64_t value) const
    {
        if (mapped == nullptr)
            return remote.signal(address + offset, value);
        pgas::signal<Threads>(reinterpret_cast<uint64_t *>(mapped + offset), value);
        return true;
    }
};

template <typename Threads>
__device__ peer<Threads> peer_of(const pgas_shared_block &block, int rank)
{
    return {{block.view, rank, 0}, block.address, block.parts[rank]};
}

} // namespace pgas

#endif
