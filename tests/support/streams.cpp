/* What a solver does on its own stream. On the host there is none. */
#include "tests/support/fixture.h"

#include <cstring>

#if PENNA_HAVE_CUDA
extern "C" {
#include "pgas/memory/cuda_calls.h"
}
#define CUDA(call) OK(pgas_cuda(call, #call))
#endif

void replay([[maybe_unused]] penna_stream stream, int times, const std::function<void(int)> &before,
            const std::function<void()> &work)
{
#if PENNA_HAVE_CUDA
    if (Fixture::only_enqueues()) {
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t replayed = nullptr;

        CUDA(cudaStreamBeginCapture(cudaStream_t(stream), cudaStreamCaptureModeGlobal));
        work();
        CUDA(cudaStreamEndCapture(cudaStream_t(stream), &graph));
        CUDA(cudaGraphInstantiate(&replayed, graph));
        for (int turn = 0; turn < times; turn++) {
            before(turn);
            CUDA(cudaGraphLaunch(replayed, cudaStream_t(stream)));
        }
        CUDA(cudaGraphExecDestroy(replayed));
        CUDA(cudaGraphDestroy(graph));
        return;
    }
#endif
    for (int turn = 0; turn < times; turn++) {
        before(turn);
        work();
    }
}

void copy_on([[maybe_unused]] penna_stream stream, void *to, const void *from, size_t bytes)
{
#if PENNA_HAVE_CUDA
    if (Fixture::on_gpu())
        return CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStream_t(stream)));
#endif
    std::memcpy(to, from, bytes);
}
