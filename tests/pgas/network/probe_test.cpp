/* Start-up over an adapter that misbehaves: support/faulty_transport.h. */
#include "tests/support/faulty_transport.h"
#include "tests/support/mixed_workload.h"

#include <algorithm>

namespace
{

class Probe : public Fixture
{
protected:
    using Fault = FaultyTransport::Fault;

    const Setting deadline{"PENNA_PROBE_TIMEOUT", "1"};
    std::optional<FaultyTransport> adapter;

    void SetUp() override
    {
        {
            const Setting patient("PENNA_PROBE_TIMEOUT", "");
            Fixture::SetUp();
        }
        if (!crosses_network() || network().ops->list_ports != nullptr ||
            context->platform.team.node.local_size > 1 || ranks != 4)
            GTEST_SKIP() << "it needs 4 ranks, PENNA_NODE_SIZE=1 and PENNA_TRANSPORT=ucx";
        adapter.emplace(*network().ops);
    }

    pgas_network &network() const { return context->platform.team.network; }

    void spoil_the_last_rank(Fault fault) { adapter->fault = rank == ranks - 1 ? fault : Fault::none; }

    void expect_one_warning(const std::string &text, std::initializer_list<const char *> words) const
    {
        EXPECT_EQ(std::count(text.begin(), text.end(), '\n'), rank == 0 ? 1 : 0) << text;
        for (const char *word : words)
            EXPECT_TRUE(rank != 0 || text.find(word) != std::string::npos) << word << " is not in " << text;
    }

    std::string backend_for(std::array<int32_t, 2> parts) const
    {
        penna_grid *made = grid({8, 8, 8}, parts);

        return info_of(transpose(pencil(made, PENNA_X), pencil(made, PENNA_Z), PENNA_F64)).backend;
    }

    void check_results() const
    {
        const MixedWorkload workload(*this, {"auto"});
        int64_t sum = 1;

        for (int turn = 0; turn < 4; turn++)
            OK(workload.run(turn, turn));
        EXPECT_EQ(workload.count_wrong(0, 4), 0);
        OK(penna_allreduce(context, &sum, 1, PENNA_I64, PENNA_SUM, nullptr));
        EXPECT_EQ(sum, ranks);
        OK(penna_context_synchronize(context, nullptr));
    }

    void expect_fallback(const char *cause)
    {
        expect_one_warning(warnings_of([&] {
                               reopen();
                               EXPECT_EQ(backend_for({4, 1}), "mpi-p2p");
                               check_results();
                           }),
                           {cause, "faulty_0", "PENNA_ADAPTERS"});
        EXPECT_EQ(adapter->lanes, 0);
        EXPECT_NE(std::string(network().note).find(cause), std::string::npos) << network().note;
    }

