/* Too little memory, and leaks. */
#include "tests/support/allocations.h"
#include "tests/support/resource_use.h"
#include "tests/support/shapes.h"

extern "C" {
#include "decomp/plan/binding.h"
#include "pgas/memory/room.h"
}

#include <filesystem>
#include <regex>
#include <set>
#include <sys/sysinfo.h>
#include <utility>

namespace
{

/** With the swap. */
int64_t installed_bytes()
{
    struct sysinfo system = {};

    sysinfo(&system);
    return int64_t((system.totalram + system.totalswap) * system.mem_unit);
}

TEST(ControlGroups, TheTightestOfEitherVersionHolds)
{
    const Folder folder;
    const std::string root = folder / "root";
    const auto make = [&](const std::filesystem::path &path, const char *text) {
        std::filesystem::create_directories((root / path).parent_path());
        write_file(root / path, text);
    };

    EXPECT_EQ(pgas_room_in_control_groups(root.c_str(), nullptr), INT64_MAX);
    make("proc/self/cgroup", "0::/job/step\n");
    make("sys/fs/cgroup/job/step/memory.max", "max\n");
    make("sys/fs/cgroup/job/memory.max", "1000\n");
    make("sys/fs/cgroup/job/memory.stat", "anon 100\nfile 700\nshmem 50\n");
    EXPECT_EQ(pgas_room_in_control_groups(root.c_str(), nullptr), 850);

    make("proc/self/cgroup", "11:cpuset:/other\n4:memory:/job/step\n0::/\n");
    make("sys/fs/cgroup/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    make("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "500\n");
    make("sys/fs/cgroup/memory/job/memory.stat", "rss 0\ntotal_rss 30\ntotal_shmem 20\n");
    EXPECT_EQ(pgas_room_in_control_groups(root.c_str(), nullptr), 450);
}

TEST(ControlGroups, ALimitIsDividedAmongTheRanksThatShareIt)
{
    const Folder folder;
    const std::string root = folder / "root";
    const auto make = [&](const std::filesystem::path &path, const std::string &text) {
        std::filesystem::create_directories((root / path).parent_path());
        write_file(root / path, text);
    };
    std::array<pgas_sharers, 8> tasks{};

    make("sys/fs/cgroup/job/memory.max", "8000\n");
    for (size_t task = 0; task < tasks.size(); task++) { // the last two share a group
        const std::string name = "job/task_" + std::to_string(std::min<size_t>(task, 6));

        make("proc/self/cgroup", "0::/" + name + "\n");
        make("sys/fs/cgroup/" + name + "/memory.max", "512\n");
        pgas_sharers_start(&tasks[task], root.c_str());
    }
    for (pgas_sharers &task : tasks)
        for (const pgas_sharers &other : tasks)
            pgas_sharers_add(&task, other.control_groups);
    EXPECT_EQ(pgas_room_in_control_groups(root.c_str(), &tasks[7]), 256);
    make("proc/self/cgroup", "0::/job/task_0\n");
    EXPECT_EQ(pgas_room_in_control_groups(root.c_str(), tasks.data()), 512);
    make("sys/fs/cgroup/job/memory.stat", "anon 7200\n");
    EXPECT_EQ(pgas_room_in_control_groups(root.c_str(), tasks.data()), 100);
}

PENNA_POINTWISE(summed_squares, PENNA_F32, 1, 1, point->sums[0] = out[0] = in[0] * in[0];)

class Resources : public Fixture
{
protected:
    /** Descriptors, mappings of the heap, CUDA's allocations, and the heap's bytes. */
    std::array<int64_t, 5> resource_use() const
    {
        return {open_descriptors(context), heap_mappings(), cuda_allocations(), context_info().heap_used,
                context_info().heap_size};
    }

    void expect_to_work(Index dims) const
    {
        penna_grid *made = grid(dims, squarest());
        const penna_layout *from = pencil(made, PENNA_Y);
        const penna_layout *to = pencil(made, PENNA_Z);

        expect_to_work(transpose(from, to, PENNA_F64, plan_options(1, true)), from, to);
    }

