/* The kernel of the "pgas" backend, as its launcher sees it. */
#ifndef DECOMP_BACKENDS_PGAS_KERNEL_H
#define DECOMP_BACKENDS_PGAS_KERNEL_H

#include "decomp/backends/pgas/protocol.h"
#include "decomp/copy/cuda.h"
#include "decomp/copy/unit_list.h"

/** In device memory, so that a replayed graph advances it. The plan's tables follow. */
struct kernel_state {
    uint64_t epoch;                         /* of the last call that is over */
    uint64_t spoiled;                       /* see struct prepared */
    uint64_t heard;                         /* from the peers, by the kernel that opens a producer's call */
    uint64_t announcement;                  /* that the peers' mailboxes hold */
    uint32_t arrivals[2 + 2 * MOST_ROUNDS]; /* blocks that have taken each step */
    uint32_t draws[1 + 2 * MOST_ROUNDS][MOST_CREWS]; /* of each step's tiles */
};

enum { SMALL_THREADS = 512, SMALL_ARRAYS = 128 };

struct exchange_launch {
    struct pgas_view view;
    struct kernel_state *state;
    const struct channel *channels;
    const struct far_link *far; /* these two are the schedule's, or NULL if no link is far */
    const int64_t *far_bytes;
    char **outputs; /* [field][link], for a producer */
    const struct tile_section *sections;
    struct tile_section direct; /* the first of those, without a load */
    struct unit_list listed;    /* the same copies, if they are few */
    uint64_t *refusal;
    int links;
    int self;
    int rounds;
    bool starts_early;

    uint64_t announcement; /* numbers the fields, arrival, staging and targets: it rises when they change */
    int fields;
    enum arrival arrival;
    char *staging;
    pgas_address staging_address;
    char *messages;
    pgas_address messages_address;
    void *in[PENNA_MAX_FIELDS];
    void *out[PENNA_MAX_FIELDS];
    pgas_address targets[PENNA_MAX_FIELDS];
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t exchange_kernel_load(const struct tile_list *list, bool *starts_early);
cudaError_t exchange_kernel_launch(const struct tile_list *list, const struct exchange_launch *launch,
                                   int blocks, int crews, cudaStream_t stream);

/* For a call of 1 to SMALL_ARRAYS / links fields, whose copies are listed. */
cudaError_t small_kernel_load(const struct tile_list *list);
cudaError_t small_kernel_launch(const struct tile_list *list, const struct exchange_launch *launch,
                                int blocks, cudaStream_t stream);

/* A producer's kernels run between these two. The first waits for the peers, and fills in the `outputs`. The
 * second signals that they are filled, or else that this rank @p gives_up. */
cudaError_t opening_kernel_launch(const struct exchange_launch *launch, cudaStream_t stream);
cudaError_t closing_kernel_launch(const struct exchange_launch *launch, bool gives_up, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
