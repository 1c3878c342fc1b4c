/* Which ranks stay connected, and the file descriptors that this takes over TCP. */
#include "tests/support/mixed_workload.h"
#include "tests/support/resource_use.h"

#include <algorithm>
#include <set>

#include <sys/resource.h>

extern "C" {
#include "pgas/network/descriptor_limit.h"
}

namespace
{

/** Lowers ulimit -n for a scope, so that so many more descriptors can be opened. */
class DescriptorsLeft
{
public:
    explicit DescriptorsLeft(int64_t count)
    {
        getrlimit(RLIMIT_NOFILE, &before);
        for (rlimit lower = {1, before.rlim_max};
             setrlimit(RLIMIT_NOFILE, &lower) == 0 && pgas_free_descriptors() < count;)
            lower.rlim_cur++;
    }
    DescriptorsLeft(const DescriptorsLeft &) = delete;
    ~DescriptorsLeft() { setrlimit(RLIMIT_NOFILE, &before); }

private:
    rlimit before{};
};

class Connections : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (!crosses_network() || context->platform.team.node.local_size > 1 || ranks < 8)
            GTEST_SKIP() << "it needs 8 ranks or more, PENNA_NODE_SIZE=1 and a PENNA_TRANSPORT over TCP";
    }

    std::set<int> peers() const
    {
        std::set<int> all;

        for (const pgas_peer *peer = context->platform.team.network.peers; peer != nullptr; peer = peer->next)
            all.insert(peer->rank);
        return all;
    }

    penna_plan *all_to_all() const
    {
        penna_grid *slabs = grid({ranks, ranks, 2}, {ranks, 1});

        return transpose(pencil(slabs, PENNA_X), pencil(slabs, PENNA_Y), PENNA_F64);
    }

    /** UCX closes a socket in a later poll than its endpoint. */
    void await_descriptors(int64_t most) const
    {
        for (pgas_backoff backoff{}; open_descriptors() > most;)
            ASSERT_TRUE(pgas_pause(&context->platform.group, &backoff)) << open_descriptors() << " are open";
    }

    void check_results() const
    {
        const MixedWorkload workload(*this, {"auto"});

        for (int turn = 0; turn < 4; turn++)
            OK(workload.run(turn, turn));
        EXPECT_EQ(workload.count_wrong(0, 4), 0);
    }
};

TEST_P(Connections, TheyGoWithTheLastPlanThatNamesThemAndCanComeBack)
{
    const std::set<int> of_reduction = peers();

    for (int turn = 0; turn < 2; turn++) {
        penna_plan *first = all_to_all();
        penna_plan *second = all_to_all();
        const int64_t descriptors = open_descriptors();

        EXPECT_STREQ(info_of(second).backend, "pgas");
        OK(penna_plan_destroy(first));
        EXPECT_EQ(int(peers().size()), ranks - 1);
        OK(penna_plan_destroy(second));
        EXPECT_EQ(peers(), of_reduction);
        if (std::string(context->platform.team.network.ops->name) == "ucx") // libfabric keeps its sockets
            await_descriptors(descriptors - PGAS_LANES * (ranks - 1 - int64_t(of_reduction.size())));
    }
    check_results();
}

TEST_P(Connections, TuningLeavesNone)
{
    const std::set<int> of_reduction = peers();
    const penna_grid_options shape = {sizeof shape, {16, 16, 16}};
    const penna_operation operation = {sizeof operation, PENNA_OPERATION_TRANSPOSE, PENNA_F64, PENNA_X,
                                       PENNA_Z};
    auto workload = sized<penna_workload>();
    auto options = sized<penna_tune_options>();
    auto choice = sized<penna_choice>();

    workload.grid = &shape;
    workload.operations = &operation;
    workload.count = 1;
    options.trials = 1;
    options.backends = "pgas";
    OK(penna_tune(context, &workload, &options, &choice));
    EXPECT_GT(context->platform.team.network.probe.count, 1U) << "no candidate had other peers";
    EXPECT_EQ(peers(), of_reduction);

    penna_plan *plan = all_to_all();
    options.backends = "mpi-p2p";
    OK(penna_plan_tune(plan, 0, &options, nullptr));
    EXPECT_EQ(peers(), of_reduction);
}

TEST_P(Connections, WithTooFewDescriptorsAPlanFallsBack)
{
    const std::string warnings = warnings_of([&] {
        const DescriptorsLeft few(rank == 2 ? 10 : 1000);

        for (int turn = 0; turn < 2; turn++)
            EXPECT_STREQ(info_of(all_to_all()).backend, "mpi-p2p");
        check_results();
    });

    EXPECT_EQ(std::count(warnings.begin(), warnings.end(), '\n'), rank == 0 ? 1 : 0) << warnings;
    EXPECT_EQ(warnings.find("raise ulimit -n") != std::string::npos, rank == 0) << warnings;
    EXPECT_STREQ(info_of(all_to_all()).backend, "pgas") << "there are enough again";
}

/* The limit rises as each refusal advises, so that every step has the least that it accepts. */
TEST_P(Connections, TheLimitThatIsAdvisedIsEnough)
{
    penna_context_destroy(std::exchange(context, nullptr));
    warnings_of([&] {
        const DescriptorsLeft few(10);
        const auto follow_advice = [](const std::string &message) {
            const size_t place = message.find("at least ");
            rlimit limit{};

            ASSERT_NE(place, std::string::npos) << message;
            getrlimit(RLIMIT_NOFILE, &limit);
            limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, std::stoul(message.substr(place + 9)));
            setrlimit(RLIMIT_NOFILE, &limit);
        };
        std::vector<int> others;
        int refusals = 0;

        for (; penna_context_create(MPI_COMM_WORLD, nullptr, &context) != PENNA_OK; refusals++) {
            ASSERT_LT(refusals, ranks) << penna_error_message();
            follow_advice(penna_error_message());
        }
        for (int other = 0; other < ranks; other++)
            if (other != rank)
                others.push_back(other);
        for (; pgas_connect(&context->platform.team, others.data(), others.size()) != PENNA_OK; refusals++) {
            ASSERT_LT(refusals, 2 * ranks) << penna_error_message();
            follow_advice(penna_error_message());
        }
        EXPECT_GE(refusals, 2);
        EXPECT_STREQ(info_of(all_to_all()).backend, "pgas");
        check_results();
    });
}

INSTANTIATE_TEST_SUITE_P(host, Connections, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
