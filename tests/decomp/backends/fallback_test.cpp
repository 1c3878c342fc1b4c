/* "auto" goes on to the next backend on all ranks together, and rank 0 says why, once. */
#include "tests/support/allocations.h"
#include "tests/support/resource_use.h"
#include "tests/support/shapes.h"
#include "tests/support/transforms.h"

extern "C" {
#include "decomp/backends/survey.h"
}

#include <algorithm>
#include <complex>
#include <fstream>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace
{

int64_t address_space()
{
    int64_t pages = 0;

    std::ifstream("/proc/self/statm") >> pages;
    return pages * getpagesize();
}

class Fallback : public Transforms
{
protected:
    using Planner = std::function<penna_status(const char *backend, penna_plan **plan)>;

    const penna_layout *from = nullptr;
    const penna_layout *to = nullptr;

    void SetUp() override
    {
        Transforms::SetUp();
        if (ranks == 1)
            GTEST_SKIP() << "one rank needs no backend";
    }

    /** Of a transpose in place, whose workspace is a pencil of so many @p bytes. */
    Planner transposes(int64_t bytes)
    {
        penna_grid *made = grid({bytes / 8 / 16 / ranks, 4 * ranks, 4 * ranks}, {1, ranks});

        from = pencil(made, PENNA_Y);
        to = pencil(made, PENNA_Z);
        return [this](const char *backend, penna_plan **plan) {
            penna_plan_options options = plan_options(1, true);

            options.backend = backend;
            return penna_plan_transpose(from, to, PENNA_F64, &options, plan);
        };
    }

    void check_transpose(penna_plan *plan) const
    {
        const Array array(*this, Kind::plain, 8 * size_t(info_of(from).count));
        void *const data = array.data();

        array.write(numbered(info_of(from), 8, 1));
        OK(penna_transpose(plan, 1, &data, &data, nullptr));
        EXPECT_TRUE(interior_is_numbered(array.read(), info_of(to), 8, 1));
    }

    /** Expects one line with all the @p words from rank 0, and nothing from the others or if there are none.
     */
    void expect_warning(const std::string &said, const std::vector<std::string> &words) const
    {
        EXPECT_EQ(std::count(said.begin(), said.end(), '\n'), rank == 0 && !words.empty() ? 1 : 0) << said;
        for (const std::string &word : words)
            EXPECT_TRUE(rank != 0 || said.find(word) != std::string::npos) << word << " is not in " << said;
    }

    penna_plan *expect_plan(const Planner &planner, const char *asked, const char *taken,
                            const std::vector<std::string> &words) const
    {
        penna_plan *plan = nullptr;

        expect_warning(warnings_of([&] { OK(planner(asked, &plan)); }), words);
        EXPECT_STREQ(info_of(plan).backend, taken);
        return plan;
    }

    /** Has the last rank alone plan under a limit. */
    Planner limited(const Planner &planner, int resource, const std::function<rlim_t()> &limit) const
    {
        return [=](const char *backend, penna_plan **plan) {
            rlimit usual{};

            getrlimit(resource, &usual);
            const rlimit low = {limit(), usual.rlim_max};
            setrlimit(resource, rank == ranks - 1 ? &low : &usual);
            const penna_status status = planner(backend, plan);
            setrlimit(resource, &usual);
            return status;
        };
    }

    /** Plans with room for what MPI needs, and not for a mapping of each rank's workspace. */
    penna_plan *expect_to_leave_the_heap(const Planner &planner) const
    {
        const auto bytes_with = [&](const char *backend) {
            penna_plan *plan = nullptr;

            OK(planner(backend, &plan));
            const penna_plan_info info = info_of(plan);
            OK(penna_plan_destroy(plan));
            return info.workspace_bytes + info.message_bytes;
        };
        const int64_t mapped = ranks * bytes_with("pgas");
        const int64_t own = bytes_with("mpi-p2p");
        const int64_t heap = context_info().heap_used;
        const Planner confined =
            limited(planner, RLIMIT_AS, [&] { return address_space() + (own + mapped) / 2; });
        penna_plan *plan = nullptr;

        EXPECT_GE(mapped - own, 8 << 20);
        EXPECT_ALL_FAIL(confined("pgas", &plan), PENNA_NO_MEMORY, "ulimit -v");
        plan = expect_plan(confined, "auto", "mpi-p2p",
                           {"mpi-p2p in place of pgas", "ulimit -v", "PENNA_BACKEND"});
        EXPECT_EQ(context_info().heap_used, heap);
        return plan;
    }

    findings &found() const { return context->platform.findings; }

    penna_feature feature(const std::string &backend) const
    {
        auto row = sized<penna_feature>();

        for (int i = 0; i == 0 || std::string(row.kind) != "backend" || row.name != backend; i++)
            OK(penna_context_feature(context, i, &row));
        return row;
    }
};

class AddressSpace : public Fallback
{
protected:
    void SetUp() override
    {
        Fallback::SetUp();
        if (context_info().mapped_ranks < 4)
            GTEST_SKIP() << "with fewer than 4 ranks on a node, MPI's buffers take as much as the heap";
    }
};

TEST_P(AddressSpace, ATransposeLeavesTheHeap)
{
    check_transpose(expect_to_leave_the_heap(transposes(8 << 20)));
}

TEST_P(AddressSpace, AHaloLeavesTheHeap)
{
    const Setting ring("PENNA_RING_SIZE", "1G");

    reopen();
    const penna_layout *layout =
        pencil(grid({512, 512, 2 * ranks}, {1, ranks}), PENNA_X, with_halo({0, 0, 2}));
    const penna_layout_info info = info_of(layout);
    penna_halo_options options = halo_options();
    penna_plan *plan = expect_to_leave_the_heap([&](const char *backend, penna_plan **made) {
        options.backend = backend;
        return penna_plan_halo(layout, PENNA_F64, &options, made);
    });
    Bytes expected = numbered(info, 8, 1);
    const Array array(*this, Kind::plain, expected.size());
    void *const data = array.data();

    array.write(expected);
    OK(penna_halo(plan, 1, &data, nullptr));
    for_each_ghost(info, options, [&](Index cell, size_t element) {
        number_cell(info.dims, cell, 1, 8, &expected[8 * element]);
    });
    EXPECT_TRUE(same_bytes(array.read(), expected));
}

/* An impulse at the origin has a spectrum of ones. */
TEST_P(AddressSpace, AnFftLeavesTheHeap)
{
    const penna_layout *input = pencil(grid({64, 64, 64 * ranks}, squarest()), PENNA_X);
    penna_fft_options options = fft_options();
    penna_plan *plan = expect_to_leave_the_heap([&](const char *backend, penna_plan **made) {
        options.backend = backend;
        return penna_plan_fft(input, PENNA_C128, &options, made);
    });
    std::vector<std::complex<double>> cells(size_t(info_of(input).count));
    std::vector<std::complex<double>> modes(size_t(info_of(spectrum_of(plan)).count));
    void *const arrays[] = {cells.data(), modes.data()};

    cells[0] = rank == 0 ? 1 : 0;
    OK(penna_fft_forward(plan, 1, &arrays[0], &arrays[1], nullptr));
    EXPECT_TRUE(
        std::all_of(modes.begin(), modes.end(), [](auto mode) { return std::abs(mode - 1.0) < 1e-14; }));
}

TEST_P(AddressSpace, AWorkspaceThatOnlyJustFitsLeavesRoomForTheArrays)
{
    const penna_layout *input = pencil(grid({64, 64, 128 * int64_t(ranks)}, squarest()), PENNA_X);
    const Planner planner = [&](const char *backend, penna_plan **made) {
        penna_fft_options options = fft_options();

        options.backend = backend;
        return penna_plan_fft(input, PENNA_C128, &options, made);
    };
    const auto with_room = [&](int64_t bytes) {
        return limited(planner, RLIMIT_AS, [=] { return address_space() + bytes; });
    };
    const int64_t array = 16 * info_of(input).count;
    const int64_t heap = context_info().heap_size;
    penna_plan *plan = expect_plan(planner, "auto", "pgas", {});
    const int64_t mapped = ranks * (context_info().heap_size - heap);

    OK(penna_plan_destroy(plan));
    OK(penna_plan_destroy(expect_plan(with_room(mapped + 4 * array), "auto", "pgas", {})));
    OK(penna_plan_destroy(expect_plan(with_room(mapped + array), "pgas", "pgas", {})));
    expect_plan(with_room(mapped + array), "auto", "mpi-p2p", {"no room for the plan's arrays", "ulimit -v"});
}

TEST_P(AddressSpace, AnErrorOutsideTheHeapNamesTheLimitToo)
{
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer ends a process whose malloc fails";
#endif
    const Planner planner =
        limited(transposes(96 << 20), RLIMIT_AS, [] { return address_space() + (16 << 20); });
    penna_plan *plan = nullptr;

    EXPECT_ALL_FAIL(planner("mpi-p2p", &plan), PENNA_NO_MEMORY, "ulimit -v");
}

TEST_P(Fallback, NothingIsSaidWhereNothingIsWrong)
{
    expect_plan(transposes(1 << 16), "auto", "pgas", {});

    const Setting apart("PENNA_NODE_SIZE", "1");
    expect_warning(warnings_of([&] { reopen(); }), {});
    expect_plan(transposes(1 << 16), "auto", crosses_network() ? "pgas" : "mpi-p2p", {});
}

TEST_P(Fallback, ASystemErrorOnOneRankIsWarnedOfOnceForEachContext)
{
    for (int contexts = 0; contexts < 2; contexts++) {
        reopen();
        const Planner planner = limited(transposes(4 << 20), RLIMIT_NOFILE, [] {
            const int first_free = dup(STDOUT_FILENO);

            close(first_free);
            return rlim_t(first_free);
        });
        penna_plan *plan = nullptr;

        EXPECT_NE(planner("pgas", &plan), PENNA_OK);
        expect_plan(planner, "auto", "mpi-p2p", {"mpi-p2p in place of pgas", "on rank ", "PENNA_BACKEND"});
        plan = expect_plan(planner, "auto", "mpi-p2p", {});
        if (contexts == 0)
            check_transpose(plan);
    }
}

TEST_P(Fallback, APlanThatFitsStillTakesTheFirstBackend)
{
    const Setting limit("PENNA_HEAP_LIMIT", "1M");

    reopen();
    expect_plan(transposes(1 << 20), "auto", "mpi-p2p", {"PENNA_HEAP_LIMIT"});
    check_transpose(expect_plan(transposes(1 << 16), "auto", "pgas", {}));
}

TEST_P(Fallback, IfEveryBackendFailsTheErrorIsTheFirstOnes)
{
    const Setting limit("PENNA_HEAP_LIMIT", "1M");
    penna_plan *plan = nullptr;

    reopen();
    const Planner planner = transposes(int64_t(1) << 42);
    expect_warning(
        warnings_of([&] { EXPECT_ALL_FAIL(planner("auto", &plan), PENNA_NO_MEMORY, "PENNA_HEAP_LIMIT"); }),
        {});
    check_transpose(expect_plan(transposes(1 << 16), "auto", "pgas", {}));
}

TEST_P(Fallback, AFailureAtAnyPointOfPreparingLeavesAllRanksWithOneBackend)
{
    const Planner planner = transposes(1 << 12);
    const auto before = std::tuple(open_descriptors(context), heap_mappings(), context_info().heap_used);
    int fallbacks = 0;

    for (int failed = 1, successes = 0; failed != 0; successes++) {
        penna_plan *plan = nullptr;

        if (rank == ranks - 1)
            fail_allocation_after(successes);
        warnings_of([&] { planner("auto", &plan); });
        failed = int(allocation_failed());
        MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (plan != nullptr) {
            EXPECT_STREQ(info_of(plan).backend, failed != 0 ? "mpi-p2p" : "pgas");
            check_transpose(plan);
            fallbacks += failed;
        }
        OK(penna_plan_destroy(plan));
    }
    EXPECT_GT(fallbacks, 5);
    EXPECT_EQ(std::tuple(open_descriptors(context), heap_mappings(), context_info().heap_used), before);
}

TEST_P(Fallback, AnAdapterThatGoesUnusedIsWarnedOfByPlansAndByTuning)
{
    const Setting apart("PENNA_NODE_SIZE", "1");
    const Setting none("PENNA_TRANSPORT", "none");
    auto options = sized<penna_tune_options>();
    const auto reopen_beside_adapter = [&] {
        reopen();
        found().network = NETWORK_VERBS;
        found().lacks_transport = 1;
        return transposes(1 << 12);
    };

    Planner planner = reopen_beside_adapter();
    const std::string cause = context->platform.team.network.notes[0];
    expect_plan(planner, "mpi-alltoall", "mpi-alltoall", {});
    expect_plan(planner, "auto", "mpi-p2p",
                {"mpi-p2p in place of pgas", "InfiniBand", cause, "PENNA_TRANSPORT"});
    expect_plan(planner, "auto", "mpi-p2p", {});

    penna_plan *plan = expect_plan(reopen_beside_adapter(), "mpi-p2p", "mpi-p2p", {});
    options.trials = 1;
    expect_warning(warnings_of([&] { OK(penna_plan_tune(plan, PENNA_ARRAYS_PLAIN, &options, nullptr)); }),
                   {"tuning leaves out the backend pgas", cause});
}

class SharedCore : public Fallback
{
protected:
    /** Takes the survey as a GPU's ranks would, with a proxy, and the last of them bound to one core. */
    void SetUp() override
    {
        Fallback::SetUp();
        if (!crosses_network())
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE and PENNA_TRANSPORT";
        pgas_team &team = context->platform.team;
        cpu_set_t usual;
        cpu_set_t one;

        sched_getaffinity(0, sizeof usual, &usual);
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, rank == ranks - 1 ? &one : &usual);
        team.proxy.network = &team.network;
        const penna_status status = survey_take(&context->platform);
        team.proxy.network = nullptr;
        sched_setaffinity(0, sizeof usual, &usual);
        OK(status);
    }
};

