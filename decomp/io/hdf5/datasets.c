/* HDF5's datasets. It converts between the file's number types and the array's. */
#include "decomp/io/hdf5/handles.h"
#include "decomp/io/hdf5/storage.h"
#include "decomp/io/hdf5/types.h"
#include "decomp/io/precision.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void as_sizes(const int64_t values[MOST_AXES], hsize_t sizes[MOST_AXES])
{
    for (int axis = 0; axis < MOST_AXES; axis++)
        sizes[axis] = (hsize_t)values[axis];
}

penna_status hdf5_create_dataset(void *file, const char *name, struct dataset *dataset, int compression)
{
    struct handles *handles = file;
    struct scope scope;
    hsize_t sizes[MOST_AXES];

    if (!handles_begin(handles, &scope))
        return scope_end(&scope);

    const hid_t link = scope_hold(&scope, H5Pcreate(H5P_LINK_CREATE));
    const hid_t creation = scope_hold(&scope, H5Pcreate(H5P_DATASET_CREATE));
    scope_check(&scope, H5Pset_create_intermediate_group(link, 1));
    scope_check(&scope, H5Pset_char_encoding(link, H5T_CSET_UTF8));
    scope_check(&scope, H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    if (dataset->hdf5_chunk[0] > 0) {
        as_sizes(dataset->hdf5_chunk, sizes);
        scope_check(&scope, H5Pset_chunk(creation, dataset->axes, sizes));
        scope_check(&scope, H5Pset_shuffle(creation));
        scope_check(&scope, H5Pset_deflate(creation, (unsigned)compression));
    } else {
        scope_check(&scope, H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY)); /* so that it has an offset */
    }
    as_sizes(dataset->shape, sizes);

    const hid_t space = scope_hold(&scope, H5Screate_simple(dataset->axes, sizes, NULL));
    const hid_t cell = scope_hold(&scope, hdf5_type_of(dataset->type, H5I_INVALID_HID));
    if (scope_is_ok(&scope))
        handles->dataset =
            scope_check(&scope, H5Dcreate2(handles->file, name, cell, space, link, creation, H5P_DEFAULT));
    if (scope_is_ok(&scope))
        dataset->offset = (int64_t)H5Dget_offset(handles->dataset);
    return scope_end(&scope);
}

static void describe_dataset(hid_t stored, int rank, const hsize_t sizes[], struct dataset *dataset)
{
    char *const end = dataset->described + sizeof dataset->described;
    char *text = dataset->described;
    char type[32];

    for (int i = rank - 1; i >= 0 && end - text > 64; i--)
        text += snprintf(text, (size_t)(end - text), i ? "%llu x " : "%llu ", (unsigned long long)sizes[i]);
    hdf5_describe_type(stored, type, sizeof type);
    snprintf(text, (size_t)(end - text), "%s%s", rank ? "" : "a scalar ", type);
}

/** Without this check, HDF5 reports a missing filter only as an error about its plugin directory. */
static void check_filters(struct scope *scope, hid_t creation)
{
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name, name, NULL);

        if (H5Zfilter_avail(filter) <= 0)
            scope_fail(scope, PGAS_FAIL(PENNA_UNSUPPORTED,
                                        "it needs the filter %d (%s), which this HDF5 lacks", filter, name));
    }
}

penna_status hdf5_open_dataset(void *file, const char *name, bool unpacks, struct dataset *dataset)
{
    struct handles *handles = file;
    struct scope scope;
    hsize_t sizes[H5S_MAX_RANK];
    hsize_t chunk[H5S_MAX_RANK];

    if (!handles_begin(handles, &scope))
        return scope_end(&scope);
    handles->dataset = scope_check(&scope, H5Dopen2(handles->file, name, H5P_DEFAULT));

    const hid_t stored = scope_hold(&scope, H5Dget_type(handles->dataset));
    const hid_t creation = scope_hold(&scope, H5Dget_create_plist(handles->dataset));
    const hid_t space = scope_hold(&scope, H5Dget_space(handles->dataset));
    int rank = (int)scope_check(&scope, H5Sget_simple_extent_dims(space, sizes, NULL));
    if (rank > MOST_AXES)
        scope_fail(&scope,
                   PGAS_FAIL(PENNA_UNSUPPORTED, "it has %d axes, and Penna reads up to %d", rank, MOST_AXES));
    if (!scope_is_ok(&scope))
        return scope_end(&scope);

    check_filters(&scope, creation);
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        sizes[rank++] = 0;

    const bool chunked =
        H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, rank, chunk) == rank;
    *dataset =
        (struct dataset){.axes = rank, .type = hdf5_nearest_type(stored), .kind = hdf5_kind_of(stored)};
    for (int axis = 0; axis < rank; axis++) {
        dataset->shape[axis] = (int64_t)sizes[axis];
        dataset->hdf5_chunk[axis] = chunked ? (int64_t)chunk[axis] : 0;
    }
    describe_dataset(stored, rank, sizes, dataset);
    /* In a file of Penna's, "u/scale_factor" is the solver's own, such as a cosmologist's. */
    if (unpacks && handles->is_foreign && (dataset->kind == CELL_REAL || dataset->kind == CELL_INTEGER))
        scope_fail(&scope, packing_read(handles->dataset, &handles->packing));
    dataset->is_scaled = handles->packing.is_scaled || handles->packing.wrap != 0;
    memcpy(dataset->doubt, handles->packing.doubt, sizeof dataset->doubt);
    return scope_end(&scope);
}

