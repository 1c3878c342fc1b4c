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

struct Buffers {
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
__global__ void put_and_get_boxes(const __grid_constant__ pgas_view view, Buffers *buffers,
                                  pgas_address address, int epochs)
{
    const int next = (view.local_rank + 1) % view.local_size;
    const int previous = (view.local_rank + view.local_size - 1) % view.local_size;
    const pgas_box spread = {
        sizeof *buffers->outbox, {rows, 1}, {sizeof *buffers->inbox, 0}, {sizeof *buffers->outbox, 0}};

    for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int i = threadIdx.x; i < rows * row_words; i += blockDim.x)
            buffers->outbox[i / row_words][i % row_words] =
                (epoch * view.local_size + view.local_rank) * words + i;
        Group::put(view, next, address + offsetof(Buffers, inbox), buffers->outbox, spread);
        Group::atomic(view, next, address + offsetof(Buffers, arrived), {PGAS_ADD, 1, 0});
        if (!Group::wait(view, &buffers->arrived, epoch, previous))
            return;
        Group::get(view, previous, buffers->fetched, address + offsetof(Buffers, outbox),
                   pgas_box_of_bytes(sizeof buffers->outbox));
        for (int i = threadIdx.x; i < rows * row_words; i += blockDim.x) {
            const int expected = (epoch * view.local_size + previous) * words + i;
            const int *row = buffers->inbox[i / row_words];

            if (row[i % row_words] != expected || row[row_words + i % row_words] != 0 ||
                buffers->fetched[i / row_words][i % row_words] != expected)
                atomicAdd(&buffers->wrong, 1);
        }
        Group::atomic(view, 0, address + offsetof(Buffers, counter), {PGAS_FETCH_ADD, 2, 0});
        Group::signal(view, previous, address + offsetof(Buffers, taken), epoch);
        if (!Group::wait(view, &buffers->taken, epoch, next))
            return;
    }
}

template <typename Group>
__global__ void wait_past_deadline(const __grid_constant__ pgas_view view, uint64_t *flag, int rank,
                                   int *failures)
{
    if (!Group::wait(view, flag, 1, rank))
        atomicAdd(failures, 1);
}

class ThreadGroups : public Fixture
{
protected:
    cudaStream_t stream() const { return static_cast<cudaStream_t>(streams[0]); }

    template <typename Group>
    void run_exchange(int threads)
    {
        pgas_team &team = context->platform.team;
        const int epochs = case_count(20);
        pgas_block *block = nullptr;
        Buffers buffers{};

        OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, sizeof buffers, &block));
        put_and_get_boxes<Group><<<1, threads, 0, stream()>>>(
            team.view, reinterpret_cast<Buffers *>(block->memory), block->address, epochs);
        OK(penna_context_synchronize(context, stream()));
        OK(pgas_transfer(&device, &buffers, block->memory, sizeof buffers));
        EXPECT_EQ(buffers.taken, uint64_t(epochs));
        EXPECT_EQ(buffers.counter, uint64_t(rank == 0 ? 2 * epochs * ranks : 0));
        EXPECT_EQ(buffers.wrong, 0);
    }
};

LABELLED_TEST_P(ThreadGroups, KernelsPutSignalAndWait, "synccheck")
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

TEST_P(ThreadGroups, AThreadPutsGetsAndSignals)
{
    run_exchange<pgas::by_thread>(1);
}

TEST_P(ThreadGroups, AWarpPutsGetsAndSignals)
{
    run_exchange<pgas::by_warp>(32);
}

TEST_P(ThreadGroups, ABlockPutsGetsAndSignals)
{
    run_exchange<pgas::by_block>(96);
}

TEST_P(ThreadGroups, EveryMemberLearnsOfAMissedDeadline)
{
    pgas_team &team = context->platform.team;
    pgas_block *block = nullptr;
    int failures = 0;

    OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, 16, &block));
    pgas_team_set_timeout(&team, 0.1);
    wait_past_deadline<pgas::by_warp>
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

struct LocalBuffers {
    uint64_t ticket;
    int wrong;
    int outbox[far_words];
    int fetched[far_words];
};

/** In every epoch, puts a message to the next rank with a signal, gets it back, and checks both it and the
 * one from the rank before. */
