/* Moves a field between the ranks' arrays and a file's open dataset, in chunks of bounded size. */
#ifndef DECOMP_IO_CHUNKS_H
#define DECOMP_IO_CHUNKS_H

#include "decomp/io/file.h"

struct field {
    const struct layout *layout;
    penna_type type;
    char *array;
    struct part part; /* of the layout, that is written or read */
};

/** Grows @p shape, by whole multiples and x first, as far as @p bytes allow within @p extent. */
void chunk_grow(int64_t shape[3], const int64_t extent[3], size_t element, int64_t bytes);

/** Collective, with no work in flight. Reads or writes, according to how the file was opened. The
 *  field's part and the @p selection have the same count. */
penna_status chunks_transfer(penna_file *file, const struct dataset *dataset,
                             const struct selection *selection, const struct field *field);

#endif
