/* Copy engines: each moves lists of boxes within one memory space. */
#ifndef DECOMP_COPY_ENGINE_H
#define DECOMP_COPY_ENGINE_H

#include "decomp/copy/box.h"
#include "decomp/copy/indexed.h"
#include "decomp/copy/sums.h"
#include "pgas/memory/space.h"

/** A range of a list's boxes, which one call copies together: one round of an exchange, say. */
struct copy_section {
    size_t first;
    size_t end;
    int64_t bytes;
};

/** Start it zeroed. Add a section and then its boxes, and so on, and compile it before it runs. */
struct copy_list {
    struct copy_box *boxes;
    size_t count;
    size_t capacity;
    struct copy_section *sections;
    size_t section_count;
    size_t section_capacity;

    const struct copy_engine *engine;
    int threads; /* that may share a section, on the host */
    void *compiled;
};

/** One section of a list, for each field, in the order of a stream. */
struct copy_run {
    int section;
    int fields;
    void *const *from;
    void *const *to;
    const uint64_t *call_failed; /* on a GPU: if set and nonzero by then, nothing is copied */
    void *stream;
};

struct copy_engine {
    const char *name;
    const char *needs;    /* of the processor */
    bool (*usable)(void); /* NULL if always */

    /** These two are NULL if the engine works from the list as it is. */
    penna_status (*compile)(struct copy_list *list, const struct pgas_device *device);
    void (*release)(void *compiled);

    penna_status (*run)(const struct copy_list *list, const struct copy_run *run);

    /** Carries out sums whose tables are in the memory space. */
    penna_status (*add)(const struct sums_run *run, void *stream);

    const struct index_kernels *indexed;

    /** Host engines also copy a lone box, given where its offsets count from. @p streaming says that the
     *  target will not stay in cache. The stores are ordered before any that follow. */
    void (*copy)(const struct copy_box *box, const char *from, char *to, bool streaming);
};

/** The engine called @p name, or for "auto" the first that is usable. */
penna_status copy_engine_find(const struct copy_engine *const engines[], const char *name,
                              const struct copy_engine **engine);

penna_status copy_list_add_section(struct copy_list *list);
penna_status copy_list_add(struct copy_list *list, const struct copy_box *box);
penna_status copy_list_compile(struct copy_list *list, const struct copy_engine *engine,
                               const struct pgas_device *device);

/** Takes a zeroed or half-made list too. */
void copy_list_release(struct copy_list *list);

static inline penna_status copy_list_run(const struct copy_list *list, const struct copy_run *run)
{
    return run->fields > 0 && list->sections[run->section].bytes > 0 ? list->engine->run(list, run)
                                                                     : PENNA_OK;
}

#endif
