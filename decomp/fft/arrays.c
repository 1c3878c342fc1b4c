#include "decomp/fft/arrays.h"

#include "decomp/backends/packing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe_stage(const struct stage *stage, struct local_stage *local)
{
    const int *order = stage->sides[PHYSICAL].order;
    char axes[4] = "";

    for (int axis = 0; axis < 3; axis++)
        if (stage->axes[axis])
            axes[local->axis_count++] = axis_name(axis);
    snprintf(local->detail, sizeof local->detail, "%s, in order %c%c%c", axes, axis_name(order[0]),
             axis_name(order[1]), axis_name(order[2]));
}

static void make_room(struct fft_plan *fft, int64_t bytes)
{
    fft->plan.field_bytes = max64(fft->plan.field_bytes, round_up(bytes, PGAS_ALIGNMENT));
}

static penna_status size_stage(struct fft_plan *fft, const struct fft_problem *problem,
                               const struct stage *stage, int index)
{
    const int rank = fft_platform(fft)->group.rank;
    const struct fft_shape shape = stage_shape(problem, stage, stage->sides[PHYSICAL].tiling.dims);
    struct local_stage *local = &fft->stages[index];
    penna_status status = PENNA_OK;

    local->real = shape.real_axis != NO_AXIS;
    describe_stage(stage, local);
    for (int side = SPECTRAL; side >= PHYSICAL && status == PENNA_OK; side--) {
        const bool is_end = index == (side == PHYSICAL ? 0 : fft->stage_count - 1);

        local->views[side] = layout_array(&stage->sides[side], rank).view;
        status = plan_array_bytes(&stage->sides[side], rank, fft_element(&shape, side), &local->bytes[side]);
        if (!(fft->fuses_operation && is_end && side == fft->middle))
            make_room(fft, local->bytes[side]);
    }
    return status;
}

/** Converts a @p link's @p moves, out of a stage's dense array of that @p order, to destination boxes. */
static penna_status dest_list_add(struct dest_list *dests, const struct move_list *moves, int link,
                                  const int order[3])
{
    for (const struct move *move = moves->moves; move < moves->moves + moves->count; move++) {
        struct dest_box *list = pgas_make_room(dests->list, dests->count, &dests->capacity, sizeof *list);
        struct dest_box dest = {.link = link, .view = move->to};
        int64_t rest = move->from.offset;

        if (!list)
            return PENNA_NO_MEMORY;
        for (const int *axis = order + 3; axis-- > order; rest %= move->from.stride[*axis]) {
            dest.box.start[*axis] = rest / move->from.stride[*axis];
            dest.box.extent[*axis] = move->extent[*axis];
        }
        dests->list = list;
        list[dests->count++] = dest;
    }
    return PENNA_OK;
}

/** A transform stores a few lines at a time, so its writes would be tiny if the fastest axis changed. */
static bool can_fuse(const struct layout *from, const struct layout *to)
{
    return from->order[0] == to->order[0];
}

/** Adds a copy section to the @p end. Given @p order, that of @p from, it adds its boxes to @p dests too. */
static penna_status add_copies(struct fft_end *end, const struct array *from, const struct array *to,
                               size_t element, const int *order, struct dest_list *dests)
{
    struct move_list list = {0};
    penna_status status = copy_list_add_section(&end->copies);

    if (status == PENNA_OK)
        status = move_list_add(&list, &from->interior, from, to);
    if (status == PENNA_OK)
        status = add_direct_copies(&end->copies, &list, element, 0);
    if (status == PENNA_OK && order)
        status = dest_list_add(dests, &list, 0, order);
    free(list.moves);
    return status;
}

static const struct layout *end_layout(const struct stage_list *list, int side)
{
    return &list->stages[side == PHYSICAL ? 0 : list->count - 1].sides[side];
}

static size_t end_element(const struct fft_plan *fft, int side)
{
    return penna_type_size(side == PHYSICAL ? fft->plan.type : fft->info.spectrum_type);
}

struct layout fft_middle_layout(const struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list)
{
    const struct layout *callers = callers_layout(problem, list, fft->middle);
    struct layout dense = {.tiling = callers->tiling};

    memcpy(dense.order, callers->order, sizeof dense.order);
    return list->local[fft->middle] ? *end_layout(list, fft->middle) : dense;
}

