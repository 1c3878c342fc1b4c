/* One call on one dataset or attribute: how it begins and ends. */
#ifndef DECOMP_IO_REQUEST_H
#define DECOMP_IO_REQUEST_H

#include "decomp/io/file.h"

struct request {
    penna_file *file;
    const char *name;
    bool writes;
    bool is_dataset;
    bool is_agreed;   /* it has passed its checks on all ranks */
    bool has_written; /* so a failure leaves the file with a dataset that is not whole */
    struct pgas_signature signature;
};

/** Local. Checks the name, and how the file is open. */
penna_status request_begin(struct request *request, const char *call);

/** Collective. Ends the checks, whose local @p status is given. */
penna_status request_agree(struct request *request, penna_status status);

/** Collective. Broadcasts what rank 0 has @p found, unless some rank has failed. */
penna_status request_broadcast(const struct request *request, penna_status status, void *found, size_t bytes);

/** Collective. Agrees on the status, names what failed, and notes what that means for closing the file. */
penna_status request_finish(const struct request *request, penna_status status);

#endif
