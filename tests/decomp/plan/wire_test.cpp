/* The narrow wire: doubles that go to other ranks as floats. */
#include "tests/support/doubles.h"
#include "tests/support/operations.h"

namespace
{

PENNA_POINTWISE(unchanged_point, PENNA_C128, 1, 1, out[0] = in[0];)

class Wire : public Operations
{
protected:
    /** The cells of one field: the layout that they start in, and the doubles in each. */
    struct Cells {
        const penna_layout *source;
        size_t parts;
        int seed;
    };

    template <typename Options>
    static Options narrow(Options options)
    {
        options.wire = PENNA_F32;
        return options;
    }

    static size_t parts_of(penna_type type) { return penna_type_size(type) / sizeof(double); }

    static size_t index_of(const penna_layout_info &info, Index cell)
    {
        return size_t(cell[0] + info.dims[0] * (cell[1] + info.dims[1] * cell[2]));
    }

    /** What this rank should hold of a @p number that was, or is bound to be, in that @p cell. */
    double delivered(double number, const penna_layout *layout, Index cell) const
    {
        int owner = 0;

        OK(penna_layout_owner(layout, cell.data(), &owner));
        return owner == rank ? number : double(float(number));
    }

    void put(Bytes &array, const penna_layout_info &info, const Cells &cells, Index cell, size_t at) const
    {
        for (size_t part = 0; part < cells.parts; part++) {
            const uint64_t key = 2 * index_of(info, cell) + part + (uint64_t(cells.seed) << 40);
            const double number = delivered(rough_double(key), cells.source, cell);

            std::memcpy(&array.at((at * cells.parts + part) * sizeof number), &number, sizeof number);
        }
    }

    /** Writes the interior of @p array, which is poison if it is not given. */
    Bytes interior(const penna_layout *layout, const Cells &cells, Bytes array = {}) const
    {
        const penna_layout_info info = info_of(layout);

        array.resize(std::max(array.size(), size_t(info.count) * cells.parts * sizeof(double)), poison);
        for_each_cell(info, [&](Index cell, size_t at) { put(array, info, cells, cell, at); });
        return array;
    }

    void check_transpose(penna_plan *plan, const penna_layout *from, const penna_layout *to, penna_type type,
                         Way way, bool overlapped = false) const
    {
        const size_t before = size_t(info_of(from).count) * penna_type_size(type);
        const size_t after = size_t(info_of(to).count) * penna_type_size(type);
        std::vector<Array> in;
        std::vector<Array> out;

        for (int field = 0; field < way.fields; field++) {
            in.emplace_back(*this, way.kind, std::max(before, way.in_place ? after : 0), way.misalignment);
            in.back().write(interior(from, {from, parts_of(type), field}));
            if (!way.in_place)
                out.emplace_back(*this, way.kind, after, way.misalignment);
        }
        const std::vector<Array> &results = way.in_place ? in : out;
        OK((overlapped ? penna_transpose_start : penna_transpose)(plan, way.fields, pointers(in).data(),
                                                                  pointers(results).data(), streams[0]));
        if (overlapped)
            OK(penna_transpose_finish(plan, streams[0]));
        for (int field = 0; field < way.fields; field++) {
            const Cells cells = {from, parts_of(type), field};
            const Bytes found = results[field].read();

            EXPECT_TRUE(same_numbers<double>(found, interior(to, cells, way.in_place ? found : Bytes())));
            if (!way.in_place) {
                EXPECT_TRUE(same_bytes(in[field].read(), interior(from, cells))) << "the input";
            }
        }
    }

    void check_random_transposes(int first_seed, int count) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const Index dims = dice.dims(28);
            const auto type = dice.among<penna_type>({PENNA_F64, PENNA_C128});
            penna_layout *from = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            penna_layout *to = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            const int fields = dice.roll(1, 3);
            const bool in_place = dice.one_in(3);
            penna_plan *plan = transpose(from, to, type, narrow(plan_options(fields, in_place)));

