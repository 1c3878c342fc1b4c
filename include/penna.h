/** @file
 *  Penna: transposes, halo updates and FFTs of 3D arrays that are divided among MPI ranks, on GPUs and CPUs.
 *
 *  These rules hold for every call.
 *
 *  - Sizes and indices are 64-bit, count from 0, and are in x, y, z order whatever the memory order.
 *  - A struct starts with its own size: `penna_plan_options options = {.size = sizeof options};`. A zero
 *    member, or a NULL pointer to options, means the default.
 *  - A call returns a status and never ends the process. penna_error_message() names the cause.
 *  - *Collective*: all ranks of the context make the call, in the same order.
 *  - *Set-up* calls are collective and wait for each other. They check that the ranks agree, and give
 *    every rank the same status and message. One that fails leaves nothing behind, and sets the handle
 *    that it would have made to NULL. Only a rank that passes no valid handle at all fails alone.
 *  - *Execution* calls (transposes, halo updates, FFTs, reductions) are collective and allocate nothing.
 *    They wait for no rank but those they trade cells with, unless the backend is "mpi-alltoall". See
 *    penna_context_synchronize() for how they fail.
 *  - *Queries* are local.
 *  - One thread at a time uses a context and what was made from it. Any call may call MPI on that thread, and
 *    Penna's own threads never do, so the solver's threads alone decide which thread level MPI needs.
 *  - On a GPU an exchange may fill the card while it waits for peers. Any other kernel that waits for other
 *    ranks, such as NCCL's, must be ordered with it by a stream or an event, the same way on every rank.
 */
#ifndef PENNA_H
#define PENNA_H

#include "penna_point.h"

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#define PENNA_VERSION_MAJOR 0
#define PENNA_VERSION_MINOR 2
#define PENNA_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define PENNA_API __attribute__((visibility("default")))
#else
#define PENNA_API
#endif

/* ---- Status ------------------------------------------------------------------------------------------ */

typedef enum {
    PENNA_OK = 0,
    PENNA_INVALID_ARGUMENT = 1, /**< an argument or a setting is wrong */
    PENNA_MISMATCH = 2,         /**< the ranks disagree on something that they must share */
    PENNA_NO_MEMORY = 3,        /**< memory, or the heap's limit, ran out */
    PENNA_UNSUPPORTED = 4,      /**< this build or this machine cannot do it */
    PENNA_BUSY = 5,             /**< the plan already has an exchange in flight */
    PENNA_TIMED_OUT = 6,        /**< a rank stayed silent beyond the deadline; permanent for the context */
    PENNA_SYSTEM_ERROR = 7      /**< MPI, CUDA, another library, the network or the system failed */
} penna_status;

/** The name of @p status, such as "PENNA_NO_MEMORY". The string is static. */
PENNA_API const char *penna_status_name(penna_status status);

/** Why this thread's last failed call failed. The string lasts until the thread's next call. */
PENNA_API const char *penna_error_message(void);

/** The version of the library in use, as "major.minor.patch". The string is static. */
PENNA_API const char *penna_version(void);

/* ---- Elements, axes and streams ---------------------------------------------------------------------- */

/** What a cell holds: one of the constants below, or PENNA_BYTES(n). */
typedef int32_t penna_type;

enum {
    PENNA_F32 = -1,
    PENNA_F64 = -2,
    PENNA_C64 = -3,  /**< two floats, the real part first */
    PENNA_C128 = -4, /**< two doubles, the real part first */
    PENNA_I32 = -5,
    PENNA_I64 = -6
};

/** A cell of any @p n bytes, such as interleaved components. It can be moved, but not computed with. */
#define PENNA_BYTES(n) ((penna_type)(n))

/** The bytes in a cell of @p type, or 0 if there is no such type. */
PENNA_API size_t penna_type_size(penna_type type);

enum { PENNA_X = 0, PENNA_Y = 1, PENNA_Z = 2 };

/** The most fields that one call can take. */
enum { PENNA_MAX_FIELDS = 128 };

/** A `cudaStream_t` in a CUDA context, where NULL is the legacy default stream. Ignored on the host. */
typedef void *penna_stream;

/* ---- Context ----------------------------------------------------------------------------------------- */

/** A group of ranks, a memory space and a heap. Any number can live side by side, but those that share a
 *  GPU under MPS must not run large exchanges at the same time: each counts on having the whole card. */
typedef struct penna_context penna_context;

enum { PENNA_MEMORY_HOST = 0, PENNA_MEMORY_CUDA = 1 };

/** How penna_context_print_profile() writes. Without either, nothing is recorded. */
enum { PENNA_PROFILE_TABLE = 1, PENNA_PROFILE_JSON = 2 };

/** Where a member is zero, the setting named beside it is read from the environment. */
typedef struct {
    size_t size;
    int32_t memory;      /**< where arrays live: PENNA_MEMORY_HOST, or PENNA_MEMORY_CUDA */
    int32_t check_calls; /**< nonzero: execution calls first agree among all ranks (PENNA_CHECK_CALLS) */
    int64_t heap_limit;  /**< the most heap bytes that a rank may hold (PENNA_HEAP_LIMIT) */
    double timeout;      /**< seconds to wait for a silent rank; negative: for ever (PENNA_TIMEOUT) */
    int32_t profile;     /**< one of PENNA_PROFILE_* (PENNA_PROFILE) */
    int32_t reserved;    /**< must be 0 */
} penna_context_options;

typedef struct {
    size_t size;
    int32_t rank;
    int32_t ranks;
    int32_t memory;
    int32_t mapped_ranks; /**< how many ranks' heaps this one can store into, its own included */
    int64_t heap_used;    /**< bytes in arrays, workspaces and signals: what the heap's limit counts */
    int64_t heap_size;    /**< bytes taken from the system for them */
    int32_t first_mapped; /**< the lowest of the mapped ranks: those that have the same one map each other */
    int32_t reserved;
    int64_t threads; /**< that this rank uses on the host (PENNA_THREADS); 1 for a GPU */
} penna_context_info;

/** One thing that Penna can use, or cannot and why. The strings last as long as the context. */
typedef struct {
    size_t size;
    const char *kind;   /**< "memory", "transport", "backend", "copy", "fft", "files" or "setting" */
    const char *name;   /**< NULL past the last feature */
    const char *detail; /**< what was found, why it was passed over, or a setting's value and meaning */
    int32_t available;
    int32_t chosen; /**< nonzero if this context uses it unless told otherwise, or the setting was given */
} penna_feature;

/** Set-up over @p comm, which is duplicated. MPI must be running.
 *  A CUDA context belongs to the device that is current now, and its calls make that device current. */
PENNA_API penna_status penna_context_create(MPI_Comm comm, const penna_context_options *options,
                                            penna_context **context);

/** Set-up. Waits for work in flight, then releases the context and every grid, layout, plan, domain, file,
 *  array and registration still made from it, even when it reports a failure. After MPI_Finalize() it only
 *  fails. Takes NULL. */
PENNA_API penna_status penna_context_destroy(penna_context *context);

/** Query. */
PENNA_API penna_status penna_context_query(const penna_context *context, penna_context_info *info);

/** Query the feature numbered @p index, from 0 up to the first whose name is NULL. */
PENNA_API penna_status penna_context_feature(penna_context *context, int index, penna_feature *feature);

/** Query, without waiting: once a wait has failed for good, PENNA_TIMED_OUT with the silent rank, or
 *  PENNA_SYSTEM_ERROR with the peer that the network could not reach. A peer that was only slow may still
 *  reach the arrays of the call that failed, so leave them alone until the context is destroyed. With an MPI
 *  backend on the host, do so until the process ends; this rank's heap then stays mapped for as long. */
PENNA_API penna_status penna_context_status(const penna_context *context);

/** Set-up. Waits for @p stream, then gives every rank the first error that an execution call met on any
 *  rank since the last such call.
 *
 *  A rank that gives an execution call a wrong argument gets the error from that call, touches no array,
 *  and tells its peers, so that none hangs and the context goes on working. Their outputs are then
 *  undefined. Their own calls fail too, unless these only enqueue work on a GPU; this call is how those,
 *  and all the other ranks, hear of it. Ranks that pass different plans, or none, cannot be told so: they
 *  wait for each other until the deadline.
 *
 *  With `check_calls`, every rank gets the error, different plans included, from the execution call itself,
 *  before any array is touched, at the price of a reduction over all ranks in each call. */
PENNA_API penna_status penna_context_synchronize(penna_context *context, penna_stream stream);

