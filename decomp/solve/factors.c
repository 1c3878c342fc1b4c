#include "decomp/solve/factors.h"

#include "decomp/solve/separators.h"
#include "pgas/memory/room.h"

#include <stdlib.h>
#include <string.h>

/** Where each part of the factors lies, in bytes. */
struct offsets {
    int64_t join;
    int64_t singular;
    int64_t lower;
    int64_t upper;
    int64_t inverse;
    int64_t end;
};

struct factoriser {
    const struct line_solver *solver;
    const struct line_systems *systems;
    int sharing;
    bool has_singular; /* this rank has rows of that line */
    double rounding;   /* the relative error of a coefficient */
    struct offsets offsets;
    char *image;
    struct coupling *couplings; /* where the segments' ends lie */
};

static struct offsets offsets_of(const struct line_table *table, int sharing)
{
    const int64_t number = table->is_float ? sizeof(float) : sizeof(double);
    const int64_t rows = table->extent[LINE_ROW];
    const int64_t sides = (sharing == FACTORS_OWN ? cells_in(table->extent) : rows) * number;
    struct offsets offsets = {.join = (table->segments + 1) * (int64_t)sizeof *table->starts};

    offsets.singular =
        offsets.join + JOIN_FACTORS * table->all_segments * table->joined_lines * (int64_t)sizeof(double);
    offsets.lower = round_up(offsets.singular + rows * (int64_t)sizeof(struct singular_row), PGAS_ALIGNMENT);
    offsets.upper = round_up(offsets.lower + sides, PGAS_ALIGNMENT);
    offsets.inverse = round_up(offsets.upper + sides, PGAS_ALIGNMENT);
    offsets.end = offsets.inverse + (sharing == FACTORS_SHARED ? rows : cells_in(table->extent)) * number;
    return offsets;
}

/** Sets the coefficients of the cell at that @p place, by LINE_FAST, LINE_SLOW and LINE_ROW. */
static void read_row(const struct factoriser *factoriser, const int64_t place[3], double row[COEFFICIENTS])
{
    const struct line_solver *solver = factoriser->solver;
    const struct line_table *table = &solver->table;
    const struct line_systems *systems = factoriser->systems;
    const int64_t global = solver->own.start[solver->axes[LINE_ROW]] + place[LINE_ROW];
    const int64_t cell = table->first + place[0] * table->stride[0] + place[1] * table->stride[1] +
                         place[2] * table->stride[2];

    for (int i = LOWER; i < COEFFICIENTS; i++)
        row[i] = systems->shared[i] ? systems->shared[i][global]
                                    : number_at(systems->arrays[i], table->is_float, cell);
    if (systems->shifts)
        row[DIAGONAL] += systems->shifts[place[LINE_FAST] + place[LINE_SLOW] * table->extent[LINE_FAST]];
    row[LOWER] = global == 0 && !solver->is_cyclic ? 0 : row[LOWER];
    row[UPPER] = global == solver->length - 1 && !solver->is_cyclic ? 0 : row[UPPER];
}

static void store_row(const struct factoriser *factoriser, const int64_t place[3],
                      const double row[COEFFICIENTS], double inverse)
{
    const struct line_table *table = &factoriser->solver->table;
    const int64_t own = place[0] * table->factor_stride[0] + place[1] * table->factor_stride[1] +
                        place[2] * table->factor_stride[2];
    const int64_t side = factoriser->sharing == FACTORS_OWN ? own : place[LINE_ROW];

    set_number(factoriser->image + factoriser->offsets.lower, table->is_float, side, row[LOWER]);
    set_number(factoriser->image + factoriser->offsets.upper, table->is_float, side, row[UPPER]);
    set_number(factoriser->image + factoriser->offsets.inverse, table->is_float,
               factoriser->sharing == FACTORS_SHARED ? place[LINE_ROW] : own, inverse);
}

