#include "pgas/heap/windows.h"

#include "pgas/base/agree.h"
#include "pgas/transports/descriptors.h"

#include <stdlib.h>
#include <unistd.h>

static size_t row_bytes(const struct pgas_windows *windows)
{
    return (size_t)windows->node->local_size * sizeof(char *);
}

static char **bases_of(const struct pgas_windows *windows, int number)
{
    return windows->bases + (ptrdiff_t)number * windows->node->local_size;
}

/* The tables never move, because captured graphs hold their address. */
penna_status pgas_windows_open(struct pgas_windows *windows)
{
    windows->list = pgas_calloc(PGAS_MAX_WINDOWS, sizeof *windows->list);
    windows->bases = windows->list ? pgas_calloc(PGAS_MAX_WINDOWS, row_bytes(windows)) : NULL;
    if (!windows->bases)
        return PENNA_NO_MEMORY;
    return windows->transport->space->allocate(PGAS_IN_SPACE, PGAS_MAX_WINDOWS * row_bytes(windows),
                                               &windows->kernels_bases);
}

void pgas_windows_close(struct pgas_windows *windows)
{
    while (windows->count > 0)
        pgas_window_close(windows, windows->count - 1);
    if (windows->kernels_bases)
        windows->transport->space->release(PGAS_IN_SPACE, windows->kernels_bases);
    free(windows->bases);
    free(windows->list);
    *windows = (struct pgas_windows){0};
}

static penna_status claim(struct pgas_windows *windows, size_t bytes, int *number)
{
    *number = 0;
    while (*number < windows->count && windows->list[*number].used)
        ++*number;
    if (*number == PGAS_MAX_WINDOWS)
        return PGAS_FAIL(PENNA_NO_MEMORY, "a context holds at most %d large arrays and registrations",
                         PGAS_MAX_WINDOWS);
    windows->count += *number == windows->count;
    windows->list[*number] = (struct pgas_window){.used = true, .bytes = bytes};
    return PENNA_OK;
}

/** Collective. Shows the window to kernels if all ranks have it, and closes it if not. */
static penna_status publish(struct pgas_windows *windows, int number, penna_status status)
{
    char *row = (char *)windows->kernels_bases + (size_t)number * row_bytes(windows);

    if (status == PENNA_OK)
        status = pgas_transfer(windows->device, row, bases_of(windows, number), row_bytes(windows));
    status = pgas_agree(windows->group, status);
    if (status == PENNA_OK && windows->observer.created && !windows->list[number].exports)
        status = windows->observer.created(windows->observer.owner, number);
    if (status != PENNA_OK)
        pgas_window_close(windows, number);
    return status;
}

struct mapping {
    struct pgas_windows *windows;
    int number;
    struct pgas_error error;
};

/** Keeps the outcome of mapping a peer's segment. */
static void note_peer(struct mapping *mapping, int local_rank, penna_status status, const char *remedy)
{
    if (status != PENNA_OK && status != PENNA_NO_MEMORY && remedy)
        pgas_describe("rank %d cannot be mapped (%s); %s", mapping->windows->node->members[local_rank].rank,
                      pgas_message(), remedy);
    pgas_error_keep(&mapping->error, status);
}

static void map_peer(void *own, int local_rank, int descriptor)
{
    struct mapping *mapping = own;
    const struct pgas_windows *windows = mapping->windows;
    const struct pgas_transport *transport = windows->transport;
    char **base = &bases_of(windows, mapping->number)[local_rank];
    const char *remedy = transport->remedy ? transport->remedy() : NULL;

    if (!*base)
        note_peer(mapping, local_rank,
                  transport->map(windows->device, descriptor, windows->list[mapping->number].bytes, base),
                  remedy);
}

static penna_status conclude_mapping(struct mapping *mapping)
{
    const penna_status status = pgas_error_take(&mapping->error);

    if (!mapping->windows->unmapped)
        return status;
    pgas_error_keep(mapping->windows->unmapped, status);
    return pgas_group_health(mapping->windows->group);
}

