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

/** A symmetric address: a window's number (heap/windows.h) in the high bits, and an offset into it. On the
 *  heap, it names the same place on every rank. Address 0 is each rank's failure word, so no array has it. */
typedef uint64_t pgas_address;

enum { PGAS_OFFSET_BITS = 48, PGAS_MAX_WINDOWS = 8192 };

/** The control words after the failure word: a target for probes and unwanted results, which nobody reads;
 *  the old value of this rank's pending atomic; the work queue's next sequence number; and the heartbeats. */
enum { PGAS_PROBE_TARGET = 8, PGAS_FETCH_RESULT = 16, PGAS_NEXT_SEQ = 24, PGAS_HEARTBEATS = 32 };

/** In a large job, ranks share the heartbeat words of deadline.h. */
enum { PGAS_MOST_HEARTBEATS = 1021 };

PGAS_ANYWHERE pgas_address pgas_heartbeat_of(int rank)
{
    return PGAS_HEARTBEATS + sizeof(uint64_t) * (uint64_t)(rank % PGAS_MOST_HEARTBEATS);
}

PGAS_ANYWHERE uint64_t pgas_reserved_bytes(int ranks)
{
    return pgas_heartbeat_of(ranks < PGAS_MOST_HEARTBEATS ? ranks - 1 : PGAS_MOST_HEARTBEATS - 1) +
           sizeof(uint64_t);
}

struct pgas_work_queue;

/** A *mapped* rank is one whose memory this rank can load and store; the others are *remote*. Ranks that map
 *  each other form a node, and are numbered in it from 0 by *local rank*. */
struct pgas_view {
    char *const *windows;   /* [window][local rank]: where that rank's window is mapped here */
    uint64_t *failure;      /* on the heap: 0, or 1 + the rank that failed; this rank or a peer sets it */
    uint64_t *host_failure; /* a copy that the host can read */
    uint64_t timeout_ns;    /* 0 for none */
    struct pgas_work_queue *queue; /* NULL unless there is a proxy, which may set `host_failure` itself */
    int32_t local_size;
    int32_t local_rank;
    int32_t rank;
    int32_t ranks;
};

PGAS_ANYWHERE char *pgas_resolve(const struct pgas_view *view, int local_rank, pgas_address address)
{
    const uint64_t window = address >> PGAS_OFFSET_BITS;

    return view->windows[window * (uint64_t)view->local_size + (uint64_t)local_rank] +
           (address - (window << PGAS_OFFSET_BITS));
}

#endif
