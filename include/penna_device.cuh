/** @file
 *  Penna inside a solver's own CUDA kernels: halo updates and scatters, and puts, signals and waits.
 *  It needs nvcc and C++17. docs/kernels.md is the guide.
 *
 *  Blocks and grids are one-dimensional, and a block is a multiple of 32 threads. Every wait has the
 * context's deadline, and gives up as soon as any other has passed its own. */
#ifndef PENNA_DEVICE_CUH
#define PENNA_DEVICE_CUH

#include <penna_device.h>
#include <penna_device_detail.cuh> /* the code of Penna's own kernels, whose names may change */

namespace penna
{
inline namespace PENNA_DEVICE_LAYOUT
{

class Exchange;

/** An exchange that is under way, as one thread sees it. */
class Started
{
public:
    /** False in the grid's first blocks, which have moved the cells, and must return. */
    __device__ explicit operator bool() const { return blockIdx.x >= exchange_blocks; }

    /** In place of `blockIdx.x` and `gridDim.x`: these count only the solver's blocks. */
    __device__ unsigned block() const { return blockIdx.x - exchange_blocks; }
    __device__ unsigned blocks() const { return gridDim.x - exchange_blocks; }

    /** Likewise, for a loop such as `for (i = thread(); i < count; i += threads())`. */
    __device__ int64_t thread() const { return int64_t(block()) * blockDim.x + threadIdx.x; }
    __device__ int64_t threads() const { return int64_t(blocks()) * blockDim.x; }

    /** All threads of a block call a wait together, and it is a `__syncthreads()`. This one ends once all
     * cells have arrived, and this rank's have been read. If a wait gives false, the cells are undefined, and
     *  penna_context_synchronize() says why.
     *
     *  Never read the arrays through `__ldg` or a `const __restrict__` pointer: such loads ignore a wait. */
    [[nodiscard]] __device__ bool wait() const { return wait_for(detail::all_parts); }

    /** For the halo beyond some @p sides, such as `PENNA_Y_LOW | PENNA_Y_HIGH`, with its edges and corners.
     */
    [[nodiscard]] __device__ bool wait_sides(int sides) const { return wait_for(uint32_t(sides)); }

    /** For the ghosts of a scatter's @p pulse, counted from 0. */
    [[nodiscard]] __device__ bool wait_pulse(int pulse) const
    {
        return wait_for(unsigned(pulse) < PENNA_MAX_PULSES ? uint32_t(1) << pulse : detail::all_parts);
    }

private:
    friend class Exchange;

    const detail::whole_exchange &exchange;
    const uint64_t *failed;
    unsigned exchange_blocks;
    uint64_t epoch = 0; /* in a block's first thread */

    __device__ Started(const detail::whole_exchange &exchange, const uint64_t *failed,
                       unsigned exchange_blocks)
        : exchange(exchange), failed(failed), exchange_blocks(exchange_blocks)
    {
        if (blockIdx.x < exchange_blocks)
            detail::move_cells(exchange);
        else if (exchange_blocks > 0 && threadIdx.x == 0)
            epoch = detail::take_epoch(exchange);
    }

    __device__ bool wait_for(uint32_t parts) const
    {
        return exchange_blocks > 0 ? detail::await_parts(exchange, epoch, parts)
                                   : __syncthreads_and(failed == nullptr || *failed == 0) != 0;
    }
};

/** A halo update or a scatter, as the first parameter of the kernel that makes it. Declare that
 *  `const __grid_constant__`, or else each thread makes a copy. */
class Exchange
{
public:
    /** Every thread calls this once. */
    [[nodiscard]] __device__ Started start() const { return {exchange, failed, exchange_blocks}; }

private:
    friend struct Launch;

    detail::whole_exchange exchange;
    const uint64_t *failed;
    unsigned exchange_blocks;
};

/** How to launch a kernel that makes an exchange. Penna chooses its grid, so that all blocks are resident. */
struct Launch {
    cudaStream_t stream = nullptr;
    int threads = 256;       /**< of a block */
    int64_t most_blocks = 0; /**< that the solver has work for; 0 for as many as fit */
    size_t shared_bytes = 0;

    /** Collective, as penna_halo(), whose arguments and errors it has. Launches `kernel(exchange,
     *  arguments...)`, unless it fails. */
    template <typename... Parameters, typename... Arguments>
    penna_status halo(penna_plan *plan, int fields, void *const arrays[],
                      void (*kernel)(Exchange, Parameters...), const Arguments &...arguments) const
    {
        return run(penna_halo_launch, plan, fields, arrays, kernel, arguments...);
    }

    /** The same for penna_scatter(). */
    template <typename... Parameters, typename... Arguments>
    penna_status scatter(penna_plan *plan, int fields, void *const arrays[],
                         void (*kernel)(Exchange, Parameters...), const Arguments &...arguments) const
    {
        return run(penna_scatter_launch, plan, fields, arrays, kernel, arguments...);
    }

private:
    static const char *message(cudaError_t error)
    {
        return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
    }

    template <typename Call, typename Kernel, typename... Arguments>
    penna_status run(Call call, penna_plan *plan, int fields, void *const arrays[], Kernel kernel,
                     const Arguments &...arguments) const
    {
        auto launch = [&](const penna_kernel_launch &given) {
            Exchange made{};

            if (given.exchange != nullptr)
                memcpy(&made.exchange, given.exchange, sizeof made.exchange);
            made.failed = given.failed;
            made.exchange_blocks = unsigned(given.exchange_blocks);
            return message(detail::pgas::launch(kernel, unsigned(given.exchange_blocks + given.blocks),
                                                unsigned(threads), shared_bytes,
                                                static_cast<cudaStream_t>(given.stream), made, arguments...));
        };
        penna_kernel described = {sizeof described, detail::layout, threads, 0,
                                  most_blocks,      nullptr,        &launch, nullptr};

        described.launch = [](void *data, const penna_kernel_launch *given) {
            return (*static_cast<decltype(launch) *>(data))(*given);
        };
        /* This loads the kernel too, which could otherwise block behind one that waits. */
        if (threads > 0)
            described.error = message(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                &described.resident, kernel, threads, shared_bytes));
        return call(plan, fields, arrays, &described, stream);
    }
};

/** Local. Loads a @p kernel that waits on a window, and gives the most @p blocks that it may have. */
template <typename Kernel>
penna_status most_blocks(const penna_context *context, Kernel kernel, int threads, size_t shared_bytes,
                         int *blocks)
{
    int resident = 0;

    if (cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, shared_bytes) !=
        cudaSuccess)
        resident = 0;
    return penna_context_most_blocks(context, resident, blocks);
}

