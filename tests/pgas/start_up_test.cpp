/* Who maps whom, on machines that are described. Shared memory stands in for a GPU's, whose segments end with
 * their owner's rank, and a fabric handle is a descriptor's path. */
#include "tests/support/shapes.h"

extern "C" {
#include "decomp/plan/plan.h"
}

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace
{

enum class Route { works, refused, drops };
using Routes = std::function<Route(int from, int to)>;

Route always_works(int /*from*/, int /*to*/)
{
    return Route::works;
}

struct Cluster {
    int machine_ranks = 0; // 0 if there is one machine
    Routes by_descriptor = always_works;
    Routes by_fabric = nullptr;
    int without_handles = -1; // a rank
};

struct MockedRank {
    Cluster cluster;
    int rank = 0;
    std::vector<int> descriptors;
    std::vector<int> imported; // the owners of registered arrays
} mocked;

penna_status create_marked(const pgas_device *device, size_t bytes, int *descriptor)
{
    OK(pgas_transport_shm.create(device, bytes, descriptor));
    EXPECT_EQ(pwrite(*descriptor, &mocked.rank, sizeof(int), off_t(bytes - sizeof(int))), 4);
    return PENNA_OK;
}

penna_status map_over(const Routes &routes, const pgas_device *device, int descriptor, size_t bytes,
                      char **base)
{
    int owner = -1;

    EXPECT_EQ(pread(descriptor, &owner, sizeof owner, off_t(bytes - sizeof owner)), 4);

    const Route route = owner == mocked.rank ? Route::works : routes(mocked.rank, owner);
    if (route == Route::refused)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "no peer access");
    if (route == Route::works)
        return pgas_transport_shm.map(device, descriptor, bytes, base);
    *base = static_cast<char *>(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0));
    return PENNA_OK;
}

penna_status map_descriptor(const pgas_device *device, int descriptor, size_t bytes, char **base)
{
    return map_over(mocked.cluster.by_descriptor, device, descriptor, bytes, base);
}

penna_status create_with_handle(const pgas_device *device, size_t bytes, pgas_fabric_handle *handle,
                                char **base)
{
    if (mocked.rank == mocked.cluster.without_handles)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "no channel is granted");
    OK(create_marked(device, bytes, &mocked.descriptors.emplace_back()));
    std::snprintf(reinterpret_cast<char *>(handle->bytes), sizeof handle->bytes, "/proc/%d/fd/%d", getpid(),
                  mocked.descriptors.back());
    return pgas_transport_shm.map(device, mocked.descriptors.back(), bytes, base);
}

penna_status map_handle(const pgas_device *device, const pgas_fabric_handle *handle, size_t bytes,
                        char **base)
{
    mocked.descriptors.push_back(open(reinterpret_cast<const char *>(handle->bytes), O_RDWR | O_CLOEXEC));
    return map_over(mocked.cluster.by_fabric, device, mocked.descriptors.back(), bytes, base);
}

pgas_export export_as_rank(const pgas_device * /*device*/, const void * /*array*/)
{
    return {{}, uint64_t(mocked.rank) + 1, 0};
}

penna_status note_import(const pgas_export *exported, char **start)
{
    static char nowhere = 0;

    mocked.imported.push_back(int(exported->id) - 1);
    *start = &nowhere;
    return PENNA_OK;
}

class StartUp : public Fixture
{
protected:
    const pgas_fabric fabric = {create_with_handle, map_handle, pgas_transport_shm.unmap};
    pgas_space memory = pgas_space_host;
    pgas_transport transport = pgas_transport_shm;
    std::string warnings;

    pgas_team &team() const { return context->platform.team; }

    void SetUp() override
    {
        Fixture::SetUp();
        if (ranks < 4 || ranks % 2 != 0)
            GTEST_SKIP() << "its clusters need an even number of ranks, from four on";
        memory.identify = [](const void *) { return pgas_mappable{nullptr, 0, uint64_t(mocked.rank) + 1}; };
        transport.create = create_marked;
        transport.map = map_descriptor;
        transport.remedy = [] { return "srun --gpu-bind=none"; };
        transport.export_array = export_as_rank;
        transport.import_allocation = note_import;
        transport.close_allocation = [](char *) {};
    }

    /** Gives the context a team on that cluster. */
    void start_on(const Cluster &cluster)
    {
        pgas_settings settings = context->platform.settings.pgas;

        mocked = {cluster, rank, {}, {}};
        transport.fabric = cluster.by_fabric ? &fabric : nullptr;
        settings.node_size = cluster.machine_ranks;
        settings.transport = "none";
        pgas_reducer_close(&context->reducer);
        MPI_Barrier(MPI_COMM_WORLD);
        pgas_team_close(&team());
        warnings = warnings_of(
            [&] { OK(pgas_team_open(&team(), &context->platform.group, &transport, &settings)); });
        pgas_team_set_timeout(&team(), 60);
        OK(pgas_reducer_open(&context->reducer, &team(), nullptr));
        team().device.space = &memory;
    }