    /** Opens a team whose host memory passes for a GPU's, and gives it to @p check with the warnings. */
    void with_gpu_team(const std::function<void(const pgas_team &, const std::string &)> &check,
                       const char *pci_address = "") const
    {
        static const char *address = "";
        pgas_space gpu_memory = pgas_space_host;
        pgas_transport gpu = pgas_transport_shm;
        pgas_settings settings{};
        pgas_team team{};

        address = pci_address;
        gpu_memory.open = [](pgas_device *device) {
            const penna_status status = pgas_space_host.open(device);

            std::snprintf(device->pci_address, sizeof device->pci_address, "%s", address);
            return status;
        };
        gpu.space = &gpu_memory;
        gpu.enable_rdma = [](const pgas_device *, char *, size_t, int *) { return PENNA_OK; };
        pgas_group group{};
        OK(pgas_group_open(&group, MPI_COMM_WORLD, pgas_settings_read(&settings)));

        const std::string warnings = warnings_of([&] { OK(pgas_team_open(&team, &group, &gpu, &settings)); });
        EXPECT_EQ(adapter->lanes, 0);
        check(team, warnings);
        if (team.network.ops != nullptr) {
            const int opposite = (rank + 2) % ranks;

            EXPECT_EQ(pgas_connect(&team, &opposite, 1), PENNA_OK) << pgas_message();
        }
        EXPECT_EQ(pgas_agree(&group, PENNA_OK), PENNA_OK);
        pgas_team_close(&team);
        pgas_group_close(&group);
    }
};

TEST_P(Probe, AnAdapterThatWorksIsTakenWithNoWord)
{
    const Setting patient("PENNA_PROBE_TIMEOUT", "");

    EXPECT_EQ(warnings_of([&] {
                  reopen();
                  EXPECT_EQ(backend_for({4, 1}), "pgas");
                  check_results();
              }),
              "");
}

TEST_P(Probe, PutsThatVanishLeavePlansToMpi)
{
    spoil_the_last_rank(Fault::drops_puts);
    expect_fallback("a write from rank 3 was acknowledged, and did not arrive");
}

TEST_P(Probe, SoDoSignalsThatVanish)
{
    spoil_the_last_rank(Fault::drops_signals);
    expect_fallback("a write from rank 3 was acknowledged, and did not arrive");
}

TEST_P(Probe, AnAdapterThatNeverAnswersIsGivenUpWithNoDeadlineOnRanks)
{
    const Setting timeout("PENNA_TIMEOUT", "off");

    spoil_the_last_rank(Fault::never_completes);
    expect_fallback("got no answer within 1 s");
}

/* Rank 3's partners in the reduction are 1 and 2, so it first meets rank 0 in a plan. */
TEST_P(Probe, ALaterFailureKeepsTheOldPeersAndOutlastsAShorterDeadline)
{
    const Setting longer("PENNA_PROBE_TIMEOUT", "3");

    reopen();
    spoil_the_last_rank(Fault::drops_puts);
    expect_one_warning(warnings_of([&] {
                           const int opposite = 3 - rank;

                           pgas_team_set_timeout(&context->platform.team, 2);
                           EXPECT_ALL_FAIL(pgas_network_connect(&network(), &opposite, 1), PENNA_UNSUPPORTED,
                                           "did not arrive");
                           pgas_team_set_timeout(&context->platform.team, 60);
                           adapter->fault = Fault::none;
                           EXPECT_EQ(backend_for({4, 1}), "mpi-p2p");
                           check_results();
                       }),
                       {"on rank 0"});
    EXPECT_EQ(adapter->lanes, 2 * PGAS_LANES);
    EXPECT_TRUE(context->reducer.by_puts);
}

TEST_P(Probe, GpudirectIsTakenOnceItsWritesHaveArrived)
{
    const Setting patient("PENNA_PROBE_TIMEOUT", "");

    with_gpu_team([](const pgas_team &team, const std::string &warnings) {
        EXPECT_NE(team.network.ops, nullptr);
        EXPECT_FALSE(team.windows.must_pin);
        EXPECT_EQ(team.network.probe.count, 1U);
        EXPECT_EQ(warnings, "");
    });
}

TEST_P(Probe, IfGpudirectDropsWritesANamedTransportGoesThroughHostMemory)
{
    spoil_the_last_rank(Fault::drops_device_puts);
    with_gpu_team([&](const pgas_team &team, const std::string &warnings) {
        EXPECT_NE(team.network.ops, nullptr);
        EXPECT_TRUE(team.windows.must_pin);
        EXPECT_STREQ(team.network.port.adapter, "faulty_0");
        expect_one_warning(warnings, {"through host memory", "IOMMU", "PENNA_GPUDIRECT=no"});
    });
}

TEST_P(Probe, IfGpudirectNeverAnswersAutoTakesNoTransport)
{
    const Setting any("PENNA_TRANSPORT", "auto");

    spoil_the_last_rank(Fault::never_completes);
    with_gpu_team([&](const pgas_team &team, const std::string &warnings) {
        EXPECT_EQ(team.network.ops, nullptr);
        EXPECT_FALSE(team.windows.must_pin);
        expect_one_warning(warnings, {"another backend", "got no answer", "IOMMU"});
    });
}

TEST_P(Probe, GpudirectNeedsANearAdapterUnlessItIsAskedFor)
{
    if (!PENNA_HAVE_HWLOC)
        GTEST_SKIP() << "Penna was built without hwloc";
    const Setting patient("PENNA_PROBE_TIMEOUT", "");
    const Setting any("PENNA_TRANSPORT", "auto");
    const Setting topology("HWLOC_XMLFILE", PENNA_SOURCE_DIR "/tests/support/topology.xml");
    const auto expect_gpudirect_on = [&](const char *name) {
        with_gpu_team(
            [&](const pgas_team &team, const std::string &warnings) {
                EXPECT_STREQ(team.network.port.adapter, name);
                EXPECT_FALSE(team.windows.must_pin);
                EXPECT_EQ(warnings, "");
            },
            "0000:04:01.0");
    };

    adapter->ports = {"test_0", "test_3a", "test_3b"};
    expect_gpudirect_on("test_3b");
    adapter->ports.pop_back();
    with_gpu_team(
        [&](const pgas_team &team, const std::string &warnings) {
            EXPECT_EQ(team.network.ops, nullptr);
            expect_one_warning(warnings, {"GPU 0000:04:01.0 is too far from test_3a", "PENNA_GPUDIRECT=yes"});
        },
        "0000:04:01.0");

    const Setting forced("PENNA_GPUDIRECT", "yes");
    expect_gpudirect_on("test_3a");
}

TEST_P(Probe, RanksThatDoNotMapEachOtherShareOutTheAdapters)
{
    const Setting patient("PENNA_PROBE_TIMEOUT", "");

    adapter->ports = {"faulty_0", "faulty_1", "faulty_2"};
    reopen();
    EXPECT_EQ(network().port.adapter, adapter->ports[rank % 3]);
}

INSTANTIATE_TEST_SUITE_P(host, Probe, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
