#include "decomp/io/hdf5/packing.h"

#include "decomp/io/hdf5/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double default_real_fill = 9.9692099683868690e+36;

/** Leaves the count 0 if there is no such attribute. The caller frees the values. */
static penna_status read_if_there(hid_t dataset, const char *name, struct attribute *attribute)
{
    struct scope scope;
    const int64_t most = attribute->count;

    scope_begin(&scope);
    if (scope_check(&scope, H5Aexists(dataset, name)) > 0)
        values_read(&scope, scope_hold(&scope, H5Aopen(dataset, name, H5P_DEFAULT)), attribute);
    else
        attribute->count = 0;
    if (attribute->count > most)
        scope_fail(&scope, PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is too long"));

    return scope_end(&scope);
}

/** Returns how many it has put in @p numbers: none, if the attribute must mean something else. */
static int read_numbers(struct scope *scope, hid_t dataset, const char *name, double numbers[], int most,
                        struct packing *packing)
{
    struct attribute attribute = {.type = PENNA_F64, .count = most};
    const penna_status status = read_if_there(dataset, name, &attribute);

    if (status == PENNA_INVALID_ARGUMENT)
        snprintf(packing->doubt, sizeof packing->doubt, "its attribute %s is not applied, since %.150s", name,
                 pgas_message());
    else
        scope_fail(scope, status);
    if (status == PENNA_OK && attribute.values)
        memcpy(numbers, attribute.values, (size_t)attribute.count * sizeof *numbers);
    free(attribute.values);
    return status == PENNA_OK ? (int)attribute.count : 0;
}

static bool is_netcdf(hid_t dataset)
{
    return H5Aexists(dataset, "_Netcdf4Coordinates") > 0 || H5Aexists(dataset, "DIMENSION_LIST") > 0 ||
           H5Aexists_by_name(dataset, "/", "_NCProperties", H5P_DEFAULT) > 0;
}

static void read_scaling(struct scope *scope, hid_t dataset, bool is_real, struct packing *packing)
{
    const int found = read_numbers(scope, dataset, "scale_factor", &packing->scale, 1, packing) +
                      read_numbers(scope, dataset, "add_offset", &packing->offset, 1, packing);

    packing->is_scaled = found > 0 && !*packing->doubt;
    if (packing->is_scaled && is_real && (packing->scale != 1 || packing->offset != 0) && !is_netcdf(dataset))
        snprintf(packing->doubt, sizeof packing->doubt,
                 "its scale_factor and add_offset are applied as netCDF's, though the file is not marked as "
                 "netCDF; "
                 "if they mean something else, read it with keep_packed");
}

static bool is_marked_unsigned(hid_t dataset)
{
    struct attribute mark = {.count = 8};
    const bool is_marked = read_if_there(dataset, "_Unsigned", &mark) == PENNA_OK && mark.values &&
                           strcasecmp(mark.values, "true") == 0;

    free(mark.values);
    return is_marked;
}

/** What netCDF leaves where a variable with no _FillValue was masked or never written. Bytes have none. */
static double default_fill(hid_t stored)
{
    const int bits = 8 * (int)H5Tget_size(stored);

    if (H5Tget_class(stored) == H5T_FLOAT)
        return default_real_fill;
    if (bits == 8)
        return NAN;
    return H5Tget_sign(stored) == H5T_SGN_NONE ? ldexp(1, bits) - 1 : 1 - ldexp(1, bits - 1);
}

static bool has_default_fill(struct scope *scope, hid_t dataset, double fill)
{
    const hid_t creation = scope_hold(scope, H5Dget_create_plist(dataset));
    double found = 0;

    return H5Aexists(dataset, "_Netcdf4Coordinates") > 0 ||
           (fill == default_real_fill && H5Aexists(dataset, "DIMENSION_LIST") > 0) ||
           (H5Pget_fill_value(creation, H5T_NATIVE_DOUBLE, &found) >= 0 && found == fill);
}

penna_status packing_read(hid_t dataset, struct packing *packing)
{
    struct scope scope;
    double *missing = packing->missing;

    *packing = (struct packing){.scale = 1};
    scope_begin(&scope);

    const hid_t stored = scope_hold(&scope, H5Dget_type(dataset));
    const bool is_real = H5Tget_class(stored) == H5T_FLOAT;
    read_scaling(&scope, dataset, is_real, packing);
    if (!is_real && H5Tget_sign(stored) == H5T_SGN_2 && is_marked_unsigned(dataset))
        packing->wrap = ldexp(1, 8 * (int)H5Tget_size(stored));

    int count = read_numbers(&scope, dataset, "_FillValue", missing, 1, packing);
    if (count == 0 && has_default_fill(&scope, dataset, default_fill(stored)))
        missing[count++] = default_fill(stored);
    count +=
        read_numbers(&scope, dataset, "missing_value", missing + count, MOST_MISSING_VALUES - count, packing);
    for (int i = 0; i < count; i++) {
        const double as_stored =
            is_real && H5Tget_size(stored) == sizeof(float) ? (double)(float)missing[i] : missing[i];

        if (!isnan(as_stored))
            missing[packing->missing_count++] = as_stored < 0 ? as_stored + packing->wrap : as_stored;
    }
    return scope_end(&scope);
}

void packing_undo(const struct packing *packing, double values[], int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        double value = values[i] < 0 ? values[i] + packing->wrap : values[i];

        for (int j = 0; j < packing->missing_count; j++)
            value = value == packing->missing[j] ? (double)NAN : value;
        values[i] = packing->is_scaled ? value * packing->scale + packing->offset : value;
    }
}
