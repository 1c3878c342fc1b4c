/* Products and convolutions, against their defining sums in long double and against known answers. A GPU
 * compiles a kernel for each operation, type and memory order, so the cases there share a few. */
#include "tests/support/operations.h"

#include <cmath>

namespace
{

class Pointwise : public Operations
{
};

LABELLED_TEST_P(Pointwise, RandomLayoutsTypesAndAxes, "internode")
{
    const int on_host = case_count(is_pgas() ? 150 : 30);
    const int on_cuda = case_count(is_pgas() && ranks == 4 ? 6 : 1);

    for (int turn = 0; turn < (on_gpu() ? on_cuda : on_host); turn++) {
        const int seed = turn + (on_gpu() ? 4000 : 1000 * ranks);
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128});
        const Index dims = dice.dims(12);
        Mixture mixture =
            random_mixture(dice, Middle(seed % 2), type, random_fft_options(dice, type, dims, true));
        penna_layout *input = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        penna_layout *output = nullptr;

        if (whole_axis(mixture.options) < 0 && dice.one_in(2))
            mixture.options.output = output = random_layout(
                *this, dice, spectral_dims(type, mixture.options, dims), random_layout_options(dice, rank));
        mixture.options.recipe = seed % 5 == 3 ? seed * 37 % RECIPES : 0;
        penna_plan *plan = plan_of(mixture, input);
        EXPECT_EQ(dims_of(info_of(spectrum_of(plan))), spectral_dims(type, mixture.options, dims));
        OK(penna_layout_destroy(output));
        for (const bool in_place : {false, true})
            check_mixture(plan, input, mixture, {0, in_place, dice.kind(), size_t(dice.roll(0, 1))});
        OK(penna_plan_destroy(plan));
        OK(penna_layout_destroy(input));
    }
}

TEST_P(Pointwise, ACallIsReplayedFromAGraph)
{
    const penna_layout *input = pencil(grid({12, 10, 9}, squarest()), PENNA_X);

    for (const Middle middle : {Middle::product, Middle::convolution}) {
        const Mixture mixture = {middle, PENNA_C128, fft_options()};

        check_mixture(plan_of(mixture, input), input, mixture, {}, 2);
    }
}

ON_EVERY_BACKEND(Pointwise);

PENNA_POINTWISE(times_the_other, PENNA_F64, 2, 1, out[0] = in[0] * in[1];)

PENNA_POINTWISE(
    nan_in_one_cell, PENNA_F64, 1, 1,
    const bool is_chosen = (double)point->index[1] == point->parameters[0] && point->index[0] == 1;
    for (int i = 0; i < PENNA_MAX_REDUCTIONS - 1; i++) {
        point->maxima[i] = i == 1 && is_chosen ? NAN : -1.0 - i - (double)point->index[0];
        point->sums[i] = i == 2 && is_chosen ? NAN : i + 1.0;
    })

class KnownAnswers : public Operations
{
protected:
    static penna_pointwise ready_made(int which, std::array<int32_t, 3> orders = {},
                                      std::array<double, 3> lengths = {})
    {
        auto operation = sized<penna_pointwise>();

        operation.ready_made = which;
        std::copy(orders.begin(), orders.end(), operation.orders);
        std::copy(lengths.begin(), lengths.end(), operation.lengths);
        return operation;
    }

    static Global sampled(Index dims, const std::function<Complex(Index)> &value)
    {
        Global made = {dims, {}};

        for_each_index(dims, [&](Index cell, size_t) { made.cells.push_back(value(cell)); });
        return made;
    }

    /** A GPU gets those whose spectra are PENNA_C128. */
    static std::vector<penna_type> types()
    {
        if (on_gpu())
            return {PENNA_F64, PENNA_C128};
        return {PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128};
    }

    static constexpr long double pi = M_PIl;
};

