/* FFTs that exchange one field in chunks, while they transform other rows of it. */
#include "tests/support/shapes.h"
#include "tests/support/transforms.h"

namespace
{

class Chunks : public Transforms
{
protected:
    const Setting small{"PENNA_RING_SIZE", "512"};
    std::optional<Setting> nodes;

    /** Without a network, ranks that do not map each other still exchange by MPI or NCCL. */
    void SetUp() override
    {
        Transforms::SetUp();
        if (IsSkipped())
            return;
        if (ranks == 1 || (is_a("pgas") && !(is_pgas() && crosses_network())))
            GTEST_SKIP() << "it needs peers on other nodes";
        if (!crosses_network())
            nodes.emplace("PENNA_NODE_SIZE", ranks == 4 ? "2" : "1");
        reopen();
    }

    void check_slabs(Index dims)
    {
        const penna_layout *input = pencil(grid(dims, {1, ranks}), PENNA_X);
        penna_plan *plan = plan_fft(input, PENNA_F64, fft_options());

        EXPECT_TRUE(explains(plan, "1 pass, overlapping the next"));
        EXPECT_TRUE(explains(plan, "unpack, overlapping the next"));
        check(plan, input, PENNA_F64, fft_options(), {});
        check(plan, input, PENNA_F64, fft_options(), {1, true, Kind::plain, 8});
    }
};

TEST_P(Chunks, RandomPencilsTypesAndAxes)
{
    int chunked = 0;

    if (on_gpu())
        GTEST_SKIP() << "each shape would compile its own kernels";
    for (int seed = 0; seed < std::max(8, case_count(30)); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128});
        const Index dims = {dice.roll(6, 26), dice.roll(6, 26), dice.roll(6, 26)};
        const auto parts = dice.among<std::array<int32_t, 2>>({squarest(), {1, ranks}, {ranks, 1}});
        penna_fft_options options = random_fft_options(dice, type, dims, true);
        const penna_layout *input =
            pencil(grid(dims, parts), dice.roll(0, 2), random_layout_options(dice, rank));

        options.fields = 1;
        penna_plan *plan = plan_fft(input, type, options);
        chunked += int(bool(explains(plan, "chunks")));
        for (const bool in_place : {false, true})
            check(plan, input, type, options, {1, in_place, dice.kind()});
        OK(penna_plan_destroy(plan));
    }
    EXPECT_GT(chunked, 0);
}

TEST_P(Chunks, ThePassesOnBothSidesOverlap)
{
    if (on_gpu())
        reopen_with_kernels();
    check_slabs({24, 20, 14});
}

TEST_P(Chunks, TheEmulatedLineKernelTakesSomeRows)
{
    if (on_gpu() || ranks != 4 || GetParam().backend != "mpi-p2p")
        GTEST_SKIP() << "it compiles kernels for the host, so one backend on 4 ranks stands for all";
    reopen_with_kernels();
    check_slabs({24, 20, 14});
}

TEST_P(Chunks, ACallIsReplayedFromAGraph)
{
    if (on_gpu())
        reopen_with_kernels();
    const penna_layout *input = pencil(grid({24, 20, 14}, {1, ranks}), PENNA_X);
    penna_plan *plan = plan_fft(input, PENNA_F64, fft_options());
    const std::array<Side, 2> sides = sides_of(plan, input, PENNA_F64);
    const Array in(*this, Kind::heap, sides[0].bytes());
    const Array eager(*this, Kind::heap, sides[1].bytes());
    const Array replayed(*this, Kind::heap, sides[1].bytes());
    void *const arrays[] = {in.data(), eager.data(), replayed.data()};

    replay(
        streams[0], 2,
        [&](int turn) {
            in.write(sides[0].encode(random_global({24, 20, 14}, true, turn), 1));
        },
        [&] { OK(penna_fft_forward(plan, 1, &arrays[0], &arrays[2], streams[0])); });
    OK(penna_fft_forward(plan, 1, &arrays[0], &arrays[1], streams[0]));
    EXPECT_TRUE(same_bytes(replayed.read(), eager.read()));
}

TEST_P(Chunks, ARecipeSendsTheFieldWhole)
{
    const penna_layout *input = pencil(grid({24, 20, 14}, {1, ranks}), PENNA_X);
    penna_fft_options options = fft_options();

    options.recipe = 2 + 4;
    penna_plan *plan = plan_fft(input, PENNA_F64, options);
    EXPECT_FALSE(explains(plan, "chunks"));
    check(plan, input, PENNA_F64, options, {});
}

TEST_P(Chunks, ARefusedCallHangsNoRankAndTheNextIsRight)
{
    if (on_gpu())
        reopen_with_kernels();
    const penna_layout *input = pencil(grid({24, 20, 14}, {1, ranks}), PENNA_X);
    penna_plan *plan = plan_fft(input, PENNA_F64, fft_options());
    const Array in(*this, Kind::heap, 8 * size_t(info_of(input).count));
    const Array out(*this, Kind::heap, 16 * size_t(info_of(spectrum_of(plan)).count));
    void *const arrays[] = {rank == 1 ? nullptr : in.data(), out.data()};

    penna_fft_forward(plan, 1, &arrays[0], &arrays[1], streams[0]);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, "rank 1");
    check(plan, input, PENNA_F64, fft_options(), {});
}

LABEL_SUITE(Chunks, "internode");
ON_EVERY_BACKEND(Chunks);

} // namespace
