/* Follows the text of a kernel, and gives it the entry point that emulation.cpp calls. */
#pragma once

#include <cstring>
#include <ucontext.h>
#include <utility>
#include <vector>

#ifdef PITCH
thread_local complex tile[COLUMNS * PITCH];
#endif

namespace
{

constexpr size_t stack_bytes = 48 << 10;

ucontext_t scheduler;
ucontext_t threads[BLOCK_THREADS];
unsigned finished;
void **parameters;

template <typename... Parameters, size_t... Index>
void call(void (*kernel)(Parameters...), std::index_sequence<Index...>)
{
    kernel(*static_cast<Parameters *>(parameters[Index])...);
}

template <typename... Parameters>
void call(void (*kernel)(Parameters...))
{
    call(kernel, std::index_sequence_for<Parameters...>());
}

void run_thread()
{
    call(emulated_kernel);
    finished++;
}

} // namespace

void __syncthreads()
{
    swapcontext(&threads[threadIdx.x], &scheduler);
}

#undef entry

/** False if some threads of a block left while others waited at a barrier. Odd blocks run their threads in
 * the other order, so that a missing barrier shows whichever way the data goes. */
extern "C" bool entry(unsigned blocks, void *arguments[])
{
    std::vector<char> stacks(BLOCK_THREADS * stack_bytes);

    parameters = arguments;
    gridDim.x = blocks;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
#ifdef PITCH
        std::memset(static_cast<void *>(tile), 0xff, sizeof tile); // NaN
#endif
        for (unsigned i = 0; i < BLOCK_THREADS; i++) {
            getcontext(&threads[i]);
            threads[i].uc_stack = {&stacks[i * stack_bytes], 0, stack_bytes};
            threads[i].uc_link = &scheduler;
            makecontext(&threads[i], run_thread, 0);
        }
        for (finished = 0; finished == 0;) {
            for (unsigned i = 0; i < BLOCK_THREADS; i++) {
                threadIdx.x = blockIdx.x % 2 == 0 ? i : BLOCK_THREADS - 1 - i;
                swapcontext(&scheduler, &threads[threadIdx.x]);
            }
        }
        if (finished != BLOCK_THREADS)
            return false;
    }
    return true;
}
