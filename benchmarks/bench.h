/* One run of penna-bench: its context and grid, and how it ends when something fails. */
#ifndef BENCHMARKS_BENCH_H
#define BENCHMARKS_BENCH_H

#include "benchmarks/arguments.h"
#include "benchmarks/machine.h"
#include "benchmarks/timing.h"

enum { EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_FAILED = 3 };

struct bench {
    struct arguments arguments;
    const struct machine *machine;
    int memory; /* one of PENNA_MEMORY_* */
    penna_stream stream;
    penna_context *context;
    penna_grid *grid;
    penna_grid_info grid_info;
    penna_type type;
    penna_type wire; /* for the plans' options */
    size_t element;
    int fields;
    int rank;
    int threads; /* of this rank on the host, or 0 on a GPU */
};

/** Opens the context. */
void bench_open(struct bench *bench);

/** Sets the type, the wire and the fields from the arguments. */
void bench_settle_elements(struct bench *bench, int default_type);

/** Whether doubles travel as floats. */
static inline bool bench_narrows(const struct bench *bench)
{
    return bench->wire == PENNA_F32 && (bench->type == PENNA_F64 || bench->type == PENNA_C128);
}

penna_grid_options bench_grid_options(const struct bench *bench);

/** Settles the elements, and makes the grid. */
void bench_make_grid(struct bench *bench, int default_type);

/** A grid's pencils in the order that the arguments ask for, with a halo of @p width. */
penna_layout_options bench_layout_options(const struct bench *bench, int axis, int64_t width);
penna_layout *bench_pencil(const struct bench *bench, penna_grid *grid, int axis, int64_t width);

penna_layout_info bench_layout_info(const penna_layout *layout);

/** With --open, every axis is, unless it has one cell: that would change the cost and not the answer. */
bool bench_is_open(const struct bench *bench, int axis);

/** The cells along an axis, or twice as many if it is open. */
int64_t bench_transform_length(const struct bench *bench, int axis);

/** Collective. Ends the program if a run has failed. */
void bench_time(const struct bench *bench, struct timed_run runs[], int count);

/** Whether @p holds on every rank. */
bool everywhere(bool holds);

/** Collective. Says why once, and ends the program. */
__attribute__((format(printf, 2, 3))) _Noreturn void bench_exit(int code, const char *format, ...);

/** The same, for a failure that the other ranks may know nothing of. */
__attribute__((format(printf, 1, 2))) _Noreturn void bench_abort(const char *format, ...);

/** Ends the program if a set-up call has failed. */
void set_up(penna_status status);

/** Whether to go on after planning. With `--backend all`, one that cannot run is passed over with a word. */
bool planned(const struct bench *bench, const char *backend, penna_status status);

/** Ends the program if any other call has. */
void must(penna_status status);

/** Collective. Whether each node has the @p bytes that its ranks ask for. Linux grants more than it has. */
bool host_has_room(double bytes);

/** Collective. Ends the program unless it has. */
void must_have_room(double bytes);

/** Ends the program unless the type is real. */
void must_be_real(const struct bench *bench);

/** Zeroed host memory. */
void *must_allocate(size_t count, size_t size);

#endif
