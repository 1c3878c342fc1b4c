/* Loads and stores between an array and the buffers of some groups. They go *across* the lines if those are
 * neighbours in memory, and *along* them, with transposes, if a line's cells are. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_ACCESS_H
#define DECOMP_FFT_VECTOR_KERNELS_ACCESS_H

#include "decomp/copy/host.h"
#include "decomp/fft/vector/kernels/lanes.h"

enum access { LOAD, STORE, STREAM };

enum { PREFETCHED_BYTES = 2048 }; /* ahead of the loads or stores */

INLINE lane_mask mask_within(int64_t first, int64_t end)
{
    return mask_of((int)min64(max64(first, 0), LANES), (int)min64(max64(end, 0), LANES));
}

INLINE void store_as(enum access access, char *to, vector value, const lane_mask *mask)
{
    if (mask)
        store_masked(to, value, *mask);
    else if (access == STREAM)
        store_non_temporal(to, value);
    else
        store(to, value);
}

/** One cell of each line of a group. */
INLINE void move_cells(enum access access, int parts, char *cells, vector *buffer, real scale,
                       const lane_mask *masks)
{
    if (access == LOAD) {
        const vector low = masks ? load_masked(cells, masks[0]) : load(cells);

        if (parts == 1) {
            buffer[0] = low;
            return;
        }
        const vector high = masks ? load_masked(cells + VECTOR_BYTES, masks[1]) : load(cells + VECTOR_BYTES);
        buffer[0] = SHUFFLE(low, high, PART, 0);
        buffer[1] = SHUFFLE(low, high, PART, 1);
    } else if (parts == 1) {
        store_as(access, cells, buffer[0] * scale, masks);
    } else {
        const vector re = buffer[0] * scale;
        const vector im = buffer[1] * scale;

        store_as(access, cells, SHUFFLE(re, im, INTERLEAVED, 0), masks);
        store_as(access, cells + VECTOR_BYTES, SHUFFLE(re, im, INTERLEAVED, 1), masks ? masks + 1 : NULL);
    }
}

INLINE void move_groups(enum access access, int parts, const struct transfer *t, int64_t first, int64_t count,
                        const lane_mask *masks)
{
    const int64_t run = parts * VECTOR_BYTES;
    const int64_t ahead = t->is_far ? divide_up(PREFETCHED_BYTES, count * run) * t->cell_stride : 0;
    const struct transfer own = *t; /* which no store can alias */

    for (int64_t i = 0; i < own.cells; i++) {
        char *cells = own.array + first * run + i * own.cell_stride;
        char *buffer = own.buffer + first * own.buffer_stride + i * run;

        for (int64_t group = 0; group < count; group++, cells += run, buffer += own.buffer_stride) {
            for (int64_t line = 0; line < run && ahead != 0 && access != STREAM; line += CACHE_LINE)
                __builtin_prefetch(cells + ahead + line, 0, 2);
            move_cells(access, parts, cells, (vector *)buffer, (real)own.scale, masks);
        }
    }
}

INLINE void move_partial_group(enum access access, int parts, const struct transfer *t, int64_t group)
{
    const int64_t first = (t->first_line - group * LANES) * parts;
    const int64_t end = (t->end_line - group * LANES) * parts;
    const lane_mask masks[] = {mask_within(first, end), mask_within(first - LANES, end - LANES)};

    move_groups(access, parts, t, group, 1, masks);
}

INLINE void move_across(enum access access, int parts, const struct transfer *t)
{
    const int64_t first = divide_up(t->first_line, LANES); /* of the whole groups */
    const int64_t end = t->end_line / LANES;
    const bool streams = t->streams && ((uintptr_t)t->array | (uintptr_t)t->cell_stride) % CACHE_LINE == 0;

    if (first < end && access == STORE && streams)
        move_groups(STREAM, parts, t, first, end - first, NULL);
    else if (first < end)
        move_groups(access, parts, t, first, end - first, NULL);
    for (int64_t group = t->first_line / LANES; group * LANES < t->end_line; group++)
        if (group < first || group >= end)
            move_partial_group(access, parts, t, group);
}

