/* A baseline for plans that contain transforms: Penna's own plain FFT, of an array that is doubled if open.
 */
#include "benchmarks/baseline.h"
#include "benchmarks/fields.h"

#include <stdlib.h>

struct plain_fft {
    const struct bench *bench;
    penna_plan *plan;
    struct fields values;
    struct fields spectra;
};

static void run(void *state)
{
    const struct plain_fft *fft = state;
    const struct bench *bench = fft->bench;

    must(penna_fft_forward(fft->plan, bench->fields, fft->values.arrays, fft->spectra.arrays, bench->stream));
    must(
        penna_fft_backward(fft->plan, bench->fields, fft->spectra.arrays, fft->values.arrays, bench->stream));
}

static void close_plain(void *state)
{
    struct plain_fft *fft = state;

    fields_destroy(fft->bench, &fft->spectra);
    fields_destroy(fft->bench, &fft->values);
    set_up(penna_plan_destroy(fft->plan));
    free(fft);
}

static bool open_plain(const struct bench *bench, struct timed_run *timed)
{
    const penna_fft_options options = {
        .size = sizeof options, .fields = bench->fields, .scaling = PENNA_SCALE_BACKWARD};
    const bool is_single = bench->type == PENNA_F32 || bench->type == PENNA_C64;
    penna_grid_options shape = bench_grid_options(bench);
    struct plain_fft *fft = must_allocate(1, sizeof *fft);
    const penna_layout *spectrum = NULL;
    penna_grid *grid = NULL;

    for (int axis = 0; axis < 3; axis++)
        shape.dims[axis] = bench_transform_length(bench, axis);
    set_up(penna_grid_create(bench->context, &shape, &grid));

    penna_layout *layout = bench_pencil(bench, grid, PENNA_X, 0);
    const size_t bytes = (size_t)bench_layout_info(layout).count * bench->element;

    fft->bench = bench;
    set_up(penna_plan_fft(layout, bench->type, &options, &fft->plan));
    set_up(penna_layout_destroy(layout));
    set_up(penna_grid_destroy(grid));
    must(penna_fft_layout(fft->plan, &spectrum));

    const size_t spectrum_bytes =
        (size_t)bench_layout_info(spectrum).count * penna_type_size(is_single ? PENNA_C64 : PENNA_C128);
    must_have_room(fields_host_bytes(bench, bytes + spectrum_bytes, 1));
    fields_create(bench, bytes, &fft->values);
    fields_create(bench, spectrum_bytes, &fft->spectra);

    void *noise = must_allocate(bytes + 1, 1);
    fill_with_noise(noise, bytes, is_single);
    for (int field = 0; field < bench->fields; field++)
        fields_transfer(fft->values.arrays[field], noise, bytes);
    free(noise);
    *timed = (struct timed_run){.run = run, .state = fft};
    return true;
}

const struct baseline baseline_penna = {"two plain FFTs", PENNA_MEMORY_HOST, true, open_plain, close_plain};
