/* Transports between nodes. CTest also runs the other suites over each, with PENNA_NODE_SIZE set. */
#include "tests/support/shapes.h"

#include <thread>

namespace
{

class Transport : public Fixture
{
};

TEST_P(Transport, OneThatCannotRunIsAnErrorByNameAndPassedOverOtherwise)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank needs no network";
    const Setting nodes("PENNA_NODE_SIZE", "1");
    const Setting adapters("PENNA_ADAPTERS", "no_such_adapter");
    const penna_context_options options = {sizeof options, GetParam().memory, 0, 0, 0};
    penna_context *made = nullptr;
    auto feature = sized<penna_feature>();
    {
        const Setting named("PENNA_TRANSPORT", "verbs");
        EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, &options, &made), PENNA_UNSUPPORTED,
                        "PENNA_TRANSPORT is verbs, which cannot run");
    }
    {
        const Setting unknown("PENNA_TRANSPORT", "pigeon");
        EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, &options, &made), PENNA_INVALID_ARGUMENT,
                        "must be auto, none, verbs, ucx or ofi");
    }

    const Setting any("PENNA_TRANSPORT", "auto");
    reopen();
    for (int i = 0; i == 0 || std::string(feature.name) != "verbs"; i++)
        OK(penna_context_feature(context, i, &feature));
    EXPECT_FALSE(feature.available);
    EXPECT_NE(std::string(feature.detail).find("on rank 0: "), std::string::npos) << feature.detail;
}

IN_EVERY_MEMORY(Transport);

class Lanes : public Fixture
{
protected:
    pgas_network *network = nullptr;
    pgas_peer *peer = nullptr; // the first rank's is the last, and the other way round

    void SetUp() override
    {
        Fixture::SetUp();
        if (!crosses_network())
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE and PENNA_TRANSPORT";
        const int other = ranks - 1 - rank;
        const bool takes_part = rank == 0 || other == 0;

        network = &context->platform.team.network;
        OK(pgas_network_connect(network, &other, takes_part ? 1 : 0));
        peer = takes_part ? pgas_network_peer(network, other) : nullptr;
    }

    pgas_block *zeroed(size_t bytes) const
    {
        pgas_block *block = nullptr;

        OK(pgas_heap_allocate_zeroed(&context->platform.team.heap, PENNA_OK, bytes, &block));
        return block;
    }

    void await(const pgas_block *flag, uint64_t value) const
    {
        pgas_backoff backoff{};

        while (__atomic_load_n(reinterpret_cast<uint64_t *>(flag->memory), __ATOMIC_ACQUIRE) < value)
            ASSERT_TRUE(pgas_pause(&context->platform.group, &backoff));
    }
};

/* More chunks than a send queue holds, in segments that were made after the lanes. */
TEST_P(Lanes, ASignalNeverOvertakesItsChunks)
{
    const size_t chunk = 4096;
    const size_t chunks = 200;
    const pgas_block *out = zeroed(3 << 20);
    const pgas_block *in = zeroed(3 << 20);
    const pgas_block *flag = zeroed(8);

    for (int epoch = 1; epoch <= case_count(100) && peer != nullptr; epoch++) {
        const int lane = epoch % PGAS_LANES;

        std::fill_n(out->memory, chunk * chunks, char(epoch));
        for (size_t i = 0; i < chunks; i++)
            pgas_network_put(network, peer, lane, in->address + i * chunk,
                             pgas_network_local(network, out->address + i * chunk), i == 7 ? 0 : chunk);
        pgas_network_signal(network, peer, lane, flag->address, 2 * epoch - 1);
        await(flag, 2 * epoch - 1);
        EXPECT_EQ(size_t(std::count(in->memory, in->memory + chunk * chunks, char(epoch))),
                  chunk * (chunks - 1));
        pgas_network_signal(network, peer, lane, flag->address, 2 * epoch);
        await(flag, 2 * epoch);
        OK(pgas_network_quiet(network)); // the next epoch's signals, on another lane, could overtake this one
    }
}

/* The receiver is late, so the longer puts fill a socket, and the many fill a queue too. */
TEST_P(Lanes, AnIdleLaneNeedsNoMoreHelp)
{
    const size_t most = 8 << 20;
    const pgas_block *out = zeroed(most);
    const pgas_block *in = zeroed(most);
    const pgas_block *flag = zeroed(8);
    int epoch = 0;

    for (const auto &[chunk, chunks] :
         {std::pair<size_t, size_t>{8, 1}, {100000, 1}, {most, 1}, {most / 128, 128}}) {
        pgas_backoff backoff{};

        epoch++;
        if (rank == 0) {
            std::fill_n(out->memory, chunk * chunks, char(epoch));
            for (size_t i = 0; i < chunks; i++)
                pgas_network_put(network, peer, 0, in->address + i * chunk,
                                 pgas_network_local(network, out->address + i * chunk), chunk);
            pgas_network_signal(network, peer, 0, flag->address, epoch);
            while (!pgas_network_is_idle(network, peer, 0) &&
                   pgas_pause(&context->platform.group, &backoff)) {
            }
        } else if (peer != nullptr) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            await(flag, epoch);
            EXPECT_EQ(size_t(std::count(in->memory, in->memory + most, char(epoch))), chunk * chunks);
        }
        MPI_Barrier(MPI_COMM_WORLD); // which does not poll the transport
    }
}

