/* Poisson plans: residuals by differences of the test's own, and known solutions. */
#include "tests/support/allocations.h"
#include "tests/support/global_array.h"

namespace
{

constexpr std::array<std::array<int, 2>, 5> side_pairs = {{{0, 0},
                                                           {PENNA_SIDE_NEUMANN, PENNA_SIDE_MIRROR},
                                                           {PENNA_SIDE_DIRICHLET, PENNA_SIDE_DIRICHLET},
                                                           {PENNA_SIDE_NEUMANN, PENNA_SIDE_DIRICHLET},
                                                           {PENNA_SIDE_DIRICHLET, PENNA_SIDE_NEUMANN}}};

/** One axis of a box: where its values lie, with one more beyond each end. */
struct BoxAxis {
    int low;
    int high;
    bool on_nodes;
    double length;
    std::vector<double> coordinates;
    std::vector<double> points;
    std::vector<double> volumes;

    /** @p stretch is from 0, for none, to 1. */
    BoxAxis(int64_t cells, std::array<int, 2> sides, bool on_nodes, double length, double stretch)
        : low(sides[0]), high(sides[1]), on_nodes(on_nodes), length(length)
    {
        const int left_out = int(low == PENNA_SIDE_DIRICHLET);
        const int64_t count =
            on_nodes && low != 0 ? cells - 1 + left_out + int(high == PENNA_SIDE_DIRICHLET) : cells;
        const auto at = [&](int64_t i) { // the walls mirror the grid
            const double s = double(i) / double(count);

            return length * (s - stretch * std::sin(2 * M_PI * s) / (2 * M_PI));
        };

        for (int64_t i = 0; i <= count; i++)
            coordinates.push_back(at(i));
        for (int64_t i = -1; i <= cells; i++)
            points.push_back(on_nodes ? at(i + left_out) : (at(i) + at(i + 1)) / 2);
        for (int64_t i = 0; i < cells; i++)
            volumes.push_back(on_nodes ? (points[i + 2] - points[i]) / 2 : at(i + 1) - at(i));
    }

    /** The index whose value a cell has, and by what factor. */
    std::pair<int64_t, double> image(int64_t index) const
    {
        const auto cells = int64_t(volumes.size());
        const int side = index < 0 ? low : high;
        const int64_t depth = on_nodes && side != PENNA_SIDE_DIRICHLET ? 1 : 0;

        if (low == 0 || (index >= 0 && index < cells))
            return {(index + cells) % cells, 1};
        if (depth == cells) // the other wall
            return {0, 0};
        return {index < 0 ? depth : cells - 1 - depth, side != PENNA_SIDE_DIRICHLET ? 1 : on_nodes ? 0 : -1};
    }

    /** A node on a wall has half of its volume outside. */
    double weight(int64_t index) const
    {
        const bool is_on_wall = on_nodes && low != 0 && (index == 0 || index + 1 == int64_t(volumes.size()));

        return volumes[index] / (is_on_wall ? 2 : 1) / length;
    }

    /** Of the mode with that @p number that suits the walls. */
    double wavenumber(int number) const
    {
        return M_PI / length *
               (low == 0                                                          ? 2 * number
                : (low == PENNA_SIDE_DIRICHLET) == (high == PENNA_SIDE_DIRICHLET) ? number
                                                                                  : number - 0.5);
    }

    double mode(int number, int64_t index) const
    {
        return std::cos(wavenumber(number) * points[index + 1] - (low == 0                      ? 1
                                                                  : low == PENNA_SIDE_DIRICHLET ? M_PI / 2
                                                                                                : 0));
    }
};

struct PoissonBox {
    Index dims;
    std::vector<BoxAxis> axes;
    penna_poisson_options options = sized<penna_poisson_options>();

    /** @p mix has a digit for each axis, in base 10: a pair of sides, and 5 more for nodes. */
    PoissonBox(Index given, int mix, int stretched = -1) : dims(given)
    {
        for (int axis = 0; axis < 3; axis++, mix /= 10) {
            dims[axis] = std::max<int64_t>(dims[axis], mix % 10 == 6 ? 2 : 1);
            axes.emplace_back(dims[axis], side_pairs[mix % 5], mix % 10 >= 5, 1 + 0.7 * axis,
                              axis == stretched ? 0.7 : 0);
            options.low[axis] = axes[axis].low;
            options.high[axis] = axes[axis].high;
            options.on_nodes[axis] = int(axes[axis].on_nodes);
            options.lengths[axis] = axis == stretched ? 0 : axes[axis].length;
        }
        if (stretched >= 0) {
            options.coordinates[stretched] = axes[stretched].coordinates.data();
            options.coordinate_counts[stretched] = static_cast<int64_t>(axes[stretched].coordinates.size());
        }
    }