static penna_status refuse_row(const struct line_solver *solver, const int64_t place[3],
                               const double row[COEFFICIENTS])
{
    int64_t cell[3];

    for (int i = 0; i < 3; i++)
        cell[solver->axes[i]] = solver->own.start[solver->axes[i]] + place[i];
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s at cell x[%lld], y[%lld], z[%lld]",
                     isfinite(row[LOWER] + row[DIAGONAL] + row[UPPER]) ? "the pivot is zero"
                                                                       : "a coefficient is not finite",
                     (long long)cell[0], (long long)cell[1], (long long)cell[2]);
}

/** Eliminates one segment's interior, as the kernels do. @p place has its line. */
static penna_status factorise_segment(const struct factoriser *factoriser, int segment, int64_t place[3],
                                      struct coupling *coupling)
{
    const struct line_solver *solver = factoriser->solver;
    const int64_t last = solver->starts[segment + 1] - 1;
    const bool is_singular = factoriser->has_singular && place[LINE_FAST] == 0 && place[LINE_SLOW] == 0;
    double upper = 0;  /* of the row before, over its pivot */
    double spike = -1; /* what the separator before takes from that row's value */
    double upper_error = 0;

    *coupling = (struct coupling){.first_by_own = 1};
    for (place[LINE_ROW] = solver->starts[segment]; place[LINE_ROW] <= last; place[LINE_ROW]++) {
        const bool is_separator = place[LINE_ROW] == last && solver->table.has_separators;
        double row[COEFFICIENTS];

        read_row(factoriser, place, row);
        coupling->lower = flushed(-row[LOWER] * spike);
        coupling->diagonal = row[DIAGONAL] - row[LOWER] * upper;
        coupling->upper = row[UPPER];
        coupling->diagonal_error =
            factoriser->rounding * fabs(row[DIAGONAL]) + fabs(row[LOWER]) * upper_error;

        const bool has_pivot = !is_separator && !(is_singular && place[LINE_ROW] == last);
        if (!isfinite(row[LOWER] + row[DIAGONAL] + row[UPPER]) ||
            (has_pivot &&
             is_zero_pivot(coupling->diagonal, coupling->diagonal_error, solver->table.is_float)))
            return refuse_row(solver, place, row);

        const double inverse = has_pivot ? 1 / coupling->diagonal : 0;
        store_row(factoriser, place, row, inverse);
        if (is_separator)
            break;
        spike = coupling->lower * inverse;
        upper = row[UPPER] * inverse;

        const double relative_error = factoriser->rounding + coupling->diagonal_error * fabs(inverse);
        const double gain = flushed(coupling->first_by_own * spike);
        upper_error = fabs(upper) * relative_error;
        coupling->first_error += fabs(gain) * (2 * coupling->relative_error + relative_error);
        coupling->relative_error += relative_error;
        coupling->first_by_before -= gain;
        coupling->first_by_own = flushed(-coupling->first_by_own * upper);
    }
    return PENNA_OK;
}

/** Local. Lines that share their factors have the first one's. */
static penna_status factorise_segments(const struct factoriser *factoriser)
{
    const struct line_table *table = &factoriser->solver->table;
    const int64_t lines = table->extent[LINE_FAST] * table->extent[LINE_SLOW];
    penna_status status = PENNA_OK;

    for (int segment = 0; segment < table->segments; segment++) {
        struct coupling *couplings = factoriser->couplings + segment * lines;

        for (int64_t line = 0; line < lines && status == PENNA_OK; line++) {
            int64_t place[3] = {line % table->extent[LINE_FAST], line / table->extent[LINE_FAST]};

            if (line > 0 && factoriser->sharing == FACTORS_SHARED)
                couplings[line] = couplings[0];
            else
                status = factorise_segment(factoriser, segment, place, &couplings[line]);
        }
    }
    return status;
}

