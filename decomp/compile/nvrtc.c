#include "decomp/compile/nvrtc.h"

#include "decomp/compile/sources.h"
#include "pgas/memory/cuda_calls.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCES = 64 };

/** NVRTC has no compound literals, so this turns "(penna_complex){" into " penna_complex {". */
static void rewrite_literals(char *text)
{
    static const char spaces[] = " \t\r\n";
    static const char type[] = "penna_complex";
    static const char suffix[] = "_float";

    for (char *open = strchr(text, '('); open; open = strchr(open + 1, '(')) {
        char *next = open + 1 + strspn(open + 1, spaces);

        if (strncmp(next, type, strlen(type)) != 0)
            continue;
        next += strlen(type);
        next += strncmp(next, suffix, strlen(suffix)) == 0 ? strlen(suffix) : 0;
        next += strspn(next, spaces);
        if (*next == ')' && next[1 + strspn(next + 1, spaces)] == '{')
            *open = *next = ' ';
    }
}

static nvrtcResult create(const struct program *program, nvrtcProgram *made)
{
    char *operation = strdup(program->operation ? program->operation : "");
    const char *names[MOST_SOURCES] = {"parameters.h", "operation"};
    const char *texts[MOST_SOURCES] = {program->parameters ? program->parameters : "", operation};
    char text[128];

    if (!operation)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    rewrite_literals(operation);
    memcpy(names + 2, source_names, (size_t)source_count * sizeof *names);
    memcpy(texts + 2, source_texts, (size_t)source_count * sizeof *texts);
    snprintf(text, sizeof text, "#include \"%s\"\n", program->file);

    const nvrtcResult result = nvrtcCreateProgram(made, text, "penna.cu", source_count + 2, texts, names);
    free(operation);
    return result;
}

static penna_status explain(nvrtcProgram program, nvrtcResult result, bool has_operation)
{
    size_t bytes = 0;
    char *log =
        program && nvrtcGetProgramLogSize(program, &bytes) == NVRTC_SUCCESS ? calloc(1, bytes + 1) : NULL;

    if (log)
        nvrtcGetProgramLog(program, log);

    const penna_status status = compiler_failure("NVRTC", has_operation && result == NVRTC_ERROR_COMPILATION,
                                                 log && *log ? log : nvrtcGetErrorString(result));
    free(log);
    return result == NVRTC_ERROR_OUT_OF_MEMORY ? PENNA_NO_MEMORY : status;
}

penna_status nvrtc_compile(const struct program *program, int architecture, struct image *image)
{
    char target[40];
    /* C++20 has the designated initialisers of C. */
    const char *const kernel[] = {"--std=c++20", "--disable-warnings", "--no-source-include", target,
                                  "--device-as-default-execution-space"};
    /* LTO-IR for an old architecture can be linked for any later one. */
    const char *const callback[] = {"--std=c++17", "--gpu-architecture=compute_75", "--no-source-include",
                                    "--relocatable-device-code=true", "-dlto"};
    nvrtcProgram made = NULL;
    nvrtcResult result = create(program, &made);

    *image = (struct image){0};
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d", architecture);
    if (result == NVRTC_SUCCESS)
        result = architecture ? nvrtcCompileProgram(made, PGAS_COUNT(kernel), kernel)
                              : nvrtcCompileProgram(made, PGAS_COUNT(callback), callback);
    if (result == NVRTC_SUCCESS)
        result = (architecture ? nvrtcGetCUBINSize : nvrtcGetLTOIRSize)(made, &image->bytes);
    if (result == NVRTC_SUCCESS) {
        image->data = pgas_calloc(1, image->bytes);
        result = image->data ? (architecture ? nvrtcGetCUBIN : nvrtcGetLTOIR)(made, image->data)
                             : NVRTC_ERROR_OUT_OF_MEMORY;
    }

    const penna_status status =
        result == NVRTC_SUCCESS ? PENNA_OK : explain(made, result, program->operation);
    if (made)
        nvrtcDestroyProgram(&made);
    return status;
}

static void describe(const struct platform *platform, char target[TARGET_BYTES])
{
    int major = 0;
    int minor = 0;

    nvrtcVersion(&major, &minor);
    snprintf(target, TARGET_BYTES, "NVRTC %d.%d, sm_%d", major, minor, platform->team.device.architecture);
}

static penna_status compile(const struct platform *platform, const struct program *program,
                            struct image *image)
{
    return nvrtc_compile(program, platform->team.device.architecture, image);
}

/* Asking for its attributes loads the kernel, which its first launch must not have to do. */
static penna_status load(const struct image *image, struct program *program)
{
    cudaLibrary_t library = NULL;
    cudaKernel_t kernel = NULL;
    cudaError_t error = cudaLibraryLoadData(&library, image->data, NULL, NULL, 0, NULL, NULL, 0);
    struct cudaFuncAttributes attributes;

    program->module = library;
    if (error == cudaSuccess)
        error = cudaLibraryGetKernel(&kernel, library, "entry");
    program->entry = kernel;
    if (error == cudaSuccess)
        error = cudaFuncGetAttributes(&attributes, kernel);
    if (error == cudaSuccess)
        error =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, program->shared_bytes);
    return pgas_cuda(error, "loading a compiled kernel");
}

static void unload(struct program *program)
{
    cudaLibraryUnload(program->module);
}

static int most_shared_bytes(const struct platform *platform)
{
    int bytes = 0;

    cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, platform->team.device.ordinal);
    return bytes;
}

static penna_status launch(const struct platform *platform, const struct program *program, int64_t blocks,
                           void *arguments[], void *stream)
{
    cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                 .val.programmaticStreamSerializationAllowed = 1};
    const cudaLaunchConfig_t config = {.gridDim = {(unsigned)blocks, 1, 1},
                                       .blockDim = {(unsigned)program->threads, 1, 1},
                                       .dynamicSmemBytes = (size_t)program->shared_bytes,
                                       .stream = stream,
                                       .attrs = &early,
                                       .numAttrs = platform->team.device.architecture >= 90};

    return pgas_cuda(cudaLaunchKernelExC(&config, program->entry, arguments), "launching a compiled kernel");
}

const struct compiler compiler_nvrtc = {describe, compile, load, unload, most_shared_bytes, launch};
