/* Tridiagonal plans, by the residuals of their solutions. */
#include "tests/support/global_array.h"

namespace
{

/** The coefficients of every cell, and the ways in which they are given. */
struct Systems {
    int axis;
    bool cyclic;
    std::array<bool, 3> in_full{};
    bool shifted = false;
    std::array<std::vector<double>, 3> shared;
    std::array<GlobalArray, 3> full;
    GlobalArray shifts; // at row 0

    /** Rows are barely dominant, so that a value is felt all along its line. */
    Systems(Dice &dice, Index dims, int axis)
        : axis(axis), cyclic(dice.one_in(2)), full{GlobalArray(dice, dims), GlobalArray(dice, dims),
                                                   GlobalArray(dice, dims)},
          shifts(dice, dims)
    {
        shifted = dice.one_in(2);
        for (int i = 0; i < 3; i++) {
            const auto make = [&](double &value) {
                value = float(i == 1 ? -2.25 + 0.02 * value : 1 + 0.1 * value);
            };

            in_full[i] = dice.one_in(4);
            for (int64_t row = 0; row < dims[axis]; row++)
                make(shared[i].emplace_back(dice.real()));
            std::for_each(full[i].values.begin(), full[i].values.end(), make);
        }
        for (double &shift : shifts.values)
            shift = shifted ? -std::abs(shift) : 0;
    }

    double at(int which, Index cell) const
    {
        const double given = in_full[which] ? full[which](cell) : shared[which][cell[axis]];

        cell[axis] = 0;
        return which == 1 ? given + shifts(cell) : given;
    }

    GlobalArray residual(const GlobalArray &u, GlobalArray f) const
    {
        const int64_t length = u.dims[axis];

        u.for_each([&](Index cell) {
            for (int which = 0; which < 3; which++) {
                Index other = cell;

                other[axis] = (cell[axis] + which - 1 + length) % length;
                for (int part = 0; part < u.parts && (cyclic || other[axis] == cell[axis] + which - 1);
                     part++)
                    f(cell, part) -= at(which, cell) * u(other, part);
            }
        });
        return f;
    }
};

class Tridiagonal : public Fixture
{
protected:
    static penna_plan *plan_for(const penna_layout *layout, penna_type type, int axis, bool cyclic,
                                int fields = 1)
    {
        const penna_tridiagonal_options options = {sizeof options, GetParam().backend.c_str(), fields,
                                                   int(cyclic)};
        penna_plan *plan = nullptr;

        OK(penna_plan_tridiagonal(layout, type, axis, &options, &plan));
        return plan;
    }

    penna_status factorise(penna_plan *plan, const penna_layout_info &info, bool is_float,
                           const Systems &systems) const
    {
        std::vector<Array> arrays;
        std::vector<double> shifts;
        std::array<const double *, 3> shared{};
        std::array<const void *, 3> full{};
        std::vector<std::pair<size_t, double>> first_cells;

        for (int i = 0; i < 3; i++) {
            const Bytes values = systems.full[i].local(info, is_float);

            arrays.emplace_back(*this, Kind::plain, values.size()).write(values);
            shared[i] = systems.in_full[i] ? nullptr : systems.shared[i].data();
            full[i] = systems.in_full[i] ? arrays.back().data() : nullptr;
        }
        for_each_cell(info, [&](Index cell, size_t at) {
            if (std::exchange(cell[systems.axis], 0) == info.start[systems.axis])
                first_cells.emplace_back(at, systems.shifts(cell));
        });
        std::sort(first_cells.begin(), first_cells.end());
        shifts.reserve(first_cells.size());
        for (const auto &[at, shift] : first_cells)
            shifts.push_back(shift);

        const penna_coefficients coefficients = {sizeof coefficients,
                                                 shared[0],
                                                 shared[1],
                                                 shared[2],
                                                 full[0],
                                                 full[1],
                                                 full[2],
                                                 systems.shifted ? shifts.data() : nullptr};
        return penna_tridiagonal_factorise(plan, &coefficients);
    }

    void expect_solved(penna_plan *plan, const penna_layout_info &info, penna_type type,
                       const Systems &systems, Dice &dice, int fields = 1) const
    {
        const bool is_float = type == PENNA_F32 || type == PENNA_C64;
        std::vector<GlobalArray> given;
        std::vector<Array> arrays;

        for (int field = 0; field < fields; field++) {
            const Bytes values =
                given.emplace_back(dice, systems.shifts.dims, type < PENNA_F64 ? 2 : 1).local(info, is_float);

            arrays.emplace_back(*this, dice.kind(), values.size()).write(values);
        }
        OK(penna_tridiagonal(plan, fields, pointers(arrays).data(), streams[0]));
        for (int field = 0; field < fields; field++) {
            GlobalArray u = given[field];

            u.gather(arrays[field].read(), info, is_float);
            EXPECT_LE(systems.residual(u, given[field]).largest(),
                      30 * (is_float ? 0x1p-24 : 0x1p-53) * u.largest());
        }
    }