/** Who makes a call on a window. All threads of the group call together, with the same arguments. The call
 *  sees what any of them has stored before it. */
using Thread = detail::pgas::one_thread;
using Warp = detail::pgas::whole_warp;
using Block = detail::pgas::whole_block;

/** A penna_window, as a kernel's parameter. Declare that `const __grid_constant__`.
 *
 *  A target or a flag is a pointer into this rank's part, and stands for the same place in the peer's. No
 *  argument is checked. A flag is aligned, has one rank that signals it, and only rises. */
class Window
{
public:
    /** Local, on the host. It lasts as long as the @p window. */
    penna_status open(const penna_window *window)
    {
        return penna_window_describe(window, detail::window_layout, &description, sizeof description);
    }

    /** Where a @p place is in the part of that @p rank, for loads and stores; or NULL if only puts reach it.
     */
    template <typename T>
    __device__ T *peer(T *place, int rank) const
    {
        char *const base = description.parts[rank];

        return base != nullptr ? reinterpret_cast<T *>(base + offset_of(place)) : nullptr;
    }

    /** The @p source is anywhere that the kernel can read, and may change once this returns. */
    template <typename Group>
    [[nodiscard]] __device__ bool put(Group, int rank, void *target, const void *source, size_t bytes) const
    {
        return detail::pgas::peer_of<Group>(description, rank).put(offset_of(target), source, bytes);
    }

    /** Sets the peer's @p flag. Whoever sees that also sees the group's earlier puts and stores to that peer.
     */
    template <typename Group>
    [[nodiscard]] __device__ bool signal(Group, int rank, uint64_t *flag, uint64_t value) const
    {
        return detail::pgas::peer_of<Group>(description, rank).signal(offset_of(flag), value);
    }

    template <typename Group>
    [[nodiscard]] __device__ bool put_signal(Group group, int rank, void *target, const void *source,
                                             size_t bytes, uint64_t *flag, uint64_t value) const
    {
        return put(group, rank, target, source, bytes) && signal(group, rank, flag, value);
    }

    /** Waits until @p rank has raised this rank's @p flag to @p value or more. That rank is blamed for a
     *  missed deadline. */
    template <typename Group>
    [[nodiscard]] __device__ bool wait(Group, int rank, uint64_t *flag, uint64_t value) const
    {
        return detail::pgas::wait<Group>(description.view, flag, value, rank);
    }

private:
    detail::pgas_shared_block description = {};

    __device__ size_t offset_of(const void *place) const
    {
        return size_t(static_cast<const char *>(place) - description.memory);
    }
};

} // namespace PENNA_DEVICE_LAYOUT
} // namespace penna

#endif
