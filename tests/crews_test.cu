/* Calls inside kernels, to mapped ranks and through the proxy. */
#include "tests/support/shapes.h"

#include "pgas/device/remote.cuh"

#include <unistd.h>

namespace
{

constexpr int words = 1000;

struct Ring {
    uint64_t arrived;
    uint64_t taken;
    int wrong;
    int inbox[words];
    int outbox[words];
};

/** Passes a new message to the next rank in every epoch, and checks the one from the rank before. */
__global__ void pass_around(const __grid_constant__ pgas_view view, Ring *ring, pgas_address address,
                            int epochs)
{
    const int next = (view.local_rank + 1) % view.local_size;
    const int previous = (view.local_rank + view.local_size - 1) % view.local_size;

    for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int i = threadIdx.x; i < words; i += blockDim.x)
            ring->outbox[i] = (epoch * view.local_size + view.local_rank) * words + i;
        pgas::by_block::put_signal(view, next, address + offsetof(Ring, inbox), ring->outbox,
                                   sizeof ring->outbox, address + offsetof(Ring, arrived), epoch);
        if (!pgas::by_block::wait(view, &ring->arrived, epoch, previous))
            return;
        for (int i = threadIdx.x; i < words; i += blockDim.x)
            if (ring->inbox[i] != (epoch * view.local_size + previous) * words + i)
                atomicAdd(&ring->wrong, 1);
        pgas::by_block::put_signal(view, previous, address, nullptr, 0, address + offsetof(Ring, taken),
                                   epoch);
        if (!pgas::by_block::wait(view, &ring->taken, epoch, next))
            return;
    }
}

constexpr int rows = 25;
constexpr int row_words = 20;

struct Desk {
    uint64_t arrived;
    uint64_t taken;
    uint64_t counter;
    int wrong;
    int inbox[rows][2 * row_words]; // only the first half of each row is written
    int outbox[rows][row_words];
    int fetched[rows][row_words];
};

/** In every epoch, puts a box to the next rank, gets the one that the rank before has put,
 *  and compares them. */
template <typename Group>
__global__ void trade_boxes(const __grid_constant__ pgas_view view, Desk *desk, pgas_address address,
                            int epochs)
{
    const int next = (view.local_rank + 1) % view.local_size;
    const int previous = (view.local_rank + view.local_size - 1) % view.local_size;
    const pgas_box spread = {
        sizeof *desk->outbox, {rows, 1}, {sizeof *desk->inbox, 0}, {sizeof *desk->outbox, 0}};

    for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int i = threadIdx.x; i < rows * row_words; i += blockDim.x)
            desk->outbox[i / row_words][i % row_words] =
                (epoch * view.local_size + view.local_rank) * words + i;
        Group::put(view, next, address + offsetof(Desk, inbox), desk->outbox, spread);
        Group::atomic(view, next, address + offsetof(Desk, arrived), {PGAS_ADD, 1, 0});
        if (!Group::wait(view, &desk->arrived, epoch, previous))
            return;
        Group::get(view, previous, desk->fetched, address + offsetof(Desk, outbox),
                   pgas_box_of_bytes(sizeof desk->outbox));
        for (int i = threadIdx.x; i < rows * row_words; i += blockDim.x) {
            const int expected = (epoch * view.local_size + previous) * words + i;
            const int *row = desk->inbox[i / row_words];

            if (row[i % row_words] != expected || row[row_words + i % row_words] != 0 ||
                desk->fetched[i / row_words][i % row_words] != expected)
                atomicAdd(&desk->wrong, 1);
        }
        Group::atomic(view, 0, address + offsetof(Desk, counter), {PGAS_FETCH_ADD, 2, 0});
        Group::signal(view, previous, address + offsetof(Desk, taken), epoch);
        if (!Group::wait(view, &desk->taken, epoch, next))
            return;
    }
}