            for (int call = 0; call < 2; call++) {
                const Way way = {dice.roll(1, fields), in_place && !dice.one_in(4), dice.kind(),
                                 dice.among<size_t>({0, 0, 0, 0, 8, 4, 1})};

                check_transpose(plan, from, to, type, way, call == 1);
            }
            OK(penna_plan_destroy(plan));
            OK(penna_layout_destroy(from));
            OK(penna_layout_destroy(to));
        }
    }

    void check_update(penna_plan *plan, const penna_layout *layout, penna_type type,
                      const penna_halo_options &options, Kind kind) const
    {
        const penna_layout_info info = info_of(layout);
        std::vector<Array> arrays;

        for (int field = 0; field < options.fields; field++)
            arrays.emplace_back(*this, kind, size_t(info.count) * penna_type_size(type))
                .write(interior(layout, {layout, parts_of(type), field}));
        OK(penna_halo(plan, options.fields, pointers(arrays).data(), streams[0]));
        for (int field = 0; field < options.fields; field++) {
            const Cells cells = {layout, parts_of(type), field};
            Bytes expected = interior(layout, cells);

            for_each_ghost(info, options,
                           [&](Index cell, size_t at) { put(expected, info, cells, cell, at); });
            EXPECT_TRUE(same_numbers<double>(arrays[field].read(), expected));
        }
    }

    /** The numbers have digits that a float drops, and yet add exactly in any order. */
    void check_accumulation(penna_plan *plan, const penna_layout *layout, penna_type type,
                            const penna_halo_options &options, Kind kind) const
    {
        const penna_layout_info info = info_of(layout);
        const size_t parts = parts_of(type);
        std::vector<Array> arrays;
        std::vector<Bytes> expected;
        Dice own(rank);

        for (int field = 0; field < options.fields; field++) {
            std::vector<double> values(info.count * parts);
            std::vector<double> gains(cells_in(info.dims) * parts);

            for (double &value : values)
                value = 1 + own.roll(1, 1 << 30) * 0x1p-30;
            arrays.emplace_back(*this, kind, values.size() * sizeof(double)).write(bytes_from(values));
            for_each_ghost(info, options, [&](Index cell, size_t at) {
                for (size_t part = 0; part < parts; part++)
                    gains[index_of(info, cell) * parts + part] +=
                        delivered(std::exchange(values[at * parts + part], 0), layout, cell);
            });
            MPI_Allreduce(MPI_IN_PLACE, gains.data(), int(gains.size()), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
            for_each_cell(info, [&](Index cell, size_t at) {
                for (size_t part = 0; part < parts; part++)
                    values[at * parts + part] += gains[index_of(info, cell) * parts + part];
            });
            expected.push_back(bytes_from(values));
        }
        OK(penna_halo_accumulate(plan, options.fields, pointers(arrays).data(), streams[0]));
        for (int field = 0; field < options.fields; field++)
            EXPECT_TRUE(same_bytes(arrays[field].read(), expected[field]));
    }

    using Call = std::function<penna_status(penna_plan *, void *const[], void *const[])>;

    /** Collective. The 2-norm of the difference between two plans' results, over that of the first's. */
    double distance(const std::array<penna_plan *, 2> &plans, const Call &call, const Side &from,
                    const Side &to) const
    {
        const Array in(*this, Kind::heap, from.bytes());
        const Array out(*this, Kind::heap, to.bytes());
        void *const data[] = {in.data(), out.data()};
        std::array<Bytes, 2> results;
        std::array<double, 2> squares = {};

        in.write(from.encode(random_global(dims_of(from.info), from.real, 1), 1.0L / 3));
        for (const int i : {0, 1}) {
            OK(call(plans[i], &data[0], &data[1]));
            results[i] = out.read();
        }
        for_each_cell(to.info, [&](Index, size_t at) {
            squares[0] += double(std::norm(to.decode(results[0], at)));
            squares[1] += double(std::norm(to.decode(results[1], at) - to.decode(results[0], at)));
        });
        MPI_Allreduce(MPI_IN_PLACE, squares.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        return std::sqrt(squares[1] / squares[0]);
    }

    /** The second plan has the narrow wire, whose error must show, and keep to what penna.h states. */
    void expect_the_stated_error(const std::array<penna_plan *, 2> &plans, const Call &call, const Side &from,
                                 const Side &to) const
    {
        const double error = distance(plans, call, from, to);

        EXPECT_EQ(2 * info_of(plans[1]).sent_bytes, info_of(plans[0]).sent_bytes);
        EXPECT_LE(error, ranks > 1 ? info_of(plans[1]).exchanges * 0x1p-24 : 0);
        EXPECT_GE(error, ranks > 1 ? 0x1p-28 : 0);
    }
};

TEST_P(Wire, RandomTransposesRoundJustTheCellsThatChangeRank)
{
    check_random_transposes(0, case_count(on_gpu() ? 15 : 40));
}

TEST_P(Wire, TransposesInManyRounds)
{
    const Setting ring("PENNA_RING_SIZE", "3k");

    reopen();
    check_random_transposes(1000, case_count(on_gpu() ? 5 : 15));
}

/* Its message is padded to the size that it has in the array, so MPI could send it from there. */
TEST_P(Wire, ALoneCellIsRoundedToo)
{
    penna_grid *slabs = grid({1, ranks, ranks}, {1, ranks});
    const penna_layout *from = pencil(slabs, PENNA_Y);
    const penna_layout *to = pencil(slabs, PENNA_Z);

    check_transpose(transpose(from, to, PENNA_C128, narrow(plan_options())), from, to, PENNA_C128, {});
}

TEST_P(Wire, RandomHalosAreUpdatedAndAccumulated)
{
    for (int seed = 0; seed < case_count(on_gpu() ? 10 : 30); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const auto type = dice.among<penna_type>({PENNA_F64, PENNA_C128});
        const Index dims = dice.dims(20);
        penna_layout_options shape = random_layout_options(dice, rank);
        penna_halo_options options = narrow(halo_options(dice.roll(1, 3)));

        for (int axis = 0; axis < 3; axis++) {
            shape.halo_low[axis] = dice.roll(0, 3);
            shape.halo_high[axis] = dice.one_in(2) ? shape.halo_low[axis] : dice.roll(0, 3);
            options.periodic[axis] = dice.roll(0, 2);
        }
        options.stencil = dice.one_in(4) ? PENNA_HALO_STAR : PENNA_HALO_BOX;
        penna_layout *layout = random_layout(*this, dice, dims, shape);
        penna_plan *plan = halo(layout, type, options);
        check_update(plan, layout, type, options, dice.kind());
        check_accumulation(plan, layout, type, options, dice.kind());
        OK(penna_plan_destroy(plan));
        OK(penna_layout_destroy(layout));
    }
}

TEST_P(Wire, RandomFftsMatchTheirDefiningSums)
{
    for (int seed = 0; seed < case_count(on_gpu() ? 2 : 20); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const auto type = dice.among<penna_type>({PENNA_F64, PENNA_C128});
        const Index dims = dice.dims(12);
        penna_fft_options options = narrow(random_fft_options(dice, type, dims, true));
        penna_layout *input = random_layout(*this, dice, dims, random_layout_options(dice, rank));

        if (whole_axis(options) < 0 && dice.one_in(2))
            options.output = random_layout(*this, dice, spectral_dims(type, options, dims),
                                           random_layout_options(dice, rank));
        penna_plan *plan = plan_fft(input, type, options);
        check(plan, input, type, options, {options.fields, dice.one_in(2), dice.kind()});
        OK(penna_plan_destroy(plan));
    }
}

TEST_P(Wire, AnFftKeepsToTheStatedError)
{
    const penna_layout *input = pencil(grid({16, 12, 14}, squarest()), PENNA_X);
    const std::array plans = {plan_fft(input, PENNA_C128, fft_options()),
                              plan_fft(input, PENNA_C128, narrow(fft_options()))};
    const auto [cells, modes] = sides_of(plans[0], input, PENNA_C128);

    expect_the_stated_error(
        plans, [&](auto plan, auto in, auto out) { return penna_fft_forward(plan, 1, in, out, streams[0]); },
        cells, modes);
    expect_the_stated_error(
        plans, [&](auto plan, auto in, auto out) { return penna_fft_backward(plan, 1, in, out, streams[0]); },
        modes, cells);
}

LABELLED_TEST_P(Wire, ProductsAndConvolutionsKeepToTheStatedError, "pointwise")
{
    const penna_layout *input = pencil(grid({16, 12, 14}, squarest()), PENNA_X);

    for (const Middle middle : {Middle::product, Middle::convolution}) {
        const std::array plans = {
            plan_of(middle, input, PENNA_C128, unchanged_point(), fft_options()),
            plan_of(middle, input, PENNA_C128, unchanged_point(), narrow(fft_options()))};
        const bool product = middle == Middle::product;
        const Side side = sides_of(plans[0], input, PENNA_C128)[product ? 1 : 0];
        const auto call = [&](auto plan, auto in, auto out) {
            return (product ? penna_product : penna_convolve)(plan, in, out, nullptr, streams[0]);
        };

        expect_the_stated_error(plans, call, side, side);
    }
}

TEST_P(Wire, HalfTheBytesAreCountedAndHeld)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank sends nothing";
    penna_grid *slabs = grid({32, 8 * ranks, 8 * ranks}, {1, ranks});
    const penna_layout *from = pencil(slabs, PENNA_Y);
    const penna_layout *to = pencil(slabs, PENNA_Z);
    const penna_plan_info wide = info_of(transpose(from, to, PENNA_C128));
    penna_plan *plan = transpose(from, to, PENNA_C128, narrow(plan_options()));

    check_transpose(plan, from, to, PENNA_C128, {});
    const penna_plan_info info = info_of(plan);
    EXPECT_EQ(info.sent_bytes, int64_t(ranks - 1) * 32 * 8 * 8 * 8);
    EXPECT_EQ(info.route, is_pgas() ? PENNA_ROUTE_STAGED : PENNA_ROUTE_MESSAGES);
    EXPECT_NEAR(double(info.workspace_bytes + info.message_bytes),
                double(wide.workspace_bytes + wide.message_bytes) / 2, 1024);
    EXPECT_TRUE(explains(plan, "sends " + std::to_string(16 * (ranks - 1)) + ".0 KiB as floats to"));
}

