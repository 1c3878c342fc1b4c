/* What one search covers. It comes from the environment, so that one verifier serves all. The phases, and
 * the peers that each waits for and signals, come from the library's own protocol.h. Nothing here changes during a
 * search, so none of it is in the state. */

c_decl {
\#include "decomp/backends/pgas/protocol.h"
}

#define MOST_RANKS 3
#define MOST_SLOTS 3
#define MOST_PHASES 12
#define ALL 14
#define ABORTED 15

hidden byte ranks, epochs, plan_rounds, plan_in_place, slots;
hidden byte batched;   /* a rank sends to its right in one batch of rounds, and to its left in the next */
hidden byte remote;    /* its peers are on other nodes */
hidden byte gpu;       /* kernel.cu is followed where it differs from host.c, */
hidden byte blocks;    /* and rank 0 has so many blocks */
hidden byte mistakes;  /* a rank may refuse a call, or pass another number of fields */
hidden byte deaths;    /* a rank may die at any step */
hidden byte slowness;  /* a deadline may pass while the peer is only slow */

/* Each of these takes a safeguard out. */
hidden byte no_ready_wait, no_freed_wait, no_filled_wait, no_own_filled_wait, no_last_wait, no_wait_in_abort;
hidden byte no_wait_for_blocks, no_abort_freed, no_abort_filled, no_deadline, no_stop_at_deadline, no_health_check;
hidden byte no_staging_in_place, no_credit_for_next, no_wait_for_put;

typedef Phase { bit packs; bit unpacks; byte round; byte wait; byte signal }
hidden Phase phases[2 * MOST_PHASES]; /* those of a call that nobody stages, and then the others */
hidden byte phase_counts[2];

/* What a staged call's phase does with one peer. */
typedef Link { bit awaits[MOST_PHASES]; bit copies[MOST_PHASES]; bit signals[MOST_PHASES]; byte rounds }
hidden Link links[MOST_RANKS * MOST_RANKS];

c_code {
    static int number(const char *name)
    {
        return getenv(name) ? atoi(getenv(name)) : 0;
    }

    static int narrowed(uint32_t count)
    {
        return count == COUNT_ALL ? ALL : (int)count;
    }

    static void list_phases(int staged, int rounds)
    {
        if (phase_count(rounds) >= MOST_PHASES || RING_SLOTS > MOST_SLOTS) {
            puts("the model is too small for the protocol");
            exit(1);
        }
        phase_counts[staged] = phase_count(rounds);
        for (int index = 0; index < phase_count(rounds); index++) {
            const struct phase phase = phase_at(index, rounds);

            phases[staged * MOST_PHASES + index] = (struct Phase){
                .packs = phase.role == ROLE_PACK, .unpacks = phase.role == ROLE_UNPACK, .round = phase.round,
                .wait = narrowed(phase.wait), .signal = narrowed(phase.signal)};
        }
    }

    static struct round_range range_of(int sender, int receiver)
    {
        const int count = plan_rounds / (1 + batched);
        const int first = batched && receiver < sender ? count : 0;

        return (struct round_range){first, sender == receiver && plan_rounds > 1 ? first : first + count};
    }

    static void list_link(int me, int peer)
    {
        const struct channel channel = {.sends = range_of(me, peer), .receives = range_of(peer, me),
                                        .local_rank = remote && peer != me ? -1 : peer};
        struct Link *link = &links[me * MOST_RANKS + peer];

        link->rounds = channel.receives.end - channel.receives.first;
        for (int index = 0; index < phase_count(plan_rounds); index++) {
            const struct phase phase = phase_at(index, plan_rounds);
            const bool unpacks = phase.role == ROLE_UNPACK;

            link->copies[index] = has_round(unpacks ? channel.receives : channel.sends, phase.round);
            link->awaits[index] = no_wait_for_put ? link->copies[index] : phase_awaits(phase, &channel);
            link->signals[index] =
                no_credit_for_next && unpacks ? link->copies[index] : phase_signals(phase, &channel);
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
        READ(no_last_wait); READ(no_wait_in_abort); READ(no_wait_for_blocks); READ(no_abort_freed);
        READ(no_abort_filled); READ(no_deadline); READ(no_stop_at_deadline); READ(no_health_check);
        READ(no_staging_in_place); READ(no_credit_for_next); READ(no_wait_for_put);
        READ(batched); READ(remote);
        slots = RING_SLOTS;
        plan_rounds = plan_in_place ? 1 : RING_SLOTS + number("reused_slots");
        list_phases(0, 0);
        list_phases(1, plan_rounds);
        for (int pair = 0; pair < MOST_RANKS * MOST_RANKS; pair++)
            list_link(pair / MOST_RANKS, pair % MOST_RANKS);
    }
}
