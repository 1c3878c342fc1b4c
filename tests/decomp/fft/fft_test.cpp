/* FFTs, against the defining sum in long double. */
#include "tests/support/transforms.h"

extern "C" {
#include "decomp/fft/plan.h"
}

#include <cmath>
#include <cstring>

namespace
{

class Fft : public Transforms
{
protected:
    void check_plain(Index dims, std::array<int32_t, 2> parts, penna_type type, Way way) const
    {
        const penna_layout *input = pencil(grid(dims, parts), PENNA_X);
        penna_plan *plan = plan_fft(input, type, fft_options(way.fields));

        EXPECT_EQ(info_of(spectrum_of(plan)).dims[0],
                  type == PENNA_F32 || type == PENNA_F64 ? dims[0] / 2 + 1 : dims[0]);
        check(plan, input, type, fft_options(), way);
        OK(penna_plan_destroy(plan));
    }
};

LABELLED_TEST_P(Fft, RandomLayoutsTypesAndAxes, "random")
{
    for (int seed = 0; seed < case_count(on_gpu() ? 30 : 150); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed + 1000 * ranks);
        Dice dice(seed + 1000 * ranks);
        const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128});
        const Index cells = dice.dims(18);
        penna_fft_options options = random_fft_options(dice, type, cells, true);
        penna_layout *input = random_layout(*this, dice, cells, random_layout_options(dice, rank));
        const Index dims = spectral_dims(type, options, cells);
        const int whole = whole_axis(options);
        penna_layout *output = nullptr;

        if (whole < 0 && dice.one_in(2))
            options.output = output = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        options.recipe = seed % 4 == 3 ? seed * 37 % RECIPES : 0;

        penna_plan *plan = plan_fft(input, type, options);
        const penna_layout_info spectrum = info_of(spectrum_of(plan));
        EXPECT_EQ((Index{spectrum.dims[0], spectrum.dims[1], spectrum.dims[2]}), dims);
        if (whole >= 0 && spectrum.count > 0) {
            EXPECT_EQ(spectrum.extent[whole], dims[whole]);
        }
        if (output != nullptr) {
            const penna_layout_info dictated = info_of(output);

            EXPECT_EQ(std::memcmp(&spectrum, &dictated, sizeof spectrum), 0);
        }
        if (options.on_input_ranks != 0 && output == nullptr && info_of(input).count == 0) {
            EXPECT_EQ(spectrum.count, 0);
            EXPECT_EQ(info_of(plan).peers, 0);
        }
        OK(penna_layout_destroy(output));
        for (const bool in_place : {false, true})
            check(plan, input, type, options,
                  {dice.roll(1, options.fields), in_place, dice.kind(), dice.among<size_t>({0, 0, 8, 4})});
        OK(penna_plan_destroy(plan));
        OK(penna_layout_destroy(input));
    }
}

TEST_P(Fft, OddAndEvenRealLengthsEachComeBack)
{
    for (const auto parts : {squarest(), {1, ranks}, {ranks, 1}})
        for (const int64_t length : {8, 9})
            for (const bool in_place : {false, true})
                check_plain({length, 6, 5}, parts, PENNA_F64, {1, in_place});
}

TEST_P(Fft, PlanesLinesAndPrimes)
{
    check_plain({37, 24, 1}, {0, 0}, PENNA_F32, {});
    check_plain({24, 131, 1}, {0, 0}, PENNA_C128, {2, true, Kind::plain});
    check_plain({509, 1, 1}, {0, 0}, PENNA_F64, {});
    check_plain({1, 1, 1}, {0, 0}, PENNA_F64, {});
}

TEST_P(Fft, AnOpenAxisBesideOneOfASingleCell)
{
    const penna_layout *input = pencil(grid({6, 1, 5}, {1, ranks}), PENNA_X);
    penna_fft_options options = fft_options();

    options.open[PENNA_X] = options.open[PENNA_Z] = 1;
    for (const penna_type type : {PENNA_C64, PENNA_F64})
        check(plan_fft(input, type, options), input, type, options, {});
}

