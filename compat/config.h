/* The structs that a program fills: their defaults, their checks, and what the ranks must share of them. */
#ifndef COMPAT_CONFIG_H
#define COMPAT_CONFIG_H

#include "compat/names.h"
#include "compat/team.h"

/** The first members of each struct. Each has a magic of its own, so that none passes for another. */
enum { CONFIG_MAGIC = 0x50434647, OPTIONS_MAGIC = 0x504f5054, PENCIL_MAGIC = 0x5050454e, STRUCT_VERSION = 1 };

/** @p options may be NULL. Of those it checks only that they began with their defaults. */
cudecompResult_t compat_config_check(const cudecompGridDescConfig_t *config,
                                     const cudecompGridDescAutotuneOptions_t *options, int ranks);

/** Of a checked config whose rank order is settled. */
void compat_config_note(const cudecompGridDescConfig_t *config,
                        const cudecompGridDescAutotuneOptions_t *options, struct facts *facts);

static inline bool tunes_backend(const cudecompGridDescAutotuneOptions_t *options, enum kind kind)
{
    return options &&
           (kind == TRANSPOSES ? options->autotune_transpose_backend : options->autotune_halo_backend);
}

#endif
