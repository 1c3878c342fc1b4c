/* The baseline on a GPU: the whole FFT, out of place, on rank 0's device while the other ranks idle. */
#include "benchmarks/baseline.h"
#include "benchmarks/fields.h"
#include "benchmarks/multiply_kernel.h"

#include <cufftXt.h>
#include <stdlib.h>

enum { INPUT, SPECTRUM, WAY_BACK, FACTORS, ARRAYS };

struct undivided {
    const struct bench *bench;
    cufftHandle plans[2];
    int plan_count;
    char *arrays[ARRAYS]; /* only a convolution has factors */
    size_t modes;
    bool single;
};

static void transform(const struct undivided *fft, int from, int direction)
{
    if (cufftXtExec(fft->plans[from], fft->arrays[from], fft->arrays[from + 1], direction) != CUFFT_SUCCESS)
        bench_abort("the undivided cuFFT failed");
}

static void multiply(const struct undivided *fft)
{
    const char *failure = multiply_launch(fft->arrays[SPECTRUM], fft->arrays[FACTORS], fft->modes,
                                          fft->single, fft->bench->stream);

    if (failure)
        bench_abort("the product with cuFFT's spectrum failed: %s", failure);
}

static void run(void *state)
{
    const struct undivided *fft = state;

    for (int field = 0; field < fft->bench->fields && fft->plan_count > 0; field++) {
        transform(fft, INPUT, CUFFT_FORWARD);
        if (fft->arrays[FACTORS])
            multiply(fft);
        transform(fft, SPECTRUM, CUFFT_INVERSE);
    }
}

static void close_undivided(void *state)
{
    struct undivided *fft = state;

    for (int i = 0; i < fft->plan_count; i++)
        cufftDestroy(fft->plans[i]);
    for (int i = 0; i < ARRAYS; i++)
        machine_release(fft->arrays[i]);
    free(fft);
}

static void fill(char *array, size_t bytes, bool single)
{
    const size_t piece = 1 << 24;
    void *noise = must_allocate(piece, 1);

    fill_with_noise(noise, piece, single);
    for (size_t done = 0; done < bytes; done += piece)
        fields_transfer(array + done, noise, bytes - done < piece ? bytes - done : piece);
    free(noise);
}

static bool prepare(struct undivided *fft, bool convolves)
{
    static const cufftType types[][2] = {
        [TYPE_F32] = {CUFFT_R2C, CUFFT_C2R},
        [TYPE_F64] = {CUFFT_D2Z, CUFFT_Z2D},
        [TYPE_C64] = {CUFFT_C2C, CUFFT_C2C},
        [TYPE_C128] = {CUFFT_Z2Z, CUFFT_Z2Z},
    };
    const struct bench *bench = fft->bench;
    const int64_t dims[] = {bench_transform_length(bench, PENNA_X), bench_transform_length(bench, PENNA_Y),
                            bench_transform_length(bench, PENNA_Z)};
    const bool real = bench->type == PENNA_F32 || bench->type == PENNA_F64;
    const int flat = dims[2] == 1;
    const size_t bytes = (size_t)((dims[0] + 2) * dims[1] * dims[2]) * bench->element;
    long long lengths[] = {dims[2], dims[1], dims[0]};
    size_t scratch = 0;

    fft->single = bench->type == PENNA_F32 || bench->type == PENNA_C64;
    fft->modes = (size_t)((real ? dims[0] / 2 + 1 : dims[0]) * dims[1] * dims[2]);
    for (int i = 0; i < FACTORS + convolves; i++) {
        fft->arrays[i] = machine_try_allocate(bytes);
        if (!fft->arrays[i])
            return false;
    }
    fill(fft->arrays[INPUT], bytes, fft->single);
    if (convolves)
        fill(fft->arrays[FACTORS], bytes, fft->single);
    for (int i = 0; i < 2; i++) {
        if (cufftCreate(&fft->plans[i]) != CUFFT_SUCCESS)
            return false;
        fft->plan_count++;
        if (cufftMakePlanMany64(fft->plans[i], 3 - flat, lengths + flat, NULL, 1, 0, NULL, 1, 0,
                                types[bench->arguments.type][i], 1, &scratch) != CUFFT_SUCCESS ||
            cufftSetStream(fft->plans[i], bench->stream) != CUFFT_SUCCESS)
            return false;
    }
    return true;
}

static bool open_undivided(const struct bench *bench, bool convolves, struct timed_run *timed)
{
    struct undivided *fft = must_allocate(1, sizeof *fft);

    fft->bench = bench;
    if (!everywhere(bench->rank != 0 || prepare(fft, convolves))) {
        close_undivided(fft);
        return false;
    }
    *timed = (struct timed_run){.run = run, .state = fft};
    return true;
}

static bool open_fft(const struct bench *bench, struct timed_run *timed)
{
    return open_undivided(bench, false, timed);
}

static bool open_convolution(const struct bench *bench, struct timed_run *timed)
{
    return open_undivided(bench, true, timed);
}

const struct baseline baseline_cufft = {"undivided cuFFT", PENNA_MEMORY_CUDA, true, open_fft,
                                        close_undivided};
const struct baseline baseline_cufft_convolution = {"undivided cuFFT and a kernel", PENNA_MEMORY_CUDA, true,
                                                    open_convolution, close_undivided};