/** As many numbers of each line as there are lanes. Only the lanes from @p first to @p last have lines. */
INLINE void move_square(enum access access, char *numbers, int64_t stride, int first, int last,
                        vector *buffer, real scale, int count)
{
    const lane_mask mask = mask_of(0, count);
    vector rows[LANES];

    UNROLLED for (int i = 0; i < LANES; i++)
    {
        const char *row = numbers + (i < first ? first : i > last ? last : i) * stride;

        if (access == LOAD)
            rows[i] = count < LANES ? load_masked(row, mask) : load(row);
        else
            rows[i] = i < count ? buffer[i] * scale : zero;
    }
    transpose(rows);
    UNROLLED for (int i = 0; i < LANES; i++)
    {
        if (access == LOAD && i < count)
            buffer[i] = rows[i];
        else if (access != LOAD && i >= first && i <= last)
            store_as(access, numbers + i * stride, rows[i], count < LANES ? &mask : NULL);
    }
}

INLINE void move_along(enum access access, const struct transfer *t, int64_t group)
{
    const int first = (int)max64(t->first_line - group * LANES, 0);
    const int last = (int)min64(t->end_line - group * LANES, LANES) - 1;
    const int64_t numbers = t->cells * t->parts;
    const int64_t stride = t->line_stride;
    const real scale = (real)t->scale;
    const bool streams =
        access == STORE && t->streams && ((uintptr_t)t->array | (uintptr_t)stride) % CACHE_LINE == 0;
    char *lines = t->array + group * LANES * stride;
    vector *buffer = (vector *)(t->buffer + group * t->buffer_stride);
    int64_t i = 0;

    for (; i + LANES <= numbers && last - first == LANES - 1; i += LANES)
        if (streams)
            move_square(STREAM, lines + i * REAL_BYTES, stride, 0, LANES - 1, buffer + i, scale, LANES);
        else
            move_square(access, lines + i * REAL_BYTES, stride, 0, LANES - 1, buffer + i, scale, LANES);
    for (; i < numbers; i += LANES)
        move_square(access, lines + i * REAL_BYTES, stride, first, last, buffer + i, scale,
                    (int)min64(numbers - i, LANES));
}

/** For any strides. */
static void move_singly(enum access access, const struct transfer *t)
{
    for (int64_t group = t->first_line / LANES; group * LANES < t->end_line && access == LOAD; group++)
        memset(t->buffer + group * t->buffer_stride, 0, (size_t)(t->cells * t->parts) * VECTOR_BYTES);
    for (int64_t line = t->first_line; line < t->end_line; line++) {
        real *lane = (real *)(t->buffer + line / LANES * t->buffer_stride) + line % LANES;

        for (int64_t i = 0; i < t->cells; i++) {
            for (int part = 0; part < t->parts; part++, lane += LANES) {
                char *number = t->array + line * t->line_stride + i * t->cell_stride + part * REAL_BYTES;
                const real scaled = *lane * (real)t->scale;

                memcpy(access == LOAD ? (void *)lane : number, access == LOAD ? (void *)number : &scaled,
                       REAL_BYTES);
            }
        }
    }
}

INLINE void move_lines(enum access access, const struct transfer *t)
{
    const int64_t element = t->parts * REAL_BYTES;

    if (t->line_stride == element) {
        if (t->parts == 1)
            move_across(access, 1, t);
        else
            move_across(access, 2, t);
    } else if (t->cell_stride == element) {
        for (int64_t group = t->first_line / LANES; group * LANES < t->end_line; group++)
            move_along(access, t, group);
    } else {
        move_singly(access, t);
    }
}

static void load_lines(const struct transfer *transfer)
{
    move_lines(LOAD, transfer);
}

static void store_lines(const struct transfer *transfer)
{
    move_lines(STORE, transfer);
    if (transfer->streams)
        fence();
}

#endif
