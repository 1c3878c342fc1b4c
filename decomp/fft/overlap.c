#include "decomp/fft/overlap.h"

enum { LARGE_PIECE_BYTES = 512 << 10 }; /* whose smallest chunk still makes a put of 64 KiB */

static bool has_large_remote_piece(const struct exchange *exchange)
{
    const int64_t setting = exchange->platform->settings.ring_size;
    const int64_t large = setting ? min64(setting, LARGE_PIECE_BYTES) : LARGE_PIECE_BYTES;
    const struct traffic *traffic = &exchange->traffic;

    for (const struct link *link = traffic->links; link < traffic->links + traffic->count; link++)
        if (link->sends.cells * (int64_t)wire_element(exchange) >= large &&
            pgas_local_rank(&exchange->platform->team.node, link->rank) < 0)
            return true;
    return false;
}

/** The axis of the rows that a @p stage's pass has on any rank whose box is not thin. */
static int usual_row_axis(const struct stage *stage, int direction)
{
    const int *from = stage->sides[side_before(direction)].order;
    const int *to = stage->sides[!side_before(direction)].order;

    if (stage->second_axis != NO_AXIS)
        return 3 - stage->axis - stage->second_axis;
    return 3 - stage->axis - (from[0] != stage->axis ? from[0] : to[0] != stage->axis ? to[0] : from[1]);
}

/** The exchange before the stage @p number. */
static penna_status cut(struct fft_plan *fft, const struct stage_list *list, int direction, int number)
{
    const int index = fft->exchanges[direction][number];
    const int before = side_before(direction);
    const struct stage *stages[] = {&list->stages[number - (direction == FORWARD)],
                                    &list->stages[number - (direction == BACKWARD)]};
    const struct layout *from = &stages[0]->sides[!before];
    struct job *job = fft->plan.jobs[index];

    job->recipe_bit = RECIPE_UNFUSED << index;
    for (int end = 0; end < 2; end++) {
        job->row_axes[end] = usual_row_axis(stages[end], direction);
        if (from->tiling.dims[job->row_axes[end]] < ROW_PARTS)
            return PENNA_OK;
    }
    return plan_add_chunks(&fft->plan, job, from, &stages[1]->sides[before]);
}

penna_status overlap_cut_exchanges(struct fft_plan *fft, const struct fft_problem *problem,
                                   const struct stage_list *list, penna_status status)
{
    const bool can_overlap_any = problem->by_passes && !problem->work_in_output;
    int64_t is_large[MOST_EXCHANGES] = {0};

    for (int i = 0; i < fft->plan.job_count && can_overlap_any && status == PENNA_OK; i++)
        is_large[i] = has_large_remote_piece(&fft->plan.jobs[i]->exchange);
    status = pgas_agree_on_largest(&fft_platform(fft)->group, status, is_large, MOST_EXCHANGES);
    for (int direction = FORWARD; direction < DIRECTIONS; direction++) {
        for (int number = 1; number < list->count && status == PENNA_OK; number++) {
            const int index = fft->exchanges[direction][number];

            if (index >= 0 && is_large[index])
                status = cut(fft, list, direction, number);
        }
    }
    return status;
}

static bool can_overlap(const struct step *step, const struct job *job, int end)
{
    return step->takes_rows && step->row_axis == job->row_axes[end] && step->join == STEP_ALONE;
}

/* The step before must not read the buffer that chunks arrive in, nor the step after write the one that they
 * leave. */
void overlap_join_steps(struct step_list *list)
{
    for (int i = 0; i < list->count; i++) {
        struct step *step = &list->steps[i];

        if (!step->job || !step->job->is_chunked)
            continue;
        if (i > 0 && can_overlap(step - 1, step->job, 0) && step[-1].from != step->to &&
            !(i > 1 && step[-2].job && step[-2].join == STEP_CHUNKED))
            step[-1].join = STEP_CHUNKED;
        if (i + 1 < list->count && can_overlap(step + 1, step->job, 1) && step[1].to != step->from)
            step->join = STEP_CHUNKED;
    }
}
