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

/** Inlined for each size of @p element, so that its copies are single loads and stores. */
static inline __attribute__((always_inline)) void run_row(const struct host_pass *pass, int64_t place[3],
                                                          double totals[], size_t element)
{
    const penna_pointwise *given = &pass->pointwise->given;
    const struct cell_arguments *cells = pass->cells;
    const struct point_arguments *arguments = pass->arguments;
    const int *order = pass->pointwise->order;
    const struct point_axis *fastest = &arguments->map.axes[order[0]];
    double parts[2 * PENNA_MAX_REDUCTIONS];
    penna_complex in[PENNA_MAX_FIELDS];
    penna_complex out[PENNA_MAX_FIELDS];
    penna_point point = {.parameters = arguments->parameters,
                         .arrays = arguments->arrays,
                         .maxima = given->maxima > 0 ? parts : parts + PENNA_MAX_REDUCTIONS,
                         .sums = parts + given->maxima};
    int64_t local[3];

    place[0] = 0;
    for (int i = 0; i < 3; i++)
        local[order[i]] = place[i];
    point_locate(&arguments->map, local, &point);

    const double weight = point.weight / weight_at(fastest, fastest->start);
    const int64_t first = cell_offset(cells, place);
    for (int64_t i = 0; i < cells->extent[0]; i++, point.cell += fastest->stride) {
        const int64_t offset =
            (first + i + (i >= cells->gap_index[0] ? cells->gap_cells[0] : 0)) * (int64_t)element;
        const char *from = cells->from + offset;
        char *to = cells->to + offset;

        point.index[order[0]] = fastest->start + i;
        point.k[order[0]] = k_at(fastest, fastest->start + i);
        point.weight = weight * weight_at(fastest, fastest->start + i);
        for (int set = 0; set < cells->sets; set++) {
            for (int field = 0; field < given->inputs; field++, from += cells->field_bytes)
                memcpy((char *)in + (size_t)field * element, from, element);
            memset(out, 0, 4 * sizeof *out);
            if ((size_t)given->outputs * element > 4 * sizeof *out)
                memset(out, 0, (size_t)given->outputs * element);
            clear(given, point.maxima, point.sums);
            if (!arguments->skips)
                given->function(&point, in, out);
            add(given, parts, totals, totals + given->maxima);
            for (int field = 0; field < given->outputs; field++, to += cells->field_bytes)
                memcpy(to, (char *)out + (size_t)field * element, element);
        }
    }
}

static void run_plane(const void *data, int thread, int64_t plane)
{
    const struct host_pass *pass = data;
    const penna_pointwise *given = &pass->pointwise->given;
    const int count = pointwise_reductions(pass->pointwise);
    const size_t element = penna_type_size(given->type);
    double totals[2 * PENNA_MAX_REDUCTIONS];

    (void)thread;
    clear(given, totals, totals + given->maxima);
    for (int64_t place[3] = {0, 0, plane}; place[1] < pass->cells->extent[1]; place[1]++) {
        if (element == sizeof(float))
            run_row(pass, place, totals, sizeof(float));
        else if (element == sizeof(double))
            run_row(pass, place, totals, sizeof(double));
        else
            run_row(pass, place, totals, sizeof(penna_complex));
    }
    if (count > 0)
        memcpy(pass->arguments->partials + plane * count, totals, (size_t)count * sizeof *totals);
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
