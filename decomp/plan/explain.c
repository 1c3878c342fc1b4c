/* A plan's steps, written out for people. */
#include "decomp/plan/plan.h"
#include "pgas/base/numerals.h"

#include <stdio.h>
#include <stdlib.h>

static void print_bytes(FILE *file, int64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    int unit = 0;

    for (; amount >= 1024 && unit < PGAS_COUNT(units) - 1; unit++)
        amount /= 1024;
    fprintf(file, "%.1f %s", amount, units[unit]);
}

static const char *buffer_name(const penna_plan *plan, int buffer)
{
    static const char *const names[] = {"in", "out", "buffer 0", "buffer 1", "small 0", "small 1"};

    if (buffer == 1 && plan->works_in_output)
        return "out";
    return buffer == BUFFER_OUT && plan->kind->has_one_array ? "arrays" : names[buffer - BUFFER_IN];
}

static const char *passes_of_exchange(const penna_plan *plan, const struct step *step, int variant)
{
    if (plan->is_identity && variant & CALL_IN_PLACE)
        return "no pass";
    if (!plan->backend->stores_directly)
        return "3 passes: pack, send, unpack";
    if (job_first(step->job)->prepared.aggregated_ranks > 0)
        return "5 passes in two levels: gather in the node, pack, put, unpack, scatter in the node";
    if (steps_total(step, 1).remote_peers > 0)
        return "3 passes between nodes: pack, put, unpack";
    if ((step->job->exchange.in_place && variant & CALL_IN_PLACE) || exchange_narrows(&step->job->exchange))
        return "2 passes, through staging";
    if (job_first(step->job)->prepared.has_short_rows)
        return "2 passes, through staging, since its rows are short";
    return step->job->exchange.always_peer_accessible || step->job->exchange.traffic.count == 1
               ? "1 pass"
               : "1 pass; 2 if the output is neither on the heap nor registered";
}

static void print_exchange(FILE *file, const struct step *step)
{
    const struct step_totals totals = steps_total(step, 1);

    fputs("sends ", file);
    print_bytes(file, totals.sent_bytes);
    if (exchange_narrows(&step->job->exchange))
        fputs(" as floats", file);
    fprintf(file, " to %d peer%s", totals.peers, totals.peers == 1 ? "" : "s");
    if (totals.remote_peers > 0)
        fprintf(file, " (%d on other nodes)", totals.remote_peers);
    if (step->job->is_chunked)
        fprintf(file, " in %d chunks (adding %d to the recipe sends it whole)", CHUNKS,
                step->job->recipe_bit);
}

static void print_join(FILE *file, const penna_plan *plan, const struct step *step)
{
    if (step->join == STEP_FUSED && step->recipe_bit)
        fprintf(file, ", fused with the next (adding %d to the recipe separates them)", step->recipe_bit);
    else if (step->join == STEP_FUSED)
        fputs(", fused with the next", file);
    else if (step->recipe_bit & plan->binding.recipe)
        fprintf(file, ", not fused, because of the %d in the recipe", step->recipe_bit);
    else if (step->recipe_bit)
        fprintf(file, ", not fused, since %s", step->obstacle ? step->obstacle : "PENNA_FFT_FUSION is never");
    else if (step->uses_both_buffers)
        fputs(", with the other buffer as its work area", file);
    if (step->join == STEP_PIPELINED)
        fputs(", field by field beside the next", file);
    if (step->join == STEP_CHUNKED)
        fputs(", overlapping the next", file);
}

/** A fused step that needs no buffer has the input as its `to`, and leaves that alone. */
static bool follows_input_to_peers(const struct step_list *list, const struct step *step)
{
    return step > list->steps && step[-1].to == BUFFER_IN;
}

