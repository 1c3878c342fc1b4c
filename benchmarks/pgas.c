/* The PGAS layer on its own, from rank 0 to the first other rank on each route. libpenna does not export that
 * layer, so the program has its own copy, and makes a team with it. */
#include "benchmarks/commands.h"
#include "benchmarks/pgas_kernel.h"
#include "benchmarks/timing.h"
#include "pgas/base/arithmetic.h"
#include "pgas/rma/rma.h"

#include <stdio.h>
#include <stdlib.h>

static const struct pgas_transport *const transports[] = {
    [PENNA_MEMORY_HOST] = &pgas_transport_shm,
#if BENCH_HAVE_CUDA
    [PENNA_MEMORY_CUDA] = &pgas_transport_nvlink,
#endif
};

/** One call, at one size, between rank 0 and its peer. */
struct trial {
    const struct bench *bench;
    struct pgas_team *team;
    const char *route;
    bool networked;
    int peer;
    int other; /* of the two, on those two; -1 elsewhere */
    size_t bytes;
    struct pgas_block *block; /* holds these three */
    uint64_t *word;
    char *in;
    char *out;
    uint64_t done; /* calls so far */
    bool miscounted;
};

struct call {
    const char *name;
    void (*run)(struct trial *trial, int repeats);
    size_t most_bytes;
    bool fills_first; /* rank 0's `in` */
    bool fills_peer;
    bool needs_kernel;
};

static void or_abort(penna_status status)
{
    if (status != PENNA_OK)
        bench_abort("%s", pgas_message());
}

static bool is_root(const struct trial *trial)
{
    return trial->bench->rank == 0;
}

static void run_puts(struct trial *trial, int repeats)
{
    for (int i = 0; i < repeats && is_root(trial); i++)
        or_abort(pgas_put(trial->team, trial->peer, trial->in, trial->out, trial->bytes));
}

static void run_gets(struct trial *trial, int repeats)
{
    for (int i = 0; i < repeats && is_root(trial); i++)
        or_abort(pgas_get(trial->team, trial->peer, trial->in, trial->out, trial->bytes));
}

static void run_fetch_adds(struct trial *trial, int repeats)
{
    for (int i = 0; i < repeats && is_root(trial); i++) {
        uint64_t old = 0;

        or_abort(pgas_fetch_add(trial->team, trial->peer, trial->word, 1, &old));
        trial->miscounted |= old != trial->done + (uint64_t)i;
    }
}

/** The peer sends back what it was sent. */
static void run_round_trips(struct trial *trial, int repeats)
{
    for (uint64_t epoch = trial->done + 1; epoch <= trial->done + (uint64_t)repeats; epoch++) {
        if (!is_root(trial))
            or_abort(pgas_wait(trial->team, trial->other, trial->word, epoch));
        or_abort(pgas_put_signal(trial->team, trial->other, trial->in,
                                 is_root(trial) ? trial->out : trial->in, trial->bytes, trial->word, epoch));
        if (is_root(trial))
            or_abort(pgas_wait(trial->team, trial->other, trial->word, epoch));
    }
}

#if BENCH_HAVE_CUDA
static void run_in_kernels(struct trial *trial, int repeats)
{
    const struct pingpong pingpong = {
        .initiates = is_root(trial),
        .rank = trial->other,
        .local_rank = pgas_local_rank(&trial->team->node, trial->other),
        .source = is_root(trial) ? trial->out : trial->in,
        .bytes = trial->bytes,
        .target = trial->block->address + (size_t)(trial->in - trial->block->memory),
        .flag = trial->block->address,
        .first = trial->done + 1,
        .last = trial->done + (uint64_t)repeats,
    };
    const char *error = pingpong_launch(&trial->team->view, &pingpong, trial->bench->stream);

    if (error)
        bench_abort("CUDA: %s", error);
    machine_wait();
    or_abort(pgas_group_health(trial->team->group));
}
#endif

