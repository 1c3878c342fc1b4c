#include "benchmarks/cudecomp/pencil.h"

#include <stdlib.h>

static const double poison = -1;

struct pencil pencil_create(const struct bench *bench, cudecompGridDesc_t descriptor, int axis, int doubles,
                            const int32_t halo[])
{
    struct pencil pencil = {.doubles = doubles};

    must(cudecompGetPencilInfo(bench->handle, descriptor, &pencil.info, axis, halo, NULL));
    pencil.length = pencil.info.hi[axis] + 1;
    pencil.bytes = (size_t)pencil.info.size * (size_t)doubles * sizeof(double);
    pencil.array = machine_allocate(pencil.bytes);
    return pencil;
}

/** The number of the global cell that @p cell of the array stands for. Sets @p inside if it is interior. */
static int64_t number_of(const struct pencil *pencil, int64_t cell, bool *inside)
{
    const cudecompPencilInfo_t *info = &pencil->info;
    int64_t number = 0;

    *inside = true;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t index = info->lo[axis] - info->halo_extents[axis] + cell % info->shape[axis];

        *inside &= index >= info->lo[axis] && index <= info->hi[axis];
        number = number * pencil->length + (index + pencil->length) % pencil->length;
        cell /= info->shape[axis];
    }
    return number;
}

static double *host_twin(const struct pencil *pencil)
{
    double *values = calloc(1, pencil->bytes + sizeof(double));

    if (!values)
        machine_abort("out of host memory");
    return values;
}

void pencil_fill(const struct pencil *pencil, enum filling filling)
{
    double *values = host_twin(pencil);
    bool inside = false;

    for (int64_t cell = 0; cell < pencil->info.size; cell++) {
        const int64_t first = number_of(pencil, cell, &inside) * pencil->doubles;

        for (int i = 0; i < pencil->doubles; i++)
            values[cell * pencil->doubles + i] = filling == INTERIOR && inside ? (double)(first + i) : poison;
    }
    machine_copy(pencil->array, values, pencil->bytes);
    machine_wait_for_all();
    free(values);
}

int64_t pencil_count_wrong(const struct pencil *pencil)
{
    double *values = host_twin(pencil);
    bool inside = false;
    int64_t wrong = 0;

    machine_copy(values, pencil->array, pencil->bytes);
    machine_wait_for_all();
    for (int64_t cell = 0; cell < pencil->info.size; cell++) {
        const int64_t first = number_of(pencil, cell, &inside) * pencil->doubles;
        bool right = true;

        for (int i = 0; i < pencil->doubles; i++)
            right &= values[cell * pencil->doubles + i] == (double)(first + i);
        wrong += !right;
    }
    free(values);
    return wrong;
}
