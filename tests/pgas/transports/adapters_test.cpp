/* The choice of adapters, on machines that exist only as a tree of the kernel's files, or as hwloc's XML. */
#include "tests/support/fixture.h"

#include <filesystem>
#include <map>

#include <sched.h>

extern "C" {
#include "pgas/network/port.h"
}

namespace
{

using Names = std::vector<std::string>;

constexpr int not_bound = -1;

struct Task {
    int processor;
    std::string gpu{};
    std::string allowed = "auto";
};

class Adapters : public testing::Test
{
protected:
    const Folder folder;
    std::string root = folder / "sys";
    pgas_locator locator = pgas_sysfs_locator(root.data());
    std::vector<pgas_port> ports;
    int cores_per_numa_node = 0;

    static void write(const std::string &folder, const std::string &name, const std::string &text)
    {
        std::filesystem::create_directories(folder);
        write_file(folder + "/" + name, text + "\n");
    }

    void link(const std::string &folder, const std::string &name, const std::string &target) const
    {
        std::filesystem::create_directories(root + folder);
        std::filesystem::create_directory_symlink(target, root + folder + "/" + name);
    }

    void add_processors(int packages, int numa_nodes, int cores)
    {
        cores_per_numa_node = cores / numa_nodes;
        for (int core = 0; core < cores; core++) {
            const std::string cpu = root + "/devices/system/cpu/cpu" + std::to_string(core);

            write(cpu + "/topology", "physical_package_id", std::to_string(core / (cores / packages)));
            write(cpu, "node" + std::to_string(core / cores_per_numa_node), "");
        }
    }

    static std::string address(int bus, int device = 0)
    {
        std::array<char, 32> text{};

        std::snprintf(text.data(), text.size(), "0000:%02x:%02x.0", bus, device);
        return text.data();
    }

    /** Below the host bridge of @p bus: at a @p port of a switch, or else at a root port of its own. */
    std::string add_device(int numa_node, int bus, int port, bool switched)
    {
        const std::string bridges = switched
                                        ? address(bus) + "/" + address(bus + 1) + "/" + address(bus + 2, port)
                                        : address(bus, port + 1);
        std::string name = address(bus + 3 + port);
        const std::string path =
            root + "/devices/pci" + address(bus).substr(0, 7) + "/" + bridges + "/" + name;
        const int first = std::max(0, numa_node) * cores_per_numa_node;

        write(path, "numa_node", std::to_string(numa_node));
        write(path, "local_cpulist",
              std::to_string(first) + "-" + std::to_string(first + cores_per_numa_node - 1));
        link("/bus/pci/devices", name, path);
        return name;
    }

    pgas_port &add_port(const std::string &name, int megabits = 200000)
    {
        pgas_port &port = ports.emplace_back();

        name.copy(port.adapter, sizeof port.adapter - 1);
        port.megabits = megabits;
        return port;
    }

    pgas_port &add_adapter(const std::string &name, const std::string &device,
                           const std::string &kind = "infiniband")
    {
        link("/class/" + kind + "/" + name, "device", root + "/bus/pci/devices/" + device);
        return add_port(name);
    }

    /** Two sockets of 16 cores, with two switches each, which have two GPUs and two adapters each. */
    Names add_nvswitch_node()
    {
        Names gpus;

        add_processors(2, 2, 32);
        for (int i = 0; i < 8; i++) {
            gpus.push_back(add_device(i / 4, 16 * (i / 2), i % 2, true));
            add_adapter("mlx5_" + std::to_string(i), add_device(i / 4, 16 * (i / 2), 2 + i % 2, true));
        }
        return gpus;
    }

    pgas_ports found_by(const Task &task) const
    {
        pgas_ports found{};
        pgas_device device{};
        pgas_locator bound = locator;
        std::pair<const pgas_locator *, int> binding(&locator, task.processor);

        for (const pgas_port &port : ports)
            if (pgas_adapter_is_allowed(task.allowed.c_str(), port.adapter))
                found.list[found.count++] = port;
        task.gpu.copy(device.pci_address, sizeof device.pci_address - 1);

        /* Whichever processors this test may run on pass for the task's. */
        static const std::pair<const pgas_locator *, int> *current = nullptr;
        current = &binding;
        bound.processor = [](void *source, int, pgas_location *location) {
            current->first->processor(source, current->second, location);
        };
        pgas_ports_locate(&found, &device, &bound);
        current = nullptr;
        return found;
    }

