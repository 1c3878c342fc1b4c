/* A *store* implements a file format: HDF5, or raw numbers. */
#ifndef DECOMP_IO_STORE_H
#define DECOMP_IO_STORE_H

#include "decomp/geometry/box.h"
#include "pgas/base/status.h"

enum { FILE_FORMAT = 1, LONGEST_NAME = 1023, DOUBT_BYTES = 256, MOST_AXES = PENNA_MAX_DATASET_AXES };

enum cell_kind { CELL_OTHER, CELL_INTEGER, CELL_REAL, CELL_COMPLEX };

static inline enum cell_kind cell_kind_of(penna_type type)
{
    if (type == PENNA_I32 || type == PENNA_I64)
        return CELL_INTEGER;
    if (type == PENNA_F32 || type == PENNA_F64)
        return CELL_REAL;
    return type == PENNA_C64 || type == PENNA_C128 ? CELL_COMPLEX : CELL_OTHER;
}

/** Its axes are listed as HDF5 does, the slowest first. */
struct dataset {
    int axes;
    int64_t shape[MOST_AXES];
    int64_t hdf5_chunk[MOST_AXES]; /* the extent of an HDF5 chunk; all 0 if the dataset is contiguous */
    penna_type type;               /* the smallest that holds its cells exactly, or 0 */
    enum cell_kind kind;
    bool is_scaled; /* by netCDF's scale factor or offset, or marked as unsigned */
    int64_t offset; /* of its first byte in the file, if it is raw, or contiguous and being written */
    char doubt[DOUBT_BYTES]; /* of how it is to be unpacked, for a warning; or empty */
    char described[128];     /* its shape and type as the file has them, for a message */
};

/** Some cells of a dataset. In memory they are dense, in the dataset's order. Beyond its axes, each count
 * is 1. */
struct hyperslab {
    int64_t start[MOST_AXES];
    int64_t step[MOST_AXES];
    int64_t count[MOST_AXES];
};

struct attribute {
    penna_type type; /* 0 for text, whose count is of bytes, without the NUL that follows them */
    bool is_scalar;
    int64_t count;
    void *values;
    int64_t offset; /* in a raw file */
};

/** A file is opened by one rank for itself, or created by all of a communicator, which then make every call
 * but `transfer`. One dataset is open at a time. The message of a failure is the reason alone, and
 * PENNA_INVALID_ARGUMENT in making a dataset or an attribute means that the file is as it was. */
struct store {
    bool parallel;      /* it takes a communicator */
    size_t state_bytes; /* of a `file`, which the caller allocates */
    void (*describe)(char *detail, size_t bytes);

    /** @p comm may be MPI_COMM_NULL. `close` follows even a failure. */
    penna_status (*open)(const char *path, bool create, MPI_Comm comm, void *file);
    penna_status (*close)(void *file);

    /** `close_dataset` follows even a failure of these two. A raw file holds whatever @p dataset is given. */
    penna_status (*create_dataset)(void *file, const char *name, struct dataset *dataset, int compression);
    penna_status (*open_dataset)(void *file, const char *name, bool unpacks, struct dataset *dataset);
    penna_status (*close_dataset)(void *file);
    /** Fails if some of these cells lie in a file that is missing, and counts those that were never written.
     *  May be NULL. */
    penna_status (*check_storage)(void *file, const struct hyperslab *slab, int64_t *unwritten);
    penna_status (*transfer)(void *file, bool writes, const struct hyperslab *slab, penna_type type,
                             void *cells);

    penna_status (*write_attribute)(void *file, const char *name, const struct attribute *attribute);
    /** Is given the type, and as the count the most that are wanted. Sets the count and, unless that is then
     *  more, allocates the values for the caller to free, even after a failure. */
    penna_status (*read_attribute)(void *file, const char *name, struct attribute *attribute);
};

extern const struct store store_raw;

/** The store for HDF5, or NULL with a message that says why there is none. */
const struct store *store_find(void);

static inline int64_t hyperslab_cells(const struct hyperslab *slab)
{
    int64_t cells = 1;

    for (int axis = 0; axis < MOST_AXES; axis++)
        cells *= slab->count[axis];
    return cells;
}

/** The cells of a dataset that come before a hyperslab's first. */
static inline int64_t hyperslab_offset(const struct hyperslab *slab, const struct dataset *dataset)
{
    int64_t cells = 0;

    for (int axis = 0; axis < dataset->axes; axis++)
        cells = cells * dataset->shape[axis] + slab->start[axis];
    return cells;
}

/** No more than any file can hold, so that sums of it do not overflow. */
static inline int64_t dataset_bytes(const struct dataset *dataset)
{
    int64_t bytes = (int64_t)penna_type_size(dataset->type);

    for (int axis = 0; axis < dataset->axes; axis++)
        bytes = min64(bytes, (INT64_MAX / 4) / max64(1, dataset->shape[axis])) * dataset->shape[axis];
    return bytes;
}

#endif