    void check_random_cases(int first_seed, int count, int longest) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const Index dims = dice.dims(longest);
            const penna_type type = -dice.roll(1, 4);
            const int fields = dice.roll(1, 3);
            penna_layout *layout = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            Systems systems(dice, dims, dice.roll(0, 2));
            penna_plan *plan = plan_for(layout, type, systems.axis, systems.cyclic, fields);

            for (int turn = 0; turn < 2; turn++) {
                OK(factorise(plan, info_of(layout), type == PENNA_F32 || type == PENNA_C64, systems));
                expect_solved(plan, info_of(layout), type, systems, dice, dice.roll(1, fields));
                systems.in_full[dice.roll(0, 2)] ^= true;
            }
            OK(penna_plan_destroy(plan));
            OK(penna_layout_destroy(layout));
        }
    }

    void check_wide_and_long() const
    {
        Dice dice(1);

        for (const Index dims : {Index{600, 5, 40}, Index{3, 4, 5000}}) {
            const penna_layout *layout = pencil(grid(dims, {1, ranks}), PENNA_X);
            const Systems systems(dice, dims, PENNA_Z);
            penna_plan *plan = plan_for(layout, PENNA_C128, PENNA_Z, systems.cyclic);

            OK(factorise(plan, info_of(layout), false, systems));
            expect_solved(plan, info_of(layout), PENNA_C128, systems, dice);
        }
    }

    /** Second differences with Neumann ends, or cyclic ones, have the constants as their null space. */
    static Systems singular(Dice &dice, Index dims, bool cyclic)
    {
        Systems systems(dice, dims, PENNA_Z);
        std::vector<double> &lower = systems.shared[0];
        std::vector<double> &upper = systems.shared[2];

        systems.cyclic = cyclic;
        systems.in_full = {};
        systems.shifted = true;
        for (int64_t row = 0; row < dims[2]; row++)
            systems.shared[1][row] =
                -(cyclic || row > 0 ? lower[row] : 0) - (cyclic || row + 1 < dims[2] ? upper[row] : 0);
        std::fill(systems.shifts.values.begin(), systems.shifts.values.end(), -1e-7);
        systems.shifts({2, 1, 0}) = 0;
        return systems;
    }
};

LABELLED_TEST_P(Tridiagonal, RandomLayoutsAndCoefficientsLeaveResidualsOfRounding, "random")
{
    check_random_cases(0, case_count(is_pgas() ? 100 : 25), 14);
}

TEST_P(Tridiagonal, TheGpusArithmeticGivesTheSameOnTheHost)
{
    if (on_gpu() || !is_pgas())
        GTEST_SKIP() << "on a GPU the other cases run the kernels themselves, and one backend stands for all";
    const Setting engine("PENNA_HOST_COPY", "reference");

    reopen();
    check_random_cases(1000, case_count(40), 24);
    check_wide_and_long();
}

LABELLED_TEST_P(Tridiagonal, WideAndLongArraysAreSharedAmongThreads, "large")
{
    const Setting threads("PENNA_THREADS", "3");

    reopen();
    check_wide_and_long();
}

TEST_P(Tridiagonal, OnlyAFewNumbersOfEachLineTravel)
{
    for (const int64_t length : {ranks, 100 * ranks}) {
        const penna_plan *plan =
            plan_for(pencil(grid({4, ranks, length}, {1, ranks}), PENNA_X), PENNA_F64, PENNA_Z, false);

        EXPECT_EQ(info_of(plan).sent_bytes, 4 * (ranks - 1) * 4 * 8);
    }
}

