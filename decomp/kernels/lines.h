/* Tridiagonal systems along the lines of an array, by the partition method.
 *
 * Ranks cut each line into *segments*. The last row of each is its *separator*, and the others are its
 * interior.
 *
 *  1. REDUCE eliminates each interior, which leaves two numbers: the segment's *ends*.
 *  2. JOIN takes all the ends of a line, and solves the small cyclic system of its separators.
 *  3. FINISH solves each interior by the Thomas algorithm, now that the values on both sides are known.
 *
 * Lines that are whole and not cyclic have no separators, and need only the last.
 *
 * One line may be singular, with the constants as its null space. It is solved with its last value held at 0,
 * and then corrected: that gives the solution of mean 0, for the right-hand side less its mean. WEIGH sums
 * the two numbers that CORRECT needs, and these travel after the ends, as the segment's *extras*. */
#ifndef DECOMP_KERNELS_LINES_H
#define DECOMP_KERNELS_LINES_H

#include "decomp/kernels/numbers.h"

enum line_task { LINES_WEIGH, LINES_REDUCE, LINES_JOIN, LINES_FINISH, LINES_CORRECT };

/** The directions of an array: across its lines, the faster first, and along them. */
enum { LINE_FAST, LINE_SLOW, LINE_ROW };

/** Which factors differ from line to line. */
enum { FACTORS_SHARED, FACTORS_OWN_PIVOTS, FACTORS_OWN };

/** The factors of a line's separators' system, each for every segment. */
enum {
    JOIN_NEXT, /* of the next segment's first end, in the right-hand side */
    JOIN_LOWER,
    JOIN_INVERSE, /* of the pivot */
    JOIN_UPPER,
    JOIN_BORDER, /* the change in this separator for a change of -1 in the last */
    JOIN_FACTORS
};

/** For each row of the singular line. */
struct singular_row {
    double weight;   /* in the mean of the right-hand side */
    double share;    /* of the right-hand side, in the mean of the solution */
    double response; /* to a right-hand side of ones, less that one's mean */
};

/** All of it but the pointers is settled when the plan is made. They point into the memory space. */
struct line_table {
    bool is_float;
    bool has_separators;
    int parts; /* 2 for complex cells */
    int sharing;
    int64_t extent[3];
    int64_t first;         /* cell of the array */
    int64_t stride[3];     /* in cells */
    int segments;          /* of this rank */
    const int64_t *starts; /* their first rows, and then the rows' number */

    /* Of the array's precision: for each row, or else with the strides below. */
    const void *lower;
    const void *upper;
    const void *inverse; /* of the pivots */
    int64_t factor_stride[3];

    /* Of the lines that this rank joins. */
    int64_t joined_lines;
    int all_segments;
    const double *join;  /* by factor, segment and line */
    bool joins_singular; /* the first of them */

    const struct singular_row *singular; /* if this rank's first line is */
    double *mean;                        /* that CORRECT has taken from its right-hand side */
};

/** Ends lie by segment, then end, then line, in cells. Two extras for each segment follow. */
struct line_run {
    struct line_table table;
    enum line_task task;
    int fields;
    int threads;
    const uint64_t *call_failed;   /* if set and nonzero, nothing is done */
    int64_t checkpoint_offsets[2]; /* bytes from a field's ends, for line_sweeps.h */
    void *ends[PENNA_MAX_FIELDS];
    void *arrays[PENNA_MAX_FIELDS];
};

/** Neighbouring lines of one segment, which are worked on side by side. */
struct line_tile {
    int field;
    int segment;
    int64_t fast;
    int64_t slow;
    int64_t count;
};

/** The number at which one @p end of a tile's first line lies. */
SPECIALISED_ANYWHERE int64_t tile_end(const struct line_table *table, struct line_tile tile, int end)
{
    return table->parts * (tile.fast + table->extent[LINE_FAST] *
                                           (tile.slow + table->extent[LINE_SLOW] * (2 * tile.segment + end)));
}

/** A product that is about to underflow becomes 0 at once, since subnormal numbers are slow. */
SPECIALISED_ANYWHERE double flushed(double product)
{
    return __builtin_fabs(product) < 1e-200 ? 0 : product;
}