    void expect_to_work(penna_plan *plan, const penna_layout *from, const penna_layout *to) const
    {
        const Array array(*this, Kind::heap, 8 * size_t(std::max(info_of(from).count, info_of(to).count)));
        void *const data = array.data();

        array.write(numbered(info_of(from), 8, 1));
        OK(penna_transpose(plan, 1, &data, &data, nullptr));
        EXPECT_TRUE(interior_is_numbered(array.read(), info_of(to), 8, 1));
    }

    /** Every set-up call that allocates, up to the first that fails. */
    penna_status set_everything_up(penna_context **made) const
    {
        const std::vector<int64_t> split(ranks, 2);
        const Index dims = {4, 5, 2 * int64_t(ranks)};
        const Index start = {0, 0, 2 * int64_t(ranks - 1 - rank)};
        const Index extent = {4, 5, 2};
        const penna_context_options options = {sizeof options, GetParam().memory, 0, 0, 0};
        const penna_grid_options grid_options = {
            sizeof grid_options, {4, 5, dims[2]}, {1, ranks}, 0, 0, {}, {}, {}, split.data()};
        const penna_layout_options padded = {sizeof padded, {}, 0, {1, 1, 1}, {1, 1, 1}, {rank, 0, 0}};
        const penna_plan_options in_place = plan_options(1, true);
        const penna_fft_options fft = fft_options();
        const bool transforms = !on_gpu();
        penna_pointwise squares = summed_squares();
        penna_halo_options wrapped = halo_options();
        penna_grid *pencils = nullptr;
        std::array<penna_layout *, 2> layouts{};
        penna_plan *plan = nullptr;
        void *array = nullptr;
        const std::vector<std::function<penna_status()>> calls = {
            [&] { return penna_context_create(MPI_COMM_WORLD, &options, made); },
            [&] { return penna_grid_create(*made, &grid_options, &pencils); },
            [&] { return penna_layout_pencil(pencils, PENNA_Z, nullptr, layouts.data()); },
            [&] {
                return penna_layout_brick(*made, dims.data(), start.data(), extent.data(), &padded,
                                          &layouts[1]);
            },
            [&] { return penna_alloc(*made, 64, &array); },
            [&] { return penna_register(*made, array, 64); },
            [&] { return penna_plan_transpose(layouts[0], layouts[1], PENNA_F32, &in_place, &plan); },
            [&] { return penna_plan_halo(layouts[1], PENNA_F32, &wrapped, &plan); },
            [&] { return transforms ? penna_plan_fft(layouts[1], PENNA_F32, &fft, &plan) : PENNA_OK; },
            [&] {
                return transforms ? penna_plan_product(layouts[1], PENNA_F32, &squares, &fft, &plan)
                                  : PENNA_OK;
            },
        };

        wrapped.sides = PENNA_Z_LOW;
        squares.sums = 1;
        for (const auto &call : calls)
            if (const penna_status status = call(); status != PENNA_OK)
                return status;
        return PENNA_OK;
    }

