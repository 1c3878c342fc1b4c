/* Nodes of several machines. Shared memory stands in for a fabric here: a handle is a descriptor's path. */
#include "tests/support/shapes.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace
{

struct Handle {
    int domain;
    char path[60];
};

int own_domain = 0; // negative if this rank is granted no handles
std::vector<int> descriptors;

penna_status create(const pgas_device *device, size_t bytes, pgas_fabric_handle *shared, char **base)
{
    Handle handle = {own_domain, {}};

    if (own_domain < 0)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "no channel is granted");
    OK(pgas_transport_shm.create(device, bytes, &descriptors.emplace_back()));
    std::snprintf(handle.path, sizeof handle.path, "/proc/%d/fd/%d", getpid(), descriptors.back());
    std::memcpy(shared, &handle, sizeof handle);
    return pgas_transport_shm.map(device, descriptors.back(), bytes, base);
}

penna_status map(const pgas_device *device, const pgas_fabric_handle *shared, size_t bytes, char **base)
{
    Handle handle{};

    std::memcpy(&handle, shared, sizeof handle);
    if (handle.domain != own_domain)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "it is of another domain");
    descriptors.push_back(open(handle.path, O_RDWR | O_CLOEXEC));
    return pgas_transport_shm.map(device, descriptors.back(), bytes, base);
}

class Fabric : public Fixture
{
protected:
    const pgas_fabric fabric = {create, map, pgas_transport_shm.unmap};
    pgas_transport transport = pgas_transport_shm;
    pgas_settings settings{};
    pgas_group group{};
    pgas_team team{};

    /** Every rank is a machine. */
    void open_team(int domain)
    {
        own_domain = domain;
        transport.fabric = &fabric;
        OK(pgas_settings_read(&settings));
        settings.node_size = 1;
        settings.transport = "none";
        OK(pgas_group_open(&group, MPI_COMM_WORLD, PENNA_OK));
        OK(pgas_team_open(&team, &group, &transport, &settings));
        pgas_team_set_timeout(&team, 60);
    }

    void TearDown() override
    {
        MPI_Barrier(MPI_COMM_WORLD);
        pgas_team_close(&team);
        if (team.group != nullptr)
            pgas_group_close(&group);
        for (const int descriptor : std::exchange(descriptors, {}))
            close(descriptor);
        Fixture::TearDown();
    }
};

TEST_P(Fabric, TheRanksOfADomainMapEachOther)
{
    if (ranks < 3)
        GTEST_SKIP() << "two domains, one of several machines, need three ranks";
    open_team(rank % 2);
    const int members = (ranks + 1 - rank % 2) / 2;
    const int next = rank + 2 < ranks ? rank + 2 : rank % 2;
    const int previous = rank >= 2 ? rank - 2 : rank + 2 * (members - 1);
    const uint64_t mine = 100 + rank;
    pgas_block *block = nullptr;

    EXPECT_EQ(team.node.local_size, members);
    EXPECT_EQ(pgas_local_rank(&team.node, rank ^ 1), -1);
    OK(pgas_heap_allocate_zeroed(&team.heap, PENNA_OK, 5 << 20, &block));
    auto *words = reinterpret_cast<uint64_t *>(block->memory);
    OK(pgas_put_signal(&team, next, words + 1, &mine, sizeof mine, words, 1));
    OK(pgas_wait(&team, previous, words, 1));
    EXPECT_EQ(words[1], uint64_t(100 + previous));
}

TEST_P(Fabric, ItIsPassedOverIfARankIsGrantedNoHandles)
{
    open_team(rank == ranks - 1 ? -1 : 0);
    EXPECT_EQ(team.node.local_size, 1);
    EXPECT_NE(std::string(team.no_fabric).find(ranks == 1 ? "not needed" : "no channel is granted"),
              std::string::npos)
        << team.no_fabric;
}

TEST_P(Fabric, ItIsPassedOverIfEachDomainIsOneMachine)
{
    open_team(rank);
    EXPECT_FALSE(team.node.by_fabric);
    EXPECT_NE(std::string(team.no_fabric).find(ranks == 1 ? "not needed" : "no domain is wider"),
              std::string::npos)
        << team.no_fabric;
}

INSTANTIATE_TEST_SUITE_P(host, Fabric, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
