/* A program as cuDecomp's own header would compile it. It includes no header of Penna's, knows the structs
 * only by their bytes, and calls the five entry points that take a size and a version. */
#include "benchmarks/machine.h"

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Each struct is a size of two words, a magic number, a version, and then its members. */
enum { SIZE, MAGIC = 2, VERSION, FIRST };
enum { CONFIG_BYTES = 104, GDIMS = FIRST, PDIMS = FIRST + 6 };
enum { OPTIONS_BYTES = 320, TRIALS = FIRST + 1 };
enum { PENCIL_BYTES = 96, SHAPE = FIRST, LO = FIRST + 3 };
enum { SUCCESS, INVALID_USAGE, FLOAT = -1, LENGTH = 12 };

struct words {
    _Alignas(int64_t) int32_t at[OPTIONS_BYTES / 4];
};

int cudecompInit(void **handle, MPI_Comm comm);
int cudecompFinalize(void *handle);
int cudecompGridDescConfigSetDefaultsVersioned(struct words *config, int64_t size, int32_t version);
int cudecompGridDescAutotuneOptionsSetDefaultsVersioned(struct words *options, int64_t size, int32_t version);
int cudecompGridDescCreateVersioned(void *handle, void **grid, struct words *config, int64_t size,
                                    int32_t version, const struct words *options, int64_t options_size,
                                    int32_t options_version);
int cudecompGetGridDescConfigVersioned(void *handle, void *grid, struct words *config, int64_t size,
                                       int32_t version);
int cudecompGetPencilInfoVersioned(void *handle, void *grid, struct words *pencil, int64_t size,
                                   int32_t version, int32_t axis, const int32_t halo[],
                                   const int32_t padding[]);
int cudecompTransposeYToZ(void *handle, void *grid, void *input, void *output, void *work, int dtype,
                          const int32_t input_halo[], const int32_t output_halo[],
                          const int32_t input_padding[], const int32_t output_padding[], void *stream);

static int failures;

static void check(bool holds, const char *what)
{
    if (!holds)
        fprintf(stderr, "FAILED: %s\n", what);
    failures += !holds;
}

#define CHECK(condition) check(condition, #condition)

static bool begins_with(const struct words *words, int32_t bytes, int32_t magic)
{
    return words->at[SIZE] == bytes && words->at[MAGIC] == magic && words->at[VERSION] == 1;
}

/** Gives each cell its global number, and counts them. */
static size_t number(const struct words *pencil, float cells[])
{
    const int32_t *shape = &pencil->at[SHAPE];
    const int32_t *lo = &pencil->at[LO];
    size_t count = 0;

    for (int32_t z = lo[2]; z < lo[2] + shape[2]; z++)
        for (int32_t y = lo[1]; y < lo[1] + shape[1]; y++)
            for (int32_t x = lo[0]; x < lo[0] + shape[0]; x++)
                cells[count++] = (float)(1 + x + LENGTH * (y + LENGTH * z));
    return count;
}

static void check_transpose(const struct machine *machine, void *handle, void *grid)
{
    static float expected[LENGTH * LENGTH * LENGTH];
    static float found[LENGTH * LENGTH * LENGTH];
    void *input = machine_allocate(sizeof found);
    void *output = machine_allocate(sizeof found);
    struct words pencil = {{0}};

    CHECK(cudecompGetPencilInfoVersioned(handle, grid, &pencil, PENCIL_BYTES, 1, 1, NULL, NULL) == SUCCESS);
    CHECK(begins_with(&pencil, PENCIL_BYTES, 0x50494e46));
    machine_copy(input, found, number(&pencil, found) * sizeof *found);
    CHECK(cudecompTransposeYToZ(handle, grid, input, output, input, FLOAT, NULL, NULL, NULL, NULL,
                                machine->stream) == SUCCESS);
    machine_copy(found, output, sizeof found);
    machine_wait_for_all();
    CHECK(cudecompGetPencilInfoVersioned(handle, grid, &pencil, PENCIL_BYTES, 1, 2, NULL, NULL) == SUCCESS);

    const size_t count = number(&pencil, expected);
    size_t right = 0;
    for (size_t i = 0; i < count; i++)
        right += found[i] == expected[i];
    CHECK(count > 0 && right == count);
    machine_release(input);
    machine_release(output);
}

