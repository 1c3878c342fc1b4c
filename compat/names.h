/* cuDecomp's backends and types, and what they are in Penna. */
#ifndef COMPAT_NAMES_H
#define COMPAT_NAMES_H

#include "compat/result.h"

enum library { LIBRARY_MPI, LIBRARY_NCCL, LIBRARY_NVSHMEM };

struct backend {
    const char *member; /* its name in the enum, after the prefix */
    const char *label;
    enum library library;
    const char *penna;
};

enum kind { TRANSPOSES, HALOS, KINDS };

/** The backends for one kind of operation, by their value in its enum: from 1 to `last`. */
struct family {
    const char *field; /* of the config */
    const struct backend *backends;
    int32_t last;
};

extern const struct family compat_families[KINDS];

/** Penna's backend for where the one that was named cannot run. */
#define NEAREST_BACKEND "auto"

static inline int32_t backend_value(const cudecompGridDescConfig_t *config, enum kind kind)
{
    return kind == TRANSPOSES ? (int32_t)config->transpose_comm_backend : (int32_t)config->halo_comm_backend;
}

static inline const struct backend *backend_of(const cudecompGridDescConfig_t *config, enum kind kind)
{
    return &compat_families[kind].backends[backend_value(config, kind)];
}

/** Of a valid @p dtype. */
penna_type compat_penna_type(cudecompDataType_t dtype);

#endif
