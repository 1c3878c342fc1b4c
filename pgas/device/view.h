/* What a put or a wait needs to know of the heap, in a form that both C and kernels can use. */
#ifndef PGAS_DEVICE_VIEW_H
#define PGAS_DEVICE_VIEW_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PGAS_ANYWHERE static inline __host__ __device__
#else
#define PGAS_ANYWHERE static inline
#endif

/** A place that peers can reach: a window's number above an offset into it. On the heap, it names the
 *  same place on every rank. Address 0 is each rank's failure word, so no array has it. */
typedef uint64_t pgas_address;

enum { PGAS_OFFSET_BITS = 48, PGAS_MAX_WINDOWS = 8192 };

/** The words after the failure word. Anybody may write the doormat, and nobody reads it. The receipt takes
 * the old value of an atomic that this rank is waiting for. The last counts the tickets of errands.h. */
enum { PGAS_DOORMAT = 8, PGAS_RECEIPT = 16, PGAS_TICKETS = 24, PGAS_RESERVED_BYTES = 32 };

struct pgas_errands;

/** The ranks that map each other's memory are numbered from 0 by *slot*. */
struct pgas_view {
    char *const *windows;         /* [window][slot]: where that rank's window is mapped here */
    uint64_t *failure;            /* on the heap: 1 + the silent rank, set by this rank or a peer, or 0 */
    uint64_t *alarm;              /* the same, where the host can read it */
    uint64_t timeout_ns;          /* 0 for none */
    struct pgas_errands *errands; /* NULL unless there is a proxy, which may raise the alarm itself */
    int32_t slots;
    int32_t slot; /* this rank's */
};

PGAS_ANYWHERE char *pgas_resolve(const struct pgas_view *view, int slot, pgas_address address)
{
    const uint64_t window = address >> PGAS_OFFSET_BITS;

    return view->windows[window * (uint64_t)view->slots + (uint64_t)slot] +
           (address - (window << PGAS_OFFSET_BITS));
}

#endif
