/* A stage's pass on the host. With one axis it is one sweep. With two, the sweeps finish one *plane* of those
 * axes at a time, in a buffer of the thread's own, so the arrays are still read and written once. */
#ifndef DECOMP_FFT_VECTOR_PASS_H
#define DECOMP_FFT_VECTOR_PASS_H

#include "decomp/fft/vector/sweep.h"

struct vector_pass {
    struct pass_role role;
    struct sweep sweeps[3]; /* the middle one of three has the operation */
    int count;
    struct sweep joined; /* a lone sweep with its rows joined, so that short ones fill the lanes; or zeros */
    int64_t rows;
    int64_t field_bytes[2]; /* that it loads, and stores */
    struct view plane;      /* in which all rows lie at one place */
    int64_t plane_bytes;    /* of a field; 0 if there is one sweep */
    int64_t tile_bytes;
};

/** For a rank that has cells. The @p lines are by axis, and sized. */
void vector_pass_size(const struct platform *platform, const struct stage *stage,
                      const struct line_plan lines[3], struct pass_role role, struct vector_pass *pass);

/** The buffers that each thread needs. */
int64_t vector_pass_bytes(const struct vector_pass *pass);

/** The partial maxima and sums that one set of fields leaves. */
int64_t vector_pass_partials(const struct vector_pass *pass);

struct thread_buffers {
    int threads;
    int64_t stride; /* from one's to the next's */
    char *memory;
};

/** @p dests are used if the call has peers. */
void vector_pass_run(const struct vector_pass *pass, const struct pass_call *call,
                     const struct dest_list *dests, const struct pointwise *pointwise,
                     const struct thread_buffers *buffers);

#endif