TEST_P(Fft, RanksThatOwnNothingPassNoArrays)
{
    for (const auto &[dims, parts] : grids_with_idle_ranks(*this))
        check_plain(dims, parts, dims[2] == 1 ? PENNA_F64 : PENNA_C64, {});
}

/* It is never lent a workspace, and so takes no memory. */
TEST_P(Fft, SizesAndScalesBeyond32Bits)
{
    if (ranks != 4 || !is_pgas() || crosses_network())
        GTEST_SKIP() << "it needs 4 ranks, and a backend with no buffers of its own";
    const int64_t n = 1536;
    const int64_t spectrum_bytes = 16 * (n / 2 + 1) * n * n;
    penna_fft_options options = fft_options();

    options.borrow_workspace = 1;
    options.scaling = PENNA_SCALE_BACKWARD;
    const penna_plan *plan = plan_fft(pencil(grid({n, n, n}, {2, 2}), PENNA_X), PENNA_F64, options);
    std::array<int64_t, 2> sums = {16 * info_of(spectrum_of(plan)).count, info_of(plan).sent_bytes};

    MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(sums, (std::array{spectrum_bytes, spectrum_bytes})); // two exchanges, that each send half
    EXPECT_GE(info_of(plan).workspace_bytes, 2 * spectrum_bytes / 4);
    EXPECT_EQ(query(plan).normalisation, 3623878656.0);
    EXPECT_EQ(reinterpret_cast<const fft_plan *>(plan)->scales[1], 1 / 3623878656.0);
}

LABELLED_TEST_P(Fft, ArraysOfManyBlocks, "large")
{
    check_plain({100, 96, 7}, {1, ranks}, PENNA_F64, {});
    check_plain({64, 45, 50}, squarest(), PENNA_C128, {1, true});
}

TEST_P(Fft, EveryCosineAndSineOnOddAndEvenLengths)
{
    const penna_layout *input = pencil(grid({8, 7, 2}, squarest()), PENNA_X);
    penna_fft_options options = fft_options();

    for (int kind = PENNA_FFT_COSINE_1; kind <= PENNA_FFT_SINE_4; kind++) {
        std::fill_n(options.kind, 3, kind);
        for (const penna_type type : {PENNA_F64, PENNA_C64})
            check(plan_fft(input, type, options), input, type, options, {});
    }
}

/* Linking callbacks is slow, so a few plans hold every way of fusing between them. */
TEST_P(Fft, StepsStoreStraightIntoTheNextStagesArray)
{
    struct Case {
        penna_type type;
        std::array<int32_t, 3> kinds;
        Index modes;
        bool slabs;
    };
    if (!is_pgas() || crosses_network())
        GTEST_SKIP() << "only stores to mapped ranks are fused";
    const Setting fusion("PENNA_FFT_FUSION", "always");
    const std::vector<Case> cases = {
        {PENNA_C128, {}, {}, false},
        {PENNA_F32, {}, {9, 11, 7}, false},
        {PENNA_F64, {PENNA_FFT_COSINE_2, PENNA_FFT_SINE_1, PENNA_FFT_COSINE_4}, {0, 13, 0}, false},
        {PENNA_F32, {PENNA_FFT_FOURIER, PENNA_FFT_SINE_3, PENNA_FFT_NONE}, {}, false},
        {PENNA_C64, {}, {11, 13, 0}, true},
    };

    reopen();
    for (int i = 0; i < (on_gpu() ? 2 : 5); i++) {
        SCOPED_TRACE(testing::Message() << "case " << i);
        const Case &one = cases[(i + 2 * ranks) % 5];
        const penna_layout *input =
            pencil(grid({15, 18, 12}, one.slabs ? std::array{1, ranks} : squarest()), PENNA_X);
        penna_fft_options options = fft_options(2);

        std::copy_n(one.kinds.begin(), 3, options.kind);
        std::copy_n(one.modes.begin(), 3, options.modes);
        options.scaling = PENNA_SCALE_UNITARY;
        penna_plan *plan = plan_fft(input, one.type, options);
        const step_list &list = plan->lists[FORWARD][0];
        for (int at = 0; at < list.count; at++)
            EXPECT_TRUE(!list.steps[at].job || (at > 0 && list.steps[at - 1].join == STEP_FUSED))
                << "step " << at;
        for (const bool in_place : {false, true})
            check(plan, input, one.type, options, {2, in_place});
    }
}

