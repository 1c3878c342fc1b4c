/* FFTs, against the defining sum in long double. */
#include "tests/support/shapes.h"

extern "C" {
#include "decomp/fft/fusion.h"
}

#include <cmath>
#include <complex>
#include <cstring>

namespace
{

using Complex = std::complex<long double>;

/** A whole array, x fastest. */
struct Global {
    Index dims;
    std::vector<Complex> cells;

    size_t at(Index cell) const { return size_t(cell[0] + dims[0] * (cell[1] + dims[1] * cell[2])); }
};

Global random_global(Index dims, bool real, uint64_t seed)
{
    Global made{dims, std::vector<Complex>(cells_in(dims.data()))};
    Dice dice(seed);

    for (Complex &cell : made.cells) {
        const float first = float(dice.real()); // exact in either precision

        cell = {first, real ? 0 : float(dice.real())};
    }
    return made;
}

/** What cell @p j of @p n adds to cell @p k, as FFTW's manual defines each kind. */
Complex term(int kind, bool backward, int64_t n, int64_t j, int64_t k)
{
    const long double pi = std::acos(-1.0L);
    const bool sine = kind >= PENNA_FFT_SINE_1;
    int type = 1 + (kind - PENNA_FFT_COSINE_1) % 4;

    if (kind == PENNA_FFT_FOURIER)
        return std::polar(1.0L, (backward ? 2 : -2) * pi * static_cast<long double>(j * k % n) / n);
    type = backward && (type == 2 || type == 3) ? 5 - type : type;
    const long double from = j + (type % 2 == 0 ? 0.5L : sine);
    const long double to = k + (type > 2 ? 0.5L : sine);
    const long double period = type == 1 ? n + (sine ? 1 : -1) : n;
    const long double angle = pi * from * to / period;

    return (from == 0 || from == period ? 1 : 2) * (sine ? std::sin(angle) : std::cos(angle));
}

/** From @p n cells to @p m modes, or @p backward from those, on each axis that the options transform. */
Global summed(Global input, const penna_fft_options &options, Index n, bool backward)
{
    for (int axis = 0; axis < 3; axis++) {
        const int kind = options.kind[axis];
        const int64_t m = options.modes[axis] != 0 ? options.modes[axis] : n[axis];
        const int64_t stride = Index{1, input.dims[0], input.dims[0] * input.dims[1]}[axis];
        const auto [count, length] = backward ? std::pair(m, n[axis]) : std::pair(n[axis], m);
        const auto place = [&](int64_t mode) {
            return kind == PENNA_FFT_FOURIER && mode > m / 2 ? mode - m + n[axis] : mode;
        };
        Global output{input.dims, std::vector<Complex>(input.cells.size() / count * length)};
        std::vector<Complex> terms;

        if (kind == PENNA_FFT_NONE || kind == PENNA_FFT_WHOLE)
            continue;
        output.dims[axis] = length;
        for (int64_t k = 0; k < length; k++)
            for (int64_t j = 0; j < count; j++)
                terms.push_back(
                    term(kind, backward, n[axis], backward ? place(j) : j, backward ? k : place(k)));
        for (int64_t cell = 0; cell < int64_t(output.cells.size()); cell++)
            for (int64_t j = 0; j < count; j++)
                output.cells[cell] +=
                    input.cells[cell % stride + (cell / stride / length * count + j) * stride] *
                    terms[cell / stride % length * count + j];
        input = output;
    }
    return input;
}

/** Zeroes the wavenumbers that are kept without their negatives, as a real transform's caller must. */
Global without_lone_modes(Global spectrum, const penna_fft_options &options, Index n)
{
    for (int64_t cell = 0; cell < int64_t(spectrum.cells.size()); cell++) {
        for (int64_t axis = 0, rest = cell; axis < 3; rest /= spectrum.dims[axis++]) {
            const int64_t m = spectrum.dims[axis];

            if (options.kind[axis] == PENNA_FFT_FOURIER && m < n[axis] && 2 * (rest % m) == m)
                spectrum.cells[cell] = 0;
        }
    }
    return spectrum;
}

/** One side of a transform, on this rank. */
struct Side {
    penna_layout_info info;
    bool real;
    bool single;

