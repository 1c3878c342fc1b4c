/* What only a GPU has: graphs, overlap, and kinds of pointer. */
#include "tests/support/shapes.h"

#include <cuda/ptx>

#define CUDA(call) ASSERT_EQ(call, cudaSuccess)

namespace
{

class Gpu : public Fixture
{
protected:
    const penna_layout *from = nullptr;
    const penna_layout *to = nullptr;
    size_t bytes = 0;

    void make_layouts()
    {
        penna_grid *made = grid({24, 24, 24}, squarest());

        from = pencil(made, PENNA_X);
        to = pencil(made, PENNA_Z);
        bytes = 16 * size_t(info_of(from).count);
    }

    cudaStream_t stream() const { return static_cast<cudaStream_t>(streams[0]); }
};

LABELLED_TEST_P(Gpu, AGraphReplaysEvenAfterTheWorkspaceGrows, "internode")
{
    make_layouts();
    penna_plan *there = transpose(from, to, PENNA_C128);
    penna_plan *back = transpose(to, from, PENNA_C128, plan_options(1, true));
    const Array in(*this, Kind::heap, bytes);
    const Array out(*this, Kind::plain, bytes);
    void *const arrays[] = {in.data(), out.data()};
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;

    CUDA(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    const penna_status status = penna_transpose(there, 1, &arrays[0], &arrays[1], stream());
    if (status == PENNA_OK) {
        OK(penna_transpose_start(back, 1, &arrays[1], &arrays[1], stream()));
        OK(penna_transpose_finish(back, stream()));
    }
    CUDA(cudaStreamEndCapture(stream(), &graph));
    if (only_enqueues()) {
        OK(status);
        CUDA(cudaGraphInstantiate(&replay, graph));
        transpose(to, from, PENNA_C128, plan_options(64, true));
    } else {
        EXPECT_ALL_FAIL(penna_context_synchronize(context, stream()), PENNA_UNSUPPORTED,
                        "cannot be captured");
    }
    for (int turn = 0; turn < 10 && replay != nullptr; turn++) {
        in.write(numbered(info_of(from), 16, turn));
        delay(turn);
        CUDA(cudaGraphLaunch(replay, stream()));
        EXPECT_TRUE(same_bytes(out.read(), in.read()));
        OK(penna_transpose(there, 1, &arrays[0], &arrays[1], stream()));
        EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 16, turn)));
    }
    if (replay != nullptr)
        cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
}

/** Waits, for ten seconds at most, until somebody else changes a word from its poison. */
__global__ void watch(const volatile uint32_t *word, uint32_t *seen)
{
    const uint64_t since = cuda::ptx::get_sreg_globaltimer();

    while (*word == 0x01010101U * poison && cuda::ptx::get_sreg_globaltimer() - since < 10000000000)
        ;
    *seen = *word;
}

LABELLED_TEST_P(Gpu, AHaloArrivesWhileTheSolversKernelRuns, "internode")
{
    if (!only_enqueues())
        GTEST_SKIP() << "this backend moves cells only inside a Penna call";
    const penna_layout *layout = pencil(grid({12, 12, 12}, {1, ranks}), PENNA_X, with_halo({0, 0, 1}));
    const penna_layout_info info = info_of(layout);
    penna_plan *plan = halo(layout, PENNA_F32, halo_options());
    const Array array(*this, Kind::heap, 4 * size_t(info.count));
    const Array seen(*this, Kind::plain, 4);
    void *const data = array.data();
    cudaFuncAttributes loaded;
    Bytes expected(4);

    CUDA(cudaFuncGetAttributes(&loaded, watch));
    array.write(numbered(info, 4, 1));
    OK(penna_halo_start(plan, 1, &data, stream()));
    watch<<<1, 1, 0, stream()>>>(static_cast<uint32_t *>(data), static_cast<uint32_t *>(seen.data()));
    CUDA(cudaStreamSynchronize(stream()));
    OK(penna_halo_finish(plan, stream()));
    number_cell(info.dims, {0, 0, (info.start[2] + 11) % 12}, 1, 4, expected.data());
    EXPECT_EQ(seen.read(), expected);
}

