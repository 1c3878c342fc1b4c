/* Loads and stores with no branch. A callback is inlined once for each of a thread's elements, and only
 * within one basic block does the compiler share the loads of the map between them, and start them all early.
 */
#ifndef DECOMP_FFT_CUDA_ACCESS_CUH
#define DECOMP_FFT_CUDA_ACCESS_CUH

#include <stdint.h>

namespace maps
{

/** Loads what no running kernel changes. The parts that nothing uses are left out. */
template <typename T>
__device__ inline T constant(const T *source)
{
    constexpr int words = sizeof(T) / sizeof(uint32_t);
    uint32_t held[words];
    T value;

    if constexpr (words == 2) {
        asm("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(held[0]), "=r"(held[1]) : "l"(source));
    } else {
        static_assert(words % 4 == 0, "whole vectors");
#pragma unroll
        for (int i = 0; i < words; i += 4)
            asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                : "=r"(held[i]), "=r"(held[i + 1]), "=r"(held[i + 2]), "=r"(held[i + 3])
                : "l"(reinterpret_cast<const uint32_t *>(source) + i));
    }
    memcpy(&value, held, sizeof value);
    return value;
}

#define ONLY_IF(operand, access) "{ .reg .pred p; setp.ne.b32 p, " operand ", 0; @p " access "; }"

/* A load that is not wanted gives zero. */
#define ACCESSES(Real, Complex, type, letter)                                                             \
    __device__ inline Real load_if(bool wanted, const Real *source)                                       \
    {                                                                                                     \
        Real value = 0;                                                                                   \
        asm volatile(ONLY_IF("%2", "ld.global." type " %0, [%1]")                                         \
                     : "+" letter(value)                                                                  \
                     : "l"(source), "r"(int(wanted)));                                                    \
        return value;                                                                                     \
    }                                                                                                     \
    __device__ inline Complex load_if(bool wanted, const Complex *source)                                 \
    {                                                                                                     \
        Complex value = {0, 0};                                                                           \
        asm volatile(ONLY_IF("%3", "ld.global.v2." type " {%0, %1}, [%2]")                                \
                     : "+" letter(value.x), "+" letter(value.y)                                           \
                     : "l"(source), "r"(int(wanted)));                                                    \
        return value;                                                                                     \
    }                                                                                                     \
    __device__ inline void store_if(bool wanted, Real *target, Real value)                                \
    {                                                                                                     \
        asm volatile(ONLY_IF("%2", "st.global." type " [%0], %1")::"l"(target), letter(value),            \
                     "r"(int(wanted)));                                                                   \
    }                                                                                                     \
    __device__ inline void store_if(bool wanted, Complex *target, Complex value)                          \
    {                                                                                                     \
        asm volatile(ONLY_IF("%3", "st.global.v2." type " [%0], {%1, %2}")::"l"(target), letter(value.x), \
                     letter(value.y), "r"(int(wanted)));                                                  \
    }

ACCESSES(float, float2, "f32", "f")
ACCESSES(double, double2, "f64", "d")

} // namespace maps

#endif
