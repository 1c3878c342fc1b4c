/* The XDMF file that lets ParaView open a file of Penna's. */
#ifndef DECOMP_IO_XDMF_H
#define DECOMP_IO_XDMF_H

#include "decomp/io/selection.h"

#include <limits.h>
#include <stdio.h>

struct xdmf_dataset {
    char name[LONGEST_NAME + 1];
    bool is_rows;
    penna_type type;
    int64_t offset;   /* in a raw file */
    int64_t dims[3];  /* of the field */
    struct part part; /* of that, which it holds */
};

/** What a file holds. Start it zeroed. */
struct xdmf {
    bool is_raw;
    double origin[3];
    double spacing[3];
    double time;            /* NaN if it has none */
    double *coordinates[3]; /* NULL for an even spacing */
    int64_t coordinate_counts[3];
    struct xdmf_dataset *datasets;
    size_t count;
    size_t capacity;
};

/** Of the datasets that hold the coordinates. */
extern const char *const xdmf_coordinate_names[3];

/** Lists a dataset that holds a @p part of a field with those @p dims. */
penna_status xdmf_add(struct xdmf *xdmf, const char *name, const struct dataset *dataset,
                      const int64_t dims[3], const struct part *part);

bool xdmf_has(const struct xdmf *xdmf, const char *name);

void xdmf_release(struct xdmf *xdmf);

/** The name that it has beside @p data_path. */
void xdmf_path(const char *data_path, char path[PATH_MAX + 8]);

/** There is one for each part of each size of field, and for each set of particles, if XDMF has their types.
 */
int xdmf_count_grids(const struct xdmf *xdmf);

/** Warns of coordinates that fit no field, since such a field is drawn with an even spacing. */
void xdmf_check_coordinates(const struct xdmf *xdmf, const char *data_path);

/** With XML's escapes. */
void xdmf_print_text(FILE *file, const char *text);

/** These print numbers in the thread's locale. @p data_name is the path from the XDMF file's folder. */
void xdmf_print_time(FILE *file, double time);
void xdmf_print_grids(const struct xdmf *xdmf, const char *data_name, double time, FILE *file);

void xdmf_print(const struct xdmf *xdmf, const char *data_path, FILE *file);

#endif