/** Set-up. If the profile is on, rank 0 writes each plan's calls, bytes, time, route and slowest rank since
 *  the last such call, to standard error or PENNA_PROFILE_FILE. penna_context_destroy() does it too. */
PENNA_API penna_status penna_context_print_profile(penna_context *context);

/* ---- Arrays ------------------------------------------------------------------------------------------ */

/** Set-up. Allocates an array on the heap, where peers can store straight into it. It is aligned to 256
 *  bytes and not initialised. @p bytes may differ between ranks, or be 0; each rank's heap grows by the
 *  largest. Do not hand a GPU heap array to MPI: some MPI libraries crash on such memory. */
PENNA_API penna_status penna_alloc(penna_context *context, size_t bytes, void **array);

/** Set-up. Waits for work in flight, then frees the array that one penna_alloc() gave the ranks.
 *  Takes NULL, if every rank passes it. */
PENNA_API penna_status penna_free(penna_context *context, void *array);

/** Set-up. A hint: let peers store straight into the caller's own array. It takes effect for `cudaMalloc`
 *  memory; any other array, and NULL with 0 bytes, is accepted and goes on being staged. */
PENNA_API penna_status penna_register(penna_context *context, void *array, size_t bytes);

/** Set-up. Waits for work in flight, then undoes one penna_register(). Call it before freeing the array. */
PENNA_API penna_status penna_unregister(penna_context *context, void *array);

/* ---- Grid -------------------------------------------------------------------------------------------- */

/** An array's size and a process grid of rows × columns, which between them fix three sets of pencils:
 *
 *      pencil   whole along   divided over the rows   divided over the columns
 *      X        x             y                       z
 *      Y        y             x                       z
 *      Z        z             x                       y
 *
 *  One row, or one column, gives slabs. */
typedef struct penna_grid penna_grid;

enum {
    PENNA_ROW_MAJOR = 0,   /**< rank = row × columns + column */
    PENNA_COLUMN_MAJOR = 1 /**< rank = column × rows + row */
};

/** A split lists the cells of each row or column, zeros allowed, and needs `ranks` to be given. Without
 *  one, n cells over p parts give the first n mod p parts one cell more than the rest. */
typedef struct {
    size_t size;
    int64_t dims[3];    /**< cells along each axis, at least 1; required */
    int32_t ranks[2];   /**< rows and columns; Penna chooses those that are 0 */
    int32_t rank_order; /**< PENNA_ROW_MAJOR or PENNA_COLUMN_MAJOR */
    int32_t reserved;   /**< must be 0 */
    const int64_t *x_over_rows;
    const int64_t *y_over_rows;
    const int64_t *y_over_columns;
    const int64_t *z_over_columns;
} penna_grid_options;

typedef struct {
    size_t size;
    int64_t dims[3];
    int32_t ranks[2];    /**< rows and columns */
    int32_t position[2]; /**< this rank's row and column */
    int32_t rank_order;
    int32_t reserved;
} penna_grid_info;

/** Set-up. The options are the same on all ranks, and are copied. */
PENNA_API penna_status penna_grid_create(penna_context *context, const penna_grid_options *options,
                                         penna_grid **grid);

/** Set-up. Layouts made from the grid outlive it. Takes NULL. */
PENNA_API penna_status penna_grid_destroy(penna_grid *grid);

/** Query. */
PENNA_API penna_status penna_grid_query(const penna_grid *grid, penna_grid_info *info);

/** Query the ranks in this one's @p row, numbered by column, and in its @p column, numbered by row.
 *  The communicators are the grid's: use them, and do not free them. Either pointer may be NULL. */
PENNA_API penna_status penna_grid_communicators(const penna_grid *grid, MPI_Comm *row, MPI_Comm *column);

/** Query the rank whose @p pencil lies @p steps places from this one's along @p axis, be it empty or not.
 *  Beyond an edge that is not @p periodic, it is -1. */
PENNA_API penna_status penna_grid_neighbour(const penna_grid *grid, int pencil, int axis, int steps,
                                            int periodic, int *rank);

/* ---- Layout ------------------------------------------------------------------------------------------ */

/** Which cells each rank owns, and how they lie in its array. Along each axis the array holds the low
 *  halo, the rank's own cells (the interior), the high halo, and then the padding. */
typedef struct penna_layout penna_layout;

typedef struct {
    size_t size;
    int32_t order[3];     /**< the axes from fastest to slowest; all 0 means x, y, z */
    int32_t reserved;     /**< must be 0 */
    int64_t halo_low[3];  /**< cells before the interior */
    int64_t halo_high[3]; /**< cells after it */
    int64_t padding[3];   /**< unused cells; the one member that may differ between ranks */
} penna_layout_options;

/** Global cell (x, y, z) is element
 *  `first + (x - start[0]) * stride[0] + (y - start[1]) * stride[1] + (z - start[2]) * stride[2]`. */
typedef struct {
    size_t size;
    int64_t dims[3];   /**< of the global array */
    int64_t start[3];  /**< global index of the first interior cell */
    int64_t extent[3]; /**< interior cells */
    int64_t shape[3];  /**< cells with halos and padding */
    int64_t stride[3]; /**< in elements */
    int64_t first;     /**< element that holds the first interior cell */
    int64_t count;     /**< elements to allocate; 0 for a rank that owns nothing, whose arrays may be NULL */
    int64_t halo_low[3];
    int64_t halo_high[3];
    int32_t order[3];
    int32_t reserved;
} penna_layout_info;

/** For penna_layout_query(): the calling rank. */
enum { PENNA_THIS_RANK = -1 };

/** Set-up. The grid's pencils that are whole along @p axis. */
PENNA_API penna_status penna_layout_pencil(penna_grid *grid, int axis, const penna_layout_options *options,
                                           penna_layout **layout);

/** Set-up. Any tiling of a @p dims array: this rank owns @p extent cells from @p start on. The ranks'
 *  bricks must hold every cell exactly once, and any of them may be empty. */
PENNA_API penna_status penna_layout_brick(penna_context *context, const int64_t dims[3],
                                          const int64_t start[3], const int64_t extent[3],
                                          const penna_layout_options *options, penna_layout **layout);

/** Set-up. Plans made from the layout outlive it. Takes NULL. */
PENNA_API penna_status penna_layout_destroy(penna_layout *layout);

/** Query the array of any @p rank, or of PENNA_THIS_RANK. */
PENNA_API penna_status penna_layout_query(const penna_layout *layout, int rank, penna_layout_info *info);

/** Query the rank that owns a global @p cell. */
PENNA_API penna_status penna_layout_owner(const penna_layout *layout, const int64_t cell[3], int *rank);

/* ---- Plans ------------------------------------------------------------------------------------------- */

/** An operation made ready to run, on any arrays of its layouts in the context's memory space.
 *
 *  On the host, an execution call returns when this rank's outputs are complete. On a GPU it is ordered
 *  on the caller's stream. There the PGAS and NCCL backends only enqueue work, and can be captured in a
 *  CUDA graph; an MPI backend blocks the caller and refuses capture. A context's calls run one after
 *  another, in the order made, whatever their streams. Graph launches are the caller's to order against
 *  them, and a graph is destroyed before its plans. The deadline ends NCCL's kernels wherever the host
 *  waits for them; after a wait of your own, penna_context_status() tells whether it has.
 *
 *  A plan's `wire` is the type in which real numbers, and the parts of complex ones, travel between ranks:
 *  0 or their own type, which changes nothing, or PENNA_F32 for PENNA_F64 and PENNA_C128, which halves the
 *  bytes. Integers and PENNA_BYTES(n) take only 0. On that *narrow wire*, each exchange turns every number x
 *  that goes to another rank into `(double)(float)x`, whatever the backend, the route or the arrays. Cells
 *  that stay on their rank keep all their digits, so results depend on how the array is divided.
 *
 *  - The error is at most 2^-24 |x|, or 6e-8 |x|, for |x| from 1.2e-38 to 3.4e38.
 *  - A larger number becomes an infinity of its sign, and no call reports that. A smaller one is off by up to
 *    2^-150, and so may become a zero of its sign. A NaN stays one, though its bits may change.
 *  - On the host this is the processor's own conversion, so a thread's rounding mode, flushing to zero and
 *    floating-point traps apply to it.
 *
 *  It is for slow links. Such cells are always packed and unpacked, and no transform stores straight to a
 *  peer, so within one node it gains little, or loses. */
typedef struct penna_plan penna_plan;

/** The way by which cells reached this rank. */
enum {
    PENNA_ROUTE_NONE = 0,    /**< the plan has not run */
    PENNA_ROUTE_DIRECT = 1,  /**< senders stored into the output: one pass, and no staging */
    PENNA_ROUTE_STAGED = 2,  /**< through the workspace */
    PENNA_ROUTE_MESSAGES = 3 /**< packed into messages */
};

