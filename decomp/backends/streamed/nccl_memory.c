#include "decomp/backends/streamed/nccl_memory.h"

#include "decomp/backends/streamed/nccl_calls.h"
#include "pgas/base/arithmetic.h"

#include <stdlib.h>

enum { SYMMETRIC = 1 }; /* NCCL_WIN_COLL_SYMMETRIC */
enum { TRIAL_BYTES = 4096 };

struct nccl_entry {
    struct nccl_entry *next;
    void *memory;
    void *handle; /* or NULL */
};

static void drop(const struct nccl_registry *registry, struct nccl_entry **link, bool failed)
{
    struct nccl_entry *entry = *link;

    if (entry->handle && !failed)
        (registry->kind == REGISTER_WINDOWS ? nccl_extras.deregister_window
                                            : nccl_extras.deregister_buffer)(registry->comm, entry->handle);
    *link = entry->next;
    free(entry);
}

void nccl_registry_close(struct nccl_registry *registry, bool failed)
{
    while (registry->entries)
        drop(registry, &registry->entries, failed);
}

void nccl_memory_release(struct nccl_registry *registry, void *memory)
{
    struct nccl_entry **link = registry ? &registry->entries : NULL;

    while (link && *link && (*link)->memory != memory)
        link = &(*link)->next;
    if (link && *link)
        drop(registry, link, false);
    if (memory)
        nccl_extras.release(memory);
}

/** Where NCCL declines, the entry has no handle. Only a window's failure is more than that. */
static penna_status register_entry(const struct nccl_registry *registry, struct nccl_entry *entry,
                                   size_t bytes)
{
    const bool window = registry->kind == REGISTER_WINDOWS;
    const ncclResult_t result =
        window ? nccl_extras.register_window(registry->comm, entry->memory, bytes, &entry->handle, SYMMETRIC)
               : nccl_extras.register_buffer(registry->comm, entry->memory, bytes, &entry->handle);

    if (result != ncclSuccess)
        entry->handle = NULL;
    return window ? nccl_check(result, "ncclCommWindowRegister") : PENNA_OK;
}

/* NCCL's manual forbids one rank to pass registered memory where another does not. */
penna_status nccl_memory_allocate(struct nccl_registry *registry, struct pgas_group *group, size_t bytes,
                                  void **memory)
{
    *memory = NULL;
    if (registry->kind == REGISTER_NOTHING)
        return PENNA_OK;

    struct nccl_entry *entry = pgas_calloc(1, sizeof *entry);
    void *made = NULL;
    int64_t declined = !entry || nccl_extras.allocate(&made, bytes) != ncclSuccess;

    made = declined ? NULL : made;
    if (entry) {
        *entry = (struct nccl_entry){registry->entries, made, NULL};
        registry->entries = entry;
    }
    penna_status status = pgas_agree_on_largest(group, entry ? PENNA_OK : PENNA_NO_MEMORY, &declined, 1);
    if (status == PENNA_OK && entry && !declined) {
        status = register_entry(registry, entry, bytes);
        declined = !entry->handle;
        status = pgas_agree_on_largest(group, status, &declined, 1);
    }
    if (status == PENNA_OK && !declined)
        *memory = made;
    else
        nccl_memory_release(registry, made);
    return status;
}

static enum nccl_registration best_offered(void)
{
    if (!nccl_extras.allocate || !nccl_extras.release || !nccl_extras.register_buffer ||
        !nccl_extras.deregister_buffer)
        return REGISTER_NOTHING;
    return nccl_extras.register_window && nccl_extras.deregister_window ? REGISTER_WINDOWS : REGISTER_BUFFERS;
}

penna_status nccl_registry_open(struct nccl_registry *registry, struct pgas_group *group, ncclComm_t comm,
                                enum nccl_registration most)
{
    int64_t negated = group->size > 1 ? -min64(most, best_offered()) : -REGISTER_NOTHING;
    penna_status status = pgas_agree_on_largest(group, PENNA_OK, &negated, 1);
    void *trial = NULL;

    *registry = (struct nccl_registry){comm, (enum nccl_registration)(-negated), NULL};
    if (status != PENNA_OK || registry->kind != REGISTER_WINDOWS)
        return status;
    status = nccl_memory_allocate(registry, group, TRIAL_BYTES, &trial);
    if (trial)
        nccl_memory_release(registry, trial);
    else
        registry->kind = REGISTER_BUFFERS;
    return status;
}