static const size_t sizes[] = {8, 4 << 10, 256 << 10, 4 << 20};
static const struct call calls[] = {
    {"put", run_puts, SIZE_MAX, .fills_peer = true},
    {"get", run_gets, SIZE_MAX, .fills_first = true},
    {"fetch-add", run_fetch_adds, .most_bytes = 8},
    {"round-trip", run_round_trips, 8, .fills_first = true, .fills_peer = true},
#if BENCH_HAVE_CUDA
    {"kernel-round-trip", run_in_kernels, 8, .fills_first = true, .fills_peer = true, .needs_kernel = true},
#endif
};

/** Collective. Rank 0's time for one call. The ranks meet in the team's own waits, since over TCP a peer that
 * sat in MPI would not answer. */
static double take_sample(struct trial *trial, const struct call *call, int repeats)
{
    or_abort(pgas_agree(trial->team->group, PENNA_OK));

    const double start = MPI_Wtime();
    if (trial->other >= 0)
        call->run(trial, repeats);
    int64_t nanoseconds = is_root(trial) ? 1 + (int64_t)(1e9 * (MPI_Wtime() - start)) : 0;
    trial->done += (uint64_t)repeats;
    or_abort(pgas_agree_on_largest(trial->team->group, PENNA_OK, &nanoseconds, 1));
    return 1e-9 * (double)nanoseconds / repeats;
}

static double time_call(struct trial *trial, const struct call *call)
{
    const size_t samples = (size_t)trial->bench->arguments.samples;
    const int repeats = timing_repeats(take_sample(trial, call, 1));
    double *seconds = must_allocate(samples, sizeof *seconds);

    for (size_t i = 0; i < samples; i++)
        seconds[i] = take_sample(trial, call, repeats);

    const double middle = median(seconds, samples);
    free(seconds);
    return middle;
}

/** Never 0, and another for rank 0 than for the rest. */
static uint64_t word_of(bool first_rank, size_t index)
{
    return (2 * index + 1 + first_rank) * UINT64_C(0x9e3779b97f4a7c15);
}

static void open_trial(struct trial *trial)
{
    struct pgas_team *team = trial->team;
    uint64_t *words = must_allocate(trial->bytes, 1);

    or_abort((trial->networked ? pgas_heap_allocate_for_network : pgas_heap_allocate_zeroed)(
        &team->heap, PENNA_OK, PGAS_ALIGNMENT + 2 * trial->bytes, &trial->block));
    trial->word = (uint64_t *)trial->block->memory;
    trial->in = trial->block->memory + PGAS_ALIGNMENT;
    trial->out = trial->in + trial->bytes;
    for (size_t i = 0; i < trial->bytes / sizeof *words; i++)
        words[i] = word_of(is_root(trial), i);
    or_abort(pgas_transfer(&team->device, trial->out, words, trial->bytes));
    free(words);
}

/** Collective. Where the call fills nothing, `in` must still be zero. */
static bool is_right(const struct trial *trial, const struct call *call)
{
    const bool filled = trial->other >= 0 && (is_root(trial) ? call->fills_first : call->fills_peer);
    uint64_t *words = must_allocate(trial->bytes, 1);
    bool right = !trial->miscounted;

    or_abort(pgas_transfer(&trial->team->device, words, trial->in, trial->bytes));
    for (size_t i = 0; i < trial->bytes / sizeof *words; i++)
        right &= words[i] == (filled ? word_of(call->fills_peer, i) : 0);
    free(words);
    return everywhere(right);
}

static void print(const struct trial *trial, const struct call *call, bool right, double seconds)
{
    const double rate = (double)trial->bytes / seconds / 1e9;

    if (trial->bench->arguments.json) {
        printf("{\"op\": \"pgas\", \"dims\": [%zu, 1, 1], \"ranks\": [1, %d], \"backend\": \"pgas\", "
               "\"memory\": \"%s\", "
               "\"route\": \"%s\", \"peer\": %d, \"call\": \"%s\", \"bytes\": %zu, ",
               trial->bytes, trial->team->group->size, trial->bench->machine->name, trial->route, trial->peer,
               call->name, trial->bytes);
        if (right)
            printf("\"seconds\": %.6g, \"gbytes_per_second\": %.6g, \"verified\": true}\n", seconds, rate);
        else
            printf("\"seconds\": null, \"verified\": false}\n");
    } else {
        printf("%-7s %5d  %-18s %8zu  %-8s", trial->route, trial->peer, call->name, trial->bytes,
               right ? "verified" : "WRONG");
        if (right)
            printf(" %10.2f us %8.3f GB/s", 1e6 * seconds, rate);
        printf("\n");
    }
    fflush(stdout);
}

