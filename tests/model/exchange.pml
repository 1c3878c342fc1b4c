/* The exchange of decomp/backends/pgas, between ranks in a line, each also its own peer.
 *
 * A process is a rank on the host, or one block of its kernel. For every call, each rank chooses anew how its
 * cells arrive. Memory is sequentially consistent, so this says nothing of releases and acquires. */
#include "scenario.pml"

mtype = { DIRECT, STAGED, IN_PLACE };
mtype = { IDLE, POST_READY, AWAIT_READY, ABORT_FREED, ABORT_FILLED, WAIT, COPY, SIGNAL, FINISH };

#define READY_STAGED 4
#define STAGING 255 /* an address; that of an output is its epoch */
#define stamp(count) (16 * epoch + (count))

typedef Mailbox { byte ready; byte target; byte filled; byte freed }
typedef Rank {
    byte calls;
    byte fields;
    mtype arrival;
    byte running; /* blocks */
    byte arrivals[MOST_PHASES];
    bit call_failed;
    bit stopped
}

Mailbox mailboxes[MOST_RANKS * MOST_RANKS];
Rank rank[MOST_RANKS];
bit failure_word; /* the node's failure word */
bit someone_died;

hidden byte i, j, is_last;

#define first (me > 0 -> me - 1 : me)
#define last (me + 1 < ranks -> me + 1 : me)
#define every_peer(holds) (holds(first) && holds(me) && holds(last))
#define inbox(p) mailboxes[me * MOST_RANKS + (p)]
#define outbox(p) mailboxes[(p) * MOST_RANKS + me]
#define blocks_of(p) ((p) == 0 && gpu -> blocks : 1)
#define link_to(p) links[me * MOST_RANKS + (p)]
#define phase phases[staged * MOST_PHASES + index]

#define arrives_staged(p) \
    (rank[me].arrival == IN_PLACE && !no_staging_in_place || rank[me].arrival == STAGED && (p) != me)
#define ready_fields(p) (inbox(p).ready / 16 == epoch -> inbox(p).ready % READY_STAGED : 0)
#define peer_stages(p) (inbox(p).ready & READY_STAGED)
#define is_direct(p) (!peer_stages(p))
#define matches(p) (ready_fields(p) == rank[me].fields)
#define not_aborted(p) (inbox(p).filled != stamp(ABORTED))

#include "memory.pml"

/* The waits. The kernel asks whether a peer has left only once it has aborted the call. */
#define has_left(p) ((!gpu || aborting) && ready_fields(p) == 0)
#define is_ready(p) (no_ready_wait || inbox(p).ready >= stamp(0))
#define has_freed(p) (no_freed_wait || !link_to(p).awaits[index] || !peer_stages(p) || inbox(p).freed >= stamp(phase.wait))
#define has_filled(p) \
    (((p) == me -> no_own_filled_wait : no_filled_wait) || !link_to(p).awaits[index] || has_left(p) || \
     inbox(p).filled >= stamp(phase.wait))
#define has_filled_all(p) \
    ((aborting -> no_wait_in_abort : no_last_wait) || has_left(p) || inbox(p).filled >= stamp(ALL))

#define is_held_up \
    (action == AWAIT_READY && !every_peer(is_ready) || \
     action == WAIT && !(phase.unpacks -> every_peer(has_filled) : every_peer(has_freed)) || \
     action == FINISH && !every_peer(has_filled_all))

/* `timeout` is true once nobody can move. Without a death, that is a deadlock, and no deadline may hide it. */
#define deadline_passes (failure_word || !no_deadline && (slowness || someone_died && timeout))

#define raise(word, value) require(failed_rank_is_silent, !failed); require(word_rises, value > word); word = value
#define raise_aborted(word, omitted) if :: !omitted -> raise(word, stamp(ABORTED)) :: else fi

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
    action = IDLE;
    index = 0;
    staged = 0;
    aborting = 0;
    saw_abort = 0;
    rank[me].running--;
    if
    :: rank[me].running == 0 && !rank[me].stopped ->
        release_arrays();
        rank[me].fields = 0;
        rank[me].arrival = DIRECT;
        rank[me].call_failed = 0
    :: else
    fi
}

inline go_on_if_last(next)
{
    if
    :: is_last -> action = next
    :: else -> leave()
    fi
}

