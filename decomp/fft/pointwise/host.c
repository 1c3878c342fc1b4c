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

/* Values are copied a batch of points at a time, so that the function's loads need not wait for those stores.
 */
enum { BATCH = 8 };

/** The inputs or outputs of a batch, point by point, in any of the four types. */
union values {
    float singles[BATCH * 2 * PENNA_MAX_FIELDS];
    double doubles[BATCH * 2 * PENNA_MAX_FIELDS];
};

struct batch {
    const penna_pointwise *given;
    const struct point_arguments *arguments;
    const struct point_run *run;
    bool single;
    int parts;
    int64_t offset; /* of its first point's values in the run */
    int count;
};

INLINE void get_inputs(struct batch batch, union values *in)
{
    const int numbers = batch.given->inputs * batch.parts;
    const struct point_run run = *batch.run;

    for (int i = 0; i < numbers; i++) {
        const char *from =
            run.from + batch.offset + i / batch.parts * run.field_stride + i % batch.parts * run.part_stride;

#pragma GCC unroll 8
        for (int64_t point = 0, at = i; point < batch.count; point++, at += numbers, from += run.strides[0])
            if (batch.single)
                in->singles[at] = *(const float *)from * (float)run.scale;
            else
                in->doubles[at] = *(const double *)from * run.scale;
    }
}

INLINE void put_outputs(struct batch batch, const union values *out)
{
    const int numbers = batch.given->outputs * batch.parts;
    const struct point_run run = *batch.run;

    for (int i = 0; i < numbers; i++) {
        char *to =
            run.to + batch.offset + i / batch.parts * run.field_stride + i % batch.parts * run.part_stride;

#pragma GCC unroll 8
        for (int64_t point = 0, at = i; point < batch.count; point++, at += numbers, to += run.strides[0])
            if (batch.single)
                *(float *)to = out->singles[at];
            else
                *(double *)to = out->doubles[at];
    }
}

/** The @p point is the batch's first. */
INLINE void apply_to_batch(struct batch batch, penna_point *point, const double shares[], double totals[])
{
    const penna_pointwise *given = batch.given;
    penna_point_function *const function = given->function;
    const int along = batch.run->axes[0];
    const struct point_axis *axis = &batch.arguments->map.axes[along];
    const size_t element = (batch.single ? sizeof(float) : sizeof(double)) * (size_t)batch.parts;
    const int64_t stride = axis->stride;
    const bool has_modes = axis->modes > 0;
    const size_t bytes[] = {(size_t)given->inputs * element, (size_t)given->outputs * element};
    const int count = batch.arguments->skips ? 0 : batch.count;
    const bool reduces = given->maxima + given->sums > 0;
    const double weight =
        axis->halved_length > 0 ? point->weight / weight_at(axis, point->index[along]) : point->weight;
    union values in;
    union values out;

    get_inputs(batch, &in);
    memset(&out, 0, (size_t)batch.count * bytes[1]);
    for (int i = 0; i < count; i++) {
        if (has_modes) {
            point->k[along] = k_at(axis, point->index[along]);
            point->weight = weight * weight_at(axis, point->index[along]);
        }
        if (reduces)
            clear(given, point->maxima, point->sums);
        function(point, (char *)&in + (size_t)i * bytes[0], (char *)&out + (size_t)i * bytes[1]);
        if (reduces)
            add(given, shares, totals, totals + given->maxima);
        point->index[along]++;
        point->cell += stride;
    }
    put_outputs(batch, &out);
}

INLINE void apply_as(const penna_pointwise *given, const struct point_arguments *arguments,
                     const struct point_run *run, double totals[], bool single, int parts)
{
    double shares[2 * PENNA_MAX_REDUCTIONS];
    penna_point point = {.parameters = arguments->parameters,
                         .arrays = arguments->arrays,
                         .maxima = given->maxima > 0 ? shares : shares + PENNA_MAX_REDUCTIONS,
                         .sums = shares + given->maxima};
    int64_t local[3];

    memcpy(local, run->first, sizeof local);
    for (int64_t j = 0; j < run->counts[1]; j++, local[run->axes[1]]++) {
        for (int64_t i = 0; i < run->counts[0]; i += BATCH) {
            local[run->axes[0]] = run->first[run->axes[0]] + i;
            point_locate(&arguments->map, local, &point);

            struct batch batch = {
                given, arguments, run, single, parts, i * run->strides[0] + j * run->strides[1], BATCH};
            if (run->counts[0] - i >= BATCH) {
                apply_to_batch(batch, &point, shares, totals); /* with its loops unrolled */
            } else {
                batch.count = (int)(run->counts[0] - i);
                apply_to_batch(batch, &point, shares, totals);
            }
        }
    }
}

void pointwise_apply(const struct pointwise *pointwise, const struct point_arguments *arguments,
                     const struct point_run *run, double totals[])
{
    const penna_pointwise *given = &pointwise->given;

    if (given->type == PENNA_F32)
        apply_as(given, arguments, run, totals, true, 1);
    else if (given->type == PENNA_F64)
        apply_as(given, arguments, run, totals, false, 1);
    else if (given->type == PENNA_C64)
        apply_as(given, arguments, run, totals, true, 2);
    else
        apply_as(given, arguments, run, totals, false, 2);
}

/** From that @p place, in memory order, up to the gap or the end of its row. Returns the count of points. */
static int64_t run_from(const struct host_pass *pass, const int64_t place[3], double totals[])
{
    const struct pointwise *pointwise = pass->pointwise;
    const struct cell_arguments *cells = pass->cells;
    const int64_t element = (int64_t)penna_type_size(pointwise->given.type);
    const int64_t offset = cell_offset(cells, place) * element;
    struct point_run run = {
        .axes = {pointwise->order[0], pointwise->order[1]},
        .counts = {(place[0] < cells->gap_index[0] ? cells->gap_index[0] : cells->extent[0]) - place[0], 1},
        .strides = {element},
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
    return run.counts[0];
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
