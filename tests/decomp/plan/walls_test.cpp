/* Halo updates with walls, against filling a whole array's halo axis by axis. */
#include "tests/support/global_array.h"

#include <optional>

namespace
{

class Walls : public Fixture
{
protected:
    /** The value that a cell gets from the walls of the axes up to @p axis, if it gets any. */
    // NOLINTNEXTLINE(misc-no-recursion): once for each axis
    static std::optional<double> expected_at(const GlobalArray &whole, const penna_halo_options &options,
                                             const penna_wall walls[], Index cell, int part,
                                             int axis = 2) // NOLINT(misc-no-recursion)
    {
        if (axis < 0)
            return whole(cell, part);
        const int64_t length = whole.dims[axis];
        const int64_t index = cell[axis];
        const penna_wall &wall = walls[2 * axis + int(index >= 0)];
        const int64_t twice_beyond = std::array{1, 0, 2}[wall.place]; // the end cell, where the wall is

        if (options.periodic[axis] != 0 || (index >= 0 && index < length)) {
            cell[axis] = (index % length + length) % length;
            return expected_at(whole, options, walls, cell, part, axis - 1);
        }
        cell[axis] = (index < 0 ? -twice_beyond : 2 * (length - 1) + twice_beyond) - index;
        const int64_t distance = std::abs(cell[axis] - index);
        cell[axis] = std::clamp<int64_t>(cell[axis], 0, length - 1);
        const std::optional<double> image = expected_at(whole, options, walls, cell, part, axis - 1);
        if (wall.kind == PENNA_SIDE_DEFAULT || !image)
            return std::nullopt;
        if (wall.kind == PENNA_SIDE_DIRICHLET)
            return distance == 0 ? wall.value : 2 * wall.value - *image;
        return *image + double(distance) * wall.value;
    }

    static std::vector<penna_wall> random_walls(Dice &dice, const penna_halo_options &options)
    {
        std::vector<penna_wall> walls(6 * options.fields);

        for (size_t i = 0; i < walls.size(); i++) {
            walls[i].kind = options.periodic[i % 6 / 2] != 0 ? 0 : dice.among({0, 1, 1, 2, 2, 3});
            walls[i].place = dice.roll(0, walls[i].kind == PENNA_SIDE_DIRICHLET ? 2 : 1);
            walls[i].value = walls[i].kind == PENNA_SIDE_MIRROR ? 0 : dice.roll(-8, 8) / 4.0;
        }
        return walls;
    }

    /** Returns whether the plan could be made: a thin rank may lack the images. */
    template <typename Real>
    bool check(Dice &dice) const
    {
        const Index dims = dice.dims(12);
        const penna_layout *layout = random_layout(*this, dice, dims, random_layout_options(dice, rank, 3));
        const penna_layout_info info = info_of(layout);
        penna_halo_options options = halo_options(dice.roll(1, 3));
        penna_plan *plan = nullptr;

        for (int32_t &periodic : options.periodic)
            periodic = int(dice.one_in(3));
        options.stencil = dice.one_in(3) ? PENNA_HALO_STAR : PENNA_HALO_BOX;
        options.sides = dice.one_in(4) ? dice.roll(1, 63) : 0;
        options.components = dice.roll(1, 2);
        const std::vector<penna_wall> walls = random_walls(dice, options);
        options.walls = walls.data();
        const penna_status status =
            penna_plan_halo(layout, sizeof(Real) == 4 ? PENNA_F32 : PENNA_F64, &options, &plan);
        if (status != PENNA_OK) {
            EXPECT_ALL_FAIL(status, PENNA_INVALID_ARGUMENT, "its halo mirrors");
            return false;
        }

        penna_halo_options everywhere = options;
        std::vector<Array> arrays;
        std::vector<Bytes> expected;
        std::fill_n(everywhere.periodic, 3, 1);
        for (int field = 0; field < options.fields; field++) {
            GlobalArray whole(dims, options.components);

            std::generate(whole.values.begin(), whole.values.end(), [&] { return dice.roll(1, 999); });
            std::vector<Real> values = numbers_of<Real>(whole.local(info, sizeof(Real) == 4));
            arrays.emplace_back(*this, dice.kind(), values.size() * sizeof(Real)).write(bytes_of(values));
            for_each_ghost(info, everywhere, [&](Index /*wrapped*/, size_t at) {
                Index cell{};

                for (int axis = 0; axis < 3; axis++)
                    cell[axis] = int64_t(at) / info.stride[axis] % info.shape[axis] - info.halo_low[axis] +
                                 info.start[axis];
                for (int part = 0; part < options.components; part++)
                    if (const auto value = expected_at(whole, options, &walls[6 * field], cell, part))
                        values[at * options.components + part] = Real(*value + 0.0);
            });
            expected.push_back(bytes_of(values));
        }

        const bool starts = dice.one_in(2);
        OK((starts ? penna_halo_start : penna_halo)(plan, options.fields, pointers(arrays).data(),
                                                    streams[0]));
        if (starts)
            OK(penna_halo_finish(plan, streams[0]));
        for (int field = 0; field < options.fields; field++)
            EXPECT_EQ(numbers_of<Real>(arrays[field].read()), numbers_of<Real>(expected[field]));
        OK(penna_plan_destroy(plan));
        return true;
    }