    PoissonBox(const PoissonBox &) = delete;

    bool is_singular() const
    {
        return options.lambda == 0 && std::none_of(axes.begin(), axes.end(), [](const BoxAxis &axis) {
                   return axis.low == PENNA_SIDE_DIRICHLET || axis.high == PENNA_SIDE_DIRICHLET;
               });
    }

    double mean(const GlobalArray &array) const
    {
        double sum = 0;

        array.for_each([&](Index cell) {
            sum += array(cell) * axes[0].weight(cell[0]) * axes[1].weight(cell[1]) * axes[2].weight(cell[2]);
        });
        return sum;
    }

    /** The largest residual, over the largest sum of its terms' sizes. */
    double residual(const GlobalArray &u, const GlobalArray &f, double mean) const
    {
        GlobalArray residuals(dims);
        double scale = f.largest();

        u.for_each([&](Index cell) {
            double factors = options.lambda;

            residuals(cell) = -options.lambda * u(cell) - f(cell) + mean;
            for (int side = 0; side < 6; side++) {
                const BoxAxis &axis = axes[side / 2];
                const int64_t i = cell[side / 2];
                const auto [index, sign] = axis.image(i - 1 + side % 2 * 2);
                const double factor =
                    1 / (axis.points[i + side % 2 + 1] - axis.points[i + side % 2]) / axis.volumes[i];
                Index other = cell;

                other[side / 2] = index;
                residuals(cell) += factor * (sign * u(other) - u(cell));
                factors += 2 * factor;
            }
            scale = std::max(scale, factors * std::abs(u(cell)));
        });
        return residuals.largest() / scale;
    }

    /** A sum of two products of modes, and its right-hand side. */
    std::array<GlobalArray, 2> manufactured() const
    {
        std::array<GlobalArray, 2> made = {GlobalArray(dims), GlobalArray(dims)};

        for (const std::array<int, 3> numbers : {std::array{1, 2, 1}, std::array{2, 1, 2}}) {
            made[0].for_each([&](Index cell) {
                double value = 1;
                double factor = -options.lambda;

                for (int axis = 0; axis < 3; axis++) {
                    value *= axes[axis].mode(numbers[axis], cell[axis]);
                    factor -= std::pow(axes[axis].wavenumber(numbers[axis]), 2);
                }
                made[0](cell) += value;
                made[1](cell) += factor * value;
            });
        }
        return made;
    }
};

class Poisson : public Fixture
{
protected:
    static penna_plan *plan_for(const penna_layout *layout, penna_type type, penna_poisson_options options)
    {
        penna_plan *plan = nullptr;

        options.backend = GetParam().backend.c_str();
        OK(penna_plan_poisson(layout, type, &options, &plan));
        return plan;
    }

    GlobalArray solve(penna_plan *plan, const penna_layout *layout, bool is_float, const GlobalArray &f,
                      bool in_place = false, Kind kind = Kind::heap) const
    {
        const Bytes given = f.local(info_of(layout), is_float);
        const Array in(*this, kind, given.size());
        const Array out(*this, kind, given.size());
        GlobalArray u(f.dims);

        (in_place ? out : in).write(given);
        const std::array<void *, 2> arrays = {(in_place ? out : in).data(), out.data()};
        OK(penna_poisson(plan, 1, arrays.data(), &arrays[1], streams[0]));
        u.gather(out.read(), info_of(layout), is_float);
        EXPECT_TRUE(in_place || same_bytes(in.read(), given));
        return u;
    }

    void check_residual(int mix, Dice &dice) const
    {
        SCOPED_TRACE(testing::Message() << "mix " << mix);
        PoissonBox box(dice.dims(11), mix, dice.roll(-2, 2));
        const bool is_float = dice.one_in(4);
        const double rounding = is_float ? 0x1p-24 : 0x1p-53;
        penna_layout *layout = random_layout(*this, dice, box.dims, random_layout_options(dice, rank));

        box.options.lambda = dice.one_in(4) ? 3 : 0;
        box.options.recipe = int(dice.one_in(4));
        penna_plan *plan = plan_for(layout, is_float ? PENNA_F32 : PENNA_F64, box.options);
        for (int turn = 0; turn < 2; turn++) {
            GlobalArray f(dice, box.dims);
            double mean = NAN;

            f.values[0] = 4;
            const GlobalArray u = solve(plan, layout, is_float, f, dice.one_in(2), dice.kind());
            OK(penna_poisson_mean(plan, &mean));
            EXPECT_NEAR(mean, box.is_singular() ? box.mean(f) : 0, 20 * rounding);
            EXPECT_NEAR(box.is_singular() ? box.mean(u) : 0, 0, 50 * rounding * (1 + u.largest()));
            EXPECT_LE(box.residual(u, f, mean), 50 * rounding);
            box.options.lambda = box.options.lambda > 0 ? 0 : 0.5;
            OK(penna_poisson_set_lambda(plan, box.options.lambda));
        }
        OK(penna_plan_destroy(plan));
        OK(penna_layout_destroy(layout));
    }

