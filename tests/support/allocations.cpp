#include "tests/support/allocations.h"

#include <cerrno>
#include <cstddef>
#include <utility>

namespace
{

thread_local long countdown = -1;
thread_local bool failed = false;

bool fails_now()
{
    const bool fails = countdown >= 0 && countdown-- == 0;

    failed |= fails;
    return fails;
}

} // namespace

void fail_allocation_after(long successes)
{
    countdown = successes;
}

bool allocation_failed()
{
    countdown = -1;
    return std::exchange(failed, false);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {
void *__real_calloc(size_t count, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? nullptr : __real_calloc(count, size);
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    return fails_now() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
}
}
// NOLINTEND(bugprone-reserved-identifier)
