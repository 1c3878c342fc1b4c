/* The exchange of decomp/backends/pgas, between ranks in a line on one node, each also its own peer.
 *
 * A process is a rank on the host, or one block of its kernel. For every call, each rank chooses anew how its
 * cells arrive. Memory is sequentially consistent, so this says nothing of releases and acquires. */
#include "scenario.pml"

mtype = { DIRECT, STAGED, IN_PLACE };
mtype = { IDLE, ANNOUNCE, GREET, VOID_FREED, VOID_FILLED, WAIT, COPY, SIGNAL, FINISH };

#define READY_STAGED 4
#define STAGING 255 /* an address; that of an output is its epoch */
#define stamp(count) (16 * epoch + (count))

typedef Mailbox { byte ready; byte target; byte filled; byte freed }
typedef Rank {
    byte calls;
    byte fields;
    mtype arrival;
    byte running; /* blocks */
    byte arrivals[MOST_STEPS];
    bit spoiled;
    bit stopped
}

Mailbox mailboxes[MOST_RANKS * MOST_RANKS];
Rank rank[MOST_RANKS];
bit alarm; /* the node's failure word */
bit someone_died;

hidden byte i, j, is_last;

#define first (me > 0 -> me - 1 : me)
#define last (me + 1 < ranks -> me + 1 : me)
#define every_peer(holds) (holds(first) && holds(me) && holds(last))
#define inbox(p) mailboxes[me * MOST_RANKS + (p)]
#define outbox(p) mailboxes[(p) * MOST_RANKS + me]
#define blocks_of(p) ((p) == 0 && gpu -> blocks : 1)
#define step steps[staged * MOST_STEPS + index]

#define arrives_staged(p) \
    (rank[me].arrival == IN_PLACE && !no_staging_in_place || rank[me].arrival == STAGED && (p) != me)
#define ready_fields(p) (inbox(p).ready / 16 == epoch -> inbox(p).ready % READY_STAGED : 0)
#define peer_stages(p) (inbox(p).ready & READY_STAGED)
#define is_direct(p) (!peer_stages(p))
#define matches(p) (ready_fields(p) == rank[me].fields)
#define is_not_void(p) (inbox(p).filled != stamp(VOID))

#include "memory.pml"

/* The waits. The kernel asks whether a peer has left only once it has given the call up. */
#define has_left(p) ((!gpu || gave_up) && ready_fields(p) == 0)
#define is_ready(p) (no_ready_wait || inbox(p).ready >= stamp(0))
#define has_freed(p) (no_freed_wait || !peer_stages(p) || inbox(p).freed >= stamp(step.wait))
#define has_filled(p) \
    (((p) == me -> no_own_filled_wait : no_filled_wait) || has_left(p) || inbox(p).filled >= stamp(step.wait))
#define has_filled_all(p) \
    ((gave_up -> no_wait_in_giving_up : no_last_wait) || has_left(p) || inbox(p).filled >= stamp(ALL))

#define is_held_up \
    (phase == GREET && !every_peer(is_ready) || \
     phase == WAIT && !(step.unpacks -> every_peer(has_filled) : every_peer(has_freed)) || \
     phase == FINISH && !every_peer(has_filled_all))

/* `timeout` is true once nobody can move. Without a death, that is a deadlock, and no deadline may hide it. */
#define deadline_passes (alarm || !no_deadline && (slowness || someone_died && timeout))

#define raise(word, value) require(failed_rank_is_silent, !failed); require(word_rises, value > word); word = value
#define raise_to_void(word, omitted) if :: !omitted -> raise(word, stamp(VOID)) :: else fi

/* Peers are signalled one at a time. */
#define next_peer(then) if :: peer < last -> peer++ :: else -> peer = first; then fi

inline arrive(at)
{
    rank[me].arrivals[at]++;
    is_last = rank[me].arrivals[at] == (no_wait_for_blocks -> 1 : blocks_of(me));
    rank[me].arrivals[at] = rank[me].arrivals[at] % blocks_of(me)
}

inline leave()
{
    phase = IDLE;
    index = 0;
    staged = 0;
    gave_up = 0;
    heard_void = 0;
    rank[me].running--;
    if
    :: rank[me].running == 0 && !rank[me].stopped ->
        return_arrays();
        rank[me].fields = 0;
        rank[me].arrival = DIRECT;
        rank[me].spoiled = 0
    :: else
    fi
}

inline go_on_if_last(next)
{
    if
    :: is_last -> phase = next
    :: else -> leave()
    fi
}

