#include "tests/support/shapes.h"
#include "tests/support/spy.h"

#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace
{

class Transpose : public Fixture
{
protected:
    struct Way {
        int fields = 1;
        bool in_place = false;
        bool overlapped = false;
        Kind kind = Kind::heap;
        size_t misalignment = 0;
    };

    /** Transposes numbered arrays, and checks every byte of both. */
    void check(penna_plan *plan, const penna_layout *from, const penna_layout *to, size_t element, Way way,
               uint64_t seed = 1) const
    {
        const penna_layout_info before = info_of(from);
        const penna_layout_info after = info_of(to);
        std::vector<Array> in;
        std::vector<Array> out;

        for (int field = 0; field < way.fields; field++) {
            const size_t cells = way.in_place ? std::max(before.count, after.count) : before.count;

            in.emplace_back(*this, way.kind, cells * element, way.misalignment);
            in.back().write(numbered(before, element, seed + field));
            if (!way.in_place)
                out.emplace_back(*this, way.kind, size_t(after.count) * element, way.misalignment);
        }
        const std::vector<Array> &results = way.in_place ? in : out;
        OK((way.overlapped ? penna_transpose_start : penna_transpose)(plan, way.fields, pointers(in).data(),
                                                                      pointers(results).data(), streams[0]));
        if (way.overlapped)
            OK(penna_transpose_finish(plan, streams[0]));
        for (int field = 0; field < way.fields; field++) {
            if (way.in_place) {
                EXPECT_TRUE(interior_is_numbered(in[field].read(), after, element, seed + field));
                continue;
            }
            EXPECT_TRUE(same_bytes(out[field].read(), numbered(after, element, seed + field)));
            EXPECT_TRUE(same_bytes(in[field].read(), numbered(before, element, seed + field))) << "the input";
        }
    }

    void check_cycle(penna_grid *made) const
    {
        for (int axis = 0; axis < 3; axis++) {
            const penna_layout *from = pencil(made, axis);
            const penna_layout *to = pencil(made, (axis + 1) % 3);

            check(transpose(from, to, PENNA_F64), from, to, 8, {1, false, false, Kind(axis)});
        }
    }

    void check_random_cases(int first_seed, int count, int longest) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const Index dims = dice.dims(longest);
            const auto type =
                dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128, PENNA_C128,
                                        PENNA_BYTES(1), PENNA_BYTES(6), PENNA_BYTES(24), PENNA_BYTES(80)});
            penna_layout *from = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            penna_layout *to = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            const int fields = dice.roll(1, 3);
            const bool in_place = dice.one_in(3);
            penna_plan *plan = transpose(from, to, type, plan_options(fields, in_place));

            for (int call = 0; call < 2; call++)
                check(plan, from, to, penna_type_size(type),
                      {dice.roll(1, fields), in_place && !dice.one_in(4), dice.one_in(3), dice.kind(),
                       dice.among<size_t>({0, 0, 0, 0, 8, 4, 1})},
                      10 * seed + call);
            OK(penna_plan_destroy(plan));
            OK(penna_layout_destroy(from));
            OK(penna_layout_destroy(to));
        }
    }
};

TEST_P(Transpose, RandomLayouts)
{
    check_random_cases(0, case_count(on_gpu() ? 40 : 120), 40);
}

TEST_P(Transpose, RandomLayoutsThroughASmallRing)
{
    const Setting ring("PENNA_RING_SIZE", "6k");

    reopen();
    check_random_cases(1000, case_count(on_gpu() ? 20 : 60), 30);
}

TEST_P(Transpose, EveryPairOfPencilsInEveryPairOfOrders)
{
    penna_grid *made = grid({7, 11, 13}, squarest());
    std::vector<const penna_layout *> layouts;
    std::array<int, 3> order = {0, 1, 2};

    do {
        auto options = sized<penna_layout_options>();

        std::copy(order.begin(), order.end(), options.order);
        for (int axis = 0; axis < 3; axis++)
            layouts.push_back(pencil(made, axis, options));
    } while (std::next_permutation(order.begin(), order.end()));
    for (int pair = 0; pair < case_count(36); pair++) {
        const penna_layout *from = layouts[pair % 6 * 3 + pair % 9 % 3];
        const penna_layout *to = layouts[pair / 6 % 6 * 3 + pair % 9 / 3];

        check(transpose(from, to, PENNA_F64), from, to, 8, {});
    }
}

