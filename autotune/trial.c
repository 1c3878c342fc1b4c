#include "autotune/trial.h"

#include "decomp/backends/watchdog.h"

#include <math.h>

static const double shortest_timing = 2e-3; /* seconds */

/** As penna_alloc() would take it. */
static int64_t room_for(int64_t bytes)
{
    return round_up(max64(1, bytes), PGAS_ALIGNMENT);
}

int64_t trial_array_bytes(const penna_plan *plan, bool in_place, const int64_t largest[2])
{
    const int64_t in = room_for(largest[0]);
    const int64_t out = room_for(largest[1]);

    if (in_place || plan->kind->has_one_array)
        return plan->fields * max64(in, out);
    return plan_array_count(plan, 0, plan->fields) * in + plan_array_count(plan, 1, plan->fields) * out;
}

void trial_close(struct trial *trial)
{
    struct arena *arena = &trial->arena;

    /* After a failure of the context, peers may still be storing there, so the memory is left to it. */
    if (arena->memory && arena->arrays == PENNA_ARRAYS_HEAP)
        penna_free(trial->context, arena->memory);
    else if (!trial->context->platform.team.windows.keep_mapped &&
             (!arena->registered || penna_unregister(trial->context, arena->memory) == PENNA_OK))
        trial->context->platform.team.space->release(PGAS_IN_SPACE, arena->memory);
    *arena = (struct arena){0};
}

static penna_status allocate_arena(penna_context *context, struct arena *arena)
{
    const size_t bytes = (size_t)arena->bytes;
    void *memory = NULL;
    penna_status status = arena->arrays == PENNA_ARRAYS_HEAP
                              ? penna_alloc(context, bytes, &memory)
                              : allocate_ordinary(&context->platform, PGAS_IN_SPACE, bytes, &memory);

    arena->memory = memory;
    if (status == PENNA_OK && arena->arrays == PENNA_ARRAYS_REGISTERED) {
        status = penna_register(context, memory, bytes);
        arena->registered = status == PENNA_OK;
    }
    return status;
}

penna_status trial_open(struct trial *trial, penna_plan *plan, const struct usage *usage,
                        const int64_t largest[2])
{
    const int64_t bytes = trial_array_bytes(plan, usage->in_place, largest);
    const bool shared = usage->in_place || plan->kind->has_one_array;

    if (!trial->arena.memory || trial->arena.bytes != bytes || trial->arena.arrays != usage->arrays) {
        struct pgas_error error = {0};

        trial_close(trial);
        trial->arena = (struct arena){.bytes = bytes, .arrays = usage->arrays};
        pgas_error_keep(&error, allocate_arena(trial->context, &trial->arena));
        if (error.status != PENNA_OK) {
            trial_close(trial);
            return pgas_error_take(&error);
        }
    }
    trial->plan = plan;
    trial->calls = 1;
    for (int end = 0; end < 2; end++) {
        void **arrays = end ? trial->out : trial->in;
        const int64_t first =
            end && !shared ? plan_array_count(plan, 0, plan->fields) * room_for(largest[0]) : 0;
        const int64_t stride = shared ? bytes / plan->fields : room_for(largest[end]);

        for (int i = 0; i < plan_array_count(plan, end, plan->fields); i++)
            arrays[i] = trial->arena.memory + first + i * stride;
    }
    return PENNA_OK;
}

penna_status trial_call(const struct trial *trial, struct observer *observer)
{
    penna_plan *plan = trial->plan;
    void *const *arrays[] = {trial->in, trial->out};
    struct pgas_error error = {0};

    for (int direction = FORWARD; direction <= (plan->has_inverse ? BACKWARD : FORWARD); direction++)
        pgas_error_keep(&error, plan_execute(plan, plan->kind,
                                             (struct arguments){"a trial", plan->fields, arrays[direction],
                                                                arrays[!direction], .direction = direction,
                                                                .observer = observer}));
    return pgas_error_take(&error);
}

/** A rank whose call fails still makes the remaining calls, so that its peers are not left waiting. */
static penna_status time_calls(const struct trial *trial, double *seconds)
{
    struct platform *platform = &trial->context->platform;
    struct pgas_error error = {0};
    const penna_status ready = pgas_agree(&platform->group, PENNA_OK);
    const double began = MPI_Wtime();

    if (ready != PENNA_OK)
        return ready;
    for (int64_t call = 0; call < trial->calls; call++)
        pgas_error_keep(&error, trial_call(trial, NULL));
    pgas_error_keep(&error, watchdog_wait(platform, NULL));

    int64_t nanoseconds = (int64_t)((MPI_Wtime() - began) * 1e9) + 1;
    const penna_status status =
        pgas_agree_on_largest(&platform->group, pgas_error_take(&error), &nanoseconds, 1);
    *seconds = (double)nanoseconds / 1e9;
    return status;
}

penna_status trial_time(struct trial *trial, double *seconds)
{
    const int directions = trial->plan->has_inverse ? 2 : 1;
    penna_status status = time_calls(trial, seconds);

    while (status == PENNA_OK && *seconds < shortest_timing / 2) {
        trial->calls = (int64_t)ceil((double)trial->calls * shortest_timing / *seconds);
        status = time_calls(trial, seconds);
    }
    *seconds /= (double)(trial->calls * directions);
    return status;
}