/** Solves for one real @p part of a line's separators: first as if the last were 0, and then for that one. */
PGAS_ANYWHERE void join_part(const struct line_run *run, int field, int64_t line, int part)
{
    const struct line_table *table = &run->table;
    const bool is_float = table->is_float;
    const int last = table->all_segments - 1;
    const int64_t end = table->parts * table->joined_lines; /* numbers from one end to the next */
    const int64_t at = table->parts * line + part;
    const int64_t factor = table->all_segments * table->joined_lines;
    const double *lasts = table->join + line + last * table->joined_lines;
    void *ends = run->ends[field];
    double value = 0;

    for (int64_t i = 0; i < last; i++) {
        const double *factors = table->join + line + i * table->joined_lines;

        value = (number_at(ends, is_float, at + (2 * i + 1) * end) -
                 factors[JOIN_NEXT * factor] * number_at(ends, is_float, at + (2 * i + 2) * end) -
                 factors[JOIN_LOWER * factor] * value) *
                factors[JOIN_INVERSE * factor];
        set_number(ends, is_float, at + (2 * i + 1) * end, value);
    }

    double final = number_at(ends, is_float, at + (2 * last + 1) * end) -
                   lasts[JOIN_NEXT * factor] * number_at(ends, is_float, at) -
                   lasts[JOIN_LOWER * factor] * value;
    for (int64_t i = last - 2; i >= 0; i--) {
        value = number_at(ends, is_float, at + (2 * i + 1) * end) -
                table->join[JOIN_UPPER * factor + line + i * table->joined_lines] * value;
        set_number(ends, is_float, at + (2 * i + 1) * end, value);
    }
    final = (final - lasts[JOIN_UPPER * factor] * value) * lasts[JOIN_INVERSE * factor];
    value = final;
    for (int64_t i = 0; i <= last; i++) {
        set_number(ends, is_float, at + 2 * i * end, value);
        value = i == last ? final
                          : number_at(ends, is_float, at + (2 * i + 1) * end) -
                                table->join[JOIN_BORDER * factor + line + i * table->joined_lines] * final;
        set_number(ends, is_float, at + (2 * i + 1) * end, value);
    }
}

/** Gives each segment the sums of all their extras. */
PGAS_ANYWHERE void join_extras(const struct line_run *run, int field)
{
    const struct line_table *table = &run->table;

    for (int which = 0; which < 2; which++) {
        const int64_t first = 2 * table->all_segments * table->joined_lines + which;
        double sum = 0;

        for (int64_t i = 0; i < table->all_segments; i++)
            sum += number_at(run->ends[field], table->is_float, table->parts * (first + 2 * i));
        for (int64_t i = 0; i < table->all_segments; i++)
            set_number(run->ends[field], table->is_float, table->parts * (first + 2 * i), sum);
    }
}

/** The number at which a segment's extra lies. A singular line is real, so the first part alone is used. */
PGAS_ANYWHERE int64_t extra_at(const struct line_table *table, int segment, int which)
{
    const int64_t lines = table->has_separators ? table->extent[LINE_FAST] * table->extent[LINE_SLOW] : 0;

    return table->parts * (2 * table->segments * lines + 2 * segment + which);
}

/** The two extras' @p sums over every so many rows of a segment, from the @p first. */
PGAS_ANYWHERE void weigh_rows(const struct line_run *run, int field, int segment, int first, int every,
                              double sums[2])
{
    const struct line_table *table = &run->table;

    sums[0] = sums[1] = 0;
    for (int64_t row = table->starts[segment] + first; row < table->starts[segment + 1]; row += every) {
        const double given = number_at(run->arrays[field], table->is_float,
                                       table->parts * (table->first + row * table->stride[LINE_ROW]));

        sums[0] += table->singular[row].weight * given;
        sums[1] += table->singular[row].share * given;
    }
}

PGAS_ANYWHERE void correct_row(const struct line_run *run, int field, int64_t row)
{
    const struct line_table *table = &run->table;
    const int64_t at = table->parts * (table->first + row * table->stride[LINE_ROW]);
    const double mean = number_at(run->ends[field], table->is_float, extra_at(table, 0, 0));
    const double change = mean * table->singular[row].response +
                          number_at(run->ends[field], table->is_float, extra_at(table, 0, 1));

    set_number(run->arrays[field], table->is_float, at,
               number_at(run->arrays[field], table->is_float, at) - change);
    if (row == 0)
        *table->mean = mean;
}

/** The threads that JOIN or CORRECT has for each field. */
PGAS_ANYWHERE int64_t line_threads(const struct line_run *run)
{
    return run->task == LINES_JOIN ? run->table.parts * run->table.joined_lines : run->table.extent[LINE_ROW];
}

/** The work of one of them. */
PGAS_ANYWHERE void line_task_one(const struct line_run *run, int field, int64_t index)
{
    if (run->task == LINES_JOIN && index == 0 && run->table.joins_singular)
        join_extras(run, field);
    if (run->task == LINES_JOIN)
        join_part(run, field, index / run->table.parts, (int)(index % run->table.parts));
    else
        correct_row(run, field, index);
}

#endif