    size_t number() const { return single ? sizeof(float) : sizeof(double); }
    size_t element() const { return number() * (real ? 1 : 2); }
    size_t bytes() const { return size_t(info.count) * element(); }

    Bytes encode(const Global &global, long double scale) const
    {
        Bytes made(bytes(), poison);

        for_each_cell(info, [&](Index cell, size_t at) {
            const Complex value = scale * global.cells[global.at(cell)];
            const std::complex<float> narrow(value);
            const std::complex<double> wide(value);

            std::memcpy(&made[at * element()], single ? static_cast<const void *>(&narrow) : &wide,
                        element());
        });
        return made;
    }

    /** Expects the interior to be @p scale times @p global, and if @p alone, the rest to be poison. */
    void expect(Bytes found, const Global &global, long double scale, bool alone) const
    {
        long double mean_square = 0;
        int wrong = 0;

        for (const Complex &cell : global.cells)
            mean_square += std::norm(scale * cell) / static_cast<long double>(global.cells.size());
        for_each_cell(info, [&](Index cell, size_t at) {
            std::complex<float> narrow;
            std::complex<double> wide;

            std::memcpy(single ? static_cast<void *>(&narrow) : &wide, &found[at * element()], element());
            std::memset(&found[at * element()], poison, element());
            const Complex error =
                (single ? Complex(narrow) : Complex(wide)) - scale * global.cells[global.at(cell)];
            wrong += std::abs(error) <= (single ? 8e-6L : 2e-14L) * std::sqrt(mean_square) ? 0 : 1;
        });
        EXPECT_EQ(wrong, 0);
        if (alone) {
            EXPECT_TRUE(same_bytes(found, Bytes(found.size(), poison))) << "halos or padding were written";
        }
    }
};

class Fft : public Fixture
{
protected:
    struct Way {
        int fields = 1;
        bool in_place = false;
        Kind kind = Kind::heap;
        size_t misalignment = 0;
    };

    void SetUp() override
    {
        Fixture::SetUp();
        if (!IsSkipped() && !has_fft())
            GTEST_SKIP() << penna_error_message();
    }

    static penna_plan *plan_fft(const penna_layout *input, penna_type type, const penna_fft_options &options)
    {
        penna_plan *plan = nullptr;

        OK(penna_plan_fft(input, type, &options, &plan));
        return plan;
    }

    static const penna_layout *spectrum_of(const penna_plan *plan)
    {
        const penna_layout *spectrum = nullptr;

        OK(penna_fft_layout(plan, &spectrum));
        return spectrum;
    }

    static penna_fft_info query(const penna_plan *plan)
    {
        auto info = sized<penna_fft_info>();

        OK(penna_fft_query(plan, &info));
        return info;
    }

