/* Only the backend differs between candidates, so it is the carrying that is checked. A transpose or a halo
 * update must bring each cell from the place that the plan's list of boxes names. An FFT must come back. */
#include "autotune/answer.h"

#include "autotune/checker.h"
#include "decomp/fft/plan.h"

#include <math.h>

/* Of an FFT there and back, over the largest number. A cell that went astray is off by far more. */
static const double single_tolerance = 1e-4;
static const double double_tolerance = 1e-11;

struct examination {
    const struct trial *trial;
    const struct checker *checker;
    uint64_t turn;
    uint64_t *wrong;
};

static struct pattern pattern_of(const struct examination *examination, int rank, int field)
{
    const penna_type type = examination->trial->plan->type;
    const size_t element = penna_type_size(type);
    struct pattern pattern = {
        .seed =
            pattern_mix(pattern_mix(examination->turn) + (uint64_t)rank * PENNA_MAX_FIELDS + (uint64_t)field),
        .word_bytes = element % 8 == 0 && type != PENNA_C64 ? 8 : 4,
    };

    if (element % 4 != 0)
        pattern.word_bytes = 1;
    return pattern;
}

/** The probe of a box that has arrived, with its axes in the order of the array that it is in. */
static struct probe probe_of(const struct move *move, size_t element, struct pattern pattern)
{
    const struct view *views[] = {&move->to, &move->from};
    const int64_t *strides = move->to.stride;
    struct probe probe = {.pattern = pattern, .run = (int64_t)element / pattern.word_bytes, .gain = 1};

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

static penna_status check_arrivals(const struct examination *examination, int field)
{
    const struct exchange *exchange = &examination->trial->plan->jobs[0]->exchange;
    penna_status status = PENNA_OK;

    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct link *link = &exchange->traffic.links[i];

        for (size_t box = 0; box < link->receives.count && status == PENNA_OK; box++) {
            const struct probe probe = probe_of(&link->receives.moves[box], exchange->element,
                                                pattern_of(examination, link->rank, field));

            status = examination->checker->check(&probe, examination->trial->out[field], examination->wrong);
        }
    }
    return status;
}

static penna_status check_return(const struct examination *examination, int rank, int field)
{
    const struct fft_plan *fft = (const struct fft_plan *)examination->trial->plan;
    const struct array *array = &fft->ends[PHYSICAL].array;
    const int64_t *extent = array->interior.extent;
    const struct move move = {{extent[0], extent[1], extent[2]}, array->view, array->view};
    struct probe probe =
        probe_of(&move, penna_type_size(fft->plan.type), pattern_of(examination, rank, field));
    const int bytes = probe.pattern.word_bytes;

    probe.gain = fft->gain;
    probe.tolerance =
        ldexp(fft->gain, pattern_bits(bytes) - 1) * (bytes == 4 ? single_tolerance : double_tolerance);
    return examination->checker->check(&probe, examination->trial->in[field], examination->wrong);
}

static penna_status examine(const struct examination *examination)
{
    const struct trial *trial = examination->trial;
    const penna_plan *plan = trial->plan;
    const struct pgas_team *team = &trial->context->platform.team;
    const bool is_fft = plan->kind->operation == PENNA_OPERATION_FFT;
    struct pgas_error error = {0};

    for (int field = 0; field < plan->fields; field++) {
        const struct pattern pattern = pattern_of(examination, team->group->rank, field);

        pgas_error_keep(&error, examination->checker->fill(pattern, trial->in[field],
                                                           plan->array_bytes[0] / pattern.word_bytes));
    }
    pgas_error_keep(&error, trial_call(trial));
    for (int field = 0; field < plan->fields && error.status == PENNA_OK; field++)
        pgas_error_keep(&error, is_fft ? check_return(examination, team->group->rank, field)
                                       : check_arrivals(examination, field));
    pgas_error_keep(&error, team->space->wait_for_stream(NULL));

    /* Unscaled transforms of anything but zeros would soon overflow, which a solver may have made a trap. */
    for (int field = 0; field < plan->fields && is_fft; field++)
        pgas_error_keep(&error, team->space->transfer(&team->device, trial->in[field], NULL,
                                                      (size_t)plan->array_bytes[0]));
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
    struct examination examination = {.trial = trial, .checker = checker_of(space), .turn = turn};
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
