/* Only the exchanges are checked, not the transforms: each must move every cell as its list of boxes says. */
#include "autotune/verify.h"

#include "autotune/checker.h"
#include "decomp/backends/watchdog.h"

struct verifier {
    struct observer observer;
    const struct trial *trial;
    const struct checker *checker;
    uint64_t seed; /* of the current exchange */
    uint64_t *wrong;
};

/** Of the cells of a @p rank, as it holds them or, if they are @p rounded, as another gets them. */
static struct pattern pattern_of(const struct verifier *verifier, const struct exchange *exchange, int rank,
                                 int field, bool rounded)
{
    const uint64_t seed = pattern_mix(verifier->seed + (uint64_t)rank * PENNA_MAX_FIELDS + (uint64_t)field);

    if (exchange->narrow_wire)
        return (struct pattern){seed, 8, rounded ? PATTERN_ROUNDED : PATTERN_DOUBLES};
    if (exchange->element % 8 == 0)
        return (struct pattern){seed, 8, PATTERN_BITS};
    return (struct pattern){seed, exchange->element % 4 == 0 ? 4 : 1, PATTERN_BITS};
}

/** The probe of the target of a move, with its axes in the order of the array that it is in. */
static struct probe probe_of(const struct move *move, size_t element, struct pattern pattern)
{
    const struct view *views[] = {&move->to, &move->from};
    const int64_t *strides = move->to.stride;
    struct probe probe = {.pattern = pattern, .run = (int64_t)element / pattern.word_bytes};

    for (int axis = 0; axis < 3; axis++) {
        int place = 0;

        for (int other = 0; other < 3; other++)
            place += strides[other] < strides[axis] || (strides[other] == strides[axis] && other < axis);
        probe.extent[place] = move->extent[axis];
        for (int side = 0; side < 2; side++) {
            probe.offset[side] = views[side]->offset * probe.run;
            probe.stride[side][place] = views[side]->stride[axis] * probe.run;
        }
    }
    return probe;
}

/** Fills the boxes that are sent, or @p after the exchange, checks those that have come. */
static penna_status visit_boxes(const struct verifier *verifier, const struct exchange *exchange, bool after,
                                int field, void *array)
{
    penna_status status = PENNA_OK;

    for (const struct link *link = exchange->traffic.links;
         link < exchange->traffic.links + exchange->traffic.count; link++) {
        const struct move_list *moves = after ? &link->receives : &link->sends;
        const int sender = after ? link->rank : exchange->platform->group.rank;
        const bool rounded = after && link_narrows(exchange, (int)(link - exchange->traffic.links));
        const struct pattern pattern = pattern_of(verifier, exchange, sender, field, rounded);

        for (size_t i = 0; i < moves->count && status == PENNA_OK; i++) {
            struct move move = moves->moves[i];

            move.to = after ? move.to : move.from;
            const struct probe probe = probe_of(&move, exchange->element, pattern);
            status = verifier->checker->fill_or_check(&probe, array, after ? verifier->wrong : NULL);
        }
    }
    return status;
}

static penna_status observe(struct observer *observer, const struct exchange *exchange, bool after,
                            int fields, void *const arrays[])
{
    struct verifier *verifier = (struct verifier *)observer;
    penna_status status = PENNA_OK;

    if (!after)
        verifier->seed = pattern_mix(verifier->seed + 1);
    for (int field = 0; field < fields && status == PENNA_OK; field++)
        status = visit_boxes(verifier, exchange, after, field, arrays[field]);
    return status;
}

static penna_status run_and_check(struct verifier *verifier)
{
    const struct trial *trial = verifier->trial;
    penna_plan *plan = trial->plan;
    const struct pgas_team *team = &trial->context->platform.team;
    struct pgas_error error = {0};

    pgas_error_keep(&error, trial_call(trial, &verifier->observer));
    pgas_error_keep(&error, watchdog_wait(&trial->context->platform, NULL));

    /* Arithmetic is timed on zeros: other data would soon overflow, and the application may trap that. */
    if (plan->kind->has_transforms || plan->has_inverse)
        pgas_error_keep(&error,
                        pgas_transfer(&team->device, trial->arena.memory, NULL, (size_t)trial->arena.bytes));
    pgas_error_keep(&error, pgas_group_health(team->group));
    if (error.status == PENNA_OK && *verifier->wrong) {
        pgas_warn("the backend %s gave rank %d a wrong answer for %s, and is passed over",
                  plan->backend->name, team->group->rank, plan->kind->name);
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "the answer was wrong");
    }
    return pgas_error_take(&error);
}

penna_status verify_exchanges(const struct trial *trial, uint64_t nonce)
{
    struct platform *platform = &trial->context->platform;
    const struct pgas_space *space = platform->team.space;
    struct verifier verifier = {.observer = {observe},
                                .trial = trial,
                                .checker = platform->memory->checker,
                                .seed = pattern_mix(nonce)};
    void *wrong = NULL;
    penna_status status = space->allocate(PGAS_ON_HOST, sizeof *verifier.wrong, &wrong);

    if (status == PENNA_OK && verifier.checker->load)
        status = verifier.checker->load();
    status = pgas_agree(&platform->group, status);
    if (status == PENNA_OK) {
        verifier.wrong = wrong;
        *verifier.wrong = 0;
        status = pgas_agree(&platform->group, run_and_check(&verifier));
    }
    space->release(PGAS_ON_HOST, wrong);
    return status;
}