    /** The node is the ranks of the same @p colour, and their stores reach each other. */
    void expect_nodes(const std::function<int(int)> &colour) const
    {
        std::vector<int> members;
        pgas_block *block = nullptr;

        for (int other = 0; other < ranks; other++) {
            EXPECT_EQ(pgas_local_rank(&team().node, other) >= 0, colour(other) == colour(rank)) << other;
            if (pgas_local_rank(&team().node, other) >= 0)
                members.push_back(other);
        }
        OK(pgas_heap_allocate_zeroed(&team().heap, PENNA_OK, 5 << 20, &block));

        auto *words = reinterpret_cast<uint64_t *>(block->memory);
        const uint64_t mine = 100 + rank;
        for (const int member : members)
            OK(pgas_put_signal(&team(), member, words + ranks + rank, &mine, sizeof mine, words + rank, 1));
        for (const int member : members) {
            OK(pgas_wait(&team(), member, words + member, 1));
            EXPECT_EQ(words[ranks + member], uint64_t(100 + member));
        }
    }

    void expect_one_warning(std::initializer_list<const char *> words) const
    {
        EXPECT_EQ(std::count(warnings.begin(), warnings.end(), '\n'), rank == 0 ? 1 : 0) << warnings;
        for (const char *word : words)
            EXPECT_TRUE(rank != 0 || warnings.find(word) != std::string::npos) << warnings;
    }

    void TearDown() override
    {
        Fixture::TearDown();
        for (const int descriptor : std::exchange(mocked.descriptors, {}))
            close(descriptor);
    }
};

TEST_P(StartUp, OnAnNvswitchAllMapEachOtherWithNoWord)
{
    start_on({});
    expect_nodes([](int) { return 0; });
    EXPECT_EQ(warnings + team().isolation, "");
}

TEST_P(StartUp, EachPcieIslandIsANode)
{
    start_on({0, [](int from, int to) { return from % 2 == to % 2 ? Route::works : Route::refused; }});
    expect_nodes([](int other) { return other % 2; });
    expect_one_warning({"on rank 0: rank ", " cannot be mapped (no peer access)"});
}

TEST_P(StartUp, TasksThatSeeOneGpuAreToldOfTheBinding)
{
    start_on({0, [](int, int) { return Route::refused; }});
    expect_nodes([](int other) { return other; });
    expect_one_warning({"no peer access", "--gpu-bind=none"});
}

TEST_P(StartUp, OnePairWithoutPeerAccessCostsOnlyOneRank)
{
    start_on({2, [](int from, int to) { return from == 3 && to == 2 ? Route::refused : Route::works; }});
    expect_nodes([](int other) { return other == 3 ? -1 : other / 2; });
    expect_one_warning({"on rank 3: rank 2 cannot be mapped"});
}

TEST_P(StartUp, AMappingThatDropsStoresIsNotUsed)
{
    start_on({0, [](int from, int to) { return from == 2 && to == 1 ? Route::drops : Route::works; }});
    expect_nodes([](int other) { return int(other == 2); });
    expect_one_warning({"on rank 1: the stores of rank 2 do not arrive", "ACS"});
}

TEST_P(StartUp, TheMachinesOfADomainMapEachOther)
{
    start_on({1, always_works,
              [](int from, int to) { return from % 2 == to % 2 ? Route::works : Route::refused; }});
    expect_nodes([](int other) { return other % 2; });
    EXPECT_EQ(warnings, "");
}

TEST_P(StartUp, WithoutImexEachMachineKeepsItsMapping)
{
    start_on({2, always_works, [](int, int) { return Route::refused; }});
    expect_nodes([](int other) { return other / 2; });
    EXPECT_FALSE(team().node.by_fabric);
    EXPECT_NE(std::string(team().no_fabric).find("IMEX"), std::string::npos) << team().no_fabric;
}

TEST_P(StartUp, AMachineWithARankThatIsGrantedNoHandlesStaysByItself)
{
    start_on({2, always_works, always_works, 1});
    expect_nodes([](int other) { return int(other < 2); });
    EXPECT_EQ(team().node.by_fabric, rank >= 2 && ranks > 4);
    EXPECT_NE(std::string(team().no_fabric).find("no channel is granted"), std::string::npos);
}

TEST_P(StartUp, AMachineLeavesADomainWhole)
{
    start_on({2, always_works,
              [](int from, int to) { return from == 3 && to == 1 ? Route::drops : Route::works; }});
    expect_nodes([](int other) { return int(other / 2 == 1); });
    expect_one_warning({"NVLink domain", "the stores of rank 3"});
}

TEST_P(StartUp, AFabricMakesUpForMissingPeerAccess)
{
    start_on({2, [](int, int) { return Route::refused; }, always_works});
    expect_nodes([](int) { return 0; });
    EXPECT_EQ(warnings + team().isolation, "");
}

TEST_P(StartUp, InADomainAnArrayIsRegisteredWithinItsMachine)
{
    std::array<char, 64> array{};

    start_on({2, always_works, always_works});
    ASSERT_EQ(team().node.local_size, ranks);
    OK(penna_register(context, array.data(), array.size()));
    EXPECT_EQ(mocked.imported, std::vector<int>{rank ^ 1});

    penna_grid *made = grid({12, 12, 12}, {ranks / 2, 2});
    for (const int axis : {PENNA_X, PENNA_Z}) {
        pgas_address address = 0;

        OK(plan_locate(transpose(pencil(made, PENNA_Y), pencil(made, axis), PENNA_F32), array.data(),
                       array.size(), &address));
        EXPECT_EQ(address != 0, axis == PENNA_Z) << "only Y to Z stays within a machine";
    }
}

INSTANTIATE_TEST_SUITE_P(host, StartUp, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