typedef struct {
    size_t size;
    const char *backend;     /**< the one in use; the string is static */
    int32_t fields;          /**< the most that a call may pass */
    int32_t route;           /**< of the latest call; of its slowest exchange, for an FFT */
    int32_t exchanges;       /**< in each call */
    int32_t peers;           /**< other ranks that this one trades with, summed over the exchanges */
    int64_t sent_bytes;      /**< from this rank to others, as they travel, for each field of a call */
    int64_t workspace_bytes; /**< the same on all ranks; a context's plans share the largest */
    int64_t message_bytes;   /**< the buffers of what is packed to be sent, shared likewise */
} penna_plan_info;

/** Set-up. Waits for work in flight, then releases the plan. Takes NULL. */
PENNA_API penna_status penna_plan_destroy(penna_plan *plan);

/** Query. */
PENNA_API penna_status penna_plan_query(const penna_plan *plan, penna_plan_info *info);

/** Local. Lines that tell what this rank does in a call: each step's passes over memory, bytes and peers,
 *  what is fused, and what the recipe means. They are for people, and their form may change. The @p text is
 *  the plan's, and lasts until this is next called for it. */
PENNA_API penna_status penna_plan_explain(penna_plan *plan, const char **text);

/** Set-up. Lends @p workspace, of at least `workspace_bytes` and aligned to 256, to a plan that was made
 *  with `borrow_workspace`. The "pgas" backend needs one from penna_alloc(), or registered with effect.
 *  It overlaps none of a call's arrays. The plan keeps nothing there except during a call, or from a start
 *  to its finish, so at other times the caller may use it; the context's other plans always may. */
PENNA_API penna_status penna_plan_set_workspace(penna_plan *plan, void *workspace, size_t bytes);

/* ---- Transposes -------------------------------------------------------------------------------------- */

typedef struct {
    size_t size;
    const char *backend;      /**< one that penna_context_feature() lists, or "auto" (PENNA_BACKEND) */
    int32_t fields;           /**< the most that a call will pass; 1 by default */
    int32_t borrow_workspace; /**< nonzero: allocate none, and wait for penna_plan_set_workspace() */
    int32_t in_place;         /**< nonzero: an output may be its own input, for a pencil of workspace */
    int32_t reserved;         /**< must be 0 */
    /** Nonzero, with `borrow_workspace`: MPI's and NCCL's buffers lie in that workspace too, unless they
     *  must be on the host. On a GPU, MPI then refuses one from penna_alloc(). */
    int32_t borrow_messages;
    int32_t reserved2; /**< must be 0 */
    penna_type wire;   /**< PENNA_F32: doubles go to other ranks as floats; see penna_plan */
    int32_t reserved3; /**< must be 0 */
} penna_plan_options;

/** Set-up. Plans to move an array between any two layouts of the same context and size. */
PENNA_API penna_status penna_plan_transpose(const penna_layout *from, const penna_layout *to, penna_type type,
                                            const penna_plan_options *options, penna_plan **plan);

/** Execution. Moves the interior of each `in[i]` to the interior of `out[i]`, for i < @p fields, which is
 *  the same on all ranks. Inputs, and the outputs' halos and padding, are left as they were.
 *  An output overlaps no other array, except that in a plan made `in_place` it may be its own input. It
 *  must then be large enough for both layouts. If those give every cell the same rank and element, it is
 *  not touched, and the plan has no workspace. */
PENNA_API penna_status penna_transpose(penna_plan *plan, int fields, void *const in[], void *const out[],
                                       penna_stream stream);

/** Execution. Starts penna_transpose(), and makes neither the caller nor @p stream wait for a peer.
 *  Until it is finished the inputs are read-only, and the outputs' interiors are not to be touched.
 *  Several plans of a context may be in flight, and be finished in any order. A start that fails needs no
 *  finish. On the host, and with an MPI backend, cells move only while the rank is inside a call on this
 *  context: between start and finish, do not block on something that a peer does after its own finish.
 *  @return PENNA_BUSY if this plan is already in flight. */
PENNA_API penna_status penna_transpose_start(penna_plan *plan, int fields, void *const in[],
                                             void *const out[], penna_stream stream);

/** Execution. Waits for the started transpose; on a GPU, makes @p stream wait for it. */
PENNA_API penna_status penna_transpose_finish(penna_plan *plan, penna_stream stream);

/* ---- Halos ------------------------------------------------------------------------------------------- */

enum {
    PENNA_HALO_BOX = 0, /**< faces, edges and corners */
    PENNA_HALO_STAR = 1 /**< faces alone */
};

/** The sides of an array, to be combined with `|`. */
enum {
    PENNA_X_LOW = 1,
    PENNA_X_HIGH = 2,
    PENNA_Y_LOW = 4,
    PENNA_Y_HIGH = 8,
    PENNA_Z_LOW = 16,
    PENNA_Z_HIGH = 32
};

/** What holds at one side of an array. */
enum {
    PENNA_SIDE_DEFAULT = 0, /**< in a halo update, nothing is done; in a Poisson plan, the axis is periodic */
    PENNA_SIDE_DIRICHLET = 1, /**< the value at the wall is given */
    PENNA_SIDE_NEUMANN = 2,   /**< the derivative across it is given */
    PENNA_SIDE_MIRROR = 3,    /**< that derivative is 0 */
    PENNA_SIDE_OPEN = 4       /**< in a Poisson plan: space goes on, with no sources */
};

/** Where a wall lies. */
enum {
    PENNA_WALL_BETWEEN = 0, /**< midway between the end cell and the first halo cell */
    PENNA_WALL_ON_END = 1,  /**< on the end cell, whose value is the solver's to keep */
    PENNA_WALL_ON_HALO =
        2 /**< on the first halo cell, which gets the value; for PENNA_SIDE_DIRICHLET alone */
};

/** How a halo update fills the halo beyond an edge. Each halo cell has a mirror image u across the wall, d
 *  cells away. It gets `2 value - u` at a Dirichlet wall, `u + d value` at a Neumann one, and u at a mirror.
 *  So a Neumann wall's value is the outward derivative times the spacing. This struct never grows. */
typedef struct {
    int32_t kind;  /**< one of PENNA_SIDE_* */
    int32_t place; /**< one of PENNA_WALL_* */
    double value;  /**< for every component */
} penna_wall;

typedef struct {
    size_t size;
    const char *backend;      /**< as in penna_plan_options */
    int32_t fields;           /**< likewise */
    int32_t borrow_workspace; /**< likewise */
    int32_t periodic[3]; /**< nonzero: the axis wraps around. Beyond other edges, halos are left to `walls` */
    int32_t stencil;     /**< PENNA_HALO_BOX or PENNA_HALO_STAR */
    int32_t sides;       /**< those to fill; all by default. An edge or corner needs all that it touches */
    int32_t reserved;    /**< must be 0 */
    int64_t width_low[3]; /**< cells to fill, from the interior outward; the layout's halo by default */
    int64_t width_high[3];
    penna_type wire;   /**< as in penna_plan_options; accumulation rounds its terms, and sums in doubles */
    int32_t reserved2; /**< must be 0 */
    /** Values of the plan's type that lie side by side in each cell, such as a vector's; 1 by default. */
    int32_t components;
    /** Nonzero: the solver accumulates too, so tuning times both directions. The plan then keeps the cells
     *  that come back in a buffer of its own, on the heap, which penna_halo_accumulate_start() needs. */
    int32_t accumulates;
    /** NULL, or six for each of the `fields`: at x low, x high, y low and so on. They are copied. The type is
     *  PENNA_F32 or PENNA_F64, and the plan cannot accumulate. Where walls meet, x's applies first, then y's.
     *  A started update fills these cells at its finish, from the interior as it is then. */
    const penna_wall *walls;
} penna_halo_options;

/** Set-up. Plans to fill the halos of arrays in any @p layout. A halo may be wider than a neighbour, or
 *  than the whole of a periodic axis. A rank that owns nothing has none. */
PENNA_API penna_status penna_plan_halo(const penna_layout *layout, penna_type type,
                                       const penna_halo_options *options, penna_plan **plan);

/** Execution. Fills the planned halo cells of each `arrays[i]`, for i < @p fields, which is the same on
 *  all ranks, from the cells that they stand for. No other cell is written. The arrays do not overlap. */
PENNA_API penna_status penna_halo(penna_plan *plan, int fields, void *const arrays[], penna_stream stream);