TEST_P(SharedCore, AutoPrefersAnotherBackendBetweenNodes)
{
    const Planner planner = transposes(1 << 12);
    const penna_layout *layout = from;

    expect_plan(
        [&](const char *, penna_plan **plan) {
            return penna_plan_transpose(layout, layout, PENNA_F64, nullptr, plan);
        },
        "auto", "pgas", {});
    check_transpose(
        expect_plan(planner, "auto", "mpi-p2p", {"in place of pgas", "proxy", "--cpus-per-task=2"}));
    expect_plan(planner, "auto", "mpi-p2p", {});
    EXPECT_TRUE(feature("mpi-p2p").chosen);
    EXPECT_FALSE(feature("pgas").chosen);
    EXPECT_NE(std::string(feature("pgas").detail).find("shares its core"), std::string::npos);
}

TEST_P(SharedCore, ANamedBackendIsKeptWithAWarning)
{
    check_transpose(expect_plan(transposes(1 << 12), "pgas", "pgas", {"pgas is slow here", "proxy"}));
}

LABEL_SUITE(SharedCore, "internode");
const auto by_auto = testing::Values(Target{PENNA_MEMORY_HOST, "auto"});
INSTANTIATE_TEST_SUITE_P(host, AddressSpace, by_auto, target_name);
INSTANTIATE_TEST_SUITE_P(host, Fallback, by_auto, target_name);
INSTANTIATE_TEST_SUITE_P(host, SharedCore, by_auto, target_name);

} // namespace