TEST_P(Transpose, ArraysLargerThanTheCache)
{
    if (ranks > 2 && !is_pgas() && !on_gpu())
        GTEST_SKIP() << "the backends that pack copy as they do on two ranks";
    penna_grid *made = grid({130, 129, 64 * ranks}, squarest());
    auto turned = sized<penna_layout_options>();

    turned.order[0] = PENNA_Z;
    turned.order[2] = PENNA_Y;
    const penna_layout *from = pencil(made, PENNA_Y);
    for (const penna_layout *to : {pencil(made, PENNA_Z), pencil(made, PENNA_Z, turned)}) {
        check(transpose(from, to, PENNA_F64), from, to, 8, {});
        check(transpose(from, to, PENNA_F64), from, to, 8, {1, false, false, Kind::plain});
    }
    const penna_layout *to = pencil(made, PENNA_X, turned);
    check(transpose(from, to, PENNA_F64, plan_options(1, true)), from, to, 8, {1, true});
}

TEST_P(Transpose, RanksThatOwnNothingPassNoArrays)
{
    penna_grid *made = grid({8, 8, 1}, {1, ranks});
    const penna_layout *x = pencil(made, PENNA_X);
    const penna_layout *y = pencil(made, PENNA_Y);
    const Array in(*this, Kind::plain, size_t(info_of(x).count) * 4);
    const Array out(*this, Kind::plain, size_t(info_of(y).count) * 4);
    void *const arrays[] = {in.data(), out.data()};

    in.write(numbered(info_of(x), 4, 1));
    OK(penna_transpose(transpose(x, y, PENNA_I32), 1, rank == 0 ? &arrays[0] : nullptr,
                       rank == 0 ? &arrays[1] : nullptr, nullptr));
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(y), 4, 1)));
}

TEST_P(Transpose, RanksMayOwnNothingOnOneSideOrOnBoth)
{
    for (const auto &[dims, parts] : grids_with_idle_ranks(*this))
        check_cycle(grid(dims, parts));
}

TEST_P(Transpose, NoRemainderIsDroppedOnAnyGrid)
{
    for (int rows = 1; rows <= ranks; rows++) {
        if (ranks % rows != 0)
            continue;
        penna_grid *made = grid({7, 11, 13}, {rows, ranks / rows});

        for (int axis = 0; axis < 3; axis++) {
            std::vector<int> owners(1001);

            for_each_cell(info_of(pencil(made, axis)),
                          [&](Index cell, size_t) { owners.at(cell[0] + 7 * (cell[1] + 11 * cell[2]))++; });
            MPI_Allreduce(MPI_IN_PLACE, owners.data(), 1001, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
            EXPECT_EQ(std::count(owners.begin(), owners.end(), 1), 1001) << rows << " rows, axis " << axis;
        }
        check_cycle(made);
    }
}

TEST_P(Transpose, InPlaceWithUnlikeHalos)
{
    penna_grid *made = grid({10, 9, 7}, squarest());
    const penna_layout *from =
        pencil(made, PENNA_Y, {sizeof(penna_layout_options), {}, 0, {1, 1, 1}, {1, 1, 1}, {}});
    const penna_layout *to =
        pencil(made, PENNA_Z, {sizeof(penna_layout_options), {}, 0, {0, 2, 0}, {0, 2, 0}, {2, 0, 0}});

    check(transpose(from, to, PENNA_F64, plan_options(2, true)), from, to, 8, {2, true});
}

TEST_P(Transpose, TheMostFields)
{
    penna_grid *made = grid({5, 6, 7}, squarest());
    const penna_layout *from = pencil(made, PENNA_Z);
    const penna_layout *to = pencil(made, PENNA_X);

    check(transpose(from, to, PENNA_F32, plan_options(PENNA_MAX_FIELDS)), from, to, 4, {PENNA_MAX_FIELDS});
}

TEST_P(Transpose, EachRankMayBringItsOwnKindOfArray)
{
    const Setting ring("PENNA_RING_SIZE", "8k");

    reopen();
    penna_grid *made = grid({30, 31, 32}, squarest());
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Z);
    const size_t bytes = 8 * size_t(std::max(info_of(from).count, info_of(to).count));
    const Array in(*this, Kind::heap, bytes);
    const Array heap(*this, Kind::heap, bytes);
    const Array plain(*this, Kind::plain, bytes);

    for (const bool in_place : {false, true}) {
        penna_plan *plan = transpose(from, to, PENNA_F64, plan_options(1, in_place));

        for (int turn = 0; turn < 6; turn++) {
            const Array &out = *std::array{&heap, &plain, &in}[(rank + turn) % (in_place ? 3 : 2)];
            void *const arrays[] = {in.data(), out.data()};

            in.write(numbered(info_of(from), 8, turn));
            OK(penna_transpose(plan, 1, &arrays[0], &arrays[1], streams[0]));
            EXPECT_TRUE(interior_is_numbered(out.read(), info_of(to), 8, turn));
        }
    }
}

