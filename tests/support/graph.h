/* Work that has been captured from a CUDA stream. */
#pragma once

#include "tests/support/fixture.h"

extern "C" {
#include "pgas/memory/cuda_calls.h"
}

class Graph
{
public:
    Graph(penna_stream stream, const std::function<void()> &work) : stream(cudaStream_t(stream))
    {
        OK(pgas_cuda(cudaStreamBeginCapture(this->stream, cudaStreamCaptureModeGlobal),
                     "beginning a capture"));
        work();
        OK(pgas_cuda(cudaStreamEndCapture(this->stream, &graph), "ending a capture"));
        OK(pgas_cuda(cudaGraphInstantiate(&executable, graph), "cudaGraphInstantiate"));
    }

    Graph(const Graph &) = delete;
    Graph &operator=(const Graph &) = delete;

    ~Graph()
    {
        EXPECT_EQ(cudaGraphExecDestroy(executable), cudaSuccess);
        EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
    }

    void launch() const { OK(pgas_cuda(cudaGraphLaunch(executable, stream), "cudaGraphLaunch")); }

private:
    cudaStream_t stream;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
};