    /** Fails every @p step-th allocation of the last rank's set-up. Returns about how many that makes. */
    long fail_each_in_turn(Allocator allocator, long step, const char *words)
    {
        const auto held = [] { return std::array{open_descriptors(), heap_mappings(), cuda_allocations()}; };

        OK(penna_context_destroy(std::exchange(context, nullptr))); // so that sockets can be counted
        const auto before = held();
        long successes = ranks % step;

        for (int failed = 1; failed != 0; successes += failed * step) {
            SCOPED_TRACE(testing::Message() << "after " << successes << " allocations");
            penna_context *made = nullptr;

            if (rank == ranks - 1)
                fail_allocation_after(successes, allocator);
            const penna_status status = set_everything_up(&made);
            failed = int(allocation_failed());
            MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
            if (failed != 0) {
                EXPECT_ALL_FAIL(status, PENNA_NO_MEMORY, words);
            } else {
                EXPECT_EQ(status, PENNA_OK);
            }
            if (made != nullptr)
                OK(penna_context_synchronize(made, nullptr));
            OK(penna_context_destroy(made));
        }
        EXPECT_EQ(held(), before);
        return successes;
    }
};

TEST_P(Resources, AHeapLimitNamesTheSizeThatWouldDo)
{
    const Setting limit("PENNA_HEAP_LIMIT", "1M");
    const size_t bytes = size_t(128 * 128 * 128) * 8 / ranks;
    void *array = &array;
    std::cmatch needed;

    reopen();
    EXPECT_ALL_FAIL(penna_alloc(context, bytes, &array), PENNA_NO_MEMORY, "PENNA_HEAP_LIMIT");
    EXPECT_EQ(array, nullptr);
    ASSERT_TRUE(std::regex_search(penna_error_message(), needed, std::regex("at least ([0-9]+)")));
    auto options = sized<penna_context_options>();
    options.heap_limit = std::stoll(needed[1]);
    expect_to_work({16, 16, 16});

    reopen(options);
    OK(penna_alloc(context, bytes, &array));
    EXPECT_ALL_FAIL(penna_alloc(context, 1, &array), PENNA_NO_MEMORY, "PENNA_HEAP_LIMIT");
}

/* So that a transpose in place moves cells, and needs a workspace, on one rank too. */
constexpr penna_layout_options z_fastest = {sizeof z_fastest, {PENNA_Z, PENNA_X, PENNA_Y}};

TEST_P(Resources, APlanBeyondTheHeapLimitIsToldTheLimitThatWouldDo)
{
    if (!is_pgas())
        GTEST_SKIP() << "only this backend keeps its workspace on the heap";
    const penna_plan_options options = plan_options(1, true);
    const auto attempt = [&](int64_t limit) {
        reopen({sizeof(penna_context_options), 0, 0, limit});
        penna_grid *made = grid({128, 128, 128}, squarest());
        penna_plan *plan = nullptr;

        return penna_plan_transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z, z_fastest), PENNA_F64,
                                    &options, &plan);
    };
    std::cmatch needed;

    EXPECT_ALL_FAIL(attempt(1 << 20), PENNA_NO_MEMORY, "PENNA_HEAP_LIMIT");
    ASSERT_TRUE(std::regex_search(penna_error_message(), needed, std::regex("at least ([0-9]+)")));
    const int64_t limit = std::stoll(needed[1]);
    expect_to_work({16, 16, 16});
    EXPECT_EQ(attempt(limit), PENNA_OK) << penna_error_message();
}

/* Sizing is a backend's own preparation, up to where it would take memory. */
TEST_P(Resources, SizesBeyond32Bits)
{
    if (ranks != 4)
        GTEST_SKIP() << "it needs 4 ranks";
    const int64_t pencil_bytes = 3623878656 / 4 * 16;
    penna_grid *made = grid({1536, 1536, 1536}, {2, 2});
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan_options options = plan_options(1, true);
    footprint needs{};
    binding choice{};

    EXPECT_EQ(16 * info_of(to).count, pencil_bytes);
    options.backend = plan_unbound;
    penna_plan *plan = transpose(pencil(made, PENNA_Y), to, PENNA_C128, options);
    EXPECT_EQ(plan_totals(plan, FORWARD).sent_bytes, pencil_bytes / 2);
    choice.backend = GetParam().backend.c_str();
    OK(plan_size(plan, choice, &needs));
    const int64_t bytes = footprint_bytes(&needs, true) + footprint_bytes(&needs, false);
    EXPECT_GE(bytes, pencil_bytes); // in place, all is set aside before any is stored
    EXPECT_LT(bytes, 3 * pencil_bytes);
}