    /** Each direction starts from the right answer, so that two errors cannot cancel. */
    void check(penna_plan *plan, const penna_layout *input, penna_type type, const penna_fft_options &options,
               Way way) const
    {
        const bool single = type == PENNA_F32 || type == PENNA_C64;
        const bool real = type == PENNA_F32 || type == PENNA_F64;
        const std::array<Side, 2> sides = {
            Side{info_of(input), real, single},
            Side{info_of(spectrum_of(plan)),
                 real && std::count(options.kind, options.kind + 3, PENNA_FFT_FOURIER) == 0, single}};
        const Index dims = {sides[0].info.dims[0], sides[0].info.dims[1], sides[0].info.dims[2]};
        const long double n = query(plan).normalisation;
        std::array<std::vector<Global>, 2> givens; // by the side that they are on
        std::array<std::vector<Global>, 2> answers;

        EXPECT_EQ(penna_type_size(query(plan).spectrum_type), sides[1].element());
        for (int field = 0; field < way.fields; field++) {
            givens[0].push_back(random_global(dims, real, field));
            answers[1].push_back(summed(givens[0][field], options, dims, false));
            givens[1].push_back(real ? without_lone_modes(answers[1][field], options, dims)
                                     : answers[1][field]);
            answers[0].push_back(summed(givens[1][field], options, dims, true));
        }
        if (answers[1][0].dims == dims) {
            EXPECT_LT(std::abs(answers[0][0].cells[0] / n - givens[0][0].cells[0]), 1e-12L)
                << "the normalisation";
        }
        const std::array<std::array<long double, 2>, 4> scales = {
            {{1, 1}, {1 / n, 1}, {1, 1 / n}, {1 / std::sqrt(n), 1 / std::sqrt(n)}}};

        for (const int from : {0, 1}) {
            SCOPED_TRACE(from == 0 ? "forward" : "backward");
            const int to = 1 - from;
            std::vector<Array> in;
            std::vector<Array> out;

            for (int field = 0; field < way.fields; field++) {
                in.emplace_back(*this, way.kind,
                                std::max(sides[from].bytes(), way.in_place ? sides[to].bytes() : 0),
                                way.misalignment);
                in.back().write(sides[from].encode(givens[from][field], 1));
                if (!way.in_place)
                    out.emplace_back(*this, way.kind, sides[to].bytes(), way.misalignment);
            }
            const std::vector<Array> &results = way.in_place ? in : out;
            OK((from == 0 ? penna_fft_forward : penna_fft_backward)(plan, way.fields, pointers(in).data(),
                                                                    pointers(results).data(), streams[0]));
            for (int field = 0; field < way.fields; field++) {
                sides[to].expect(results[field].read(), answers[to][field], scales[options.scaling][from],
                                 !way.in_place);
                if (!way.in_place) {
                    EXPECT_TRUE(same_bytes(in[field].read(), sides[from].encode(givens[from][field], 1)))
                        << "the input";
                }
            }
        }
    }

    void check_plain(Index dims, std::array<int32_t, 2> parts, penna_type type, Way way) const
    {
        const penna_layout *input = pencil(grid(dims, parts), PENNA_X);
        penna_plan *plan = plan_fft(input, type, fft_options(way.fields));

        check(plan, input, type, fft_options(), way);
        OK(penna_plan_destroy(plan));
    }
};

TEST_P(Fft, RandomLayoutsTypesAndAxes)
{
    for (int seed = 0; seed < case_count(on_gpu() ? 30 : 150); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed + 1000 * ranks);
        Dice dice(seed + 1000 * ranks);
        const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128});
        const int transformed = dice.one_in(2) ? 7 : dice.roll(1, 7);
        penna_fft_options options = fft_options(dice.roll(1, 2));
        Index dims = dice.dims(18);
        penna_layout *input = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        penna_layout *output = nullptr;

        const bool walls = dice.one_in(2);
        const bool drops = dice.one_in(3);
        const int whole = transformed != 7 && dice.one_in(2) ? __builtin_ctz(~transformed) : -1;
        bool halves = type == PENNA_F32 || type == PENNA_F64;
        for (int axis = 0; axis < 3; axis++) {
            int32_t &kind = options.kind[axis];

            kind = axis == whole ? PENNA_FFT_WHOLE : PENNA_FFT_NONE;
            if ((transformed >> axis & 1) == 0)
                continue;
            kind = walls && !dice.one_in(3)
                       ? dice.roll(PENNA_FFT_COSINE_1 + int(dims[axis] == 1), PENNA_FFT_SINE_4)
                       : PENNA_FFT_FOURIER;
            if (drops && !dice.one_in(4))
                dims[axis] = options.modes[axis] = dice.roll(1, int(dims[axis]));
            if (kind == PENNA_FFT_FOURIER && std::exchange(halves, false))
                dims[axis] = dims[axis] / 2 + 1;
        }
        if (whole < 0 && dice.one_in(2))
            options.output = output = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        options.scaling = dice.roll(PENNA_SCALE_NONE, PENNA_SCALE_UNITARY);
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
    check_plain({2, 2, 3}, {ranks, 1}, PENNA_C64, {});
}

TEST_P(Fft, ArraysOfManyBlocks)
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
        for (int job = 0; job < plan->exchanges_per_call; job++)
            EXPECT_TRUE(is_fused(reinterpret_cast<fft_plan *>(plan), job)) << "exchange " << job;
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

ON_EVERY_BACKEND(Fft);

} // namespace
