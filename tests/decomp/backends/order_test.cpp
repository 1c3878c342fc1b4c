/* The order in which "auto" tries backends, on machines that are only described. */
#include "tests/support/fixture.h"

extern "C" {
#include "decomp/backends/order.h"
#include "decomp/backends/survey.h"
}

#include <filesystem>

namespace
{

const pgas_space described_gpu{};

/** All that the order reads of a GPU's backends, so that a build without them can be tested too. */
std::vector<backend> gpu_backends()
{
    std::vector<backend> rows;

    for (const char *const *name = backend_names; *name != nullptr; name++) {
        const std::string text = *name;
        backend row{};

        row.name = *name;
        row.needs_mapping = text.rfind("pgas", 0) == 0;
        row.crosses_network = text == "pgas";
        row.uses_nccl = text.rfind("nccl", 0) == 0;
        row.space = row.needs_mapping || row.uses_nccl ? &described_gpu : nullptr;
        rows.push_back(row);
    }
    return rows;
}

std::string names_in(const backend_order &order)
{
    std::string names;

    for (const backend *const *row = order.rows; *row != nullptr; row++)
        names += (names.empty() ? "" : " ") + std::string((*row)->name);
    return names;
}

enum class Peers { mapped, remote };

std::string gpu_order(const survey &machine, Peers peers)
{
    const std::vector<backend> rows = gpu_backends();
    const findings found = findings_of(&machine);
    std::vector<const backend *> list(rows.size() + 1);

    for (size_t i = 0; i < rows.size(); i++)
        list[i] = &rows[i];
    return names_in(backends_in_order(list.data(), &described_gpu, &found, peers == Peers::remote));
}

std::string host_order(const survey &machine, Peers peers)
{
    const findings found = findings_of(&machine);

    return names_in(backends_in_order(backends, &pgas_space_host, &found, peers == Peers::remote));
}

/** With eight cores for each rank, no transport, and NCCL as it is installed. */
survey machines(int count, int ranks_on_each, fast_network network)
{
    survey made{};

    made.ranks = count * ranks_on_each;
    made.machine_ranks = ranks_on_each;
    made.processors = 8;
    made.machine_processors = 8 * ranks_on_each;
    made.network = network;
    made.wants_transport = true;
    made.nccl.has_verbs = network == NETWORK_VERBS;
    return made;
}

survey with_gpudirect(survey machine)
{
    machine.has_transport = machine.has_proxy = true;
    return machine;
}

/** What would be warned of. */
std::string faults_of(const survey &machine)
{
    const findings found = findings_of(&machine);

    return std::string(found.lacks_transport != 0 ? "transport " : "") +
           (found.proxy_shares_core != 0 ? "core " : "") + (found.nccl_takes_tcp != 0 ? "tcp " : "");
}

const std::string by_nccl = "nccl nccl-pipelined";
const std::string by_mpi = "mpi-p2p mpi-pipelined mpi-alltoall";
const std::string nccl_then_mpi = by_nccl + " " + by_mpi;
const std::string mpi_then_nccl = by_mpi + " " + by_nccl;
const std::string within_a_node = "pgas pgas-ce " + nccl_then_mpi;

TEST(Order, TheDescribedBackendsAreLikeTheBuiltOnes)
{
    const std::vector<backend> described = gpu_backends();
    auto like = described.begin();

    for (const backend *const *row = backends; *row != nullptr; row++) {
        while (like != described.end() && std::string(like->name) != (*row)->name)
            ++like;
        ASSERT_NE(like, described.end()) << (*row)->name << " is out of order";
        EXPECT_EQ(
            std::tuple(like->needs_mapping, like->crosses_network, like->uses_nccl, !like->space),
            std::tuple((*row)->needs_mapping, (*row)->crosses_network, (*row)->uses_nccl, !(*row)->space))
            << like->name;
    }
}

TEST(Order, EightGpusOnAnNvswitch)
{
    const survey node = machines(1, 8, NETWORK_VERBS);
    const survey cluster = with_gpudirect(machines(16, 8, NETWORK_VERBS));

    EXPECT_EQ(gpu_order(node, Peers::mapped), within_a_node);
    EXPECT_EQ(faults_of(node), "");
    EXPECT_EQ(gpu_order(cluster, Peers::mapped), within_a_node);
    EXPECT_EQ(gpu_order(cluster, Peers::remote), "pgas " + nccl_then_mpi);
    EXPECT_EQ(faults_of(cluster), "");
}

/* NCCL joins the islands through host memory, and needs no network for that. */
TEST(Order, TwoIslandsOfPcie)
{
    for (const fast_network network : {NETWORK_NONE, NETWORK_SLINGSHOT}) {
        const survey node = machines(1, 8, network);

        EXPECT_EQ(gpu_order(node, Peers::mapped), within_a_node);
        EXPECT_EQ(gpu_order(node, Peers::remote), nccl_then_mpi);
        EXPECT_EQ(faults_of(node), "");
    }
}

/* Every peer is remote. NCCL may fail at its first transfer, so MPI must follow it. */
TEST(Order, OneGpuVisibleToEachTask)
{
    const survey node = machines(1, 4, NETWORK_VERBS);

    EXPECT_EQ(gpu_order(node, Peers::remote), nccl_then_mpi);
    EXPECT_EQ(gpu_order(with_gpudirect(node), Peers::remote), "pgas " + nccl_then_mpi);
}

/* With IMEX the rack is one node, so no transport is opened, and the network does not matter. */
TEST(Order, AnNvl72Rack)
{
    const survey rack = machines(18, 4, NETWORK_VERBS);

    EXPECT_EQ(gpu_order(rack, Peers::mapped), within_a_node);
    EXPECT_EQ(gpu_order(machines(18, 4, NETWORK_EFA), Peers::mapped), within_a_node);
    const findings found = findings_of(&rack);
    for (const backend &row : gpu_backends())
        EXPECT_EQ(backend_drawback(&row, &found, false), DRAWBACK_NONE) << row.name;
}

TEST(Order, AnNvl72RackWithoutImex)
{
    const survey rack = machines(18, 4, NETWORK_VERBS);

    EXPECT_EQ(gpu_order(with_gpudirect(rack), Peers::remote), "pgas " + nccl_then_mpi);
    EXPECT_EQ(gpu_order(rack, Peers::remote), nccl_then_mpi);
    EXPECT_EQ(faults_of(rack), "transport ");
}

TEST(Order, SlingshotAndEfaNeedNcclsPlugin)
{
    for (const fast_network network : {NETWORK_SLINGSHOT, NETWORK_EFA}) {
        survey cluster = machines(16, 4, network);

        cluster.nccl.has_verbs = true; // which is of no use there
        EXPECT_EQ(gpu_order(cluster, Peers::remote), mpi_then_nccl);
        EXPECT_EQ(gpu_order(cluster, Peers::mapped), within_a_node);
        EXPECT_EQ(gpu_order(with_gpudirect(cluster), Peers::remote), "pgas " + mpi_then_nccl);
        EXPECT_EQ(faults_of(cluster), "transport tcp ");
        cluster.nccl.has_plugin = true;
        EXPECT_EQ(gpu_order(cluster, Peers::remote), nccl_then_mpi);
        EXPECT_EQ(faults_of(with_gpudirect(cluster)), "");
    }
}

TEST(Order, NcclIsPassedOverOnlyForAFasterNetwork)
{
    survey infiniband = with_gpudirect(machines(2, 4, NETWORK_VERBS));
    survey ethernet = machines(2, 4, NETWORK_NONE);

    infiniband.nccl = {};
    EXPECT_EQ(faults_of(infiniband), "tcp ");
    infiniband.nccl.names_another = true;
    EXPECT_EQ(faults_of(infiniband), "");
    infiniband.nccl = ethernet.nccl = {true, false, true, true};
    EXPECT_EQ(faults_of(infiniband), "tcp ");
    EXPECT_EQ(gpu_order(ethernet, Peers::remote), nccl_then_mpi);
    EXPECT_EQ(faults_of(ethernet), "");
}

TEST(Order, AProxyNeedsACoreOfItsOwn)
{
    survey cluster = with_gpudirect(machines(2, 4, NETWORK_VERBS));

    for (const auto &[own, all, is_shared] :
         {std::tuple(1, 4, true), {1, 64, true}, {4, 4, true}, {7, 7, true}, {2, 8, false}, {8, 8, false}}) {
        cluster.processors = own;
        cluster.machine_processors = all;
        EXPECT_EQ(gpu_order(cluster, Peers::remote),
                  is_shared ? nccl_then_mpi + " pgas" : "pgas " + nccl_then_mpi)
            << own << " of " << all;
        EXPECT_EQ(gpu_order(cluster, Peers::mapped), within_a_node);
    }
}

TEST(Order, OneCoreForEachOf128CpuRanks)
{
    survey job = machines(1, 128, NETWORK_VERBS);

    job.processors = 1;
    job.machine_processors = 128;
    EXPECT_EQ(host_order(job, Peers::mapped), "pgas " + by_mpi);
    EXPECT_EQ(faults_of(job), "");
    job.ranks *= 8;
    EXPECT_EQ(host_order(job, Peers::remote), by_mpi);
    EXPECT_EQ(faults_of(job), "transport ");
    job.wants_transport = false;
    EXPECT_EQ(faults_of(job), "");
    job.wants_transport = job.has_transport = true;
    EXPECT_EQ(host_order(job, Peers::remote), "pgas " + by_mpi);
    EXPECT_EQ(faults_of(job), "");
}

class Survey : public testing::Test
{
protected:
    const Folder folder;
    const std::string root = folder / "root";
    const Setting home{"HOME", root + "/home"};
    const Setting restored[4] = {
        {"NCCL_CONF_FILE", ""}, {"NCCL_NET", ""}, {"NCCL_NET_PLUGIN", ""}, {"NCCL_IB_DISABLE", ""}};

