/* Reductions over chosen axes, against loops over the whole array. */
#include "tests/support/global_array.h"

namespace
{

class AxisReduction : public Fixture
{
protected:
    /** In the order of the results. */
    static std::vector<double> expected_of(const GlobalArray &whole, const penna_layout_info &info, int over,
                                           int op)
    {
        Index strides{};
        int64_t count = 1;

        for (const int axis : info.order) {
            strides[axis] = (over >> axis & 1) != 0 ? 0 : count;
            count *= strides[axis] == 0 ? 1 : info.dims[axis];
        }
        std::vector<double> results(count, op == PENNA_SUM ? 0 : op == PENNA_MIN ? 9 : -9);
        whole.for_each([&](Index cell) {
            double &result = results[cell[0] * strides[0] + cell[1] * strides[1] + cell[2] * strides[2]];

            result = op == PENNA_SUM   ? result + whole(cell)
                     : op == PENNA_MIN ? std::min(result, whole(cell))
                                       : std::max(result, whole(cell));
        });
        return results;
    }

    /** Gives the results of all its cases. */
    std::vector<double> check_random_cases(int count, int longest, int shortest = 0) const
    {
        std::vector<double> all;

        for (int seed = 0; seed < count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            Index dims = dice.dims(longest);

            for (int64_t &length : dims)
                length += shortest;
            const penna_layout *layout = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            const penna_reduction_options options = {sizeof options, seed % 8, dice.among({0, 0, 1, 2}),
                                                     dice.roll(1, 3)};
            const bool is_float = dice.one_in(2);
            const int fields = dice.roll(1, options.fields);
            std::vector<Array> arrays;
            std::vector<double> expected;
            penna_plan *plan = nullptr;

            for (int field = 0; field < fields; field++) {
                GlobalArray whole(dice, dims);

                for (double &value : whole.values)
                    value = is_float ? value : value / 3;
                const std::vector<double> results =
                    expected_of(whole, info_of(layout), options.over == 0 ? 7 : options.over, options.op);
                const Bytes values = whole.local(info_of(layout), is_float);
                arrays.emplace_back(*this, dice.kind(), values.size()).write(values);
                expected.insert(expected.end(), results.begin(), results.end());
            }
            const Array results(*this, Kind::plain, 8 * expected.size());
            OK(penna_plan_reduction(layout, is_float ? PENNA_F32 : PENNA_F64, &options, &plan));
            OK(penna_reduce(plan, fields, pointers(arrays).data(), static_cast<double *>(results.data()),
                            streams[0]));
            const std::vector<double> found = numbers_of<double>(results.read());
            EXPECT_TRUE(std::equal(found.begin(), found.end(), expected.begin(), [&](double a, double b) {
                return std::abs(a - b) <= (options.op == PENNA_SUM ? 1e-10 : 0);
            }));
            all.insert(all.end(), found.begin(), found.end());
            OK(penna_plan_destroy(plan));
        }
        return all;
    }
};

LABELLED_TEST_P(AxisReduction, RandomLayoutsAxesAndOperations, "random")
{
    check_random_cases(case_count(120), 20);
}

LABELLED_TEST_P(AxisReduction, ThreadsAndTheGpusArithmeticGiveTheSameBits, "large")
{
    const std::vector<double> first = check_random_cases(8, 40, 70);

    for (const auto &[name, value] :
         {std::pair("PENNA_THREADS", "3"), std::pair("PENNA_HOST_COPY", "reference")}) {
        const Setting setting(name, value);

        reopen();
        EXPECT_TRUE(check_random_cases(8, 40, 70) == first) << name;
    }
}

TEST_P(AxisReduction, ANanReachesOnlyItsOwnResult)
{
    const penna_layout *layout = pencil(grid({5, 2, 3 * ranks}, {1, ranks}), PENNA_X);
    const Array array(*this, Kind::heap, 8 * 30);
    const Array results(*this, Kind::heap, 16);
    void *const data = array.data();
    GlobalArray whole({5, 2, 3 * ranks});

    whole({2, 1, 1}) = NAN;
    array.write(whole.local(info_of(layout), false));
    for (const int op : {PENNA_SUM, PENNA_MIN, PENNA_MAX}) {
        const penna_reduction_options options = {sizeof options, PENNA_OVER_X | PENNA_OVER_Z, op};
        penna_plan *plan = nullptr;

        OK(penna_plan_reduction(layout, PENNA_F64, &options, &plan));
        OK(penna_reduce(plan, 1, &data, static_cast<double *>(results.data()), streams[0]));
        const std::vector<double> found = numbers_of<double>(results.read());
        EXPECT_TRUE(found[0] == 0 && std::isnan(found[1]));
    }
}

LABELLED_TEST_P(AxisReduction, WrongArgumentsAreNamedOnEveryRank, "misuse")
{
    const penna_layout *layout = pencil(grid({2, 2, ranks}, {1, ranks}), PENNA_X);
    const penna_reduction_options options = {sizeof options, 8};
    const Array array(*this, Kind::heap, 40);
    void *const data = array.data();
    penna_plan *plan = nullptr;

    EXPECT_ALL_FAIL(penna_plan_reduction(layout, PENNA_F64, &options, &plan), PENNA_INVALID_ARGUMENT,
                    "over is 8");
    EXPECT_ALL_FAIL(penna_plan_reduction(layout, PENNA_C64, nullptr, &plan), PENNA_INVALID_ARGUMENT,
                    "PENNA_F32 or PENNA_F64");
    OK(penna_plan_reduction(layout, PENNA_F64, nullptr, &plan));
    penna_reduce(plan, 1, &data, rank == 0 ? nullptr : static_cast<double *>(data) + 4, streams[0]);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                    "results is NULL");
}

IN_EVERY_MEMORY(AxisReduction);

} // namespace
