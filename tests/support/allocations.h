/* The linker sends the library's host allocations through here, so that a test can make one fail. */
#pragma once

/** Makes the allocation after the next @p successes fail. */
void fail_allocation_after(long successes);

/** Stops that, and says whether one did fail. */
bool allocation_failed();
