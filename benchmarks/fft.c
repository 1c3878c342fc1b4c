#include "benchmarks/baseline.h"
#include "benchmarks/commands.h"
#include "benchmarks/report.h"
#include "benchmarks/signal.h"

#include <math.h>
#include <stdio.h>

static const struct baseline *const baselines[] = {
#if BENCH_HAVE_CUDA
    &baseline_cufft,
#endif
#if BENCH_HAVE_FFTW_MPI
    &baseline_fftw,
#endif
    NULL,
};

struct round_trip {
    const struct bench *bench;
    penna_plan *plan;
    penna_layout_info infos[2]; /* of the input and the spectrum */
    struct signal signal;
    struct signal spectrum;
    struct fields buffers[3];
    const struct fields *stops[3]; /* the input, the spectrum, and the way back */
};

static void go(const struct round_trip *trip, bool backward)
{
    must((backward ? penna_fft_backward
                   : penna_fft_forward)(trip->plan, trip->bench->fields, trip->stops[backward]->arrays,
                                        trip->stops[backward + 1]->arrays, trip->bench->stream));
}

static void run(void *trip)
{
    go(trip, false);
    go(trip, true);
}

/** In place, the work is done on a copy of the input. */
static void reset(void *state)
{
    const struct round_trip *trip = state;

    for (int field = 0; field < trip->bench->fields; field++)
        machine_copy(trip->buffers[1].arrays[field], trip->buffers[0].arrays[field],
                     signal_bytes(&trip->signal));
}

static double cells_of(const struct bench *bench)
{
    return (double)(bench->grid_info.dims[0] * bench->grid_info.dims[1] * bench->grid_info.dims[2]);
}

static void check(struct round_trip *trip, struct result *result)
{
    const struct bench *bench = trip->bench;
    const double tolerance = signal_tolerance(bench, &trip->signal);

    signal_write(bench, &trip->signal, &trip->buffers[0]);
    fields_poison(bench, trip->stops[1]);
    fields_poison(bench, trip->stops[2]);
    if (bench->arguments.in_place)
        reset(trip);
    go(trip, false);
    result->error = signal_error(bench, &trip->spectrum, 1, trip->stops[1]);
    go(trip, true);
    result->verified = signal_error(bench, &trip->signal, cells_of(bench) * (bench->arguments.cosine ? 8 : 1),
                                    trip->stops[2]) < tolerance &&
                       result->error < tolerance;
}

/** Z pencils of the spectrum, with z fastest. */
static penna_layout *contiguous_output(const struct bench *bench, const int64_t modes[3])
{
    const penna_grid_info *info = &bench->grid_info;
    const bool halves = (bench->type == PENNA_F32 || bench->type == PENNA_F64) && !bench->arguments.cosine;
    const penna_grid_options options = {
        .size = sizeof options,
        .dims = {halves ? modes[0] / 2 + 1 : modes[0], modes[1], modes[2]},
        .ranks = {info->ranks[0], info->ranks[1]},
    };
    penna_grid *grid = NULL;

    set_up(penna_grid_create(bench->context, &options, &grid));
    penna_layout *layout = bench_pencil(bench, grid, PENNA_Z, 0);
    set_up(penna_grid_destroy(grid));
    return layout;
}

static penna_status plan_trip(struct round_trip *trip, const char *backend)
{
    const struct bench *bench = trip->bench;
    penna_fft_options options = {.size = sizeof options,
                                 .backend = backend,
                                 .fields = bench->fields,
                                 .recipe = (int32_t)bench->arguments.recipe,
                                 .wire = bench->wire};
    penna_layout *input = bench_pencil(bench, bench->grid, PENNA_X, 0);
    penna_layout *output = NULL;

    for (int axis = 0; axis < 3; axis++) {
        options.modes[axis] = signal_modes(bench, axis);
        options.kind[axis] = bench->arguments.cosine ? PENNA_FFT_COSINE_2 : PENNA_FFT_FOURIER;
    }
    if (bench->arguments.layout == LAYOUT_CONTIGUOUS)
        options.output = output = contiguous_output(bench, options.modes);
    trip->infos[0] = bench_layout_info(input);

    const penna_status status = penna_plan_fft(input, bench->type, &options, &trip->plan);
    set_up(penna_layout_destroy(output));
    set_up(penna_layout_destroy(input));
    return status;
}