static penna_status begin(struct factoriser *factoriser, const struct platform *platform)
{
    const struct line_solver *solver = factoriser->solver;
    const struct line_systems *systems = factoriser->systems;
    const struct line_table *table = &solver->table;
    const int64_t lines = table->extent[LINE_FAST] * table->extent[LINE_SLOW];

    factoriser->has_singular = systems->singular && has_first_line(&solver->own, solver->axes);
    factoriser->sharing = !systems->shared[LOWER] || !systems->shared[UPPER] ? FACTORS_OWN
                          : !systems->shared[DIAGONAL] || systems->shifts || systems->singular
                              ? FACTORS_OWN_PIVOTS
                              : FACTORS_SHARED;
    factoriser->rounding =
        table->is_float && !(systems->shared[LOWER] && systems->shared[DIAGONAL] && systems->shared[UPPER])
            ? (double)FLT_EPSILON / 2
            : 2 * DBL_EPSILON;
    factoriser->offsets = offsets_of(table, factoriser->sharing);

    const penna_status status =
        pgas_host_has_room(2 * (size_t)factoriser->offsets.end, &platform->team.node.sharers);
    if (status != PENNA_OK)
        return status;
    factoriser->image = pgas_calloc(1, (size_t)factoriser->offsets.end);
    factoriser->couplings = pgas_calloc((size_t)(lines * table->segments), sizeof *factoriser->couplings);
    if (!factoriser->image || !factoriser->couplings)
        return PENNA_NO_MEMORY;
    memcpy(factoriser->image, solver->starts, (size_t)factoriser->offsets.join);
    if (factoriser->has_singular)
        memcpy(factoriser->image + factoriser->offsets.singular,
               systems->singular + solver->own.start[solver->axes[LINE_ROW]],
               (size_t)table->extent[LINE_ROW] * sizeof *systems->singular);
    return PENNA_OK;
}

static void adopt(struct line_solver *solver, const struct factoriser *factoriser, char *memory)
{
    struct line_table *table = &solver->table;

    solver->factors = memory;
    table->sharing = factoriser->sharing;
    table->starts = (const int64_t *)memory;
    table->join = (const double *)(memory + factoriser->offsets.join);
    table->singular = factoriser->has_singular
                          ? (const struct singular_row *)(memory + factoriser->offsets.singular)
                          : NULL;
    table->lower = memory + factoriser->offsets.lower;
    table->upper = memory + factoriser->offsets.upper;
    table->inverse = memory + factoriser->offsets.inverse;
    table->joins_singular = factoriser->systems->singular && has_first_line(&solver->joined, solver->axes);
    table->mean = factoriser->systems->mean;
}

penna_status line_solver_factorise(struct line_solver *solver, struct platform *platform,
                                   const struct line_systems *systems, penna_status status)
{
    const struct pgas_space *space = platform->team.space;
    struct factoriser factoriser = {solver, systems, .image = NULL};
    void *memory = NULL;

    if (status == PENNA_OK)
        status = begin(&factoriser, platform);
    if (status == PENNA_OK)
        status = factorise_segments(&factoriser);
    if (solver->table.has_separators)
        status = separators_factorise(
            solver, &platform->group, factoriser.couplings, systems->singular,
            status == PENNA_OK ? (double *)(factoriser.image + factoriser.offsets.join) : NULL, status);
    if (status == PENNA_OK)
        status = space->allocate(PGAS_IN_SPACE, (size_t)factoriser.offsets.end, &memory);
    if (status == PENNA_OK)
        status =
            pgas_transfer(&platform->team.device, memory, factoriser.image, (size_t)factoriser.offsets.end);
    status = pgas_agree(&platform->group, status);
    space->release(PGAS_IN_SPACE, status == PENNA_OK ? solver->factors : memory);
    if (status == PENNA_OK)
        adopt(solver, &factoriser, memory);
    free(factoriser.image);
    free(factoriser.couplings);
    return status;
}