penna_status hdf5_close_dataset(void *file)
{
    struct handles *handles = file;
    struct scope scope;

    if (handles_begin(handles, &scope) && handles->dataset >= 0)
        scope_check(&scope, H5Dclose(handles->dataset));
    handles->dataset = H5I_INVALID_HID;
    handles->packing = (struct packing){0};
    return scope_end(&scope);
}

penna_status hdf5_check_storage(void *file, const struct hyperslab *slab, int64_t *unwritten)
{
    const struct handles *handles = file;
    struct scope scope;

    if (handles_begin(handles, &scope))
        scope_fail(&scope, storage_check(handles->dataset, slab, unwritten));
    return scope_end(&scope);
}

/** Unasked, HDF5 clips a number that is out of range, or makes it infinite. One that is so already is no
 * fault. */
static H5T_conv_ret_t note_overflow(H5T_conv_except_t exception, hid_t source_type, hid_t target_type,
                                    void *source, void *target, void *overflows)
{
    long double number = 0;

    (void)target_type;
    (void)target;
    if (exception != H5T_CONV_EXCEPT_RANGE_HI && exception != H5T_CONV_EXCEPT_RANGE_LOW)
        return H5T_CONV_UNHANDLED;
    if (H5Tequal(source_type, H5T_NATIVE_DOUBLE) > 0) {
        double wide = 0;

        memcpy(&wide, source, sizeof wide);
        number = (long double)wide;
    } else if (H5Tequal(source_type, H5T_NATIVE_LDOUBLE) > 0) {
        memcpy(&number, source, sizeof number);
    }
    *(bool *)overflows |= !isinf(number);
    return H5T_CONV_UNHANDLED;
}

static penna_status transfer_as_stored(const struct handles *handles, bool writes,
                                       const struct hyperslab *slab, penna_type type, void *cells)
{
    struct scope scope;
    bool overflows = false;

    if (!handles_begin(handles, &scope))
        return scope_end(&scope);

    const hid_t dataset = handles->dataset;
    const hid_t cell = scope_hold(&scope, hdf5_type_of(type, scope_hold(&scope, H5Dget_type(dataset))));
    const hid_t in_file = scope_hold(&scope, H5Dget_space(dataset));
    const hid_t in_memory = scope_hold(&scope, storage_select(in_file, slab));
    const hid_t options = scope_hold(&scope, H5Pcreate(H5P_DATASET_XFER));
    scope_check(&scope, H5Pset_type_conv_cb(options, note_overflow, &overflows));
    if (scope_is_ok(&scope) && !writes)
        scope_fail(&scope, storage_check(dataset, slab, NULL)); /* this node may not see what rank 0 does */
    if (scope_is_ok(&scope) && handles->is_foreign)             /* HDF5 may skip what was never written */
        memset(cells, 0, (size_t)H5Sget_select_npoints(in_memory) * penna_type_size(type));
    if (scope_is_ok(&scope))
        scope_check(&scope, writes ? H5Dwrite(dataset, cell, in_memory, in_file, options, cells)
                                   : H5Dread(dataset, cell, in_memory, in_file, options, cells));
    if (overflows)
        scope_fail(&scope, beyond_range());
    return scope_end(&scope);
}

penna_status hdf5_transfer(void *file, bool writes, const struct hyperslab *slab, penna_type type,
                           void *cells)
{
    const struct handles *handles = file;

    if (!packing_applies(&handles->packing))
        return transfer_as_stored(handles, writes, slab, type, cells);

    const int64_t count = hyperslab_cells(slab);
    double *values = pgas_calloc((size_t)count, sizeof *values);
    penna_status status =
        values ? transfer_as_stored(handles, false, slab, PENNA_F64, values) : PENNA_NO_MEMORY;
    if (status == PENNA_OK) {
        packing_undo(&handles->packing, values, count);
        status = copy_in_precision(cells, type, values, PENNA_F64, count);
    }
    free(values);
    return status;
}
