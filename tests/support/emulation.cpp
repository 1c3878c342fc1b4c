#include "tests/support/emulation.h"

#include "tests/support/internal.h"

extern "C" {
#include "decomp/compile/cc.h"
#include "decomp/compile/nvrtc.h"

extern const fft_method fft_method_lines;
}

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace
{

void describe_emulation(const platform * /*platform*/, char *target)
{
    std::snprintf(target, TARGET_BYTES, "emulation");
}

penna_status compile_for_host(const platform * /*platform*/, const program *kernel, image *made)
{
    const std::string root = PENNA_SOURCE_DIR;
    const std::array<std::string, 5> options = {
        "-I" + root, "-I" + root + "/include", "-include" + root + "/tests/support/emulation/device.h",
        "-include" + root + "/" + kernel->file, "-include" + root + "/tests/support/emulation/launch.h"};
    const std::array<const char *, 14> command = {"c++",
                                                  "-std=c++17",
                                                  "-w",
                                                  "-fno-gnu-unique",
                                                  "-fvisibility-inlines-hidden",
                                                  "-Wl,-Bsymbolic",
                                                  "-Dentry=emulated_kernel",
                                                  options[0].c_str(),
                                                  options[1].c_str(),
                                                  options[2].c_str(),
                                                  options[3].c_str(),
                                                  options[4].c_str(),
                                                  "-xc++"};
    program empty = *kernel;

    empty.file = "stdbool.h";
    return cc_compile(command.data(), &empty, made);
}

/** A small array's kernel on a GPU has the handshake in it too. */
penna_status compile_for_both(const platform *platform, const program *kernel, image *made)
{
#if PENNA_HAVE_CUDA
    std::string parameters = kernel->parameters + std::string("#undef WAITS\n#define WAITS LOOPS\n");
    program waiting = *kernel;

    waiting.parameters = parameters.data();
    const penna_status status = nvrtc_compile(&waiting, 90, made);
    std::free(made->data);
    *made = {};
    if (status != PENNA_OK)
        return status;
#endif
    return compile_for_host(platform, kernel, made);
}

int shared_bytes_of_hopper(const platform * /*platform*/)
{
    return 227 << 10;
}

penna_status launch_on_host(const platform * /*platform*/, const program *kernel, int64_t blocks,
                            void **arguments, void * /*stream*/)
{
    return reinterpret_cast<bool (*)(unsigned, void **)>(kernel->entry)(unsigned(blocks), arguments)
               ? PENNA_OK
               : PGAS_FAIL(PENNA_SYSTEM_ERROR, "a barrier was not reached by all threads");
}

} // namespace

void emulate_kernels(penna_context *context, bool also_for_gpu)
{
    static const std::array<compiler, 2> compilers = {
        compiler{describe_emulation, compile_for_host, cc_load, cc_unload, shared_bytes_of_hopper,
                 launch_on_host},
        compiler{describe_emulation, compile_for_both, cc_load, cc_unload, shared_bytes_of_hopper,
                 launch_on_host}};
    static std::array<memory_space, 2> spaces;
    memory_space &space = spaces.at(size_t(also_for_gpu));

    space = memory_spaces[PENNA_MEMORY_HOST];
    space.own_fft = &fft_method_lines;
    space.compiler = &compilers.at(size_t(also_for_gpu));
    context->platform.memory = &space;
}