TEST_P(Fft, ACosineBeforeTheRealAxisCostsNoExchangeMore)
{
    const penna_layout *input = pencil(grid({12, 12, 12}, squarest()), PENNA_X);
    penna_fft_options options = fft_options();
    const int usual = info_of(plan_fft(input, PENNA_F64, options)).exchanges;

    options.kind[PENNA_X] = PENNA_FFT_COSINE_2;
    options.kind[PENNA_Z] = PENNA_FFT_WHOLE;
    EXPECT_EQ(info_of(plan_fft(input, PENNA_F64, options)).exchanges, usual);
}

TEST_P(Fft, TheTwoThirdsRuleMovesOnlyTheModesThatItKeeps)
{
    const penna_layout *input = pencil(grid({96, 72, 24}, {1, ranks}), PENNA_X);
    penna_fft_options options = fft_options();

    std::copy_n(Index{63, 48, 15}.begin(), 3, options.modes);
    for (const penna_type type : {PENNA_F64, PENNA_C128}) {
        penna_plan *plan = plan_fft(input, type, options);
        const penna_layout_info spectrum = info_of(spectrum_of(plan));
        std::vector<int64_t> found(15);

        EXPECT_EQ(info_of(plan).sent_bytes, 16 * spectrum.dims[0] * 48 * 24 / ranks / ranks * (ranks - 1));
        OK(penna_fft_wavenumbers(plan, PENNA_Z, found.data()));
        EXPECT_EQ(found, (std::vector<int64_t>{0, 1, 2, 3, 4, 5, 6, 7, -7, -6, -5, -4, -3, -2, -1}));
        if (is_pgas())
            check(plan, input, type, options, {});
    }
}

TEST_P(Fft, KindsAndModesThatCannotBeAreRefused)
{
    const penna_layout *input = pencil(grid({6, 1, 6}, {1, ranks}), PENNA_X);
    const auto attempt = [&](std::array<int32_t, 3> kinds, Index modes,
                             const penna_layout *output = nullptr) {
        const penna_fft_options options = {sizeof options,
                                           nullptr,
                                           0,
                                           0,
                                           {kinds[0], kinds[1], kinds[2]},
                                           0,
                                           output,
                                           {modes[0], modes[1], modes[2]}};
        penna_plan *plan = nullptr;

        return penna_plan_fft(input, PENNA_C64, &options, &plan);
    };

    EXPECT_ALL_FAIL(attempt({0, 0, 11}, {}), PENNA_INVALID_ARGUMENT, "kind[2] is 11");
    EXPECT_ALL_FAIL(attempt({0, PENNA_FFT_COSINE_1, 0}, {}), PENNA_INVALID_ARGUMENT, "needs 2 cells");
    EXPECT_ALL_FAIL(attempt({0, PENNA_FFT_WHOLE, PENNA_FFT_WHOLE}, {}), PENNA_INVALID_ARGUMENT,
                    "on two axes");
    EXPECT_ALL_FAIL(attempt({}, {7, 0, 0}), PENNA_INVALID_ARGUMENT, "modes[0] is 7, and must be from 1 to 6");
    EXPECT_ALL_FAIL(attempt({PENNA_FFT_NONE, 0, 0}, {3, 0, 0}), PENNA_INVALID_ARGUMENT,
                    "modes[0] is 3, and must be 6");
    EXPECT_ALL_FAIL(attempt({}, {3, 0, 0}, input), PENNA_INVALID_ARGUMENT, "the spectrum 3 x 1 x 6");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(attempt({0, 0, PENNA_FFT_WHOLE}, {}, input), PENNA_INVALID_ARGUMENT,
                        "output divides z");
        EXPECT_ALL_FAIL(attempt({}, {1 + rank, 0, 0}), PENNA_MISMATCH, "modes is");
    }
}

