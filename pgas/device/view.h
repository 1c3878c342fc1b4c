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
 *  the old value of an atomic that this rank is waiting for. The next counts the tickets of errands.h. */
enum { PGAS_DOORMAT = 8, PGAS_RECEIPT = 16, PGAS_TICKETS = 24, PGAS_PULSES = 32 };

/** A rank that is kept waiting changes its *pulse* on its node and its peers, so many times within the
 * deadline. Those that wait for it meanwhile allow it twice as long, since it is not the one that is holding
 * them up. So the first to give up is a rank that waits for the silent one itself. In a large job ranks share
 * a word. */
enum { PGAS_BEATS = 4, PGAS_MOST_PULSES = 1021 };

PGAS_ANYWHERE pgas_address pgas_pulse_of(int rank)
{
    return PGAS_PULSES + sizeof(uint64_t) * (uint64_t)(rank % PGAS_MOST_PULSES);
}

PGAS_ANYWHERE uint64_t pgas_reserved_bytes(int ranks)
{
    return pgas_pulse_of(ranks < PGAS_MOST_PULSES ? ranks - 1 : PGAS_MOST_PULSES - 1) + sizeof(uint64_t);
}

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
    int32_t rank;
};

PGAS_ANYWHERE char *pgas_resolve(const struct pgas_view *view, int slot, pgas_address address)
{
    const uint64_t window = address >> PGAS_OFFSET_BITS;

    return view->windows[window * (uint64_t)view->slots + (uint64_t)slot] +
           (address - (window << PGAS_OFFSET_BITS));
}

#endif
