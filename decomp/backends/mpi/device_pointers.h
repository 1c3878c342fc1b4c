/* Whether MPI may be given device pointers. One that cannot take them crashes, and some claim that they can,
 * so the answer is yes only for what is known to work. */
#ifndef DECOMP_BACKENDS_MPI_DEVICE_POINTERS_H
#define DECOMP_BACKENDS_MPI_DEVICE_POINTERS_H

#include "decomp/platform/settings.h"

/** What can be found out about the MPI library of this process. */
struct mpi_library {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    bool claims_cuda; /* by MPIX_Query_cuda_support() */

    /* From Open MPI's tool interface, which shows the variables of the components in use. */
    bool cuda_enabled;
    bool uses_ob1;
    bool uses_ucx;
    bool prefers_smcuda; /* to its other transport for shared memory */

    bool ucx_has_cuda; /* it has loaded that module, and is new enough for a static CUDA runtime */
};

/** Local. It may take a fifth of a second. */
void mpi_library_inspect(struct mpi_library *library);

/** PENNA_UNSUPPORTED, with the reason and the remedy, unless that library is safe in this environment. */
penna_status mpi_library_check(const struct mpi_library *library);

/** Local. The same for the library in use, unless PENNA_CUDA_AWARE_MPI decides. */
penna_status mpi_check_device_pointers(const struct library_settings *settings);

#endif
