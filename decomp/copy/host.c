/* The tuned host copy, in portable C. The files for each instruction set replace its innermost loops. */
#include "decomp/copy/host.h"

#include "decomp/copy/host_numbers.h"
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

/** Inlined with a constant count of @p numbers, a run becomes one load, one conversion and one store. */
static inline void convert_line_of(enum conversion conversion, int64_t numbers, char *to, int64_t to_stride,
                                   const char *from, int64_t from_stride, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        convert_numbers(conversion, to + i * to_stride, from + i * from_stride, numbers);
}

__attribute__((always_inline)) static inline void convert_run(host_converter *converter,
                                                              enum conversion conversion, int64_t numbers,
                                                              char *to, const char *from, bool streaming)
{
    const int64_t from_size = conversion == CONVERT_TO_FLOAT ? sizeof(double) : sizeof(float);
    const int64_t to_size = conversion == CONVERT_TO_FLOAT ? sizeof(float) : sizeof(double);
    const bool streams =
        streaming && numbers * to_size >= SHORTEST_STREAMED_ROW && (uintptr_t)to % (uintptr_t)to_size == 0;
    const int64_t head = streams ? (int64_t)(-(uintptr_t)to % CACHE_LINE) / to_size : 0;
    const int64_t lines = (numbers - head) * to_size / CACHE_LINE;
    const int64_t done = head + lines * CACHE_LINE / to_size;

    convert_numbers(conversion, to, from, head);
    converter(to + head * to_size, from + head * from_size, lines, streams);
    convert_numbers(conversion, to + done * to_size, from + done * from_size, numbers - done);
}

/** Inlined for each @p conversion. */
__attribute__((always_inline)) static inline void
convert_line_by(host_converter *converter, enum conversion conversion, int64_t numbers, char *to,
                int64_t to_stride, const char *from, int64_t from_stride, int64_t count, bool streaming)
{
    if (numbers == 1)
        convert_line_of(conversion, 1, to, to_stride, from, from_stride, count);
    else if (numbers == 2)
        convert_line_of(conversion, 2, to, to_stride, from, from_stride, count);
    else if (!converter || numbers < CACHE_LINE / (int64_t)sizeof(float))
        convert_line_of(conversion, numbers, to, to_stride, from, from_stride, count);
    else
        for (int64_t i = 0; i < count; i++)
            convert_run(converter, conversion, numbers, to + i * to_stride, from + i * from_stride,
                        streaming);
}

/** @p run is in bytes of doubles. */
static void convert_line(const struct host_kernels *kernels, enum conversion conversion, int64_t run,
                         char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t count,
                         bool streaming)
{
    const int64_t numbers = run / (int64_t)sizeof(double);

    if (conversion == CONVERT_TO_FLOAT)
        convert_line_by(kernels->to_floats, CONVERT_TO_FLOAT, numbers, to, to_stride, from, from_stride,
                        count, streaming);
    else
        convert_line_by(kernels->to_doubles, CONVERT_TO_DOUBLE, numbers, to, to_stride, from, from_stride,
                        count, streaming);
}

static void copy_rows(const struct host_kernels *kernels, const struct copy_box *box, const char *from,
                      char *to, bool streaming)
{
    for (int64_t j = 0; j < box->extent[1]; j++) {
        const char *source = from + j * box->from.stride[1];
        char *target = to + j * box->to.stride[1];

        if (box->conversion != CONVERT_NOTHING)
            convert_line(kernels, box->conversion, box->run, target, box->to.stride[0], source,
                         box->from.stride[0], box->extent[0], streaming);
        else if (streaming && box->run >= SHORTEST_STREAMED_ROW)
            stream_line(kernels, box->run, target, box->to.stride[0], source, box->from.stride[0],
                        box->extent[0]);
        else
            copy_line(box->run, target, box->to.stride[0], source, box->from.stride[0], box->extent[0]);
    }
}

/** A host_transposer for the cells of any @p box, and any counts. */
static void transpose(const struct host_kernels *kernels, const struct copy_box *box, char *to,
                      int64_t to_stride, const char *from, int64_t from_stride, int64_t n0, int64_t n1,
                      int64_t ahead)
{
    const bool narrows = box->conversion == CONVERT_TO_FLOAT;
    const int64_t cell = box->run;
    const int64_t to_cell = copy_target_bytes(box, cell);
    host_transposer *transposer = NULL;
    int64_t whole0 = 0;
    int64_t whole1 = 0;

    if (cell == 4)
        transposer = kernels->transpose4;
    else if (cell == 8)
        transposer = narrows ? kernels->transpose8_to_floats : kernels->transpose8;
    else if (cell == 16)
        transposer = narrows ? kernels->transpose16_to_floats : kernels->transpose16;
    if (transposer) {
        whole0 = n0 - n0 % (CACHE_LINE / cell);
        whole1 = n1 - n1 % (CACHE_LINE / cell);
        transposer(to, to_stride, from, from_stride, whole0, whole1, ahead);
    }
    for (int64_t j = whole0 == n0 ? whole1 : 0; j < n1; j++) {
        const int64_t done = j < whole1 ? whole0 : 0;
        const char *source = from + done * from_stride + j * cell;
        char *target = to + j * to_stride + done * to_cell;

        if (narrows)
            convert_line(kernels, CONVERT_TO_FLOAT, cell, target, to_cell, source, from_stride, n0 - done,
                         false);
        else
            copy_line(cell, target, cell, source, from_stride, n0 - done);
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
    const int64_t to_cell = copy_target_bytes(box, cell);
    const int64_t from_stride = box->from.stride[0];
    const int64_t to_stride = box->to.stride[1];
    const bool unaligned = streaming && ((uintptr_t)to | (uintptr_t)to_stride) % CACHE_LINE;
    const int64_t row = unaligned ? UNALIGNED_ROW : SHORTEST_STREAMED_ROW;
    const int64_t side0 = row / to_cell;
    const int64_t side1 = copy_target_bytes(box, BLOCK_BYTES) / row;

    for (int64_t i = 0; i < box->extent[0]; i += side0) {
        for (int64_t j = 0; j < box->extent[1]; j += side1) {
            const int64_t n0 = min64(side0, box->extent[0] - i);
            const int64_t n1 = min64(side1, box->extent[1] - j);
            const char *source = from + i * from_stride + j * cell;
            char *target = to + j * to_stride + i * to_cell;
            int64_t ahead = 0; /* to the next block */

            if (j + n1 < box->extent[1])
                ahead = n1 * cell;
            else if (i + n0 < box->extent[0])
                ahead = n0 * from_stride - j * cell;
            if (unaligned)
                prefetch_ends(n0 * to_cell, target, to_stride, n1);
            if (streaming) {
                transpose(kernels, box, block, n0 * to_cell, source, from_stride, n0, n1, ahead);
                stream_line(kernels, n0 * to_cell, target, to_stride, block, n0 * to_cell, n1);
            } else {
                transpose(kernels, box, target, to_stride, source, from_stride, n0, n1, ahead);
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
    .indexed = &index_kernels_host,
    .copy = portable_copy,
};
