#include "decomp/plan/steps.h"

static void add_exchange(struct step_totals *totals, const struct exchange *exchange)
{
    totals->exchanges++;
    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct link *link = &exchange->traffic.links[i];

        if (i == exchange->traffic.self)
            continue;
        totals->peers++;
        totals->remote_peers += pgas_local_rank(&exchange->platform->team.node, link->rank) < 0;
        totals->sent_bytes += link->sends.cells * (int64_t)wire_element(exchange);
    }
}

struct step_totals steps_total(const struct step steps[], int count)
{
    struct step_totals totals = {0};

    for (const struct step *step = steps; step < steps + count; step++) {
        for (int end = 0, buffer = step->from; end < 2; end++, buffer = step->to)
            totals.buffers = (int)max64(totals.buffers, buffer < BUFFER_SMALL ? 1 + buffer : 0);
        totals.fused_bits |= step->join == STEP_FUSED ? step->recipe_bit : 0;
        if (!step->job)
            continue;
        totals.fused_bits |= step->job->is_chunked ? step->job->recipe_bit : 0;
        add_exchange(&totals, &step->job->exchange);
    }
    return totals;
}
