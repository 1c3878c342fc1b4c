/* One-sided calls and the collectives made of them, between all pairs of ranks. CTest also runs these over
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

/** More than a socket holds, so that it is still on its way when later calls are made.
 *  Less with few cases. */
size_t long_transfer()
{
    return size_t(std::min(case_count(64), 64)) << 17;
}

/** With gaps or without, and with rows or planes the closer together. */
void random_strides(Dice &dice, const pgas_box &box, size_t unit, size_t strides[2])
{
    const int inner = dice.one_in(4) ? 1 : 0;

    strides[inner] = box.run + unit * dice.among({0, 0, 1, 3});
    strides[1 - inner] = strides[inner] * box.counts[inner] + unit * dice.among({0, 0, 2});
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

TEST_P(Rma, BoxesArePutAndGot)
{
    Dice dice(2);

    for (int turn = 0; turn < case_count(16); turn++) {
        const size_t unit = dice.among({1, 4, 16});
        pgas_box box = {unit * dice.roll(1, 9),
                        {size_t(dice.roll(turn == 5 ? 0 : 1, 6)), size_t(dice.roll(1, 5))},
                        {},
                        {}};

        random_strides(dice, box, unit, box.target_strides);
        random_strides(dice, box, unit, box.source_strides);
        SCOPED_TRACE("case " + std::to_string(turn));
        exchange_box(box, 8192, turn % 2 == 0 ? Kind::heap : Kind::plain, turn / 2 + 1,
                     dice.among({0, 0, 1}));
    }
}

TEST_P(Rma, ABoxMayOutgrowTheQueuesAndTheBounceBuffer)
{
    const size_t run = PGAS_BOUNCE_BYTES / 3 + 5;
    const size_t planes = size_t(std::min(case_count(250), 250)) + 20;

    exchange_box({8, {26, planes}, {16, 512}, {24, 640}}, 640 * planes, Kind::heap, 1);
    exchange_box({run, {2, 2}, {run + 3, 2 * run + 8}, {run, 2 * run + 1}}, 4 * run + 16, Kind::plain, 1);
}

TEST_P(Rma, AddsToOneFlagCountTheirPuts)
{
    const size_t bytes = 3000;
    char *slots = zeroed(bytes * size_t(ranks));
    auto *flag = zeroed<uint64_t>(1);
    const Array own(*this, Kind::heap, bytes);

    for (int turn = 1; turn <= case_count(10); turn++) {
        own.write(pattern(bytes, turn * ranks + rank));
        delay(turn);
        for (int distance = 0; distance < ranks; distance++)
            OK(pgas_put_signal_add(team(), above(distance), slots + bytes * size_t(rank), own.data(), bytes,
                                   flag, 3));
        OK(pgas_wait(team(), below(1), flag, 3 * turn * ranks));
        for (int from = 0; from < ranks; from++)
            EXPECT_TRUE(
                same_bytes(fetch(slots + bytes * size_t(from), bytes), pattern(bytes, turn * ranks + from)));
        EXPECT_EQ(value_of(flag), uint64_t(3 * turn * ranks));
        barrier();
    }
}

TEST_P(Rma, EachAtomicGivesTheOldValue)
{
    const uint64_t wide = 0x0123456789abcdef;
    auto *words = zeroed<uint64_t>(ranks);

    for (int distance = 0; distance < ranks; distance++) {
        const int owner = above(distance);

        EXPECT_EQ(apply(owner, &words[rank], PGAS_FETCH_ADD, wide), 0U);
        EXPECT_EQ(apply(owner, &words[rank], PGAS_COMPARE_SWAP, 7, wide + 1), wide);
        EXPECT_EQ(apply(owner, &words[rank], PGAS_COMPARE_SWAP, ~wide, wide), wide);
        EXPECT_EQ(apply(owner, &words[rank], PGAS_SWAP, UINT64_MAX), ~wide);
        OK(pgas_atomic_op(team(), owner, &words[rank], {PGAS_ADD, uint64_t(rank) + 2, 0}, nullptr));
    }
    barrier();
    for (int from = 0; from < ranks; from++)
        EXPECT_EQ(value_of(&words[from]), uint64_t(from) + 1);
}

/* The first rank's words are changed at once by itself, by the ranks that map it,
 * and by those that do not. */
TEST_P(Rma, AtomicsExcludeEachOtherWhateverTheirRoutes)
{
    const int turns = 5 * case_count(10);
    const size_t total = size_t(turns) * size_t(ranks);
    auto *words = zeroed<uint64_t>(2);
    std::vector<uint64_t> tickets;
    std::vector<uint64_t> tokens;
    uint64_t last = 0;

    for (int turn = 0; turn < turns; turn++) {
        uint64_t ticket = apply(0, &words[0], PGAS_FETCH_ADD, turn % 2);

        if (turn % 2 == 0)
            for (uint64_t guess = ticket;
                 (ticket = apply(0, &words[0], PGAS_COMPARE_SWAP, guess + 1, guess)) != guess;)
                guess = ticket;
        tickets.push_back(ticket);
        tokens.push_back(apply(0, &words[1], PGAS_SWAP, turn * ranks + rank + 1));
    }
    EXPECT_EQ(gathered(tickets), counting(total));
    tokens = gathered(tokens);
    OK(pgas_atomic_op(team(), 0, &words[1], {PGAS_FETCH_ADD, 0, 0}, &last));
    tokens.insert(std::lower_bound(tokens.begin(), tokens.end(), last), last);
    EXPECT_EQ(tokens, counting(total + 1));
    barrier();
}

/* A long put, then a short one over its end, a get of both, and a put over what that reads. */
TEST_P(Rma, AFenceOrdersALaneAndAQuietEndsIt)
{
    const size_t most = long_transfer();
    const pgas_box end = pgas_box_of_bytes(8);
    char *remote = zeroed(most);
    char *out = zeroed(most);
    char *in = zeroed(most);

    for (int turn = 0; turn < ranks * PGAS_LANES; turn++) {
        const int peer = above(turn / PGAS_LANES);
        const int lane = turn % PGAS_LANES;
        const size_t bytes = turn == ranks * PGAS_LANES - 1 ? most : 1 << 15;
        const pgas_box whole = pgas_box_of_bytes(bytes);
        Bytes expected = pattern(bytes, turn);

        store(out, expected);
        std::copy_n(expected.begin(), 8, expected.end() - 8);
        OK(pgas_put_on_lane(team(), peer, lane, remote, out, &whole));
        OK(pgas_fence(team(), peer, lane));
        OK(pgas_put_on_lane(team(), peer, lane, remote + bytes - 8, out, &end));
        OK(pgas_fence(team(), peer, lane));
        OK(pgas_get_on_lane(team(), peer, lane, in, remote, &whole));
        OK(pgas_fence(team(), peer, lane));
        OK(pgas_put_on_lane(team(), peer, lane, remote + bytes - 8, out + 8, &end));
        OK(pgas_quiet(team(), peer, lane));
        EXPECT_TRUE(same_bytes(fetch(in, bytes), expected));
        barrier();
        EXPECT_EQ(fetch(remote + bytes - 8, 8), fetch(out + 8, 8));
        barrier();
    }
}

/* More signals than a lane can queue. */
TEST_P(Rma, SignalsFollowThePutsOnTheirOwnLanes)
{
    const size_t piece = 512;
    const size_t pieces = 80;
    const pgas_box box = pgas_box_of_bytes(piece);
    const size_t bytes = piece * pieces * PGAS_LANES;
    const Bytes expected = pattern(bytes, below(1));
    char *out = zeroed(bytes);
    char *in = zeroed(bytes);
    auto *flags = zeroed<uint64_t>(PGAS_LANES);

    store(out, pattern(bytes, rank));
    for (size_t i = 0; i < pieces * PGAS_LANES; i++) {
        const int lane = int(i % PGAS_LANES);

        OK(pgas_put_on_lane(team(), above(1), lane, in + i * piece, out + i * piece, &box));
        OK(pgas_signal_on_lane(team(), above(1), lane, &flags[lane], i + 1));
    }
    for (size_t i = 0; i < pieces * PGAS_LANES; i++) {
        OK(pgas_wait(team(), below(1), &flags[i % PGAS_LANES], i + 1));
        EXPECT_TRUE(std::equal(&expected[i * piece], &expected[i * piece] + piece,
                               fetch(in + i * piece, piece).begin()));
    }
    barrier();
}

TEST_P(Rma, AStreamGetsAndCountsWithoutTheHost)
{
    const size_t bytes = 4096;
    char *slots = zeroed(3 * bytes);
    auto *words = zeroed<uint64_t>(3);

    store(slots, pattern(bytes, rank));
    OK(pgas_put_signal_add_on_stream(team(), above(1), slots + bytes, slots, bytes, &words[0], 5,
                                     streams[0]));
    OK(pgas_wait_on_stream(team(), below(1), &words[0], 5, streams[0]));
    OK(pgas_get_on_stream(team(), below(1), slots + 2 * bytes, slots, bytes, streams[0]));
    OK(pgas_atomic_op_on_stream(team(), above(1), &words[1], {PGAS_SWAP, 9, 0}, nullptr, streams[0]));
    OK(pgas_atomic_op_on_stream(team(), above(1), &words[1], {PGAS_FETCH_ADD, 1, 0}, &words[2], streams[0]));
    OK(penna_context_synchronize(context, streams[0]));
    EXPECT_EQ(fetch(slots + bytes, bytes), pattern(bytes, below(1)));
    EXPECT_EQ(fetch(slots + 2 * bytes, bytes), pattern(bytes, below(1)));
    EXPECT_EQ(value_of(&words[1]), 10U);
    EXPECT_EQ(value_of(&words[2]), 9U);
}

LABELLED_TEST_P(Rma, ABarrierWaitsForEveryRankAndItsLanes, "5-ranks")
{
    const size_t bytes = 1000;
    const pgas_box box = pgas_box_of_bytes(bytes);
    char *out = zeroed(bytes);
    char *halves = zeroed(2 * bytes * size_t(ranks));

    for (int turn = 0; turn < case_count(20); turn++) {
        char *in = halves + turn % 2 * bytes * ranks;

        store(out, pattern(bytes, turn * ranks + rank));
        delay(turn);
        for (int peer = 0; peer < ranks; peer++)
            OK(pgas_put_on_lane(team(), peer, (turn + 1) % PGAS_LANES, in + bytes * rank, out, &box));
        barrier();
        for (int peer = 0; peer < ranks; peer++)
            EXPECT_TRUE(same_bytes(fetch(in + bytes * peer, bytes), pattern(bytes, turn * ranks + peer)));
    }
}

TEST_P(Rma, ABarrierEndsALongGet)
{
    const size_t bytes = long_transfer();
    const pgas_box box = pgas_box_of_bytes(bytes);
    char *remote = zeroed(bytes);
    char *in = zeroed(bytes);
    const Bytes end = pattern(64, 1);

    store(remote + bytes - end.size(), end);
    barrier();
    OK(pgas_get_on_lane(team(), below(1), PGAS_LANES - 1, in, remote, &box));
    barrier();
    EXPECT_EQ(fetch(in + bytes - end.size(), end.size()), end);
}

/* With no barrier between them, and with no connections but those that the collectives make. */
LABELLED_TEST_P(Rma, BroadcastsComeFromAnyRoot, "5-ranks")
{
    const size_t most = 50000;
    Dice dice(3);

    reopen();
    const int64_t used = context_info().heap_used;
    OK(pgas_collectives_open(&collectives, team()));
    {
        const Array array(*this, Kind::reachable, most);

        for (int turn = 0; turn < ranks + case_count(14); turn++) {
            const int root = turn < ranks ? turn : dice.roll(0, ranks - 1);
            const size_t bytes = turn == ranks ? 0 : dice.roll(1, most);
            Bytes expected = pattern(bytes, turn);

            delay(turn);
            array.write(rank == root ? expected : Bytes());
            OK(pgas_broadcast(&collectives, root, array.data(), bytes));
            expected.resize(most, poison);
            EXPECT_TRUE(same_bytes(array.read(), expected));
        }
    }
    pgas_collectives_close(&collectives);
    EXPECT_EQ(context_info().heap_used, used);
}

TEST_P(Rma, BadArgumentsAreRefusedAndBreakNothing)
{
    char *block = zeroed(256);
    char *large = zeroed(1024);
    auto *word = reinterpret_cast<uint64_t *>(block);
    const Array plain(*this, Kind::plain, 256);
    const pgas_box sparse = {8, {2, 2}, {8, 248}, {8, 16}};
    const pgas_box endless = {8, {2, SIZE_MAX / 4}, {8, 16}, {8, 16}};
    const int peer = ranks - 1 - rank;
    const int stranger = rank == 0 ? ranks : rank;
    const auto invalid = PENNA_INVALID_ARGUMENT;

    EXPECT_FAILS(pgas_get(team(), peer, block, plain.data(), 8), invalid, "not on the heap");
    EXPECT_FAILS(pgas_get(team(), peer, nullptr, block, 8), invalid, "is NULL");
    EXPECT_FAILS(pgas_get(team(), peer, block, large, 257), invalid, "run past their block");
    EXPECT_FAILS(pgas_put_box(team(), peer, block, large, &sparse), invalid, "264 bytes at");
    EXPECT_FAILS(pgas_put_box(team(), peer, block, large, &endless), invalid, "larger than memory");
    EXPECT_FAILS(
        pgas_put_signal_add(team(), peer, block, large, 8, reinterpret_cast<uint64_t *>(block + 4), 1),
        invalid, "not aligned");
    EXPECT_FAILS(pgas_atomic_op(team(), -1, word, {PGAS_SWAP, 1, 0}, nullptr), PENNA_UNSUPPORTED,
                 "no transport reaches rank -1");
    EXPECT_FAILS(pgas_signal_on_lane(team(), peer, PGAS_LANES, word, 1), invalid, "lane is");
    EXPECT_FAILS(pgas_quiet(team(), peer, -1), invalid, "lane is -1");
    EXPECT_FAILS(pgas_broadcast(&collectives, ranks, block, 8), invalid, "root is");
    EXPECT_FAILS(pgas_broadcast(&collectives, 0, plain.data(), 8), invalid, "not on the heap");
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

        for (int distance = 1; distance < ranks; distance++) {
            if (pgas_network_peer(&team()->network, above(distance)) == nullptr) { // reductions connect some
                EXPECT_FAILS(pgas_get(team(), above(distance), word + 1, word, 8), PENNA_UNSUPPORTED,
                             "has not been connected");
            }
        }
        EXPECT_FAILS(pgas_atomic_op(team(), rank, word, {PGAS_SWAP, 1, 0}, nullptr), PENNA_UNSUPPORTED,
                     on_gpu() ? "has not been connected" : "all atomics go over");
    }

    const Setting none("PENNA_TRANSPORT", "none");
    reopen();
    EXPECT_ALL_FAIL(pgas_collectives_open(&collectives, team()), PENNA_UNSUPPORTED,
                    "no transport reaches rank");
    pgas_collectives_close(&collectives);
}

TEST_P(Rma, GpuMemoryThatTheNetworkCannotReachIsRefused)
{
    if (!team()->windows.must_pin)
        GTEST_SKIP() << "the network reaches all of this heap, or there is none";
    const Array array(*this, Kind::heap, 8);
    const int far = rank < team()->node.local_size ? ranks - 1 : 0;

    EXPECT_FAILS(pgas_put(team(), far, array.data(), array.data(), 8), PENNA_UNSUPPORTED,
                 "a block for the network");
    EXPECT_FAILS(pgas_broadcast(&collectives, 0, array.data(), 8), PENNA_UNSUPPORTED,
                 "a block for the network");
    barrier();
}

TEST_P(Rma, ABarrierHasADeadline)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank waits for nobody";
    pgas_team_set_timeout(team(), 0.2);
    if (rank != ranks - 1) {
        EXPECT_FAILS(pgas_barrier(&collectives), PENNA_TIMED_OUT, "was silent");
    }
    pgas_team_set_timeout(team(), 60);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_NE(penna_context_synchronize(context, nullptr), PENNA_OK);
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
