/* Exchanges in two levels. network.cmake also runs the other suites with them. */
#include "tests/decomp/plan/transpose_fixture.h"

namespace
{

class TwoLevels : public Transpose
{
protected:
    void SetUp() override
    {
        Transpose::SetUp();
        if (!IsSkipped() && (!crosses_network() || context_info().mapped_ranks == ranks || ranks < 4))
            GTEST_SKIP() << "it needs 4 ranks, PENNA_NODE_SIZE and PENNA_TRANSPORT";
    }

    static bool has_two_levels(penna_plan *plan)
    {
        const char *text = nullptr;

        OK(penna_plan_explain(plan, &text));
        return std::string(text).find("two levels") != std::string::npos;
    }

    bool shares_nodes() const
    {
        int most = context_info().mapped_ranks;

        MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        return most > 1;
    }
};

TEST_P(TwoLevels, AreTakenForManySmallPiecesOrWhenAllRanksAllow)
{
    const auto taken = [&](const char *setting, Index dims) {
        const Setting levels("PENNA_TWO_LEVELS", setting);

        reopen();
        penna_grid *made = grid(dims, {1, ranks});
        const penna_layout *from = pencil(made, PENNA_Y);
        const penna_layout *to = pencil(made, PENNA_Z);
        penna_plan *plan = transpose(from, to, PENNA_F64);

        check(plan, from, to, 8, {});
        return has_two_levels(plan);
    };
    const Index small = {5, ranks + 1, 2 * ranks};
    const bool has_many_peers = ranks >= 32;

    EXPECT_EQ(taken("auto", small), has_many_peers && shares_nodes());
    EXPECT_FALSE(taken("auto", {8192, ranks, ranks}));
    EXPECT_EQ(taken("always", small), shares_nodes());
    EXPECT_FALSE(taken(rank == 1 ? "never" : "always", small));
}

/* The aggregators between a rank and its peers must not pass on the cells of the call before. */
TEST_P(TwoLevels, EveryRankHearsOfARefusalAndTheNextCallIsRight)
{
    const Setting levels("PENNA_TWO_LEVELS", "always");

    reopen();
    penna_grid *made = grid({6, 2 * ranks, ranks}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const Array in(*this, Kind::heap, 8 * size_t(info_of(from).count));
    const Array out(*this, Kind::heap, 8 * size_t(info_of(to).count));

    for (const int refuser : {0, 1, ranks - 1}) {
        void *const arrays[] = {rank == refuser ? nullptr : in.data(), out.data()};

        check(plan, from, to, 8, {}, refuser);
        const penna_status status = penna_transpose(plan, 1, &arrays[0], &arrays[1], streams[0]);
        const penna_status later = penna_context_synchronize(context, streams[0]);

        EXPECT_EQ(only_enqueues() ? later : status, PENNA_INVALID_ARGUMENT)
            << "rank " << refuser << " refused";
    }
    check(plan, from, to, 8, {});
}

ON_TARGETS(TwoLevels, (std::vector<Target>{{PENNA_MEMORY_HOST, "pgas"}}),
           (std::vector<Target>{{PENNA_MEMORY_CUDA, "pgas"}}));
LABEL_SUITE(TwoLevels, "internode", "two-levels");

} // namespace
