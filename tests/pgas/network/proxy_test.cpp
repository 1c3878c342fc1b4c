/* The proxy thread, with this thread in the place of a kernel, so that it runs over each transport with no
 * GPU. */
#include "tests/support/shapes.h"

#include <cstring>
#include <numeric>
#include <thread>

namespace
{

class Proxy : public Fixture
{
protected:
    pgas_team *team = nullptr;
    pgas_block *block = nullptr; // words, and then room for bytes
    uint64_t next_seq = 0;
    int next = 0;

    static constexpr size_t room = 64;

    void SetUp() override
    {
        Fixture::SetUp();
        if (!crosses_network())
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE and PENNA_TRANSPORT";
        std::vector<int> all(ranks);

        team = &context->platform.team;
        next = (rank + 1) % ranks;
        std::iota(all.begin(), all.end(), 0);
        OK(pgas_proxy_start(&team->proxy, &team->network, &team->heap));
        OK(pgas_connect(team, all.data(), all.size()));
        OK(pgas_heap_allocate_for_network(&team->heap, PENNA_OK, 4 << 20, &block));
    }

    /** It never polls the network, so whatever happens is the proxy's doing. */
    void await(const uint64_t *word, uint64_t value) const
    {
        const double deadline = MPI_Wtime() + 60;

        while (__atomic_load_n(word, __ATOMIC_ACQUIRE) < value) {
            OK(MPI_Wtime() < deadline ? penna_context_status(context) : PENNA_TIMED_OUT);
            std::this_thread::yield();
        }
    }

    /** The request's bytes go into the @p data before it, and come out after an answer. */
    void run(const pgas_work_request &wr, void *data = nullptr)
    {
        const uint64_t seq = next_seq++;
        pgas_slot &slot = team->proxy.queue->slots[seq % PGAS_SLOTS];

        await(&slot.state, pgas_state_word(seq, PGAS_SLOT_FREE));
        if (data != nullptr)
            std::memcpy(slot.data, data, wr.bytes);
        slot.wr = wr;
        __atomic_store_n(&slot.state, pgas_state_word(seq, PGAS_SLOT_POSTED), __ATOMIC_RELEASE);
        if (!pgas_is_blocking(&wr))
            return;
        await(&slot.state, pgas_state_word(seq, PGAS_SLOT_COMPLETE));
        if (data != nullptr)
            std::memcpy(data, slot.data, wr.bytes);
        __atomic_store_n(&slot.state, pgas_state_word(seq + PGAS_SLOTS, PGAS_SLOT_FREE), __ATOMIC_RELEASE);
    }

    uint64_t fetch_add(int owner, size_t word, uint64_t value)
    {
        uint64_t old = 0;

        run({PGAS_WR_FETCH_ADD, owner, 0, block->address + 8 * word, 0, sizeof old, value}, &old);
        return old;
    }

    uint64_t *words() const { return reinterpret_cast<uint64_t *>(block->memory); }
};

/* Several generations of the queue, from its inline buffers and from the heap in turn. */
TEST_P(Proxy, ASignalFollowsThePutsBeforeIt)
{
    const size_t piece = 1000;
    const size_t pieces = 3 * PGAS_SLOTS;
    const size_t outbox = 2 << 20;
    const Index one = {1, 1, 1};
    Bytes sent(piece * pieces);
    Bytes expected(sent.size());

    number_cell(one.data(), {0, 0, 0}, rank, sent.size(), sent.data());
    number_cell(one.data(), {0, 0, 0}, (rank + ranks - 1) % ranks, expected.size(), expected.data());
    std::copy(sent.begin(), sent.end(), block->memory + outbox);
    for (size_t at = 0; at < sent.size(); at += piece) {
        const pgas_address source = at / piece % 3 == 0 ? block->address + outbox + at : 0;

        run({PGAS_WR_PUT, next, 1, block->address + room + at, source, piece, 0},
            source == 0 ? &sent[at] : nullptr);
    }
    run({PGAS_WR_SIGNAL, next, 1, block->address, 0, 0, 7});
    await(words(), 7);
    EXPECT_TRUE(same_bytes(Bytes(block->memory + room, block->memory + room + sent.size()), expected));

    Bytes got(PGAS_INLINE_BYTES);
    run({PGAS_WR_QUIET, next, 1, 0, 0, 0, 0});
    run({PGAS_WR_GET, next, 0, block->address + room, 0, got.size(), 0}, got.data());
    EXPECT_TRUE(std::equal(got.begin(), got.end(), sent.begin()));
}

TEST_P(Proxy, AtomicsAreAnsweredWithTheOldValue)
{
    EXPECT_EQ(fetch_add(next, 1, 5), 0U);
    EXPECT_EQ(fetch_add(next, 1, 9), 5U);
    for (int i = 0; i < 2 * PGAS_SLOTS; i++)
        fetch_add(0, 0, 1);
    OK(context_quiesce(context));
    EXPECT_EQ(words()[0], uint64_t(rank == 0 ? 2 * PGAS_SLOTS * ranks : 0));
    EXPECT_EQ(words()[1], 14U);
}

LABELLED_TEST_P(Proxy, TheHeapGrowsAndShrinksWhileWorkRequestsAreOnTheirWay, "heap-growth")
{
    for (uint64_t turn = 1; turn <= uint64_t(case_count(10)); turn++) {
        run({PGAS_WR_PUT, next, 0, block->address + room, block->address + (2 << 20), 1 << 20, 0});
        run({PGAS_WR_SIGNAL, next, 0, block->address, 0, 0, turn});

        const Array other(*this, Kind::heap, 3 << 20);
        await(words(), turn);
        run({PGAS_WR_WAIT_SENT, next, 0, 0, 0, 0, 0});
    }
    EXPECT_EQ(penna_context_status(context), PENNA_OK);
}

TEST_P(Proxy, AKernelCanTellThatItRuns)
{
    const uint64_t *polls = &team->proxy.queue->polls;

    await(polls, __atomic_load_n(polls, __ATOMIC_RELAXED) + 2);
    OK(context_quiesce(context));
    pgas_proxy_stop(&team->proxy);

    const uint64_t last = *polls;
    pgas_network_poll(&team->network);
    EXPECT_EQ(*polls, last);
}

TEST_P(Proxy, AWorkRequestToNowhereFailsTheContext)
{
    if (rank == 0) {
        run({PGAS_WR_SIGNAL, next, 0, pgas_window_address(100, 0), 0, 0, 0});
        EXPECT_THROW(await(words(), 1), std::runtime_error);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT,
                    "not for the network");
    penna_context_destroy(std::exchange(context, nullptr));
}

LABEL_SUITE(Proxy, "internode");
INSTANTIATE_TEST_SUITE_P(host, Proxy, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
