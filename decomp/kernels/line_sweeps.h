/* REDUCE and FINISH of lines.h, as a GPU does them. A thread sweeps one real part of one line, in *chunks* of
 * rows whose loads are in flight together.
 *
 * The forward sweep is not stored. Only the value before each chunk is, as a *checkpoint*, and the way back
 * sweeps the chunk forward again from that. REDUCE leaves the checkpoints, with how each depends on the
 * separator before the segment. So a solve reads the array twice and writes it once, where the plain way
 * takes three and two. */
#ifndef DECOMP_KERNELS_LINE_SWEEPS_H
#define DECOMP_KERNELS_LINE_SWEEPS_H

#include "decomp/kernels/lines.h"

#ifdef __CUDA_ARCH__
#define FOR_CHUNK(r) _Pragma("unroll") for (int r = 0; r < CHUNK_ROWS; r++)
#else
#define FOR_CHUNK(r) for (int r = 0; r < CHUNK_ROWS; r++) // NOLINT(bugprone-macro-parentheses): a name
#endif

enum { CHUNK_ROWS = 16 };

/** Numbers along a line. */
struct line_numbers {
    const void *first;
    int64_t stride;
};

struct swept_line {
    bool is_float;
    struct line_numbers values;
    struct line_numbers lower;
    struct line_numbers upper;
    struct line_numbers inverse;
    int64_t first; /* row of the segment's interior */
    int64_t end;
    void *ends;
    int64_t end_at[2];
    double *checkpoints; /* as if the separator before were 0, */
    double *gains;       /* and their change for a change of 1 in that */
    int64_t lines;       /* from one chunk's to the next's, counting each real part */
};

struct chunk_of_rows {
    int64_t first;
    int rows; /* that exist. The others repeat the last, so that no load waits for a branch */
    double values[CHUNK_ROWS];
    double inverses[CHUNK_ROWS];
    double beside[CHUNK_ROWS]; /* the lower coefficients, or the upper ones */
};

/** For each field. */
PGAS_ANYWHERE int64_t sweep_threads(const struct line_table *table)
{
    return table->parts * table->extent[LINE_FAST] * table->extent[LINE_SLOW] * table->segments;
}

/** Of a field's checkpoints, and likewise of their gains. */
PGAS_ANYWHERE int64_t checkpoint_bytes(const struct line_table *table)
{
    return table->extent[LINE_ROW] / CHUNK_ROWS * table->parts * table->extent[LINE_FAST] *
           table->extent[LINE_SLOW] * (int64_t)sizeof(double);
}

/** A segment's first chunk needs none, so the rows of those that do are a chunk or more apart. */
SPECIALISED_ANYWHERE int64_t checkpoint_at(const struct swept_line *line, int64_t row)
{
    return (row / CHUNK_ROWS - 1) * line->lines;
}

SPECIALISED_ANYWHERE struct line_numbers numbers_from(const void *all, bool is_float, int64_t first,
                                                      int64_t stride)
{
    const struct line_numbers numbers = {(const char *)all + first * (is_float ? 4 : 8), stride};

    return numbers;
}

