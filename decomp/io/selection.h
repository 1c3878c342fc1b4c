/* Which cells a call takes, of a field or of a dataset, as pure functions of its options. */
#ifndef DECOMP_IO_SELECTION_H
#define DECOMP_IO_SELECTION_H

#include "decomp/geometry/layout.h"
#include "decomp/io/store.h"

/** Every `step`-th cell of a box of an array. Its own indices count those from 0. */
struct part {
    int64_t start[3];
    int64_t step[3];
    int64_t count[3];
};

static inline struct part whole_part(const int64_t dims[3])
{
    return (struct part){{0, 0, 0}, {1, 1, 1}, {dims[0], dims[1], dims[2]}};
}

/** The part that the @p options take of an array with those @p dims. */
penna_status part_choose(const penna_dataset_options *options, const int64_t dims[3], struct part *part);

/** The part's cells that lie in a @p box of the array, by their own indices. */
struct box part_within(const struct part *part, const struct box *box);

/** The smallest box of the array that holds a @p box of the part. */
struct box part_bounds(const struct part *part, const struct box *box);

/** A rank's @p array, as one of the part alone. */
struct array part_array(const struct part *part, const struct array *array);

/** A part of a 3D array that lies in a dataset. */
struct selection {
    struct part part;
    int axes[3];              /* of the dataset, for x, y and z; -1 where it has none */
    int64_t index[MOST_AXES]; /* along its others */
    int pair_axis;            /* that holds the real and the imaginary part, or -1 */
};

/** All of a dataset of up to three axes. */
struct selection selection_of_all(const struct dataset *dataset);

/** Finds x, y and z in a dataset, and takes all of them. An array of a complex @p type may take pairs of
 * reals.
 */
penna_status selection_find(const struct dataset *dataset, const penna_dataset_options *options,
                            penna_type type, struct selection *selection);

/** Where a @p box of the part lies in the dataset. */
struct hyperslab selection_hyperslab(const struct selection *selection, const struct box *box);

#endif
