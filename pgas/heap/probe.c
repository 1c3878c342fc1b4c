#include "pgas/heap/probe.h"

#include "pgas/base/agree.h"
#include "pgas/transports/cliques.h"

#include <stdlib.h>

enum { PATTERN_WORDS = 32 };

/** A segment has a slot for each member's pattern, and then one whose zeros serve as a failure word. */
struct slot {
    uint64_t words[PATTERN_WORDS];
};

struct trial {
    struct pgas_windows windows;
    struct pgas_probe *probe;
    double seconds;     /* 0 for no deadline */
    struct slot *slots; /* a copy on the host */
    bool *reached;      /* as pgas_find_cliques() takes it */
    int *units;
    int *firsts;
};

static uint64_t pattern_word(int local_rank, int word)
{
    return (uint64_t)(local_rank * PATTERN_WORDS + word + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

/** NULL if the member's segment is not mapped. The window is the first, so its number is 0. */
static struct slot *slots_of(const struct trial *trial, int local_rank)
{
    return (struct slot *)trial->windows.bases[local_rank];
}

static penna_status store_pattern(const struct trial *trial, struct slot *target)
{
    const struct pgas_node *node = trial->windows.node;
    struct slot *own = slots_of(trial, node->local_rank);
    uint64_t *failure = own[node->local_size].words;
    const struct pgas_view view = {.failure = failure, .host_failure = failure};

    return trial->windows.transport->copy(&view, target, &own[node->local_rank], sizeof *own,
                                          trial->windows.device->set_up_stream);
}

/** The store to itself has no deadline, since the GPU may still be busy with the solver's work. */
static penna_status prepare_segment(struct trial *trial)
{
    const struct pgas_device *device = trial->windows.device;
    const struct pgas_node *node = trial->windows.node;
    struct slot *own = slots_of(trial, node->local_rank);

    for (int word = 0; word < PATTERN_WORDS; word++)
        trial->slots[node->local_rank].words[word] = pattern_word(node->local_rank, word);

    penna_status status =
        pgas_transfer(device, own, trial->slots, (size_t)(node->local_size + 1) * sizeof *own);
    if (status == PENNA_OK)
        status = store_pattern(trial, &own[node->local_size + 1]);
    return status == PENNA_OK ? device->space->wait_for_stream(device->set_up_stream) : status;
}

static penna_status await_stores(const struct trial *trial, void *event)
{
    const struct pgas_device *device = trial->windows.device;
    penna_status status = device->space->record(event, device->set_up_stream);
    struct pgas_backoff backoff = {0};

    for (bool done = false; status == PENNA_OK && !done; pgas_pause(trial->windows.group, &backoff)) {
        const bool is_overdue = trial->seconds > 0 && pgas_waited(&backoff) > trial->seconds;

        status = device->space->test(event, &done);
        if (status == PENNA_OK && !done && is_overdue)
            return PGAS_FAIL(
                PENNA_TIMED_OUT,
                "stores to the other GPUs did not end within %g s: have PCIe access control (ACS) "
                "and the IOMMU turned off, or do without such stores by PENNA_NODE_SIZE=1",
                trial->seconds);
    }
    return status;
}

static penna_status store_to_peers(const struct trial *trial)
{
    const struct pgas_space *space = trial->windows.transport->space;
    const struct pgas_node *node = trial->windows.node;
    void *event = NULL;
    penna_status status = space->create_event(&event);

    if (status != PENNA_OK)
        return status;
    for (int peer = 0; peer < node->local_size && status == PENNA_OK; peer++)
        if (peer != node->local_rank && slots_of(trial, peer))
            status = store_pattern(trial, &slots_of(trial, peer)[node->local_rank]);
    if (status == PENNA_OK)
        status = await_stores(trial, event);
    space->destroy_event(event);
    return status;
}

static penna_status read_patterns(struct trial *trial, bool reached[])
{
    const struct pgas_node *node = trial->windows.node;
    const penna_status status =
        pgas_transfer(trial->windows.device, trial->slots, slots_of(trial, node->local_rank),
                      (size_t)node->local_size * sizeof *trial->slots);

    for (int peer = 0; peer < node->local_size; peer++) {
        reached[peer] = true;
        for (int word = 0; word < PATTERN_WORDS; word++)
            reached[peer] &= trial->slots[peer].words[word] == pattern_word(peer, word);
    }
    return status;
}

/** A rank that could not map a peer knows more of the cause, so this is only for where none has said so. */
static void name_lost_stores(const struct trial *trial, const bool reached[])
{
    const struct pgas_node *node = trial->windows.node;

    for (int peer = 0; peer < node->local_size; peer++)
        if (!reached[peer])
            pgas_error_keep(
                &trial->probe->cause,
                PGAS_FAIL(PENNA_SYSTEM_ERROR,
                          "the stores of rank %d do not arrive, though it maps this rank; between "
                          "GPUs, have PCIe access control (ACS) and the IOMMU turned off",
                          node->members[peer].rank));
}

static penna_status find_sets(struct trial *trial)
{
    const struct pgas_node *node = trial->windows.node;
    struct pgas_probe *probe = trial->probe;
    bool *reached = trial->reached + (ptrdiff_t)node->local_rank * node->local_size;
    int unmapped = probe->cause.status != PENNA_OK;
    penna_status status = pgas_agree(node->group, read_patterns(trial, reached));

    if (status == PENNA_OK)
        status = pgas_mpi_allgather(node->group, node->comm, reached, trial->reached,
                                    (size_t)node->local_size * sizeof *reached);
    if (status == PENNA_OK)
        status = pgas_mpi_allreduce(node->group, node->comm, &unmapped, 1, MPI_INT, MPI_MAX);
    if (status != PENNA_OK)
        return status;
    if (!unmapped)
        name_lost_stores(trial, reached);
    for (int i = 0; i < node->local_size; i++)
        trial->units[i] = node->by_fabric ? node->members[i].island : i;
    pgas_find_cliques(node->local_size, trial->reached, trial->units, trial->firsts);
    probe->first = node->members[trial->firsts[node->local_rank]].rank;
    probe->is_whole = true;
    for (int i = 0; i < node->local_size; i++)
        probe->is_whole &= trial->firsts[i] == 0;
    return PENNA_OK;
}

static penna_status open_trial(struct trial *trial)
{
    const size_t count = (size_t)trial->windows.node->local_size;

    trial->slots = pgas_calloc(count + 1, sizeof *trial->slots);
    trial->reached = pgas_calloc(count * count, sizeof *trial->reached);
    trial->units = pgas_calloc(count, sizeof *trial->units);
    trial->firsts = pgas_calloc(count, sizeof *trial->firsts);
    if (!trial->slots || !trial->reached || !trial->units || !trial->firsts)
        return PENNA_NO_MEMORY;
    return pgas_windows_open(&trial->windows);
}

penna_status pgas_probe_node(const struct pgas_node *node, const struct pgas_transport *transport,
                             const struct pgas_device *device, double seconds, struct pgas_probe *probe)
{
    struct pgas_group *group = node->group;
    struct trial trial = {
        .windows = {.group = group,
                    .node = node,
                    .transport = transport,
                    .device = device,
                    .unmapped = &probe->cause},
        .probe = probe,
        .seconds = node->device_ranks < node->machine_ranks || node->by_fabric ? seconds
                                                                               : 0, /* one GPU has no link */
    };
    int number = 0;

    *probe = (struct pgas_probe){0};
    penna_status status = pgas_agree(group, open_trial(&trial));
    if (status == PENNA_OK)
        status = pgas_window_create(&trial.windows, transport->granularity(device), &number);
    if (status == PENNA_OK)
        status = pgas_agree(group, prepare_segment(&trial));
    if (status == PENNA_OK)
        status = pgas_agree(group, store_to_peers(&trial));
    if (status == PENNA_OK)
        status = pgas_agree(group, find_sets(&trial));
    if (status != PENNA_TIMED_OUT) /* or freeing would wait for the kernel that hangs */
        pgas_windows_close(&trial.windows);
    free(trial.slots);
    free(trial.reached);
    free(trial.units);
    free(trial.firsts);
    return status;
}
