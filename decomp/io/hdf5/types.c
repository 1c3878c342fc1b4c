#include "decomp/io/hdf5/types.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>

#if H5_VERS_MAJOR >= 2
/** HDF5's own complex type of that @p member, if the @p stored one is such. */
static hid_t own_complex_type(hid_t member, hid_t stored)
{
    return stored >= 0 && H5Tget_class(stored) == H5T_COMPLEX ? H5Tcomplex_create(member) : H5I_INVALID_HID;
}

static bool is_own_complex(hid_t stored)
{
    return H5Tget_class(stored) == H5T_COMPLEX;
}
#else
static hid_t own_complex_type(hid_t member, hid_t stored)
{
    (void)member;
    (void)stored;
    return H5I_INVALID_HID;
}

static bool is_own_complex(hid_t stored)
{
    (void)stored;
    return false;
}
#endif

/** h5py's complex numbers have the members r and i. Other tools have real and imag, or re and im. */
static hid_t complex_type(hid_t member, hid_t stored)
{
    const hid_t own = own_complex_type(member, stored);

    if (own >= 0)
        return own;

    const size_t bytes = H5Tget_size(member);
    const hid_t parent = H5Tcreate(H5T_COMPOUND, 2 * bytes);
    char *names[2] = {NULL, NULL};

    for (unsigned i = 0; i < 2 && stored >= 0; i++)
        names[i] = H5Tget_member_name(stored, i);

    const bool swapped = names[0] && tolower((unsigned char)*names[0]) == 'i';
    H5Tinsert(parent, names[0] ? names[swapped] : "r", 0, member);
    H5Tinsert(parent, names[1] ? names[!swapped] : "i", bytes, member);
    for (int i = 0; i < 2; i++)
        H5free_memory(names[i]);
    return parent;
}

hid_t hdf5_type_of(penna_type type, hid_t stored)
{
    switch (type) {
    case PENNA_F32:
        return H5Tcopy(H5T_NATIVE_FLOAT);
    case PENNA_F64:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case PENNA_C64:
        return complex_type(H5T_NATIVE_FLOAT, stored);
    case PENNA_C128:
        return complex_type(H5T_NATIVE_DOUBLE, stored);
    case PENNA_I32:
        return H5Tcopy(H5T_NATIVE_INT32);
    case PENNA_I64:
        return H5Tcopy(H5T_NATIVE_INT64);
    default:
        return stored >= 0 ? H5Tcopy(stored) : H5Tcreate(H5T_OPAQUE, (size_t)type);
    }
}

/** The bytes in the larger part of a complex number, or 0 if the type is not one. A pair such as (u, v) is
 * not. */
static size_t complex_part_bytes(hid_t stored)
{
    unsigned seen = 0;
    size_t bytes = 0;

    if (is_own_complex(stored))
        return H5Tget_size(stored) / 2;
    for (unsigned i = 0; i < 2 && H5Tget_class(stored) == H5T_COMPOUND && H5Tget_nmembers(stored) == 2; i++) {
        char *name = H5Tget_member_name(stored, i);
        const hid_t part = H5Tget_member_type(stored, i);
        const int initial = name ? tolower((unsigned char)*name) : 0;

        if (H5Tget_class(part) == H5T_FLOAT)
            seen |= (unsigned)(initial == 'r') | (unsigned)(initial == 'i') << 1;
        bytes = H5Tget_size(part) > bytes ? H5Tget_size(part) : bytes;
        H5Tclose(part);
        H5free_memory(name);
    }
    return seen == 3 ? bytes : 0;
}

static penna_type by_size(size_t bytes, penna_type narrow, penna_type wide)
{
    if (bytes == 0 || bytes > 8)
        return 0;
    return bytes <= 4 ? narrow : wide;
}

penna_type hdf5_nearest_type(hid_t stored)
{
    const size_t bytes = H5Tget_size(stored);

    switch (H5Tget_class(stored)) {
    case H5T_FLOAT:
        return by_size(bytes, PENNA_F32, PENNA_F64);
    case H5T_INTEGER:
    case H5T_ENUM: /* as h5py stores truth values */
        return by_size(bytes + (H5Tget_sign(stored) == H5T_SGN_NONE), PENNA_I32, PENNA_I64);
    case H5T_OPAQUE:
        return bytes <= INT32_MAX ? PENNA_BYTES(bytes) : 0;
    default:
        return by_size(complex_part_bytes(stored), PENNA_C64, PENNA_C128);
    }
}

enum cell_kind hdf5_kind_of(hid_t stored)
{
    const H5T_class_t class = H5Tget_class(stored);

    if (class == H5T_INTEGER || class == H5T_ENUM)
        return CELL_INTEGER;
    if (class == H5T_FLOAT)
        return CELL_REAL;
    return complex_part_bytes(stored) > 0 ? CELL_COMPLEX : CELL_OTHER;
}

void hdf5_describe_type(hid_t stored, char *text, size_t bytes)
{
    const H5T_class_t class = H5Tget_class(stored);
    const size_t size = H5Tget_size(stored);

    if (class == H5T_FLOAT)
        snprintf(text, bytes, "f%zu", 8 * size);
    else if (class == H5T_INTEGER || class == H5T_ENUM)
        snprintf(text, bytes, "%c%zu", H5Tget_sign(stored) == H5T_SGN_NONE ? 'u' : 'i', 8 * size);
    else if (complex_part_bytes(stored) > 0)
        snprintf(text, bytes, "c%zu", 16 * complex_part_bytes(stored));
    else if (class == H5T_OPAQUE)
        snprintf(text, bytes, "bytes(%zu)", size);
    else
        snprintf(text, bytes, "%s", class == H5T_STRING ? "text" : "not numbers");
}