TEST_P(Transpose, ThePlanSaysWhichWayItWent)
{
    if (crosses_network())
        GTEST_SKIP() << "what goes between nodes is always staged";
    penna_grid *made = grid({48, 48, 48}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    const int64_t pencil_bytes = info_of(to).count * 16;
    penna_plan *plan = transpose(from, to, PENNA_C128, plan_options(1, true));
    const int staged = ranks > 1 ? PENNA_ROUTE_STAGED : PENNA_ROUTE_DIRECT;
    const std::vector<std::pair<Way, int>> ways = {
        {{1, false, false, Kind::heap}, PENNA_ROUTE_DIRECT},
        {{1, false, false, Kind::registered}, on_gpu() ? PENNA_ROUTE_DIRECT : staged},
        {{1, false, false, Kind::plain}, staged},
        {{1, true, false, Kind::heap}, staged},
    };

    EXPECT_EQ(info_of(plan).route, PENNA_ROUTE_NONE);
    EXPECT_EQ(info_of(plan).backend, GetParam().backend);
    EXPECT_EQ(info_of(plan).peers, ranks - 1);
    EXPECT_EQ(info_of(plan).sent_bytes, pencil_bytes / ranks * (ranks - 1));
    EXPECT_EQ(info_of(plan).workspace_bytes, is_pgas() && ranks > 1 ? pencil_bytes : 0);
    for (const auto &[way, route] : ways) {
        check(plan, from, to, 16, way);
        EXPECT_EQ(info_of(plan).route,
                  is_pgas() || (way.in_place && ranks == 1) ? route : PENNA_ROUTE_MESSAGES);
    }
}

TEST_P(Transpose, InPlaceOneThatChangesNothingTouchesNothing)
{
    auto options = sized<penna_layout_options>();

    options.halo_low[1] = 2;
    options.padding[0] = rank;
    penna_grid *made = grid({9, 7, 5}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_X, options);
    const penna_layout *to = pencil(made, PENNA_Y, options);
    penna_plan *plan = transpose(from, to, PENNA_F64, plan_options(2, true));
    const size_t bytes = size_t(info_of(from).count) * 8;

    EXPECT_EQ(info_of(plan).workspace_bytes, 0);
    check(plan, from, to, 8, {2, true, true, Kind::plain});
    EXPECT_EQ(info_of(plan).route, PENNA_ROUTE_DIRECT);
    check(plan, from, to, 8, {2, rank == 0, false, Kind::plain});

    /* Of two fields, one is in place. On the host, it is memory that cannot even be read. */
    const Array stays(*this, Kind::plain, bytes);
    const Array in(*this, Kind::plain, bytes);
    const Array out(*this, Kind::plain, bytes);
    void *sealed = mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *first = on_gpu() ? stays.data() : sealed;
    in.write(numbered(info_of(from), 8, 1));
    OK(penna_transpose(plan, 2, std::array{first, in.data()}.data(), std::array{first, out.data()}.data(),
                       streams[0]));
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, 1)));
    munmap(sealed, bytes + 1);

    options.padding[0] += rank == 0 ? 1 : 0;
    const penna_layout *wider = pencil(made, PENNA_Y, options);
    check(transpose(from, wider, PENNA_F64, plan_options(1, true)), from, wider, 8, {1, true});
}

