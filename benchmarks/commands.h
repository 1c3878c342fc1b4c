/* penna-bench's commands. Each returns whether the answers were right, or there were none to check. */
#ifndef BENCHMARKS_COMMANDS_H
#define BENCHMARKS_COMMANDS_H

#include "benchmarks/bench.h"

bool bench_fft(const struct bench *bench, const char *backend);
bool bench_convolution(const struct bench *bench, const char *backend);
bool bench_poisson(const struct bench *bench, const char *backend);
bool bench_tridiagonal(const struct bench *bench, const char *backend);
bool bench_transpose(const struct bench *bench, const char *backend);
bool bench_pcie(const struct bench *bench, const char *backend);
bool bench_halo(const struct bench *bench, const char *backend);
bool bench_stencil(const struct bench *bench, const char *backend);
bool bench_scatter(const struct bench *bench, const char *backend);
bool bench_migrate(const struct bench *bench, const char *backend);
/** Its @p backend is a list of those to choose from. */
bool bench_tune(const struct bench *bench, const char *backend);
bool bench_pgas(const struct bench *bench, const char *backend);
bool bench_file(const struct bench *bench, const char *backend);
bool bench_info(const struct bench *bench, const char *backend);

/** This one makes its own contexts, and returns only if no route failed. */
void bench_check(const struct bench *bench);

/** This one has no context, and MPI is not running. */
void bench_plan(struct bench *bench);

#endif
