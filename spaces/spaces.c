/* The memory spaces of this build. It names parts of every layer, and so lies above them all. */
#include "autotune/checker.h"
#include "decomp/compile/compiler.h"
#include "decomp/fft/steps.h"
#include "decomp/kernels/kernels.h"
#include "decomp/particles/leavers.h"
#include "decomp/profile/stopwatch.h"

extern const struct copy_engine copy_engine_avx512, copy_engine_avx2, copy_engine_portable,
    copy_engine_reference, copy_engine_cuda;
extern const struct local_kernels local_kernels_host, local_kernels_cuda;
extern const struct particle_kernels particle_kernels_host, particle_kernels_cuda;
extern const struct fft_method fft_method_vector, fft_method_lines;
extern const struct fft_engine fft_engine_fftw, fft_engine_cufft;
extern const struct compiler compiler_cc, compiler_nvrtc;
extern const struct clock clock_host, clock_cuda;
extern const struct checker checker_host, checker_cuda;

/* clang-format off */
const struct memory_space memory_spaces[MEMORY_SPACES] = {
    [PENNA_MEMORY_HOST] = {
        .name = "host",
        .transport = &pgas_transport_shm,
        .copy_engines = (const struct copy_engine *const[]){
#if PENNA_HAVE_X86
            &copy_engine_avx512, &copy_engine_avx2,
#endif
            &copy_engine_portable, &copy_engine_reference, NULL},
        .kernels = &local_kernels_host,
        .particles = &particle_kernels_host,
        .own_fft = &fft_method_vector,
        .fft = &fft_engine_fftw,
        .compiler = &compiler_cc,
        .clock = &clock_host,
        .checker = &checker_host,
    },
    [PENNA_MEMORY_CUDA] = {
        .name = "cuda",
#if PENNA_HAVE_CUDA
        .transport = &pgas_transport_nvlink,
        .copy_engines = (const struct copy_engine *const[]){&copy_engine_cuda, NULL},
        .kernels = &local_kernels_cuda,
        .particles = &particle_kernels_cuda,
        .own_fft = &fft_method_lines,
        .fft = &fft_engine_cufft,
        .compiler = &compiler_nvrtc,
        .clock = &clock_cuda,
        .checker = &checker_cuda,
#endif
    },
};
/* clang-format on */