SPECIALISED_ANYWHERE struct swept_line swept_line_of(const struct line_run *run, bool is_float, int sharing,
                                                     int field, int64_t thread)
{
    const struct line_table *table = &run->table;
    const int64_t across = table->parts * table->extent[LINE_FAST];
    const int64_t part = thread & (table->parts - 1);
    const struct line_tile tile = {field, (int)(thread / across / table->extent[LINE_SLOW]),
                                   thread % across >> (table->parts - 1),
                                   thread / across % table->extent[LINE_SLOW], 1};
    const int64_t cell =
        table->first + tile.fast * table->stride[LINE_FAST] + tile.slow * table->stride[LINE_SLOW];
    const int64_t own =
        tile.fast * table->factor_stride[LINE_FAST] + tile.slow * table->factor_stride[LINE_SLOW];
    const int64_t step = table->factor_stride[LINE_ROW];
    const bool shares_sides = sharing < FACTORS_OWN;
    const bool shares_pivots = sharing < FACTORS_OWN_PIVOTS;
    const int64_t lines = across * table->extent[LINE_SLOW];
    const int64_t place = thread - tile.segment * lines;
    const struct swept_line line = {
        is_float,
        numbers_from(run->arrays[field], is_float, table->parts * cell + part,
                     table->parts * table->stride[LINE_ROW]),
        numbers_from(table->lower, is_float, shares_sides ? 0 : own, shares_sides ? 1 : step),
        numbers_from(table->upper, is_float, shares_sides ? 0 : own, shares_sides ? 1 : step),
        numbers_from(table->inverse, is_float, shares_pivots ? 0 : own, shares_pivots ? 1 : step),
        table->starts[tile.segment],
        table->starts[tile.segment + 1] - table->has_separators,
        run->ends[field],
        {tile_end(table, tile, 0) + part, tile_end(table, tile, 1) + part},
        (double *)((char *)run->ends[field] + run->checkpoint_offsets[0]) + place,
        (double *)((char *)run->ends[field] + run->checkpoint_offsets[1]) + place,
        lines};

    return line;
}

SPECIALISED_ANYWHERE void load_rows(const struct swept_line *line, struct line_numbers numbers,
                                    const struct chunk_of_rows *chunk, double loaded[CHUNK_ROWS])
{
    int64_t at = chunk->first * numbers.stride;

    FOR_CHUNK (r) {
        loaded[r] = number_at(numbers.first, line->is_float, at);
        at += r + 1 < chunk->rows ? numbers.stride : 0;
    }
}

SPECIALISED_ANYWHERE void set_value(const struct swept_line *line, int64_t row, double value)
{
    set_number((void *)(uintptr_t)line->values.first, line->is_float, row * line->values.stride, value);
}

SPECIALISED_ANYWHERE void store_chunk(const struct swept_line *line, const struct chunk_of_rows *chunk)
{
    FOR_CHUNK (r)
        if (r < chunk->rows)
            set_value(line, chunk->first + r, chunk->values[r]);
}

/** The one from that @p row. Unless it @p is_last, it has all its rows. */
SPECIALISED_ANYWHERE void load_chunk(const struct swept_line *line, int64_t row, bool is_last,
                                     struct chunk_of_rows *chunk)
{
    chunk->first = row;
    chunk->rows = is_last ? (int)(line->end - row) : CHUNK_ROWS;
    load_rows(line, line->values, chunk, chunk->values);
    load_rows(line, line->inverse, chunk, chunk->inverses);
}

// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): load_rows() sets every row
/** From the @p value before the chunk. Returns its last. */
SPECIALISED_ANYWHERE double sweep_forward(const struct swept_line *line, struct chunk_of_rows *chunk,
                                          double value)
{
    load_rows(line, line->lower, chunk, chunk->beside);
    FOR_CHUNK (r) {
        value = r < chunk->rows ? (chunk->values[r] - chunk->beside[r] * value) * chunk->inverses[r] : value;
        chunk->values[r] = value;
    }
    return value;
}

/** From the @p value after the chunk, which it stores. Returns its first. */
SPECIALISED_ANYWHERE double sweep_back(const struct swept_line *line, struct chunk_of_rows *chunk,
                                       double value)
{
    load_rows(line, line->upper, chunk, chunk->beside);
    FOR_CHUNK (i) {
        const int r = CHUNK_ROWS - 1 - i;

        value = r < chunk->rows ? chunk->values[r] - chunk->beside[r] * chunk->inverses[r] * value : value;
        chunk->values[r] = value;
    }
    store_chunk(line, chunk);
    return value;
}

/** The forward sweep so far, as if both separators were 0. */
struct elimination {
    double last;
    double gain;    /* of that */
    double first;   /* the first row's value, if the rows to come were 0 */
    double product; /* the share in that of the next row's */
};

SPECIALISED_ANYWHERE void eliminate_chunk(const struct swept_line *line, int64_t row, bool is_last,
                                          struct elimination *so_far)
{
    struct chunk_of_rows chunk;

