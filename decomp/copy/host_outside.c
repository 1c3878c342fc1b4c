/* The search for points outside a box, on the host. Few are, so it tests a block of them at a time, in
 * vectors, and looks at single points only where that fails. */
#include "decomp/copy/host.h"
#include "decomp/platform/threads.h"
#include "pgas/base/shares.h"

#include <string.h>

enum {
    VECTOR_BYTES = 16,
    BLOCK_BYTES = 3 * CACHE_LINE, /* of positions that are side by side; of each array, otherwise a third */
    BLOCK_VECTORS = BLOCK_BYTES / VECTOR_BYTES,
    PREFETCH_BYTES = 4096,
    MOST_SHARES = 64
};

typedef float floats __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef int64_t mask __attribute__((vector_size(VECTOR_BYTES)));

struct search {
    const struct outside_search *run;
    int shares;
    uint32_t *counts; /* that each share has found */

    /* A block is three cache lines: one after another, or one of each array. */
    int64_t block_points; /* 0 if the positions lie in neither way */
    const char *lines[3];
    int64_t line_stride;
    char low[BLOCK_BYTES]; /* the bounds of each number in it */
    char high[BLOCK_BYTES];
};

static void describe_blocks(struct search *search)
{
    const struct outside_search *run = search->run;
    const int64_t bytes = (int64_t)pgas_number_bytes(run->number);
    const int64_t line_numbers = CACHE_LINE / bytes;

    if (run->stride != 1 && run->stride != 3)
        return;
    search->block_points = line_numbers;
    search->line_stride = run->stride * CACHE_LINE;
    for (int line = 0; line < 3; line++)
        search->lines[line] =
            run->stride == 1 ? run->coordinates[line] : (const char *)run->coordinates[0] + line * CACHE_LINE;
    for (int64_t i = 0; i < 3 * line_numbers; i++) {
        const int64_t axis = run->stride == 1 ? i / line_numbers : i % 3;
        const float narrow[] = {(float)run->low[axis], (float)run->high[axis]};
        const bool is_float = run->number == PGAS_FLOAT;

        memcpy(search->low + i * bytes, is_float ? (const void *)&narrow[0] : &run->low[axis], (size_t)bytes);
        memcpy(search->high + i * bytes, is_float ? (const void *)&narrow[1] : &run->high[axis],
               (size_t)bytes);
    }
}

static inline __attribute__((always_inline)) bool block_is_inside(const struct search *search, int64_t block,
                                                                  bool is_float)
{
    mask inside = {-1, -1};

#pragma GCC unroll 12
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const int at = i * VECTOR_BYTES;
        const char *x = search->lines[at / CACHE_LINE] + block * search->line_stride + at % CACHE_LINE;
        const char *low = search->low + at;
        const char *high = search->high + at;

        if (at % CACHE_LINE == 0)
            __builtin_prefetch((const void *)((uintptr_t)x + PREFETCH_BYTES), 0, 2);
        if (is_float)
            inside &= (mask)(*(const floats *)x >= *(const floats *)low) &
                      (mask)(*(const floats *)x < *(const floats *)high);
        else
            inside &= (mask)(*(const doubles *)x >= *(const doubles *)low) &
                      (mask)(*(const doubles *)x < *(const doubles *)high);
    }
    return (inside[0] & inside[1]) == -1;
}

static uint32_t *find_each(const struct outside_search *run, int64_t first, int64_t end, uint32_t *found)
{
    for (int64_t point = first; point < end; point++) {
        *found = (uint32_t)point;
        found += is_outside(run, point);
    }
    return found;
}

static int64_t share_start(const struct search *search, int64_t share)
{
    const int64_t count = search->run->count;

    return min64(count, round_up(count * share / search->shares, max64(1, search->block_points)));
}

/** A share lists its indices from the place of its own first point on. */
static void search_share(const void *data, int thread, int64_t share)
{
    const struct search *search = data;
    const struct outside_search *run = search->run;
    const int64_t points = search->block_points;
    const int64_t end = share_start(search, share + 1);
    int64_t first = share_start(search, share);
    uint32_t *const start = run->found + 1 + first;
    uint32_t *found = start;

    (void)thread;
    for (int64_t block = points ? first / points : 0; points && first + points <= end;
         block++, first += points)
        if (!(run->number == PGAS_FLOAT ? block_is_inside(search, block, true)
                                        : block_is_inside(search, block, false)))
            found = find_each(run, first, first + points, found);
    search->counts[share] = (uint32_t)(find_each(run, first, end, found) - start);
}

penna_status host_find_outside(const struct outside_search *run, void *stream)
{
    const int64_t bytes = run->count * 3 * (int64_t)pgas_number_bytes(run->number);
    uint32_t counts[MOST_SHARES];
    struct search search = {run, (int)min64(MOST_SHARES, pgas_shares(run->threads, bytes)), counts,
                            .block_points = 0};

    (void)stream;
    describe_blocks(&search);
    threads_parallel_for(run->threads, search.shares, search_share, &search);
    for (int share = 0; share < search.shares; share++) {
        memmove(run->found + 1 + run->found[0], run->found + 1 + share_start(&search, share),
                counts[share] * sizeof *run->found);
        run->found[0] += counts[share];
    }
    return PENNA_OK;
}
