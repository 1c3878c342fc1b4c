/* This process's use of system resources. */
#pragma once

#include <cstdint>

int64_t open_descriptors();
int64_t heap_mappings();
int64_t resident_bytes();