/* With 3/2 as many cells as modes, or 2/3 as many modes as cells, no aliased term is kept. */
TEST_P(KnownAnswers, ADealiasedProductIsTheConvolutionOfItsSpectra)
{
    for (const auto &[dims, modes] :
         {std::pair<Index, Index>{{12, 9, 6}, {7, 5, 3}}, {{14, 11, 1}, {9, 7, 1}}}) {
        const penna_layout *input = pencil(grid(dims, {ranks, 1}), PENNA_X);
        penna_fft_options options = fft_options();

        std::copy(modes.begin(), modes.end(), options.modes);
        options.scaling = PENNA_SCALE_FORWARD;
        penna_plan *plan = plan_of(Middle::product, input, PENNA_F64, times_the_other(), options);
        const Side side = sides_of(plan, input, PENNA_F64)[1];
        Global answer = {modes, std::vector<Complex>(cells_in(modes.data()))};
        std::vector<Global> spectra;
        std::vector<Array> arrays;

        for (int i = 0; i < 2; i++) {
            spectra.push_back(summed(random_global(dims, true, i), options, dims, false));
            arrays.emplace_back(*this, Kind::heap, side.bytes()).write(side.encode(spectra[i], 1));
        }
        for_each_index(answer.dims, [&](Index p, size_t first) {
            for_each_index(answer.dims, [&](Index q, size_t second) {
                for (int axis = 0; axis < 3; axis++) {
                    const int64_t m = answer.dims[axis];
                    const int64_t k = (p[axis] + m / 2) % m + (q[axis] + m / 2) % m - 2 * (m / 2);

                    if (std::abs(k) > m / 2)
                        return;
                    q[axis] = (k + m) % m;
                }
                answer.cells[answer.at(q)] += spectra[0].cells[first] * spectra[1].cells[second];
            });
        });
        OK(penna_product(plan, pointers(arrays).data(), pointers(arrays).data(), nullptr, streams[0]));
        side.expect(arrays[0].read(), answer, 1, false, slack);
    }
}

/* The Green's function is given on the doubled grid, with its negative distances at the end. */
TEST_P(KnownAnswers, MultiplyingConvolvesLinearlyAlongOpenAxesAndCyclicallyAlongOthers)
{
    const Index dims = {6, 5, 4};
    const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X, with_halo({1, 0, 2}));

    for (const penna_type type : types()) {
        for (const int open : {0, 2, 5, 7}) {
            SCOPED_TRACE(testing::Message() << "type " << type << ", open axes " << open);
            penna_fft_options options = fft_options();
            auto arguments = sized<penna_pointwise_arguments>();

            for (int axis = 0; axis < 3; axis++)
                options.open[axis] = open >> axis & 1;
            const Global green = random_global(lengths_of(options, dims), is_real_type(type), 1);
            const Global given = random_global(dims, is_real_type(type), 2);
            const Global answer = sampled(dims, [&](Index cell) {
                Complex sum = 0;

                for_each_index(dims, [&](Index source, size_t at) {
                    for (int axis = 0; axis < 3; axis++)
                        source[axis] = (cell[axis] - source[axis] + green.dims[axis]) % green.dims[axis];
                    sum += given.cells[at] * green.cells[green.at(source)];
                });
                return sum;
            });
            penna_plan *plan = plan_of(Middle::convolution, input, type, ready_made(PENNA_MULTIPLY), options);
            const Side spectral = sides_of(plan, input, type)[1];
            const Array factors(*this, Kind::plain, spectral.bytes());

            factors.write(spectral.encode(summed(green, fft_options(), green.dims, false), 1));
            arguments.arrays[0] = factors.data();
            check_convolution(plan, input, type, given, answer, &arguments);
        }
    }
}