/* To plan any of these would take minutes, or all the memory. */
TEST_P(Resources, WhatCannotFitIsRefusedBeforeItIsPlanned)
{
    if (on_gpu())
        GTEST_SKIP() << "only the host's memory is looked at beforehand";
    const auto before = resource_use();
    const penna_halo_options wrapped = halo_options();
    const penna_layout *wide =
        pencil(grid({600, 600, 600}, squarest()), PENNA_X, with_halo({9000, 9000, 9000}));
    penna_fft_options options = fft_options();
    penna_plan *plan = nullptr;

    EXPECT_ALL_FAIL(penna_plan_halo(wide, PENNA_BYTES(8), &wrapped, &plan), PENNA_NO_MEMORY,
                    "more than the node can hold");
    const penna_layout *lines = pencil(grid({1 << 24, 256, 256}, squarest()), PENNA_X);
    const int64_t length = installed_bytes() / 16 / 3; // the two buffers of a line alone would fit
    const penna_layout *line = pencil(grid({length, 1, 1}, squarest()), PENNA_X);

    EXPECT_ALL_FAIL(penna_plan_fft(lines, PENNA_C128, &options, &plan), PENNA_NO_MEMORY,
                    "out of host memory");
    options.borrow_workspace = 1;
    EXPECT_ALL_FAIL(penna_plan_fft(line, PENNA_C128, &options, &plan), PENNA_NO_MEMORY, "out of host memory");
    EXPECT_EQ(resource_use(), before);
}

TEST_P(Resources, SizesThatWouldOverflowAreRefused)
{
    penna_grid *largest = grid({1 << 20, 1 << 18, 1 << 18}, squarest());
    const penna_layout *from = pencil(largest, PENNA_X);
    const penna_layout *to = pencil(largest, PENNA_Z);
    const penna_type widest = PENNA_BYTES(1 << 24);
    const penna_plan_options moves = plan_options(PENNA_MAX_FIELDS, true);
    const penna_halo_options wraps = halo_options(PENNA_MAX_FIELDS);
    const penna_fft_options transforms = fft_options(PENNA_MAX_FIELDS);
    const Index dims = {4, 4, 4};
    const Index most = {INT64_MAX, INT64_MAX, INT64_MAX};
    const penna_layout_options haloed = with_halo(most);
    const std::string words = "more than a rank can hold";
    penna_layout *layout = nullptr;
    penna_plan *plan = nullptr;

    EXPECT_ALL_FAIL(penna_layout_pencil(largest, PENNA_X, &haloed, &layout), PENNA_INVALID_ARGUMENT,
                    "halo_low[0] is");
    EXPECT_ALL_FAIL(penna_layout_brick(context, dims.data(), most.data(), most.data(), nullptr, &layout),
                    PENNA_INVALID_ARGUMENT, "start[0] is");
    EXPECT_ALL_FAIL(penna_plan_transpose(from, to, widest, &moves, &plan), PENNA_NO_MEMORY, words);
    EXPECT_ALL_FAIL(penna_plan_halo(from, widest, &wraps, &plan), PENNA_NO_MEMORY, words);
    EXPECT_ALL_FAIL(penna_plan_fft(from, PENNA_C128, &transforms, &plan), PENNA_NO_MEMORY, words);
}

TEST_P(Resources, APlanThatDoesNotFitLeavesTheOthersTheirWorkspace)
{
    penna_grid *small = grid({16, 16, 16}, squarest());
    penna_grid *huge = grid({1 << 14, 1 << 14, 1 << 14}, squarest());
    const penna_layout *from = pencil(small, PENNA_Y);
    const penna_layout *to = pencil(small, PENNA_Z, z_fastest);
    const penna_plan_options options = plan_options(1, true);
    penna_plan *kept = transpose(from, to, PENNA_F64, options);
    const penna_layout *huge_from = pencil(huge, PENNA_Y);
    const penna_layout *huge_to = pencil(huge, PENNA_Z, z_fastest);
    const auto before = resource_use();
    penna_plan *refused = nullptr;
    void *array = nullptr;

    EXPECT_ALL_FAIL(penna_plan_transpose(huge_from, huge_to, PENNA_F32, &options, &refused), PENNA_NO_MEMORY,
                    "bytes");
    EXPECT_ALL_FAIL(penna_alloc(context, rank == 0 ? size_t(1) << 44 : 0, &array), PENNA_NO_MEMORY,
                    "17592186044416 bytes");
    EXPECT_ALL_FAIL(penna_alloc(context, rank == 0 ? SIZE_MAX : 0, &array), PENNA_NO_MEMORY,
                    "more than any heap");
    EXPECT_EQ(resource_use(), before);
    expect_to_work(kept, from, to);
}