    void SetUp() override
    {
        for (const char *name : {"NCCL_NET", "NCCL_NET_PLUGIN", "NCCL_IB_DISABLE"})
            unsetenv(name);
    }

    void make(const std::filesystem::path &path, const char *text = "") const
    {
        std::filesystem::create_directories((root / path).parent_path());
        write_file(root / path, text);
    }

    nccl_setup nccl_on(fast_network network) const { return survey_nccl(root.c_str(), network); }
};

TEST_F(Survey, OnlyAnAdapterThatIsThereAndUpCounts)
{
    make("sys/class/infiniband/mlx5_0/ports/1/state", "1: DOWN\n");
    make("sys/bus/pci/drivers/efa/bind");
    EXPECT_EQ(survey_network(root.c_str()), NETWORK_NONE);
    make("sys/class/infiniband/mlx5_1/ports/1/state", "4: ACTIVE\n");
    EXPECT_EQ(survey_network(root.c_str()), NETWORK_VERBS);
    make("sys/bus/pci/drivers/efa/0000:10:1b.0");
    EXPECT_EQ(survey_network(root.c_str()), NETWORK_EFA);
    make("sys/class/cxi/cxi0");
    EXPECT_EQ(survey_network(root.c_str()), NETWORK_SLINGSHOT);
}

/* Any library that loads stands for the plug-in. */
TEST_F(Survey, NcclsSettingsAreReadWhereNcclReadsThem)
{
    make("etc/nccl.conf", "# the site's\nNCCL_NET_GDR_LEVEL=PHB\nNCCL_NET_PLUGIN=absent,libm.so.6\n");
    EXPECT_TRUE(nccl_on(NETWORK_SLINGSHOT).has_plugin);
    make("home/.nccl.conf", "NCCL_NET_PLUGIN=absent");
    EXPECT_FALSE(nccl_on(NETWORK_SLINGSHOT).has_plugin);
    for (const auto &[value, loads] : {std::pair("libm.so.6", true), {"none", false}, {"", false}}) {
        const Setting plugin("NCCL_NET_PLUGIN", value);

        EXPECT_EQ(nccl_on(NETWORK_EFA).has_plugin, loads) << value;
    }

    const Setting other("NCCL_CONF_FILE", root + "/other");
    make("other", "NCCL_NET=AWS Libfabric\n");
    EXPECT_TRUE(nccl_on(NETWORK_EFA).names_another);
    const Setting sockets("NCCL_NET", "socket");
    EXPECT_TRUE(nccl_on(NETWORK_EFA).names_sockets);
    EXPECT_FALSE(nccl_on(NETWORK_EFA).names_another);
}

TEST_F(Survey, NcclsVerbsNeedTheDevicesAndToBeAllowed)
{
    EXPECT_FALSE(nccl_on(NETWORK_VERBS).has_verbs);
    make("dev/infiniband/uverbs0");
    if (!PENNA_HAVE_VERBS)
        GTEST_SKIP() << "the rest needs libibverbs";
    EXPECT_TRUE(nccl_on(NETWORK_VERBS).has_verbs);
    const Setting disabled("NCCL_IB_DISABLE", "1");
    EXPECT_FALSE(nccl_on(NETWORK_VERBS).has_verbs);
}

} // namespace
