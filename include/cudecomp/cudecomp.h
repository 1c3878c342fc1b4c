/** @file
 *  The interface of cuDecomp 0.7, carried out by Penna. These rules hold for every call.
 *
 *  - Arrays are in the memory of the GPU that is current at cudecompInit(), or managed. Where there is no
 *    GPU they are in host memory, and streams are ignored.
 *  - Axes and indices count from 0. Halos and padding are in x, y, z order, and NULL means none.
 *  - A call returns a result and never ends the process. One that fails says why on standard error.
 *  - *Collective*: all ranks of the handle make the call, in the same order. A wrong argument on one rank,
 *    or ranks that disagree, fail it on all. But a rank whose handle is NULL fails alone, one with no halo
 *    to update or no buffer to free returns alone, and arrays that overlap, are too small or are in the
 *    wrong memory are sure to fail only the rank that passes them.
 *  - *Queries* are local.
 *  - One thread at a time uses a handle.
 */
#ifndef CUDECOMP_H
#define CUDECOMP_H

#include "cudecomp_version.h"

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__has_include)
#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#endif
#endif
#ifndef CUDART_VERSION
typedef struct CUstream_st *cudaStream_t; /* as CUDA has it, so that its header may still follow */
#endif

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define CUDECOMP_API __attribute__((visibility("default")))
#else
#define CUDECOMP_API
#endif

/* ---- Constants --------------------------------------------------------------------------------------- */

typedef enum {
    CUDECOMP_RESULT_SUCCESS = 0,
    CUDECOMP_RESULT_INVALID_USAGE = 1,  /**< an argument or a setting is wrong, or the ranks disagree */
    CUDECOMP_RESULT_NOT_SUPPORTED = 2,  /**< it cannot be done here */
    CUDECOMP_RESULT_INTERNAL_ERROR = 3, /**< the system failed, or a rank stayed silent */
    CUDECOMP_RESULT_CUDA_ERROR = 4,     /**< memory ran out, or only some ranks have a GPU */
    CUDECOMP_RESULT_CUTENSOR_ERROR = 5,
    CUDECOMP_RESULT_MPI_ERROR = 6,
    CUDECOMP_RESULT_NCCL_ERROR = 7,
    CUDECOMP_RESULT_NVSHMEM_ERROR = 8,
    CUDECOMP_RESULT_NVML_ERROR = 9
} cudecompResult_t;

/** A name is a hint, here and for halos. Among ranks that map each other's memory, every name is Penna's
 * "pgas", and the NVSHMEM ones always are. Where a backend cannot run, the first that can takes its place. */
typedef enum {
    CUDECOMP_TRANSPOSE_COMM_MPI_P2P = 1,
    CUDECOMP_TRANSPOSE_COMM_MPI_P2P_PL = 2,
    CUDECOMP_TRANSPOSE_COMM_MPI_A2A = 3,
    CUDECOMP_TRANSPOSE_COMM_NCCL = 4,
    CUDECOMP_TRANSPOSE_COMM_NCCL_PL = 5,
    CUDECOMP_TRANSPOSE_COMM_NVSHMEM = 6,
    CUDECOMP_TRANSPOSE_COMM_NVSHMEM_PL = 7,
    CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM = 8
} cudecompTransposeCommBackend_t;

typedef enum {
    CUDECOMP_HALO_COMM_MPI = 1,
    CUDECOMP_HALO_COMM_MPI_BLOCKING = 2,
    CUDECOMP_HALO_COMM_NCCL = 3,
    CUDECOMP_HALO_COMM_NVSHMEM = 4,
    CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING = 5
} cudecompHaloCommBackend_t;

typedef enum {
    CUDECOMP_FLOAT = -1,
    CUDECOMP_DOUBLE = -2,
    CUDECOMP_FLOAT_COMPLEX = -3,
    CUDECOMP_DOUBLE_COMPLEX = -4
} cudecompDataType_t;

/** Whose time decides the process grid. */
typedef enum {
    CUDECOMP_AUTOTUNE_GRID_TRANSPOSE = 0,
    CUDECOMP_AUTOTUNE_GRID_HALO = 1
} cudecompAutotuneGridMode_t;

typedef enum {
    CUDECOMP_RANK_ORDER_DEFAULT = 0,   /**< row-major, unless CUDECOMP_USE_COL_MAJOR_RANK_ORDER is 1 */
    CUDECOMP_RANK_ORDER_ROW_MAJOR = 1, /**< rank = row × pdims[1] + column */
    CUDECOMP_RANK_ORDER_COL_MAJOR = 2  /**< rank = column × pdims[0] + row */
} cudecompRankOrder_t;

