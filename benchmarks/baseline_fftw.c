/* The baseline on the host: FFTW-MPI at its best, with a measured plan and transposed output. */
#include "benchmarks/baseline.h"

#include <fftw3-mpi.h>
#include <stdlib.h>

struct slabs {
    const struct bench *bench;
    bool single;
    size_t bytes;
    void *plans[2];
    void *arrays[3]; /* the input, the spectrum, and the way back; in place, all one */
};

static void run(void *state)
{
    const struct slabs *fft = state;

    for (int i = 0; i < 2 * fft->bench->fields; i++) {
        if (fft->single)
            fftwf_execute(fft->plans[i % 2]);
        else
            fftw_execute(fft->plans[i % 2]);
    }
}

static void reset(void *state)
{
    const struct slabs *fft = state;

    fill_with_noise(fft->arrays[0], fft->bytes, fft->single);
}

static void *plan(int type, int rank, const ptrdiff_t n[], void *in, void *out, bool backward)
{
    const unsigned flags = FFTW_MEASURE | (backward ? FFTW_MPI_TRANSPOSED_IN : FFTW_MPI_TRANSPOSED_OUT);
    const int sign = backward ? FFTW_BACKWARD : FFTW_FORWARD;
    MPI_Comm all = MPI_COMM_WORLD;

    switch (type) {
    case TYPE_F32:
        return backward ? fftwf_mpi_plan_dft_c2r(rank, n, in, out, all, flags)
                        : fftwf_mpi_plan_dft_r2c(rank, n, in, out, all, flags);
    case TYPE_F64:
        return backward ? fftw_mpi_plan_dft_c2r(rank, n, in, out, all, flags)
                        : fftw_mpi_plan_dft_r2c(rank, n, in, out, all, flags);
    case TYPE_C64:
        return fftwf_mpi_plan_dft(rank, n, in, out, all, sign, flags);
    default:
        return fftw_mpi_plan_dft(rank, n, in, out, all, sign, flags);
    }
}

static void close_slabs(void *state)
{
    struct slabs *fft = state;

    for (int i = 0; i < 2; i++) {
        if (fft->plans[i] && fft->single)
            fftwf_destroy_plan(fft->plans[i]);
        else if (fft->plans[i])
            fftw_destroy_plan(fft->plans[i]);
    }
    for (int i = 0; i < (fft->bench->arguments.in_place ? 1 : 3); i++)
        machine_release(fft->arrays[i]);
    free(fft);
}

static bool open_slabs(const struct bench *bench, struct timed_run *timed)
{
    const int type = bench->arguments.type;
    const int64_t *dims = bench->grid_info.dims;
    const bool real = type == TYPE_F32 || type == TYPE_F64;
    const int flat = dims[2] == 1;
    const ptrdiff_t n[] = {dims[2], dims[1], dims[0]};
    const ptrdiff_t spectral[] = {dims[2], dims[1], real ? dims[0] / 2 + 1 : dims[0]};
    struct slabs *fft = must_allocate(1, sizeof *fft);
    ptrdiff_t unused[4];

    fftw_mpi_init();
    fftwf_mpi_init();
    *fft = (struct slabs){.bench = bench, .single = type == TYPE_F32 || type == TYPE_C64};
    fft->bytes = (size_t)fftw_mpi_local_size_transposed(3 - flat, spectral + flat, MPI_COMM_WORLD, &unused[0],
                                                        &unused[1], &unused[2], &unused[3]) *
                 (real ? 2 : 1) * bench->element;

    const int arrays = (bench->arguments.in_place ? 1 : 3) + 1; /* FFTW's transposes may take one */
    const bool fits = host_has_room((double)fft->bytes * arrays);
    for (int i = 0; i < 3 && fits; i++)
        fft->arrays[i] =
            i > 0 && bench->arguments.in_place ? fft->arrays[0] : machine_try_allocate(fft->bytes);
    if (everywhere(fft->arrays[0] && fft->arrays[1] && fft->arrays[2]))
        for (int i = 0; i < 2; i++)
            fft->plans[i] = plan(type, 3 - flat, n + flat, fft->arrays[i], fft->arrays[i + 1], i == 1);
    if (!everywhere(fft->plans[0] && fft->plans[1]) || !fft->arrays[0]) {
        close_slabs(fft);
        return false;
    }
    reset(fft);
    *timed = (struct timed_run){.run = run, .reset = bench->arguments.in_place ? reset : NULL, .state = fft};
    return true;
}

const struct baseline baseline_fftw = {"FFTW-MPI", PENNA_MEMORY_HOST, false, open_slabs, close_slabs};
