/* It is the carrying that is checked, and not the transforms: each of a plan's
 * exchanges must bring every cell from the place that its list of boxes names. */
#include "autotune/answer.h"

#include "autotune/checker.h"
#include "decomp/backends/watchdog.h"

struct examination {
    struct observer observer;
    const struct trial *trial;
    const struct checker *checker;
    uint64_t seed; /* of the exchange in hand */
    uint64_t *wrong;
};

static struct pattern pattern_of(const struct examination *examination, size_t element, int rank, int field)
{
    const uint64_t seed =
        pattern_mix(examination->seed + (uint64_t)rank * PENNA_MAX_FIELDS + (uint64_t)field);

    if (element % 8 == 0)
        return (struct pattern){seed, 8};
    return (struct pattern){seed, element % 4 == 0 ? 4 : 1};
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
static penna_status visit_boxes(const struct examination *examination, const struct exchange *exchange,
                                bool after, int field, void *array)
{
    penna_status status = PENNA_OK;

    for (const struct link *link = exchange->traffic.links;
         link < exchange->traffic.links + exchange->traffic.count; link++) {
        const struct move_list *moves = after ? &link->receives : &link->sends;
        const int sender = after ? link->rank : exchange->platform->group.rank;

        for (size_t i = 0; i < moves->count && status == PENNA_OK; i++) {
            struct move move = moves->moves[i];

            move.to = after ? move.to : move.from;
            const struct probe probe =
                probe_of(&move, exchange->element, pattern_of(examination, exchange->element, sender, field));
            status = examination->checker->visit(&probe, array, after ? examination->wrong : NULL);
        }
    }
    return status;
}

static penna_status observe(struct observer *observer, const struct exchange *exchange, bool after,
                            void *const arrays[])
{
    struct examination *examination = (struct examination *)observer;
    penna_status status = PENNA_OK;

    if (!after)
        examination->seed = pattern_mix(examination->seed + 1);
    for (int field = 0; field < examination->trial->plan->fields && status == PENNA_OK; field++)
        status = visit_boxes(examination, exchange, after, field, arrays[field]);
    return status;
}

static penna_status examine(struct examination *examination)
{
    const struct trial *trial = examination->trial;
    penna_plan *plan = trial->plan;
    const struct pgas_team *team = &trial->context->platform.team;
    struct pgas_error error = {0};

    pgas_error_keep(&error, trial_call(trial, &examination->observer));
    pgas_error_keep(&error, watchdog_wait(&trial->context->platform, NULL));

    /* Arithmetic is timed on zeros. Anything else would soon overflow, which a solver may have made a trap.
     */
    if (plan_totals(plan, FORWARD).local_steps > 0)
        pgas_error_keep(&error, team->space->transfer(&team->device, trial->slab.memory, NULL,
                                                      (size_t)trial->slab.bytes));
    pgas_error_keep(&error, pgas_group_health(team->group));
    if (error.status == PENNA_OK && *examination->wrong) {
        pgas_warn("the backend %s gave rank %d a wrong answer for %s, and is passed over",
                  plan->backend->name, team->group->rank, plan->kind->name);
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "the answer was wrong");
    }
    return pgas_error_take(&error);
}

penna_status answer_check(const struct trial *trial, uint64_t turn)
{
    struct platform *platform = &trial->context->platform;
    const struct pgas_space *space = platform->team.space;
    struct examination examination = {
        .observer = {observe}, .trial = trial, .checker = checker_of(space), .seed = pattern_mix(turn)};
    void *wrong = NULL;
    penna_status status = space->allocate(PGAS_ON_HOST, sizeof *examination.wrong, &wrong);

    if (status == PENNA_OK && examination.checker->load)
        status = examination.checker->load();
    status = pgas_agree(&platform->group, status);
    if (status == PENNA_OK) {
        examination.wrong = wrong;
        *examination.wrong = 0;
        status = pgas_agree(&platform->group, examine(&examination));
    }
    space->release(PGAS_ON_HOST, wrong);
    return status;
}
