/* The host sweeps a tile of neighbouring lines row by row, in vectors where they are neighbours in memory. */
#include "decomp/kernels/host.h"

enum {
    WIDEST_TILE = 256, /* lines, whose rows are then long enough for the processor to prefetch */
    STRIDED_TILE = 8   /* if each line is contiguous itself: enough to hide the recurrence's latency */
};

#define SPECIALISED static inline __attribute__((always_inline))

/** The members of a table that decide the shape of the loops, so that a caller can give them as constants. */
struct line_form {
    bool is_float;
    int parts;
    int sharing;
    bool is_contiguous; /* neighbouring lines are neighbours in memory */
};

/** One row of a tile. Line i of it is number `at + i * step` of each. */
struct tile_row {
    int64_t at;
    int64_t step;
    int64_t factor_at;
    int64_t factor_step;
    int64_t row;
};

SPECIALISED struct tile_row tile_row(const struct line_table *table, struct line_form form,
                                     struct line_tile tile, int64_t row)
{
    struct tile_row found;

    found.at = form.parts * (table->first + tile.fast * table->stride[LINE_FAST] +
                             tile.slow * table->stride[LINE_SLOW] + row * table->stride[LINE_ROW]);
    found.step = form.parts * (form.is_contiguous ? 1 : table->stride[LINE_FAST]);
    found.factor_at = tile.fast * table->factor_stride[LINE_FAST] +
                      tile.slow * table->factor_stride[LINE_SLOW] + row * table->factor_stride[LINE_ROW];
    found.factor_step = form.is_contiguous ? 1 : table->factor_stride[LINE_FAST];
    found.row = row;
    return found;
}

/** One of the @p factors, which differ from line to line at the @p sharing given and above. */
SPECIALISED double factor_of(const void *factors, int sharing, struct line_form form, struct tile_row row,
                             int64_t line)
{
    return number_at(factors, form.is_float,
                     form.sharing >= sharing ? row.factor_at + line * row.factor_step : row.row);
}

/* NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it cannot relate the bounds of the loops */

/** The first end is the interior's first value, if both separators were 0. The second is the separator's
 *  right-hand side, less the part of the interior's last value. @p carried has room for five numbers a
 *  line. */
SPECIALISED void reduce_tile(const struct line_run *run, struct line_form form, struct line_tile tile,
                             double *__restrict carried)
{
    const struct line_table table = run->table;
    const void *array = run->arrays[tile.field];
    const int64_t separator = table.starts[tile.segment + 1] - 1;
    double *__restrict eliminated = carried;
    double *__restrict first = carried + 2 * tile.count;
    double *__restrict products = carried + 4 * tile.count; /* of the rows so far, in the first value */

    for (int64_t i = 0; i < 5 * tile.count; i++)
        carried[i] = i < 4 * tile.count ? 0 : 1;
    for (int64_t r = table.starts[tile.segment]; r < separator; r++) {
        const struct tile_row row = tile_row(&table, form, tile, r);

        for (int64_t i = 0; i < tile.count; i++) {
            const double lower = factor_of(table.lower, FACTORS_OWN, form, row, i);
            const double inverse = factor_of(table.inverse, FACTORS_OWN_PIVOTS, form, row, i);

            for (int part = 0; part < form.parts; part++) {
                const int64_t at = form.parts * i + part;

                eliminated[at] =
                    (number_at(array, form.is_float, row.at + i * row.step + part) - lower * eliminated[at]) *
                    inverse;
                first[at] += products[i] * eliminated[at];
            }
            products[i] = flushed(-products[i] * inverse * factor_of(table.upper, FACTORS_OWN, form, row, i));
        }
    }

    const struct tile_row row = tile_row(&table, form, tile, separator);
    for (int64_t at = 0; at < form.parts * tile.count; at++) {
        const int64_t i = at / form.parts;
        const double given = number_at(array, form.is_float, row.at + i * row.step + at % form.parts);

        set_number(run->ends[tile.field], form.is_float, tile_end(&table, tile, 0) + at, first[at]);
        set_number(run->ends[tile.field], form.is_float, tile_end(&table, tile, 1) + at,
                   given - factor_of(table.lower, FACTORS_OWN, form, row, i) * eliminated[at]);
    }
}

SPECIALISED void load_ends(const struct line_run *run, struct line_form form, struct line_tile tile, int end,
                           double *__restrict carried)
{
    for (int64_t at = 0; at < form.parts * tile.count; at++)
        carried[at] = run->table.has_separators ? number_at(run->ends[tile.field], form.is_float,
                                                            tile_end(&run->table, tile, end) + at)
                                                : 0;
}

