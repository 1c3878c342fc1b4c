/* The linker sends the library's allocations through here, so that a test can count them, or make one fail.
 */
#pragma once

#include <cstdint>

enum class Allocator { libc, cuda };

/** Makes the @p allocator fail once, after so many @p successes. */
void fail_allocation_after(long successes, Allocator allocator = Allocator::libc);

/** Stops that, and says whether one did fail. */
bool allocation_failed();

/** Of device and pinned memory, less those that have been freed. */
int64_t cuda_allocations();