static int buffer_count(const struct round_trip *trip)
{
    return trip->bench->arguments.in_place ? 2 : 3;
}

/** Gives a planned trip its arrays, and checks it. */
static struct timed_run open_trip(struct round_trip *trip, struct result *result)
{
    const struct bench *bench = trip->bench;
    const penna_layout *spectrum = NULL;
    penna_fft_info info = {.size = sizeof info};

    must(penna_fft_layout(trip->plan, &spectrum));
    trip->infos[1] = bench_layout_info(spectrum);
    must(penna_fft_query(trip->plan, &info));

    const size_t bytes[] = {(size_t)trip->infos[0].count * bench->element,
                            (size_t)trip->infos[1].count * penna_type_size(info.spectrum_type)};
    must_have_room(fields_host_bytes(bench, bytes[bytes[1] > bytes[0]], buffer_count(trip)));
    trip->signal = signal_create(bench, &trip->infos[0], false);
    trip->spectrum = signal_create(bench, &trip->infos[1], true);
    for (int i = 0; i < buffer_count(trip); i++)
        fields_create(bench, bytes[bytes[1] > bytes[0]], &trip->buffers[i]);
    for (int i = 0; i < 3; i++)
        trip->stops[i] = &trip->buffers[bench->arguments.in_place ? 1 : i];
    check(trip, result);
    return (struct timed_run){.run = run, .reset = bench->arguments.in_place ? reset : NULL, .state = trip};
}

static void close_trip(struct round_trip *trip)
{
    for (int i = 0; i < buffer_count(trip); i++)
        fields_destroy(trip->bench, &trip->buffers[i]);
    signal_destroy(&trip->signal);
    signal_destroy(&trip->spectrum);
    set_up(penna_plan_destroy(trip->plan));
}

/** Against the same without dealiasing, or else without cosines. */
static void time_with_plain_transform(const struct bench *bench, const char *backend,
                                      struct timed_run runs[2], struct result *result)
{
    struct bench full = *bench;
    struct round_trip trip = {.bench = &full};
    struct result its = {0};
    const char *name = bench->arguments.dealias ? "the full transform" : "the Fourier transform";

    full.arguments.cosine &= bench->arguments.dealias;
    full.arguments.dealias = false;
    set_up(plan_trip(&trip, backend));
    runs[1] = open_trip(&trip, &its);
    if (!its.verified)
        bench_exit(EXIT_WRONG, "%s gave a wrong answer", name);
    bench_time(bench, runs, 2);
    result->peer = (struct baseline_time){name, runs[1].seconds / 2};
    close_trip(&trip);
}

static void time_with_baseline(const struct bench *bench, struct timed_run runs[2], struct result *result)
{
    const struct baseline *const *baseline = baselines;

    while (*baseline && (*baseline)->memory != bench->memory)
        baseline++;
    const bool wanted = *baseline && !bench->arguments.alone;
    const bool beside = wanted && (*baseline)->open(bench, &runs[1]);
    if (wanted && !beside && bench->rank == 0)
        fprintf(stderr, "penna-bench: %s has no room or no plan for this array\n", (*baseline)->name);

    bench_time(bench, runs, 1 + beside);
    if (beside) {
        *((*baseline)->is_limit ? &result->limit : &result->peer) =
            (struct baseline_time){(*baseline)->name, runs[1].seconds / 2};
        (*baseline)->close(runs[1].state);
    }
}

bool bench_fft(const struct bench *bench, const char *backend)
{
    struct round_trip trip = {.bench = bench};
    struct result result = {0};

    if (!planned(bench, backend, plan_trip(&trip, backend)))
        return true;

    struct timed_run runs[2] = {open_trip(&trip, &result)};
    if (result.verified && (bench->arguments.dealias || bench->arguments.cosine) && !bench->arguments.alone)
        time_with_plain_transform(bench, backend, runs, &result);
    else if (result.verified)
        time_with_baseline(bench, runs, &result);
    result.seconds = runs[0].seconds / 2;
    result.flops = (trip.signal.real ? 2.5 : 5) * cells_of(bench) * log2(cells_of(bench)) * bench->fields;
    report(bench, trip.plan, &result);
    report_steps(bench, trip.plan);
    close_trip(&trip);
    return result.verified;
}
