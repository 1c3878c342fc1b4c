#include "benchmarks/check/advice.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Another row must have this many times the default's bandwidth to be worth a mention. */
static const double clear_lead = 2;

/* Over TCP a rank takes a few descriptors for each remote peer. */
enum { DESCRIPTORS_A_PEER = 4, OTHER_DESCRIPTORS = 64 };

__attribute__((format(printf, 2, 3))) static bool say(struct adviser adviser, const char *format, ...)
{
    char text[TEXT_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    adviser.say(text, adviser.data);
    return true;
}

static bool is_network_row(const struct row *row)
{
    return row->peers == PEERS_REMOTE && strcmp(row->backend, "pgas") == 0;
}

static void advise_on_failure(const struct row *row, struct adviser adviser)
{
    const char *memory = row->memory == PENNA_MEMORY_HOST ? "host" : "GPU";

    if (strncmp(row->backend, "pgas", strlen("pgas")) != 0)
        say(adviser,
            "%s fails in %s memory. The fault is likely in that library's own set-up: try its own benchmark "
            "under this "
            "launch line. Meanwhile, name a backend that passed in PENNA_BACKEND.",
            row->route, memory);
    else if (row->peers == PEERS_REMOTE)
        say(adviser,
            "%s fails in %s memory. Check the adapter of the rank that is named, and leave it out with "
            "PENNA_ADAPTERS=^NAME (UCX_NET_DEVICES for ucx).%s PENNA_TRANSPORT=none does without the "
            "transport.",
            row->route, memory,
            row->memory == PENNA_MEMORY_HOST ? "" : " If it passes in host memory, set PENNA_GPUDIRECT=no.");
    else
        say(adviser, "%s fails in %s memory.%s PENNA_BACKEND=mpi-p2p does without mapped memory.", row->route,
            memory,
            row->memory == PENNA_MEMORY_HOST ? ""
                                             : " Every rank must see all the GPUs of its node "
                                               "(--gpu-bind=none), and PCIe access control or an IOMMU "
                                               "must not block stores between them.");
}

static void advise_on_failures(const struct job_findings *findings, struct adviser adviser)
{
    for (const struct row *row = findings->rows; row < findings->rows + findings->row_count; row++) {
        bool is_new = row_has_failed(row) && !row->is_default && *row->backend;

        for (const struct row *earlier = findings->rows; earlier < row; earlier++)
            is_new &= !row_has_failed(earlier) || earlier->memory != row->memory ||
                      strcmp(earlier->route, row->route) != 0;
        if (is_new)
            advise_on_failure(row, adviser);
    }
}

static void advise_on_default(const struct job_findings *findings, const struct row *usual,
                              struct adviser adviser)
{
    const struct row *best = NULL;

    for (const struct row *row = findings->rows; row < findings->rows + findings->row_count; row++)
        if (row->outcome == ROW_PASSED && row->memory == usual->memory && row->peers == usual->peers &&
            (strcmp(row->backend, usual->backend) != 0 || strcmp(row->route, usual->route) != 0) &&
            (!best || row->bandwidth > best->bandwidth))
            best = row;
    if (!best)
        return;

    char settings[128];
    snprintf(settings, sizeof settings, "PENNA_BACKEND=%s%s%s", best->backend,
             is_network_row(best) ? " PENNA_TRANSPORT=" : "", is_network_row(best) ? best->transport : "");
    if (row_has_failed(usual))
        say(adviser, "The job's own settings fail. The fastest that passed is %s.", settings);
    else if (usual->bandwidth > 0 && best->bandwidth > clear_lead * usual->bandwidth)
        say(adviser,
            "%s has %.1f times the bandwidth of the job's own settings. penna-bench tune times a whole "
            "workload.",
            settings, best->bandwidth / usual->bandwidth);
}

static bool has_remote_row(const struct job_findings *findings)
{
    for (const struct row *row = findings->rows; row < findings->rows + findings->row_count; row++)
        if (row->peers == PEERS_REMOTE)
            return true;
    return false;
}

/** Whether verbs or libfabric found an adapter, even if the limit then kept it from being used. */
static bool may_lock_memory(const struct job_findings *findings)
{
    for (const struct row *row = findings->rows; row < findings->rows + findings->row_count; row++)
        if ((strcmp(row->route, "verbs") == 0 || strcmp(row->route, "ofi") == 0) &&
            (row->outcome == ROW_PASSED || row_has_failed(row) || strstr(row->detail, "ulimit -l")))
            return true;
    return false;
}

static bool advise_on_limit(const struct job_findings *findings, int rank, int which, struct adviser adviser)
{
    const long long limit = findings->placements[rank].limits[which];
    const long long descriptors = OTHER_DESCRIPTORS + DESCRIPTORS_A_PEER * (long long)findings->ranks;

    if (limit == UNLIMITED)
        return false;
    if (which == LIMIT_LOCKED)
        return may_lock_memory(findings) &&
               say(adviser,
                   "ulimit -l is %lld on rank %d. An RDMA adapter locks the heap in memory: set it to "
                   "unlimited, and under "
                   "Slurm see that srun's --propagate does not bring in the login node's.",
                   limit >> 10, rank);
    if (which == LIMIT_DESCRIPTORS)
        return has_remote_row(findings) && limit < descriptors &&
               say(adviser,
                   "ulimit -n is %lld on rank %d. Over TCP, a rank that reaches all the others may need "
                   "%lld.",
                   limit, rank, descriptors);
    if (which == LIMIT_ADDRESS_SPACE)
        return say(adviser,
                   "ulimit -v is %lld on rank %d. Each rank maps the heaps of its whole node, and CUDA "
                   "reserves far more "
                   "addresses than it uses: set it to unlimited.",
                   limit >> 10, rank);
    return say(adviser,
               "ulimit -f is %lld on rank %d, and no array or workspace on the host's heap can be larger: "
               "set it to unlimited.",
               limit >> 10, rank);
}

static bool advise_on_own_cores(const struct job_findings *findings, int rank, struct adviser adviser)
{
    const struct placement *placement = &findings->placements[rank];
    const int cores = CPU_COUNT(&placement->cores);

    if (cores > 0 && placement->threads > cores)
        return say(adviser,
                   "Rank %d has %d threads and may run on %d core%s. Give it as many cores as threads: srun "
                   "--cpus-per-task "
                   "%d, or mpirun --map-by slot:pe=%d.",
                   rank, placement->threads, cores, cores == 1 ? "" : "s", placement->threads,
                   placement->threads);
    return cores == 1 && *placement->gpu && *findings->adapters[rank].text &&
           say(adviser,
               "Rank %d may run on one core, which it shares with the thread that polls the network for its "
               "GPU. Give it "
               "two: srun --cpus-per-task 2, or mpirun --map-by slot:pe=2.",
               rank);
}

/** What the ranks of one machine have between them. */
struct totals {
    int ranks;
    int threads;
    int cores;      /* on which any may run */
    int rank_cores; /* the sum of each rank's */
    int gpus;       /* in use */
    int least_visible;
};

static struct totals add_up(const struct job_findings *findings, int machine)
{
    const struct placement *first = &findings->placements[machine];
    struct totals totals = {.least_visible = first->visible_gpus};
    cpu_set_t cores = first->cores;

    for (const struct placement *one = first; one < findings->placements + findings->ranks; one++) {
        bool new_gpu = *one->gpu != '\0';

        if (one->machine != machine)
            continue;
        for (const struct placement *earlier = first; earlier < one && new_gpu; earlier++)
            new_gpu = memcmp(earlier->gpu_id, one->gpu_id, sizeof one->gpu_id) != 0;
        CPU_OR(&cores, &cores, &one->cores);
        totals.ranks++;
        totals.threads += one->threads;
        totals.rank_cores += CPU_COUNT(&one->cores);
        totals.gpus += new_gpu;
        totals.least_visible =
            one->visible_gpus < totals.least_visible ? one->visible_gpus : totals.least_visible;
    }
    totals.cores = CPU_COUNT(&cores);
    return totals;
}

static bool advise_on_binding(const char *host, const struct totals *totals, struct adviser adviser)
{
    if (totals->ranks > 1 && totals->cores > 0 && totals->threads > totals->cores)
        return say(adviser,
                   "On %s, %d ranks with %d threads in all share %d core%s. Waits poll, so such ranks slow "
                   "each other: start "
                   "fewer, or ask for more cores.",
                   host, totals->ranks, totals->threads, totals->cores, totals->cores == 1 ? "" : "s");
    return totals->rank_cores > totals->cores && say(adviser,
                                                     "On %s, ranks may run on each other's cores, and so "
                                                     "away from their memory and adapter. Bind them: srun "
                                                     "--cpu-bind cores, or mpirun --bind-to core.",
                                                     host);
}

static bool advise_on_gpus(const char *host, const struct totals *totals, struct adviser adviser)
{
    if (totals->least_visible < totals->gpus)
        return say(adviser,
                   "On %s, a rank sees only %d of the %d GPUs in use, and cannot map the others' memory. "
                   "Launch with "
                   "--gpus-per-node and --gpu-bind=none, and choose a GPU with cudaSetDevice.",
                   host, totals->least_visible, totals->gpus);
    return totals->gpus > 0 && totals->gpus < totals->ranks &&
           say(adviser, "On %s, %d ranks share %d GPU%s. Start one rank for each GPU, or run them under MPS.",
               host, totals->ranks, totals->gpus, totals->gpus == 1 ? "" : "s");
}

static void advise_on_machines(const struct job_findings *findings, struct adviser adviser)
{
    bool said_of_binding = false;
    bool said_of_gpus = false;

    for (int rank = 0; rank < findings->ranks; rank++) {
        const struct placement *placement = &findings->placements[rank];

        if (placement->machine != rank)
            continue;
        const struct totals totals = add_up(findings, rank);
        said_of_binding = said_of_binding || advise_on_binding(placement->host, &totals, adviser);
        said_of_gpus = said_of_gpus || advise_on_gpus(placement->host, &totals, adviser);
    }
}

static bool advise_on_missing_gpu(const struct job_findings *findings, int rank, struct adviser adviser)
{
    const struct placement *placements = findings->placements;

    return (placements[rank].visible_gpus > 0) != (placements[0].visible_gpus > 0) &&
           say(adviser,
               "Rank %d sees no GPU, though others do, so no route was tried in GPU memory. Give every rank "
               "one.",
               placements[0].visible_gpus > 0 ? rank : 0);
}

void advise(const struct job_findings *findings, struct adviser adviser)
{
    advise_on_failures(findings, adviser);
    for (const struct row *row = findings->rows; row < findings->rows + findings->row_count; row++)
        if (row->is_default)
            advise_on_default(findings, row, adviser);
    if (findings->ranks == 1)
        say(adviser, "One rank has no routes. Run this under the solver's own launch line.");
    if (!findings->placements)
        return;
    for (int which = 0; which < LIMITS; which++)
        for (int rank = 0; rank < findings->ranks && !advise_on_limit(findings, rank, which, adviser);)
            rank++;
    for (int rank = 0; rank < findings->ranks && !advise_on_own_cores(findings, rank, adviser);)
        rank++;
    for (int rank = 0; rank < findings->ranks && !advise_on_missing_gpu(findings, rank, adviser);)
        rank++;
    advise_on_machines(findings, adviser);
}