/* The mean of a cell's two neighbours along y, between walls or not. */
TEST_P(KnownAnswers, RealFactorsAverageNeighbours)
{
    const Index dims = {5, 8, 6};
    const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X);

    for (const penna_type type : types()) {
        for (const bool walls : {false, true}) {
            if (walls && on_gpu() && is_real_type(type))
                continue;
            const Global given = random_global(dims, is_real_type(type), 1);
            const Global answer = sampled(dims, [&](Index cell) {
                const auto at = [&](int64_t y) {
                    return given.cells[given.at(
                        {cell[0], walls ? std::clamp<int64_t>(y, 0, 7) : (y + 8) % 8, cell[2]})];
                };
                return (at(cell[1] - 1) + at(cell[1] + 1)) / 2.0L;
            });
            const Global cosines =
                sampled(dims, [&](Index mode) { return std::cos((walls ? 1 : 2) * pi * mode[1] / 8); });
            penna_fft_options options = fft_options();
            auto arguments = sized<penna_pointwise_arguments>();

            std::fill_n(options.kind, 3, walls ? PENNA_FFT_COSINE_2 : PENNA_FFT_FOURIER);
            for (const auto which : {PENNA_MULTIPLY_REAL, PENNA_MULTIPLY}) {
                penna_plan *plan = plan_of(Middle::convolution, input, type, ready_made(which), options);
                Side spectral = sides_of(plan, input, type)[1];

                spectral.real |= which == PENNA_MULTIPLY_REAL;
                const Array factors(*this, Kind::heap, spectral.bytes());
                factors.write(spectral.encode(cosines, 1));
                arguments.arrays[0] = factors.data();
                check_convolution(plan, input, type, given, answer, &arguments);
            }
        }
    }
}

/* The second wave is at the Nyquist wavenumber of y, and of the halved axis. */
TEST_P(KnownAnswers, DerivativesAndTheInverseLaplacianOfPlaneWaves)
{
    const Index dims = {8, 6, 7};
    const std::array<double, 3> lengths = {3, 2 * M_PI, 5};
    const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X);
    const std::array<Index, 3> waves = {{{3, -2, 3}, {4, 3, -2}, {0, 0, 0}}};

    for (const penna_type type : types()) {
        for (const auto orders :
             {std::array{1, 0, 0}, {0, 1, 1}, {2, 0, 1}, {0, 2, 2}, {0, 0, 0}, {-1, 0, 0}}) {
            SCOPED_TRACE(testing::Message()
                         << "type " << type << ", orders " << testing::PrintToString(orders));
            const bool inverts = orders[0] < 0;
            const auto field = [&](bool is_answer) {
                return sampled(dims, [&](Index cell) {
                    Complex sum = 0;

                    for (const Index &wave : waves) {
                        Complex derivative = 1;
                        long double phase = 0.3L;
                        long double square = 0;

                        for (int axis = 0; axis < 3; axis++) {
                            const long double k = 2 * pi * wave[axis] / lengths[axis];
                            const bool vanishes = orders[axis] % 2 != 0 && 2 * wave[axis] == dims[axis];

                            phase += 2 * pi * wave[axis] * cell[axis] / dims[axis];
                            square += k * k;
                            for (int order = 0; order < orders[axis]; order++)
                                derivative *= Complex(0, vanishes ? 0 : k);
                        }
                        const Complex factor = inverts ? Complex(square > 0 ? -1 / square : 0) : derivative;
                        sum += (is_answer ? factor : 1) * std::polar(1.0L, phase);
                    }
                    return is_real_type(type) ? sum.real() : sum;
                });
            };
            const penna_pointwise operation = inverts ? ready_made(PENNA_INVERSE_LAPLACIAN, {}, lengths)
                                                      : ready_made(PENNA_DERIVATIVE, orders, lengths);
            penna_fft_options options = fft_options();

            options.scaling = (orders[0] + orders[1] + orders[2]) & 3;
            check_convolution(plan_of(Middle::convolution, input, type, operation, options), input, type,
                              field(false), field(true));
        }
    }
}

