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

/** The step's usual run in one direction, as execute.c makes it. */
static struct fft_run usual_run(const struct fft_plan *fft, int step, bool backward)
{
    const int before = backward ? SPECTRAL : PHYSICAL;
    const bool first = step == (backward ? fft->step_count - 1 : 0);
    const bool lacks_gaps = first && fft->ends[before].has_gaps && !fft->steps[step].real &&
                            fft->plan.array_bytes[before] / (int64_t)fft->complex_bytes <= UINT32_MAX;

    return (struct fft_run){
        .backward = backward,
        .from_view = lacks_gaps ? fft->ends[before].view : fft->steps[step].views[before],
        .to_view = fft->steps[step].views[!before],
        .scale = first ? fft->scales[backward] : 1,
        .lacks_gaps = lacks_gaps,
    };
}

static penna_status open_step(struct fft_plan *fft, int step, bool backward, bool always)
{
    struct outlets *outlets = outlets_after(fft, step, backward);

    if (fft->engine->fuse)
        return fft->engine->fuse(fft->steps[step].state, usual_run(fft, step, backward), outlets, always);
    if (outlets)
        outlets->open = true;
    return PENNA_OK;
}

/* A fused step and a plain exchange look the same to a peer, so each rank chooses alone. */
penna_status fusion_open(penna_plan *plan)
{
    struct fft_plan *fft = (struct fft_plan *)plan;
    const struct platform *platform = &plan->object.context->platform;
    const int fusion = platform->settings.fft_fusion;

    for (int turn = 0; turn < 2 * fft->step_count && fusion != PGAS_NEVER; turn++) {
        if (!fft->steps[turn / 2].state ||
            open_step(fft, turn / 2, turn % 2, fusion == PGAS_ALWAYS) == PENNA_OK)
            continue;
        if (fusion == PGAS_ALWAYS)
            return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_FFT_FUSION is always, and a step cannot be fused: %s",
                             pgas_message());
        if (!fft->has_warned)
            pgas_warn("rank %d leaves a step of an FFT unfused, and so slower: %s", platform->group.rank,
                      pgas_message());
        fft->has_warned = true;
    }
    return PENNA_OK;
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
