/* The peer for halos on the host: the usual MPI_Sendrecv of subarray types, axis by axis. */
#ifndef BENCHMARKS_SENDRECV_H
#define BENCHMARKS_SENDRECV_H

#include "benchmarks/fields.h"

struct sendrecv {
    const struct bench *bench;
    const struct fields *fields;
    int neighbours[3][2];
    MPI_Datatype edges[3][2]; /* the interior beside the low and the high halo */
    MPI_Datatype halos[3][2];
};

/** Collective. False if the method cannot fill these X pencils' halos: it reaches only the next rank. */
bool sendrecv_open(struct sendrecv *peer, const struct bench *bench, const penna_layout_info *info,
                   const struct fields *fields);
void sendrecv_run(void *state);
void sendrecv_close(struct sendrecv *peer);

#endif