    /** The largest, with any free constant taken out. */
    double error_of(const PoissonBox &box) const
    {
        penna_layout *layout = pencil(grid(box.dims, squarest()), PENNA_X, with_halo({1, 1, 1}));
        penna_plan *plan = plan_for(layout, PENNA_F64, box.options);
        const auto [known, f] = box.manufactured();
        const double constant = box.is_singular() ? box.mean(known) : 0;
        GlobalArray u = solve(plan, layout, false, f);

        for (size_t i = 0; i < u.values.size(); i++)
            u.values[i] -= known.values[i] - constant;
        OK(penna_plan_destroy(plan));
        return u.largest();
    }

    /** Against the potential of a Gaussian, over its largest value. */
    double open_error(Index dims, penna_type type, bool spectral) const
    {
        constexpr int open = PENNA_SIDE_OPEN;
        const penna_poisson_options options = {sizeof options,     nullptr, {open, open, open},
                                               {open, open, open}, {},      int(spectral),
                                               {2, 2.2, 2.1}};
        const penna_layout *layout =
            pencil(grid(dims, squarest()), spectral ? PENNA_X : PENNA_Z, with_halo({1, 0, 2}));
        const double width = 0.13;
        GlobalArray f(dims);
        GlobalArray known(dims);

        f.for_each([&](Index cell) {
            const auto x = [&](int axis) {
                return (double(cell[axis]) + 0.5) * options.lengths[axis] / double(dims[axis]) - 1.013;
            };
            const double r = std::hypot(x(0), x(1), x(2));

            f(cell) = std::exp(-r * r / (2 * width * width)) / std::pow(2 * M_PI * width * width, 1.5);
            known(cell) = -std::erf(r / (M_SQRT2 * width)) / (4 * M_PI * r);
        });
        GlobalArray u = solve(plan_for(layout, type, options), layout, type == PENNA_F32, f);
        for (size_t i = 0; i < u.values.size(); i++)
            u.values[i] -= known.values[i];
        return u.largest() / known.largest();
    }
};

/* With all its cases, on one backend, it has each of the thousand mixes once. */
LABELLED_TEST_P(Poisson, EveryMixOfSidesLeavesResidualsOfRounding, "random")
{
    for (int i = 0; i < case_count(is_pgas() && !on_gpu() && !crosses_network() ? 1000 : 30); i++) {
        Dice dice(i);

        check_residual(i * 613 % 1000, dice);
    }
}

TEST_P(Poisson, SingularProblemsLoseTheirMeansInEveryEngine)
{
    for (const auto &[name, value] :
         {std::pair("PENNA_HOST_COPY", "auto"), std::pair("PENNA_HOST_COPY", "reference"),
          std::pair("PENNA_FFT_KERNELS", "never")}) {
        const Setting setting(name, value);

        reopen();
        for (int i = 0; i < case_count(is_pgas() ? 40 : 5) && has_fft_library(); i++) {
            Dice dice(2000 + i);

            check_residual(dice.among({0, 1, 5, 6}) + 10 * dice.among({0, 1, 5, 6}) +
                               100 * dice.among({0, 1, 5, 6}),
                           dice);
        }
    }
}

TEST_P(Poisson, ManufacturedSolutionsConvergeAtTheirOrder)
{
    if (!is_pgas())
        GTEST_SKIP() << "one backend stands for all";
    for (const int mix : {100, 432, 987, 56, 615, 240}) {
        for (const int stretched : {-1, mix % 3}) {
            PoissonBox coarse({16, 18, 20}, mix, stretched);
            PoissonBox fine({32, 36, 40}, mix, stretched);

            coarse.options.lambda = fine.options.lambda = mix % 2;
            EXPECT_NEAR(std::log2(error_of(coarse) / error_of(fine)), 2, 0.2) << "mix " << mix;
            coarse.options.spectral = fine.options.spectral = 1;
            if (stretched < 0)
                EXPECT_LT(error_of(coarse), 1e-13) << "mix " << mix;
            else
                EXPECT_NEAR(std::log2(error_of(coarse) / error_of(fine)), 2, 0.2) << "mix " << mix;
        }
    }
}

TEST_P(Poisson, ASpectralPlanReportsTheMeanToo)
{
    for (const int mix : {0, 161}) {
        PoissonBox box({6, 5, 7}, mix);
        const penna_layout *layout = pencil(grid(box.dims, squarest()), PENNA_Y);
        Dice dice(mix);
        const GlobalArray f(dice, box.dims);
        double mean = 0;

        box.options.spectral = 1;
        penna_plan *plan = plan_for(layout, PENNA_F64, box.options);
        EXPECT_NEAR(box.mean(solve(plan, layout, false, f)), 0, 1e-16);
        OK(penna_poisson_set_lambda(plan, 1));
        OK(penna_poisson_mean(plan, &mean));
        EXPECT_NEAR(mean, box.mean(f), 1e-15);
        solve(plan, layout, false, f);
        OK(penna_poisson_mean(plan, &mean));
        EXPECT_EQ(mean, 0);
    }
}

LABELLED_TEST_P(Poisson, AGaussiansOpenPotentialIsTheExactOne, "large")
{
    if (!is_pgas())
        GTEST_SKIP() << "one backend stands for all";
    EXPECT_LT(open_error({40, 44, 42}, PENNA_F64, true), 1e-12);
    EXPECT_LT(open_error({40, 44, 42}, PENNA_F32, true), 2e-6);
    EXPECT_NEAR(
        std::log2(open_error({32, 48, 40}, PENNA_F64, false) / open_error({64, 96, 80}, PENNA_F64, false)), 2,
        0.2);
}

TEST_P(Poisson, SolvingAcrossRanksSendsFarLessThanTransposing)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank sends nothing";
    PoissonBox box({8, 2 * ranks, 64 * ranks}, 100, PENNA_Z);
    const penna_layout *layout = pencil(grid(box.dims, {1, ranks}), PENNA_X);
    const int64_t across = info_of(plan_for(layout, PENNA_F64, box.options)).sent_bytes;