static penna_status map_peers(struct pgas_windows *windows, int number, int descriptor)
{
    const struct pgas_node *node = windows->node;
    struct mapping mapping = {.windows = windows, .number = number};
    penna_status status = pgas_descriptors_share(node, descriptor, map_peer, &mapping);

    for (int local_rank = 0; local_rank < node->local_size && status == PENNA_OK; local_rank++)
        if (!bases_of(windows, number)[local_rank])
            status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "no descriptor came from rank %d",
                               node->members[local_rank].rank);
    if (status == PENNA_SYSTEM_ERROR)
        pgas_describe("%s; the ranks of a machine must share a user and a network namespace, and have "
                      "descriptors to spare (ulimit -n)",
                      pgas_message());
    pgas_error_keep(&mapping.error, status);
    return conclude_mapping(&mapping);
}

static penna_status create_by_descriptor(struct pgas_windows *windows, int number)
{
    const struct pgas_transport *transport = windows->transport;
    const size_t bytes = windows->list[number].bytes;
    int descriptor = -1;
    penna_status status = transport->create(windows->device, bytes, &descriptor);

    if (status == PENNA_OK)
        status = transport->map(windows->device, descriptor, bytes,
                                &bases_of(windows, number)[windows->node->local_rank]);
    status = pgas_agree(windows->group, status);
    if (status == PENNA_OK)
        status = map_peers(windows, number, descriptor);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

static penna_status create_by_fabric(struct pgas_windows *windows, int number)
{
    const struct pgas_fabric *fabric = windows->transport->fabric;
    const struct pgas_node *node = windows->node;
    const size_t bytes = windows->list[number].bytes;
    char **bases = bases_of(windows, number);
    struct mapping mapping = {.windows = windows, .number = number};
    struct pgas_fabric_handle *handles = pgas_calloc((size_t)node->local_size, sizeof *handles);
    penna_status status = pgas_agree(
        windows->group,
        handles ? fabric->create(windows->device, bytes, &handles[node->local_rank], &bases[node->local_rank])
                : PENNA_NO_MEMORY);

    if (status == PENNA_OK)
        status = pgas_mpi_allgather(windows->group, node->comm, &handles[node->local_rank], handles,
                                    sizeof *handles);
    for (int local_rank = 0; local_rank < node->local_size && status == PENNA_OK; local_rank++)
        if (local_rank != node->local_rank)
            note_peer(&mapping, local_rank,
                      fabric->map(windows->device, &handles[local_rank], bytes, &bases[local_rank]),
                      "see that IMEX runs on both machines, and grants this user a channel");
    free(handles);
    return status == PENNA_OK ? conclude_mapping(&mapping) : status;
}

penna_status pgas_window_create(struct pgas_windows *windows, size_t bytes, int *number)
{
    const struct pgas_transport *transport = windows->transport;
    penna_status status = claim(windows, bytes, number);

    if (status != PENNA_OK)
        return status;
    /* Every rank looks before any takes, or the slow ones would count the quick ones' pages twice. */
    if (transport->has_room)
        status = pgas_agree(windows->group, transport->has_room(bytes, &windows->node->sharers));
    if (status == PENNA_OK)
        status = (windows->node->by_fabric ? create_by_fabric : create_by_descriptor)(windows, *number);
    windows->list[*number].base = bases_of(windows, *number)[windows->node->local_rank];
    return publish(windows, *number, status);
}

penna_status pgas_window_pin(struct pgas_windows *windows, size_t bytes, int *number)
{
    void *memory = NULL;
    penna_status status = claim(windows, bytes, number);

    if (status != PENNA_OK)
        return status;
    status = pgas_agree(windows->group, pgas_host_has_room(bytes, &windows->node->sharers));
    if (status == PENNA_OK)
        status = windows->transport->space->allocate(PGAS_ON_HOST, bytes, &memory);
    windows->list[*number].pinned = true;
    bases_of(windows, *number)[windows->node->local_rank] = windows->list[*number].base = memory;
    return publish(windows, *number, status);
}

/** Where a window other than @p number has mapped the allocation that holds @p local_rank's array, or NULL.
 *  An allocation is opened once, however many arrays it holds. */
static char *mapped_elsewhere(const struct pgas_windows *windows, int number, int local_rank)
{
    for (int other = 0; other < windows->count; other++) {
        const struct pgas_export *exports = windows->list[other].exports;
        char *array = bases_of(windows, other)[local_rank];

        if (other != number && exports && array &&
            exports[local_rank].id == windows->list[number].exports[local_rank].id)
            return array - exports[local_rank].offset;
    }
    return NULL;
}

static bool import_array(const struct pgas_windows *windows, int number, int local_rank)
{
    const struct pgas_export *exported = &windows->list[number].exports[local_rank];
    char *start = mapped_elsewhere(windows, number, local_rank);

    if (!start && windows->transport->import_allocation(exported, &start) != PENNA_OK)
        return false;
    bases_of(windows, number)[local_rank] = start + exported->offset;
    return true;
}

/** Collective over the node. Leaves this rank's export standing only if all of its island could map it. */
static penna_status import_arrays(struct pgas_windows *windows, int number, int refused[])
{
    const struct pgas_node *node = windows->node;
    const struct pgas_window *window = &windows->list[number];

    if (window->bytes > 0)
        window->exports[node->local_rank] = windows->transport->export_array(windows->device, window->base);
    penna_status status = pgas_mpi_allgather(windows->group, node->comm, &window->exports[node->local_rank],
                                             window->exports, sizeof *window->exports);
    if (status != PENNA_OK)
        return status;
    for (int local_rank = 0; local_rank < node->local_size; local_rank++)
        if (local_rank != node->local_rank && window->exports[local_rank].id != 0 &&
            pgas_shares_island(node, local_rank))
            refused[local_rank] = !import_array(windows, number, local_rank);
    status = pgas_mpi_allreduce(windows->group, node->comm, refused, node->local_size, MPI_INT, MPI_MAX);
    if (refused[node->local_rank])
        window->exports[node->local_rank].id = 0;
    return status;
}

penna_status pgas_window_register(struct pgas_windows *windows, void *array, size_t bytes, int *number)
{
    const size_t local_size = (size_t)windows->node->local_size;
    penna_status status = claim(windows, bytes, number);

    if (status != PENNA_OK)
        return status;
    struct pgas_window *window = &windows->list[*number];
    int *refused = pgas_calloc(local_size, sizeof *refused);
    window->exports = refused ? pgas_calloc(local_size, sizeof *window->exports) : NULL;
    if (window->exports)
        bases_of(windows, *number)[windows->node->local_rank] = window->base = array;
    status = pgas_agree(windows->group, window->exports ? PENNA_OK : PENNA_NO_MEMORY);
    if (status == PENNA_OK && windows->transport->export_array)
        status = import_arrays(windows, *number, refused);
    free(refused);
    return publish(windows, *number, status);
}

void pgas_window_close(struct pgas_windows *windows, int number)
{
    struct pgas_window *window = &windows->list[number];
    char **bases = bases_of(windows, number);

    if (windows->observer.closing)
        windows->observer.closing(windows->observer.owner, number);
    for (int local_rank = 0; local_rank < windows->node->local_size; local_rank++) {
        if ((windows->keep_mapped || window->kept) && local_rank == windows->node->local_rank)
            bases[local_rank] = NULL;
        if (bases[local_rank] && window->pinned)
            windows->transport->space->release(PGAS_ON_HOST, bases[local_rank]);
        else if (bases[local_rank] && !window->exports)
            windows->transport->unmap(bases[local_rank], window->bytes);
        else if (bases[local_rank] && local_rank != windows->node->local_rank &&
                 !mapped_elsewhere(windows, number, local_rank))
            windows->transport->close_allocation(bases[local_rank] - window->exports[local_rank].offset);
        bases[local_rank] = NULL;
    }
    free(window->exports);
    *window = (struct pgas_window){0};
    while (windows->count > 0 && !windows->list[windows->count - 1].used)
        windows->count--;
}

void pgas_windows_close_registered(struct pgas_windows *windows)
{
    for (int number = 0; number < windows->count; number++)
        if (windows->list[number].exports)
            pgas_window_close(windows, number);
}

pgas_address pgas_registered_address(const struct pgas_windows *windows, const void *array, size_t bytes)
{
    for (int number = 0; number < windows->count; number++) {
        const struct pgas_window *window = &windows->list[number];
        const size_t offset = (uintptr_t)array - (uintptr_t)window->base;
        const uint64_t id = window->exports ? window->exports[windows->node->local_rank].id : 0;

        /* An array that was freed while registered may have left its address to another. */
        if (id != 0 && offset < window->bytes && bytes <= window->bytes - offset &&
            windows->device->space->identify(array).id == id)
            return pgas_window_address(number, offset);
    }
    return 0;
}