/** Execution. Starts penna_halo(), under the rules of penna_transpose_start(). Until it is finished, the
 *  planned halo cells are not to be touched. The caller may read any of its interior, and write the cells
 *  that no halo stands for: along each axis, those at least `width_high` from the low side (they fill the
 *  high halo of the rank below) and `width_low` from the high side. */
PENNA_API penna_status penna_halo_start(penna_plan *plan, int fields, void *const arrays[],
                                        penna_stream stream);

/** Execution. Waits for the started update; on a GPU, makes @p stream wait for it. Either of a plan's two
 *  finishes ends whichever call was started. */
PENNA_API penna_status penna_halo_finish(penna_plan *plan, penna_stream stream);

/** Execution. The adjoint of penna_halo(): adds each planned halo cell to the cell that it stands for, and
 *  then sets it to zero. The order of the sums depends on the layout alone, so they repeat bit for bit on
 *  every backend. The plan's type is not PENNA_BYTES(n), and the arrays are aligned to its numbers. */
PENNA_API penna_status penna_halo_accumulate(penna_plan *plan, int fields, void *const arrays[],
                                             penna_stream stream);

/** Execution. Starts penna_halo_accumulate(), under the rules of penna_transpose_start(), for a plan that was
 *  made with `accumulates`. Until it is finished the planned halo cells are read-only. The interior may be
 *  read and written. */
PENNA_API penna_status penna_halo_accumulate_start(penna_plan *plan, int fields, void *const arrays[],
                                                   penna_stream stream);

/** Execution. Waits for the started accumulation, and makes its sums; on a GPU, on @p stream. */
PENNA_API penna_status penna_halo_accumulate_finish(penna_plan *plan, penna_stream stream);

/* ---- Index lists ------------------------------------------------------------------------------------- */

/** The most pulses that a plan's lists can come in. */
enum { PENNA_MAX_PULSES = 32 };

/** One rank's part in one *pulse* of a scatter. A scatter works on 1D arrays, each of a rank's own cells and
 *  then its *ghosts*, which are copies of other cells. Each entry of a list makes one ghost. Entries come in
 *  any order, and may repeat, or name this rank. The arrays below are in host memory. */
typedef struct {
    size_t size;
    int64_t count;          /**< of entries; with none, the pointers may be NULL */
    const int32_t *ranks;   /**< that each is sent to or, with `needs`, comes from */
    const int64_t *indices; /**< of each in its sender's array: an own cell, or a ghost of an earlier pulse */
    /** NULL, or three numbers for each entry, as where it crosses a periodic edge. They are added to the
     *  first three components of the ghost, counting on through the fields if a cell has fewer. A call that
     *  has no component for a shift is refused. The plan's type is PENNA_F32 or PENNA_F64. A forwarded cell
     *  gets the sum of its shifts, in one addition. */
    const double *shifts;
    /** Zero: the list says what this rank sends, and the pulse's ghosts lie in the order of the senders'
     *  ranks, and then of their lists. Nonzero: it says what this rank needs, and they lie in its order.
     *  It is the same on all ranks. */
    int32_t needs;
    int32_t reserved; /**< must be 0 */
} penna_list;

typedef struct {
    size_t size;
    const char *backend; /**< as in penna_plan_options */
    int32_t fields;      /**< likewise */
    int32_t components;  /**< as in penna_halo_options */
} penna_scatter_options;

/** Set-up. Plans to fill ghosts by index lists, which are empty until penna_scatter_set_lists(). The plan has
 *  buffers of its own on the heap, which grow with its lists. */
PENNA_API penna_status penna_plan_scatter(penna_context *context, penna_type type,
                                          const penna_scatter_options *options, penna_plan **plan);

/** Set-up. Replaces the plan's lists with copies of these, one for each of the @p pulses. This rank's arrays
 *  have @p owned cells, and then the ghosts of each pulse in turn; fewer than 2^31 in all. Sets @p ghosts, if
 *  it is given, to the number of each pulse's. The plan is not in flight, and no graph that captured it is
 *  launched again. If this fails the plan keeps its old lists, as penna_plan_tune() keeps a backend. */
PENNA_API penna_status penna_scatter_set_lists(penna_plan *plan, int64_t owned, int pulses,
                                               const penna_list lists[], int64_t ghosts[]);

/** Execution. Fills the ghosts of each `arrays[i]`, for i < @p fields, which is the same on all ranks. The
 *  arrays do not overlap. They are aligned to their numbers or, for PENNA_BYTES(n), to 4 bytes if a cell's
 *  are a multiple of that. */
PENNA_API penna_status penna_scatter(penna_plan *plan, int fields, void *const arrays[], penna_stream stream);

/** Execution. Starts penna_scatter(), under the rules of penna_transpose_start(). Until it is finished the
 *  cells that have ghosts anywhere are read-only, and this rank's ghosts are not to be touched. */
PENNA_API penna_status penna_scatter_start(penna_plan *plan, int fields, void *const arrays[],
                                           penna_stream stream);

/** Execution. Waits for the started scatter; on a GPU, makes @p stream wait for it. */
PENNA_API penna_status penna_scatter_finish(penna_plan *plan, penna_stream stream);

/** Execution. The adjoint of penna_scatter() without its shifts: adds each ghost to the own cell that it is a
 *  copy of, and then sets it to zero. A cell takes its ghosts in the order of their ranks, and then of their
 *  places there, so sums repeat bit for bit on every backend. The plan's type is not PENNA_BYTES(n). */
PENNA_API penna_status penna_scatter_accumulate(penna_plan *plan, int fields, void *const arrays[],
                                                penna_stream stream);

/** Execution. Starts penna_scatter_accumulate(), under the rules of penna_transpose_start(). Until it is
 *  finished the ghosts are read-only. The own cells may be read and written. */
PENNA_API penna_status penna_scatter_accumulate_start(penna_plan *plan, int fields, void *const arrays[],
                                                      penna_stream stream);

/** Execution. Waits for the started accumulation, and makes its sums; on a GPU, on @p stream. */
PENNA_API penna_status penna_scatter_accumulate_finish(penna_plan *plan, penna_stream stream);

/* ---- Particles --------------------------------------------------------------------------------------- */

/** A box of space, divided among the ranks as a layout's cells are. Along each axis, position x is in cell
 *  `floor((x - origin) * (dims / lengths))`, worked out in doubles, or in the nearest cell if there is no
 *  such. A particle belongs to the rank that owns its cell. */
typedef struct penna_domain penna_domain;

typedef struct {
    size_t size;
    double origin[3];    /**< the low corner */
    double lengths[3];   /**< the layout's dims by default */
    int32_t periodic[3]; /**< nonzero: the axis wraps around */
    /** Numbers that a particle has in the first array, of which the first three are its position; 3 by
     *  default. With 1, the first three arrays are x, y and z. */
    int32_t components;
} penna_domain_options;

/** One rank's particles. Each has an item, at the same index, in every array. */
typedef struct {
    size_t size;
    int64_t count;
    int64_t capacity; /**< particles that each array has room for; fewer than 2^31 */
    /** Set by penna_migrate(): 0, unless some rank lacked room. It is then the capacity that this rank needs,
     *  which is never below its `count`. */
    int64_t needed;
    int64_t fields;       /**< arrays, up to PENNA_MAX_FIELDS, and the same on all ranks */
    void *const *arrays;  /**< the positions, and then any attributes, in the context's memory space */
    const int64_t *bytes; /**< of an item of each array; the same on all ranks */
    int64_t most_needed;  /**< set likewise: the largest `needed` of any rank */
} penna_particles;

/** Set-up. Positions have the @p type PENNA_F32 or PENNA_F64. The domain outlives the layout. */
PENNA_API penna_status penna_domain_create(const penna_layout *layout, penna_type type,
                                           const penna_domain_options *options, penna_domain **domain);

/** Set-up. Takes NULL. */
PENNA_API penna_status penna_domain_destroy(penna_domain *domain);

/** Query the rank that penna_migrate() would give a particle at that @p position. */
PENNA_API penna_status penna_domain_owner(const penna_domain *domain, const double position[3], int *rank);

/** Set-up. Waits for @p stream, moves each particle to the rank that it belongs to, however far, and updates
 *  `count`. Along a periodic axis, positions are first wrapped into the box. Arrivals take the places of
 *  those that left, and then follow the last; places that remain are filled from the end. So the order
 *  changes, but the same way in every run. If this fails no rank's particles have changed, unless a GPU or
 *  the context has failed.
 *  @return PENNA_NO_MEMORY if any rank lacks room, and PENNA_INVALID_ARGUMENT for a position that is not
 *  finite. */