/** Query. The strings are static, and "ERROR" for a value that names no backend. */
CUDECOMP_API const char *cudecompTransposeCommBackendToString(cudecompTransposeCommBackend_t comm_backend);
CUDECOMP_API const char *cudecompHaloCommBackendToString(cudecompHaloCommBackend_t comm_backend);

/** Query the bytes in an element. */
CUDECOMP_API cudecompResult_t cudecompGetDataTypeSize(cudecompDataType_t dtype, int64_t *dtype_size);

/* ---- Handle ------------------------------------------------------------------------------------------ */

typedef struct cudecompHandle *cudecompHandle_t;

/** Collective over @p comm, which is duplicated. MPI must be running, and the GPU chosen. */
CUDECOMP_API cudecompResult_t cudecompInit(cudecompHandle_t *handle, MPI_Comm comm);

/** Likewise, given Fortran's form of the communicator. */
CUDECOMP_API cudecompResult_t cudecompInit_F(cudecompHandle_t *handle, MPI_Fint comm);

/** Collective. Releases the handle, and the descriptors and buffers that are left. Call it before
 *  MPI_Finalize(). */
CUDECOMP_API cudecompResult_t cudecompFinalize(cudecompHandle_t handle);

/* ---- Grid descriptor --------------------------------------------------------------------------------- */

/** An array's size, a process grid, the memory order of its three sets of pencils, and two backends. */
typedef struct cudecompGridDesc *cudecompGridDesc_t;

/* What each of the three structs below has as its `magic` and `version`. */
#define CUDECOMP_GRID_DESC_CONFIG_MAGIC 0x434f4e46
#define CUDECOMP_GRID_DESC_CONFIG_VERSION 1
#define CUDECOMP_GRID_DESC_AUTOTUNE_OPTIONS_MAGIC 0x4155544f
#define CUDECOMP_GRID_DESC_AUTOTUNE_OPTIONS_VERSION 1
#define CUDECOMP_PENCIL_INFO_MAGIC 0x50494e46
#define CUDECOMP_PENCIL_INFO_VERSION 1

/** Start from cudecompGridDescConfigSetDefaults(). It is the same on all ranks. */
typedef struct {
    int64_t struct_size;
    int32_t magic;
    int32_t version;
    int32_t gdims[3];      /**< cells along each axis */
    int32_t gdims_dist[3]; /**< if all are set, split these, and give the rest to the last rank with any */
    int32_t pdims[2];      /**< parts of a pencil's lower and higher divided axis; {0, 0}: tune */
    cudecompRankOrder_t rank_order;
    cudecompTransposeCommBackend_t transpose_comm_backend; /**< MPI_P2P by default */
    bool transpose_axis_contiguous[3];                     /**< that pencil's own axis is its fastest */
    int32_t transpose_mem_order[3][3];           /**< each pencil's axes, fastest first; or all -1 */
    cudecompHaloCommBackend_t halo_comm_backend; /**< MPI by default */
} cudecompGridDescConfig_t;

/** Start from cudecompGridDescAutotuneOptionsSetDefaults(). All but the padding is the same on all ranks.
 *  The four transposes are X to Y, Y to Z, Z to Y and Y to X. */
typedef struct {
    int64_t struct_size;
    int32_t magic;
    int32_t version;
    int32_t n_warmup_trials; /**< 3 by default; Penna's tuner warms up by a rule of its own */
    int32_t n_trials;        /**< 5 by default; no more than 1000 are made */
    cudecompAutotuneGridMode_t grid_mode;
    cudecompDataType_t dtype;         /**< CUDECOMP_DOUBLE by default */
    bool allow_uneven_decompositions; /**< true by default */
    bool disable_mpi_backends;
    bool disable_nccl_backends;
    bool disable_nvshmem_backends;
    double skip_threshold; /**< drop a candidate whose first trial, times this, exceeds the best so far */
    bool autotune_transpose_backend;
    bool transpose_use_inplace_buffers[4];
    double transpose_op_weights[4]; /**< 1 by default; a transpose of weight 0 is not run */
    int32_t transpose_input_halo_extents[4][3];
    int32_t transpose_output_halo_extents[4][3];
    int32_t transpose_input_padding[4][3];
    int32_t transpose_output_padding[4][3];
    bool autotune_halo_backend;
    int32_t halo_extents[3];
    bool halo_periods[3];
    int32_t halo_axis; /**< the pencil whose halos are timed */
    int32_t halo_padding[3];
} cudecompGridDescAutotuneOptions_t;

