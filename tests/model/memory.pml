/* The arrays and rings, and what must hold whenever one is touched. The protocol reads none of this. */

typedef Slot { byte holds; byte stored; byte taken }      /* whose round it is, and the blocks that have been by */
typedef Cells { Slot ring[MOST_SLOTS]; byte delivered }      /* from one rank to another */
Cells cells[MOST_RANKS * MOST_RANKS];

/* A put reads the send ring as late as it may: when the peer unpacks it, or else before the sender's call ends. */
typedef Put { bit pending; byte receiver; byte number }
Put puts_of[MOST_RANKS * MOST_SLOTS]; /* only with batches, where a slot has one peer at a time */

byte in_call[MOST_RANKS];   /* the epoch whose call owns the rank's arrays and staging, or 0 between calls */
byte unread[MOST_RANKS]; /* in place, the blocks that have still to read the array */
byte mistaken;           /* a bit for each epoch in which some rank has made a mistake */

/* The properties. They are variables so that the verifier names the one that is broken. */
hidden byte array_is_in_call, target_is_current, input_has_been_read, slot_is_free, round_is_there, output_is_whole;
hidden byte refusal_has_a_cause, word_rises, put_has_left, failed_rank_is_silent;

#define require(property, condition) property = (condition); assert(property)

#define cells_of(to, from) cells[(to) * MOST_RANKS + (from)]
#define slot_of(to, from) cells_of(to, (batched -> to : from)).ring[phase.round % slots] /* batches share a ring */
#define put_of(from) puts_of[(from) * MOST_SLOTS + phase.round % slots]
#define forget(put) put.pending = 0; put.receiver = 0; put.number = 0
#define this_round stamp(phase.round)
#define clear(slot) slot.holds = 0; slot.stored = 0; slot.taken = 0

inline reach(to, address)
{
    require(failed_rank_is_silent, !failed);
    require(array_is_in_call, in_call[to] == epoch);
    require(target_is_current, inbox(to).target == address)
}

inline deliver(to, from)
{
    require(input_has_been_read, unread[to] == 0);
    cells_of(to, from).delivered++
}

inline store_directly(to)
{
    reach(to, epoch);
    deliver(to, me)
}

/* A rank that knows the call to have failed reads no more of its rings. */
inline pack(to)
{
    reach(to, STAGING);
    if
    :: remote && batched ->
        require(put_has_left, !put_of(me).pending || put_of(me).number == phase.round ||
                              rank[put_of(me).receiver].call_failed);
        put_of(me).pending = 1;
        put_of(me).receiver = to;
        put_of(me).number = phase.round
    :: else
    fi;
    if
    :: rank[to].call_failed
    :: else ->
        require(slot_is_free, slot_of(to, me).holds == 0 || slot_of(to, me).holds == this_round);
        slot_of(to, me).holds = this_round;
        slot_of(to, me).stored++
    fi
}

inline unpack(from)
{
    require(failed_rank_is_silent, !failed);
    require(round_is_there, slot_of(me, from).holds == this_round && slot_of(me, from).stored == blocks_of(from));
    deliver(me, from);
    if
    :: put_of(from).pending && put_of(from).receiver == me && put_of(from).number == phase.round -> forget(put_of(from))
    :: else
    fi;
    slot_of(me, from).taken++;
    if
    :: slot_of(me, from).taken == blocks_of(me) -> clear(slot_of(me, from))
    :: else
    fi
}

inline acquire_arrays()
{
    in_call[me] = (rank[me].fields > 0 -> epoch : 0);
    unread[me] = (rank[me].arrival == IN_PLACE -> blocks_of(me) : 0);
    mistaken = mistaken | (rank[me].fields != 1) << epoch
}

#define pieces_from(p) (arrives_staged(p) -> link_to(p).rounds * blocks_of(me) : blocks_of(p))

inline release_arrays()
{
    require(refusal_has_a_cause, !rank[me].call_failed || mistaken & 1 << epoch);
    for (i : first .. last) {
        require(output_is_whole,
                rank[me].call_failed || rank[me].fields == 0 || cells_of(me, i).delivered == pieces_from(i));
        cells_of(me, i).delivered = 0;
        for (j : 0 .. slots - 1) {
            clear(cells_of(me, i).ring[j])
        }
    }
    for (j : 0 .. slots - 1) {
        forget(puts_of[me * MOST_SLOTS + j])
    }
    in_call[me] = 0;
    unread[me] = 0
}
