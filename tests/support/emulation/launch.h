/* Follows the text of a kernel, and gives it the entry point that emulation.cpp calls. */
#pragma once

#include <cstring>
#include <ucontext.h>
#include <utility>

#ifdef PITCH
thread_local complex tile[COLUMNS * PITCH];
#endif

namespace
{

constexpr size_t stack_bytes = 48 << 10;

/* For GCC's own setjmp. swapcontext() makes a system call each time, and a sanitizer adds more. */
using jump_buffer = void *[5];

jump_buffer scheduler;
jump_buffer threads[BLOCK_THREADS];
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

__attribute__((noinline)) void jump(jump_buffer to)
{
    __builtin_longjmp(to, 1);
}

__attribute__((noinline)) void switch_between(jump_buffer from, jump_buffer to)
{
    if (__builtin_setjmp(from) == 0)
        jump(to);
}

/** One thread of every block. */
void run_thread()
{
    for (;; finished++) {
        __syncthreads();
        call(emulated_kernel);
    }
}

__attribute__((noinline)) void start_thread(char *stack)
{
    ucontext_t context;

    getcontext(&context);
    context.uc_stack = {stack, 0, stack_bytes};
    makecontext(&context, run_thread, 0);
    if (__builtin_setjmp(scheduler) == 0)
        setcontext(&context);
}

} // namespace

void __syncthreads()
{
    switch_between(threads[threadIdx.x], scheduler);
}

#undef entry

/** False if some threads of a block left while others waited at a barrier. Odd blocks run their threads in
 * the other order, so that a missing barrier shows whichever way the data goes. */
extern "C" bool entry(unsigned blocks, void *arguments[])
{
    static char stacks[BLOCK_THREADS * stack_bytes];

    parameters = arguments;
    gridDim.x = blocks;
    for (threadIdx.x = 0; threadIdx.x < BLOCK_THREADS; threadIdx.x++)
        start_thread(&stacks[threadIdx.x * stack_bytes]);
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
#ifdef PITCH
        std::memset(static_cast<void *>(tile), 0xff, sizeof tile); // NaN
#endif
        for (finished = 0; finished == 0;) {
            for (unsigned i = 0; i < BLOCK_THREADS; i++) {
                threadIdx.x = blockIdx.x % 2 == 0 ? i : BLOCK_THREADS - 1 - i;
                switch_between(scheduler, threads[threadIdx.x]);
            }
        }
        if (finished != BLOCK_THREADS)
            return false;
    }
    return true;
}
