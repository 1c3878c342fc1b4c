/* The tuned host copy, in portable C. The files for each instruction set replace its innermost loops. */
#include "decomp/copy/host.h"

#include "decomp/copy/host_share.h"

#include <string.h>

/* A permuting block reads and writes runs this long, and must fit in the first-level cache. */
enum { BLOCK_BYTES = 16 << 10, SHORTEST_STREAMED_ROW = 4 * CACHE_LINE };

/* An unaligned streamed row must fetch the cache line at each end. Longer rows have fewer ends. */
enum { UNALIGNED_ROW = 16 * CACHE_LINE };

/** Inlined with a constant @p run, the memcpy becomes one move. */
static inline void copy_line_of(size_t run, char *to, int64_t to_stride, const char *from,
                                int64_t from_stride, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, run);
}

static void copy_line(int64_t run, char *to, int64_t to_stride, const char *from, int64_t from_stride,
                      int64_t count)
{
    if (run == 4)
        copy_line_of(4, to, to_stride, from, from_stride, count);
    else if (run == 8)
        copy_line_of(8, to, to_stride, from, from_stride, count);
    else if (run == 16)
        copy_line_of(16, to, to_stride, from, from_stride, count);
    else
        copy_line_of((size_t)run, to, to_stride, from, from_stride, count);
}

static void stream_line(const struct host_kernels *kernels, int64_t run, char *to, int64_t to_stride,
                        const char *from, int64_t from_stride, int64_t count)
{
    for (int64_t i = 0; i < count; i++, to += to_stride, from += from_stride) {
        const int64_t head = min64(run, (int64_t)(-(uintptr_t)to % CACHE_LINE));
        const int64_t tail = (run - head) % CACHE_LINE;

        if (head)
            memcpy(to, from, (size_t)head);
        kernels->stream(to + head, from + head, run - head - tail);
        if (tail)
            memcpy(to + run - tail, from + run - tail, (size_t)tail);
    }
}

static void copy_rows(const struct host_kernels *kernels, const struct copy_box *box, const char *from,
                      char *to, bool streaming)
{
    for (int64_t j = 0; j < box->extent[1]; j++) {
        const char *source = from + j * box->from.stride[1];
        char *target = to + j * box->to.stride[1];

        if (streaming && box->run >= SHORTEST_STREAMED_ROW)
            stream_line(kernels, box->run, target, box->to.stride[0], source, box->from.stride[0],
                        box->extent[0]);
        else
            copy_line(box->run, target, box->to.stride[0], source, box->from.stride[0], box->extent[0]);
    }
}

/** A host_transposer for any cell and counts. */
static void transpose(const struct host_kernels *kernels, int64_t cell, char *to, int64_t to_stride,
                      const char *from, int64_t from_stride, int64_t n0, int64_t n1, int64_t ahead)
{
    host_transposer *transposer = NULL;
    int64_t whole0 = 0;
    int64_t whole1 = 0;

    if (cell == 4)
        transposer = kernels->transpose4;
    else if (cell == 8)
        transposer = kernels->transpose8;
    else if (cell == 16)
        transposer = kernels->transpose16;
    if (transposer) {
        whole0 = n0 - n0 % (CACHE_LINE / cell);
        whole1 = n1 - n1 % (CACHE_LINE / cell);
        transposer(to, to_stride, from, from_stride, whole0, whole1, ahead);
    }
    for (int64_t j = whole0 == n0 ? whole1 : 0; j < n1; j++) {
        const int64_t done = j < whole1 ? whole0 : 0;

        copy_line(cell, to + j * to_stride + done * cell, cell, from + done * from_stride + j * cell,
                  from_stride, n0 - done);
    }
}

static void prefetch_ends(int64_t run, const char *rows, int64_t stride, int64_t count)
{
    for (int64_t i = 0; i < count; i++, rows += stride) {
        if ((uintptr_t)rows % CACHE_LINE)
            __builtin_prefetch(rows, 1);
        if ((uintptr_t)(rows + run) % CACHE_LINE)
            __builtin_prefetch(rows + run, 1);
    }
}

static void copy_transposed(const struct host_kernels *kernels, const struct copy_box *box, const char *from,
                            char *to, bool streaming)
{
    _Alignas(CACHE_LINE) char block[BLOCK_BYTES];
    const int64_t cell = box->run;
    const int64_t from_stride = box->from.stride[0];
    const int64_t to_stride = box->to.stride[1];
    const bool unaligned = streaming && ((uintptr_t)to | (uintptr_t)to_stride) % CACHE_LINE;
    const int64_t row = unaligned ? UNALIGNED_ROW : SHORTEST_STREAMED_ROW;
    const int64_t side0 = row / cell;
    const int64_t side1 = BLOCK_BYTES / row;

    for (int64_t i = 0; i < box->extent[0]; i += side0) {
        for (int64_t j = 0; j < box->extent[1]; j += side1) {
            const int64_t n0 = min64(side0, box->extent[0] - i);
            const int64_t n1 = min64(side1, box->extent[1] - j);
            const char *source = from + i * from_stride + j * cell;
            char *target = to + j * to_stride + i * cell;
            int64_t ahead = 0; /* to the next block */

            if (j + n1 < box->extent[1])
                ahead = n1 * cell;
            else if (i + n0 < box->extent[0])
                ahead = n0 * from_stride - j * cell;
            if (unaligned)
                prefetch_ends(n0 * cell, target, to_stride, n1);
            if (streaming) {
                transpose(kernels, cell, block, n0 * cell, source, from_stride, n0, n1, ahead);
                stream_line(kernels, n0 * cell, target, to_stride, block, n0 * cell, n1);
            } else {
                transpose(kernels, cell, target, to_stride, source, from_stride, n0, n1, ahead);
            }
        }
    }
}

void host_copy_blocked(const struct host_kernels *kernels, const struct copy_box *box, const char *from,
                       char *to, bool streaming)
{
    const bool transposes = host_transposes(box);

    streaming = streaming && kernels->stream;
    for (int64_t k = 0; k < box->extent[2]; k++)
        (transposes ? copy_transposed : copy_rows)(kernels, box,
                                                   from + box->from.offset + k * box->from.stride[2],
                                                   to + box->to.offset + k * box->to.stride[2], streaming);
    if (streaming)
        kernels->fence();
}

static struct box_ends locate_field(const void *data, const struct copy_box *box, int field)
{
    const struct copy_run *run = data;

    (void)box;
    return (struct box_ends){run->from[field], run->to[field]};
}

penna_status host_run(const struct copy_list *list, const struct copy_run *run)
{
    const struct copy_section *section = &list->sections[run->section];
    const struct section_copy copy = {
        .list = list,
        .section = section,
        .fields = run->fields,
        .streaming = host_should_stream(section->bytes * run->fields),
        .locate = locate_field,
        .data = run,
    };

    host_copy_section(&copy);
    return PENNA_OK;
}

static void portable_copy(const struct copy_box *box, const char *from, char *to, bool streaming)
{
    static const struct host_kernels none;

    host_copy_blocked(&none, box, from, to, streaming);
}

const struct copy_engine copy_engine_portable = {
    .name = "portable",
    .needs = "nothing: cache blocking in C",
    .run = host_run,
    .add = host_add,
    .copy = portable_copy,
};
