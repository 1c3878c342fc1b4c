/* The kernel of the "pgas" backend, as its launcher sees it. */
#ifndef DECOMP_BACKENDS_PGAS_KERNEL_H
#define DECOMP_BACKENDS_PGAS_KERNEL_H

#include "decomp/backends/pgas/handshake.h"
#include "decomp/copy/cuda.h"
#include "decomp/copy/unit_list.h"

enum { SMALL_THREADS = 512, SMALL_ARRAYS = 128 };

struct exchange_launch {
    struct pgas_view view;
    struct kernel_state *state;
    const struct channel *channels;
    const struct remote_link *remote; /* these two are the schedule's, or NULL if no peer is remote */
    const int64_t *put_bytes;
    char **outputs; /* [field][link], for a producer */
    const struct tile_section *sections;
    struct tile_section direct; /* a copy of sections[0], which saves a load */
    struct unit_list listed;    /* the same copies, if they are few */
    uint64_t *refusal;
    int links;
    int self;
    int rounds;
    bool starts_early;

    uint64_t version; /* rises whenever the fields, arrival, staging or targets change */
    int fields;
    enum arrival arrival;
    char *staging;
    pgas_address staging_address;
    char *messages;
    pgas_address messages_address;
    const uint64_t *earlier_failed;
    void *in[PENNA_MAX_FIELDS];
    void *out[PENNA_MAX_FIELDS];
    pgas_address targets[PENNA_MAX_FIELDS];
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t exchange_kernel_load(const struct tile_list *list, bool *starts_early);
cudaError_t exchange_kernel_launch(const struct tile_list *list, const struct exchange_launch *launch,
                                   int blocks, int groups, cudaStream_t stream);

/* For a call of 1 to SMALL_ARRAYS / links fields, whose copies are listed. */
cudaError_t small_kernel_load(const struct tile_list *list);
cudaError_t small_kernel_launch(const struct tile_list *list, const struct exchange_launch *launch,
                                int blocks, cudaStream_t stream);

/* A producer (backend.h) runs its kernels between these two. The first waits for the peers' `ready`, and sets
 * the `outputs`. The second signals `filled`, or else that this rank @p aborts. */
cudaError_t ready_kernel_launch(const struct exchange_launch *launch, cudaStream_t stream);
cudaError_t filled_kernel_launch(const struct exchange_launch *launch, bool aborts, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