TEST_P(Resources, BuffersThatFitOneRankButNotTheNodeAreRefused)
{
    if (ranks < 3 || on_gpu())
        GTEST_SKIP() << "it needs several ranks in one node's host memory";
    const int64_t bytes = installed_bytes() / 10 * 11;
    penna_grid *made = grid({bytes / 8 / 3600, 60, 60}, {1, ranks});
    const penna_plan_options options = plan_options(1, true);
    penna_plan *plan = nullptr;
    EXPECT_ALL_FAIL(
        penna_plan_transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64, &options, &plan),
        PENNA_NO_MEMORY, "on each of " + std::to_string(ranks) + " ranks");
}

LABELLED_TEST_P(Resources, AnyAllocationMayFailOnOneRank, "leak-check")
{
    if (is_a("nccl"))
        GTEST_SKIP() << "NCCL takes too long to start for so many contexts";
    EXPECT_GT(fail_each_in_turn(Allocator::libc, on_gpu() || ranks > 2 ? 7 : 1, "out of host memory"), 25);
}

TEST_P(Resources, AnyCudaAllocationMayFailOnOneRank)
{
    if (!on_gpu() || ranks != 2)
        GTEST_SKIP() << "it needs a GPU, and takes long on more than two ranks";
    expect_to_work({8, 8, 8}); // for whatever a library keeps once it has started
    EXPECT_GT(fail_each_in_turn(Allocator::cuda, 1, "out of memory"), 3);
}

LABELLED_TEST_P(Resources, PlansComeAndGoWithoutATrace, "many-plans")
{
    penna_grid *made = grid({8, 8, 8}, squarest());
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Z);
    const auto next_communicator = [] {
        MPI_Comm comm = MPI_COMM_NULL;

        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        const int number = MPI_Comm_c2f(comm);
        MPI_Comm_free(&comm);
        return number;
    };
    transpose(from, to, PENNA_F64); // whatever a backend keeps for the context
    const auto before = std::pair(resource_use(), next_communicator());

    for (int turn = 0; turn < case_count(on_gpu() || ranks > 2 ? 50 : 5000); turn++)
        OK(penna_plan_destroy(transpose(from, to, PENNA_F64, plan_options(1, turn % 2 == 0))));
    EXPECT_EQ(std::pair(resource_use(), next_communicator()), before);
}

TEST_P(Resources, PlansShareOneWorkspace)
{
    penna_grid *made = grid({96, 96, 96}, squarest());
    const penna_layout *y = pencil(made, PENNA_Y);
    const penna_layout *z = pencil(made, PENNA_Z);
    const int64_t before = context_info().heap_used;
    const penna_plan *first = transpose(y, z, PENNA_F64, plan_options(1, true));

    transpose(z, y, PENNA_F64, plan_options(1, true));
    EXPECT_LT(context_info().heap_used - before,
              info_of(first).workspace_bytes + info_of(first).message_bytes + 4096);
    const int64_t shared = context_info().heap_used;
    OK(penna_plan_destroy(transpose(z, y, PENNA_F64, plan_options(3, true))));
    EXPECT_EQ(context_info().heap_used, shared);
}

TEST_P(Resources, AnAddressCanBeRegisteredAgainAndAgain)
{
    penna_grid *made = grid({12, 12, 12}, squarest());
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const Array in(*this, Kind::plain, 8 * size_t(info_of(from).count));
    const int turns = case_count(100);
    std::set<void *> addresses;
    decltype(resource_use()) before{};

    for (int turn = 0; turn < turns; turn++) {
        before = turn < 2 ? resource_use() : before;
        const Array out(*this, Kind::registered, 8 * size_t(info_of(to).count));
        void *const arrays[] = {in.data(), out.data()};

        addresses.insert(out.data());
        in.write(numbered(info_of(from), 8, turn));
        OK(penna_transpose(plan, 1, &arrays[0], &arrays[1], nullptr));
        EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, turn)));
    }
    EXPECT_EQ(resource_use(), before);
    EXPECT_TRUE(!on_gpu() || addresses.size() < size_t(turns)) << "no address came back";
}

LABEL_SUITE(Resources, "internode");
ON_EVERY_BACKEND(Resources);

} // namespace
