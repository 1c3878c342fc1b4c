/* One-sided calls between all pairs of ranks. CTest also runs these over
 * each transport between nodes, where some pairs are mapped and some are not. */
#include "tests/support/rma.h"

#include <numeric>

namespace
{

std::vector<uint64_t> counting(size_t count)
{
    std::vector<uint64_t> numbers(count);

    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

TEST_P(Rma, BytesArePutAndGot)
{
    const size_t most = 70000;
    char *remote = zeroed(most + 16);
    const Array heap(*this, Kind::heap, most);
    const Array plain(*this, Kind::plain, most);
    Dice dice(1);

    for (int turn = 0; turn < 2 * ranks; turn++) {
        const Array &own = turn < ranks ? heap : plain;
        const size_t bytes = dice.roll(1, most) & dice.among({~0, ~3, ~15});
        char *place = remote + dice.among({0, 4, 1});

        own.write(pattern(bytes, turn * ranks + rank));
        OK(pgas_put(team(), above(turn), place, own.data(), bytes));
        own.write({});
        OK(pgas_get(team(), above(turn), own.data(), place, bytes));
        EXPECT_TRUE(same_bytes(fetch(own.data(), bytes), pattern(bytes, turn * ranks + rank)));
        barrier();
        EXPECT_TRUE(same_bytes(fetch(place, bytes), pattern(bytes, turn * ranks + below(turn))));
        barrier();
    }
}

TEST_P(Rma, ATransferMayOutgrowTheQueuesAndTheBounceBuffer)
{
    put_and_get(PGAS_SLOTS * PGAS_INLINE_BYTES + PGAS_BOUNCE_BYTES / 3, Kind::plain, 1);
}

/* The first rank's word is changed at once by itself, by the ranks that map it, and by those that do not. */
TEST_P(Rma, FetchAddsExcludeEachOtherWhateverTheirRoutes)
{
    const uint64_t wide = 0x0123456789abcdef;
    auto *words = zeroed<uint64_t>(2);
    std::vector<uint64_t> tickets(5 * size_t(case_count(10)));

    for (uint64_t &ticket : tickets)
        ticket = fetch_add(0, &words[0], 1);
    EXPECT_EQ(fetch_add(above(1), &words[1], wide), 0U);
    EXPECT_EQ(fetch_add(above(1), &words[1], 1), wide);
    EXPECT_EQ(gathered(tickets), counting(tickets.size() * size_t(ranks)));
}

/* More signals than a lane can queue. */
TEST_P(Rma, SignalsFollowThePutsOnTheirOwnLanes)
{
    const size_t piece = 512;
    const size_t pieces = 80;
    const size_t bytes = piece * pieces * PGAS_LANES;
    const Bytes expected = pattern(bytes, below(1));
    char *out = zeroed(bytes);
    char *in = zeroed(bytes);
    auto *flags = zeroed<uint64_t>(PGAS_LANES);

    store(out, pattern(bytes, rank));
    for (size_t i = 0; i < pieces * PGAS_LANES; i++) {
        const int lane = int(i % PGAS_LANES);

        post(above(1), lane, in + i * piece, out + i * piece, piece, &flags[lane], i + 1);
    }
    for (size_t i = 0; i < pieces * PGAS_LANES; i++) {
        OK(pgas_wait(team(), below(1), &flags[i % PGAS_LANES], i + 1));
        EXPECT_TRUE(std::equal(&expected[i * piece], &expected[i * piece] + piece,
                               fetch(in + i * piece, piece).begin()));
    }
    barrier();
}

TEST_P(Rma, BadArgumentsAreRefusedAndBreakNothing)
{
    char *block = zeroed(256);
    char *large = zeroed(1024);
    auto *word = reinterpret_cast<uint64_t *>(block);
    const Array plain(*this, Kind::plain, 256);
    uint64_t old = 0;
    const int peer = ranks - 1 - rank;
    const int stranger = rank == 0 ? ranks : rank;
    const auto invalid = PENNA_INVALID_ARGUMENT;

    EXPECT_FAILS(pgas_get(team(), peer, block, plain.data(), 8), invalid, "not on the heap");
    EXPECT_FAILS(pgas_get(team(), peer, nullptr, block, 8), invalid, "is NULL");
    EXPECT_FAILS(pgas_get(team(), peer, block, large, 257), invalid, "run past their block");
    EXPECT_FAILS(pgas_put_signal(team(), peer, block, large, 8, reinterpret_cast<uint64_t *>(block + 4), 1),
                 invalid, "not aligned");
    EXPECT_FAILS(pgas_fetch_add(team(), -1, word, 1, &old), PENNA_UNSUPPORTED,
                 "no transport reaches rank -1");
    EXPECT_ALL_FAIL(pgas_connect(team(), &stranger, 1), invalid, "is not one of the");
    barrier();
    EXPECT_EQ(fetch(block, 256), Bytes(256));
}

TEST_P(Rma, ARankMustBeConnectedFirst)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank needs no network";
    const Setting nodes("PENNA_NODE_SIZE", "1");

    reopen();
    if (crosses_network()) {
        auto *word = zeroed<uint64_t>(2);
        uint64_t old = 0;

        for (int distance = 1; distance < ranks; distance++) {
            if (pgas_network_peer(&team()->network, above(distance)) == nullptr) { // reductions connect some
                EXPECT_FAILS(pgas_get(team(), above(distance), word + 1, word, 8), PENNA_UNSUPPORTED,
                             "has not been connected");
            }
        }
        EXPECT_FAILS(pgas_fetch_add(team(), rank, word, 1, &old), PENNA_UNSUPPORTED,
                     on_gpu() ? "has not been connected" : "all atomics go over");
    }

    const Setting none("PENNA_TRANSPORT", "none");
    reopen();
    const int neighbours[] = {above(1), below(1)};
    EXPECT_ALL_FAIL(pgas_connect(team(), neighbours, 2), PENNA_UNSUPPORTED, "no transport reaches rank");
}

TEST_P(Rma, GpuMemoryThatTheNetworkCannotReachIsRefused)
{
    if (!team()->windows.must_pin)
        GTEST_SKIP() << "the network reaches all of this heap, or there is none";
    const Array array(*this, Kind::heap, 8);
    const int far = rank < team()->node.local_size ? ranks - 1 : 0;

    EXPECT_FAILS(pgas_put(team(), far, array.data(), array.data(), 8), PENNA_UNSUPPORTED,
                 "a block for the network");
    barrier();
}

TEST_P(Rma, AGetFromARankThatDoesNotAnswerHasADeadline)
{
    if (on_gpu() || !crosses_network() || std::string(team()->network.ops->name) != "ucx")
        GTEST_SKIP() << "only UCX over TCP needs the peer's help, and on a GPU the proxy gives it";
    const Array own(*this, Kind::plain, 8);
    char *remote = zeroed(8);

    barrier();
    MPI_Barrier(MPI_COMM_WORLD); // from here on, the others do not poll
    pgas_team_set_timeout(team(), 0.2);
    if (rank == 0) {
        EXPECT_FAILS(pgas_get(team(), ranks - 1, own.data(), remote, 8), PENNA_TIMED_OUT,
                     "rank " + std::to_string(ranks - 1) + " was silent");
    }
    pgas_team_set_timeout(team(), 60);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_NE(penna_context_synchronize(context, nullptr), PENNA_OK);
    EXPECT_EQ(own.read(), Bytes(8, poison)); // the answer may have come since
}

LABEL_SUITE(Rma, "internode");
IN_EVERY_MEMORY(Rma);

} // namespace
