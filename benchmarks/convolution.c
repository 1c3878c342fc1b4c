/* A convolution with an array of phases, which shifts the signal by a few cells along each axis. */
#include "benchmarks/baseline.h"
#include "benchmarks/commands.h"
#include "benchmarks/report.h"
#include "benchmarks/signal.h"

#include <math.h>
#include <stdio.h>

struct convolution {
    const struct bench *bench;
    bool in_three_calls; /* the plan is an FFT's, and the product is a loop on the host */
    penna_plan *plan;
    penna_layout_info grid;
    penna_layout_info modes;
    struct fields phases; /* one array serves all fields */
    struct fields input;
    struct fields output;
    struct fields spectra; /* only in three calls */
};

static bool is_single(const struct bench *bench)
{
    return bench->type == PENNA_F32 || bench->type == PENNA_C64;
}

static struct bench with_one_field(const struct bench *bench)
{
    struct bench one = *bench;

    one.fields = 1;
    return one;
}

static const struct fields *source_of(const struct convolution *convolution)
{
    return convolution->bench->arguments.in_place ? &convolution->output : &convolution->input;
}

static void run_in_one_call(void *state)
{
    const struct convolution *convolution = state;
    const penna_pointwise_arguments arguments = {.size = sizeof arguments,
                                                 .arrays = {convolution->phases.arrays[0]}};

    must(penna_convolve(convolution->plan, source_of(convolution)->arrays, convolution->output.arrays,
                        &arguments, convolution->bench->stream));
}

/* C's own complex product checks for infinities, and so is not vectorised. */
#define DEFINE_MULTIPLY(name, real)                                                      \
    static void name(real values[restrict], const real factors[restrict], int64_t count) \
    {                                                                                    \
        for (int64_t i = 0; i < 2 * count; i += 2) {                                     \
            const real first = values[i];                                                \
                                                                                         \
            values[i] = first * factors[i] - values[i + 1] * factors[i + 1];             \
            values[i + 1] = first * factors[i + 1] + values[i + 1] * factors[i];         \
        }                                                                                \
    }
DEFINE_MULTIPLY(multiply_floats, float)
DEFINE_MULTIPLY(multiply_doubles, double)

static void run_in_three_calls(void *state)
{
    const struct convolution *convolution = state;
    const struct bench *bench = convolution->bench;
    void *const *spectra = convolution->spectra.arrays;

    must(penna_fft_forward(convolution->plan, bench->fields, source_of(convolution)->arrays, spectra,
                           bench->stream));
    for (int field = 0; field < bench->fields; field++) {
        if (is_single(bench))
            multiply_floats(spectra[field], convolution->phases.arrays[0], convolution->modes.count);
        else
            multiply_doubles(spectra[field], convolution->phases.arrays[0], convolution->modes.count);
    }
    must(penna_fft_backward(convolution->plan, bench->fields, spectra, convolution->output.arrays,
                            bench->stream));
}

/** In place, the work is done on a copy of the input. */
static void reset(void *state)
{
    const struct convolution *convolution = state;

    for (int field = 0; field < convolution->bench->fields; field++)
        machine_copy(convolution->output.arrays[field], convolution->input.arrays[field],
                     convolution->input.bytes);
}

static penna_status plan_convolution(struct convolution *convolution, const char *backend)
{
    const struct bench *bench = convolution->bench;
    const penna_pointwise multiply = {.size = sizeof multiply, .ready_made = PENNA_MULTIPLY};
    penna_fft_options options = {.size = sizeof options,
                                 .backend = backend,
                                 .fields = bench->fields,
                                 .scaling = PENNA_SCALE_BACKWARD,
                                 .recipe = (int32_t)bench->arguments.recipe,
                                 .wire = bench->wire};
    penna_layout *grid = bench_pencil(bench, bench->grid, PENNA_X, 0);

    for (int axis = 0; axis < 3; axis++) {
        options.modes[axis] = signal_modes(bench, axis);
        options.open[axis] = bench_is_open(bench, axis);
    }
    convolution->grid = bench_layout_info(grid);

    const penna_status status =
        convolution->in_three_calls
            ? penna_plan_fft(grid, bench->type, &options, &convolution->plan)
            : penna_plan_convolution(grid, bench->type, &multiply, &options, &convolution->plan);
    set_up(penna_layout_destroy(grid));
    return status;
}