TEST_P(Transpose, MessagesCanBeBorrowedWithTheWorkspace)
{
    if (ranks == 1 || is_a("pgas"))
        GTEST_SKIP() << "it needs MPI's or NCCL's messages";
    const bool on_host =
        on_gpu() && is_a("mpi") && mpi_check_device_pointers(&context->platform.settings) != PENNA_OK;
    penna_plan_options options = plan_options(2, true);

    options.borrow_workspace = options.borrow_messages = 1;
    penna_grid *made = grid({17, 13, 11}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64, options);
    const size_t bytes = size_t(info_of(plan).workspace_bytes);
    const Array workspace(*this, Kind::plain, bytes);
    const Array on_heap(*this, Kind::heap, bytes);

    EXPECT_EQ(info_of(plan).message_bytes > 0, on_host);
    EXPECT_EQ(bytes == 0, on_host);
    if (on_gpu() && is_a("mpi") && !on_host) {
        EXPECT_ALL_FAIL(penna_plan_set_workspace(plan, on_heap.data(), bytes), PENNA_INVALID_ARGUMENT,
                        "MPI may crash");
    }
    OK(penna_plan_set_workspace(plan, workspace.data(), bytes));
    for (const bool in_place : {true, false})
        check(plan, from, to, 8, {2, in_place});
    EXPECT_EQ(workspace.read() == Bytes(bytes, poison), on_host);
}

TEST_P(Transpose, ALargeExchangeThroughHostMemoryIsWarnedOfOnce)
{
    if (!on_gpu() || ranks == 1)
        GTEST_SKIP() << "it needs GPU arrays and peers";
    const bool by_mpi = is_a("mpi") && mpi_check_device_pointers(&context->platform.settings) != PENNA_OK;
    const bool by_proxy = is_pgas() && context->platform.team.windows.must_pin;
    const auto warnings = [&](int64_t length) {
        penna_grid *made = grid({length, length, length}, {1, ranks});

        return warnings_of([&] { transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_C128); });
    };

    EXPECT_EQ(warnings(12), "");
    const std::string said = warnings(128);
    EXPECT_EQ(said.find("goes through host memory") != std::string::npos, rank == 0 && (by_mpi || by_proxy))
        << said;
    EXPECT_EQ(said.find("PENNA_CUDA_AWARE_MPI") != std::string::npos, rank == 0 && by_mpi) << said;
    EXPECT_EQ(warnings(128), "");
}

TEST_P(Transpose, ABorrowedWorkspaceIsTouchedOnlyToStage)
{
    if (crosses_network())
        GTEST_SKIP() << "what goes between nodes is always staged";
    penna_grid *made = grid({17, 13, 11}, squarest());
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan_options options = plan_options(2);

    options.borrow_workspace = 1;
    penna_plan *plan = transpose(from, to, PENNA_F32, options);
    const size_t bytes = info_of(plan).workspace_bytes;
    const Array workspace(*this, Kind::heap, bytes);
    OK(penna_plan_set_workspace(plan, workspace.data(), bytes));
    check(plan, from, to, 4, {2});
    EXPECT_TRUE(same_bytes(workspace.read(), Bytes(bytes, poison)));
    check(plan, from, to, 4, {2, false, false, Kind::plain});
    workspace.read(); // checks the guards
}

