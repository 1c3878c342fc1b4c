/* An FFT engine (FFTW or cuFFT) transforms one rank's array along axes that are not split between ranks. A
 * *line* is one 1D transform, and a *pass* is one read and write of the whole array. */
#ifndef DECOMP_FFT_ENGINE_H
#define DECOMP_FFT_ENGINE_H

#include "decomp/backends/backend.h"

enum { NO_AXIS = -1 };

/** The two sides of a transform: the input of the forward direction, and its output. */
enum { PHYSICAL, SPECTRAL };

/** One rank's local transform. A *dense* array has no halo or padding, and starts at offset 0. */
struct fft_shape {
    int64_t extent[3]; /* before the forward transform */
    int order[3];      /* axes of the dense arrays that it is planned for, fastest first */
    bool axes[3];      /* that are transformed */
    int kinds[3];      /* of their transforms: PENNA_FFT_* */
    int real_axis;     /* the real-to-complex axis (n to n / 2 + 1), or NO_AXIS */
    bool stays_real;   /* the spectral side is real too, as after a DCT or DST */
    bool single;       /* precision */
    /* The dropped (dealiased) modes, for which the spectral array still has room. Forward need not compute
     * them. Backward treats them as zeros, and may write zeros there. */
    struct gaps gaps;
    /* The last cells of an open axis, for which the physical array still has room. Forward takes them as
     * zeros, and may write zeros there. Backward need not compute them. The shape then has no other axis. */
    int64_t zeros[3];
};

/** The bytes in a cell on that side. */
static inline size_t fft_element(const struct fft_shape *shape, int side)
{
    const bool real = shape->stays_real || (side == PHYSICAL && shape->real_axis != NO_AXIS);

    return (shape->single ? sizeof(float) : sizeof(double)) * (real ? 1 : 2);
}

/** The extent after the forward transform. */
static inline void fft_spectral_extent(const struct fft_shape *shape, int64_t extent[3])
{
    for (int axis = 0; axis < 3; axis++)
        extent[axis] = axis == shape->real_axis ? shape->extent[axis] / 2 + 1 : shape->extent[axis];
}

/** Of the dense array on that side. */
static inline size_t fft_array_bytes(const struct fft_shape *shape, int side)
{
    int64_t extent[3];

    fft_spectral_extent(shape, extent);
    return (size_t)cells_in(side == PHYSICAL ? shape->extent : extent) * fft_element(shape, side);
}

/** A destination box: part of a transform's result, and the place in some rank's array that it goes to. */
struct dest_box {
    struct box box;   /* from the result's first cell, gaps included */
    int link;         /* index of the receiving rank in the exchange's `links` */
    struct view view; /* in the receiver's array */
};

/** Where the exchange or copy after a transform would put its result. A *fused* transform stores there
 * itself, and that step copies nothing. The list is empty for a complex-to-real transform. */
struct dest_list {
    struct dest_box *list;
    size_t count;
    size_t capacity;
    bool enabled;         /* the engine can store to these boxes */
    const char *obstacle; /* if it was asked and cannot: why, for the printout */
    void *scatter_map;    /* the engine's lookup table for them, or NULL */
};

/** The arguments of one execution. `from` and `to` do not overlap, or, if there is no real axis, may be one
 * array with one view. `from` is preserved, except for its `zeros`, or backward with a real axis or gaps. */
struct fft_run {
    bool backward;
    char *from;
    char *to;
    struct view from_view;
    struct view to_view;
    double scale;
    void *scratch;
    void *stream;
    /* If not NULL, the result goes to these boxes, and `to` only holds the results of earlier passes. */
    const struct dest_list *dests;
    char *const *arrays; /* each link's array, in a table in the memory space; NULL if all use `array` */
    char *array;
    bool compact_input; /* `from` has no room for the gaps, is preserved, and may have any view */
};

struct fft_engine {
    const char *name;
    void (*describe)(char *detail, size_t bytes);
    /** Local. Loads the engine's library, or says why it cannot, as `prepare` does. NULL if it has none. */
    penna_status (*probe)(void);

    /** If false, views must be dense, in the shape's order and at offset 0, and arrays complex-aligned. */
    bool takes_any_view;
    /** Whether it supports the shape's axis order. It always does if the Fourier axes are fastest and the
     * real one first. Called with the global extent, so that all ranks agree. NULL if it supports all. */
    bool (*accepts)(const struct fft_shape *shape);

    /** Local, for an array that is not empty. `release` follows even a failure. */
    penna_status (*prepare)(const struct fft_shape *shape, const struct platform *platform, void **state,
                            int64_t *scratch_bytes);
    /** Compiles callbacks for runs like @p run, whose pointers are unset, if the array is large or @p always
     * is set. Enables @p dests, which may be NULL, if it can store to them. After a failure the unfused
     * transform still works. NULL if the engine can store to any destination boxes with no preparation. */
    penna_status (*fuse)(void *state, struct fft_run run, struct dest_list *dests, bool always);
    /** Whether a run with destination boxes can do without `to`, which is then NULL. NULL if it never can. */
    bool (*scatters_directly)(const void *state);
    /** Whether `fuse` has made `compact_input` possible for backward runs. NULL if it never does. */
    bool (*fills_gaps)(const void *state);
    void (*release_scatter_map)(struct dest_list *dests);
    penna_status (*run)(void *state, const struct fft_run *run);
    void (*release)(void *state);
};

static inline penna_status fft_engine_probe(const struct fft_engine *engine)
{
    return engine->probe ? engine->probe() : PENNA_OK;
}

#endif
