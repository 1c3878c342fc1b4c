/* NVRTC has the functions built in. An operation's text may also hold what the host's macros expanded to. */
#pragma once

#define M_PI 3.14159265358979323846
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#define __builtin_inff __builtin_huge_valf
#define __builtin_isfinite isfinite
#define __builtin_isinf_sign isinf
#define __builtin_isnan isnan
#define __builtin_signbit signbit
#define _Bool bool
#define restrict __restrict__
