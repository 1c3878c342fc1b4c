#include "decomp/fft/cuda/compile.h"

#include "pgas/base/agree.h"
#include "pgas/base/arithmetic.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The build embeds the text of the files of these names. */
extern const unsigned char fft_callback_cu[], fft_map_cuh[], fft_map_h[];

/* NVRTC has no standard headers. */
static const char integers[] = "typedef int int32_t; typedef unsigned uint32_t;"
                               "typedef long long int64_t; typedef unsigned long long uint64_t;";

enum { WORDS = sizeof(struct index_map) / sizeof(uint32_t), PARAMETER_BYTES = 256 + 12 * WORDS };

static void write_parameters(const struct index_map *map, bool loads, bool single, const char *name,
                             char text[PARAMETER_BYTES])
{
    uint32_t words[WORDS];
    int used = snprintf(text, PARAMETER_BYTES,
                        "#define NAME %s\n#define LOADS %d\n#define COMPLEX %s\n#define WORDS ", name, loads,
                        single ? "float2" : "double2");

    memcpy(words, map, sizeof words);
    for (int i = 0; i < WORDS; i++)
        used += snprintf(text + used, (size_t)(PARAMETER_BYTES - used), "%#xu,", words[i]);
}

static penna_status explain(nvrtcProgram program, nvrtcResult result)
{
    size_t bytes = 0;
    char *log =
        program && nvrtcGetProgramLogSize(program, &bytes) == NVRTC_SUCCESS ? calloc(1, bytes + 1) : NULL;

    if (log)
        nvrtcGetProgramLog(program, log);
    pgas_describe("compiling a callback: %s %s", nvrtcGetErrorString(result), log ? log : "");
    free(log);
    return result == NVRTC_ERROR_OUT_OF_MEMORY ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR;
}

penna_status callback_compile(const struct index_map *map, bool loads, bool single, struct callback *callback)
{
    /* LTO-IR for an old architecture can be linked for any later one. */
    static const char *const options[] = {"--std=c++17", "--gpu-architecture=compute_75",
                                          "--relocatable-device-code=true", "-dlto"};
    static const char *const names[] = {"parameters.h", "stdint.h", "decomp/fft/cuda/map.h",
                                        "decomp/fft/cuda/map.cuh"};
    char parameters[PARAMETER_BYTES];
    const char *const headers[] = {parameters, integers, (const char *)fft_map_h, (const char *)fft_map_cuh};
    nvrtcProgram program = NULL;

    *callback = (struct callback){0};
    snprintf(callback->name, sizeof callback->name, "penna_%s_%s_%016llx", loads ? "load" : "store",
             single ? "single" : "double", (unsigned long long)pgas_digest(map, sizeof *map));
    write_parameters(map, loads, single, callback->name, parameters);

    nvrtcResult result = nvrtcCreateProgram(&program, (const char *)fft_callback_cu, "callback.cu",
                                            PGAS_COUNT(names), headers, names);
    if (result == NVRTC_SUCCESS)
        result = nvrtcCompileProgram(program, PGAS_COUNT(options), options);
    if (result == NVRTC_SUCCESS)
        result = nvrtcGetLTOIRSize(program, &callback->bytes);
    if (result == NVRTC_SUCCESS) {
        callback->image = pgas_calloc(1, callback->bytes);
        result = callback->image ? nvrtcGetLTOIR(program, callback->image) : NVRTC_ERROR_OUT_OF_MEMORY;
    }

    const penna_status status = result == NVRTC_SUCCESS ? PENNA_OK : explain(program, result);
    if (program)
        nvrtcDestroyProgram(&program);
    return status;
}
