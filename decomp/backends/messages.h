/* For the backends that pack, send and unpack: where each message lies in their buffer, and the copies. */
#ifndef DECOMP_BACKENDS_MESSAGES_H
#define DECOMP_BACKENDS_MESSAGES_H

#include "decomp/backends/backend.h"

enum { SEND, RECEIVE };
enum { MOST_MESSAGE_ROUNDS = 8, IN_BUFFER = -1 };

/** What one link (the traffic with one peer) sends or receives in one round. Its fields follow each other. */
struct message_chunk {
    int64_t offset;
    int64_t field_bytes;  /* 0 if there is nothing to send */
    int64_t array_offset; /* where it lies in the array, if it needs no packing; or IN_BUFFER */
};

struct messages {
    int rounds;
    int links;
    struct message_chunk *chunks;
    int64_t halves[2]; /* where what is sent, and what is received, begin */
    int64_t bytes;
    struct copy_list copies;
    const uint64_t *call_failed; /* nonzero on the GPU if the call has failed; unpacking then does nothing */
};

struct message_rules {
    int rounds;
    int64_t alignment; /* of a field's bytes */
    bool from_arrays;  /* a chunk that is already contiguous is left in the array */
    bool pads_self;    /* leave a chunk's room for this rank too, as ncclAlltoAll needs; not in place */
};

/** Collective. The number of rounds, which is 1 unless the @p backend is pipelined. */
penna_status messages_count_rounds(const struct exchange *exchange, const struct backend *backend,
                                   int *rounds);

/** Local. Release the messages even after a failure. */
penna_status messages_create(struct messages *messages, const struct exchange *exchange,
                             struct message_rules rules);
void messages_release(struct messages *messages);

/** The chunk of a link to another rank. @p dir is SEND or RECEIVE. */
static inline struct message_chunk *messages_chunk(const struct messages *messages, int round, int link,
                                                   int dir)
{
    return &messages->chunks[(dir * messages->rounds + round) * messages->links + link];
}

/* The copies of a call, on its stream. A refused call makes none. */

penna_status messages_pack(const struct messages *messages, const struct call *call, int round);

/** Once all rounds are packed: copies the rank's own cells or, in place, packs them too. */
penna_status messages_copy_own(const struct messages *messages, const struct call *call);

/** After that. In place, the first round also unpacks the rank's own cells. */
penna_status messages_unpack(const struct messages *messages, const struct call *call, int round);

#endif
