#include "decomp/fft/cuda/compile.h"

#include "decomp/compile/nvrtc.h"

#include <stdio.h>
#include <string.h>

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

penna_status callback_compile(const struct index_map *map, bool loads, bool single, struct callback *callback)
{
    char parameters[PARAMETER_BYTES];
    const struct program program = {.file = "decomp/fft/cuda/callback.cu", .parameters = parameters};
    struct image image;

    snprintf(callback->name, sizeof callback->name, "penna_%s_%s_%016llx", loads ? "load" : "store",
             single ? "single" : "double", (unsigned long long)pgas_digest(map, sizeof *map));
    write_parameters(map, loads, single, callback->name, parameters);

    const penna_status status = nvrtc_compile(&program, 0, &image);
    callback->image = image.data;
    callback->bytes = image.bytes;
    return status;
}