TEST_P(Fft, WavenumbersFollowTheSpectrum)
{
    const std::array<std::vector<int64_t>, 3> expected = {{{0, 1, 2}, {0, 1, 2, 3}, {0, 1, 2, -2, -1}}};
    penna_fft_options options = fft_options();

    options.kind[PENNA_X] = PENNA_FFT_NONE;
    const penna_plan *plan = plan_fft(pencil(grid({3, 6, 5}, squarest()), PENNA_X), PENNA_F32, options);
    const penna_layout_info info = info_of(spectrum_of(plan));
    for (int axis = 0; axis < 3; axis++) {
        const auto first = expected[axis].begin() + info.start[axis];
        std::vector<int64_t> found(info.extent[axis]);

        OK(penna_fft_wavenumbers(plan, axis, found.data()));
        EXPECT_EQ(found, std::vector<int64_t>(first, first + info.extent[axis]));
    }
}

TEST_P(Fft, WeightsMakeTheEnergyOfTheSpectrumThatOfTheGrid)
{
    const Index dims = {6, 5, 4};
    const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X);

    for (int turn = 0; turn < (on_gpu() && !is_pgas() ? 1 : 8); turn++) {
        SCOPED_TRACE(testing::Message() << "turn " << turn);
        const bool real = turn < 7;
        const Global field = random_global(dims, real, turn);
        penna_fft_options options = fft_options();

        options.halve = real ? turn % 4 : PENNA_HALVE_FIRST;
        options.open[PENNA_X] = options.open[PENNA_Y] = turn / 4;
        options.scaling = PENNA_SCALE_UNITARY;
        penna_plan *plan = plan_fft(input, real ? PENNA_F64 : PENNA_C128, options);
        const Side physical = {info_of(input), real, false};
        const Side spectral = {info_of(spectrum_of(plan)), false, false};
        const Array array(*this, Kind::heap, std::max(physical.bytes(), spectral.bytes()));
        void *const data = array.data();
        std::array<std::vector<double>, 3> weights;
        double on_grid = 0;
        double in_spectrum = 0;

        array.write(physical.encode(field, 1));
        OK(penna_fft_forward(plan, 1, &data, &data, streams[0]));
        const Bytes found = array.read();
        for (int axis = 0; axis < 3; axis++) {
            weights[axis].resize(spectral.info.extent[axis]);
            OK(penna_fft_weights(plan, axis, weights[axis].data()));
        }
        for_each_cell(spectral.info, [&](Index mode, size_t at) {
            double energy = double(std::norm(spectral.decode(found, at)));

            for (int axis = 0; axis < 3; axis++)
                energy *= weights[axis][mode[axis] - spectral.info.start[axis]];
            in_spectrum += energy;
        });
        for (const Complex &cell : field.cells)
            on_grid += double(std::norm(cell));
        MPI_Allreduce(MPI_IN_PLACE, &in_spectrum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        EXPECT_NEAR(in_spectrum, on_grid, 1e-13 * on_grid);
    }
}

TEST_P(Fft, RanksWithNoInputCanBeLeftOut)
{
    if (ranks < 2)
        GTEST_SKIP() << "it needs a rank to leave out";
    const Index dims = {12, 12, 2 * int64_t(ranks - 1)};
    const Index start = {0, 0, 2 * int64_t(std::max(rank - 1, 0))};
    const Index extent = {12, 12, rank > 0 ? 2 : 0};
    penna_fft_options options = fft_options();
    penna_layout *input = nullptr;

    OK(penna_layout_brick(context, dims.data(), start.data(), extent.data(), nullptr, &input));
    if (ranks > 2) {
        EXPECT_GT(info_of(spectrum_of(plan_fft(input, PENNA_F64, options)), 0).count, 0);
    }
    options.on_input_ranks = 1;
    penna_plan *plan = plan_fft(input, PENNA_F64, options);
    EXPECT_EQ(info_of(spectrum_of(plan)).count > 0, rank > 0);
    EXPECT_EQ(info_of(plan).peers > 0, rank > 0 && ranks > 2);
    check(plan, input, PENNA_F64, options, {});
}