template <typename Group>
__global__ void wait_in_vain(const __grid_constant__ pgas_view view, uint64_t *flag, int rank, int *failures)
{
    if (!Group::wait(view, flag, 1, rank))
        atomicAdd(failures, 1);
}

class Crews : public Fixture
{
protected:
    cudaStream_t stream() const { return static_cast<cudaStream_t>(streams[0]); }

    template <typename Group>
    void trade(int threads)
    {
        pgas_team &team = context->platform.team;
        const int epochs = case_count(20);
        pgas_block *block = nullptr;
        Desk desk{};

        OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, sizeof desk, &block));
        trade_boxes<Group><<<1, threads, 0, stream()>>>(team.view, reinterpret_cast<Desk *>(block->memory),
                                                        block->address, epochs);
        OK(penna_context_synchronize(context, stream()));
        OK(pgas_transfer(&device, &desk, block->memory, sizeof desk));
        EXPECT_EQ(desk.taken, uint64_t(epochs));
        EXPECT_EQ(desk.counter, uint64_t(rank == 0 ? 2 * epochs * ranks : 0));
        EXPECT_EQ(desk.wrong, 0);
    }
};

TEST_P(Crews, KernelsPutSignalAndWait)
{
    pgas_team &team = context->platform.team;
    const int epochs = case_count(50);
    pgas_block *block = nullptr;
    Ring ring{};

    OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, sizeof ring, &block));
    pass_around<<<1, 128, 0, stream()>>>(team.view, reinterpret_cast<Ring *>(block->memory), block->address,
                                         epochs);
    OK(penna_context_synchronize(context, stream()));
    OK(pgas_transfer(&device, &ring, block->memory, sizeof ring));
    EXPECT_EQ(ring.taken, uint64_t(epochs));
    EXPECT_EQ(ring.wrong, 0);
}

TEST_P(Crews, AThreadPutsGetsAndSignals)
{
    trade<pgas::by_thread>(1);
}

TEST_P(Crews, AWarpPutsGetsAndSignals)
{
    trade<pgas::by_warp>(32);
}

TEST_P(Crews, ABlockPutsGetsAndSignals)
{
    trade<pgas::by_block>(96);
}

TEST_P(Crews, EveryMemberLearnsOfAMissedDeadline)
{
    pgas_team &team = context->platform.team;
    pgas_block *block = nullptr;
    int failures = 0;

    OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, 16, &block));
    pgas_team_set_timeout(&team, 0.1);
    wait_in_vain<pgas::by_warp>
        <<<1, 64, 0, stream()>>>(team.view, reinterpret_cast<uint64_t *>(block->memory), ranks - 1,
                                 reinterpret_cast<int *>(block->memory + 8));
    OK(space->wait_for_stream(stream()));
    OK(pgas_transfer(&device, &failures, block->memory + 8, sizeof failures));
    EXPECT_EQ(failures, 64);
    EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT,
                 "rank " + std::to_string(ranks - 1) + " was silent");
    pgas_team_set_timeout(&team, 60);
    MPI_Barrier(MPI_COMM_WORLD);
}

constexpr int far_words = 3 * PGAS_INLINE_BYTES / sizeof(int) / 2;

struct Counter {
    uint64_t arrived;
    uint64_t taken;
    uint64_t tickets;
    int inbox[far_words];
};

struct Bench {
    uint64_t ticket;
    int wrong;
    int outbox[far_words];
    int fetched[far_words];
};

/** In every epoch, puts a message to the next rank with a signal, gets it back, and checks both it and the
 * one from the rank before. */