    box.options.recipe = 1;
    EXPECT_GT(info_of(plan_for(layout, PENNA_F64, box.options)).sent_bytes, 25 * across);
}

TEST_P(Poisson, TheTunerTriesBothWays)
{
    PoissonBox box({8, 6, 4 * ranks}, 100, PENNA_Z);
    const penna_grid_options shape = {sizeof shape, {8, 6, 4 * ranks}, {1, ranks}};
    auto operation = sized<penna_operation>();
    const penna_workload workload = {sizeof workload, &shape, &operation, 1};
    auto options = sized<penna_tune_options>();
    auto choice = sized<penna_choice>();
    std::array<int, 2> tried{};
    Dice dice(0);

    operation.kind = PENNA_OPERATION_POISSON;
    operation.type = PENNA_F64;
    operation.poisson = &box.options;
    options.backends = GetParam().backend.c_str();
    options.exhaustive = options.trials = 1;
    options.data = tried.data();
    options.report = [](const penna_candidate *candidate, void *counts) {
        static_cast<int *>(counts)[candidate->recipe & 1] += int(candidate->outcome == PENNA_CANDIDATE_TIMED);
    };
    OK(penna_tune(context, &workload, &options, &choice));
    EXPECT_GT(tried[0], 0);
    EXPECT_EQ(tried[1] > 0, ranks > 1);

    const penna_layout *layout = pencil(grid(box.dims, {1, ranks}), PENNA_X);
    const GlobalArray f(dice, box.dims);
    box.options.recipe = choice.recipes[0];
    penna_plan *plan = plan_for(layout, PENNA_F64, box.options);
    options.report = nullptr;
    OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, nullptr));
    EXPECT_LE(box.residual(solve(plan, layout, false, f), f, box.mean(f)), 1e-14);
}

