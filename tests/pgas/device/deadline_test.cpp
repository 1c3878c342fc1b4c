/* The deadline of a wait for a rank that is itself waiting. */
#include "tests/support/shapes.h"

#include <thread>

namespace
{

/** Ranks that each wait for one other, in steps of a beat. */
class Waiters
{
public:
    static constexpr int nobody = -1;

    std::vector<int> awaited;
    int beats = 0;

    explicit Waiters(int count) : awaited(count, nobody), deadlines(count), heartbeats(count) {}

    /** Goes on for so many beats, or until a rank times out, which it returns. */
    int run(int more)
    {
        const int count = int(awaited.size());

        for (const int end = beats + more; beats < end;) {
            beats++;
            for (bool is_deeper = true; std::exchange(is_deeper, false);)
                for (int rank = 0; rank < count; rank++)
                    if (awaited[rank] != nobody &&
                        pgas_deadline_hear(&deadlines[rank], heartbeats[awaited[rank]], count)) {
                        send(rank);
                        is_deeper = true;
                    }
            for (int rank = count - 1; rank >= 0; rank--) {
                if (awaited[rank] == nobody)
                    continue;
                send(rank);
                if (!pgas_deadline_beat(&deadlines[rank]))
                    return rank;
            }
        }
        return nobody;
    }

private:
    std::vector<pgas_deadline> deadlines;
    std::vector<uint64_t> heartbeats;

    void send(int rank) { heartbeats[rank] = pgas_next_heartbeat(&deadlines[rank], heartbeats[rank]); }
};

Waiters chain_of(int count)
{
    Waiters chain(count);

    for (int rank = 1; rank < count; rank++)
        chain.awaited[rank] = rank - 1;
    return chain;
}

TEST(Deadline, RanksMayBeLateInTurnForAsLongAsEachIsInTime)
{
    for (const int late : {1, 11, PGAS_BEATS - 1}) {
        Waiters chain = chain_of(200);

        for (int rank = 1; rank < 200; rank++) {
            ASSERT_EQ(chain.run(late), Waiters::nobody) << "late by " << late << ", before rank " << rank;
            chain.awaited[rank] = Waiters::nobody;
        }
    }
}

TEST(Deadline, TheRankThatWaitsDirectlyTimesOutFirstAndOnTime)
{
    Waiters chain = chain_of(50);

    EXPECT_EQ(chain.run(1000), 1);
    EXPECT_EQ(chain.beats, PGAS_BEATS);
}

TEST(Deadline, ACircleEndsAfterTwiceTheTimeout)
{
    for (const auto &[count, circle] : {std::pair{2, 2}, {10, 10}, {3000, 2}, {3000, 1500}}) {
        Waiters chain = chain_of(count);

        chain.awaited[0] = circle - 1;
        EXPECT_NE(chain.run(1000), Waiters::nobody);
        EXPECT_EQ(chain.beats, 2 * PGAS_BEATS);
    }
}

TEST(Deadline, MergedHeartbeatsChangeWithEitherAndKeepTheGreaterDepth)
{
    const pgas_deadline shallow = {0, 0, 0, 3};
    const pgas_deadline deep = {0, 0, 0, 7};
    const uint64_t first = pgas_next_heartbeat(&shallow, 0);
    const uint64_t other = pgas_next_heartbeat(&deep, first);

    EXPECT_EQ(pgas_merge_heartbeats(first, other) & PGAS_DEPTH_MASK, 7U);
    EXPECT_NE(pgas_merge_heartbeats(pgas_next_heartbeat(&shallow, first), other),
              pgas_merge_heartbeats(first, other));
}

class Heartbeats : public Fixture
{
protected:
    static constexpr double timeout = 0.5;
    uint64_t *flag = nullptr;

    pgas_team *team() const { return &context->platform.team; }

    void SetUp() override
    {
        pgas_block *block = nullptr;

        Fixture::SetUp();
        if (IsSkipped() || ranks < 5 || (context_info().mapped_ranks < ranks && !crosses_network()))
            GTEST_SKIP() << "it needs five ranks that reach each other";
        OK(pgas_heap_allocate_zeroed(&team()->heap, PENNA_OK, sizeof *flag, &block));
        flag = reinterpret_cast<uint64_t *>(block->memory);
        pgas_team_set_timeout(team(), timeout);
    }
};

TEST_P(Heartbeats, EachRankMayBeLateInTurn)
{
    if (rank > 0) {
        EXPECT_EQ(pgas_wait(team(), rank - 1, flag, 1), PENNA_OK) << penna_error_message();
    }
    if (rank + 1 < ranks) {
        std::this_thread::sleep_for(std::chrono::duration<double>(0.7 * timeout));
        EXPECT_EQ(pgas_put_signal(team(), rank + 1, flag, nullptr, 0, flag, 1), PENNA_OK);
    }
    pgas_team_set_timeout(team(), 60);
}

TEST_P(Heartbeats, RanksThatWaitInACircleTimeOut)
{
    EXPECT_EQ(pgas_wait(team(), (rank + 1) % ranks, flag, 1), PENNA_TIMED_OUT);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(penna_context_destroy(std::exchange(context, nullptr)), PENNA_TIMED_OUT);
}

IN_EVERY_MEMORY(Heartbeats);

} // namespace