/** The ends are now the values of the separator before the segment, and of its own. */
SPECIALISED void finish_tile(const struct line_run *run, struct line_form form, struct line_tile tile,
                             double *__restrict carried)
{
    const struct line_table table = run->table;
    void *__restrict array = run->arrays[tile.field];
    const int64_t first = table.starts[tile.segment];
    const int64_t end = table.starts[tile.segment + 1] - table.has_separators;

    load_ends(run, form, tile, 0, carried);
    for (int64_t r = first; r < end; r++) {
        const struct tile_row row = tile_row(&table, form, tile, r);

        for (int64_t i = 0; i < tile.count; i++) {
            const double lower = factor_of(table.lower, FACTORS_OWN, form, row, i);
            const double inverse = factor_of(table.inverse, FACTORS_OWN_PIVOTS, form, row, i);

            for (int part = 0; part < form.parts; part++) {
                double *value = &carried[form.parts * i + part];

                *value = (number_at(array, form.is_float, row.at + i * row.step + part) - lower * *value) *
                         inverse;
                set_number(array, form.is_float, row.at + i * row.step + part, *value);
            }
        }
    }
    load_ends(run, form, tile, 1, carried);

    const struct tile_row separator = tile_row(&table, form, tile, end);
    for (int64_t at = 0; at < form.parts * tile.count && table.has_separators; at++)
        set_number(array, form.is_float, separator.at + at / form.parts * separator.step + at % form.parts,
                   carried[at]);
    for (int64_t r = end - 1; r >= first; r--) {
        const struct tile_row row = tile_row(&table, form, tile, r);

        for (int64_t i = 0; i < tile.count; i++) {
            const double upper = factor_of(table.upper, FACTORS_OWN, form, row, i) *
                                 factor_of(table.inverse, FACTORS_OWN_PIVOTS, form, row, i);

            for (int part = 0; part < form.parts; part++) {
                double *value = &carried[form.parts * i + part];

                *value = number_at(array, form.is_float, row.at + i * row.step + part) - upper * *value;
                set_number(array, form.is_float, row.at + i * row.step + part, *value);
            }
        }
    }
}

/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */

SPECIALISED void sweep(const struct line_run *run, struct line_form form, struct line_tile tile)
{
    double carried[5 * WIDEST_TILE];

    if (run->task == LINES_REDUCE)
        reduce_tile(run, form, tile, carried);
    else
        finish_tile(run, form, tile, carried);
}

SPECIALISED void sweep_cells(const struct line_run *run, bool is_float, int parts, struct line_tile tile)
{
    const int sharing = run->table.sharing;

    if (run->table.stride[LINE_FAST] != 1 || run->table.factor_stride[LINE_FAST] != 1)
        sweep(run, (struct line_form){is_float, parts, sharing, false}, tile);
    else if (sharing == FACTORS_SHARED)
        sweep(run, (struct line_form){is_float, parts, FACTORS_SHARED, true}, tile);
    else if (sharing == FACTORS_OWN_PIVOTS)
        sweep(run, (struct line_form){is_float, parts, FACTORS_OWN_PIVOTS, true}, tile);
    else
        sweep(run, (struct line_form){is_float, parts, FACTORS_OWN, true}, tile);
}

static int64_t tiles_across(const struct line_table *table)
{
    return divide_up(table->extent[LINE_FAST], table->stride[LINE_FAST] == 1 ? WIDEST_TILE : STRIDED_TILE);
}

static void sweep_tile(const void *data, int thread, int64_t index)
{
    const struct line_run *run = data;
    const struct line_table *table = &run->table;
    const int64_t across = tiles_across(table);
    const int64_t slow = index / across;
    const int64_t fast = table->extent[LINE_FAST] * (index % across) / across;
    const struct line_tile tile = {
        .field = (int)(slow / table->extent[LINE_SLOW] / table->segments),
        .segment = (int)(slow / table->extent[LINE_SLOW] % table->segments),
        .fast = fast,
        .slow = slow % table->extent[LINE_SLOW],
        .count = table->extent[LINE_FAST] * (index % across + 1) / across - fast,
    };

    (void)thread;
    if (table->is_float && table->parts == 1)
        sweep_cells(run, true, 1, tile);
    else if (table->is_float)
        sweep_cells(run, true, 2, tile);
    else if (table->parts == 1)
        sweep_cells(run, false, 1, tile);
    else
        sweep_cells(run, false, 2, tile);
}

static void weigh(const struct line_run *run, int field)
{
    for (int segment = 0; segment < run->table.segments; segment++) {
        double sums[2];

        weigh_rows(run, field, segment, 0, 1, sums);
        for (int which = 0; which < 2; which++)
            set_number(run->ends[field], run->table.is_float, extra_at(&run->table, segment, which),
                       sums[which]);
    }
}

penna_status host_solve_lines(const struct line_run *run, void *stream)
{
    const struct line_table *table = &run->table;
    const int64_t bytes =
        table->extent[0] * table->extent[1] * table->extent[2] * run->fields * (int64_t)sizeof(double);

    (void)stream;
    if (run->task == LINES_REDUCE || run->task == LINES_FINISH) {
        threads_parallel_for(pgas_shares(run->threads, bytes),
                             tiles_across(table) * table->extent[LINE_SLOW] * table->segments * run->fields,
                             sweep_tile, run);
        return PENNA_OK;
    }
    for (int field = 0; field < run->fields; field++) {
        if (run->task == LINES_WEIGH)
            weigh(run, field);
        for (int64_t i = 0; run->task != LINES_WEIGH && i < line_threads(run); i++)
            line_task_one(run, field, i);
    }
    return PENNA_OK;
}
