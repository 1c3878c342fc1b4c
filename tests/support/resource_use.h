/* This process's use of system resources. */
#pragma once

#include <cstdint>

/** But for those of FFTW's private copies, which stay from its first use to the end of the process. */
int64_t open_descriptors();
int64_t heap_mappings();
int64_t resident_bytes();
