#include "decomp/fft/pointwise/host.h"

#include "decomp/platform/threads.h"

#include <math.h>
#include <string.h>

struct host_pass {
    const struct pointwise *pointwise;
    const struct cell_arguments *cells;
    const struct point_arguments *arguments;
};

static void clear(const penna_pointwise *given, double maxima[], double sums[])
{
    for (int i = 0; i < given->maxima; i++)
        maxima[i] = -(double)INFINITY;
    for (int i = 0; i < given->sums; i++)
        sums[i] = 0;
}

static void add(const penna_pointwise *given, const double parts[], double maxima[], double sums[])
{
    for (int i = 0; i < given->maxima; i++)
        maxima[i] = reduce_pair(true, maxima[i], parts[i]);
    for (int i = 0; i < given->sums; i++)
        sums[i] += parts[given->maxima + i];
}

void pointwise_clear(const struct pointwise *pointwise, double totals[])
{
    clear(&pointwise->given, totals, totals + pointwise->given.maxima);
}

void pointwise_keep(const struct pointwise *pointwise, int64_t number, const double totals[])
{
    const int count = pointwise_reductions(pointwise);

    if (count > 0)
        memcpy(pointwise->partials + number * count, totals, (size_t)count * sizeof *totals);
}

#define INLINE static inline __attribute__((always_inline))

/** A point's inputs or outputs, in any of the four types. */
union values {
    float singles[2 * PENNA_MAX_FIELDS];
    double doubles[2 * PENNA_MAX_FIELDS];
};

INLINE void get_inputs(const struct point_run *run, int fields, bool single, int parts, union values *in)
{
    for (int field = 0; field < fields; field++) {
        for (int part = 0; part < parts; part++) {
            const void *number = run->from + field * run->field_stride + part * run->part_stride;

            if (single)
                in->singles[field * parts + part] = *(const float *)number * (float)run->scale;
            else
                in->doubles[field * parts + part] = *(const double *)number * run->scale;
        }
    }
}

/** Leaves zeros for the next point. */
INLINE void put_outputs(const struct point_run *run, int fields, bool single, int parts, union values *out)
{
    for (int field = 0; field < fields; field++) {
        for (int part = 0; part < parts; part++) {
            void *number = run->to + field * run->field_stride + part * run->part_stride;

            if (single) {
                *(float *)number = out->singles[field * parts + part];
                out->singles[field * parts + part] = 0;
            } else {
                *(double *)number = out->doubles[field * parts + part];
                out->doubles[field * parts + part] = 0;
            }
        }
    }
}

INLINE void apply_as(const penna_pointwise *given, const struct point_arguments *arguments,
                     struct point_run run, double totals[], bool single, int parts)
{
    const struct point_axis axis = arguments->map.axes[run.axis];
    const bool reduces = given->maxima + given->sums > 0;
    const int inputs = given->inputs;
    const int outputs = given->outputs;
    const int64_t first = axis.start + run.first[run.axis];
    double shares[2 * PENNA_MAX_REDUCTIONS];
    union values in;
    union values out;
    penna_point point = {.parameters = arguments->parameters,
                         .arrays = arguments->arrays,
                         .maxima = given->maxima > 0 ? shares : shares + PENNA_MAX_REDUCTIONS,
                         .sums = shares + given->maxima};

    point_locate(&arguments->map, run.first, &point);
    memset(&out, 0, (size_t)outputs * sizeof(penna_complex));

    const double weight = point.weight / weight_at(&axis, first);
    for (int64_t index = first; index < first + run.count; index++) {
        point.index[run.axis] = index;
        if (axis.modes > 0) {
            point.k[run.axis] = k_at(&axis, index);
            point.weight = weight * weight_at(&axis, index);
        }
        get_inputs(&run, inputs, single, parts, &in);
        if (reduces)
            clear(given, point.maxima, point.sums);
        if (!arguments->skips)
            given->function(&point, &in, &out);
        if (reduces)
            add(given, shares, totals, totals + given->maxima);
        put_outputs(&run, outputs, single, parts, &out);
        point.cell += axis.stride;
        run.from += run.point_stride;
        run.to += run.point_stride;
    }
}

void pointwise_apply(const struct pointwise *pointwise, const struct point_arguments *arguments,
                     const struct point_run *run, double totals[])
{
    const penna_pointwise *given = &pointwise->given;

    if (given->type == PENNA_F32)
        apply_as(given, arguments, *run, totals, true, 1);
    else if (given->type == PENNA_F64)
        apply_as(given, arguments, *run, totals, false, 1);
    else if (given->type == PENNA_C64)
        apply_as(given, arguments, *run, totals, true, 2);
    else
        apply_as(given, arguments, *run, totals, false, 2);
}

/** From that @p place, in memory order, up to the gap or the end of its row. Returns the count of points. */
static int64_t run_from(const struct host_pass *pass, const int64_t place[3], double totals[])
{
    const struct pointwise *pointwise = pass->pointwise;
    const struct cell_arguments *cells = pass->cells;
    const int64_t element = (int64_t)penna_type_size(pointwise->given.type);
    const int64_t offset = cell_offset(cells, place) * element;
    struct point_run run = {
        .axis = pointwise->order[0],
        .count = (place[0] < cells->gap_index[0] ? cells->gap_index[0] : cells->extent[0]) - place[0],
        .point_stride = element,
        .field_stride = cells->field_bytes,
        .part_stride = element / 2,
        .scale = 1};

    for (int i = 0; i < 3; i++)
        run.first[pointwise->order[i]] = place[i];
    for (int64_t set = 0; set < cells->sets; set++) {
        run.from = cells->from + set * pointwise->given.inputs * cells->field_bytes + offset;
        run.to = cells->to + set * pointwise->given.outputs * cells->field_bytes + offset;
        pointwise_apply(pointwise, pass->arguments, &run, totals);
    }
    return run.count;
}

static void run_plane(const void *data, int thread, int64_t plane)
{
    const struct host_pass *pass = data;
    double totals[2 * PENNA_MAX_REDUCTIONS];

    (void)thread;
    pointwise_clear(pass->pointwise, totals);
    for (int64_t place[3] = {0, 0, plane}; place[1] < pass->cells->extent[1]; place[1]++)
        for (place[0] = 0; place[0] < pass->cells->extent[0];)
            place[0] += run_from(pass, place, totals);
    pointwise_keep(pass->pointwise, plane, totals);
}

void pointwise_run_on_host(const struct pointwise *pointwise, const struct cell_arguments *cells,
                           const struct point_arguments *arguments)
{
    const struct host_pass pass = {pointwise, cells, arguments};

    threads_parallel_for(pointwise->threads, cells->extent[2], run_plane, &pass);
}

void pointwise_total_on_host(const struct pointwise *pointwise, const struct total_arguments *totals)
{
    clear(&pointwise->given, totals->maxima, totals->sums);
    for (int64_t i = 0; i < totals->count; i++)
        add(&pointwise->given, totals->partials + i * pointwise_reductions(pointwise), totals->maxima,
            totals->sums);
}
