/* What was built, what was found, and why anything was passed over. */
#include "decomp/backends/fallback.h"
#include "decomp/backends/mpi/device_pointers.h"
#include "decomp/context/context.h"
#include "decomp/fft/steps.h"
#include "decomp/io/store.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_FEATURES = 64 };

struct feature_list {
    int count;
    penna_feature features[MOST_FEATURES];
    char details[MOST_FEATURES][PGAS_MESSAGE_BYTES];
};

__attribute__((format(printf, 6, 7))) static void add(struct feature_list *list, const char *kind,
                                                      const char *name, bool available, bool chosen,
                                                      const char *format, ...)
{
    char *detail = list->details[list->count];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(detail, PGAS_MESSAGE_BYTES, format, arguments);
    va_end(arguments);
    list->features[list->count++] = (penna_feature){
        .kind = kind, .name = name, .detail = detail, .available = available, .chosen = available && chosen};
}

static void add_memory(struct feature_list *list, const struct pgas_team *team)
{
    for (const struct memory_space *row = memory_spaces; row < memory_spaces + MEMORY_SPACES; row++) {
        char found[PGAS_MESSAGE_BYTES] = "Penna was built without it";
        const bool available =
            row->transport && row->transport->space->probe(found, sizeof found) == PENNA_OK;

        add(list, "memory", row->name, available, row->transport == team->transport, "%s",
            row->transport && !available ? pgas_message() : found);
    }
}

static void add_transport(struct feature_list *list, const struct pgas_team *team)
{
    if (*team->isolation)
        add(list, "transport", team->transport->name, false, false, "%s", team->isolation);
    else
        add(list, "transport", team->transport->name, true, true, "maps %d of the %d ranks",
            team->node.local_size, team->group->size);
    if (team->transport->fabric && !*team->isolation)
        add(list, "transport", "fabric", team->node.by_fabric, true, "%s",
            team->node.by_fabric ? "nvlink reaches across machines" : team->no_fabric);
    for (int i = 0; i < PGAS_NET_TRANSPORTS; i++)
        add(list, "transport", pgas_net_transports[i].name,
            team->network.ops && team->network.ops == pgas_net_transports[i].ops, true, "%s",
            team->network.notes[i]);
}

static void add_cuda_aware_mpi(struct feature_list *list, const struct library_settings *settings)
{
    const bool aware = mpi_check_device_pointers(settings) == PENNA_OK;

    add(list, "transport", "cuda-aware-mpi", aware, true, "%s",
        aware ? "the MPI backends pass device pointers" : pgas_message());
}

static bool is_available(const struct backend *backend, const struct platform *platform)
{
    return !backend->probe || backend->probe(platform) == PENNA_OK;
}

/** What a plan that names no backend would try first, or NULL. */
static const struct backend *first_backend(const struct platform *platform, bool crosses_nodes)
{
    const struct backend_order order =
        backends_in_order(backends, platform->team.space, &platform->findings, crosses_nodes);

    for (const struct backend *const *row = order.rows; *row; row++)
        if (backend_answers_to(*row, platform, platform->settings.backend) && is_available(*row, platform))
            return *row;
    return NULL;
}

static void add_backends(struct feature_list *list, const struct platform *platform)
{
    const bool crosses_nodes = platform->team.node.local_size < platform->group.size;
    const struct backend *first = first_backend(platform, crosses_nodes);

    for (const struct backend *const *row = backends; *row; row++) {
        const enum drawback drawback = backend_drawback(*row, &platform->findings, crosses_nodes);

        if (!backend_serves(*row, platform))
            continue;
        if (!is_available(*row, platform))
            add(list, "backend", (*row)->name, false, false, "%s", pgas_message());
        else if (drawback_only_slows(drawback) && fallback_describe(platform, drawback))
            add(list, "backend", (*row)->name, true, *row == first, "slow between nodes: %s", pgas_message());
        else
            add(list, "backend", (*row)->name, true, *row == first, "%s%s", (*row)->summary,
                drawback == DRAWBACK_NONE ? "" : "; only for plans whose peers are all mapped");
    }
}

static void add_engines(struct feature_list *list, const struct platform *platform)
{
    const struct fft_engine *fft = platform->memory->fft;
    char version[PGAS_MESSAGE_BYTES];
    const bool has_library = fft_engine_probe(fft) == PENNA_OK;
    const bool prefers_library = platform->settings.fft_kernels == PGAS_NEVER;

    if (has_library)
        fft->describe(version, sizeof version);
    add(list, "fft", fft->name, has_library, prefers_library || platform->memory->own_fft->suits, "%s",
        has_library ? version : pgas_message());
    add(list, "fft", "penna", true, !prefers_library, "%s", platform->memory->own_fft->name);
    for (const struct copy_engine *const *row = platform->memory->copy_engines; *row; row++)
        add(list, "copy", (*row)->name, !(*row)->usable || (*row)->usable(), *row == platform->copy,
            "needs %s", (*row)->needs);
}

static void add_store(struct feature_list *list)
{
    const struct store *store = store_find();
    char version[PGAS_MESSAGE_BYTES];

    if (store)
        store->describe(version, sizeof version);
    add(list, "files", "hdf5", store, true, "%s", store ? version : pgas_message());
}

static void add_settings(struct feature_list *list, const struct library_settings *settings)
{
    for (const struct pgas_setting *row = setting_list; row < setting_list + SETTING_COUNT; row++) {
        const struct pgas_setting_text *read = (const void *)((const char *)settings + row->text_offset);

        add(list, "setting", row->name, true, read->given, "%s (%s)", read->text, row->meaning);
    }
}

penna_status penna_context_feature(penna_context *context, int index, penna_feature *feature)
{
    const penna_status status = require_range(require(context, "context"), "index", index, 0, INT32_MAX);
    const penna_feature none = {0};

    if (status != PENNA_OK)
        return status;
    if (!context->features) {
        context->features = pgas_calloc(1, sizeof *context->features);
        if (!context->features)
            return PENNA_NO_MEMORY;
        add_memory(context->features, &context->platform.team);
        add_transport(context->features, &context->platform.team);
        if (context->platform.team.space->asynchronous)
            add_cuda_aware_mpi(context->features, &context->platform.settings);
        add_backends(context->features, &context->platform);
        add_engines(context->features, &context->platform);
        add_store(context->features);
        add_settings(context->features, &context->platform.settings);
    }
    return INFO_WRITE(penna_feature, feature,
                      index < context->features->count ? &context->features->features[index] : &none);
}
