#include "tests/support/shapes.h"

#include <cmath>
#include <cstring>

namespace
{

class Reduce : public Fixture
{
protected:
    template <typename Number>
    penna_status reduce(std::vector<Number> &values, penna_type type, int op) const
    {
        const size_t bytes = values.size() * sizeof(Number);
        const Array array(*this, Kind::plain, bytes, sizeof(Number));
        auto *first = reinterpret_cast<unsigned char *>(values.data());

        array.write(Bytes(first, first + bytes));
        const penna_status status = penna_allreduce(
            context, array.data(), int64_t(bytes / penna_type_size(type)), type, op, streams[0]);
        const Bytes result = array.read();
        std::copy(result.begin(), result.end(), first);
        return status;
    }

    template <typename Number>
    void check(size_t count, penna_type type, int op) const
    {
        const auto value = [&](size_t i, int owner) {
            return Number(int((i + 1) * size_t(owner + 3) * 7919 % 2001) - 1000);
        };
        std::vector<Number> values(count);
        std::vector<Number> expected(count);

        for (size_t i = 0; i < count; i++) {
            values[i] = value(i, rank);
            expected[i] = value(i, 0);
            for (int other = 1; other < ranks; other++)
                expected[i] =
                    std::array{expected[i] + value(i, other), std::min(expected[i], value(i, other)),
                               std::max(expected[i], value(i, other))}[op];
        }
        OK(reduce(values, type, op));
        EXPECT_TRUE(values == expected) << count << " of type " << type << ", op " << op;
    }

    void check_all() const
    {
        int turn = 0;

        for (const size_t count : {0, 1, 7, 2048, 2049, 20001}) {
            for (const int op : {PENNA_SUM, PENNA_MIN, PENNA_MAX}) {
                delay(turn++);
                check<float>(count, PENNA_F32, op);
                check<double>(count, PENNA_F64, op);
                check<int32_t>(count, PENNA_I32, op);
                check<int64_t>(count, PENNA_I64, op);
            }
            check<float>(2 * count, PENNA_C64, PENNA_SUM);
            check<double>(2 * count, PENNA_C128, PENNA_SUM);
        }
    }

    std::vector<double> rough_sum() const
    {
        std::vector<double> values(100);
        Dice own(rank);

        for (double &value : values)
            value = own.real() * std::exp2(own.roll(0, 30));
        OK(reduce(values, PENNA_F64, PENNA_SUM));
        return values;
    }
};

TEST_P(Reduce, EveryTypeAndOperation)
{
    check_all();
}

LABELLED_TEST_P(Reduce, AllRanksGetTheSameBitsByEitherRoute, "synccheck")
{
    const std::vector<double> mapped = rough_sum();
    std::vector<double> first = mapped;
    const Setting nodes("PENNA_NODE_SIZE", "1");

    MPI_Bcast(first.data(), int(first.size()), MPI_DOUBLE, 0, MPI_COMM_WORLD);
    EXPECT_EQ(mapped, first);
    reopen();
    EXPECT_EQ(rough_sum(), first);
    check_all();
}

TEST_P(Reduce, ANanOnAnyRankSpreads)
{
    for (const int op : {PENNA_SUM, PENNA_MIN, PENNA_MAX}) {
        std::vector<float> values(ranks, 1);

        values[rank] = NAN;
        OK(reduce(values, PENNA_F32, op));
        EXPECT_TRUE(std::all_of(values.begin(), values.end(), [](float value) { return std::isnan(value); }));
    }
}

TEST_P(Reduce, RanksThatDisagreeKeepTheirValues)
{
    for (int odd = 0; odd < ranks && ranks > 1; odd++) {
        for (const bool in_count : {false, true}) {
            const std::vector<double> before(rank == odd && in_count ? 3 : 5000, rank);
            std::vector<double> values = before;

            EXPECT_EQ(reduce(values, PENNA_F64, rank == odd && !in_count ? PENNA_MAX : PENNA_SUM),
                      on_gpu() ? PENNA_OK : PENNA_MISMATCH);
            EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_MISMATCH,
                            "disagree on count, type or op");
            EXPECT_TRUE(values == before);
        }
    }
    check<double>(3, PENNA_F64, PENNA_SUM);
}

TEST_P(Reduce, WrongArgumentsAreNamed)
{
    const Array array(*this, Kind::heap, 64);
    char *const data = static_cast<char *>(array.data());
    const std::vector<std::tuple<void *, int64_t, penna_type, int, const char *>> calls = {
        {nullptr, 1, PENNA_F64, PENNA_SUM, "values is NULL"},
        {data, -1, PENNA_F64, PENNA_SUM, "count is -1"},
        {data, 1000, PENNA_F64, PENNA_SUM, "and needs 8000"},
        {data + 4, 1, PENNA_F64, PENNA_SUM, "not aligned"},
        {data, 1, PENNA_BYTES(8), PENNA_SUM, "no arithmetic"},
        {data, 1, PENNA_C64, PENNA_MAX, "no order"},
        {data, 1, PENNA_F64, 3, "op is 3"},
    };

    for (const auto &[values, count, type, op, words] : calls) {
        if (rank == ranks - 1)
            EXPECT_FAILS(penna_allreduce(context, values, count, type, op, streams[0]),
                         PENNA_INVALID_ARGUMENT, words);
        else
            penna_allreduce(context, data, 1, PENNA_F64, PENNA_SUM, streams[0]);
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, words);
    }
    EXPECT_TRUE(same_bytes(array.read(), Bytes(64, poison)));
}

LABEL_SUITE(Reduce, "5-ranks");
IN_EVERY_MEMORY(Reduce);

} // namespace
