/* A small copy list, spelt out by unit (tiles.h) for kernels. Cutting boxes into tiles takes a GPU thread
 * over a thousand instructions, which is most of a small exchange; looking a unit up takes one load. */
#ifndef DECOMP_COPY_UNIT_LIST_H
#define DECOMP_COPY_UNIT_LIST_H

#include <penna.h>

enum {
    LISTED_SECTIONS = 3,
    LISTED_LINKS = 64,
    LISTED_OFFSET_BITS = 29,
    MOST_LISTED_UNITS = 1 << 16, /* in a section, */
    MOST_LISTED_BYTES = 3 << 18, /* and at 1 MiB tiles are the faster */
    NO_UNITS = -1
};

/** Where one unit lies at each end, in units. */
struct listed_unit {
    uint64_t from : LISTED_OFFSET_BITS;
    uint64_t to : LISTED_OFFSET_BITS;
    uint64_t link : 64 - 2 * LISTED_OFFSET_BITS;
};

/** What each further field adds to the offsets of a link's units, in bytes. NO_UNITS if it has none. */
struct field_strides {
    int64_t from;
    int64_t to;
};

struct unit_list {
    void *memory; /* in the memory space: the strides, and then the units. NULL if there is no list */
    const struct field_strides *strides; /* [section][link] */
    const struct listed_unit *units[LISTED_SECTIONS];
    uint32_t counts[LISTED_SECTIONS];
};

#ifdef __cplusplus
extern "C" {
#endif

struct copy_list;
struct pgas_device;

/** Lists the units of so many @p bytes, unless the copies are large, permute, convert or have too many
 *  sections or @p links. The caller releases `memory`, even after a failure. */
penna_status unit_list_create(const struct copy_list *copies, int links, int bytes,
                              const struct pgas_device *device, struct unit_list *list);

#ifdef __cplusplus
}
#endif

#endif