/** Along each axis, an array holds the low halo, the interior, the high halo, and then the padding. */
typedef struct {
    int64_t struct_size;
    int32_t magic;
    int32_t version;
    int32_t shape[3];        /**< cells with halos and padding, in memory order */
    int32_t lo[3];           /**< global index of the first interior cell, in memory order */
    int32_t hi[3];           /**< of the last; lo - 1 if there is none */
    int32_t order[3];        /**< the axes from fastest to slowest */
    int32_t halo_extents[3]; /**< in x, y, z order */
    int32_t padding[3];      /**< likewise */
    int64_t size;            /**< elements to allocate */
} cudecompPencilInfo_t;

CUDECOMP_API cudecompResult_t cudecompGridDescConfigSetDefaults(cudecompGridDescConfig_t *config);
CUDECOMP_API cudecompResult_t
cudecompGridDescAutotuneOptionsSetDefaults(cudecompGridDescAutotuneOptions_t *options);

/** Collective. Tunes what @p options ask for, and the process grid if `pdims` is {0, 0}; without either,
 *  @p options may be NULL. Writes `pdims`, `rank_order` and both backends back into @p config.
 *  Tuning prints its candidates and its choice on rank 0's standard output. */
CUDECOMP_API cudecompResult_t cudecompGridDescCreate(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                                                     cudecompGridDescConfig_t *config,
                                                     const cudecompGridDescAutotuneOptions_t *options);

/** Collective. Waits for work in flight. Buffers outlive the descriptor. */
CUDECOMP_API cudecompResult_t cudecompGridDescDestroy(cudecompHandle_t handle, cudecompGridDesc_t grid_desc);

/** Query the config as cudecompGridDescCreate() left it. */
CUDECOMP_API cudecompResult_t cudecompGetGridDescConfig(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                        cudecompGridDescConfig_t *config);

/** Query this rank's pencil that is whole along @p axis. */
CUDECOMP_API cudecompResult_t cudecompGetPencilInfo(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                    cudecompPencilInfo_t *pencil_info, int32_t axis,
                                                    const int32_t halo_extents[], const int32_t padding[]);

/** Query the rank whose @p axis pencil lies @p displacement places from this one's along @p dim. Beyond an
 *  edge that is not @p periodic, it is -1. */
CUDECOMP_API cudecompResult_t cudecompGetShiftedRank(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                     int32_t axis, int32_t dim, int32_t displacement,
                                                     bool periodic, int32_t *shifted_rank);

/* ---- Workspace --------------------------------------------------------------------------------------- */

/** Query the elements of `work` that cuDecomp's transposes need, which is the same on all ranks. */
CUDECOMP_API cudecompResult_t cudecompGetTransposeWorkspaceSize(cudecompHandle_t handle,
                                                                cudecompGridDesc_t grid_desc,
                                                                int64_t *workspace_size);

/** Query those that its halo updates need on this rank. @p halo_extents is required. */
CUDECOMP_API cudecompResult_t cudecompGetHaloWorkspaceSize(cudecompHandle_t handle,
                                                           cudecompGridDesc_t grid_desc, int32_t axis,
                                                           const int32_t halo_extents[],
                                                           int64_t *workspace_size);

/** Collective. @p buffer_size is in bytes, is not 0, and may differ between ranks. If either backend of the
 *  descriptor is an NVSHMEM one, the buffer is on Penna's heap: peers store straight into it, and on a GPU
 *  it must not be handed to MPI. Otherwise it is ordinary memory, which peers map once a call has them
 *  store into it. */
CUDECOMP_API cudecompResult_t cudecompMalloc(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                             void **buffer, size_t buffer_size);

/** Frees a buffer of the handle's, through any of its descriptors. Collective while the handle has a buffer
 *  on the heap, except that NULL succeeds at once. Ordinary memory that peers have mapped goes back in the
 * first transpose, halo update, cudecompMalloc() or cudecompGridDescDestroy() after all ranks have freed
 * theirs. */
CUDECOMP_API cudecompResult_t cudecompFree(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                           void *buffer);

/* ---- Transposes -------------------------------------------------------------------------------------- */

/** Collective, and ordered on @p stream. Moves the interior of @p input to the interior of @p output, which
 *  is either the same array or does not overlap it. Out of place, no other cell is written.
 *
 *  @p work must not be NULL. It is overwritten only in place, and only if it has the full size of
 *  cudecompGetTransposeWorkspaceSize(), within a buffer from cudecompMalloc() and apart from the array.
 *  An array may be NULL only where its pencil is empty.
 *  The type and the halos are the same on all ranks, and the padding may differ. The first call with such
 *  arguments makes a plan, and waits for the GPU; later ones only agree among the hosts on which it is. */
