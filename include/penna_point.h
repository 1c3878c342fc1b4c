/** @file
 *  What a pointwise operation sees, and how one is written. penna.h includes this. */
#ifndef PENNA_POINT_H
#define PENNA_POINT_H

#include <stdint.h>

/** The most parameters and arrays that an operation can be given, and the most maxima and sums it can feed.
 */
enum { PENNA_MAX_PARAMETERS = 16, PENNA_MAX_REDUCTIONS = 8 };

/** The values of PENNA_C64 and PENNA_C128. */
typedef struct {
    float re, im;
} penna_complex_float;

typedef struct {
    double re, im;
} penna_complex;

/** One cell of the grid, in a product, or one mode of the spectrum, in a convolution. */
typedef struct {
    int64_t index[3];         /**< global */
    int64_t cell;             /**< its element in this rank's arrays of that layout */
    double k[3];              /**< a mode's wave vector, by the operation's `lengths`; 0 along a batch axis */
    double weight;            /**< a mode's Hermitian weight: see penna_fft_weights(). 1 on the grid */
    const double *parameters; /**< those of the call */
    void *const *arrays;      /**< likewise. The operation may write to its own cell of one */
    double *maxima;           /**< assign this point's part in each maximum; it has none otherwise */
    double *sums;             /**< likewise */
} penna_point;

/** Sets the values at @p out, which start as zeros, from those at @p in. Points come in any order, and at
 *  the same time. */
typedef void penna_point_function(const penna_point *point, const void *in, void *out);

/** Defines `penna_pointwise name(void)`, which gives an operation for the CPU and the GPU. @p type is that of
 *  its values, spelt PENNA_F32, PENNA_F64, PENNA_C64 or PENNA_C128. The rest is the body of a C function that
 *  sees `in[inputs]`, `out[outputs]`, `point`, and the type `penna_real`, which is float or double.
 *  It may use macros and the functions of math.h, but nothing else of the program's.
 *
 *      PENNA_POINTWISE(advect, PENNA_F64, 2, 1,
 *          out[0] = in[0] * in[1];
 *          point->maxima[0] = fabs(in[0]);
 *      )
 *
 *  The operation feeds no maxima or sums until those members are set, as here by
 *  `penna_pointwise operation = advect(); operation.maxima = 1;`.
 */
#define PENNA_POINTWISE(name, type, inputs, outputs, ...)                                        \
    static void name##_at_point(const penna_point *point, const void *penna_in, void *penna_out) \
    {                                                                                            \
        typedef PENNA_REAL_OF_##type penna_real;                                                 \
        const PENNA_VALUE_OF_##type *const in = (const PENNA_VALUE_OF_##type *)penna_in;         \
        PENNA_VALUE_OF_##type *const out = (PENNA_VALUE_OF_##type *)penna_out;                   \
        (void)point, (void)in, (void)out, (void)sizeof(penna_real);                              \
        {                                                                                        \
            __VA_ARGS__                                                                          \
        }                                                                                        \
    }                                                                                            \
    static inline penna_pointwise name(void)                                                     \
    {                                                                                            \
        const penna_pointwise penna_made = {sizeof penna_made,                                   \
                                            PENNA_TEXT_OF(__VA_ARGS__),                          \
                                            name##_at_point,                                     \
                                            type,                                                \
                                            inputs,                                              \
                                            outputs,                                             \
                                            0,                                                   \
                                            0,                                                   \
                                            0,                                                   \
                                            {0, 0, 0},                                           \
                                            0,                                                   \
                                            {0, 0, 0}};                                          \
        return penna_made;                                                                       \
    }

/* For that macro alone. */
#define PENNA_TEXT_OF(...) #__VA_ARGS__
#define PENNA_REAL_OF_PENNA_F32 float
#define PENNA_REAL_OF_PENNA_F64 double
#define PENNA_REAL_OF_PENNA_C64 float
#define PENNA_REAL_OF_PENNA_C128 double
#define PENNA_VALUE_OF_PENNA_F32 float
#define PENNA_VALUE_OF_PENNA_F64 double
#define PENNA_VALUE_OF_PENNA_C64 penna_complex_float
#define PENNA_VALUE_OF_PENNA_C128 penna_complex

#endif