LABELLED_TEST_P(Tridiagonal, AZeroPivotIsAnErrorOnEveryRankAndTheOldFactorsStay, "misuse")
{
    const Index dims = {3, 2, 5 * ranks + 1};
    const penna_layout *layout = pencil(grid(dims, {1, ranks}), PENNA_X);
    const penna_layout_info info = info_of(layout);
    Dice dice(3);

    for (const bool cyclic : {false, true}) {
        penna_plan *plan = plan_for(layout, PENNA_F64, PENNA_Z, cyclic);
        Systems good = singular(dice, dims, cyclic);

        EXPECT_ALL_FAIL(factorise(plan, info, false, good), PENNA_INVALID_ARGUMENT, "x[2], y[1]");
        good.shifts({2, 1, 0}) = -1e-7;
        OK(factorise(plan, info, false, good));

        Systems bad = good;
        bad.shifted = false;
        bad.shared[1][0] = 0;
        EXPECT_ALL_FAIL(factorise(plan, info, false, bad), PENNA_INVALID_ARGUMENT,
                        "the pivot is zero at cell x[0], y[0], z[0]");
        bad = good;
        bad.shared[0].back() = NAN;
        EXPECT_ALL_FAIL(factorise(plan, info, false, bad), PENNA_INVALID_ARGUMENT,
                        "a coefficient is not finite");
        expect_solved(plan, info, PENNA_F64, good, dice);
    }
}

LABELLED_TEST_P(Tridiagonal, AStretchedNeumannLaplacianIsSingularInBothPrecisions, "misuse")
{
    constexpr int64_t n = 64;
    const penna_layout *layout = pencil(grid({1, 1, n}, {1, ranks}), PENNA_X);
    const penna_layout_info info = info_of(layout);

    for (const int variant : {0, 1, 2, 3}) {
        const bool cyclic = variant % 2 == 1;
        const auto width = [&](int64_t i) { return std::pow(variant < 2 ? 1.13 : 0.89, (i + n) % n); };
        const auto conductance = [&](int64_t i) {
            return !cyclic && i % n == 0 ? 0 : 2 / (width(i - 1) + width(i));
        };
        std::vector<double> rows[3];

        for (int64_t i = 0; i < n; i++) {
            rows[0].push_back(conductance(i) / width(i));
            rows[2].push_back(conductance(i + 1) / width(i));
            rows[1].push_back(-rows[0][i] - rows[2][i]);
        }
        penna_coefficients given = {sizeof given, rows[0].data(), rows[1].data(), rows[2].data()};
        EXPECT_ALL_FAIL(penna_tridiagonal_factorise(plan_for(layout, PENNA_F64, PENNA_Z, cyclic), &given),
                        PENNA_INVALID_ARGUMENT, "the pivot is zero");
        if (on_gpu())
            continue;

        const auto own = rows[1].begin() + info.start[2];
        const std::vector<float> diagonal(own, own + info.extent[2]);
        given.diagonal = nullptr;
        given.diagonal_array = diagonal.data();
        EXPECT_ALL_FAIL(penna_tridiagonal_factorise(plan_for(layout, PENNA_F32, PENNA_Z, cyclic), &given),
                        PENNA_INVALID_ARGUMENT, "the pivot is zero");
    }
}

LABELLED_TEST_P(Tridiagonal, WrongArgumentsAreNamedOnEveryRank, "misuse")
{
    const Index dims = {3, 2, 2 * ranks};
    const penna_layout *layout = pencil(grid(dims, {1, ranks}), PENNA_X);
    const auto none = sized<penna_coefficients>();
    const Array array(*this, Kind::heap, 96);
    void *const data = array.data();
    auto tuning = sized<penna_tune_options>();
    penna_plan *plan = nullptr;
    Dice dice(4);

    EXPECT_ALL_FAIL(penna_plan_tridiagonal(layout, PENNA_I32, PENNA_Z, nullptr, &plan),
                    PENNA_INVALID_ARGUMENT, "type is -5");
    EXPECT_ALL_FAIL(penna_plan_tridiagonal(layout, PENNA_F32, 3, nullptr, &plan), PENNA_INVALID_ARGUMENT,
                    "axis is 3");
    const Systems systems(dice, dims, PENNA_Z);
    plan = plan_for(layout, PENNA_F64, PENNA_Z, systems.cyclic);
    EXPECT_ALL_FAIL(penna_tridiagonal_factorise(plan, &none), PENNA_INVALID_ARGUMENT,
                    "just one of lower and lower_array");
    EXPECT_FAILS(penna_tridiagonal(plan, 1, &data, streams[0]), PENNA_INVALID_ARGUMENT, "no coefficients");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                    "no coefficients");
    tuning.backends = GetParam().backend.c_str();
    tuning.trials = 1;
    OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &tuning, nullptr));
    OK(factorise(plan, info_of(layout), false, systems));

    penna_tridiagonal(plan, rank == 0 ? 2 : 1, &data, streams[0]);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, "fields is 2");
    EXPECT_TRUE(same_bytes(array.read(), Bytes(96, poison)));
    expect_solved(plan, info_of(layout), PENNA_F64, systems, dice);
}

LABEL_SUITE(Tridiagonal, "internode");
ON_EVERY_BACKEND(Tridiagonal);

} // namespace