/** @p layout is the caller's on that side, and @p stage_layout is the adjacent stage's. */
static penna_status prepare_end(struct fft_plan *fft, int side, const struct layout *layout,
                                const struct layout *stage_layout, bool by_passes)
{
    const struct platform *platform = fft_platform(fft);
    const size_t element = end_element(fft, side);
    const struct array array = layout_array(layout, platform->group.rank);
    const struct array dense = layout_array(stage_layout, platform->group.rank);
    struct fft_end *end = &fft->ends[side];
    penna_status status = plan_array_bytes(layout, platform->group.rank, element, &end->bytes);

    if (status != PENNA_OK || !end->local || array.count == 0 || side == fft->middle)
        return status;
    end->view = array.view;
    end->has_gaps = has_gaps(&dense.gaps);
    end->dense = array.view.offset == 0 && (end->has_gaps || dense.count == cells_in(dense.interior.extent));
    for (int axis = 0; axis < 3; axis++)
        end->dense &= array.interior.extent[axis] == 1 || array.view.stride[axis] == dense.view.stride[axis];

    const bool fuses =
        !by_passes && can_fuse(stage_layout, layout) && !(side == PHYSICAL && fft->stages->real);
    const int toward = side == SPECTRAL ? FORWARD : BACKWARD;
    status = add_copies(end, &array, &dense, element, NULL, NULL); /* COPY_IN */
    if (status == PENNA_OK)
        status = add_copies(end, &dense, &array, element, fuses ? stage_layout->order : NULL,
                            &stage_at(fft, toward, fft->stage_count - 1)->dests[toward]);
    return status == PENNA_OK ? copy_list_compile(&end->copies, platform->copy, &platform->team.device)
                              : status;
}

/** Adds the exchange between stage @p number and the one before it, in one @p direction, if there is one. The
 * @p ends count as lying before the first stage and after the last. */
static penna_status add_exchange(struct fft_plan *fft, const struct layout ends[2],
                                 const struct stage_list *list, int direction, int number)
{
    const bool is_end[] = {number == 0, number == list->count};
    const struct layout *sides[] = {
        is_end[PHYSICAL] ? &ends[PHYSICAL] : &list->stages[number - 1].sides[SPECTRAL],
        is_end[SPECTRAL] ? &ends[SPECTRAL] : &list->stages[number].sides[PHYSICAL]};
    const bool is_real = is_end[PHYSICAL] || list->stages[number - 1].stays_real;
    const int from = side_before(direction);
    struct job *job = NULL;

    fft->exchanges[direction][number] = -1;
    if (is_end[PHYSICAL]   ? list->local[PHYSICAL]
        : is_end[SPECTRAL] ? list->local[SPECTRAL]
                           : list->stages[number].follows_directly)
        return PENNA_OK;
    fft->exchanges[direction][number] = fft->plan.job_count;

    penna_status status =
        plan_add_exchange(&fft->plan, is_real ? penna_type_size(fft->plan.type) : fft->complex_bytes, &job);
    if (status != PENNA_OK)
        return status;
    job->exchange.always_peer_accessible = !is_end[!from] || fft->middle == !from;
    status = traffic_of_transpose(sides[from], sides[!from], fft_platform(fft)->group.rank,
                                  &job->exchange.traffic);
    if (is_end[PHYSICAL] || is_end[SPECTRAL] || !can_fuse(sides[PHYSICAL], sides[SPECTRAL]))
        return status;

    struct local_stage *sender = &fft->stages[direction == FORWARD ? number - 1 : number];
    for (int link = 0;
         link < job->exchange.traffic.count && status == PENNA_OK && !(direction == BACKWARD && sender->real);
         link++)
        status = dest_list_add(&sender->dests[direction], &job->exchange.traffic.links[link].sends, link,
                               sides[from]->order);
    return status;
}

penna_status fft_connect_arrays(struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list)
{
    struct layout ends[] = {*problem->input, list->spectrum};
    penna_status status = PENNA_OK;

    fft->stage_count = list->count;
    for (int i = 0; i < list->count && status == PENNA_OK; i++)
        status = size_stage(fft, problem, &list->stages[i], i);
    for (int side = PHYSICAL; side <= SPECTRAL && status == PENNA_OK; side++) {
        fft->ends[side].local = list->local[side];
        status = prepare_end(fft, side, &ends[side], end_layout(list, side), problem->by_passes);
    }
    if (status == PENNA_OK && fft->middle != NO_MIDDLE && !fft->fuses_operation) {
        ends[fft->middle] = fft_middle_layout(fft, problem, list);
        status = plan_array_bytes(&ends[fft->middle], fft_platform(fft)->group.rank,
                                  end_element(fft, fft->middle), &fft->middle_bytes);
        make_room(fft, fft->middle_bytes);
    }
    for (int number = 0; number <= list->count && status == PENNA_OK; number++)
        status = add_exchange(fft, ends, list, FORWARD, number);
    for (int number = list->count; number >= 0 && status == PENNA_OK; number--)
        status = add_exchange(fft, ends, list, BACKWARD, number);
    return status;
}