TEST_P(Fft, HalvedAndOpenAxesThatCannotBeAreRefused)
{
    const penna_layout *input = pencil(grid({6, 6, 6}, {1, ranks}), PENNA_X);
    const auto attempt = [&](penna_type type, const std::function<void(penna_fft_options &)> &change) {
        penna_fft_options options = fft_options();
        penna_plan *plan = nullptr;

        options.kind[PENNA_Z] = PENNA_FFT_COSINE_2;
        change(options);
        return penna_plan_fft(input, type, &options, &plan);
    };

    EXPECT_ALL_FAIL(attempt(PENNA_F32, [](auto &o) { o.halve = 4; }), PENNA_INVALID_ARGUMENT, "halve is 4");
    EXPECT_ALL_FAIL(attempt(PENNA_F32, [](auto &o) { o.halve = PENNA_HALVE_Z; }), PENNA_INVALID_ARGUMENT,
                    "halve names z");
    EXPECT_ALL_FAIL(attempt(PENNA_C64, [](auto &o) { o.halve = PENNA_HALVE_X; }), PENNA_INVALID_ARGUMENT,
                    "the type is not real");
    EXPECT_ALL_FAIL(attempt(PENNA_F32, [](auto &o) { o.open[2] = 1; }), PENNA_INVALID_ARGUMENT,
                    "open[2] is set");
    EXPECT_ALL_FAIL(attempt(PENNA_F32, [](auto &o) { o.open[0] = 1, o.modes[0] = 13; }),
                    PENNA_INVALID_ARGUMENT, "must be from 1 to 12");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(
            attempt(PENNA_F32, [&](auto &o) { o.halve = rank == 0 ? PENNA_HALVE_Y : PENNA_HALVE_X; }),
            PENNA_MISMATCH, "the halved axis is");
        EXPECT_ALL_FAIL(attempt(PENNA_F32, [&](auto &o) { o.open[0] = int(rank == 0), o.modes[0] = 5; }),
                        PENNA_MISMATCH, "open is");
        EXPECT_ALL_FAIL(attempt(PENNA_F32, [&](auto &o) { o.on_input_ranks = int(rank == 0); }),
                        PENNA_MISMATCH, "on_input_ranks is");
    }
}

TEST_P(Fft, SlabsNeedOneExchangeAndOneRankNone)
{
    const auto exchanges = [&](std::array<int32_t, 2> parts) {
        return info_of(plan_fft(pencil(grid({12, 12, 12}, parts), PENNA_X), PENNA_C64, fft_options()))
            .exchanges;
    };

    EXPECT_EQ(exchanges({1, ranks}), int(ranks > 1));
    EXPECT_EQ(exchanges({ranks, 1}), int(ranks > 1));
    EXPECT_EQ(exchanges(squarest()), int(squarest()[0] > 1) + int(ranks > 1));
}

TEST_P(Fft, FitsInExactlyTheReportedWorkspace)
{
    const penna_layout *input = pencil(grid({17, 13, 11}, squarest()), PENNA_X);
    penna_fft_options options = fft_options(2);

    options.borrow_workspace = 1;
    penna_plan *plan = plan_fft(input, PENNA_F64, options);
    const size_t bytes = info_of(plan).workspace_bytes;
    const Array workspace(*this, is_pgas() ? Kind::heap : Kind::plain, bytes);
    EXPECT_ALL_FAIL(penna_plan_set_workspace(plan, workspace.data(), bytes - 1), PENNA_INVALID_ARGUMENT,
                    "needs " + std::to_string(bytes));
    OK(penna_plan_set_workspace(plan, workspace.data(), bytes));
    check(plan, input, PENNA_F64, options, {2, false, Kind::plain});
    EXPECT_FALSE(same_bytes(workspace.read(), Bytes(bytes, poison)));
}

LABEL_SUITE(Fft, "internode");
ON_EVERY_BACKEND(Fft);

class Threads : public Fft
{
protected:
    struct Case {
        Index dims;
        std::array<int32_t, 2> parts;
        penna_type type;
        std::array<int32_t, 3> kinds;
        Index modes;
    };

