#include "benchmarks/atoms.h"

#include <limits.h>

void atoms_create(const struct bench *bench, const penna_layout_info *info, int64_t capacity,
                  struct atoms *atoms)
{
    const double bytes = (double)capacity * 3 * (double)bench->element;
    uint64_t state = (uint64_t)bench->rank;

    must_be_real(bench);
    if (!everywhere(bytes < INT_MAX))
        bench_exit(EXIT_USAGE, "%s takes up to 2 GiB of positions on a rank: use smaller --dims",
                   bench->arguments.command);
    must_have_room(6 * bytes);
    *atoms = (struct atoms){*info, bench->type == PENNA_F32, 0, capacity,
                            must_allocate((size_t)capacity, 3 * bench->element)};
    /* Each takes a random place, and the one that had it goes to the end. */
    for (struct walk walk = walk_begin(info, 0); !walk.over; walk_on(&walk), atoms->count++) {
        const int64_t place = next_random(&state) % (atoms->count + 1);

        for (int axis = 0; axis < 3; axis++) {
            atoms_set_coordinate(atoms, 3 * atoms->count + axis, atoms_coordinate(atoms, 3 * place + axis));
            atoms_set_coordinate(atoms, 3 * place + axis, (double)walk.cell[axis] + 0.5);
        }
    }
}
