/* All that differs from one memory space to another, in one table. spaces/spaces.c fills it. */
#ifndef DECOMP_PLATFORM_SPACE_H
#define DECOMP_PLATFORM_SPACE_H

#include "pgas/transports/transport.h"

struct memory_space {
    const char *name;
    /** Maps the peers' heaps, and has the allocator in its `space`. NULL if this space was not built. */
    const struct pgas_transport *transport;
    const struct copy_engine *const *copy_engines; /* the fastest first, and NULL at the end */
    const struct local_kernels *kernels;           /* for walls, reductions and tridiagonal systems */
    const struct particle_kernels *particles;
    const struct fft_method *own_fft; /* Penna's own kernels */
    const struct fft_engine *fft;     /* FFTW or cuFFT */
    const struct compiler *compiler;  /* for code that is made when planning */
    const struct clock *clock;        /* times calls for the profile */
    const struct checker *checker;    /* fills and verifies arrays for the tuner */
};

/** By their PENNA_MEMORY_* numbers. */
enum { MEMORY_SPACES = 2 };
extern const struct memory_space memory_spaces[MEMORY_SPACES];

#endif