TEST_P(Transpose, SeveralInFlightFinishInAnyOrder)
{
    penna_grid *made = grid({20, 21, 22}, squarest());
    const penna_layout *from = pencil(made, PENNA_Y);
    const Array in(*this, Kind::plain, 8 * size_t(info_of(from).count));
    std::vector<const penna_layout *> layouts;
    std::vector<penna_plan *> plans;
    std::vector<Array> out;

    for (int i = 0; i < 4; i++) {
        penna_plan_options options = plan_options();

        options.backend = i == 1 ? "mpi-alltoall" : options.backend;
        layouts.push_back(pencil(made, i % 2 == 0 ? PENNA_X : PENNA_Z));
        plans.push_back(transpose(from, layouts[i], PENNA_F64, options));
        out.emplace_back(*this, i == 0 ? Kind::heap : Kind::plain, 8 * size_t(info_of(layouts[i]).count));
    }
    for (int turn = 0; turn < 8; turn++) {
        void *const source = in.data();

        in.write(numbered(info_of(from), 8, turn));
        for (int i = 0; i < 4; i++) {
            delay(4 * turn + i);
            OK(penna_transpose_start(plans[i], 1, &source, &pointers(out)[i], streams[(i + rank) % 2]));
        }
        for (int i = 0; i < 4; i++)
            OK(penna_transpose_finish(plans[(i + rank + turn) % 4], streams[i % 2]));
        for (int i = 0; i < 4; i++)
            EXPECT_TRUE(same_bytes(out[i].read(), numbered(info_of(layouts[i]), 8, turn)));
    }
}

TEST_P(Transpose, StartWaitsForNoPeer)
{
    penna_grid *made = grid({12, 12, 12}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const Array in(*this, Kind::heap, 8 * size_t(info_of(from).count));
    const Array out(*this, Kind::heap, 8 * size_t(info_of(to).count));
    void *const arrays[] = {in.data(), out.data()};

    in.write(numbered(info_of(from), 8, 1));
    for (int turn = 0; turn < ranks; turn++) {
        if (turn == rank) {
            OK(penna_transpose_start(plan, 1, &arrays[0], &arrays[1], streams[0]));
            OK(space->wait_for_stream(streams[0]));
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    OK(penna_transpose_finish(plan, streams[0]));
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, 1)));
}

TEST_P(Transpose, BackToBackCallsNeverRace)
{
    const Setting ring("PENNA_RING_SIZE", "16k");

    reopen();
    penna_grid *made = grid({32, 32, 32}, squarest());
    const std::array<const penna_layout *, 3> pencils = {pencil(made, 0), pencil(made, 1), pencil(made, 2)};
    const std::array<penna_plan *, 3> plans = {
        transpose(pencils[0], pencils[1], PENNA_F32),
        transpose(pencils[1], pencils[2], PENNA_F32, plan_options(1, true)),
        transpose(pencils[2], pencils[0], PENNA_F32)};
    const size_t bytes = 4 * size_t(info_of(pencils[0]).count);
    const int cycles = case_count(200);
    const Array work(*this, Kind::heap, 2 * bytes);
    const Array sources(*this, Kind::plain, bytes * cycles);
    const Array results(*this, Kind::plain, bytes * cycles);
    Bytes all;

    for (int cycle = 0; cycle < cycles; cycle++) {
        const Bytes one = numbered(info_of(pencils[0]), 4, cycle);

        all.insert(all.end(), one.begin(), one.end());
    }
    sources.write(all);
    for (int cycle = 0; cycle < cycles; cycle++) {
        void *const stops[] = {static_cast<char *>(sources.data()) + bytes * cycle, work.data(), work.data(),
                               static_cast<char *>(results.data()) + bytes * cycle};

        for (int leg = 0; leg < 3; leg++) {
            delay(3 * cycle + leg);
            OK(penna_transpose(plans[leg], 1, &stops[leg], &stops[leg + 1],
                               streams[(cycle + leg + rank) % 2]));
        }
    }
    EXPECT_TRUE(same_bytes(results.read(), all));
}

TEST_P(Transpose, GroupsWorkSideBySideWhileAnotherRankStaysOut)
{
    const bool stays_out = ranks > 2 && rank == 0;
    MPI_Comm half = MPI_COMM_NULL;

    MPI_Comm_split(MPI_COMM_WORLD, stays_out ? MPI_UNDEFINED : rank % 2, -rank, &half);
    if (stays_out) {
        OK(penna_context_destroy(std::exchange(context, nullptr)));
        return;
    }
    const int first_seed = 2000 + 100 * (rank % 2);
    reopen(sized<penna_context_options>(), half);
    MPI_Comm_free(&half);
    check_random_cases(first_seed, case_count(5), 20);
}

