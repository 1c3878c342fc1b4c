/* FFTs, against the defining sum in long double. */
#include "tests/support/shapes.h"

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

Global summed_along(const Global &input, int axis)
{
    const int64_t n = input.dims[axis];
    const int64_t stride = Index{1, input.dims[0], input.dims[0] * input.dims[1]}[axis];
    Global output{input.dims, std::vector<Complex>(input.cells.size())};
    std::vector<Complex> roots(n);

    for (int64_t j = 0; j < n; j++)
        roots[j] = std::polar(1.0L, -2 * std::acos(-1.0L) * static_cast<long double>(j) /
                                        static_cast<long double>(n));
    for (int64_t cell = 0; cell < int64_t(output.cells.size()); cell++) {
        const int64_t k = cell / stride % n;

        for (int64_t j = 0; j < n; j++)
            output.cells[cell] += input.cells[cell + (j - k) * stride] * roots[j * k % n];
    }
    return output;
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

    /** Each direction starts from the right answer, so that two errors cannot cancel. */
    void check(penna_plan *plan, const penna_layout *input, penna_type type, const penna_fft_options &options,
               Way way) const
    {
        const bool single = type == PENNA_F32 || type == PENNA_C64;
        const std::array<Side, 2> sides = {
            Side{info_of(input), type == PENNA_F32 || type == PENNA_F64, single},
            Side{info_of(spectrum_of(plan)), false, single}};
        const Index dims = {sides[0].info.dims[0], sides[0].info.dims[1], sides[0].info.dims[2]};
        std::array<std::vector<Global>, 2> answers;
        long double n = 1;

        for (int field = 0; field < way.fields; field++)
            answers[0].push_back(random_global(dims, sides[0].real, field));
        answers[1] = answers[0];
        for (int axis = 0; axis < 3; axis++) {
            if (options.kind[axis] == PENNA_FFT_NONE)
                continue;
            n *= static_cast<long double>(dims[axis]);
            for (Global &answer : answers[1])
                answer = summed_along(answer, axis);
        }
        const std::array<std::array<long double, 2>, 4> scales = {
            {{1, n}, {1 / n, n}, {1, 1}, {1 / std::sqrt(n), std::sqrt(n)}}};

        for (const int from : {0, 1}) {
            SCOPED_TRACE(from == 0 ? "forward" : "backward");
            const int to = 1 - from;
            std::vector<Array> in;
            std::vector<Array> out;

            for (int field = 0; field < way.fields; field++) {
                in.emplace_back(*this, way.kind,
                                std::max(sides[from].bytes(), way.in_place ? sides[to].bytes() : 0),
                                way.misalignment);
                in.back().write(sides[from].encode(answers[from][field], 1));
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
                    EXPECT_TRUE(same_bytes(in[field].read(), sides[from].encode(answers[from][field], 1)))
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

        for (int axis = 0; axis < 3; axis++)
            options.kind[axis] = (transformed >> axis & 1) != 0 ? PENNA_FFT_FOURIER : PENNA_FFT_NONE;
        if (type == PENNA_F32 || type == PENNA_F64)
            dims[__builtin_ctz(transformed)] = dims[__builtin_ctz(transformed)] / 2 + 1;
        if (dice.one_in(2))
            options.output = output = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        options.scaling = dice.roll(PENNA_SCALE_NONE, PENNA_SCALE_UNITARY);

        penna_plan *plan = plan_fft(input, type, options);
        const penna_layout_info spectrum = info_of(spectrum_of(plan));
        EXPECT_EQ((Index{spectrum.dims[0], spectrum.dims[1], spectrum.dims[2]}), dims);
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
