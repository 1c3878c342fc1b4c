#include "compat/names.h"

/* All the NVSHMEM ones are "pgas", which makes one or two passes over memory where "pgas-ce" makes three. */
static const struct backend transpose_backends[] = {
    [CUDECOMP_TRANSPOSE_COMM_MPI_P2P] = {"MPI_P2P", "MPI_P2P", LIBRARY_MPI, "mpi-p2p"},
    [CUDECOMP_TRANSPOSE_COMM_MPI_P2P_PL] = {"MPI_P2P_PL", "MPI_P2P (pipelined)", LIBRARY_MPI,
                                            "mpi-pipelined"},
    [CUDECOMP_TRANSPOSE_COMM_MPI_A2A] = {"MPI_A2A", "MPI_A2A", LIBRARY_MPI, "mpi-alltoall"},
    [CUDECOMP_TRANSPOSE_COMM_NCCL] = {"NCCL", "NCCL", LIBRARY_NCCL, "nccl"},
    [CUDECOMP_TRANSPOSE_COMM_NCCL_PL] = {"NCCL_PL", "NCCL (pipelined)", LIBRARY_NCCL, "nccl-pipelined"},
    [CUDECOMP_TRANSPOSE_COMM_NVSHMEM] = {"NVSHMEM", "NVSHMEM", LIBRARY_NVSHMEM, "pgas"},
    [CUDECOMP_TRANSPOSE_COMM_NVSHMEM_PL] = {"NVSHMEM_PL", "NVSHMEM (pipelined)", LIBRARY_NVSHMEM, "pgas"},
    [CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM] = {"NVSHMEM_SM", "NVSHMEM_SM", LIBRARY_NVSHMEM, "pgas"},
};

static const struct backend halo_backends[] = {
    [CUDECOMP_HALO_COMM_MPI] = {"MPI", "MPI", LIBRARY_MPI, "mpi-p2p"},
    [CUDECOMP_HALO_COMM_MPI_BLOCKING] = {"MPI_BLOCKING", "MPI (blocking)", LIBRARY_MPI, "mpi-p2p"},
    [CUDECOMP_HALO_COMM_NCCL] = {"NCCL", "NCCL", LIBRARY_NCCL, "nccl"},
    [CUDECOMP_HALO_COMM_NVSHMEM] = {"NVSHMEM", "NVSHMEM", LIBRARY_NVSHMEM, "pgas"},
    [CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING] = {"NVSHMEM_BLOCKING", "NVSHMEM (blocking)", LIBRARY_NVSHMEM,
                                             "pgas"},
};

const struct family compat_families[KINDS] = {
    [TRANSPOSES] = {"transpose_comm_backend", transpose_backends, CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM},
    [HALOS] = {"halo_comm_backend", halo_backends, CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING},
};

static const char *label(const struct family *family, int32_t value)
{
    return value >= 1 && value <= family->last ? family->backends[value].label : "ERROR";
}

const char *cudecompTransposeCommBackendToString(cudecompTransposeCommBackend_t comm_backend)
{
    return label(&compat_families[TRANSPOSES], (int32_t)comm_backend);
}

const char *cudecompHaloCommBackendToString(cudecompHaloCommBackend_t comm_backend)
{
    return label(&compat_families[HALOS], (int32_t)comm_backend);
}

penna_type compat_penna_type(cudecompDataType_t dtype)
{
    static const penna_type types[] = {PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128};

    return types[CUDECOMP_FLOAT - dtype];
}

cudecompResult_t cudecompGetDataTypeSize(cudecompDataType_t dtype, int64_t *dtype_size)
{
    penna_status status = require_dtype(PENNA_OK, dtype);

    status = require_given(status, "dtype_size", dtype_size);
    if (status == PENNA_OK)
        *dtype_size = (int64_t)penna_type_size(compat_penna_type(dtype));
    return compat_end_call(__func__, status);
}
