#include "benchmarks/formula.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

double noise_at(const int64_t cell[3])
{
    uint64_t state = 1;

    for (int axis = 0; axis < 3; axis++) {
        state = (state + (uint64_t)cell[axis]) * 0x9e3779b97f4a7c15U;
        state ^= state >> 29;
    }
    return (double)(state * 0x9e3779b97f4a7c15U >> 11) * 0x1p-52 - 1;
}

void formula_write(const struct bench *bench, const penna_layout_info *info, struct formula formula,
                   const struct fields *fields)
{
    void *copy = must_allocate(fields->bytes + 1, 1);

    for (struct walk walk = walk_begin(info, 0); !walk.over; walk_on(&walk)) {
        if (bench->type == PENNA_F32)
            ((float *)copy)[walk.element] = (float)formula.at(formula.data, walk.cell);
        else
            ((double *)copy)[walk.element] = formula.at(formula.data, walk.cell);
    }
    for (int field = 0; field < bench->fields; field++)
        fields_transfer(fields->arrays[field], copy, fields->bytes);
    free(copy);
}

double formula_error(const struct bench *bench, const penna_layout_info *info, struct formula formula,
                     const struct fields *fields)
{
    void *copy = must_allocate(fields->bytes + 1, 1);
    double squares[2] = {0, DBL_MIN};

    for (int field = 0; field < bench->fields; field++) {
        fields_transfer(copy, fields->arrays[field], fields->bytes);
        for (struct walk walk = walk_begin(info, 0); !walk.over; walk_on(&walk)) {
            const double expected = formula.at(formula.data, walk.cell);
            const double found = bench->type == PENNA_F32 ? (double)((const float *)copy)[walk.element]
                                                          : ((const double *)copy)[walk.element];

            squares[0] += (found - expected) * (found - expected);
            squares[1] += expected * expected;
        }
    }
    free(copy);
    MPI_Allreduce(MPI_IN_PLACE, squares, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sqrt(squares[0] / squares[1]);
}