ON_EVERY_BACKEND(Wire);
LABEL_SUITE(Wire, "internode");

class WireOptions : public Wire
{
protected:
    /** Plans each kind of operation, and expects the same of all. */
    void expect_of_every_kind(penna_type type, penna_type wire, penna_status status, const char *words) const
    {
        const penna_layout *layout = pencil(grid({6, 6, 6}, squarest()), PENNA_X, with_halo({1, 1, 1}));
        auto [moves, wraps, transforms] = std::tuple(plan_options(), halo_options(), fft_options());
        penna_plan *plan = nullptr;

        moves.wire = wraps.wire = transforms.wire = wire;
        EXPECT_ALL_FAIL(penna_plan_transpose(layout, layout, type, &moves, &plan), status, words);
        EXPECT_ALL_FAIL(penna_plan_halo(layout, type, &wraps, &plan), status, words);
        if (type < 0 && type != PENNA_I64) {
            EXPECT_ALL_FAIL(penna_plan_fft(layout, type, &transforms, &plan), status, words);
        }
    }
};

TEST_P(WireOptions, OneThatDoesNotSuitTheTypeIsAnError)
{
    const penna_status invalid = PENNA_INVALID_ARGUMENT;

    expect_of_every_kind(PENNA_I64, PENNA_F32, invalid, "the type i64 has no floating-point numbers");
    expect_of_every_kind(PENNA_BYTES(8), PENNA_F32, invalid, "the type bytes(8) has no floating-point");
    expect_of_every_kind(PENNA_C64, PENNA_F64, invalid, "wider than the type c64");
    expect_of_every_kind(PENNA_C128, PENNA_C64, invalid, "wire is -3, and must be 0, PENNA_F32 or");
    expect_of_every_kind(PENNA_F64, rank == ranks - 1 ? 4 : 0, invalid, "wire is 4");
}

