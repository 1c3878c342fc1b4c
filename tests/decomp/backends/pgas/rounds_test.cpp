/* The schedules of all the ranks of a large process grid, made in one process. */
#include "tests/support/fixture.h"

extern "C" {
#include "decomp/backends/pgas/rounds.h"
#include "decomp/backends/pgas/schedule.h"
}

#include <map>

namespace
{

/** One rank of a transpose of c128, alone on its node. */
struct PlannedRank {
    pgas_member member{};
    platform own{};
    exchange problem{};

    PlannedRank(Index dims, std::array<int, 2> parts, std::array<int, 2> axes, int rank)
    {
        std::array<layout, 2> pencils{};

        for (int i = 0; i < 2; i++)
            pencils[i] = {{{dims[0], dims[1], dims[2]}, {parts[0], parts[1]}}, {0, 1, 2}};
        pencils[0].tiling.pencil = axes[0];
        pencils[1].tiling.pencil = axes[1];
        member.rank = rank;
        own.team.space = &pgas_space_host;
        own.team.node.members = &member;
        own.team.node.local_size = 1;
        problem.platform = &own;
        problem.element = 16;
        problem.fields = 1;
        OK(traffic_of_transpose(&pencils.front(), &pencils.back(), rank, &problem.traffic));
    }
    PlannedRank(const PlannedRank &) = delete;
    ~PlannedRank() { traffic_release(&problem.traffic); }
};

TEST(Rounds, BothEndsAgreeAndEachRankHasFewPeersAtATime)
{
    const std::array<int, 2> parts = {19, 24};

    for (const int axis : {PENNA_X, PENNA_Y}) {
        const Index dims = {1001, 707, 1200};
        const PlannedRank first(dims, parts, {axis, axis + 1}, 0);
        const rounds agreed = rounds_for(rounds_needed(&first.problem, HOST_RING_BYTES));
        std::map<std::pair<int, int>, std::array<round_range, 2>> ranges; // by sender and receiver

        ASSERT_GT(agreed.batches, 4);
        for (int rank = 0; rank < parts[0] * parts[1]; rank++) {
            const PlannedRank planned(dims, parts, {axis, axis + 1}, rank);
            const traffic &links = planned.problem.traffic;
            std::vector<std::array<int, 2>> peers(agreed.count);

            for (const struct link *peer = links.links; peer < links.links + links.count; peer++) {
                for (const bool sends : {false, true}) {
                    const round_range range = rounds_of_link(&agreed, &planned.problem, peer, sends);

                    ranges[sends ? std::pair(rank, peer->rank) : std::pair(peer->rank, rank)][sends] = range;
                    ASSERT_EQ(range.first < range.end, peer->rank != rank);
                    for (int round = range.first; round < range.end; round++)
                        ASSERT_LE(++peers.at(round)[sends], 4);
                }
            }
        }
        for (const auto &[pair, ends] : ranges)
            ASSERT_TRUE(ends[0].first == ends[1].first && ends[0].end == ends[1].end)
                << pair.first << " to " << pair.second;
    }
}

TEST(Rounds, PutsAreLargeOrWholeAndTablesGrowOnlyWithThePeers)
{
    for (const auto &[length, ranks] :
         {std::pair(4096, 4096), {1024, 1024}, {1009, 64}, {401, 3}, {203, 5}, {101, 2}}) {
        const PlannedRank planned({length, length, length}, {1, ranks}, {PENNA_Y, PENNA_Z}, 0);
        const traffic &links = planned.problem.traffic;
        schedule made{};
        prepared sizes{};

        SCOPED_TRACE(testing::Message() << length << " on " << ranks);
        OK(schedule_predict(&made, &planned.problem, &sizes, HOST_RING_BYTES));
        for (int i = 1; i < links.count; i++) {
            const int64_t piece = 16 * links.links[i].sends.cells;
            int64_t sum = 0;

            for (int round = made.channels[i].sends.first; round < made.channels[i].sends.end; round++) {
                const int64_t bytes = put_bytes_of(made.put_bytes, &made.channels[i], &made.remote[i], round);

                EXPECT_GE(bytes, std::min<int64_t>(piece, 64 << 10));
                sum += bytes;
            }
            EXPECT_EQ(sum, piece);
        }
        EXPECT_LE(made.copies.count, 2 * ranks + 16 * MOST_ROUNDS);
        EXPECT_LE(sizes.message_bytes, 24 << 20);
        schedule_release(&made, &planned.problem);
    }
}

TEST(Rounds, PeersInClustersAreSpreadOverTheBatches)
{
    for (const int rank : {0, 777, 65535}) {
        const PlannedRank planned({16384, 16384, 16384}, {512, 128}, {PENNA_X, PENNA_Z}, rank);
        schedule made{};
        prepared sizes{};

        OK(schedule_predict(&made, &planned.problem, &sizes, HOST_RING_BYTES));
        EXPECT_LE(sizes.message_bytes, (1 << 30) / 8) << "of a pencil";
        schedule_release(&made, &planned.problem);
    }
}

} // namespace