PENNA_API penna_status penna_migrate(penna_domain *domain, penna_particles *particles, penna_stream stream);

/** Set-up. Waits for @p stream, and makes the @p list that sends each particle, and each of its periodic
 *  images, to every rank whose cells are within @p cutoff of it along all three axes. The particles are as
 *  penna_migrate() left them, and only their positions are needed. The list's arrays are the domain's: its
 *  next penna_list_ghosts() ends them, for whichever list. Set `shifts` to NULL for a plan that is not for
 *  positions. */
PENNA_API penna_status penna_list_ghosts(penna_domain *domain, const penna_particles *particles,
                                         double cutoff, penna_list *list, penna_stream stream);

/* ---- Reductions -------------------------------------------------------------------------------------- */

enum { PENNA_SUM = 0, PENNA_MIN = 1, PENNA_MAX = 2 };

/** Execution, though it waits for all ranks. Replaces each of @p count @p values, which are in the
 *  context's memory space, by its sum, minimum or maximum over the ranks. All get the same bits, in every
 *  run. A NaN on any rank gives NaN, integers wrap around, and complex numbers can only be summed.
 *  If the ranks disagree on @p count, @p type or @p op, all leave their values alone.
 *  On a GPU it only enqueues, and can be captured in a graph, unless no transport joins the nodes. */
PENNA_API penna_status penna_allreduce(penna_context *context, void *values, int64_t count, penna_type type,
                                       int op, penna_stream stream);

/** Axes, to be combined with `|`. */
enum { PENNA_OVER_X = 1, PENNA_OVER_Y = 2, PENNA_OVER_Z = 4 };

typedef struct {
    size_t size;
    int32_t over;     /**< the axes that are reduced, such as `PENNA_OVER_X | PENNA_OVER_Y`; all by default */
    int32_t op;       /**< PENNA_SUM, PENNA_MIN or PENNA_MAX */
    int32_t fields;   /**< the most that a call will pass; 1 by default */
    int32_t reserved; /**< must be 0 */
} penna_reduction_options;

/** Set-up. Plans to reduce the interior of arrays of PENNA_F32 or PENNA_F64 over some axes. */
PENNA_API penna_status penna_plan_reduction(const penna_layout *layout, penna_type type,
                                            const penna_reduction_options *options, penna_plan **plan);

/** Execution, which ends with penna_allreduce() and has its rules. Gives every rank all the @p results, in
 *  the context's memory space: for each field in turn, a double for each global index along the axes that are
 *  left, in the layout's memory order. Sums are made in doubles, in an order that depends on the layout
 *  alone. */
PENNA_API penna_status penna_reduce(penna_plan *plan, int fields, void *const arrays[], double *results,
                                    penna_stream stream);

/* ---- FFTs -------------------------------------------------------------------------------------------- */

/** What is done along an axis. Forward, the cosine and sine transforms are FFTW's REDFT00, 10, 01 and 11, and
 *  its RODFT likewise; backward, types 2 and 3 trade places. They take complex numbers part by part. */
enum {
    PENNA_FFT_FOURIER = 0, /**< forward is the sum of f exp(-ikx), and backward of f exp(+ikx) */
    PENNA_FFT_NONE = 1,    /**< nothing: the axis is a batch */
    PENNA_FFT_WHOLE = 2,   /**< nothing, and each rank's part of the spectrum holds all of this one axis */
    PENNA_FFT_COSINE_1 = 3,
    PENNA_FFT_COSINE_2 = 4,
    PENNA_FFT_COSINE_3 = 5,
    PENNA_FFT_COSINE_4 = 6,
    PENNA_FFT_SINE_1 = 7,
    PENNA_FFT_SINE_2 = 8,
    PENNA_FFT_SINE_3 = 9,
    PENNA_FFT_SINE_4 = 10
};

/** Which direction divides by N, the plan's `normalisation`. */
enum {
    PENNA_SCALE_NONE = 0, /**< neither: there and back multiplies by N */
    PENNA_SCALE_FORWARD = 1,
    PENNA_SCALE_BACKWARD = 2,
    PENNA_SCALE_UNITARY = 3 /**< both, by its square root */
};

/** The axis along which the spectrum of a real array keeps only the wavenumbers from 0 up. */
enum {
    PENNA_HALVE_FIRST = 0, /**< the lowest-numbered Fourier axis */
    PENNA_HALVE_X = 1,
    PENNA_HALVE_Y = 2,
    PENNA_HALVE_Z = 3
};

typedef struct {
    size_t size;
    const char *backend;        /**< as in penna_plan_options */
    int32_t fields;             /**< likewise */
    int32_t borrow_workspace;   /**< likewise */
    int32_t kind[3];            /**< one of PENNA_FFT_* */
    int32_t scaling;            /**< one of PENNA_SCALE_* */
    const penna_layout *output; /**< where the spectrum is to lie; NULL: wherever it is soonest */
    int64_t modes[3];           /**< that are kept along each transformed axis; all n by default */
    int32_t recipe;   /**< how its steps are laid out and fused, from penna_choice; by a rule if 0 */
    int32_t reserved; /**< must be 0 */
    int32_t halve;    /**< one of PENNA_HALVE_*, which names a Fourier axis; for PENNA_F32 and PENNA_F64 */
    /** Nonzero: the Fourier axis is open, not periodic. Its n cells are followed by n zeros, which are never
     *  sent, and the transform has length 2n. Backward computes only the n cells. */
    int32_t open[3];
    int32_t on_input_ranks; /**< nonzero: a rank whose input is empty gets no work, and no part of a spectrum
                                 that Penna places */
    /** Nonzero: an FFT may use its outputs as a second buffer, and so needs one pencil of workspace for a
     *  field, not two. Every output, either way, is then from penna_alloc() or registered with effect, is
     *  aligned to a complex number, and has `output_bytes` at least. Its halos and padding are overwritten
     *  too. Any work area of cuFFT's comes on top. */
    int32_t work_in_output;
    /** As in penna_plan_options. The transforms stay in double precision, and each exchange adds an error of
     *  up to 2^-24 of the whole array's 2-norm. What travels is partly transformed: it may be N times larger
     *  than the input, or N times smaller in a direction that scales, and must still be in a float's range.
     *  One infinity spoils the whole result. */
    penna_type wire;
    int32_t reserved2; /**< must be 0 */
} penna_fft_options;

typedef struct {
    size_t size;
    /** What there and back multiplies by, unscaled. It is the product, over the transformed axes, of n for
     *  Fourier (2n if it is open), 2(n - 1) for cosine 1, 2(n + 1) for sine 1, and 2n for the others. */
    double normalisation;
    penna_type spectrum_type;
    int32_t reserved;
    int64_t output_bytes; /**< that `work_in_output` needs of each output, on this rank; otherwise 0 */
} penna_fft_info;

/** Set-up. Plans both directions of an FFT of arrays in the layout @p input.
 *
 *  The spectrum has m cells along an axis, which is `modes` or else the transform's length. Forward computes
 *  only those, and backward takes the others to be zero. The spectrum of PENNA_F32 or PENNA_F64 is real if no
 *  axis is Fourier. Otherwise it is complex, and has m/2 + 1 cells along the halved axis. With no transformed
 *  axis, the plan copies. */
PENNA_API penna_status penna_plan_fft(const penna_layout *input, penna_type type,
                                      const penna_fft_options *options, penna_plan **plan);

/** Query. This and the next three take a product or a convolution plan too. */
PENNA_API penna_status penna_fft_query(const penna_plan *plan, penna_fft_info *info);

/** Query the layout of the spectrum. It is the plan's, and lasts as long. Unless the caller dictated it,
 *  it has the input's memory order, and no halos or padding. */
PENNA_API penna_status penna_fft_layout(const penna_plan *plan, const penna_layout **spectrum);

/** Query the wavenumbers of this rank's `extent[axis]` spectral cells along @p axis: index i of m has i
 *  up to m/2, and i - m beyond. Along an axis that is not Fourier, they are the global indices. */
PENNA_API penna_status penna_fft_wavenumbers(const penna_plan *plan, int axis, int64_t wavenumbers[]);

/** Query the Hermitian weights of the same cells: 2 where a mode of the halved axis also stands for its
 *  conjugate, and otherwise 1. A sum over the whole spectrum, as for an energy, weighs each stored mode by
 *  the product of its three. */
PENNA_API penna_status penna_fft_weights(const penna_plan *plan, int axis, double weights[]);

/** Execution. Transforms each `in[i]` into the spectrum `out[i]`, for i < @p fields, which is the same on
 *  all ranks. An output may be its own input, if large enough for both layouts; otherwise it overlaps no
 *  other array, and inputs, halos and padding are left as they were. */
