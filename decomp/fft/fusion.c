#include "decomp/fft/fusion.h"

#include <stdlib.h>

penna_status outlets_add(struct outlets *outlets, const struct move_list *moves, int link, const int order[3])
{
    for (const struct move *move = moves->moves; move < moves->moves + moves->count; move++) {
        struct outlet *list = pgas_make_room(outlets->list, outlets->count, &outlets->capacity, sizeof *list);
        struct outlet outlet = {.link = link, .view = move->to};
        int64_t rest = move->from.offset;

        if (!list)
            return PENNA_NO_MEMORY;
        for (const int *axis = order + 3; axis-- > order; rest %= move->from.stride[*axis]) {
            outlet.box.start[*axis] = rest / move->from.stride[*axis];
            outlet.box.extent[*axis] = move->extent[*axis];
        }
        outlets->list = list;
        list[outlets->count++] = outlet;
    }
    return PENNA_OK;
}

/** The outlets of a step's result in one direction, or NULL if the plan has no use for any. */
static struct outlets *outlets_after(struct fft_plan *fft, int step, bool backward)
{
    const int before = backward ? SPECTRAL : PHYSICAL;
    const int place = backward ? fft->step_count - 1 - step : step;
    const int job = (backward ? fft->plan.exchanges_per_call : 0) + !fft->ends[before].local + place;
    struct fft_end *goal = &fft->ends[!before];

    if (place == fft->step_count - 1)
        return goal->outlets.count > 0 && (goal->has_gaps || !goal->dense) ? &goal->outlets : NULL;
    if (fft->outlets[job].count == 0 || fft->recipe & RECIPE_PARTS << job || fft->steps[step].borrows_scratch)
        return NULL;
    return fft->plan.jobs[job]->exchange.takes_producer ? &fft->outlets[job] : NULL;
}

static penna_status open_step(struct fft_plan *fft, int step, int fusion)
{
    const struct fft_engine *engine = fft->engine;
    struct outlets *outlets[] = {outlets_after(fft, step, false), outlets_after(fft, step, true)};
    const bool scales =
        (step == 0 && fft->scales[0] != 1) || (step == fft->step_count - 1 && fft->scales[1] != 1);
    void *state = fft->steps[step].state;
    penna_status status = PENNA_OK;

    if (engine->fuse &&
        engine->fuse(state, fusion == PGAS_ALWAYS, outlets[0] || outlets[1] || scales) != PENNA_OK) {
        if (fusion == PGAS_ALWAYS)
            return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_FFT_FUSION is always, and a step cannot be fused: %s",
                             pgas_message());
        if (fft->plan.object.context->platform.group.rank == 0)
            pgas_warn("a step of an FFT is left unfused, and so slower: %s", pgas_message());
    }
    for (int way = 0; way < 2 && status == PENNA_OK; way++) {
        if (outlets[way] && !engine->open_outlets)
            outlets[way]->open = true;
        else if (outlets[way] && !outlets[way]->open)
            status = engine->open_outlets(state, outlets[way]);
    }
    return status;
}

/* A fused step and a plain exchange look the same to a peer, so each rank chooses alone. */
penna_status fusion_open(penna_plan *plan)
{
    struct fft_plan *fft = (struct fft_plan *)plan;
    const int fusion = plan->object.context->platform.settings.fft_fusion;
    penna_status status = PENNA_OK;

    for (int step = 0; step < fft->step_count && fusion != PGAS_NEVER && status == PENNA_OK; step++)
        if (fft->steps[step].state)
            status = open_step(fft, step, fusion);
    return status;
}

static void release_outlets(const struct fft_engine *engine, struct outlets *outlets)
{
    if (outlets->course)
        engine->close_outlets(outlets);
    free(outlets->list);
}

void fusion_release(struct fft_plan *fft)
{
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        release_outlets(fft->engine, &fft->ends[side].outlets);
    for (int job = 0; job < MOST_EXCHANGES; job++)
        release_outlets(fft->engine, &fft->outlets[job]);
}