    void check_random_cases(int first_seed, int count) const
    {
        for (int seed = first_seed, checked = 0; checked < count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);

            checked += int(seed % 2 == 0 ? check<double>(dice) : check<float>(dice));
            ASSERT_LT(seed - first_seed, 20 * count);
        }
    }
};

LABELLED_TEST_P(Walls, RandomOnesFillEdgesAndCornersToo, "random")
{
    check_random_cases(0, case_count(is_pgas() ? 100 : 15));
}

TEST_P(Walls, TheGpusArithmeticGivesTheSameOnTheHost)
{
    if (on_gpu() || !is_pgas())
        GTEST_SKIP() << "on a GPU the other cases run the kernels themselves, and one backend stands for all";
    const Setting engine("PENNA_HOST_COPY", "reference");

    reopen();
    check_random_cases(1000, case_count(40));
}

LABELLED_TEST_P(Walls, WrongOnesAreNamedOnEveryRank, "misuse")
{
    const penna_layout *layout = pencil(grid({2, 4, 2 * ranks}, {1, ranks}), PENNA_X, with_halo({2, 1, 1}));
    penna_plan *plan = nullptr;
    const auto make = [&](penna_type type, int side, penna_wall wall) {
        std::array<penna_wall, 6> walls{};
        penna_halo_options options = halo_options();

        options.periodic[PENNA_X] = options.periodic[PENNA_Z] = 0;
        options.walls = walls.data();
        walls[side] = wall;
        return penna_plan_halo(layout, type, &options, &plan);
    };

    EXPECT_ALL_FAIL(make(PENNA_I32, 0, {}), PENNA_INVALID_ARGUMENT, "neither PENNA_F32 nor");
    EXPECT_ALL_FAIL(make(PENNA_F64, 3, {PENNA_SIDE_MIRROR}), PENNA_INVALID_ARGUMENT,
                    "arrays[0] at y high: that axis is periodic");
    EXPECT_ALL_FAIL(make(PENNA_F64, 4, {PENNA_SIDE_OPEN}), PENNA_INVALID_ARGUMENT, "kind is 4");
    EXPECT_ALL_FAIL(make(PENNA_F64, 4, {PENNA_SIDE_NEUMANN, PENNA_WALL_ON_HALO}), PENNA_INVALID_ARGUMENT,
                    "only a Dirichlet wall");
    EXPECT_ALL_FAIL(make(PENNA_F64, 4, {PENNA_SIDE_MIRROR, 0, 1}), PENNA_INVALID_ARGUMENT, "0 at a mirror");
    EXPECT_ALL_FAIL(make(PENNA_F64, 0, {PENNA_SIDE_MIRROR, PENNA_WALL_ON_END}), PENNA_INVALID_ARGUMENT,
                    "its halo mirrors 3 cells");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(make(PENNA_F64, 4, {PENNA_SIDE_DIRICHLET, 0, double(rank)}), PENNA_MISMATCH, "walls");
    }
    OK(make(PENNA_F64, 0, {PENNA_SIDE_MIRROR}));
    EXPECT_FAILS(penna_halo_accumulate(plan, 1, nullptr, nullptr), PENNA_INVALID_ARGUMENT,
                 "the plan has walls");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT,
                    "the plan has walls");
}

ON_EVERY_BACKEND(Walls);

} // namespace
