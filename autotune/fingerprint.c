#include "autotune/fingerprint.h"

#include "autotune/checker.h"
#include "autotune/kinds.h"
#include "decomp/backends/mpi/device_pointers.h"
#include "decomp/fft/library.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>

/* The last release that changed which candidate is fastest. Choices stored since then are still valid. */
static const char choices_hold_since[] = "0.1.0";

static void add_number(uint64_t *digest, int64_t number)
{
    const uint64_t pair[] = {*digest, (uint64_t)number};

    *digest = pgas_digest(pair, sizeof pair);
}

static void add_text(uint64_t *digest, const char *text)
{
    add_number(digest, (int64_t)pgas_digest(text, strlen(text)));
}

static void add_processor(uint64_t *digest)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    cpu_set_t processors;

    while (file && fgets(line, sizeof line, file) && *line != '\n')
        if (strncmp(line, "model name", 10) == 0 || strncmp(line, "CPU part", 8) == 0)
            add_text(digest, line);
    if (file)
        fclose(file);
    if (sched_getaffinity(0, sizeof processors, &processors) == 0)
        add_number(digest, CPU_COUNT(&processors));
}

/** No name or address of a node, so that the next job finds the choice on other nodes of the same kind. */
static void add_hardware(uint64_t *digest, const struct pgas_team *team)
{
    add_processor(digest);
    add_text(digest, team->space->name);
    add_text(digest, team->device.name);
    add_number(digest, team->device.multiprocessors);
    add_number(digest, team->group->rank);
    add_number(digest, team->group->size);
    add_number(digest, team->node.members[0].rank);
    add_number(digest, team->node.local_size);
    add_number(digest, team->node.machine_ranks);
    add_number(digest, team->node.device_ranks);
    if (team->windows.must_pin)
        add_text(digest, "through host memory");
    for (int i = 0; i < PGAS_NET_TRANSPORTS; i++)
        if (team->network.ops && team->network.ops == pgas_net_transports[i].ops)
            add_text(digest, pgas_net_transports[i].name);
}

/** Within one node this affects no choice, so the slow query of MPI is skipped. */
static bool mpi_gets_device_pointers(const struct platform *platform)
{
    const struct pgas_team *team = &platform->team;

    if (team->space->asynchronous && team->node.local_size < team->group->size)
        return mpi_check_device_pointers(&platform->settings) == PENNA_OK;
    return platform->settings.cuda_aware_mpi == PGAS_ALWAYS;
}

static void add_software(uint64_t *digest, const struct platform *platform)
{
    const struct fft_engine *fft = platform->memory->fft;
    const struct checker *checker = platform->memory->checker;
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;

    add_text(digest, choices_hold_since);
    MPI_Get_library_version(version, &length);
    add_text(digest, version);
    if (fft_engine_probe(fft) == PENNA_OK)
        fft->describe(version, sizeof version);
    add_text(digest, version);
    add_number(digest, checker->driver_version ? checker->driver_version() : 0);
    for (const struct backend *const *row = backends; *row; row++) {
        add_text(digest, (*row)->name);
        add_number(digest, (*row)->library_version);
    }
    add_text(digest, platform->copy->name);
    add_number(digest, platform->settings.threads);
    add_number(digest, platform->settings.ring_size);
    add_number(digest, platform->settings.fft_fusion);
    add_number(digest, mpi_gets_device_pointers(platform));
    add_number(digest, platform->settings.check_calls);
    if (platform->team.device.heap_on_host)
        add_text(digest, "heap on host");
    if (platform->team.network.ops) /* where it is absent, keys from before the setting still hold */
        add_number(digest, platform->settings.two_levels);
}

penna_status fingerprint(penna_context *context, const struct pgas_signature *request, uint64_t details,
                         uint64_t *key)
{
    struct platform *platform = &context->platform;
    const struct pgas_heap *heap = &platform->team.heap;

    *key = details;
    add_text(key, request->text);
    add_number(key, heap->limit ? 1 + heap->limit - heap->used : 0);
    add_hardware(key, &platform->team);
    add_software(key, platform);
    return pgas_mpi_allreduce(&platform->group, platform->group.comm, key, 1, MPI_UINT64_T, MPI_BXOR);
}

uint64_t fingerprint_workload(const struct platform *platform, const struct workload *workload)
{
    uint64_t digest = workload_digest_padding(workload);

    /* Where Penna's own kernels may serve, a recipe means something else than where the engine does all. */
    if (workload_has_transforms(workload) && platform->settings.fft_kernels != PGAS_NEVER)
        add_number(&digest, platform->settings.fft_kernels);
    return digest;
}

/** What does the transforms, unless that is the engine, and any operation between them. */
static void add_transforms(uint64_t *digest, const struct fft_plan *fft)
{
    const penna_pointwise *operation = &fft->pointwise.given;

    if (fft->method != &fft_method_library)
        add_text(digest, fft->method->name);
    if (fft->middle == NO_MIDDLE)
        return;
    add_number(digest, fft->pointwise.sets);
    add_number(digest, operation->inputs);
    add_number(digest, operation->outputs);
    add_number(digest, operation->maxima);
    add_number(digest, operation->sums);
    add_number(digest, fft->fuses_operation);
    add_text(digest, operation->source ? operation->source : "");
}

uint64_t fingerprint_plan(const penna_plan *plan)
{
    const struct step_list *list = plan->lists[FORWARD];
    uint64_t digest = pgas_digest(plan->dims, sizeof plan->dims);

    add_number(&digest, plan->kind->operation);
    add_number(&digest, plan->type);
    if (plan->narrow_wire)
        add_text(&digest, "narrow wire");
    if (plan->started) /* and so has no `own_bytes` */
        add_number(&digest, (int64_t)plan->jobs[0]->exchange.element << 1 | plan->has_inverse);
    add_number(&digest, plan->fields);
    add_number(&digest, plan->binding.recipe & RECIPE_PLANNED);
    add_number(&digest, plan->kind->has_transforms ? plan->field_bytes : plan->own_bytes);
    add_number(&digest, plan->array_bytes[1]);
    if (plan->kind->has_transforms)
        add_transforms(&digest, (const struct fft_plan *)plan);
    for (const struct step *step = list->steps; step < list->steps + list->count; step++) {
        if (!step->job)
            continue;

        const struct exchange *exchange = &step->job->exchange;
        add_number(&digest, plan->in_place);
        for (int link = 0; link < exchange->traffic.count; link++) {
            const struct move_list *sends = &exchange->traffic.links[link].sends;

            add_number(&digest, exchange->traffic.links[link].rank);
            add_number(&digest, (int64_t)pgas_digest(sends->moves, sends->count * sizeof *sends->moves));
        }
    }
    return digest;
}