TEST_P(Transpose, PeersOnOtherNodesGoByMessages)
{
    if (ranks % 2 != 0 || ranks < 4)
        GTEST_SKIP() << "it needs two nodes of two ranks";
    const Setting nodes("PENNA_NODE_SIZE", "2");
    const Setting transport("PENNA_TRANSPORT", "none");

    reopen();
    penna_grid *made = grid({9, 10, 11}, {ranks / 2, 2});
    const std::array<const penna_layout *, 3> pencils = {pencil(made, 0), pencil(made, 1), pencil(made, 2)};
    penna_plan_options options = plan_options();
    penna_plan *refused = nullptr;

    EXPECT_EQ(context_info().mapped_ranks, 2);
    if (is_a("pgas")) {
        EXPECT_ALL_FAIL(penna_plan_transpose(pencils[0], pencils[1], PENNA_F64, &options, &refused),
                        PENNA_UNSUPPORTED, "it is on another node");
    }
    options.backend = nullptr;
    for (const int leg : {0, 1}) {
        penna_plan *plan = transpose(pencils[leg], pencils[leg + 1], PENNA_F64, options);

        const std::string chosen = info_of(plan).backend;

        EXPECT_TRUE(leg == 0 ? chosen == "mpi-p2p" || (on_gpu() && chosen == "nccl") : chosen == "pgas")
            << chosen;
        check(plan, pencils[leg], pencils[leg + 1], 8, {});
    }
}

TEST_P(Transpose, MpiIsHandedOnlyWhatTheHostCanRead)
{
    if (!on_gpu() || !is_a("mpi") || ranks == 1)
        GTEST_SKIP() << "it needs GPU arrays that go by MPI";
    const Setting unaware("PENNA_CUDA_AWARE_MPI", "no");
    std::array<int, 2> ends{};
    int buffers = 0;

    reopen();
    ASSERT_EQ(pipe(ends.data()), 0);
    Spy spy;
    spy.on_buffer = [&](const void *buffer) {
        char byte = 0;

        buffers++;
        EXPECT_TRUE(buffer == nullptr || (write(ends[1], buffer, 1) == 1 && read(ends[0], &byte, 1) == 1));
    };
    check_cycle(grid({12, 12, 12}, {1, ranks})); // some of whose boxes could be sent as they lie
    EXPECT_GT(buffers, 0);
    close(ends[0]);
    close(ends[1]);
}

/* A row of three lies within a node of four, or across two. */
TEST_P(Transpose, GridsComeAndGoOnNodesThatCutTheirRows)
{
    struct Work {
        penna_grid *grid;
        std::array<penna_layout *, 2> layouts;
        penna_plan *plan;
    };
    if (ranks != 12 || context_info().mapped_ranks != 4)
        GTEST_SKIP() << "it needs 12 ranks, and PENNA_NODE_SIZE=4";
    if (is_a("pgas") && !(is_pgas() && crosses_network()))
        GTEST_SKIP() << "the backend does not reach other nodes";
    const auto create = [&](Index dims, int from, int to) {
        penna_grid *made = grid(dims, {4, 3});
        const std::array<penna_layout *, 2> layouts = {pencil(made, from), pencil(made, to)};

        return Work{made, layouts, transpose(layouts[0], layouts[1], PENNA_F64, plan_options(1, true))};
    };
    const auto run = [&](const Work &work) {
        check(work.plan, work.layouts[0], work.layouts[1], 8, {1, true});
    };
    const Work a = create({24, 20, 18}, PENNA_Y, PENNA_Z);
    const Work b = create({9, 10, 11}, PENNA_X, PENNA_Y);

    run(a);
    OK(penna_plan_destroy(a.plan));
    for (penna_layout *layout : a.layouts)
        OK(penna_layout_destroy(layout));
    OK(penna_grid_destroy(a.grid));
    const Work c = create({13, 12, 14}, PENNA_Z, PENNA_X);
    const penna_grid_options other = {sizeof other, {8, 8, rank == 7 ? 9 : 8}, {4, 3}};
    penna_grid *refused = nullptr;
    EXPECT_ALL_FAIL(penna_grid_create(context, &other, &refused), PENNA_MISMATCH,
                    "on rank 7: the ranks disagree: dims is (8, 8, 9)");
    run(b);
    run(c);
}

ON_EVERY_BACKEND(Transpose);

} // namespace
