#include "decomp/context/options.h"

#include "pgas/team.h"

#include <stdio.h>
#include <string.h>

/* No struct will grow to this. A larger size is more likely one that was never set. */
enum { LARGEST_STRUCT = 4096 };

static penna_status read_size(const void *given, const char *type, size_t *size)
{
    memcpy(size, given, sizeof *size);
    if (*size >= sizeof *size && *size <= LARGEST_STRUCT)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the size of a %s is %zu, and must be set to its sizeof", type,
                     *size);
}

penna_status options_read(const void *given, void *known, size_t size, const char *type)
{
    size_t given_size = 0;
    const penna_status status = given ? read_size(given, type, &given_size) : PENNA_OK;

    memset(known, 0, size);
    if (!given || status != PENNA_OK)
        return status;
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i] != 0)
            return PGAS_FAIL(PENNA_UNSUPPORTED, "a %s sets a member that Penna %s does not have", type,
                             penna_version());
    memcpy(known, given, given_size < size ? given_size : size);
    return PENNA_OK;
}

penna_status info_write(void *given, const void *known, size_t size, const char *type)
{
    size_t given_size = 0;
    penna_status status = require(given, type);

    if (status == PENNA_OK)
        status = read_size(given, type, &given_size);
    if (status != PENNA_OK)
        return status;
    memset(given, 0, given_size);
    memcpy(given, known, given_size < size ? given_size : size);
    memcpy(given, &given_size, sizeof given_size);
    return PENNA_OK;
}

penna_status require_ranges(penna_status status, const char *name, const int64_t values[3], int64_t least,
                            int64_t most)
{
    if (status == PENNA_OK)
        status = require(values, name);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        char member[64];

        snprintf(member, sizeof member, "%s[%d]", name, axis);
        status = require_range(status, member, values[axis], least, most);
    }
    return status;
}

penna_status require_dims(penna_status status, const int64_t dims[3])
{
    status = require_ranges(status, "dims", dims, 1, MOST_CELLS_ALONG_AXIS);
    if (status == PENNA_OK && MOST_CELLS / dims[0] / dims[1] < dims[2])
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "dims is %lld x %lld x %lld, which is more than 2^56 cells",
                         (long long)dims[0], (long long)dims[1], (long long)dims[2]);
    return status;
}

int numbers_in(penna_type type, enum pgas_number *number)
{
    if (type == PENNA_I32 || type == PENNA_I64)
        *number = type == PENNA_I32 ? PGAS_INT32 : PGAS_INT64;
    else
        *number = type == PENNA_F32 || type == PENNA_C64 ? PGAS_FLOAT : PGAS_DOUBLE;
    return type < 0 ? (int)(penna_type_size(type) / pgas_number_bytes(*number)) : 0;
}

const char *type_name(penna_type type, char name[TYPE_NAME_BYTES])
{
    static const char *const names[] = {[-PENNA_F32] = "f32",   [-PENNA_F64] = "f64", [-PENNA_C64] = "c64",
                                        [-PENNA_C128] = "c128", [-PENNA_I32] = "i32", [-PENNA_I64] = "i64"};

    if (type < 0)
        snprintf(name, TYPE_NAME_BYTES, "%s", names[-type]);
    else
        snprintf(name, TYPE_NAME_BYTES, "bytes(%d)", type);
    return name;
}

penna_status require_type(penna_status status, penna_type type)
{
    const size_t element = penna_type_size(type);

    if (status == PENNA_OK && (element == 0 || element > MOST_CELL_BYTES))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "type is %d, and must be a PENNA_ type, or PENNA_BYTES(n) for n from 1 to %d", type,
                         MOST_CELL_BYTES);
    return status;
}

penna_status require_real(penna_status status, penna_type type)
{
    if (status == PENNA_OK && type != PENNA_F32 && type != PENNA_F64)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "type is %d, and must be PENNA_F32 or PENNA_F64", type);
    return status;
}

penna_status require_doubles(const struct pgas_team *team, const char *name, const double *values,
                             int64_t count)
{
    pgas_address address = 0;

    if (count > 0 && pgas_team_locate(team, values, (size_t)count * sizeof *values, &address) != PENNA_OK)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s %s", name, pgas_message());
    if (count > 0 && (uintptr_t)values % sizeof *values != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is not aligned to %zu bytes", name, sizeof *values);
    return PENNA_OK;
}

penna_status require_wire(penna_status status, penna_type type, penna_type wire)
{
    enum pgas_number number = PGAS_DOUBLE;
    char name[TYPE_NAME_BYTES];

    if (status != PENNA_OK || wire == 0)
        return status;
    if (wire != PENNA_F32 && wire != PENNA_F64)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "wire is %d, and must be 0, PENNA_F32 or PENNA_F64, for complex cells too", wire);
    if (numbers_in(type, &number) == 0 || (number != PGAS_FLOAT && number != PGAS_DOUBLE))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "wire is set, and the type %s has no floating-point numbers",
                         type_name(type, name));
    if (wire == PENNA_F64 && number == PGAS_FLOAT)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "wire is PENNA_F64, which is wider than the type %s",
                         type_name(type, name));
    return PENNA_OK;
}

void signature_add_triple(struct pgas_signature *signature, const char *name, const int64_t values[3])
{
    pgas_signature_add(signature, name, "(%lld, %lld, %lld)", (long long)values[0], (long long)values[1],
                       (long long)values[2]);
}
