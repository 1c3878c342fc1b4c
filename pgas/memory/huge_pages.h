/* Transparent huge pages, which save TLB misses in strided passes over large host arrays. */
#ifndef PGAS_MEMORY_HUGE_PAGES_H
#define PGAS_MEMORY_HUGE_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

enum { PGAS_HUGE_PAGE_BYTES = 2 << 20 };

/** Asks for the whole huge pages in @p bytes at @p memory, which is aligned to one. It is only advice: the
 *  system's settings decide, and the memory works either way. */
static inline void pgas_ask_for_huge_pages(void *memory, size_t bytes)
{
    madvise(memory, bytes - bytes % PGAS_HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

#endif
