/* An exchange that some blocks of any kernel make, from the first copy by index to the last. */
#ifndef DECOMP_BACKENDS_PGAS_WHOLE_EXCHANGE_H
#define DECOMP_BACKENDS_PGAS_WHOLE_EXCHANGE_H

#include "decomp/backends/kernel_work.h"
#include "decomp/backends/pgas/kernel.h"

enum { SCATTER_THREADS = 512 };

struct whole_exchange {
    struct exchange_launch launch;
    struct kernel_work work;
    uint32_t blocks;        /* the first of the grid, which move the cells */
    uint32_t solver_blocks; /* the others */
    int32_t unit;           /* of the launch's boxes */
};

#ifdef __cplusplus
extern "C" {
#endif

/* Penna's own kernel, for a scatter with no work of the solver's. */
cudaError_t scatter_kernel_load(void);
cudaError_t scatter_kernel_launch(const struct whole_exchange *whole, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