PENNA_API penna_status penna_fft_forward(penna_plan *plan, int fields, void *const in[], void *const out[],
                                         penna_stream stream);

/** Execution. The way back, from spectra, under the same rules. For a real transform, the spectrum must
 *  be that of a real array; so where `modes` is even and less than n, wavenumber m/2 holds zeros. */
PENNA_API penna_status penna_fft_backward(penna_plan *plan, int fields, void *const in[], void *const out[],
                                          penna_stream stream);

/* ---- Products and convolutions ----------------------------------------------------------------------- */

/** Operations on a spectrum that need no code. Each has one input and one output. */
enum {
    PENNA_MULTIPLY = 1,      /**< by `arrays[0]`, which has the spectrum's layout and type */
    PENNA_MULTIPLY_REAL = 2, /**< likewise, by real numbers of its precision */
    /** By (ik)^order along each axis. Along a cosine or sine axis the order is even. An odd one gives 0 at
     *  the Nyquist wavenumber. */
    PENNA_DERIVATIVE = 3,
    PENNA_INVERSE_LAPLACIAN = 4 /**< by -1 / |k|^2, and by 0 where k is 0; no axis is open */
};

/** What is done at each point. PENNA_POINTWISE makes one in C and C++. Otherwise set `source` or
 *  `ready_made`. It is the same on all ranks, and is copied. */
typedef struct {
    size_t size;
    /** The body of a C function, as for PENNA_POINTWISE. Planning compiles it for a GPU. */
    const char *source;
    /** The same for the CPU. Without it, planning on the host compiles the source (PENNA_CC). */
    penna_point_function *function;
    penna_type type;    /**< of the values, if the operation is written for one */
    int32_t inputs;     /**< 1 by default */
    int32_t outputs;    /**< likewise */
    int32_t maxima;     /**< that it feeds, up to PENNA_MAX_REDUCTIONS */
    int32_t sums;       /**< likewise */
    int32_t ready_made; /**< one of the constants above, in a convolution */
    int32_t orders[3];  /**< of PENNA_DERIVATIVE */
    int32_t reserved;   /**< must be 0 */
    /** Of the box, for `k`: 2 pi by default, and pi between the walls of a cosine or sine axis. */
    double lengths[3];
} penna_pointwise;

/** What a call gives its operation, and gets from it. */
typedef struct {
    size_t size;
    double parameters[PENNA_MAX_PARAMETERS]; /**< a CUDA graph keeps those that it was captured with */
    void *arrays[PENNA_MAX_PARAMETERS];      /**< the solver's own, in the context's memory space */
    /** Where the maxima over all points of all ranks go, in that space, if the operation feeds any. The call
     *  then ends with penna_allreduce(), and has its rules. */
    double *maxima;
    double *sums; /**< likewise */
} penna_pointwise_arguments;

/** Set-up. Plans to take spectra backward, apply @p operation on the @p grid, and take its outputs forward,
 *  as the FFT of that @p type and those @p options would, and with that FFT's layout of the spectrum.
 *  `fields` counts sets of inputs and outputs, each treated alike; there are up to PENNA_MAX_FIELDS of
 *  either.
 *  @return PENNA_INVALID_ARGUMENT, with the compiler's message, if the source does not compile. */
PENNA_API penna_status penna_plan_product(const penna_layout *grid, penna_type type,
                                          const penna_pointwise *operation, const penna_fft_options *options,
                                          penna_plan **plan);

/** Execution. Sets the spectra @p out from the spectra @p in, set by set. They are aligned to their cells.
 *  `out[i]` may be `in[i]`; otherwise it overlaps no other array, and inputs, halos and padding are left as
 *  they were. @p arguments may be NULL. */
PENNA_API penna_status penna_product(penna_plan *plan, void *const in[], void *const out[],
                                     const penna_pointwise_arguments *arguments, penna_stream stream);

/** Set-up. As penna_plan_product(), but forward first, with @p operation on the spectrum. That is scaled as
 *  the FFT's would be, and the way back makes up the rest of 1 / N, so `out[0] = in[0]` changes nothing. For
 *  a real type, `modes` that drop any should be odd: m/2 has no conjugate, and comes back halved. */
PENNA_API penna_status penna_plan_convolution(const penna_layout *grid, penna_type type,
                                              const penna_pointwise *operation,
                                              const penna_fft_options *options, penna_plan **plan);

/** Execution. As penna_product(), from and to arrays in the grid's layout. */
PENNA_API penna_status penna_convolve(penna_plan *plan, void *const in[], void *const out[],
                                      const penna_pointwise_arguments *arguments, penna_stream stream);

/* ---- Tridiagonal systems ----------------------------------------------------------------------------- */

typedef struct {
    size_t size;
    const char *backend; /**< as in penna_plan_options */
    int32_t fields;      /**< likewise; all have the same coefficients */
    int32_t cyclic;      /**< nonzero: the first cell of a line and the last are neighbours */
} penna_tridiagonal_options;

/** Row i of each line is `lower[i] u[i - 1] + (diagonal[i] + shift) u[i] + upper[i] u[i + 1] = f[i]`. Unless
 *  the plan is cyclic, the first row's lower and the last row's upper are ignored. Each of the three is given
 *  in one of two ways, the same on all ranks that own cells. */
typedef struct {
    size_t size;
    /** Shared by all lines: `dims[axis]` numbers in host memory. A rank reads those of its own cells. */
    const double *lower;
    const double *diagonal;
    const double *upper;
    /** In full: an array in the plan's layout and memory space, of real numbers of its precision. */
    const void *lower_array;
    const void *diagonal_array;
    const void *upper_array;
    /** NULL, or a number in host memory for each line that this rank has cells of, in the layout's memory
     *  order, with no halos or padding. */
    const double *shifts;
} penna_coefficients;

/** Set-up. Plans to solve a tridiagonal system along each line of @p axis, however that is divided. The
 *  @p type is real or complex, and the coefficients are real. */
PENNA_API penna_status penna_plan_tridiagonal(const penna_layout *layout, penna_type type, int axis,
                                              const penna_tridiagonal_options *options, penna_plan **plan);

/** Set-up. Factorises the plan's systems, and keeps nothing of the caller's. No graph that captured the plan
 *  is launched again. It does not pivot, which is safe if they are diagonally dominant or definite.
 *  @return PENNA_INVALID_ARGUMENT if a pivot is zero to rounding, or not finite. The old factors then
 *  stay. */
PENNA_API penna_status penna_tridiagonal_factorise(penna_plan *plan, const penna_coefficients *coefficients);

/** Execution. Replaces f with u in the interior of each `arrays[i]`, for i < @p fields, which is the same on
 *  all ranks. The arrays do not overlap, and are aligned to their numbers. */
PENNA_API penna_status penna_tridiagonal(penna_plan *plan, int fields, void *const arrays[],
                                         penna_stream stream);

/* ---- Poisson's equation ------------------------------------------------------------------------------ */

/** The problem is `Laplacian(u) - lambda u = f`, in a box whose walls hold u or its derivative at 0. */
typedef struct {
    size_t size;
    const char *backend; /**< as in penna_plan_options */
    /** One of PENNA_SIDE_* at the low side of each axis, and at the high. An axis is periodic at both or
     *  neither. If any side is open then all are, and lambda is 0. */
    int32_t low[3];
    int32_t high[3];
    /** Zero: values lie at the centres of cells, so walls are PENNA_WALL_BETWEEN. Nonzero: they lie on nodes,
     *  and a Neumann wall is PENNA_WALL_ON_END, and a Dirichlet wall PENNA_WALL_ON_HALO. */
    int32_t on_nodes[3];
    /** Zero: the Laplacian is that of second-order differences. Nonzero: it is exact for every mode, but
     *  along a stretched axis; with open sides, the cells must then be cubes. */
    int32_t spectral;
    double lengths[3]; /**< from wall to wall, or of a period; by default the spacing is 1 */
    double lambda;     /**< 0, or more; one that is lost in the rounding of 1 / spacing^2 may be refused */
    /** For one axis at most, which is then *stretched*: the rising positions along it, in place of its
     * length. They run from wall to wall, or over a whole period: the n + 1 faces of its cells, or its nodes
     * with any that the array leaves out. */
    const double *coordinates[3];
    int64_t coordinate_counts[3];
    int32_t recipe;   /**< as in penna_fft_options; 1 transposes, in place of solving across ranks */
    int32_t reserved; /**< must be 0 */
} penna_poisson_options;

