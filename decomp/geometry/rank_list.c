#include "decomp/geometry/rank_list.h"

#include <stdlib.h>

penna_status rank_list_add(struct rank_list *list, int rank)
{
    int *ranks = pgas_make_room(list->ranks, list->count, &list->capacity, sizeof *ranks);

    if (!ranks)
        return PENNA_NO_MEMORY;
    list->ranks = ranks;
    ranks[list->count++] = rank;
    return PENNA_OK;
}

static int compare_ranks(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

void rank_list_sort_unique(struct rank_list *list)
{
    size_t kept = 0;

    if (list->count > 0)
        qsort(list->ranks, list->count, sizeof *list->ranks, compare_ranks);
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || list->ranks[i] != list->ranks[kept - 1])
            list->ranks[kept++] = list->ranks[i];
    list->count = kept;
}
