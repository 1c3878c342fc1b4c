/* NVRTC has the functions built in. An operation's text may also hold what the host's macros expanded to. */
#pragma once

#define M_PI 3.14159265358979323846
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define __builtin_huge_val() double(INFINITY)
#define __builtin_inff() INFINITY
#define __builtin_nanf(payload) NAN
#define __builtin_isfinite isfinite
#define __builtin_isinf_sign isinf
#define __builtin_isnan isnan
#define __builtin_signbit signbit
#define _Bool bool
#define restrict __restrict__
#define __null 0

#define HUGE_VAL __builtin_huge_val()
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

/* C converts any arguments to double. With NVRTC's overloads alone, sqrt(2) or fmax(x, 0.0f) is ambiguous. */
#define AS_IN_C(name)                                 \
    template <typename... Numbers>                    \
    __device__ inline double name(Numbers... numbers) \
    {                                                 \
        return name(static_cast<double>(numbers)...); \
    }
// clang-format off
AS_IN_C(acos) AS_IN_C(acosh) AS_IN_C(asin) AS_IN_C(asinh) AS_IN_C(atan) AS_IN_C(atan2) AS_IN_C(atanh)
AS_IN_C(cbrt) AS_IN_C(ceil) AS_IN_C(copysign) AS_IN_C(cos) AS_IN_C(cosh) AS_IN_C(erf) AS_IN_C(erfc)
AS_IN_C(exp) AS_IN_C(exp2) AS_IN_C(expm1) AS_IN_C(fabs) AS_IN_C(fdim) AS_IN_C(floor) AS_IN_C(fma)
AS_IN_C(fmax) AS_IN_C(fmin) AS_IN_C(fmod) AS_IN_C(hypot) AS_IN_C(lgamma) AS_IN_C(log) AS_IN_C(log10)
AS_IN_C(log1p) AS_IN_C(log2) AS_IN_C(pow) AS_IN_C(remainder) AS_IN_C(rint) AS_IN_C(round) AS_IN_C(sin)
AS_IN_C(sinh) AS_IN_C(sqrt) AS_IN_C(tan) AS_IN_C(tanh) AS_IN_C(tgamma) AS_IN_C(trunc)
// clang-format on
#undef AS_IN_C