CUDECOMP_API cudecompResult_t cudecompTransposeXToY(
    cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input, void *output, void *work,
    cudecompDataType_t dtype, const int32_t input_halo_extents[], const int32_t output_halo_extents[],
    const int32_t input_padding[], const int32_t output_padding[], cudaStream_t stream);
CUDECOMP_API cudecompResult_t cudecompTransposeYToZ(
    cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input, void *output, void *work,
    cudecompDataType_t dtype, const int32_t input_halo_extents[], const int32_t output_halo_extents[],
    const int32_t input_padding[], const int32_t output_padding[], cudaStream_t stream);
CUDECOMP_API cudecompResult_t cudecompTransposeZToY(
    cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input, void *output, void *work,
    cudecompDataType_t dtype, const int32_t input_halo_extents[], const int32_t output_halo_extents[],
    const int32_t input_padding[], const int32_t output_padding[], cudaStream_t stream);
CUDECOMP_API cudecompResult_t cudecompTransposeYToX(
    cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input, void *output, void *work,
    cudecompDataType_t dtype, const int32_t input_halo_extents[], const int32_t output_halo_extents[],
    const int32_t input_padding[], const int32_t output_padding[], cudaStream_t stream);

/* ---- Halos ------------------------------------------------------------------------------------------- */

/** Collective, under the rules of the transposes. Fills both halos of an X, Y or Z pencil along @p dim, over
 *  the interior and the halos of the other two axes, so that three calls fill the corners. Beyond an edge
 *  that is not periodic, the halo is left alone. @p halo_extents is required; if all three are 0, the call
 *  succeeds at once, and the arrays may be NULL. */
CUDECOMP_API cudecompResult_t cudecompUpdateHalosX(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                   void *input, void *work, cudecompDataType_t dtype,
                                                   const int32_t halo_extents[], const bool halo_periods[],
                                                   int32_t dim, const int32_t padding[], cudaStream_t stream);
CUDECOMP_API cudecompResult_t cudecompUpdateHalosY(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                   void *input, void *work, cudecompDataType_t dtype,
                                                   const int32_t halo_extents[], const bool halo_periods[],
                                                   int32_t dim, const int32_t padding[], cudaStream_t stream);
CUDECOMP_API cudecompResult_t cudecompUpdateHalosZ(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                   void *input, void *work, cudecompDataType_t dtype,
                                                   const int32_t halo_extents[], const bool halo_periods[],
                                                   int32_t dim, const int32_t padding[], cudaStream_t stream);

/* ---- The binary interface ---------------------------------------------------------------------------- */

/* Each is the function of the same name without `Versioned`, and is what a program that was compiled against
 * cuDecomp's own header calls. It also takes the size and the version of each struct, which must belong
 * together. Without options, theirs may both be 0. */

CUDECOMP_API cudecompResult_t cudecompGridDescConfigSetDefaultsVersioned(cudecompGridDescConfig_t *config,
                                                                         int64_t struct_size,
                                                                         int32_t version);
CUDECOMP_API cudecompResult_t cudecompGridDescAutotuneOptionsSetDefaultsVersioned(
    cudecompGridDescAutotuneOptions_t *options, int64_t struct_size, int32_t version);
CUDECOMP_API cudecompResult_t cudecompGridDescCreateVersioned(
    cudecompHandle_t handle, cudecompGridDesc_t *grid_desc, cudecompGridDescConfig_t *config,
    int64_t config_struct_size, int32_t config_version, const cudecompGridDescAutotuneOptions_t *options,
    int64_t options_struct_size, int32_t options_version);
CUDECOMP_API cudecompResult_t cudecompGetGridDescConfigVersioned(cudecompHandle_t handle,
                                                                 cudecompGridDesc_t grid_desc,
                                                                 cudecompGridDescConfig_t *config,
                                                                 int64_t config_struct_size,
                                                                 int32_t config_version);
CUDECOMP_API cudecompResult_t cudecompGetPencilInfoVersioned(
    cudecompHandle_t handle, cudecompGridDesc_t grid_desc, cudecompPencilInfo_t *pencil_info,
    int64_t pencil_info_struct_size, int32_t pencil_info_version, int32_t axis, const int32_t halo_extents[],
    const int32_t padding[]);

/* The exported function of this name makes descriptors that never touch `work`, as Penna 0.1 did. */
/* clang-format off */
#define cudecompGridDescCreate(handle, grid_desc, config, options) \
    cudecompGridDescCreateVersioned(handle, grid_desc, config, sizeof(cudecompGridDescConfig_t), 1, options, sizeof(cudecompGridDescAutotuneOptions_t), 1)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
