/* FFTs that exchange one field, or one chunk of it, while they transform the next. */
#include "tests/support/shapes.h"

#include <algorithm>
#include <cstring>

namespace
{

constexpr int exchanges_whole = 510; // the recipe

class Overlap : public Fixture
{
protected:
    static constexpr int fields = 3;
    static constexpr size_t bytes = size_t(16) * 12 * 12 * 12;
    const Setting small{"PENNA_RING_SIZE", "256"};
    penna_layout *input = nullptr;

    void SetUp() override
    {
        Fixture::SetUp();
        if (IsSkipped())
            return;
        if (ranks == 1 || (is_pgas() && !crosses_network()))
            GTEST_SKIP() << "it needs an FFT whose exchanges are not all direct stores";
        input = pencil(grid({12, 12, 12}, squarest()), PENNA_X);
    }

    penna_plan *plan_for(int room, penna_type type) const
    {
        penna_fft_options options = fft_options(room);
        penna_plan *plan = nullptr;

        options.recipe = exchanges_whole;
        OK(penna_plan_fft(input, type, &options, &plan));
        return plan;
    }

    std::vector<Array> arrays() const
    {
        std::vector<Array> made;
        std::vector<double> numbers(bytes / sizeof(double));
        Dice dice(rank);

        for (int field = 0; field < fields; field++) {
            Bytes values(bytes);

            std::generate(numbers.begin(), numbers.end(), [&] { return dice.real(); });
            std::memcpy(values.data(), numbers.data(), bytes);
            made.emplace_back(*this, Kind::plain, bytes).write(values);
        }
        return made;
    }
};

TEST_P(Overlap, EachFieldComesOutAsItWouldAlone)
{
    for (const penna_type type : {PENNA_F64, PENNA_C128}) {
        penna_plan *alone = plan_for(1, type);
        penna_plan *together = plan_for(fields + 1, type);
        const std::vector<Array> expected = arrays();
        const std::vector<Array> found = arrays();

        EXPECT_EQ(info_of(together).message_bytes, info_of(alone).message_bytes);
        for (const auto call : {penna_fft_forward, penna_fft_backward}) {
            for (void *array : pointers(expected))
                OK(call(alone, 1, &array, &array, streams[0]));
            replay(
                streams[0], 1, [](int) {},
                [&] {
                    OK(call(together, fields, pointers(found).data(), pointers(found).data(), streams[0]));
                });
            for (int field = 0; field < fields; field++)
                EXPECT_TRUE(same_bytes(found[field].read(), expected[field].read())) << "field " << field;
        }
    }
}

TEST_P(Overlap, RanksThatPassDifferentFieldsAreToldAndGoOn)
{
    penna_plan *plan = plan_for(fields, PENNA_C128);
    const std::vector<Array> data = arrays();

    penna_fft_forward(plan, rank == 0 ? 1 : fields, pointers(data).data(), pointers(data).data(), streams[0]);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                    "or passed fewer fields");
    OK(penna_fft_forward(plan, 2, pointers(data).data(), pointers(data).data(), streams[0]));
}

TEST_P(Overlap, RanksNeedNotShareTheRingSize)
{
    const Setting differs("PENNA_RING_SIZE", rank == 0 ? "256" : "1M");

    reopen();
    input = pencil(grid({12, 12, 12}, squarest()), PENNA_X);
    penna_plan *alone = plan_for(1, PENNA_C128);
    const std::vector<Array> expected = arrays();
    const std::vector<Array> found = arrays();

    for (void *array : pointers(expected))
        OK(penna_fft_forward(alone, 1, &array, &array, streams[0]));
    OK(penna_fft_forward(plan_for(fields, PENNA_C128), fields, pointers(found).data(), pointers(found).data(),
                         streams[0]));
    for (int field = 0; field < fields; field++)
        EXPECT_TRUE(same_bytes(found[field].read(), expected[field].read())) << "field " << field;
}

LABEL_SUITE(Overlap, "internode");
ON_EVERY_BACKEND(Overlap);

} // namespace