/** Set-up. Plans to solve for arrays of PENNA_F32 or PENNA_F64 in any @p layout. The options are copied. */
PENNA_API penna_status penna_plan_poisson(const penna_layout *layout, penna_type type,
                                          const penna_poisson_options *options, penna_plan **plan);

/** Set-up. Changes `lambda`, as an implicit step does with its length. No graph that captured the plan is
 *  launched again. */
PENNA_API penna_status penna_poisson_set_lambda(penna_plan *plan, double lambda);

/** Execution. Sets the interior of `out[0]` to u, for the f in `in[0]`; @p fields is 1. They are one array or
 *  do not overlap, and are aligned to their numbers. Halos and padding are left as they were. With lambda 0,
 *  and no Dirichlet or open side, there is a solution only if the mean of f is 0. So that mean is taken from
 *  f, and u gets the mean 0. Both weigh each cell by its volume. */
PENNA_API penna_status penna_poisson(penna_plan *plan, int fields, void *const in[], void *const out[],
                                     penna_stream stream);

/** Set-up. Waits for work in flight, and gives every rank the @p mean that the plan's latest call took from
 *  f, or 0 if it took none. */
PENNA_API penna_status penna_poisson_mean(penna_plan *plan, double *mean);

/* ---- Files ------------------------------------------------------------------------------------------- */

/** An HDF5 file of arrays, each stored as [z][y][x], of rows such as particles', and of attributes. It does
 *  not depend on the layout or the ranks that wrote it. A name may have groups, as in "flow/u". Every call is
 *  set-up, and one that takes an array first waits for all work on the device. */
typedef struct penna_file penna_file;

typedef struct {
    size_t size;
    int32_t serial; /**< nonzero: only rank 0 touches the file; with a serial HDF5 it alone writes anyway */
    int32_t compression; /**< from 1, the fastest, to 9; rank 0 then does all the writing */
    int32_t no_xdmf;     /**< nonzero: write no XDMF file beside it */
    int32_t reserved;    /**< must be 0 */
    double origin[3];    /**< of the first cell, for the XDMF file */
    double spacing[3];   /**< between cells, likewise; 1 by default */
    /** Nonzero: not HDF5 but bare numbers, x fastest. Each call reads or writes where the last one ended, or
     *  at penna_file_seek()'s offset, and names serve only messages and the XDMF file. */
    int32_t raw;
    /** Nonzero: a call that writes an array returns once it is copied aside, and threads write it. Closing
     *  waits for them, and reports any failure. Not with `compression`. */
    int32_t background;
    int64_t background_bytes; /**< that a rank keeps aside before it waits for the disk; 1 GiB by default */
    /** The path of an XDMF file for the whole run. Closing adds this file to it, at its attribute "time". */
    const char *series;
} penna_file_options;

/** The most axes that a dataset can have. */
enum { PENNA_MAX_DATASET_AXES = 8 };

typedef struct {
    size_t size;
    int64_t dims[3]; /**< 0 if it has more than three axes, and those of length 1 do not make up for it */
    penna_type type; /**< the smallest that holds its values exactly */
    int32_t reserved;
    int64_t axes;                          /**< as it is stored */
    int64_t shape[PENNA_MAX_DATASET_AXES]; /**< their lengths, the slowest first, as h5dump lists them */
} penna_dataset_info;

/** The cells that a call takes: of the field if it writes, and of the dataset if it reads. */
typedef struct {
    size_t size;
    int64_t start[3];
    int64_t count[3]; /**< as many as there are, by default; in reading, it must come to the layout's dims */
    int64_t step[3];  /**< every so many; 1 by default */
    /** In the file: PENNA_F32 for an array of PENNA_F64, or PENNA_C64 for one of PENNA_C128. In reading, only
     *  a raw file needs it. By default it is the array's. */
    penna_type stored;

    /* These are for reading. */
    int32_t convert;     /**< nonzero: the dataset's type may be wider than the array's, or an integer */
    int32_t keep_packed; /**< nonzero: netCDF's scale factor, offset and missing values are not applied */
    int32_t outer_axes;  /**< the dataset's slowest, such as time, that are not x, y or z */
    int32_t inner_axes;  /**< its fastest that are not, such as components */
    int32_t reserved;    /**< must be 0 */
    int64_t
        index[PENNA_MAX_DATASET_AXES]; /**< along each outer and then each inner axis, the slowest first */
} penna_dataset_options;

/** Set-up. Begins a file for writing. Whatever is at @p path stays until penna_file_close() succeeds.
 *  @return PENNA_UNSUPPORTED if it is not raw, and Penna was built without HDF5. */
PENNA_API penna_status penna_file_create(penna_context *context, const char *path,
                                         const penna_file_options *options, penna_file **file);

/** Set-up. Opens a file for reading, whichever tool wrote it. Of the options, `serial` and `raw` matter. */
PENNA_API penna_status penna_file_open(penna_context *context, const char *path,
                                       const penna_file_options *options, penna_file **file);

/** Set-up. Releases the file. One that was being written goes to the disk and takes its place at its path,
 *  unless that, or any write to it, has failed. A call that was only refused, for its arguments, does not
 *  count, unless the old file has that dataset and the new one would lack it. Takes NULL. */
PENNA_API penna_status penna_file_close(penna_file *file);

/** Set-up. Releases the file, and drops what was written, as penna_context_destroy() does. Takes NULL. */
PENNA_API penna_status penna_file_discard(penna_file *file);

/** Set-up. Writes the interior of each rank's @p array as one dataset, under a name that is new. */
PENNA_API penna_status penna_file_write(penna_file *file, const char *name, const penna_layout *layout,
                                        penna_type type, const void *array);

/** Set-up. Fills the interior of each rank's @p array. The dataset has the layout's dims, and @p type or a
 *  narrower one of its kind. If it is missing or does not fit, the array is left as it was. Another tool's
 *  dataset may have further axes of length 1, and for a complex @p type a last one of 2; into a real @p type
 *  it is unpacked as netCDF says, with NaN where a value is missing. */
PENNA_API penna_status penna_file_read(penna_file *file, const char *name, const penna_layout *layout,
                                       penna_type type, void *array);

/** Set-up. As penna_file_write(), for a plane, a box or every n-th cell, or in single precision. */
PENNA_API penna_status penna_file_write_part(penna_file *file, const char *name, const penna_layout *layout,
                                             penna_type type, const void *array,
                                             const penna_dataset_options *options);

/** Set-up. As penna_file_read(), from a part of a dataset, or one of another type. A value that @p type
 *  cannot hold is an error. */
PENNA_API penna_status penna_file_read_part(penna_file *file, const char *name, const penna_layout *layout,
                                            penna_type type, void *array,
                                            const penna_dataset_options *options);

/** Set-up. Writes a dataset of one axis: each rank's @p count rows, which may be none, in the order of rank.
 *  They lie in the context's memory space. The options give no `start`, `count` or `step`. */
PENNA_API penna_status penna_file_write_rows(penna_file *file, const char *name, penna_type type,
                                             int64_t count, const void *rows,
                                             const penna_dataset_options *options);

/** Set-up. Reads @p count rows from the @p first on. Each rank takes any that it likes, or none. In a raw
 *  file, the dataset ends with the last row that any rank takes. */
PENNA_API penna_status penna_file_read_rows(penna_file *file, const char *name, penna_type type,
                                            int64_t first, int64_t count, void *rows,
                                            const penna_dataset_options *options);

/** Set-up. Has the next call on a raw file read or write so many bytes from its start. */
PENNA_API penna_status penna_file_seek(penna_file *file, int64_t offset);

/** Set-up. Gives the XDMF file rank 0's @p count coordinates along an @p axis, in host memory, for the fields
 *  that have so many cells there. An HDF5 file also gets them as a dataset, such as "coordinates/x". */
PENNA_API penna_status penna_file_write_coordinates(penna_file *file, int axis, int64_t count,
                                                    const double values[]);

/** Set-up. Describes a dataset of a file that is being read. */
PENNA_API penna_status penna_file_inspect(penna_file *file, const char *name, penna_dataset_info *info);

/** Set-up. Writes rank 0's one number at @p value, in host memory, as an attribute of the file. With a name
 *  such as "u/time", it is of that dataset or group. */
PENNA_API penna_status penna_file_write_attribute(penna_file *file, const char *name, penna_type type,
                                                  const void *value);

/** Set-up. Reads one on every rank: from the attribute, or else the dataset, of that name. It takes any
 *  number that @p type can hold, even one that is stored as text. */
PENNA_API penna_status penna_file_read_attribute(penna_file *file, const char *name, penna_type type,
                                                 void *value);

