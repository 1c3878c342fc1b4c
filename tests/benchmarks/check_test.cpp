/* What `penna-bench check` advises on machines that are only described, and which ranks it pairs. */
#include "tests/support/fixture.h"

extern "C" {
#include "benchmarks/check/advice.h"
#include "benchmarks/check/pattern.h"
}

#include <cstring>

namespace
{

/** Two machines of four ranks, each with two cores and a GPU of its own, on which there is nothing to change.
 */
class CheckAdvice : public testing::Test
{
protected:
    std::vector<placement> ranks = std::vector<placement>(8);
    std::vector<adapter> adapters = std::vector<adapter>(8, {"verbs: mlx5_0"});
    job_findings found{};

    CheckAdvice()
    {
        for (int rank = 0; rank < 8; rank++) {
            ranks[rank] = {"",     rank / 4 * 4,   1, {}, {UNLIMITED, 1024, UNLIMITED, UNLIMITED}, 4,
                           "H100", {uint8_t(rank)}};
            snprintf(ranks[rank].host, sizeof ranks[rank].host, "node%d", rank / 4);
            bind(rank, rank % 4 * 2, 2);
        }
        add_row("pgas", "verbs", 20);
        add_row("nccl", "nccl", 22);
        add_row("pgas", "verbs", 20).is_default = true;
    }

    void bind(int rank, int first, int count)
    {
        CPU_ZERO(&ranks[rank].cores);
        for (int core = first; core < first + count; core++)
            CPU_SET(core, &ranks[rank].cores);
    }

    row &add_row(const char *backend, const char *route, double bandwidth)
    {
        row &added = found.rows[found.row_count++];

        added = {PENNA_MEMORY_CUDA, PEERS_REMOTE};
        snprintf(added.backend, sizeof added.backend, "%s", backend);
        snprintf(added.route, sizeof added.route, "%s", route);
        snprintf(added.transport, sizeof added.transport, "%s", route);
        added.outcome = ROW_PASSED;
        added.bandwidth = bandwidth;
        return added;
    }

    /** Each piece of advice, in turn, has one of the @p parts. */
    void expect_advice(const std::vector<std::string> &parts)
    {
        std::vector<std::string> said;
        const auto collect = [](const char *text, void *list) {
            static_cast<std::vector<std::string> *>(list)->emplace_back(text);
        };

        found.ranks = int(ranks.size());
        found.placements = ranks.data();
        found.adapters = adapters.data();
        advise(&found, {collect, &said});
        ASSERT_EQ(said.size(), parts.size()) << testing::PrintToString(said);
        for (size_t i = 0; i < parts.size(); i++)
            EXPECT_NE(said[i].find(parts[i]), std::string::npos) << said[i];
    }
};

TEST_F(CheckAdvice, IsSilentOnASoundJob)
{
    expect_advice({});
}

TEST_F(CheckAdvice, NamesEachLimitOnceWithTheFirstRankThatHasIt)
{
    for (const int rank : {5, 6})
        std::copy_n(std::array<int64_t, LIMITS>{64 << 10, 60, 2 << 20, 1 << 20}.begin(), LIMITS,
                    ranks[rank].limits);
    expect_advice({"ulimit -l is 64 on rank 5", "ulimit -n is 60 on rank 5", "ulimit -v is 2048 on rank 5",
                   "ulimit -f is 1024 on rank 5"});
    found.row_count = 0;
    expect_advice({"ulimit -v", "ulimit -f"});
}

TEST_F(CheckAdvice, FindsCoresThatAreTooFewOrNotBound)
{
    bind(6, 4, 1);
    expect_advice({"Rank 6 may run on one core"});
    adapters[6] = {};
    expect_advice({});
    ranks[1].threads = 4;
    expect_advice({"Rank 1 has 4 threads and may run on 2 cores"});
    ranks[1].threads = 1;
    for (int rank = 4; rank < 8; rank++)
        bind(rank, 0, 64);
    expect_advice({"On node1, ranks may run on each other's cores"});
    for (int rank = 4; rank < 8; rank++)
        bind(rank, 0, 2);
    expect_advice({"On node1, 4 ranks with 4 threads in all share 2 cores"});
}

TEST_F(CheckAdvice, FindsGpusThatAreHiddenSharedOrMissing)
{
    ranks[7].gpu_id[0] = 4;
    expect_advice({"On node1, 4 ranks share 3 GPUs"});
    for (placement &rank : ranks)
        rank.visible_gpus = 1;
    expect_advice({"On node0, a rank sees only 1 of the 4 GPUs"});
    for (placement &rank : ranks)
        *rank.gpu = '\0';
    ranks[3].visible_gpus = 0;
    expect_advice({"Rank 3 sees no GPU"});
}

TEST_F(CheckAdvice, NamesTheSettingsOfAClearlyFasterOrASoundRoute)
{
    add_row("pgas", "ucx", 50);
    expect_advice({"PENNA_BACKEND=pgas PENNA_TRANSPORT=ucx has 2.5 times"});
    found.rows[0].outcome = found.rows[2].outcome = ROW_TIMED_OUT;
    found.rows[3].outcome = ROW_UNAVAILABLE;
    expect_advice({"PENNA_GPUDIRECT=no", "The fastest that passed is PENNA_BACKEND=nccl."});
}

TEST(CheckPattern, TilesTheArrayAndSendsEveryRanksLineToThePeersOfItsKind)
{
    const std::vector<std::vector<int>> jobs = {
        {0, 0, 0, 3, 3, 3}, {0, 1, 2, 0, 1, 2, 0}, {0, 0, 0, 0, 0, 5}, {0, 1}};
    constexpr int words = 7;

    for (const std::vector<int> &nodes : jobs) {
        for (const pattern_kind kind : {PATTERN_ALL_PAIRS, PATTERN_NEXT_RANK, PATTERN_NEXT_NODE}) {
            const int ranks = int(nodes.size());
            std::vector<int> received(nodes.size() * words);

            for (int rank = 0; rank < ranks; rank++) {
                const pattern made = pattern_make(kind, nodes.data(), ranks, rank, words);
                const long node_size = std::count(nodes.begin(), nodes.end(), nodes[rank]);

                EXPECT_EQ(pattern_owner(nodes.data(), ranks, made.line), rank);
                for (int64_t line = made.start[1]; line < made.start[1] + made.extent[1]; line++) {
                    const int sender = pattern_owner(nodes.data(), ranks, line);

                    EXPECT_EQ(nodes.at(sender) != nodes[rank], kind == PATTERN_NEXT_NODE);
                    EXPECT_TRUE(sender != rank || kind == PATTERN_ALL_PAIRS || node_size == 1);
                    for (int64_t x = made.start[0]; x < made.start[0] + made.extent[0]; x++)
                        received.at(line * words + x)++;
                }
                EXPECT_TRUE(kind != PATTERN_ALL_PAIRS || made.extent[1] == node_size);
            }
            EXPECT_EQ(received, std::vector<int>(received.size(), 1));
        }
    }
}

} // namespace