/** Collective. The answer is checked before the timing, and again after it. */
static bool run_trial(struct trial trial, const struct call *call)
{
    open_trial(&trial);
    take_sample(&trial, call, 1);

    bool right = is_right(&trial, call);
    const double seconds = right ? time_call(&trial, call) : 0;
    right = right && is_right(&trial, call);
    if (is_root(&trial))
        print(&trial, call, right, seconds);
    or_abort(pgas_agree(trial.team->group, pgas_network_quiet(&trial.team->network)));
    pgas_heap_free(&trial.team->heap, trial.block);
    return right;
}

/** Collective. The first rank after rank 0 that it maps, or that it does not, or else 0. */
static int find_peer(const struct pgas_team *team, bool mapped)
{
    int peer = 1;

    while (peer < team->group->size && (pgas_local_rank(&team->node, peer) >= 0) != mapped)
        peer++;
    MPI_Bcast(&peer, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return peer % team->group->size;
}

/** Collective. Counts the route in @p routes, if there is one. */
static bool run_route(const struct bench *bench, struct pgas_team *team, bool mapped, int *routes)
{
    struct trial trial = {bench, team, .peer = find_peer(team, mapped), .other = -1};
    bool right = true;

    if (trial.peer == 0)
        return true;
    if (bench->rank == 0 || bench->rank == trial.peer)
        trial.other = trial.peer - bench->rank;

    const penna_status status = pgas_connect(team, &trial.other, trial.other >= 0);
    if (status == PENNA_UNSUPPORTED) {
        if (bench->rank == 0)
            fprintf(stderr, "penna-bench: passed over rank %d: %s\n", trial.peer, pgas_message());
        return true;
    }
    or_abort(status);
    if (++*routes == 1 && bench->rank == 0 && !bench->arguments.json)
        printf("pgas from rank 0 of %d: %s memory\n%-7s %5s  %-18s %8s  %-8s %13s %13s\n", team->group->size,
               bench->machine->name, "route", "peer", "call", "bytes", "answer", "time", "rate");
    for (const struct call *call = calls; call < calls + PGAS_COUNT(calls); call++) {
        trial.networked = !mapped || (call->run == run_fetch_adds && team->network.ops);
        trial.route = trial.networked ? team->network.ops->name : team->transport->name;
        for (int i = 0; i < PGAS_COUNT(sizes) && sizes[i] <= call->most_bytes; i++) {
            trial.bytes = sizes[i];
            if (!call->needs_kernel || team->space->asynchronous)
                right &= run_trial(trial, call);
        }
    }
    return right;
}

bool bench_pgas(const struct bench *bench, const char *backend)
{
    struct pgas_settings settings;
    struct pgas_group group;
    struct pgas_team team;
    int routes = 0;

    (void)backend;
    or_abort(pgas_settings_read(&settings));
    or_abort(pgas_group_open(&group, MPI_COMM_WORLD, PENNA_OK));
    or_abort(pgas_team_open(&team, &group, transports[bench->memory], &settings));
    pgas_team_set_timeout(&team, settings.timeout);

    const int ranks = group.size;
    bool right = run_route(bench, &team, true, &routes);
    right &= run_route(bench, &team, false, &routes);
    pgas_team_close(&team);
    pgas_group_close(&group);
    if (routes > 0)
        return right;
    set_up(penna_context_destroy(bench->context));
    bench_exit(ranks == 1 ? EXIT_USAGE : EXIT_FAILED, "pgas needs a second rank that rank 0 can reach");
}