TEST_P(Lanes, AnAtomicNeverOvertakesAPut)
{
    const size_t bytes = 4 << 20;
    const pgas_block *out = zeroed(bytes);
    const pgas_block *in = zeroed(bytes);
    const pgas_block *flag = zeroed(8);

    if (peer == nullptr)
        return;
    std::fill_n(out->memory, bytes, 1);
    pgas_network_put(network, peer, 0, in->address, pgas_network_local(network, out->address), bytes);
    OK(pgas_network_fetch_add(network, peer, 0, flag->address, 1,
                              pgas_network_local(network, PGAS_PROBE_TARGET)));
    await(flag, 1);
    EXPECT_EQ(size_t(std::count(in->memory, in->memory + bytes, 1)), bytes);
}

TEST_P(Lanes, OverTcpASignalDoesNotWaitForAFlush)
{
    const char *transports = std::getenv("UCX_TLS");

    if (std::string(network->ops->name) != "ucx" || transports == nullptr || std::string(transports) != "tcp")
        GTEST_SKIP() << "it needs UCX held to TCP";
    const pgas_block *block = zeroed(24);

    if (peer == nullptr)
        return;
    OK(pgas_network_quiet(network));
    pgas_network_put(network, peer, 0, block->address + 8, pgas_network_local(network, block->address + 16),
                     8);
    pgas_network_signal(network, peer, 0, block->address, 1);
    EXPECT_TRUE(pgas_network_is_idle(network, peer, 0)); // though nothing has polled
    await(block, 1);
}

TEST_P(Lanes, APutIsSplitAtTheAdaptersLimit)
{
    const size_t bytes = (9 << 20) + 24;
    const pgas_block *out = zeroed(bytes);
    const pgas_block *in = zeroed(bytes);
    const pgas_block *flag = zeroed(8);
    const Index one = {1, 1, 1};

    if (peer == nullptr)
        return;
    number_cell(one.data(), {0, 0, 0}, 1, bytes, reinterpret_cast<unsigned char *>(out->memory));
    pgas_network_put(network, peer, 0, in->address, pgas_network_local(network, out->address), bytes);
    pgas_network_signal(network, peer, 0, flag->address, 1);
    await(flag, 1);
    EXPECT_TRUE(std::equal(in->memory, in->memory + bytes, out->memory));
    if (const char *limit =
            std::getenv("TEST_LONGEST_MESSAGE")) { // Soft-RoCE states one, and does not enforce it
        EXPECT_EQ(peer->lanes[0]->largest_message, std::stoul(limit));
    }
}

TEST_P(Lanes, AGetIsSplitAtTheAdaptersLimit)
{
    const size_t bytes = (8 << 20) + 24;
    const pgas_block *out = zeroed(bytes);
    const pgas_block *in = zeroed(bytes);
    const Index one = {1, 1, 1};

    number_cell(one.data(), {0, 0, 0}, 1, bytes, reinterpret_cast<unsigned char *>(out->memory));
    OK(penna_context_synchronize(context, nullptr));
    if (rank != 0)
        return;
    OK(pgas_get(&context->platform.team, peer->rank, in->memory, out->memory, bytes));
    EXPECT_TRUE(std::equal(in->memory, in->memory + bytes, out->memory));
    if (const char *limit = std::getenv("TEST_LONGEST_MESSAGE")) {
        EXPECT_EQ(peer->lanes[0]->largest_message, std::stoul(limit));
    }
}

TEST_P(Lanes, OneLaneDoesNotWaitForAnother)
{
    const pgas_block *block = zeroed(16);

    if (peer == nullptr)
        return;
    pgas_network_put(network, peer, 0, block->address + 8, pgas_network_local(network, block->address), 8);
    pgas_network_flush(network, peer, 0);
    pgas_network_flush(network, peer, 1);
    EXPECT_TRUE(pgas_network_is_idle(network, peer, 1));
    EXPECT_FALSE(pgas_network_is_idle(network, peer, 0)); // nothing has polled, so no answer has been seen
}

TEST_P(Lanes, ACompletionErrorNamesThePeerAndTheCause)
{
    if (std::string(network->ops->name) != "verbs")
        GTEST_SKIP() << "only an adapter checks where a put lands";
    const pgas_block *block = zeroed(8);
    const pgas_address past_the_segment = block->address + (64 << 20);

    if (rank == 0) {
        pgas_network_put(network, peer, 0, past_the_segment, pgas_network_local(network, block->address), 8);
        EXPECT_FAILS(pgas_network_quiet(network), PENNA_SYSTEM_ERROR,
                     "a write to rank " + std::to_string(ranks - 1));
        EXPECT_FAILS(penna_context_status(context), PENNA_SYSTEM_ERROR, "remote access error");
    }
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_SYSTEM_ERROR, "remote access error");
    penna_context_destroy(std::exchange(context, nullptr));
}

LABEL_SUITE(Lanes, "internode", "lanes");
INSTANTIATE_TEST_SUITE_P(host, Lanes, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