LABELLED_TEST_P(Poisson, WrongOptionsAreNamedOnEveryRank, "misuse")
{
    const PoissonBox box({4, 4, 2 * ranks}, 100, PENNA_Z);
    const penna_layout *layout = pencil(grid(box.dims, {1, ranks}), PENNA_X);
    std::vector<double> falling = box.axes[2].coordinates;
    const auto make = [&](auto spoil) {
        penna_poisson_options options = box.options;
        penna_plan *plan = nullptr;

        if (rank == ranks - 1)
            spoil(options);
        return penna_plan_poisson(layout, PENNA_F64, &options, &plan);
    };
    penna_plan *plan = nullptr;

    const double rising[] = {0, 1, 2, 3, 4};
    penna_poisson_options oblong = {sizeof oblong};

    std::fill_n(oblong.low, 3, PENNA_SIDE_OPEN);
    std::fill_n(oblong.high, 3, PENNA_SIDE_OPEN);
    oblong.spectral = 1;
    oblong.lengths[0] = 8;
    falling.back() = 0;
    EXPECT_ALL_FAIL(penna_plan_poisson(layout, PENNA_C64, nullptr, &plan), PENNA_INVALID_ARGUMENT,
                    "PENNA_F32 or PENNA_F64");
    EXPECT_ALL_FAIL(make([](auto &o) { o.low[0] = 9; }), PENNA_INVALID_ARGUMENT, "low[0] is 9");
    EXPECT_ALL_FAIL(make([](auto &o) { o.high[1] = PENNA_SIDE_NEUMANN; }), PENNA_INVALID_ARGUMENT,
                    "just one of low[1] and high[1]");
    EXPECT_ALL_FAIL(make([](auto &o) { o.high[2] = PENNA_SIDE_OPEN; }), PENNA_UNSUPPORTED, "all six");
    EXPECT_ALL_FAIL(make([](auto &o) { o.lambda = -1; }), PENNA_INVALID_ARGUMENT, "lambda is -1");
    EXPECT_ALL_FAIL(make([](auto &o) { o.lengths[0] = NAN; }), PENNA_INVALID_ARGUMENT, "lengths[0] is");
    EXPECT_ALL_FAIL(make([&](auto &o) { o.coordinates[0] = rising, o.coordinate_counts[0] = 5; }),
                    PENNA_UNSUPPORTED, "x and z both have coordinates");
    EXPECT_ALL_FAIL(make([](auto &o) { o.coordinates[2] = nullptr; }), PENNA_INVALID_ARGUMENT,
                    "there are 0 coordinates");
    EXPECT_ALL_FAIL(penna_plan_poisson(layout, PENNA_F64, &oblong, &plan), PENNA_UNSUPPORTED, "cubes");
    EXPECT_ALL_FAIL(make([](auto &o) { o.coordinate_counts[2]--; }), PENNA_INVALID_ARGUMENT,
                    "coordinates, and z needs");
    EXPECT_ALL_FAIL(make([&](auto &o) { o.coordinates[2] = falling.data(); }), PENNA_INVALID_ARGUMENT,
                    "must be finite, and rise");
    plan = plan_for(layout, PENNA_F64, box.options);
    EXPECT_ALL_FAIL(penna_poisson_set_lambda(plan, NAN), PENNA_INVALID_ARGUMENT, "lambda is");
    EXPECT_ALL_FAIL(penna_tridiagonal_factorise(plan, nullptr), PENNA_INVALID_ARGUMENT,
                    "plan is for Poisson's equation");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(make([](auto &o) { o.on_nodes[0] = 1; }), PENNA_MISMATCH, "on nodes");
        EXPECT_ALL_FAIL(penna_poisson_set_lambda(plan, rank), PENNA_MISMATCH, "lambda is 1");
    }
}

LABELLED_TEST_P(Poisson, AnyAllocationMayFailOnOneRank, "leak-check")
{
    if (on_gpu() || !is_pgas() || ranks > 2)
        GTEST_SKIP() << "it takes long, so the host's pgas on up to two ranks stands for all";
    PoissonBox box({4, 3, 4}, 100);
    const penna_layout *layout = pencil(grid(box.dims, {1, ranks}), PENNA_X);

    box.options.backend = "pgas";
    for (const int side : {PENNA_SIDE_NEUMANN, PENNA_SIDE_OPEN}) {
        const int64_t before = context_info().heap_used;
        int successes = 0;

        std::fill_n(box.options.low, 3, side);
        std::fill_n(box.options.high, 3, side);
        for (int failed = 1; failed != 0; successes += crosses_network() ? 7 : 1) {
            penna_plan *plan = nullptr;
            penna_status status = PENNA_OK;

            if (rank == ranks - 1)
                fail_allocation_after(successes);
            warnings_of([&] { status = penna_plan_poisson(layout, PENNA_F64, &box.options, &plan); });
            failed = int(allocation_failed());
            MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
            if (plan == nullptr) {
                EXPECT_ALL_FAIL(status, PENNA_NO_MEMORY, "out of host memory") << "after " << successes;
            }
            OK(penna_plan_destroy(plan));
        }
        EXPECT_GT(successes, 20);
        EXPECT_EQ(context_info().heap_used, before);
    }
}

LABEL_SUITE(Poisson, "internode");
ON_EVERY_BACKEND(Poisson);

} // namespace
