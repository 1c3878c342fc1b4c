/* A GPU's heap, as the network and the proxy meet it. */
#include "tests/support/shapes.h"

#include <unistd.h>

namespace
{

class GpuHeap : public Fixture
{
};

/* As the kernel of a stopped process finds it. */
TEST_P(GpuHeap, AKernelWhoseProxyStandsStillBlamesItsOwnRank)
{
    if (!crosses_network())
        GTEST_SKIP() << "it needs PENNA_NODE_SIZE and PENNA_TRANSPORT";
    pgas_team &team = context->platform.team;
    pgas_block *flag = nullptr;

    OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, sizeof(uint64_t), &flag));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        pgas_team_set_timeout(&team, 0.2);
        pgas_proxy_stop(&team.proxy);
        OK(team.transport->wait(team.group, &team.view, flag->address, 1, ranks - 1, streams[0]));
        OK(space->wait_for_stream(streams[0]));
        EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT, "rank 0 was silent");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_NE(penna_context_destroy(std::exchange(context, nullptr)), PENNA_OK);
}

TEST_P(GpuHeap, ASegmentIsLentToAnAdapterOrRefusedWithAReason)
{
    const pgas_team &team = context->platform.team;
    const pgas_window &segment = team.windows.list[0];
    int descriptor = -1;
    const penna_status status =
        team.transport->enable_rdma(&team.device, segment.base, segment.bytes, &descriptor);

    if (status != PENNA_OK) {
        EXPECT_FAILS(status, PENNA_UNSUPPORTED, "the GPU");
        GTEST_SKIP() << penna_error_message();
    }
    if (descriptor < 0)
        GTEST_SKIP() << "the driver has no dma-buf";
    EXPECT_EQ(close(descriptor), 0);
}

LABEL_SUITE(GpuHeap, "internode");
INSTANTIATE_TEST_SUITE_P(cuda, GpuHeap, testing::Values(Target{PENNA_MEMORY_CUDA, "auto"}), target_name);

} // namespace
