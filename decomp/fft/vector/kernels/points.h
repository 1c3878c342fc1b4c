/* Transposes between a group's buffers, one for each field, and the values of each point side by side. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_POINTS_H
#define DECOMP_FFT_VECTOR_KERNELS_POINTS_H

#include "decomp/fft/vector/kernels/lanes.h"

/** As many numbers of each point as there are lanes, from the @p first. */
INLINE void move_numbers(bool gathers, const struct point_transfer *t, int first)
{
    const int count = t->fields * t->parts - first;
    const int64_t step = t->parts;
    const int64_t pitch = t->point_stride / VECTOR_BYTES;
    const real scale = (real)t->scale;
    vector *points = (vector *)t->points + first / LANES;
    vector *buffers[LANES];
    vector rows[LANES];

    UNROLLED for (int i = 0; i < LANES; i++)
    {
        const int number = first + (i < count ? i : 0);

        buffers[i] = (vector *)(t->buffer + (number >> (step - 1)) * t->field_stride) + (number & (step - 1));
    }
    for (int64_t at = 0, end = t->cells * step; at < end; at += step, points += LANES * pitch) {
        UNROLLED for (int i = 0; i < LANES; i++)
        {
            rows[i] = gathers ? buffers[i][at] * scale : points[i * pitch];
        }
        transpose(rows);
        UNROLLED for (int i = 0; i < LANES; i++)
        {
            if (gathers)
                points[i * pitch] = rows[i];
            else if (i < count)
                buffers[i][at] = rows[i];
        }
    }
}

static void gather_points(const struct point_transfer *transfer)
{
    for (int first = 0; first < transfer->fields * transfer->parts; first += LANES)
        move_numbers(true, transfer, first);
}

static void scatter_points(const struct point_transfer *transfer)
{
    for (int first = 0; first < transfer->fields * transfer->parts; first += LANES)
        move_numbers(false, transfer, first);
}

#endif
