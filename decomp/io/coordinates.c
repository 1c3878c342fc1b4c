/* The coordinates of a stretched axis. */
#include "decomp/io/datasets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** Local. Only rank 0's values are used. */
static penna_status check_values(const penna_file *file, int axis, int64_t count, const double *values)
{
    if (file_group(file)->rank != 0)
        return PENNA_OK;
    if (!values)
        return require(values, "values");
    if (file->xdmf.coordinates[axis])
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%c has its coordinates already", axis_name(axis));
    for (int64_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "a coordinate along %c is not finite", axis_name(axis));
    return PENNA_OK;
}

/** Collective, with a local status. */
static penna_status write_dataset(struct request *request, int64_t count, double *values)
{
    penna_file *file = request->file;
    struct dataset dataset = {.axes = 1, .shape = {count}, .type = PENNA_F64};
    const struct selection selection = selection_of_all(&dataset);
    const struct hyperslab all = selection_hyperslab(&selection, &(struct box){.extent = {count, 1, 1}});
    penna_status status = pgas_agree(file_group(file), file_make_room(file, dataset_bytes(&dataset)));

    if (status == PENNA_OK && file->is_open)
        status = file->store->create_dataset(file->state, request->name, &dataset, 0);
    status = pgas_agree(file_group(file), status);
    if (status != PENNA_OK)
        return dataset_close(file, status);

    request->has_written = true;
    file_advance(file, dataset_bytes(&dataset));
    if (file_group(file)->rank == 0)
        status = file->store->transfer(file->state, true, &all, PENNA_F64, values);
    return dataset_close(file, status);
}

penna_status penna_file_write_coordinates(penna_file *file, int axis, int64_t count, const double values[])
{
    struct request request = {.file = file, .name = "coordinates", .writes = true};
    double *kept = NULL;

    if (!file)
        return require(file, "file");

    penna_status status = require_range(request_begin(&request, __func__), "axis", axis, PENNA_X, PENNA_Z);
    status = require_range(status, "count", count, 1, MOST_CELLS_ALONG_AXIS);
    pgas_signature_add(&request.signature, "axis and count", "%d and %lld", axis, (long long)count);
    if (status == PENNA_OK)
        status = check_values(file, axis, count, values);
    if (status == PENNA_OK && values && file_group(file)->rank == 0) {
        kept = pgas_calloc((size_t)count, sizeof *kept);
        status = kept ? PENNA_OK : PENNA_NO_MEMORY;
        if (kept)
            memcpy(kept, values, (size_t)count * sizeof *kept);
    }
    status = request_agree(&request, status);
    if (status == PENNA_OK && !file->options.raw) {
        request.name = xdmf_coordinate_names[axis];
        status = write_dataset(&request, count, kept);
    }
    status = request_finish(&request, status);
    if (status != PENNA_OK) {
        free(kept);
        return status;
    }
    file->xdmf.coordinates[axis] = kept;
    file->xdmf.coordinate_counts[axis] = count;
    return PENNA_OK;
}
