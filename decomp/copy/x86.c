/* The engines for AVX2 and AVX-512, chosen at run time. */
#include "decomp/copy/host.h"

extern const struct host_kernels host_kernels_avx2;
extern const struct host_kernels host_kernels_avx512;

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static void avx2_copy(const struct copy_box *box, const char *from, char *to, bool streaming)
{
    host_copy_blocked(&host_kernels_avx2, box, from, to, streaming);
}

const struct copy_engine copy_engine_avx2 = {
    .name = "avx2",
    .needs = "a processor with AVX2 and FMA",
    .usable = has_avx2,
    .run = host_run,
    .add = host_add,
    .indexed = &index_kernels_host,
    .copy = avx2_copy,
};

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f");
}

static void avx512_copy(const struct copy_box *box, const char *from, char *to, bool streaming)
{
    host_copy_blocked(&host_kernels_avx512, box, from, to, streaming);
}

const struct copy_engine copy_engine_avx512 = {
    .name = "avx512",
    .needs = "a processor with AVX-512F",
    .usable = has_avx512,
    .run = host_run,
    .add = host_add,
    .indexed = &index_kernels_host,
    .copy = avx512_copy,
};