TEST_P(WireOptions, RanksThatDisagreeAreAllTold)
{
    if (ranks == 1)
        GTEST_SKIP() << "it takes two ranks to disagree";
    expect_of_every_kind(PENNA_F64, rank == ranks - 1 ? PENNA_F32 : 0, PENNA_MISMATCH,
                         "wire is PENNA_F32 here, and the type's own on rank 0");
}

TEST_P(WireOptions, TheTypesOwnChangesNothingAndAnOlderStructHasNone)
{
    penna_grid *made = grid({9, 8, 7}, {ranks, 1});
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Y);
    const size_t older = offsetof(penna_plan_options, wire);

    for (const auto &[type, wire, size] : {std::tuple(PENNA_F64, PENNA_F64, sizeof(penna_plan_options)),
                                           {PENNA_C64, PENNA_F32, sizeof(penna_plan_options)},
                                           {PENNA_F64, PENNA_F32, older}}) {
        const Array in(*this, Kind::heap, 8 * size_t(info_of(from).count));
        const Array out(*this, Kind::heap, 8 * size_t(info_of(to).count));
        void *const data[] = {in.data(), out.data()};
        penna_plan_options options = plan_options();

        options.size = size;
        options.wire = rank == 0 ? wire : 0;
        in.write(numbered(info_of(from), 8, 1));
        OK(penna_transpose(transpose(from, to, type, options), 1, &data[0], &data[1], streams[0]));
        EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, 1)));
    }
}

LABELLED_TEST_P(WireOptions, LongRunsAndLargePermutationsAreRoundedAlike, "large")
{
    const Setting threads("PENNA_THREADS", PENNA_HAVE_OPENMP ? "3" : "1");

    reopen();
    penna_grid *slabs = grid({131, 20 * ranks, 20 * ranks}, {1, ranks});
    const penna_layout *from = pencil(slabs, PENNA_Y);

    for (const int fastest : {PENNA_X, PENNA_Z}) {
        auto shape = sized<penna_layout_options>();

        std::copy_n(std::array{fastest, int(PENNA_Y), PENNA_Z - fastest}.begin(), 3, shape.order);
        const penna_layout *to = pencil(slabs, PENNA_Z, shape);
        check_transpose(transpose(from, to, PENNA_C128, narrow(plan_options())), from, to, PENNA_C128, {});
    }
}

IN_EVERY_MEMORY(WireOptions);

} // namespace
