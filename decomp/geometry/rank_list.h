#ifndef DECOMP_GEOMETRY_RANK_LIST_H
#define DECOMP_GEOMETRY_RANK_LIST_H

#include "pgas/base/status.h"

/** Start it zeroed, and free `ranks`. */
struct rank_list {
    int *ranks;
    size_t count;
    size_t capacity;
};

penna_status rank_list_add(struct rank_list *list, int rank);

/** Sorts the list, and removes duplicates. */
void rank_list_sort_unique(struct rank_list *list);

#endif
