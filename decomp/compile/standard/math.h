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
