/* Transposing squares of cells in vector registers, for the file of each x86 instruction set to include.
 *
 * That file first defines `vector`, load(), store(), store_past_cache() and zip(), which interleaves the
 * cells of two vectors. Zipping each of n rows with the one n/2 further on, log2(n) times, transposes
 * them. It also defines load_as_floats() and load_as_doubles(), which give a whole vector, and
 * store_as_floats(), which takes one. */
#ifndef DECOMP_COPY_X86_TRANSPOSE_H
#define DECOMP_COPY_X86_TRANSPOSE_H

#include "decomp/copy/host.h"

__attribute__((always_inline)) static inline void
transpose_square(int cell, bool narrows, char *to, int64_t to_stride, const char *from, int64_t from_stride)
{
    const int n = (int)sizeof(vector) / cell;
    vector rows[sizeof(vector) / 4];
    vector zipped[sizeof(vector) / 4];

#pragma GCC unroll 16
    for (int i = 0; i < n; i++)
        rows[i] = load(from + i * from_stride);
#pragma GCC unroll 4
    for (int pass = 0; pass < __builtin_ctz((unsigned)n); pass++) {
#pragma GCC unroll 8
        for (int i = 0; i < n; i += 2)
            zip(rows[i / 2], rows[(i + n) / 2], cell, &zipped[i], &zipped[i + 1]);
#pragma GCC unroll 16
        for (int i = 0; i < n; i++)
            rows[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < n; i++) {
        if (narrows)
            store_as_floats(to + i * to_stride, rows[i]);
        else
            store(to + i * to_stride, rows[i]);
    }
}

__attribute__((always_inline)) static inline void transpose_all(int cell, bool narrows, char *to,
                                                                int64_t to_stride, const char *from,
                                                                int64_t from_stride, int64_t n0, int64_t n1,
                                                                int64_t ahead)
{
    const int64_t n = (int64_t)sizeof(vector) / cell;

    for (int64_t j = 0; j < n1; j += n) {
        const int64_t next_rows = j + n < n1 ? n * to_stride : 0;

        for (int64_t i = 0; i < n0; i += n) {
            const char *source = from + i * from_stride + j * cell;
            char *target = to + j * to_stride + i * (narrows ? cell / 2 : cell);

            /* Between the squares, since a burst of prefetches waits for memory as loads would. */
            for (int64_t row = 0; row < n; row++) {
                _mm_prefetch(source + row * from_stride + ahead, _MM_HINT_T1);
                _mm_prefetch(target + row * to_stride + next_rows, _MM_HINT_T0);
            }
            transpose_square(cell, narrows, target, to_stride, source, from_stride);
        }
    }
}

static void transpose4(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t n0,
                       int64_t n1, int64_t ahead)
{
    transpose_all(4, false, to, to_stride, from, from_stride, n0, n1, ahead);
}

static void transpose8(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t n0,
                       int64_t n1, int64_t ahead)
{
    transpose_all(8, false, to, to_stride, from, from_stride, n0, n1, ahead);
}

static void transpose16(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t n0,
                        int64_t n1, int64_t ahead)
{
    transpose_all(16, false, to, to_stride, from, from_stride, n0, n1, ahead);
}

static void transpose8_to_floats(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                                 int64_t n0, int64_t n1, int64_t ahead)
{
    transpose_all(8, true, to, to_stride, from, from_stride, n0, n1, ahead);
}

static void transpose16_to_floats(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                                  int64_t n0, int64_t n1, int64_t ahead)
{
    transpose_all(16, true, to, to_stride, from, from_stride, n0, n1, ahead);
}

static void stream(char *to, const char *from, int64_t bytes)
{
    for (int64_t i = 0; i < bytes; i += (int64_t)sizeof(vector))
        store_past_cache(to + i, load(from + i));
}

static inline void store_by(bool streaming, char *to, vector value)
{
    if (streaming)
        store_past_cache(to, value);
    else
        store(to, value);
}

static void to_floats(char *to, const char *from, int64_t lines, bool streaming)
{
    for (int64_t i = 0; i < lines * CACHE_LINE; i += (int64_t)sizeof(vector))
        store_by(streaming, to + i, load_as_floats(from + 2 * i));
}

static void to_doubles(char *to, const char *from, int64_t lines, bool streaming)
{
    for (int64_t i = 0; i < lines * CACHE_LINE / 2; i += (int64_t)sizeof(vector) / 2)
        store_by(streaming, to + 2 * i, load_as_doubles(from + i));
}

static void fence(void)
{
    _mm_sfence();
}

#define X86_KERNELS                                                                                      \
    {                                                                                                    \
        transpose4, transpose8, transpose16, stream, fence, to_floats, to_doubles, transpose8_to_floats, \
            transpose16_to_floats                                                                        \
    }

#endif
