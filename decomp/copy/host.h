/* What the host's engines share. */
#ifndef DECOMP_COPY_HOST_H
#define DECOMP_COPY_HOST_H

#include "decomp/copy/engine.h"

enum { CACHE_LINE = 64 };

/* With so many units of work for each thread, their parts differ by at most an eighth. */
enum { UNITS_TO_BALANCE = 8 };

/** Transposes @p n0 × @p n1 cells: those `from_stride` apart along axis 0 become adjacent, and those that
 *  were adjacent along axis 1 end up `to_stride` apart. Both counts fill whole cache lines. Meanwhile it
 *  prefetches the cells that lie @p ahead bytes after those that it reads. */
typedef void host_transposer(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t n0,
                             int64_t n1, int64_t ahead);

/** Converts the numbers that fill so many cache @p lines' worth of the target, which is aligned to one if the
 *  stores are @p streaming. */
typedef void host_converter(char *to, const char *from, int64_t lines, bool streaming);

/** What an instruction set improves. Any member may be NULL. */
struct host_kernels {
    host_transposer *transpose4; /* for cells of 4 bytes */
    host_transposer *transpose8;
    host_transposer *transpose16;
    /** Copies whole cache lines to an aligned target, with non-temporal (streaming) stores. */
    void (*stream)(char *to, const char *from, int64_t bytes);
    /** Orders streamed stores before later ones. */
    void (*fence)(void);
    host_converter *to_floats;
    host_converter *to_doubles;
    host_transposer *transpose8_to_floats; /* whose target has cells of half the size */
    host_transposer *transpose16_to_floats;
};

/** Whether a target of @p bytes is better written with non-temporal stores. */
static inline bool host_should_stream(int64_t bytes)
{
    return bytes >= 8 << 20;
}

/** Whether a box is better copied in transposed blocks than run by run. Floats are packed in the receiver's
 *  order, so they need not be. */
static inline bool host_transposes(const struct copy_box *box)
{
    return box->permutes && box->run <= CACHE_LINE && box->conversion != CONVERT_TO_DOUBLE;
}

/** Copies a box in blocks that stay in cache. */
void host_copy_blocked(const struct host_kernels *kernels, const struct copy_box *box, const char *from,
                       char *to, bool streaming);

/** The `run` of every host engine. */
penna_status host_run(const struct copy_list *list, const struct copy_run *run);

/** The `add` of every host engine. */
penna_status host_add(const struct sums_run *run, void *stream);

/** The `indexed` of all but the reference. */
extern const struct index_kernels index_kernels_host;
penna_status host_find_outside(const struct outside_search *run, void *stream);

#endif
