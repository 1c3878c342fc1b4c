/* Sharing a section of a list among a rank's threads. */
#ifndef DECOMP_COPY_HOST_SHARE_H
#define DECOMP_COPY_HOST_SHARE_H

#include "decomp/copy/engine.h"

/** Where the offsets of a box count from. */
struct box_ends {
    const void *from;
    void *to; /* NULL if the box is not to be copied */
};

struct section_copy {
    const struct copy_list *list;
    const struct copy_section *section;
    int fields;
    bool streaming;
    /** Is given `data`. Any thread may call it, so it must only read. */
    struct box_ends (*locate)(const void *data, const struct copy_box *box, int field);
    const void *data;
};

/** Copies each box for each field, on the list's threads if there is enough for them. The stores of every
 *  thread are ordered before the caller's next. */
void host_copy_section(const struct section_copy *copy);

#endif