LABELLED_TEST_P(Gpu, AHaloUpdateIsOneLaunch, "internode")
{
    if (!is_pgas())
        GTEST_SKIP() << "this backend packs and unpacks apart";
    const Setting levels("PENNA_TWO_LEVELS", "never"); /* which are three exchanges */
    reopen({sizeof(penna_context_options)});
    const penna_layout *layout = pencil(grid({12, 12, 12}, squarest()), PENNA_X, with_halo({1, 1, 1}));
    penna_plan *plan = halo(layout, PENNA_F64, halo_options(2));

    for (const Kind kind : {Kind::heap, Kind::plain}) {
        const Array first(*this, kind, 8 * size_t(info_of(layout).count));
        const Array second(*this, kind, 8 * size_t(info_of(layout).count));
        void *const arrays[] = {first.data(), second.data()};
        cudaGraph_t graph = nullptr;
        size_t nodes = 0;

        CUDA(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
        OK(penna_halo(plan, 2, arrays, stream()));
        CUDA(cudaStreamEndCapture(stream(), &graph));
        CUDA(cudaGraphGetNodes(graph, nullptr, &nodes));
        CUDA(cudaGraphDestroy(graph));
        EXPECT_EQ(nodes, 1U);
    }
}

TEST_P(Gpu, PooledManagedAndPinnedArraysAreStaged)
{
    make_layouts();
    penna_plan *plan = transpose(from, to, PENNA_C128);
    const Array in(*this, Kind::heap, bytes);
    void *const source = in.data();
    std::array<void *, 3> outputs{};
    Bytes found(bytes);

    in.write(numbered(info_of(from), 16, 1));
    CUDA(cudaMallocAsync(outputs.data(), bytes, stream()));
    CUDA(cudaMallocManaged(&outputs[1], bytes));
    CUDA(cudaMallocHost(&outputs[2], bytes));
    CUDA(cudaStreamSynchronize(stream()));
    for (void *out : outputs) {
        OK(penna_register(context, out, bytes));
        OK(penna_transpose(plan, 1, &source, &out, stream()));
        EXPECT_TRUE(ranks == 1 || info_of(plan).route != PENNA_ROUTE_DIRECT);
        OK(penna_unregister(context, out));
        OK(pgas_transfer(&device, found.data(), out, bytes));
        EXPECT_TRUE(same_bytes(found, numbered(info_of(to), 16, 1)));
    }
    CUDA(cudaFree(outputs[0]));
    CUDA(cudaFree(outputs[1]));
    CUDA(cudaFreeHost(outputs[2]));
}

TEST_P(Gpu, TwoArraysOfOneAllocationAreRegisteredApart)
{
    make_layouts();
    penna_plan *plan = transpose(from, to, PENNA_C128);
    const Array in(*this, Kind::plain, bytes);
    const Array both(*this, Kind::plain, 2 * bytes);
    void *const arrays[] = {in.data(), both.data(), static_cast<char *>(both.data()) + bytes};
    Bytes expected(bytes, poison);
    const Bytes second = numbered(info_of(to), 16, 1);

    in.write(numbered(info_of(from), 16, 1));
    OK(penna_register(context, arrays[1], bytes));
    OK(penna_register(context, arrays[2], bytes));
    OK(penna_unregister(context, arrays[1]));
    OK(penna_transpose(plan, 1, &arrays[0], &arrays[2], stream()));
    EXPECT_EQ(info_of(plan).route, is_pgas() ? PENNA_ROUTE_DIRECT : PENNA_ROUTE_MESSAGES);
    expected.insert(expected.end(), second.begin(), second.end());
    EXPECT_TRUE(same_bytes(both.read(), expected));
    OK(penna_unregister(context, arrays[2]));
}

TEST_P(Gpu, HostMemoryAndShortArraysAreRefused)
{
    make_layouts();
    penna_plan *plan = transpose(from, to, PENNA_C128);
    const Array in(*this, Kind::plain, bytes);
    const Array small(*this, Kind::plain, bytes / 2);
    Bytes host(bytes);
    void *const arrays[] = {in.data(), small.data(), host.data()};
    int shares_page_tables = 0;

    EXPECT_FAILS(penna_transpose(plan, 1, &arrays[0], &arrays[1], stream()), PENNA_INVALID_ARGUMENT,
                 "bytes, and needs");
    CUDA(cudaDeviceGetAttribute(&shares_page_tables, cudaDevAttrPageableMemoryAccessUsesHostPageTables,
                                device.ordinal));
    if (shares_page_tables == 0) {
        EXPECT_FAILS(penna_transpose(plan, 1, &arrays[0], &arrays[2], stream()), PENNA_INVALID_ARGUMENT,
                     "out[0] is not GPU memory");
    }
    EXPECT_ALL_FAIL(penna_context_synchronize(context, stream()), PENNA_INVALID_ARGUMENT, "out[0] has");
}

INSTANTIATE_TEST_SUITE_P(cuda, Gpu, testing::ValuesIn(every_backend(PENNA_MEMORY_CUDA)), target_name);

} // namespace