    std::vector<pgas_port> assigned(const std::vector<Task> &tasks) const
    {
        std::vector<pgas_ports> found;
        std::vector<int> chosen(tasks.size());
        std::vector<pgas_port> result;

        found.reserve(tasks.size());
        for (const Task &task : tasks)
            found.push_back(found_by(task));
        OK(pgas_ports_assign(found.data(), int(found.size()), chosen.data()));
        for (size_t i = 0; i < tasks.size(); i++)
            result.push_back(found[i].list[chosen[i]]);
        return result;
    }

    /** The adapter of each task, by the last character of its name. */
    std::string chosen(const std::vector<Task> &tasks) const
    {
        std::string digits;

        for (const pgas_port &port : assigned(tasks))
            digits += std::string(port.adapter).back();
        return digits;
    }

    /** 'y' for each task that has GPUDirect. */
    std::string gpudirect(const std::vector<Task> &tasks, bool coherent = false) const
    {
        std::string answers;

        for (const pgas_port &port : assigned(tasks))
            answers += pgas_port_suits_gpudirect(&port, coherent) ? 'y' : 'n';
        return answers;
    }
};

/* Slurm deals tasks to the sockets in turn, and the solver takes the GPU of its local rank. */
TEST_F(Adapters, OnAnNvswitchNodeEachRankHasItsGpusOwn)
{
    const Names gpus = add_nvswitch_node();
    std::vector<Task> cyclic;
    std::vector<Task> backwards;

    for (int i = 0; i < 8; i++) {
        cyclic.push_back({i % 2 * 16 + i / 2, gpus[i]});
        backwards.push_back({not_bound, gpus[7 - i]});
    }
    EXPECT_EQ(chosen(cyclic), "01234567");
    EXPECT_EQ(chosen(backwards), "67452301");
    EXPECT_EQ(gpudirect(cyclic), "yyyyyyyy");
}

/* Each task's GPU is its device 0, and no task maps another. Only the PCI addresses tell them apart. */
TEST_F(Adapters, TasksThatSeeOneGpuEachAreNotTakenForOne)
{
    const Names gpus = add_nvswitch_node();

    EXPECT_EQ(chosen({{0, gpus[5]}, {1, gpus[4]}, {2, gpus[2]}, {3, gpus[7]}}), "4526");
}

TEST_F(Adapters, RanksOnOneGpuKeepToItsSwitch)
{
    const Names gpus = add_nvswitch_node();

    EXPECT_EQ(chosen(std::vector<Task>(5, {0, gpus[3]})), "23232");
}

TEST_F(Adapters, RanksWithNoGpuUseAllThoseOfTheirSockets)
{
    add_nvswitch_node();
    EXPECT_EQ(chosen({{0}, {16}, {1}, {17}, {2}, {18}, {3}, {19}}), "04152637");
    EXPECT_EQ(chosen(std::vector<Task>(8, {not_bound})), "01234567");
}

TEST_F(Adapters, ARanksOwnListCountsForTheOthers)
{
    add_nvswitch_node();
    EXPECT_EQ(chosen({{0, "", "mlx5_1"}, {1}, {2}, {3, "", "^mlx5_3,mlx5_0"}}), "1021");
}

/* An island is a switch with two GPUs. Only the first has an adapter, and the second socket has one on a root
 * port. */
TEST_F(Adapters, OnAPcieNodeGpudirectNeedsASharedSwitch)
{
    add_processors(2, 2, 8);
    const std::vector<Task> tasks = {{0, add_device(0, 0, 0, true)},
                                     {4, add_device(0, 0, 1, true)},
                                     {1, add_device(1, 128, 0, true)},
                                     {5, add_device(1, 128, 1, true)}};

    add_adapter("mlx5_0", add_device(0, 0, 2, true));
    EXPECT_EQ(chosen(tasks), "0000");
    EXPECT_EQ(gpudirect(tasks), "yynn");
    EXPECT_EQ(gpudirect(tasks, true), "yynn");
    add_adapter("mlx5_1", add_device(1, 128, 5, false));
    EXPECT_EQ(chosen(tasks), "0011");
    EXPECT_EQ(gpudirect(tasks), "yynn");
    EXPECT_EQ(gpudirect(tasks, true), "yyyy") << "a coherent GPU reaches its processor's adapters";
}

/* One socket of four NUMA nodes and no switch. The GPUs are numbered against the adapters. */
TEST_F(Adapters, OnSlingshotEachGpuHasTheAdapterOfItsNumaNode)
{
    std::vector<Task> tasks;

    add_processors(1, 4, 64);
    for (int i = 0; i < 4; i++) {
        tasks.push_back({16 * i, add_device(3 - i, 64 * (3 - i), 0, false)});
        add_adapter("cxi" + std::to_string(i), add_device(i, 64 * i + 32, 0, false), "cxi")
            .gpudirect_through_cpu = true;
    }
    EXPECT_EQ(chosen(tasks), "3210");
    EXPECT_EQ(gpudirect(tasks), "yyyy");
}

/* Two sockets of four NUMA nodes, of which every other has an adapter. */
TEST_F(Adapters, AHundredAndTwentyEightRanksShareThemEvenly)
{
    std::vector<Task> tasks(128);
    std::map<char, int> users;

    add_processors(2, 8, 128);
    for (int i = 0; i < 4; i++)
        add_adapter("mlx5_" + std::to_string(i), add_device(2 * i + 1, 32 * i, 0, false));
    for (int i = 0; i < 128; i++)
        tasks[i].processor = i % 2 * 64 + i / 2;

    const std::string digits = chosen(tasks);
    for (int i = 0; i < 128; i++) {
        const int numa_node = tasks[i].processor / 16;

        users[digits[i]]++;
        EXPECT_EQ((digits[i] - '0') / 2, numa_node / 4) << "rank " << i << " leaves its socket";
        EXPECT_TRUE(numa_node % 2 == 0 || digits[i] - '0' == numa_node / 2) << "rank " << i << " has its own";
    }
    EXPECT_EQ(users, (std::map<char, int>{{'0', 32}, {'1', 32}, {'2', 32}, {'3', 32}}));
}

TEST_F(Adapters, SpeedIsRateTimesWidthAndBeatsNearness)
{
    enum { EDR = 32, HDR = 64, NDR = 128, X1 = 1, X4 = 2, X12 = 8, X2 = 16 };

    EXPECT_EQ(pgas_link_megabits(EDR, X4), 100000);
    EXPECT_EQ(pgas_link_megabits(HDR, X2), 100000);
    EXPECT_EQ(pgas_link_megabits(1, X12), 30000);
    EXPECT_EQ(pgas_link_megabits(0, X4) + pgas_link_megabits(EDR, 32), 0);
    add_processors(2, 2, 2);
    add_adapter("mlx5_0", add_device(0, 0, 0, false)).megabits = pgas_link_megabits(NDR, X1);
    add_adapter("mlx5_1", add_device(1, 128, 0, false)).megabits = pgas_link_megabits(HDR, X4);
    EXPECT_EQ(chosen({{0}, {1}}), "11");
    ports[0].is_infiniband = true;
    EXPECT_EQ(chosen({{0}, {1}}), "00");
}

TEST_F(Adapters, ThoseThatCannotBeLocatedAreSharedOut)
{
    add_port("test_0");
    add_port("test_1", 1);
    add_port("test_2");
    EXPECT_EQ(chosen({{0}, {0}, {0, "0000:99:00.0"}, {0}}), "0202");
    EXPECT_FALSE(found_by({0, "0000:99:00.0"}).near_gpu);
}

TEST_F(Adapters, CoresLieWhereAllOfThemDo)
{
    cpu_set_t allowed;

    ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    locator.processor = [](void *, int processor, pgas_location *location) {
        *location = {"", processor, 7};
    };

    const pgas_location cores = pgas_locate_cores(&locator);
    EXPECT_EQ(cores.package, 7);
    EXPECT_EQ(cores.numa_node, CPU_COUNT(&allowed) > 1 ? PGAS_NOT_LOCATED : sched_getcpu());
}

#if PENNA_HAVE_HWLOC
/* Two packages of two NUMA nodes, with a processor each. The adapters are on nodes 0, 1, 3 and 3, and a GPU
 * shares a switch with the last. */
TEST_F(Adapters, HwlocsFileStandsForTheKernels)
{
    const Setting topology("HWLOC_XMLFILE", PENNA_SOURCE_DIR "/tests/support/topology.xml");

    pgas_hwloc_locator(&locator);
    ASSERT_NE(locator.close, nullptr);
    for (const char *name : {"test_0", "test_1", "test_3a", "test_3b", "test_unknown"})
        add_port(name);
    EXPECT_EQ(chosen({{1}, {0}, {2}, {3}}), "10ba");
    EXPECT_EQ(chosen({{0, "0000:04:01.0"}}), "b");
    EXPECT_EQ(gpudirect({{0, "0000:04:01.0"}, {0, "0000:04:01.0", "test_3a"}}), "yn");
    locator.close(locator.source);
}
#endif

} // namespace
