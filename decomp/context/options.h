/* Reading and writing the API's structs, which may come from a program built against another release. */
#ifndef DECOMP_CONTEXT_OPTIONS_H
#define DECOMP_CONTEXT_OPTIONS_H

#include "pgas/base/require.h"
#include "pgas/device/numbers.h"

/** Copies the caller's struct, which may be NULL, into @p known. What it lacks is zero. */
penna_status options_read(const void *given, void *known, size_t size, const char *type);

/** Copies as much of @p known as the caller's struct has room for, but not its size. */
penna_status info_write(void *given, const void *known, size_t size, const char *type);

#define OPTIONS_READ(type, given, known) options_read(given, known, sizeof(type), #type)
#define INFO_WRITE(type, given, known) info_write(given, known, sizeof(type), #type)

/** As require_range(), for a value on each axis. */
penna_status require_ranges(penna_status status, const char *name, const int64_t values[3], int64_t least,
                            int64_t most);

/** Checks the size of a global array. */
penna_status require_dims(penna_status status, const int64_t dims[3]);

/* The largest global array, and the largest array of one rank. */
#define MOST_CELLS (INT64_C(1) << 56)
#define MOST_CELLS_ALONG_AXIS (INT64_C(1) << 40)
#define MOST_LOCAL_BYTES (INT64_C(1) << 46)

enum { MOST_CELL_BYTES = 1 << 24 };

/** The kind of number in a cell of @p type, and how many of them it holds: none, for PENNA_BYTES(n). */
int numbers_in(penna_type type, enum pgas_number *number);

enum { TYPE_NAME_BYTES = 24 };

/** Spells a valid @p type in @p name, and returns that. */
const char *type_name(penna_type type, char name[TYPE_NAME_BYTES]);

/** Passes a failed @p status on, or else fails unless cells can have @p type. */
penna_status require_type(penna_status status, penna_type type);

/** Likewise, unless it is PENNA_F32 or PENNA_F64. */
penna_status require_real(penna_status status, penna_type type);

struct pgas_team;

/** Fails unless the argument of that @p name can hold so many doubles, in the team's memory space. */
penna_status require_doubles(const struct pgas_team *team, const char *name, const double *values,
                             int64_t count);

/** As require_type(), unless cells of a valid @p type can travel on that @p wire. */
penna_status require_wire(penna_status status, penna_type type, penna_type wire);

/** Whether it is narrower than the numbers of @p type. */
static inline bool wire_is_narrow(penna_type type, penna_type wire)
{
    return wire == PENNA_F32 && (type == PENNA_F64 || type == PENNA_C128);
}

struct pgas_signature;

void signature_add_triple(struct pgas_signature *signature, const char *name, const int64_t values[3]);

#endif
