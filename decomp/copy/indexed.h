/* Work on 1D arrays by lists of indices. Kernels read these structs, and each of their threads calls one of
 * the functions here. The tables lie in the memory space. */
#ifndef DECOMP_COPY_INDEXED_H
#define DECOMP_COPY_INDEXED_H

#include "pgas/device/numbers.h"

#include <penna.h>

/** Consecutive entries of a table that have the same link and shift. */
struct index_range {
    int64_t end;
    int64_t offset; /* is added to their targets */
    int32_t link;
    bool is_consecutive; /* their targets follow one another */
    bool is_shifted;
    double shift[3];
};

/** Entry i copies cell `from[i]` to cell `to[i]`. Where either list is NULL, its index is i. */
struct index_table {
    const uint32_t *from;
    const uint32_t *to;
    int64_t count;
    const struct index_range *ranges;
    int64_t range_count; /* with none, no entry has a link or a shift */
};

struct indexed_copy {
    struct index_table table;
    int64_t cell_bytes;
    int unit; /* 1, 4 or 8 bytes, to which all cells are aligned. Shifted ones are floats or doubles */
    int fields;
    int threads; /* that may share the work, on the host */
    int links;
    char *const *peer_arrays;    /* if set, [field][link] in place of `to`; a NULL one gets nothing */
    const uint64_t *call_failed; /* if set and nonzero, nothing is done */
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
};

/** Cell `cells[i]` gets the buffer's cells `terms[j]`, in the order of j, from `starts[i]` to `starts[i +
 * 1]`. */
struct term_table {
    const uint32_t *cells;
    const uint32_t *starts;
    const uint32_t *terms;
    int64_t count;
};

struct indexed_sums {
    struct term_table table;
    int64_t first_zeroed; /* a range of other cells, which become zero */
    int64_t zeroed;
    int64_t numbers; /* in a cell */
    enum pgas_number number;
    int fields;
    int threads;
    const uint64_t *call_failed;
    void *buffers[PENNA_MAX_FIELDS];
    void *arrays[PENNA_MAX_FIELDS];
};

/** Finds the points that lack `low <= x < high` along some axis, as a NaN does. */
struct outside_search {
    const void *coordinates[3];
    int64_t stride; /* in numbers, from one point to the next */
    int64_t count;
    enum pgas_number number; /* a float or a double, which can hold the bounds exactly */
    int threads;
    double low[3];
    double high[3];
    uint32_t *found; /* their number, which is 0 at first, and then room for all the indices, in any order */
};

/** None of these is called with nothing to do. */
struct index_kernels {
    penna_status (*load)(void); /* ahead of the first launch; may be NULL */
    penna_status (*copy)(const struct indexed_copy *run, void *stream);
    penna_status (*add)(const struct indexed_sums *run, void *stream);
    penna_status (*find_outside)(const struct outside_search *run, void *stream);
};

/** The range that holds an @p entry, or NULL if the table has none. */
PGAS_ANYWHERE const struct index_range *index_range_of(const struct index_table *table, int64_t entry)
{
    int64_t low = 0;

    for (int64_t high = table->range_count - 1; low < high;) {
        const int64_t middle = (low + high) / 2;

        if (table->ranges[middle].end <= entry)
            low = middle + 1;
        else
            high = middle;
    }
    return table->range_count > 0 ? &table->ranges[low] : NULL;
}

/** Of a field. */
PGAS_ANYWHERE int64_t indexed_copy_units(const struct indexed_copy *run)
{
    return run->table.count * (run->cell_bytes / run->unit);
}

/** One access, of the `units` that copy an entry's cell. */
struct indexed_unit {
    int64_t entry;
    int64_t within;
    int64_t units;
    int bytes;
    int field;
};

/** @p range is the entry's. A NULL @p target gets nothing. */
PGAS_ANYWHERE void copy_indexed_unit(const struct index_table *table, const struct index_range *range,
                                     struct indexed_unit unit, const void *source, void *target)
{
    const int64_t axis = unit.field * unit.units + unit.within;
    const bool is_shifted = range && range->is_shifted && axis < 3;
    const int64_t from = (table->from ? table->from[unit.entry] : unit.entry) * unit.units + unit.within;
    const int64_t to =
        ((table->to ? table->to[unit.entry] : unit.entry) + (range ? range->offset : 0)) * unit.units +
        unit.within;

    if (!target)
        return;
    if (is_shifted && unit.bytes == sizeof(double))
        ((double *)target)[to] = ((const double *)source)[from] + range->shift[axis];
    else if (is_shifted)
        ((float *)target)[to] = ((const float *)source)[from] + (float)range->shift[axis];
    else if (unit.bytes == sizeof(uint64_t))
        ((uint64_t *)target)[to] = ((const uint64_t *)source)[from];
    else if (unit.bytes == sizeof(uint32_t))
        ((uint32_t *)target)[to] = ((const uint32_t *)source)[from];
    else
        ((char *)target)[to] = ((const char *)source)[from];
}

PGAS_ANYWHERE void indexed_copy_one(const struct indexed_copy *run, int field, int64_t index)
{
    const int64_t units = run->cell_bytes / run->unit;
    const struct indexed_unit unit = {index / units, index % units, units, run->unit, field};
    const struct index_range *range = index_range_of(&run->table, unit.entry);

    copy_indexed_unit(&run->table, range, unit, run->from[field],
                      range && run->peer_arrays ? run->peer_arrays[field * run->links + range->link]
                                                : run->to[field]);
}

/** Of a field: those that get a sum, and then those that become zero. */
PGAS_ANYWHERE int64_t indexed_sums_numbers(const struct indexed_sums *run)
{
    return (run->table.count + run->zeroed) * run->numbers;
}

/** Makes the sum for one @p component of the table's cell at that @p entry. */
PGAS_ANYWHERE void indexed_sum(const struct indexed_sums *run, enum pgas_number number, int field,
                               int64_t entry, int64_t component)
{
    const struct term_table *table = &run->table;
    const int64_t bytes = (int64_t)pgas_number_bytes(number);
    const char *buffer = (const char *)run->buffers[field];
    char *target = (char *)run->arrays[field] + (table->cells[entry] * run->numbers + component) * bytes;

    for (uint32_t i = table->starts[entry]; i < table->starts[entry + 1]; i++)
        pgas_combine(number, PGAS_SUM, target, target,
                     buffer + (table->terms[i] * run->numbers + component) * bytes);
}

PGAS_ANYWHERE void indexed_sum_one(const struct indexed_sums *run, int field, int64_t index)
{
    const int64_t zeroed = index + (run->first_zeroed - run->table.count) * run->numbers;

    if (index < run->table.count * run->numbers)
        indexed_sum(run, run->number, field, index / run->numbers, index % run->numbers);
    else if (pgas_number_bytes(run->number) == sizeof(uint32_t))
        ((uint32_t *)run->arrays[field])[zeroed] = 0;
    else
        ((uint64_t *)run->arrays[field])[zeroed] = 0;
}

PGAS_ANYWHERE bool is_outside(const struct outside_search *run, int64_t point)
{
    bool inside = true;

    for (int axis = 0; axis < 3; axis++) {
        const double x = run->number == PGAS_FLOAT
                             ? (double)((const float *)run->coordinates[axis])[point * run->stride]
                             : ((const double *)run->coordinates[axis])[point * run->stride];

        inside &= x >= run->low[axis] && x < run->high[axis];
    }
    return !inside;
}

#endif