/** Set-up. As penna_file_write_attribute(), for @p count numbers, of up to 60,000 bytes in all. */
PENNA_API penna_status penna_file_write_numbers(penna_file *file, const char *name, penna_type type,
                                                int64_t count, const void *values);

/** Set-up. As penna_file_read_attribute(), for up to @p capacity numbers; a raw file gives just so many. Sets
 *  @p count to how many there are, and does only that if @p values is NULL. With no @p count, they must fill
 *  the capacity. */
PENNA_API penna_status penna_file_read_numbers(penna_file *file, const char *name, penna_type type,
                                               int64_t capacity, void *values, int64_t *count);

/** Set-up. Writes rank 0's UTF-8 @p text, of up to 60,000 bytes, as an attribute. */
PENNA_API penna_status penna_file_write_text(penna_file *file, const char *name, const char *text);

/** Set-up. Reads one on every rank, into @p capacity bytes that must hold its closing NUL too. Sets
 *  @p length, if given, to its bytes without that, and does only that if @p text is NULL. */
PENNA_API penna_status penna_file_read_text(penna_file *file, const char *name, int64_t capacity, char *text,
                                            int64_t *length);

/* ---- Tuning ------------------------------------------------------------------------------------------ */

enum {
    PENNA_OPERATION_TRANSPOSE = 0,
    PENNA_OPERATION_HALO = 1,
    PENNA_OPERATION_FFT = 2,
    PENNA_OPERATION_PRODUCT = 3,
    PENNA_OPERATION_CONVOLUTION = 4,
    PENNA_OPERATION_POISSON = 5
};

/** Where a solver's arrays come from. */
enum {
    PENNA_ARRAYS_HEAP = 0,       /**< penna_alloc() */
    PENNA_ARRAYS_REGISTERED = 1, /**< its own allocator, and then penna_register() */
    PENNA_ARRAYS_PLAIN = 2       /**< its own allocator */
};

/** The most operations that a workload can have. */
enum { PENNA_MAX_OPERATIONS = 32 };

/** One plan that the solver will make, on the pencils of a grid that is yet to be chosen. Of the pointers to
 *  plan options, only that of its kind may be set: `fft` for a product or a convolution. These, and a Poisson
 *  plan, count as an FFT in all that follows. A backend that is named there is kept, and so is a recipe other
 *  than 0. The `wire` is always as given. */
typedef struct {
    size_t size;
    int32_t kind; /**< one of PENNA_OPERATION_* */
    penna_type type;
    int32_t from; /**< the pencil of the input, or of the arrays whose halos are filled */
    int32_t to;   /**< the pencil of a transpose's output; of an FFT's spectrum, if `to_layout` is set */
    const penna_layout_options *from_layout;
    const penna_layout_options *to_layout;
    const penna_plan_options *transpose;
    const penna_halo_options *halo;
    const penna_fft_options *fft; /**< its `output` is NULL */
    const char *backends;         /**< for this operation, in place of the tuning options' list */
    double weight;                /**< the solver's calls of the plan in a step; 1 by default */
    int32_t arrays;               /**< one of PENNA_ARRAYS_* */
    int32_t in_place; /**< nonzero: the outputs are the inputs; a transpose's options can say so too */
    /** Required for a product or a convolution, and NULL otherwise. It is compiled, but never called. */
    const penna_pointwise *pointwise;
    const penna_poisson_options *poisson;
} penna_operation;

typedef struct {
    size_t size;
    const penna_grid_options *grid;    /**< required. Ranks and splits that it gives are kept */
    const penna_operation *operations; /**< required */
    int32_t count;                     /**< of operations, from 1 to PENNA_MAX_OPERATIONS */
    int32_t reserved;                  /**< must be 0 */
} penna_workload;

/** What became of a candidate. */
enum {
    PENNA_CANDIDATE_TIMED = 0,   /**< checked, and timed in full */
    PENNA_CANDIDATE_DROPPED = 1, /**< checked, and too slow to be worth all of them */
    PENNA_CANDIDATE_SKIPPED = 2, /**< not run: it cannot win, does not fit, or time ran out */
    PENNA_CANDIDATE_FAILED = 3   /**< it could not be set up, or gave a wrong answer */
};

/** One backend and recipe for one operation on one process grid. The strings last until the callback
 *  returns. */
typedef struct {
    size_t size;
    int32_t ranks[2];
    int32_t rank_order;
    int32_t operation; /**< its index in the workload */
    const char *backend;
    const char *reason;      /**< why it was not TIMED, or "" */
    int32_t outcome;         /**< one of PENNA_CANDIDATE_* */
    int32_t trials;          /**< that were timed */
    double seconds;          /**< a call: the trials' median, each taken on its slowest rank */
    double spread;           /**< half the distance between their quartiles, over that median */
    int64_t heap_bytes;      /**< as in penna_choice, for this plan alone; 0 if it was never sized */
    int64_t workspace_bytes; /**< likewise */
    int32_t recipe;          /**< of an FFT; 0 for other operations */
    int32_t reserved;        /**< is 0 */
} penna_candidate;

/** Where a member is zero, the setting named beside it is read from the environment. All but the last
 *  three are the same on all ranks. */
typedef struct {
    size_t size;
    int32_t rows[2];         /**< the fewest and the most in the process grid (PENNA_TUNE_ROWS) */
    int32_t columns[2];      /**< likewise (PENNA_TUNE_COLUMNS) */
    int32_t even_splits;     /**< nonzero: only grids that divide every axis evenly (PENNA_TUNE_EVEN) */
    int32_t keep_rank_order; /**< nonzero: only the grid options' rank order */
    int32_t trials;          /**< timings of one that may win, up to 1000 (PENNA_TUNE_TRIALS) */
    int32_t exhaustive;      /**< nonzero: drop nothing for being slow, and leave the cache alone */
    double seconds;          /**< after this long, settle for the best so far (PENNA_TUNE_SECONDS) */
    const char *backends;    /**< "pgas,nccl", or "^nccl" for all but those (PENNA_TUNE_BACKENDS) */
    const char *cache;       /**< the file that rank 0 keeps choices in, or "off" (PENNA_TUNE_CACHE) */
    /** Told of each candidate, on the ranks that set it. It makes no set-up or execution call. */
    void (*report)(const penna_candidate *candidate, void *data);
    void *data;
} penna_tune_options;

/** The same on all ranks. Sizes are of one rank, for a context that holds these plans and no others,
 *  and they count a workspace that is borrowed too. */
typedef struct {
    size_t size;
    int32_t ranks[2];        /**< for penna_grid_options */
    int32_t rank_order;      /**< likewise */
    int32_t cached;          /**< nonzero: it comes from the cache, and nothing was run */
    double seconds;          /**< a step: the sum of each operation's weight times its time */
    int64_t heap_bytes;      /**< what the plans add to `heap_used`; the solver's arrays come on top */
    int64_t workspace_bytes; /**< what they take outside the heap */
    /** For each operation's plan options. The strings are static. */
    const char *backends[PENNA_MAX_OPERATIONS];
    int32_t recipes[PENNA_MAX_OPERATIONS]; /**< for each FFT's options; 0 for other operations */
    /** A call of each operation, as it counts in `seconds`; 0 if `cached`. A candidate that was timed again
     *  may count with another time than `report` was told. */
    double operation_seconds[PENNA_MAX_OPERATIONS];
} penna_choice;

/** Set-up. Finds the process grid, a backend for each operation and a recipe for each FFT, that make
 *  @p workload fastest. It runs them on arrays of its own, one operation at a time, and gives all that memory
 *  back. Grids that leave a pencil empty are tried only if all do. It fails only for a wrong argument, a
 *  failed context, or when no candidate can run; the message then gives the reason, such as the heap limit
 *  that would do. */
PENNA_API penna_status penna_tune(penna_context *context, const penna_workload *workload,
                                  const penna_tune_options *options, penna_choice *choice);

/** Set-up. Gives @p plan the backend that is fastest on such @p arrays, one of PENNA_ARRAYS_*, and chooses
 *  afresh which of an FFT's steps are fused; its layouts and kernels stay. @p choice may be NULL, and its
 *  `ranks` are 0. The plan is not in flight, and no graph that captured it is launched again. One that
 *  borrows its workspace needs penna_plan_set_workspace() afterwards. If this fails, the plan keeps its
 *  backend and recipe, unless the context has failed or the plan's old workspace cannot be had again; its
 *  calls then say so. */
PENNA_API penna_status penna_plan_tune(penna_plan *plan, int arrays, const penna_tune_options *options,
                                       penna_choice *choice);

#ifdef __cplusplus
}
#endif

#endif
