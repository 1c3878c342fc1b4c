/* What one search covers. It comes from the environment, so that one verifier serves them all. The steps come
 * from the library's own step_at(). Nothing here changes during a search, so none of it is in the state. */

c_decl {
\#include "decomp/backends/pgas/protocol.h"
}

#define MOST_RANKS 3
#define MOST_SLOTS 3
#define MOST_STEPS 12
#define ALL 14
#define VOID 15

hidden byte ranks, epochs, plan_rounds, plan_in_place, slots;
hidden byte gpu;       /* kernel.cu is followed where it differs from host.c, */
hidden byte blocks;    /* and rank 0 has so many blocks */
hidden byte mistakes;  /* a rank may refuse a call, or pass another number of fields */
hidden byte deaths;    /* a rank may die at any step */
hidden byte slowness;  /* a deadline may pass while the peer is only slow */

/* Each of these takes a safeguard out. */
hidden byte no_ready_wait, no_freed_wait, no_filled_wait, no_own_filled_wait, no_last_wait, no_wait_in_giving_up;
hidden byte no_wait_for_blocks, no_void_freed, no_void_filled, no_deadline, no_stop_at_deadline, no_health_check;
hidden byte no_staging_in_place;

typedef Step { bit packs; bit unpacks; byte round; byte wait; byte signal }
hidden Step steps[2 * MOST_STEPS]; /* those of a call that nobody stages, and then the others */
hidden byte step_counts[2];

c_code {
    static int number(const char *name)
    {
        return getenv(name) ? atoi(getenv(name)) : 0;
    }

    static int narrowed(uint32_t count)
    {
        return count == COUNT_ALL ? ALL : (int)count;
    }

    static void list_steps(int staged, int rounds)
    {
        if (step_count(rounds) >= MOST_STEPS || RING_SLOTS > MOST_SLOTS) {
            puts("the model is too small for the protocol");
            exit(1);
        }
        step_counts[staged] = step_count(rounds);
        for (int index = 0; index < step_count(rounds); index++) {
            const struct step step = step_at(index, rounds);

            steps[staged * MOST_STEPS + index] = (struct Step){
                .packs = step.role == ROLE_PACK, .unpacks = step.role == ROLE_UNPACK, .round = step.round,
                .wait = narrowed(step.wait), .signal = narrowed(step.signal)};
        }
    }
}

#define READ(name) name = number(#name)

inline read_scenario()
{
    c_code {
        READ(ranks); READ(epochs); READ(plan_in_place); READ(gpu); READ(blocks);
        READ(mistakes); READ(deaths); READ(slowness);
        READ(no_ready_wait); READ(no_freed_wait); READ(no_filled_wait); READ(no_own_filled_wait);
        READ(no_last_wait); READ(no_wait_in_giving_up); READ(no_wait_for_blocks); READ(no_void_freed);
        READ(no_void_filled); READ(no_deadline); READ(no_stop_at_deadline); READ(no_health_check);
        READ(no_staging_in_place);
        slots = RING_SLOTS;
        plan_rounds = plan_in_place ? 1 : RING_SLOTS + number("reused_slots");
        list_steps(0, 0);
        list_steps(1, plan_rounds);
    }
}
