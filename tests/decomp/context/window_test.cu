/* Puts, signals and waits inside a solver's kernel, to mapped ranks and through the proxy. */
#include "tests/support/numbers.h"
#include "tests/support/shapes.h"

#include <penna_device.cuh>

namespace
{

constexpr int ring_words = 3 * PGAS_INLINE_BYTES / sizeof(int) / 2 + 1;

struct Ring {
    uint64_t arrived;
    uint64_t taken;
    int stored; // by the rank before, if it maps this one
    int inbox[ring_words];
};

struct Outbox {
    int wrong;
    int epochs;
    int words[ring_words];
};

/** Passes a new message to the next rank in every epoch, and checks the one from the rank before. */
template <typename Group>
__global__ void pass_around(const __grid_constant__ penna::Window window, Ring *ring, Outbox *own, int rank,
                            int ranks, int epochs)
{
    const int next = (rank + 1) % ranks;
    const int previous = (rank + ranks - 1) % ranks;

    for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int i = threadIdx.x; i < ring_words; i += blockDim.x)
            own->words[i] = (epoch * ranks + rank) * ring_words + i;
        if (int *stored = window.peer(&ring->stored, next);
            stored != nullptr && threadIdx.x == blockDim.x - 1)
            *stored = epoch;
        if (!window.put_signal(Group(), next, ring->inbox, own->words, sizeof own->words, &ring->arrived,
                               epoch) ||
            !window.wait(Group(), previous, &ring->arrived, epoch))
            return;
        for (int i = threadIdx.x; i < ring_words; i += blockDim.x)
            if (ring->inbox[i] != (epoch * ranks + previous) * ring_words + i ||
                ring->stored != (window.peer(ring, previous) != nullptr ? epoch : 0))
                atomicAdd(&own->wrong, 1);
        if (!window.signal(Group(), previous, &ring->taken, epoch) ||
            !window.wait(Group(), next, &ring->taken, epoch))
            return;
        if (threadIdx.x == 0)
            own->epochs = epoch;
    }
}

__global__ void wait_past_deadline(const __grid_constant__ penna::Window window, uint64_t *flag, int rank,
                                   int *failures)
{
    if (!window.wait(penna::Warp(), rank, flag, 1))
        atomicAdd(failures, 1);
}

class Windows : public Fixture
{
protected:
    penna_window *made = nullptr;
    penna::Window window;
    void *memory = nullptr;

    cudaStream_t stream() const { return static_cast<cudaStream_t>(streams[0]); }

    static penna_window_options listing(const int32_t peers[], int count)
    {
        return {sizeof(penna_window_options), peers, count, 1};
    }

    void open(const penna_window_options &options)
    {
        OK(penna_window_create(context, sizeof(Ring), &options, &made));
        OK(penna_window_memory(made, &memory));
        OK(window.open(made));
    }

    /** A rank names only the next one, or else @p all. */
    template <typename Group>
    void run_ring(int threads, int epochs, bool all)
    {
        const int32_t next = (rank + 1) % ranks;
        const Array own(*this, Kind::plain, sizeof(Outbox));
        int blocks = 0;

        open(all ? sized<penna_window_options>() : listing(&next, 1));
        OK(penna::most_blocks(context, pass_around<Group>, threads, 0, &blocks));
        EXPECT_GT(blocks, 0);
        own.write(Bytes(sizeof(Outbox)));
        pass_around<Group><<<1, threads, 0, stream()>>>(
            window, static_cast<Ring *>(memory), static_cast<Outbox *>(own.data()), rank, ranks, epochs);
        OK(space->wait_for_stream(stream())); // and not in Penna, which would poll the network
        OK(penna_context_synchronize(context, stream()));

        const std::vector<int> found = numbers_of<int>(own.read());
        EXPECT_EQ(found[0], 0);
        EXPECT_EQ(found[1], epochs);
        OK(penna_window_destroy(made));
    }
};

TEST_P(Windows, AThreadPutsSignalsAndWaits)
{
    run_ring<penna::Thread>(1, 2, true);
}

TEST_P(Windows, AWarpPutsSignalsAndWaits)
{
    run_ring<penna::Warp>(32, case_count(20), false);
}

LABELLED_TEST_P(Windows, ABlockPutsSignalsAndWaits, "synccheck")
{
    run_ring<penna::Block>(160, case_count(50), false);
}

TEST_P(Windows, EveryThreadLearnsOfAMissedDeadline)
{
    const Array failures(*this, Kind::plain, sizeof(int));

    open(listing(nullptr, 0));
    pgas_team_set_timeout(&context->platform.team, 0.3);
    OK(window.open(made));
    failures.write(Bytes(sizeof(int)));
    if (rank == 0) {
        wait_past_deadline<<<1, 64, 0, stream()>>>(window, static_cast<uint64_t *>(memory), ranks - 1,
                                                   static_cast<int *>(failures.data()));
        EXPECT_EQ(numbers_of<int>(failures.read())[0], 64);
        EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT,
                     "rank " + std::to_string(ranks - 1) + " was silent");
    }
    pgas_team_set_timeout(&context->platform.team, 60);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_NE(penna_context_synchronize(context, nullptr), PENNA_OK);
}

TEST_P(Windows, BadArgumentsAreErrorsOnEveryRank)
{
    const int32_t stranger = rank == 0 ? ranks : 0;
    const penna_window_options wrong[] = {listing(&stranger, 1), listing(nullptr, 1)};

    EXPECT_ALL_FAIL(penna_window_create(context, 8, &wrong[0], &made), PENNA_INVALID_ARGUMENT, "ranks[0] is");
    EXPECT_ALL_FAIL(penna_window_create(context, 8, &wrong[1], &made), PENNA_INVALID_ARGUMENT,
                    "ranks is NULL");
    EXPECT_EQ(made, nullptr);
    open(listing(nullptr, 0));
    EXPECT_FAILS(penna_window_describe(made, penna::detail::window_layout + 1, &window, sizeof window),
                 PENNA_UNSUPPORTED, "compile it again");
}

LABEL_SUITE(Windows, "internode");
INSTANTIATE_TEST_SUITE_P(cuda, Windows, testing::Values(Target{PENNA_MEMORY_CUDA, "auto"}), target_name);

} // namespace
