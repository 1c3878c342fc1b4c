#ifndef BENCHMARKS_BASELINE_HDF5_H
#define BENCHMARKS_BASELINE_HDF5_H

#include <stdbool.h>
#include <stddef.h>

/** One process writes one buffer as a file's only dataset, and waits until that is on the disk. */
bool write_plain_hdf5(const char *path, const void *bytes, size_t count);

#endif