static void print_steps(FILE *file, const penna_plan *plan, int direction, int variant)
{
    const struct step_list *list = &plan->lists[direction][variant & plan->variants];

    fprintf(file, "%s%s:\n", plan->kind->directions[direction], variant & CALL_IN_PLACE ? ", in place" : "");
    for (const struct step *step = list->steps; step < list->steps + list->count; step++) {
        char what[64];

        snprintf(what, sizeof what, "%s %s", step->job ? "exchange" : step->kind->name,
                 step->detail ? step->detail : "");
        fprintf(file, "  %d. %-36s %8s -> %-8s  ", (int)(step - list->steps) + 1, what,
                follows_input_to_peers(list, step) ? "" : buffer_name(plan, step->from),
                step->to == BUFFER_IN ? "peers" : buffer_name(plan, step->to));
        if (step->job) {
            print_exchange(file, step);
        } else {
            fputs("writes ", file);
            print_bytes(file, step->bytes);
        }
        if (step->fields)
            fprintf(file, " for each of %d field%s", step->fields, step->fields == 1 ? "" : "s");
        if (step > list->steps && step[-1].join == STEP_FUSED)
            fputs(", no pass of its own", file);
        else if (step->job)
            fprintf(file, ", %s", passes_of_exchange(plan, step, variant));
        else
            fprintf(file, ", %d pass%s", step->passes, step->passes == 1 ? "" : "es");
        print_join(file, plan, step);
        fputc('\n', file);
    }
}

static bool differs_in_place(const penna_plan *plan, int direction)
{
    const struct step_list *apart = &plan->lists[direction][0];
    const struct step_list *in_place = &plan->lists[direction][CALL_IN_PLACE & plan->variants];

    return plan->in_place || apart->count != in_place->count;
}

static void print_plan(FILE *file, const penna_plan *plan)
{
    const struct pgas_group *group = &plan->object.context->platform.group;
    char type[TYPE_NAME_BYTES];

    fprintf(file, "%s of %lldx%lldx%lld %s, by %s, on rank %d of %d; bytes are for each of %d field%s\n",
            plan->kind->label, (long long)plan->dims[0], (long long)plan->dims[1], (long long)plan->dims[2],
            type_name(plan->type, type), plan->backend->name, group->rank, group->size, plan->fields,
            plan->fields == 1 ? "" : "s");
    if (plan->method)
        fprintf(file, "transforms by %s%s\n", plan->method,
                plan->binding.recipe & plan->planned_bits & RECIPE_LIBRARY
                    ? ", because of the 512 in the recipe"
                    : "");
    if (plan->kind->recipe_bits)
        fprintf(file, "recipe %d: %s\n", plan->binding.recipe,
                plan->kind->first_bit[plan->binding.recipe & RECIPE_OTHER_ORDER]);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (plan->lists[direction][0].count > 0)
            print_steps(file, plan, direction, 0);
        if (plan->lists[direction][0].count > 0 && differs_in_place(plan, direction))
            print_steps(file, plan, direction, CALL_IN_PLACE);
    }
    fputs("workspace: ", file);
    print_bytes(file, plan->workspace_bytes);
    fputs(" in all, and ", file);
    print_bytes(file, plan->claim.needs.bytes[message_kind_of(plan->backend)]);
    fputs(" for messages\n", file);
}

penna_status penna_plan_explain(penna_plan *plan, const char **text)
{
    penna_status status = plan ? require(text, "text") : require(plan, "plan");
    size_t bytes = 0;

    if (text)
        *text = "";
    if (status == PENNA_OK)
        status = plan_check_bound(plan);
    if (status != PENNA_OK)
        return status;
    free(plan->explanation);
    plan->explanation = NULL;

    FILE *file = open_memstream(&plan->explanation, &bytes);
    if (!file)
        return pgas_errno("open_memstream");
    locale_t before = pgas_numerals_begin();
    print_plan(file, plan);
    pgas_numerals_end(before);
    if (fclose(file) != 0 || !plan->explanation)
        return PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for the text");
    *text = plan->explanation;
    return PENNA_OK;
}
