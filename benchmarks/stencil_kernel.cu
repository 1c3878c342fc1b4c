#include "benchmarks/stencil_kernel.h"

#include "pgas/device/launch.cuh"

#include <penna_device.cuh>

namespace
{

constexpr int COLUMN = 4; // cells along z that a thread takes together

__device__ int element_at(const stencil &stencil, int x, int y, int z)
{
    return x + 1 + (y + 1) * stencil.stride[1] + (z + 1) * stencil.stride[2];
}

__device__ double sum_around(const stencil &stencil, int element)
{
    const double *cell = stencil.in + element;

    return cell[0] + cell[-1] + cell[1] + cell[-stencil.stride[1]] + cell[stencil.stride[1]] +
           cell[-stencil.stride[2]] + cell[stencil.stride[2]];
}

__host__ __device__ unsigned count_columns(const stencil &stencil, int margin)
{
    return stencil.extent[0] * stencil.extent[1] * ((stencil.extent[2] - 2 * margin + COLUMN - 1) / COLUMN);
}

/** Leaves out the cells within that @p margin of a side. */
__device__ void update_column(const stencil &stencil, unsigned column, int margin)
{
    const int x = column % stencil.extent[0];
    const int y = column / stencil.extent[0] % stencil.extent[1];
    const int z = column / stencil.extent[0] / stencil.extent[1] * COLUMN + margin;
    const int element = element_at(stencil, x, y, z);
    const int cells = stencil.extent[2] - margin - z;
    double sums[COLUMN];

    if (min(x, y) < margin || x >= stencil.extent[0] - margin || y >= stencil.extent[1] - margin)
        return;
#pragma unroll
    for (int k = 0; k < COLUMN; k++)
        sums[k] = sum_around(stencil, element + min(k, cells - 1) * stencil.stride[2]);
#pragma unroll
    for (int k = 0; k < COLUMN; k++)
        if (k < cells)
            stencil.out[element + k * stencil.stride[2]] = sums[k];
}

__global__ void stencil_kernel(const __grid_constant__ stencil stencil)
{
    if (pgas::item_of_thread() < count_columns(stencil, 0))
        update_column(stencil, unsigned(pgas::item_of_thread()), 0);
}

/** The element of one of the cells at a side. Those at an edge are counted more than once. */
__device__ int element_at_side(const stencil &stencil, unsigned number)
{
    const int *extent = stencil.extent;
    const unsigned z_sides = 2 * extent[0] * extent[1];
    const unsigned y_sides = 2 * extent[0] * extent[2];

    if (number < z_sides)
        return element_at(stencil, number % extent[0], number / extent[0] / 2,
                          number / extent[0] % 2 * (extent[2] - 1));
    number -= z_sides;
    if (number < y_sides)
        return element_at(stencil, number % extent[0], number / extent[0] % 2 * (extent[1] - 1),
                          number / extent[0] / 2);
    number -= y_sides;
    return element_at(stencil, number % 2 * (extent[0] - 1), number / 2 % extent[1], number / 2 / extent[1]);
}

constexpr int THREADS_WITH_HALO = 1024;

__global__ void __launch_bounds__(THREADS_WITH_HALO)
    stencil_with_halo_kernel(const __grid_constant__ penna::Exchange exchange,
                             const __grid_constant__ stencil stencil)
{
    const int *extent = stencil.extent;
    const unsigned at_sides = 2 * (extent[0] * extent[1] + extent[0] * extent[2] + extent[1] * extent[2]);
    const penna::Started halo = exchange.start();
    const auto threads = unsigned(halo.threads());

    if (!halo)
        return;
    for (auto column = unsigned(halo.thread()); column < count_columns(stencil, 1); column += threads)
        update_column(stencil, column, 1);
    if (!halo.wait())
        return;
    for (auto number = unsigned(halo.thread()); number < at_sides; number += 2 * threads) {
        const int elements[] = {element_at_side(stencil, number),
                                element_at_side(stencil, min(number + threads, at_sides - 1))};
        const double sums[] = {sum_around(stencil, elements[0]), sum_around(stencil, elements[1])};

        stencil.out[elements[0]] = sums[0];
        if (number + threads < at_sides)
            stencil.out[elements[1]] = sums[1];
    }
}

} // namespace

const char *stencil_launch(const stencil *stencil, void *stream)
{
    const cudaError_t error = pgas::launch_for_each(stencil_kernel, count_columns(*stencil, 0), 1,
                                                    static_cast<cudaStream_t>(stream), *stencil);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

penna_status stencil_launch_with_halo(const stencil *stencil, penna_plan *halo, void *stream)
{
    void *const arrays[] = {stencil->in};

    return penna::Launch{static_cast<cudaStream_t>(stream), THREADS_WITH_HALO}.halo(
        halo, 1, arrays, stencil_with_halo_kernel, *stencil);
}
