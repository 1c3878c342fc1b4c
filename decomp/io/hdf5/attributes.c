/* HDF5's attributes, and small datasets that serve as such. */
#include "decomp/io/hdf5/handles.h"
#include "decomp/io/hdf5/storage.h"
#include "decomp/io/hdf5/types.h"
#include "decomp/io/hdf5/values.h"
#include "decomp/io/precision.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** A name with a slash is of an attribute of the object before that. */
static const char *split_name(const char *name, char *object, size_t bytes)
{
    const char *slash = strrchr(name, '/');

    snprintf(object, bytes, "/%.*s", slash ? (int)(slash - name) : 0, name);
    return slash ? slash + 1 : name;
}

/** Of a fixed length, since parallel HDF5 writes no other. */
static hid_t text_type(struct scope *scope, int64_t length)
{
    const hid_t type = scope_hold(scope, H5Tcopy(H5T_C_S1));

    scope_check(scope, H5Tset_size(type, (size_t)length + 1));
    scope_check(scope, H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
}

penna_status hdf5_write_attribute(void *file, const char *name, const struct attribute *attribute)
{
    const struct handles *handles = file;
    const hsize_t count = (hsize_t)attribute->count;
    struct scope scope;
    char object[LONGEST_NAME + 2];
    const char *own = split_name(name, object, sizeof object);

    if (!*own)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "an attribute's name cannot end with a slash");
    if (!handles_begin(handles, &scope))
        return scope_end(&scope);

    const hid_t cell = attribute->type ? scope_hold(&scope, hdf5_type_of(attribute->type, H5I_INVALID_HID))
                                       : text_type(&scope, attribute->count);
    const hid_t space =
        scope_hold(&scope, attribute->is_scalar ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, NULL));
    const hid_t creation = scope_hold(&scope, H5Pcreate(H5P_ATTRIBUTE_CREATE));
    scope_check(&scope, H5Pset_char_encoding(creation, H5T_CSET_UTF8));

    const hid_t made = scope_hold(&scope, H5Acreate_by_name(handles->file, object, own, cell, space, creation,
                                                            H5P_DEFAULT, H5P_DEFAULT));
    scope_check(&scope, H5Awrite(made, cell, attribute->values));
    return scope_end(&scope);
}

static void read_unpacked(struct scope *scope, hid_t dataset, const struct packing *packing,
                          struct attribute *attribute)
{
    struct attribute stored = {.type = PENNA_F64, .count = attribute->count};

    values_read(scope, dataset, &stored);
    attribute->count = stored.count;
    if (scope_is_ok(scope) && stored.values) {
        packing_undo(packing, stored.values, stored.count);
        attribute->values = pgas_calloc((size_t)stored.count, penna_type_size(attribute->type));
        scope_fail(scope, attribute->values ? copy_in_precision(attribute->values, attribute->type,
                                                                stored.values, PENNA_F64, stored.count)
                                            : PENNA_NO_MEMORY);
    }
    free(stored.values);
}

static void read_dataset(struct scope *scope, const struct handles *handles, const char *name, hid_t dataset,
                         struct attribute *attribute)
{
    const struct hyperslab all = storage_bounds(scope_hold(scope, H5Dget_space(dataset)));
    struct packing packing = {0};
    int64_t unwritten = 0;

    scope_fail(scope, storage_check(dataset, &all, &unwritten));
    if (unwritten > 0 && attribute->count > 0)
        pgas_warn("%lld values of \"%s\" were never written, and are its fill value", (long long)unwritten,
                  name);
    if (handles->is_foreign && cell_kind_of(attribute->type) == CELL_REAL)
        scope_fail(scope, packing_read(dataset, &packing));
    if (*packing.doubt && attribute->count > 0)
        pgas_warn("\"%s\": %s", name, packing.doubt);
    if (packing_applies(&packing))
        read_unpacked(scope, dataset, &packing, attribute);
    else
        values_read(scope, dataset, attribute);
}

penna_status hdf5_read_attribute(void *file, const char *name, struct attribute *attribute)
{
    const struct handles *handles = file;
    struct scope scope;
    char object[LONGEST_NAME + 2];
    const char *own = split_name(name, object, sizeof object);

    if (!handles_begin(handles, &scope))
        return scope_end(&scope);

    const bool is_there = H5Aexists_by_name(handles->file, object, own, H5P_DEFAULT) > 0;
    const hid_t dataset = is_there ? H5I_INVALID_HID : H5Dopen2(handles->file, name, H5P_DEFAULT);
    if (dataset >= 0)
        read_dataset(&scope, handles, name, scope_hold(&scope, dataset), attribute);
    else
        values_read(&scope,
                    scope_hold(&scope, H5Aopen_by_name(handles->file, object, own, H5P_DEFAULT, H5P_DEFAULT)),
                    attribute);
    return scope_end(&scope);
}
