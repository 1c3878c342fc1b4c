/* Copies and sums by index on the host. Each loop is compiled for the usual sizes of a cell. */
#include "decomp/copy/host.h"
#include "decomp/platform/threads.h"
#include "pgas/base/shares.h"

#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

/** Entries of one range, for one field. */
struct span {
    const char *source;
    char *target;
    const uint32_t *from;
    const uint32_t *to;
    int64_t first;
    int64_t end;
    int64_t offset;
    double shift[3];
};

/** Copies a cell of so many @p bytes, whose first numbers, of @p unit bytes each, may be @p shifted. */
SPECIALISED void copy_cell(char *restrict to, const char *restrict from, const double shift[3], int64_t bytes,
                           int64_t unit, int64_t shifted)
{
    for (int64_t axis = 0; axis < shifted; axis++) {
        if (unit == sizeof(double))
            ((double *)to)[axis] = ((const double *)from)[axis] + shift[axis];
        else
            ((float *)to)[axis] = ((const float *)from)[axis] + (float)shift[axis];
    }
    memcpy(to + shifted * unit, from + shifted * unit, (size_t)(bytes - shifted * unit));
}

SPECIALISED void copy_cells(const struct span span, int64_t bytes, int64_t unit, int64_t shifted)
{
    if (span.from && !span.to) {
        char *to = span.target + (span.first + span.offset) * bytes;

#pragma GCC unroll 4
        for (int64_t i = span.first; i < span.end; i++, to += bytes)
            copy_cell(to, span.source + span.from[i] * bytes, span.shift, bytes, unit, shifted);
        return;
    }
    for (int64_t i = span.first; i < span.end; i++)
        copy_cell(span.target + ((span.to ? span.to[i] : i) + span.offset) * bytes,
                  span.source + (span.from ? span.from[i] : i) * bytes, span.shift, bytes, unit, shifted);
}

static void copy_plain(const struct span *span, int64_t bytes)
{
    if (!span->from && !span->to)
        memcpy(span->target + (span->first + span->offset) * bytes, span->source + span->first * bytes,
               (size_t)((span->end - span->first) * bytes));
    else if (bytes == 4)
        copy_cells(*span, 4, 0, 0);
    else if (bytes == 8)
        copy_cells(*span, 8, 0, 0);
    else if (bytes == 12)
        copy_cells(*span, 12, 0, 0);
    else if (bytes == 16)
        copy_cells(*span, 16, 0, 0);
    else if (bytes == 24)
        copy_cells(*span, 24, 0, 0);
    else
        copy_cells(*span, bytes, 0, 0);
}

static void copy_shifted(const struct span *span, int64_t bytes, int64_t unit, int64_t shifted)
{
    if (bytes == 12 && shifted == 3)
        copy_cells(*span, 12, sizeof(float), 3);
    else if (bytes == 24 && unit == sizeof(double) && shifted == 3)
        copy_cells(*span, 24, sizeof(double), 3);
    else if (bytes == unit && unit == sizeof(float))
        copy_cells(*span, sizeof(float), sizeof(float), 1);
    else if (bytes == unit)
        copy_cells(*span, sizeof(double), sizeof(double), 1);
    else
        copy_cells(*span, bytes, unit, shifted);
}

static void copy_range(const struct indexed_copy *run, const struct index_range *range, int field,
                       int64_t first, int64_t end)
{
    const int64_t units = run->cell_bytes / run->unit;
    const int64_t shifted = range->is_shifted ? min64(units, 3 - field * units) : 0;
    struct span span = {
        .source = run->from[field],
        .target = run->peer_arrays ? run->peer_arrays[field * run->links + range->link] : run->to[field],
        .from = run->table.from,
        .to = run->table.to,
        .first = first,
        .end = end,
        .offset = range->offset,
    };

    if (span.to && range->is_consecutive) {
        span.offset += span.to[first] - first;
        span.to = NULL;
    }
    for (int64_t i = 0; i < shifted; i++)
        span.shift[i] = range->shift[field * units + i];
    if (shifted > 0)
        copy_shifted(&span, run->cell_bytes, run->unit, shifted);
    else
        copy_plain(&span, run->cell_bytes);
}

struct shared {
    const void *run;
    int shares;
};

static void copy_share(const void *data, int thread, int64_t share)
{
    const struct shared *shared = data;
    const struct indexed_copy *run = shared->run;
    const struct index_range whole = {.end = run->table.count};
    const int64_t end = run->table.count * (share + 1) / shared->shares;
    int64_t first = run->table.count * share / shared->shares;
    const struct index_range *range =
        run->table.range_count > 0 ? index_range_of(&run->table, first) : &whole;

    (void)thread;
    for (; first<end; first = range->end, range += run->table.range_count> 0)
        for (int field = 0; field < run->fields; field++)
            copy_range(run, range, field, first, min64(end, range->end));
}

static penna_status host_copy_indexed(const struct indexed_copy *run, void *stream)
{
    const struct shared shared = {
        run, pgas_shares(run->threads, run->table.count * run->cell_bytes * run->fields)};

    (void)stream;
    threads_parallel_for(run->threads, shared.shares, copy_share, &shared);
    return PENNA_OK;
}

SPECIALISED void sum_cells(const struct indexed_sums *run, enum pgas_number number, int field, int64_t first,
                           int64_t end)
{
    for (int64_t entry = first; entry < end; entry++)
        for (int64_t component = 0; component < run->numbers; component++)
            indexed_sum(run, number, field, entry, component);
}

static void sum_share(const void *data, int thread, int64_t share)
{
    const struct shared *shared = data;
    const struct indexed_sums *run = shared->run;
    const int64_t bytes = run->numbers * (int64_t)pgas_number_bytes(run->number);
    const int64_t first = run->table.count * share / shared->shares;
    const int64_t end = run->table.count * (share + 1) / shared->shares;
    const int64_t first_zeroed = run->zeroed * share / shared->shares;
    const int64_t zeroed = run->zeroed * (share + 1) / shared->shares - first_zeroed;

    (void)thread;
    for (int field = 0; field < run->fields; field++) {
        if (run->number == PGAS_FLOAT)
            sum_cells(run, PGAS_FLOAT, field, first, end);
        else if (run->number == PGAS_DOUBLE)
            sum_cells(run, PGAS_DOUBLE, field, first, end);
        else
            sum_cells(run, run->number, field, first, end);
        memset((char *)run->arrays[field] + (run->first_zeroed + first_zeroed) * bytes, 0,
               (size_t)(zeroed * bytes));
    }
}

static penna_status host_add_indexed(const struct indexed_sums *run, void *stream)
{
    const int64_t bytes = indexed_sums_numbers(run) * (int64_t)pgas_number_bytes(run->number) * run->fields;
    const struct shared shared = {run, pgas_shares(run->threads, bytes)};

    (void)stream;
    threads_parallel_for(run->threads, shared.shares, sum_share, &shared);
    return PENNA_OK;
}

const struct index_kernels index_kernels_host = {
    .copy = host_copy_indexed,
    .add = host_add_indexed,
    .find_outside = host_find_outside,
};
