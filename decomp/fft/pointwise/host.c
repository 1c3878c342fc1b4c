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

/** Inlined for each case, so that a point costs little more than the call. */
INLINE void apply_as(const penna_pointwise *given, const struct point_arguments *arguments,
                     const struct point_run *run, double totals[], bool has_modes, bool reduces)
{
    penna_point_function *const function = given->function;
    const int inner = run->axes[0];
    const int outer = run->axes[1];
    const struct point_axis *axes = arguments->map.axes;
    const int64_t strides[] = {axes[inner].stride, run->in_strides[0], run->out_strides[0]};
    double shares[2 * PENNA_MAX_REDUCTIONS];
    penna_point point = {.parameters = arguments->parameters,
                         .arrays = arguments->arrays,
                         .maxima = given->maxima > 0 ? shares : shares + PENNA_MAX_REDUCTIONS,
                         .sums = shares + given->maxima};

    point_locate(&arguments->map, run->first, &point);

    const int64_t first = point.index[inner];
    const int64_t first_cell = point.cell;
    for (int64_t j = 0; j < run->counts[1]; j++, point.index[outer]++) {
        const char *in = run->in + j * run->in_strides[1];
        char *out = run->out + j * run->out_strides[1];
        double weight = 1;

        if (has_modes) {
            point.k[outer] = k_at(&axes[outer], point.index[outer]);
            weight = weight_at(&axes[outer], point.index[outer]) *
                     weight_at(&axes[3 - inner - outer], point.index[3 - inner - outer]);
        }
        point.cell = first_cell + j * axes[outer].stride;
        for (int64_t index = first, end = first + run->counts[0]; index < end; index++) {
            point.index[inner] = index;
            if (has_modes) {
                point.k[inner] = k_at(&axes[inner], index);
                point.weight = weight * weight_at(&axes[inner], index);
            }
            if (reduces)
                clear(given, point.maxima, point.sums);
            function(&point, in, out);
            if (reduces)
                add(given, shares, totals, totals + given->maxima);
            point.cell += strides[0];
            in += strides[1];
            out += strides[2];
        }
    }
}

void pointwise_apply(const struct pointwise *pointwise, const struct point_arguments *arguments,
                     const struct point_run *run, double totals[])
{
    const struct point_axis *axes = arguments->map.axes;
    const bool has_modes = axes[run->axes[0]].modes > 0 || axes[run->axes[1]].modes > 0;

    if (arguments->skips)
        return;
    if (pointwise_reductions(pointwise) > 0)
        apply_as(&pointwise->given, arguments, run, totals, has_modes, true);
    else if (has_modes)
        apply_as(&pointwise->given, arguments, run, totals, true, false);
    else
        apply_as(&pointwise->given, arguments, run, totals, false, false);
}

enum { BATCH = 16 }; /* of points, in a pass of its own */

/** Inlined for each size of @p element, so that its copies are single loads and stores. */
INLINE void run_batch(const struct host_pass *pass, struct point_run run, int64_t offset, double totals[],
                      int64_t element)
{
    const struct cell_arguments *cells = pass->cells;
    const int64_t inputs = pass->pointwise->given.inputs;
    const int64_t outputs = pass->pointwise->given.outputs;
    const char *from = cells->from + offset * element;
    char *to = cells->to + offset * element;
    penna_complex in[BATCH * PENNA_MAX_FIELDS];
    penna_complex out[BATCH * PENNA_MAX_FIELDS];

    run.in = (const char *)in;
    run.out = (char *)out;
    run.in_strides[0] = inputs * element;
    run.out_strides[0] = outputs * element;
    for (int set = 0; set < cells->sets; set++) {
        for (int field = 0; field < inputs; field++, from += cells->field_bytes)
            for (int64_t i = 0; i < run.counts[0]; i++)
                memcpy((char *)in + (i * inputs + field) * element, from + i * element, (size_t)element);
        memset(out, 0, (size_t)(run.counts[0] * outputs * element));
        pointwise_apply(pass->pointwise, pass->arguments, &run, totals);
        for (int field = 0; field < outputs; field++, to += cells->field_bytes)
            for (int64_t i = 0; i < run.counts[0]; i++)
                memcpy(to + i * element, (char *)out + (i * outputs + field) * element, (size_t)element);
    }
}

/** A batch from that @p place, in memory order, which ends at any gap. Returns the count of its points. */
static int64_t run_from(const struct host_pass *pass, const int64_t place[3], double totals[])
{
    const struct cell_arguments *cells = pass->cells;
    const int *order = pass->pointwise->order;
    const size_t element = penna_type_size(pass->pointwise->given.type);
    const int64_t end = place[0] < cells->gap_index[0] ? cells->gap_index[0] : cells->extent[0];
    struct point_run run = {.axes = {order[0], order[1]}, .counts = {min64(BATCH, end - place[0]), 1}};

    for (int i = 0; i < 3; i++)
        run.first[order[i]] = place[i];
    if (element == sizeof(float))
        run_batch(pass, run, cell_offset(cells, place), totals, sizeof(float));
    else if (element == sizeof(double))
        run_batch(pass, run, cell_offset(cells, place), totals, sizeof(double));
    else
        run_batch(pass, run, cell_offset(cells, place), totals, sizeof(penna_complex));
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