static void create_arrays(struct convolution *convolution)
{
    const struct bench *bench = convolution->bench;
    const struct bench one = with_one_field(bench);
    const penna_layout *spectrum = NULL;

    must(penna_fft_layout(convolution->plan, &spectrum));
    convolution->modes = bench_layout_info(spectrum);

    const size_t bytes = (size_t)convolution->grid.count * bench->element;
    const size_t spectrum_bytes =
        (size_t)convolution->modes.count * penna_type_size(is_single(bench) ? PENNA_C64 : PENNA_C128);
    must_have_room(fields_host_bytes(bench, bytes, 2) +
                   fields_host_bytes(&one, spectrum_bytes, 1 + convolution->in_three_calls * bench->fields));
    fields_create(bench, bytes, &convolution->input);
    fields_create(bench, bytes, &convolution->output);
    fields_create(&one, spectrum_bytes, &convolution->phases);
    if (convolution->in_three_calls)
        fields_create(bench, spectrum_bytes, &convolution->spectra);
}

/** Gives a planned convolution its arrays, and checks it. */
static struct timed_run open_convolution(struct convolution *convolution, struct result *result)
{
    const struct bench *bench = convolution->bench;
    const struct bench one = with_one_field(bench);
    /* A periodic shift may be repeated for ever, but an open one leaves rounding errors that underflow. */
    const struct timed_run timed = {.run = convolution->in_three_calls ? run_in_three_calls : run_in_one_call,
                                    .reset =
                                        bench->arguments.in_place && bench->arguments.open ? reset : NULL,
                                    .state = convolution};

    create_arrays(convolution);

    struct signal signal = signal_create(bench, &convolution->grid, false);
    struct signal phases = signal_create_phases(bench, &convolution->modes);
    signal_write(bench, &signal, &convolution->input);
    signal_write(&one, &phases, &convolution->phases);
    fields_poison(bench, &convolution->output);
    if (bench->arguments.in_place)
        reset(convolution);
    timed.run(convolution);
    signal_shift(bench, &signal);
    result->error = signal_error(bench, &signal, 1, &convolution->output);
    result->verified = result->error < signal_tolerance(bench, &signal);
    signal_destroy(&phases);
    signal_destroy(&signal);
    return timed;
}

static void close_convolution(struct convolution *convolution)
{
    const struct bench *bench = convolution->bench;
    const struct bench one = with_one_field(bench);

    if (convolution->in_three_calls)
        fields_destroy(bench, &convolution->spectra);
    fields_destroy(&one, &convolution->phases);
    fields_destroy(bench, &convolution->output);
    fields_destroy(bench, &convolution->input);
    set_up(penna_plan_destroy(convolution->plan));
}

static void time_with_three_calls(const struct bench *bench, const char *backend, struct timed_run runs[2],
                                  struct result *result)
{
    static const char name[] = "two FFTs and a loop";
    struct convolution plain = {.bench = bench, .in_three_calls = true};
    struct result its = {0};

    set_up(plan_convolution(&plain, backend));
    runs[1] = open_convolution(&plain, &its);
    if (!its.verified)
        bench_exit(EXIT_WRONG, "%s gave a wrong answer", name);
    bench_time(bench, runs, 2);
    result->limit = (struct baseline_time){name, runs[1].seconds};
    close_convolution(&plain);
}

static void time_with_baseline(const struct bench *bench, const char *backend, struct timed_run runs[2],
                               struct result *result)
{
#if BENCH_HAVE_CUDA
    if (bench->memory == PENNA_MEMORY_CUDA) {
        const struct baseline *baseline = &baseline_cufft_convolution;
        const bool beside = baseline->open(bench, &runs[1]);

        if (!beside && bench->rank == 0)
            fprintf(stderr, "penna-bench: %s has no room or no plan for this array\n", baseline->name);
        bench_time(bench, runs, 1 + beside);
        if (beside) {
            result->limit = (struct baseline_time){baseline->name, runs[1].seconds};
            baseline->close(runs[1].state);
        }
        return;
    }
#endif
    time_with_three_calls(bench, backend, runs, result);
}

/** Those of two whole transforms, as if no cell were zero and no mode dropped. */
static double flops_of(const struct bench *bench)
{
    const bool real = bench->type == PENNA_F32 || bench->type == PENNA_F64;
    double cells = 1;

    for (int axis = 0; axis < 3; axis++)
        cells *= (double)bench_transform_length(bench, axis);
    return (real ? 5 : 10) * cells * log2(cells) * bench->fields;
}

bool bench_convolution(const struct bench *bench, const char *backend)
{
    struct convolution convolution = {.bench = bench};
    struct result result = {.flops = flops_of(bench)};

    if (!planned(bench, backend, plan_convolution(&convolution, backend)))
        return true;

    struct timed_run runs[2] = {open_convolution(&convolution, &result)};
    if (result.verified && bench->arguments.alone)
        bench_time(bench, runs, 1);
    else if (result.verified)
        time_with_baseline(bench, backend, runs, &result);
    result.seconds = runs[0].seconds;
    report(bench, convolution.plan, &result);
    report_steps(bench, convolution.plan);
    close_convolution(&convolution);
    return result.verified;
}
