/* The schedule of rank 0 in one exchange, made by the "pgas" backend's own planner, with no other rank. */
#ifndef BENCHMARKS_PREDICTION_H
#define BENCHMARKS_PREDICTION_H

#include "decomp/geometry/layout.h"

struct scenario {
    const struct layout *from;
    const struct layout *to; /* NULL for a periodic update of the halos of `from` */
    size_t element;
    int fields;
    bool narrow_wire;
    bool in_place;
    bool on_gpu;
    int node_size; /* of consecutive ranks */
};

/** Pairs are the smallest and the largest. Only a put is of one field. */
struct prediction {
    int peers;
    int remote_peers;
    int64_t sent_bytes;
    int64_t remote_bytes;
    int64_t pieces[2]; /* the bytes for one peer */
    int64_t array_bytes;

    int levels;
    int rounds;
    int64_t puts;
    int64_t put_bytes[2];
    int64_t buffer_bytes;
    int64_t table_bytes;
    double planning_seconds;
};

/** Follows the settings in the environment. */
penna_status predict(const struct scenario *scenario, struct prediction *prediction);

#endif
