/* The structs that a program fills: their defaults, their checks, and what the ranks must share of them. */
#ifndef COMPAT_CONFIG_H
#define COMPAT_CONFIG_H

#include "compat/names.h"

/** Each struct has only ever had this one. */
enum { STRUCT_VERSION = 1 };

/** Checks the @p size and @p version that the program's header gives the struct of that @p name. */
static inline penna_status require_version(penna_status status, const char *name, int64_t size,
                                           int32_t version, int64_t known_size)
{
    if (status != PENNA_OK || (version == STRUCT_VERSION && size == known_size))
        return status;
    return SUPPORT_MISUSE("%s has version %d and %lld bytes, where cuDecomp 0.7 has version %d and %lld",
                          name, version, (long long)size, STRUCT_VERSION, (long long)known_size);
}

/** @p options may be NULL. Of those it checks only that they began with their defaults. */
penna_status compat_config_check(const cudecompGridDescConfig_t *config,
                                 const cudecompGridDescAutotuneOptions_t *options, int ranks);

/** Of a checked config whose rank order is settled. */
void compat_config_note(const cudecompGridDescConfig_t *config,
                        const cudecompGridDescAutotuneOptions_t *options, struct pgas_signature *signature);

static inline bool tunes_backend(const cudecompGridDescAutotuneOptions_t *options, enum kind kind)
{
    return options &&
           (kind == TRANSPOSES ? options->autotune_transpose_backend : options->autotune_halo_backend);
}

#endif
