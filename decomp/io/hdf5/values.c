#include "decomp/io/hdf5/values.h"

#include "decomp/io/hdf5/types.h"
#include "decomp/io/precision.h"
#include "pgas/base/numerals.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct source {
    hid_t object;
    hid_t stored;
    int64_t count;
};

static herr_t read_all(hid_t object, hid_t type, void *values)
{
    return H5Iget_type(object) == H5I_ATTR ? H5Aread(object, type, values)
                                           : H5Dread(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
}

static void *allocate(struct scope *scope, int64_t count, size_t bytes)
{
    void *memory = pgas_calloc((size_t)count, bytes);

    scope_fail(scope, memory ? PENNA_OK : PENNA_NO_MEMORY);
    return memory;
}

/** Of a source that is one string, of either fixed or variable length. NULL after a failure. */
static char *read_text(struct scope *scope, const struct source *source)
{
    const bool varies = H5Tis_variable_str(source->stored) > 0;
    const hid_t type = scope_hold(scope, H5Tcopy(source->stored));
    char *found = NULL;

    if (varies) {
        scope_check(scope, read_all(source->object, type, (void *)&found));
    } else {
        scope_check(scope, H5Tset_size(type, H5Tget_size(source->stored) + 1));
        scope_check(scope, H5Tset_strpad(type, H5T_STR_NULLTERM));
    }

    const size_t length = found ? strlen(found) : 0;
    char *text = allocate(scope, 1, varies ? length + 1 : H5Tget_size(type));
    if (text && found)
        memcpy(text, found, length + 1);
    if (text && !varies && source->count > 0)
        scope_check(scope, read_all(source->object, type, text));
    H5free_memory(found);
    return text;
}

/** Fortran writes an exponent with a D. */
static long double parse_number(struct scope *scope, char *text)
{
    char *exponent = strpbrk(text, "dD");
    const char letter = *(exponent ? exponent : text);
    locale_t before = pgas_numerals_begin();
    char *end = NULL;

    if (exponent)
        *exponent = 'e';

    const long double exact = strtold(text, &end);
    const long double number =
        exact == truncl(exact) ? exact : (long double)strtod(text, NULL); /* so as to round only once */
    pgas_numerals_end(before);
    if (exponent)
        *exponent = letter;
    if (end == text || end[strspn(end, " \t\r\n")] != '\0')
        scope_fail(scope,
                   PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is the text \"%.60s\", which is no number", text));
    return number;
}

/** HDF5 would round or clip it, and say nothing. */
static bool can_hold(penna_type type, long double number)
{
    const long double beyond = type == PENNA_I32 ? 0x1p31L : 0x1p63L;

    if (cell_kind_of(type) == CELL_INTEGER)
        return number >= -beyond && number < beyond && number == truncl(number);
    return !isfinite(number) ||
           fabsl(number) <= (type == PENNA_F32 ? (long double)FLT_MAX : (long double)DBL_MAX);
}

/** A long double holds any integer of 64 bits. */
static void read_numbers(struct scope *scope, const struct source *source, struct attribute *attribute)
{
    long double *exact = attribute->values = allocate(scope, source->count, sizeof *exact);

    if (exact && H5Tget_class(source->stored) == H5T_STRING) {
        char *text = read_text(scope, source);

        *exact = text ? parse_number(scope, text) : 0;
        free(text);
    } else if (exact) {
        scope_check(scope, read_all(source->object, H5T_NATIVE_LDOUBLE, exact));
    }
    for (int64_t i = 0; exact && i < source->count && scope_is_ok(scope); i++)
        if (!can_hold(attribute->type, exact[i]))
            scope_fail(scope, PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is %.*Lg, which the type cannot hold",
                                        fabsl(exact[i]) < 1e20L ? 20 : 6, exact[i]));
    if (scope_is_ok(scope))
        scope_check(scope, H5Tconvert(H5T_NATIVE_LDOUBLE,
                                      scope_hold(scope, hdf5_type_of(attribute->type, H5I_INVALID_HID)),
                                      (size_t)source->count, exact, NULL, H5P_DEFAULT));
}

static void read_complex(struct scope *scope, const struct source *source, struct attribute *attribute)
{
    void *wide = allocate(scope, source->count, penna_type_size(PENNA_C128));

    attribute->values = allocate(scope, source->count, penna_type_size(attribute->type));
    if (scope_is_ok(scope))
        scope_check(scope, read_all(source->object,
                                    scope_hold(scope, hdf5_type_of(PENNA_C128, source->stored)), wide));
    if (scope_is_ok(scope))
        scope_fail(scope,
                   copy_in_precision(attribute->values, attribute->type, wide, PENNA_C128, source->count));
    free(wide);
}

static bool suits(const struct source *source, penna_type type)
{
    const bool is_text = H5Tget_class(source->stored) == H5T_STRING;
    const enum cell_kind kind = hdf5_kind_of(source->stored);

    if (type == 0)
        return is_text && source->count <= 1;
    if (cell_kind_of(type) == CELL_COMPLEX)
        return kind == CELL_COMPLEX;
    return kind == CELL_INTEGER || kind == CELL_REAL || (is_text && source->count == 1);
}

void values_read(struct scope *scope, hid_t object, struct attribute *attribute)
{
    const bool is_attribute = H5Iget_type(object) == H5I_ATTR;
    const int64_t most = attribute->count;
    char described[32];

    if (!scope_is_ok(scope))
        return;

    const hid_t space = scope_hold(scope, is_attribute ? H5Aget_space(object) : H5Dget_space(object));
    const struct source source = {object,
                                  scope_hold(scope, is_attribute ? H5Aget_type(object) : H5Dget_type(object)),
                                  H5Sget_simple_extent_npoints(space)};
    if (!scope_is_ok(scope))
        return;
    attribute->count = source.count;
    hdf5_describe_type(source.stored, described, sizeof described);
    if (!suits(&source, attribute->type)) {
        scope_fail(scope, PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it holds %lld of %s, and not %s",
                                    (long long)source.count, described,
                                    attribute->type ? "numbers of that type" : "one text"));
    } else if (attribute->type == 0) {
        attribute->values = read_text(scope, &source);
        attribute->count = attribute->values ? (int64_t)strlen(attribute->values) : 0;
    } else if (source.count > 0 && source.count <= most) {
        (cell_kind_of(attribute->type) == CELL_COMPLEX ? read_complex : read_numbers)(scope, &source,
                                                                                      attribute);
    }
}
