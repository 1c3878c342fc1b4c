/* FFT engines: each transforms one rank's array along the axes that it holds whole. */
#ifndef DECOMP_FFT_ENGINE_H
#define DECOMP_FFT_ENGINE_H

#include "decomp/backends/backend.h"

enum { NO_AXIS = -1 };

/** The sides of a transform: before the forward one, and after it. */
enum { PHYSICAL, SPECTRAL };

struct fft_shape {
    int64_t extent[3]; /* before the forward transform */
    int order[3];      /* of the dense arrays that it is planned for */
    bool axes[3];      /* that are transformed */
    int kinds[3];      /* of their transforms: PENNA_FFT_* */
    int real_axis;     /* the one that is halved, or NO_AXIS */
    bool stays_real;   /* the spectral side is real too */
    bool single;       /* precision */
    /* Of the spectral side, whose extent includes them. Forward need not fill them, and backward takes them
     * to hold zeros, which it may write there. */
    struct gaps gaps;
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

/** A box of a transform's result, and the place in some rank's array that it is bound for. */
struct outlet {
    struct box box; /* from the result's first cell, gaps included */
    int link;
    struct view view;
};

/** All the places of one result. There are none for one from complex to real. */
struct outlets {
    struct outlet *list;
    size_t count;
    size_t capacity;
    bool open;    /* the engine will store to them */
    void *course; /* the engine's own form of them, or NULL */
};

/** `from` and `to` are the same array with the same view, if no axis is halved, or else do not overlap.
 *  `from` survives unless the transform is backward, and halves an axis or has gaps. */
struct fft_run {
    bool backward;
    char *from;
    char *to;
    struct view from_view;
    struct view to_view;
    double scale;
    void *scratch;
    void *stream;
    /* If there are any, the result goes to them, and `to` is only for the passes before the last. */
    const struct outlets *outlets;
    char *const *arrays; /* theirs, by link, in the memory space; or NULL, and all are in the one array */
    char *array;
    bool lacks_gaps; /* `from` has no room for them, and survives; it may have any view */
};

struct fft_engine {
    const char *name;
    const struct pgas_space *space;
    void (*describe)(char *detail, size_t bytes);

    /** If false, views must be dense, in the shape's order and at offset 0, and arrays aligned to
     *  a complex number. */
    bool takes_any_view;
    /** Whether it can work in the shape's order, which it always can with the Fourier axes fastest and
     *  the real one first. Asked of the global array, so that all ranks get one answer. NULL if always. */
    bool (*accepts)(const struct fft_shape *shape);

    /** Local, for an array that is not empty. `release` follows even a failure. */
    penna_status (*prepare)(const struct fft_shape *shape, const struct platform *platform, void **state,
                            int64_t *scratch_bytes);
    /** Readies a faster form of runs like this one, which has no arrays, if the array is large enough or it
     *  is wanted @p always. Opens the @p outlets, if there are any and it can store to them. After a failure
     *  the plain form still works. NULL if there is one form, which can store to any outlets. */
    penna_status (*fuse)(void *state, struct fft_run run, struct outlets *outlets, bool always);
    /** Whether a run backward may have `lacks_gaps`, as `fuse` was asked. NULL if never. */
    bool (*fills_gaps)(const void *state);
    void (*close_outlets)(struct outlets *outlets);
    penna_status (*run)(void *state, const struct fft_run *run);
    void (*release)(void *state);
};

/** The engine for @p space, or NULL with a message that says why there is none. */
const struct fft_engine *fft_engine_find(const struct pgas_space *space);

#endif