template <typename Threads>
__global__ void trade_far(const __grid_constant__ pgas_view view, int rank, int ranks, Counter *counter,
                          pgas_address address, Bench *bench, int epochs)
{
    const pgas::remote_group<Threads> next = {{}, view, (rank + 1) % ranks, 1};
    const pgas::remote_group<Threads> previous = {{}, view, (rank + ranks - 1) % ranks, 0};
    const pgas_box box = pgas_box_of_bytes(sizeof bench->outbox);

    for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int i = threadIdx.x; i < far_words; i += blockDim.x)
            bench->outbox[i] = (epoch * ranks + rank) * far_words + i;
        if (!next.put(address + offsetof(Counter, inbox), bench->outbox, box) ||
            !next.signal(address + offsetof(Counter, arrived), epoch) || !next.quiet() ||
            !next.get(bench->fetched, address + offsetof(Counter, inbox), box) ||
            !next.atomic(address + offsetof(Counter, tickets), {PGAS_FETCH_ADD, 2, 0}, &bench->ticket) ||
            !pgas::thread_group<Threads>::wait(view, &counter->arrived, epoch, previous.rank))
            return;
        for (int i = threadIdx.x; i < far_words; i += blockDim.x)
            if (counter->inbox[i] != (epoch * ranks + previous.rank) * far_words + i ||
                bench->fetched[i] != bench->outbox[i] || bench->ticket != 2 * uint64_t(epoch - 1))
                atomicAdd(&bench->wrong, 1);
        if (!previous.atomic(address + offsetof(Counter, taken), {PGAS_ADD, 1, 0}, nullptr) ||
            !pgas::thread_group<Threads>::wait(view, &counter->taken, epoch, next.rank))
            return;
    }
}

class FarCrews : public Crews
{
protected:
    template <typename Threads>
    void trade(int threads, int epochs)
    {
        if (!crosses_network())
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE and PENNA_TRANSPORT";
        pgas_team &team = context->platform.team;
        const int neighbours[] = {(rank + 1) % ranks, (rank + ranks - 1) % ranks};
        pgas_block *counter = nullptr;
        pgas_block *bench = nullptr;
        Counter counted{};
        Bench found{};

        OK(pgas_connect(&team, neighbours, 2));
        OK(pgas_heap_allocate_for_network(&team.heap, PENNA_OK, sizeof counted, &counter));
        OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, sizeof found, &bench));
        trade_far<Threads><<<1, threads, 0, stream()>>>(
            team.view, rank, ranks, reinterpret_cast<Counter *>(counter->memory), counter->address,
            reinterpret_cast<Bench *>(bench->memory), epochs);
        OK(space->wait_for_stream(stream())); // and not in Penna, which would poll the network
        OK(penna_context_synchronize(context, stream()));
        OK(pgas_transfer(&device, &counted, counter->memory, sizeof counted));
        OK(pgas_transfer(&device, &found, bench->memory, sizeof found));
        EXPECT_EQ(counted.taken, uint64_t(epochs));
        EXPECT_EQ(found.wrong, 0);
    }
};

TEST_P(FarCrews, AThreadReachesAnotherNode)
{
    trade<pgas::one_thread>(1, 2);
}

TEST_P(FarCrews, AWarpReachesAnotherNode)
{
    trade<pgas::whole_warp>(32, case_count(20));
}

TEST_P(FarCrews, ABlockReachesAnotherNode)
{
    trade<pgas::whole_block>(160, case_count(50));
}

/* As the kernel of a stopped process finds it. */
TEST_P(FarCrews, AKernelWhoseProxyStandsStillBlamesItsOwnRank)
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
        OK(team.transport->wait(team.group, &team.view, flag->address, 1, ranks - 1, stream()));
        OK(space->wait_for_stream(stream()));
        EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT, "rank 0 was silent");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_NE(penna_context_destroy(std::exchange(context, nullptr)), PENNA_OK);
}

TEST_P(Crews, ASegmentIsLentToAnAdapterOrRefusedWithAReason)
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

INSTANTIATE_TEST_SUITE_P(cuda, FarCrews, testing::Values(Target{PENNA_MEMORY_CUDA, "auto"}), target_name);
INSTANTIATE_TEST_SUITE_P(cuda, Crews, testing::Values(Target{PENNA_MEMORY_CUDA, "auto"}), target_name);

} // namespace
