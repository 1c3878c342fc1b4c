/* A *store* is the library that implements the file format. HDF5 is the only one. */
#ifndef DECOMP_IO_STORE_H
#define DECOMP_IO_STORE_H

#include "decomp/geometry/box.h"
#include "pgas/base/status.h"

enum { FILE_FORMAT = 1, LONGEST_NAME = 1023 };

struct dataset {
    int64_t dims[3];
    int64_t hdf5_chunk[3]; /* the extent of an HDF5 chunk; all 1 if the dataset is contiguous */
    penna_type type;       /* the smallest that holds its cells exactly, or 0 */
    char described[96];    /* its shape and type as the file has them, for a message */
};

/** A file is opened by one rank for itself, or created by all of a communicator, which then make every call
 * but `transfer`. One dataset is open at a time. The message of a failure is the reason alone. */
struct store {
    bool parallel;      /* it takes a communicator */
    size_t state_bytes; /* of a `file`, which the caller allocates */
    void (*describe)(char *detail, size_t bytes);

    /** @p comm may be MPI_COMM_NULL. `close` follows even a failure. */
    penna_status (*open)(const char *path, bool create, MPI_Comm comm, void *file);
    penna_status (*close)(void *file);

    /** `close_dataset` follows even a failure of these two. */
    penna_status (*create_dataset)(void *file, const char *name, const struct dataset *dataset,
                                   int compression);
    penna_status (*open_dataset)(void *file, const char *name, struct dataset *dataset);
    penna_status (*close_dataset)(void *file);
    /** Moves a box to or from @p cells that are dense with x fastest. */
    penna_status (*transfer)(void *file, bool writes, const struct box *box, penna_type type, void *cells);

    penna_status (*write_attribute)(void *file, const char *name, penna_type type, const void *value);
    penna_status (*read_attribute)(void *file, const char *name, penna_type type, void *value);
};

/** The store, or NULL with a message that says why there is none. */
const struct store *store_find(void);

#endif