inline call()
{
    if
    :: rank[me].fields = 1; rank[me].arrival = DIRECT
    :: rank[me].fields = 1; rank[me].arrival = STAGED
    :: plan_in_place -> rank[me].fields = 1; rank[me].arrival = IN_PLACE
    :: mistakes -> rank[me].fields = 0; rank[me].arrival = DIRECT
    :: mistakes -> rank[me].fields = 2; rank[me].arrival = DIRECT
    fi;
    rank[me].calls++;
    rank[me].running = blocks_of(me);
    epoch++;
    lend_arrays();
    phase = ANNOUNCE
}

inline await_peers()
{
    if
    :: rank[me].fields > 0 -> phase = GREET
    :: else -> leave()
    fi
}

inline announce()
{
    if
    :: rank[me].fields > 0 -> outbox(peer).target = (arrives_staged(peer) -> STAGING : epoch)
    :: else
    fi;
    raise(outbox(peer).ready, stamp(rank[me].fields + READY_STAGED * arrives_staged(peer)));
    next_peer(await_peers())
}

inline greet()
{
    if
    :: every_peer(matches) ->
        staged = rank[me].arrival != DIRECT || !every_peer(is_direct);
        phase = COPY
    :: else ->
        gave_up = 1;
        rank[me].spoiled = 1;
        arrive(0);
        go_on_if_last(VOID_FREED)
    fi
}

inline hear_voids()
{
    heard_void = heard_void || !every_peer(is_not_void);
    rank[me].spoiled = rank[me].spoiled || heard_void
}

inline next_step()
{
    index++;
    if
    :: index < step_counts[staged] -> phase = (step.wait -> WAIT : COPY)
    :: index == step_counts[staged] && staged -> arrive(index); go_on_if_last(FINISH)
    :: else -> is_last = phase == SIGNAL; go_on_if_last(FINISH)
    fi
}

inline copy()
{
    for (i : first .. last) {
        if
        :: step.unpacks && arrives_staged(i) && !heard_void -> unpack(i)
        :: step.packs && peer_stages(i) -> pack(i)
        :: !step.packs && !step.unpacks && !peer_stages(i) -> store_directly(i)
        :: else
        fi
    }
    unread[me] = unread[me] - (step.packs && rank[me].arrival == IN_PLACE);
    is_last = 0;
    if
    :: step.signal -> arrive(index)
    :: else
    fi;
    if
    :: is_last -> phase = SIGNAL
    :: else -> next_step()
    fi
}

inline signal_peer()
{
    if
    :: step.unpacks -> raise(outbox(peer).freed, stamp(step.signal))
    :: else -> raise(outbox(peer).filled, stamp(step.signal))
    fi;
    next_peer(next_step())
}

inline pass_wait()
{
    if
    :: phase == GREET -> greet()
    :: phase == WAIT && step.unpacks -> hear_voids(); phase = COPY
    :: phase == WAIT && !step.unpacks -> phase = COPY
    :: phase == FINISH -> hear_voids(); leave()
    fi
}

/* A call that has failed never gives its arrays back: a slow peer may still store there. */
inline miss_deadline()
{
    alarm = 1;
    if
    :: no_stop_at_deadline -> pass_wait()
    :: else -> failed = 1; rank[me].stopped = 1; leave()
    fi
}

#define may_call (rank[me].calls < epochs && (no_health_check || !alarm && !rank[me].stopped))

proctype block(byte me; bit leads)
{
    mtype phase = IDLE;
    byte epoch, index, peer = first;
    bit staged, gave_up, heard_void, failed;

    do
    :: atomic { phase == IDLE && leads && rank[me].running == 0 && may_call -> call() }
    :: d_step { phase == IDLE && epoch < rank[me].calls -> epoch++; await_peers() }
    :: d_step { phase == ANNOUNCE -> announce() }
    :: d_step { (phase == GREET || phase == WAIT || phase == FINISH) && !is_held_up -> pass_wait() }
    :: atomic { is_held_up && deadline_passes -> d_step { miss_deadline() } }
    :: d_step { phase == COPY -> copy() }
    :: d_step { phase == SIGNAL -> signal_peer() }
    :: d_step { phase == VOID_FREED -> raise_to_void(outbox(peer).freed, no_void_freed);
                                       next_peer(phase = VOID_FILLED) }
    :: d_step { phase == VOID_FILLED -> raise_to_void(outbox(peer).filled, no_void_filled);
                                        next_peer(phase = FINISH) }
    :: atomic { deaths && !someone_died -> someone_died = 1; rank[me].stopped = 1; break }
    :: phase == IDLE && epoch == rank[me].calls && !may_call -> break
    od
}

init
{
    atomic {
        read_scenario();
        for (i : 0 .. ranks - 1) {
            for (j : 1 .. blocks_of(i)) {
                run block(i, j == 1)
            }
        }
    }
}
