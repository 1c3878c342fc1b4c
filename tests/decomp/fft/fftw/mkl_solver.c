/* A solver that links MKL. It transforms an impulse, and each rank prints whether its modes are right, and a
 * digest of their bits.
 *
 * usage: penna-mkl-solver f32|f64 NX NY NZ */
#include <math.h>
#include <penna.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *fftw_plan_guru64_dft(void); /* of mock_mkl.c */

struct side {
    penna_layout_info info;
    void *array;
};

static int64_t offset_of(const penna_layout_info *info, const int64_t cell[3])
{
    int64_t offset = info->first;

    for (int axis = 0; axis < 3; axis++)
        offset += (cell[axis] - info->start[axis]) * info->stride[axis];
    return offset;
}

static bool owns(const penna_layout_info *info, const int64_t cell[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < info->start[axis] || cell[axis] >= info->start[axis] + info->extent[axis])
            return false;
    return true;
}

static double number_at(const void *array, bool single, int64_t at)
{
    return single ? ((const float *)array)[at] : ((const double *)array)[at];
}

static int64_t count_wrong(const struct side *modes, bool single, const int64_t dims[3],
                           const int64_t impulse[3])
{
    const penna_layout_info *info = &modes->info;
    int64_t wrong = 0;

    for (int64_t i = 0; i < info->extent[0] * info->extent[1] * info->extent[2]; i++) {
        int64_t mode[3];
        int64_t rest = i;
        double angle = 0;

        for (int axis = 0; axis < 3; axis++) {
            mode[axis] = info->start[axis] + rest % info->extent[axis];
            rest /= info->extent[axis];
            angle -= 2 * acos(-1) * (double)(mode[axis] * impulse[axis] % dims[axis]) / (double)dims[axis];
        }

        const int64_t at = 2 * offset_of(info, mode);
        const double error = hypot(number_at(modes->array, single, at) - cos(angle),
                                   number_at(modes->array, single, at + 1) - sin(angle));
        wrong += !(error < (single ? 1e-5 : 1e-13));
    }
    return wrong;
}

/** FNV-1a. */
static unsigned long long digest_of(const unsigned char *bytes, size_t count)
{
    unsigned long long digest = 0xcbf29ce484222325;

    for (size_t i = 0; i < count; i++)
        digest = (digest ^ bytes[i]) * 0x100000001b3;
    return digest;
}

static void must(penna_status status)
{
    if (status == PENNA_OK)
        return;
    printf("%s: %s\n", penna_status_name(status), penna_error_message());
    fflush(stdout);
    MPI_Finalize();
    exit(1);
}

static struct side side_of(const penna_layout *layout, size_t element)
{
    struct side side = {.info.size = sizeof side.info};

    must(penna_layout_query(layout, PENNA_THIS_RANK, &side.info));
    side.array = calloc((size_t)side.info.count + 1, element);
    if (!side.array)
        abort();
    return side;
}

static void transform(const penna_layout *input, bool single)
{
    const size_t number = single ? sizeof(float) : sizeof(double);
    const penna_layout *spectrum = NULL;
    penna_plan *plan = NULL;

    must(penna_plan_fft(input, single ? PENNA_F32 : PENNA_F64, NULL, &plan));
    must(penna_fft_layout(plan, &spectrum));

    struct side cells = side_of(input, number);
    struct side modes = side_of(spectrum, 2 * number);
    const int64_t *dims = cells.info.dims;
    const int64_t impulse[3] = {dims[0] - 7, dims[1] - 1, dims[2] / 5};

    if (owns(&cells.info, impulse) && single)
        ((float *)cells.array)[offset_of(&cells.info, impulse)] = 1;
    else if (owns(&cells.info, impulse))
        ((double *)cells.array)[offset_of(&cells.info, impulse)] = 1;
    must(penna_fft_forward(plan, 1, &cells.array, &modes.array, NULL));
    printf("%s %016llx\n", count_wrong(&modes, single, dims, impulse) ? "wrong" : "right",
           digest_of(modes.array, (size_t)modes.info.count * 2 * number));
    free(cells.array);
    free(modes.array);
}

int main(int argc, char **argv)
{
    penna_grid_options options = {.size = sizeof options};
    penna_context *context = NULL;
    penna_grid *grid = NULL;
    penna_layout *input = NULL;

    if (argc != 5 || fftw_plan_guru64_dft())
        return 2;
    for (int axis = 0; axis < 3; axis++)
        options.dims[axis] = strtoll(argv[2 + axis], NULL, 10);
    MPI_Init(&argc, &argv);
    must(penna_context_create(MPI_COMM_WORLD, NULL, &context));
    must(penna_grid_create(context, &options, &grid));
    must(penna_layout_pencil(grid, PENNA_X, NULL, &input));
    transform(input, strcmp(argv[1], "f32") == 0);
    must(penna_context_destroy(context));
    return MPI_Finalize();
}