    /** This rank's spectrum, and what comes back from it. */
    std::array<Bytes, 2> results(const Case &one, const std::string &threads)
    {
        const Setting setting("PENNA_THREADS", threads);
        const bool single = one.type == PENNA_F32 || one.type == PENNA_C64;
        const bool real = one.type == PENNA_F32 || one.type == PENNA_F64;
        penna_fft_options options = fft_options();

        reopen();
        std::copy_n(one.kinds.begin(), 3, options.kind);
        std::copy_n(one.modes.begin(), 3, options.modes);
        options.scaling = PENNA_SCALE_UNITARY;
        const penna_layout *input = pencil(grid(one.dims, one.parts), PENNA_X);
        penna_plan *plan = plan_fft(input, one.type, options);
        const Side physical = {info_of(input), real, single};
        const Array field(*this, Kind::heap, physical.bytes());
        const Array spectrum(*this, Kind::heap, Side{info_of(spectrum_of(plan)), false, single}.bytes());
        const std::array<void *, 2> arrays = {field.data(), spectrum.data()};

        field.write(physical.encode(random_global(one.dims, real, 0), 1));
        OK(penna_fft_forward(plan, 1, arrays.data(), &arrays[1], nullptr));
        field.write({});
        const Bytes forward = spectrum.read();
        OK(penna_fft_backward(plan, 1, &arrays[1], arrays.data(), nullptr));
        return {forward, field.read()};
    }
};

/* Threads share slabs, the blocks of too few slabs, and the blocks of arrays that are not taken by slabs. */
TEST_P(Threads, ChangeNoBit)
{
    if (!PENNA_HAVE_OPENMP)
        GTEST_SKIP() << "Penna was built without OpenMP";
    const std::vector<Case> cases = {
        {{64, 45, 25}, {1, ranks}, PENNA_C128, {}, {}},
        {{150, 128, 2}, {1, ranks}, PENNA_F64, {0, 0, ranks > 1 ? PENNA_FFT_FOURIER : PENNA_FFT_NONE}, {}},
        {{60, 37, 32}, squarest(), PENNA_F32, {0, 0, PENNA_FFT_COSINE_2}, {39, 25, 0}},
    };

    for (const char *fusion : {"always", "never"}) {
        const Setting setting("PENNA_FFT_FUSION", fusion);

        for (const Case &one : cases) {
            SCOPED_TRACE(testing::Message() << "fusion " << fusion << ", case " << &one - cases.data());
            const std::array<Bytes, 2> alone = results(one, "1");
            const std::array<Bytes, 2> shared = results(one, "3");

            EXPECT_TRUE(same_bytes(shared[0], alone[0])) << "forward";
            EXPECT_TRUE(same_bytes(shared[1], alone[1])) << "backward";
        }
    }
}

TEST_P(Threads, StreamRowsThatAreNotAligned)
{
    if (ranks > 1)
        GTEST_SKIP() << "the transform is local, and its reference is slow";
    const Setting setting("PENNA_THREADS", PENNA_HAVE_OPENMP ? "3" : "1");
    penna_fft_options options = fft_options();

    reopen();
    const penna_layout *input = pencil(grid({1025, 8, 64}, {1, 1}), PENNA_X);
    options.kind[PENNA_X] = options.kind[PENNA_Z] = PENNA_FFT_NONE;
    options.modes[PENNA_Y] = 5;
    check(plan_fft(input, PENNA_C128, options), input, PENNA_C128, options, {});
}

TEST_P(Threads, MoreThanCanBeHadAreRefusedOnEveryRank)
{
    const Setting setting("PENNA_THREADS", rank == ranks - 1 ? "1025" : "1");
    penna_context *refused = nullptr;

    EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, &refused),
                    PENNA_HAVE_OPENMP ? PENNA_INVALID_ARGUMENT : PENNA_UNSUPPORTED,
                    PENNA_HAVE_OPENMP ? "PENNA_THREADS is 1025, and must be at most 1024" : "without OpenMP");
}

INSTANTIATE_TEST_SUITE_P(host, Threads, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