template <typename Threads>
__global__ void put_and_get_remote(const __grid_constant__ pgas_view view, int rank, int ranks,
                                   Counter *counter, pgas_address address, LocalBuffers *local, int epochs)
{
    const pgas::remote_group<Threads> next = {{}, view, (rank + 1) % ranks, 1};
    const pgas::remote_group<Threads> previous = {{}, view, (rank + ranks - 1) % ranks, 0};
    const pgas_box box = pgas_box_of_bytes(sizeof local->outbox);

    for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int i = threadIdx.x; i < far_words; i += blockDim.x)
            local->outbox[i] = (epoch * ranks + rank) * far_words + i;
        if (!next.put(address + offsetof(Counter, inbox), local->outbox, box) ||
            !next.signal(address + offsetof(Counter, arrived), epoch) || !next.quiet() ||
            !next.get(local->fetched, address + offsetof(Counter, inbox), box) ||
            !next.atomic(address + offsetof(Counter, tickets), {PGAS_FETCH_ADD, 2, 0}, &local->ticket) ||
            !pgas::thread_group<Threads>::wait(view, &counter->arrived, epoch, previous.rank))
            return;
        for (int i = threadIdx.x; i < far_words; i += blockDim.x)
            if (counter->inbox[i] != (epoch * ranks + previous.rank) * far_words + i ||
                local->fetched[i] != local->outbox[i] || local->ticket != 2 * uint64_t(epoch - 1))
                atomicAdd(&local->wrong, 1);
        if (!previous.atomic(address + offsetof(Counter, taken), {PGAS_ADD, 1, 0}, nullptr) ||
            !pgas::thread_group<Threads>::wait(view, &counter->taken, epoch, next.rank))
            return;
    }
}

class RemoteThreadGroups : public ThreadGroups
{
protected:
    template <typename Threads>
    void run_exchange(int threads, int epochs)
    {
        if (!crosses_network())
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE and PENNA_TRANSPORT";
        pgas_team &team = context->platform.team;
        const int neighbours[] = {(rank + 1) % ranks, (rank + ranks - 1) % ranks};
        pgas_block *counter = nullptr;
        pgas_block *local = nullptr;
        Counter counted{};
        LocalBuffers found{};

        OK(pgas_connect(&team, neighbours, 2));
        OK(pgas_heap_allocate_for_network(&team.heap, PENNA_OK, sizeof counted, &counter));
        OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, sizeof found, &local));
        put_and_get_remote<Threads><<<1, threads, 0, stream()>>>(
            team.view, rank, ranks, reinterpret_cast<Counter *>(counter->memory), counter->address,
            reinterpret_cast<LocalBuffers *>(local->memory), epochs);
        OK(space->wait_for_stream(stream())); // and not in Penna, which would poll the network
        OK(penna_context_synchronize(context, stream()));
        OK(pgas_transfer(&device, &counted, counter->memory, sizeof counted));
        OK(pgas_transfer(&device, &found, local->memory, sizeof found));
        EXPECT_EQ(counted.taken, uint64_t(epochs));
        EXPECT_EQ(found.wrong, 0);
    }
};

TEST_P(RemoteThreadGroups, AThreadReachesAnotherNode)
{
    run_exchange<pgas::one_thread>(1, 2);
}

TEST_P(RemoteThreadGroups, AWarpReachesAnotherNode)
{
    run_exchange<pgas::whole_warp>(32, case_count(20));
}

TEST_P(RemoteThreadGroups, ABlockReachesAnotherNode)
{
    run_exchange<pgas::whole_block>(160, case_count(50));
}

/* As the kernel of a stopped process finds it. */
TEST_P(RemoteThreadGroups, AKernelWhoseProxyStandsStillBlamesItsOwnRank)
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

TEST_P(ThreadGroups, ASegmentIsLentToAnAdapterOrRefusedWithAReason)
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

LABEL_SUITE(RemoteThreadGroups, "internode");
INSTANTIATE_TEST_SUITE_P(cuda, RemoteThreadGroups, testing::Values(Target{PENNA_MEMORY_CUDA, "auto"}),
                         target_name);
INSTANTIATE_TEST_SUITE_P(cuda, ThreadGroups, testing::Values(Target{PENNA_MEMORY_CUDA, "auto"}), target_name);

} // namespace