    load_chunk(line, row, is_last, &chunk);
    if (row > line->first) {
        line->checkpoints[checkpoint_at(line, row)] = so_far->last;
        line->gains[checkpoint_at(line, row)] = so_far->gain;
    }
    so_far->last = sweep_forward(line, &chunk, so_far->last);
    FOR_CHUNK (r)
        so_far->gain *= -chunk.inverses[r] * chunk.beside[r];
    load_rows(line, line->upper, &chunk, chunk.beside);
    FOR_CHUNK (r) {
        so_far->first += r < chunk.rows ? so_far->product * chunk.values[r] : 0;
        so_far->product *= -chunk.inverses[r] * chunk.beside[r];
    }
    so_far->gain = flushed(so_far->gain);
    so_far->product = flushed(so_far->product);
}

// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

SPECIALISED_ANYWHERE void reduce_line(const struct swept_line *line)
{
    struct elimination so_far = {0, 1, 0, 1};
    int64_t row = line->first;

    for (; row + CHUNK_ROWS <= line->end; row += CHUNK_ROWS)
        eliminate_chunk(line, row, false, &so_far);
    if (row < line->end)
        eliminate_chunk(line, row, true, &so_far);
    set_number(line->ends, line->is_float, line->end_at[0], so_far.first);
    set_number(line->ends, line->is_float, line->end_at[1],
               number_at(line->values.first, line->is_float, line->end * line->values.stride) -
                   number_at(line->lower.first, line->is_float, line->end * line->lower.stride) *
                       so_far.last);
}

/** Solves the chunk from that @p row, given the separator @p before, and the value @p after the chunk. */
SPECIALISED_ANYWHERE double finish_chunk(const struct swept_line *line, int64_t row, bool is_last,
                                         double before, double after)
{
    const bool has_checkpoint = row > line->first;
    const double checkpoint = has_checkpoint ? line->checkpoints[checkpoint_at(line, row)] : 0;
    const double gain = has_checkpoint && before != 0 ? line->gains[checkpoint_at(line, row)] : 1;
    struct chunk_of_rows chunk;

    load_chunk(line, row, is_last, &chunk);
    sweep_forward(line, &chunk, checkpoint + gain * before);
    return sweep_back(line, &chunk, after);
}

/** A line with no separators has had no REDUCE, and so makes its checkpoints first. */
SPECIALISED_ANYWHERE void finish_line(const struct swept_line *line, bool has_separators)
{
    const double before = has_separators ? number_at(line->ends, line->is_float, line->end_at[0]) : 0;
    double value = has_separators ? number_at(line->ends, line->is_float, line->end_at[1]) : 0;
    const int64_t last = line->first + (line->end - line->first - 1) / CHUNK_ROWS * CHUNK_ROWS;
    double forward = 0;

    if (has_separators)
        set_value(line, line->end, value);
    if (line->end == line->first)
        return;
    for (int64_t row = line->first; row < last && !has_separators; row += CHUNK_ROWS) {
        struct chunk_of_rows chunk;

        load_chunk(line, row, false, &chunk);
        forward = sweep_forward(line, &chunk, forward);
        line->checkpoints[checkpoint_at(line, row + CHUNK_ROWS)] = forward;
    }
    value = finish_chunk(line, last, true, before, value);
    for (int64_t row = last - CHUNK_ROWS; row >= line->first; row -= CHUNK_ROWS)
        value = finish_chunk(line, row, false, before, value);
}

/** The work of one @p thread, with the run's own @p task, precision and @p sharing. */
SPECIALISED_ANYWHERE void sweep_one(const struct line_run *run, enum line_task task, bool is_float,
                                    int sharing, int field, int64_t thread)
{
    const struct swept_line line = swept_line_of(run, is_float, sharing, field, thread);

    if (task == LINES_REDUCE)
        reduce_line(&line);
    else
        finish_line(&line, run->table.has_separators);
}

#endif
