/* Writing and reading a dataset, be it a field's or one of rows. */
#ifndef DECOMP_IO_DATASETS_H
#define DECOMP_IO_DATASETS_H

#include "decomp/io/chunks.h"
#include "decomp/io/request.h"

/** Local. Checks the @p type and the caller's options, and notes them in the request's signature. @p status
 * is the caller's so far. */
penna_status dataset_read_options(struct request *request, penna_status status, penna_type type,
                                  const penna_dataset_options *given, penna_dataset_options *options);

/** Collective. Ends the checks with that of an @p array of so many @p bytes, and waits for work that may
 * still use it. */
penna_status dataset_agree(struct request *request, penna_status status, const char *argument,
                           const void *array, int64_t bytes);

/** Collective, with a local status. Writes the field's part as a dataset of so many @p axes. */
penna_status dataset_write(struct request *request, const struct field *field, int axes,
                           const penna_dataset_options *options);

/** Collective. Opens a dataset that an array of @p type can take, and selects all its x, y and z. A raw file
 *  holds one of those @p dims. dataset_close() follows even a failure. */
penna_status dataset_open(const struct request *request, penna_type type, const int64_t dims[3],
                          const penna_dataset_options *options, struct dataset *dataset,
                          struct selection *selection);

/** Collective. Reads the selected cells, which are as many as the field's. */
penna_status dataset_read(const struct request *request, const struct dataset *dataset,
                          const struct selection *selection, const struct field *field);

/** Local. Keeps @p status, the caller's so far, if that is a failure. */
penna_status dataset_close(const penna_file *file, penna_status status);

/** The failure of an array that a dataset does not fit, with any @p advice. */
penna_status dataset_misfit(const struct dataset *dataset, const int64_t dims[3], penna_type type,
                            const char *advice);

#endif