/* Each kind has its own points between the walls, and its own waves. */
TEST_P(KnownAnswers, SecondDerivativesBetweenWalls)
{
    struct Walls {
        long double first; // cell, in spacings from the wall
        long double spacings;
        long double half_waves;
    };
    const Index dims = {3, 2, 8};
    const std::array<Walls, 8> kinds = {{{0, 7, 5},
                                         {0.5, 8, 5},
                                         {0, 8, 5.5},
                                         {0.5, 8, 5.5},
                                         {1, 9, 5},
                                         {0.5, 8, 5},
                                         {1, 8, 5.5},
                                         {0.5, 8, 5.5}}};
    const penna_layout *input = pencil(grid(dims, {1, ranks}), PENNA_X);
    const penna_type type = on_gpu() ? PENNA_C128 : PENNA_F64;

    for (int kind = PENNA_FFT_COSINE_1; kind <= PENNA_FFT_SINE_4; kind++) {
        SCOPED_TRACE(testing::Message() << "kind " << kind);
        const Walls &walls = kinds.at(kind - PENNA_FFT_COSINE_1);
        const long double k = pi * walls.half_waves / 3;
        const auto wave = [&](long double height) {
            return sampled(dims, [&](Index cell) {
                const long double z = 3 * (walls.first + cell[2]) / walls.spacings;

                return height * (1 + cell[0]) * (kind < PENNA_FFT_SINE_1 ? std::cos(k * z) : std::sin(k * z));
            });
        };
        const auto plan = [&](int which, int order) {
            penna_fft_options options = fft_options();

            std::copy_n(std::array<int32_t, 3>{PENNA_FFT_NONE, PENNA_FFT_NONE, kind}.begin(), 3,
                        options.kind);
            return plan_of(Middle::convolution, input, type, ready_made(which, {0, 0, order}, {1, 1, 3}),
                           options);
        };

        check_convolution(plan(PENNA_DERIVATIVE, 2), input, type, wave(1), wave(-k * k));
        check_convolution(plan(PENNA_INVERSE_LAPLACIAN, 0), input, type, wave(-k * k), wave(1));
    }
}

/* From 3 ranks on, some have no cells. No point has a part in the last maximum or sum. */
TEST_P(KnownAnswers, ANanInOneCellReachesEveryRank)
{
    const penna_layout *input = pencil(grid({4, 2, 1}, {ranks, 1}), PENNA_X);
    penna_pointwise operation = nan_in_one_cell();
    auto arguments = sized<penna_pointwise_arguments>();

    operation.maxima = operation.sums = PENNA_MAX_REDUCTIONS;
    penna_plan *plan = plan_of(Middle::product, input, PENNA_F64, operation, fft_options());
    const Side side = sides_of(plan, input, PENNA_F64)[1];
    const Array spectrum(*this, Kind::heap, side.bytes());
    const Array totals(*this, Kind::plain, sizeof(double) * 2 * PENNA_MAX_REDUCTIONS);
    void *const data = spectrum.data();

    arguments.maxima = static_cast<double *>(totals.data());
    arguments.sums = arguments.maxima + PENNA_MAX_REDUCTIONS;
    for (const int row : {0, 1, -1}) {
        std::vector<double> expected = {-1, -2, -3, -4, -5, -6, -7, -HUGE_VAL, 8, 16, 24, 32, 40, 48, 56, 0};

        arguments.parameters[0] = row;
        spectrum.write(Bytes(side.bytes(), 0));
        OK(penna_product(plan, &data, &data, &arguments, streams[0]));
        std::vector<double> found = numbers_in<double>(totals.read());
        for (const int i : {1, PENNA_MAX_REDUCTIONS + 2}) {
            EXPECT_EQ(std::isnan(found[i]), row >= 0);
            found[i] = std::isnan(found[i]) ? expected[i] : found[i];
        }
        EXPECT_EQ(found, expected) << "with a NaN in row " << row;
    }
}

TEST_P(KnownAnswers, ATunedPlanGivesTheSame)
{
    const Setting fusion("PENNA_FFT_FUSION",
                         on_gpu() ? "never" : "auto"); // cuFFT's callbacks take seconds to link

    reopen();
    const penna_layout *input = pencil(grid({12, 10, 9}, squarest()), PENNA_X);
    auto options = sized<penna_tune_options>();

    options.trials = 1;
    options.cache = "off";
    options.backends = "pgas,mpi-p2p";
    for (const Middle middle : {Middle::product, Middle::convolution}) {
        const Mixture mixture = {middle, PENNA_C128, fft_options()};
        penna_plan *plan = plan_of(mixture, input);

        OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, nullptr));
        for (const bool in_place : {false, true})
            check_mixture(plan, input, mixture, {0, in_place});
    }
}

ON_PGAS(KnownAnswers);

} // namespace
