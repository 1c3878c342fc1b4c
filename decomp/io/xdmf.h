/* The XDMF file that lets ParaView open an HDF5 one. */
#ifndef DECOMP_IO_XDMF_H
#define DECOMP_IO_XDMF_H

#include "decomp/io/store.h"

#include <limits.h>
#include <stdio.h>

struct xdmf_field {
    char name[LONGEST_NAME + 1];
    int64_t dims[3];
    penna_type type;
};

/** Start it zeroed, and free `fields`. */
struct xdmf {
    double origin[3];
    double spacing[3];
    struct xdmf_field *fields;
    size_t count;
    size_t capacity;
};

/** Lists a dataset, if XDMF has its type. */
penna_status xdmf_add(struct xdmf *xdmf, const char *name, const struct dataset *dataset);

/** The name that it has beside @p data_path. */
void xdmf_path(const char *data_path, char path[PATH_MAX + 8]);

void xdmf_print(const struct xdmf *xdmf, const char *data_path, FILE *file);

#endif
