/* What only a GPU has. cudecomp.h is what brings in the CUDA runtime here. */
#include "tests/cudecomp/fixture.h"

namespace
{

#define CUDA_OK(call) EXPECT_EQ(call, cudaSuccess)

class Gpu : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (handle && !the_machine().is_gpu)
            GTEST_SKIP() << "there is no GPU";
    }
};

TEST_F(Gpu, ManagedMemory)
{
    cudecompGridDesc_t grid = describe();
    Side in;
    Side out = {{1, 1, 1}};

    CUDA_OK(cudaMallocManaged(&in.memory, 1 << 16));
    CUDA_OK(cudaMallocManaged(&out.memory, 1 << 16));
    expect_right(grid, Transpose{0, CUDECOMP_DOUBLE, in, out});
    expect_right(grid, Update{1, 0, CUDECOMP_DOUBLE, out});
    CUDA_OK(cudaFree(in.memory));
    CUDA_OK(cudaFree(out.memory));
}

/* A call that waited for the device could not be captured. */
TEST_F(Gpu, ARepeatedCallOnlyEnqueuesAndAFirstOneRefusesCapture)
{
    const auto numbered = [](const Cell &cell) { return label_of(cell.index); };
    auto *const stream = cudaStream_t(the_machine().stream);
    cudecompGridDesc_t grid = describe();
    const Words expected = labelled(pencil(grid, 1), CUDECOMP_DOUBLE, numbered);
    const Array input(labelled(pencil(grid, 0), CUDECOMP_DOUBLE, numbered));
    const Array output(Words(expected.size()));
    const auto transpose = [&](cudecompDataType_t dtype) {
        return cudecompTransposeXToY(handle, grid, input.data(), output.data(), input.data(), dtype, nullptr,
                                     nullptr, nullptr, nullptr, stream);
    };
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;

    expect_right(grid, Transpose{});
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    OK(transpose(CUDECOMP_DOUBLE));
    FAILS(NOT_SUPPORTED, transpose(CUDECOMP_FLOAT), "a graph is being captured");
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    EXPECT_TRUE(output.read() == Words(expected.size()));
    CUDA_OK(cudaGraphInstantiate(&ready, graph, 0));
    CUDA_OK(cudaGraphLaunch(ready, stream));
    EXPECT_TRUE(output.read() == expected);
    CUDA_OK(cudaGraphExecDestroy(ready));
    CUDA_OK(cudaGraphDestroy(graph));
}

} // namespace