static void check_wrong_sizes(void *handle, void *grid, struct words *config, const struct words *options,
                              bool errs)
{
    struct words scratch = {{0}};
    void *other = NULL;

    CHECK(cudecompGridDescConfigSetDefaultsVersioned(&scratch, CONFIG_BYTES - 4, 1) == INVALID_USAGE);
    CHECK(cudecompGridDescConfigSetDefaultsVersioned(&scratch, CONFIG_BYTES, 2) == INVALID_USAGE);
    CHECK(cudecompGridDescAutotuneOptionsSetDefaultsVersioned(&scratch, CONFIG_BYTES, 1) == INVALID_USAGE);
    CHECK(cudecompGetGridDescConfigVersioned(handle, grid, &scratch, PENCIL_BYTES, 1) == INVALID_USAGE);
    CHECK(cudecompGetPencilInfoVersioned(handle, grid, &scratch, PENCIL_BYTES, 0, 0, NULL, NULL) ==
          INVALID_USAGE);
    CHECK(scratch.at[SIZE] == 0);
    CHECK(cudecompGridDescCreateVersioned(handle, &other, config, CONFIG_BYTES + errs, 1, NULL, 0, 0) ==
          INVALID_USAGE);
    CHECK(cudecompGridDescCreateVersioned(handle, &other, config, CONFIG_BYTES, 1, options,
                                          errs ? 0 : OPTIONS_BYTES, errs ? 0 : 1) == INVALID_USAGE);
}

static void check_all(const struct machine *machine, int rank, int ranks)
{
    struct words config = {{0}};
    struct words options = {{0}};
    struct words known = {{0}};
    void *handle = NULL;
    void *grid = NULL;

    CHECK(cudecompInit(&handle, MPI_COMM_WORLD) == SUCCESS);
    CHECK(cudecompGridDescConfigSetDefaultsVersioned(&config, CONFIG_BYTES, 1) == SUCCESS);
    CHECK(cudecompGridDescAutotuneOptionsSetDefaultsVersioned(&options, OPTIONS_BYTES, 1) == SUCCESS);
    CHECK(begins_with(&config, CONFIG_BYTES, 0x434f4e46) && begins_with(&options, OPTIONS_BYTES, 0x4155544f));
    config.at[GDIMS] = config.at[GDIMS + 1] = config.at[GDIMS + 2] = LENGTH;
    options.at[TRIALS] = 1;
    CHECK(cudecompGridDescCreateVersioned(handle, &grid, &config, CONFIG_BYTES, 1, &options, OPTIONS_BYTES,
                                          1) == SUCCESS);
    CHECK(cudecompGetGridDescConfigVersioned(handle, grid, &known, CONFIG_BYTES, 1) == SUCCESS);
    CHECK(known.at[PDIMS] * known.at[PDIMS + 1] == ranks && known.at[GDIMS] == LENGTH);
    known.at[PDIMS] = 1;
    known.at[PDIMS + 1] = ranks;
    CHECK(cudecompGridDescCreateVersioned(handle, &grid, &known, CONFIG_BYTES, 1, NULL, 0, 0) == SUCCESS);
    check_transpose(machine, handle, grid);
    check_wrong_sizes(handle, grid, &known, &options, rank == ranks - 1);
    CHECK(cudecompFinalize(handle) == SUCCESS);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    const struct machine *machine = machine_open(true);
    if (machine->is_gpu || !getenv("TEST_ON_GPU"))
        check_all(machine, rank, ranks);
    else if (getenv("TEST_NEEDS_GPU"))
        CHECK(machine->is_gpu);
    else
        puts("All skipped: there is no GPU, or no CUDA in this build");
    MPI_Finalize();
    return failures > 0;
}