inline call()
{
    if
    :: !remote -> rank[me].fields = 1; rank[me].arrival = DIRECT
    :: rank[me].fields = 1; rank[me].arrival = STAGED
    :: plan_in_place -> rank[me].fields = 1; rank[me].arrival = IN_PLACE
    :: mistakes -> rank[me].fields = 0; rank[me].arrival = DIRECT
    :: mistakes -> rank[me].fields = 2; rank[me].arrival = DIRECT
    fi;
    rank[me].calls++;
    rank[me].running = blocks_of(me);
    epoch++;
    acquire_arrays();
    action = POST_READY
}

inline await_peers()
{
    if
    :: rank[me].fields > 0 -> action = AWAIT_READY
    :: else -> leave()
    fi
}

inline post_ready()
{
    if
    :: rank[me].fields > 0 -> outbox(peer).target = (arrives_staged(peer) -> STAGING : epoch)
    :: else
    fi;
    raise(outbox(peer).ready, stamp(rank[me].fields + READY_STAGED * arrives_staged(peer)));
    next_peer(await_peers())
}

inline check_ready()
{
    if
    :: every_peer(matches) ->
        staged = rank[me].arrival != DIRECT || !every_peer(is_direct);
        action = COPY
    :: else ->
        aborting = 1;
        rank[me].call_failed = 1;
        arrive(0);
        go_on_if_last(ABORT_FREED)
    fi
}

inline note_aborts()
{
    saw_abort = saw_abort || !every_peer(not_aborted);
    rank[me].call_failed = rank[me].call_failed || saw_abort
}

inline next_phase()
{
    index++;
    if
    :: index < phase_counts[staged] -> action = (phase.wait -> WAIT : COPY)
    :: index == phase_counts[staged] && staged -> arrive(index); go_on_if_last(FINISH)
    :: else -> is_last = action == SIGNAL; go_on_if_last(FINISH)
    fi
}

inline copy()
{
    for (i : first .. last) {
        if
        :: phase.unpacks && link_to(i).copies[index] && arrives_staged(i) && !saw_abort -> unpack(i)
        :: phase.packs && link_to(i).copies[index] && peer_stages(i) -> pack(i)
        :: !phase.packs && !phase.unpacks && !peer_stages(i) -> store_directly(i)
        :: else
        fi
    }
    unread[me] = unread[me] - (phase.packs && rank[me].arrival == IN_PLACE);
    is_last = 0;
    if
    :: phase.signal -> arrive(index)
    :: else
    fi;
    if
    :: is_last -> action = SIGNAL
    :: else -> next_phase()
    fi
}

inline signal_peer()
{
    if
    :: staged && !link_to(peer).signals[index]
    :: staged && link_to(peer).signals[index] && phase.unpacks -> raise(outbox(peer).freed, stamp(phase.signal))
    :: else -> raise(outbox(peer).filled, stamp(phase.signal))
    fi;
    next_peer(next_phase())
}

inline pass_wait()
{
    if
    :: action == AWAIT_READY -> check_ready()
    :: action == WAIT && phase.unpacks -> note_aborts(); action = COPY
    :: action == WAIT && !phase.unpacks -> action = COPY
    :: action == FINISH -> note_aborts(); leave()
    fi
}

/* A call that has failed never releases its arrays: a slow peer may still store there. */
inline miss_deadline()
{
    failure_word = 1;
    if
    :: no_stop_at_deadline -> pass_wait()
    :: else -> failed = 1; rank[me].stopped = 1; leave()
    fi
}

#define may_call (rank[me].calls < epochs && (no_health_check || !failure_word && !rank[me].stopped))

proctype block(byte me; bit leads)
{
    mtype action = IDLE;
    byte epoch, index, peer = first;
    bit staged, aborting, saw_abort, failed;

    do
    :: atomic { action == IDLE && leads && rank[me].running == 0 && may_call -> call() }
    :: d_step { action == IDLE && epoch < rank[me].calls -> epoch++; await_peers() }
    :: d_step { action == POST_READY -> post_ready() }
    :: d_step { (action == AWAIT_READY || action == WAIT || action == FINISH) && !is_held_up -> pass_wait() }
    :: atomic { is_held_up && deadline_passes -> d_step { miss_deadline() } }
    :: d_step { action == COPY -> copy() }
    :: d_step { action == SIGNAL -> signal_peer() }
    :: d_step { action == ABORT_FREED -> raise_aborted(outbox(peer).freed, no_abort_freed);
                                       next_peer(action = ABORT_FILLED) }
    :: d_step { action == ABORT_FILLED -> raise_aborted(outbox(peer).filled, no_abort_filled);
                                        next_peer(action = FINISH) }
    :: atomic { deaths && !someone_died -> someone_died = 1; rank[me].stopped = 1; break }
    :: action == IDLE && epoch == rank[me].calls && !may_call -> break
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
