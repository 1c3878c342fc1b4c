#include "tests/support/shapes.h"
#include "tests/support/spy.h"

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

LABELLED_TEST_P(Reduce, AllRanksGetTheSameBitsByEveryRoute, "synccheck")
{
    const std::vector<double> own = rough_sum();
    std::vector<double> first = own;

    MPI_Bcast(first.data(), int(first.size()), MPI_DOUBLE, 0, MPI_COMM_WORLD);
    EXPECT_EQ(own, first);
    for (const char *node_size : {"auto", "1"}) {
        const Setting nodes("PENNA_NODE_SIZE", node_size);

        reopen();
        EXPECT_EQ(rough_sum(), first);
    }

    const Setting nodes("PENNA_NODE_SIZE", "1");
    const Setting by_mpi("PENNA_TRANSPORT", "none");
    reopen();
    EXPECT_EQ(rough_sum(), first);
    check_all();
}

/* On a GPU it is captured once. Each replay takes three chunks, so it starts in the other half of an inbox.
 */
TEST_P(Reduce, ReplaysWithALateRankNeedNoMpi)
{
    if (context->platform.team.node.local_size < ranks && !crosses_network())
        GTEST_SKIP() << "no transport joins the nodes";
    constexpr size_t count = 5000;
    constexpr size_t bytes = 8 * count;
    constexpr int turns = 12;
    std::vector<int64_t> inputs(count * turns);
    std::vector<int64_t> sums(count * turns);

    for (size_t i = 0; i < inputs.size(); i++) {
        inputs[i] = int64_t(i) * (rank + 1);
        sums[i] = int64_t(i) * ranks * (ranks + 1) / 2;
    }
    const auto bytes_of = [](const std::vector<int64_t> &numbers) {
        const auto *first = reinterpret_cast<const unsigned char *>(numbers.data());

        return Bytes(first, first + 8 * numbers.size());
    };
    const Array record(*this, Kind::plain, bytes * turns);
    const Array values(*this, Kind::plain, bytes);
    const auto slot = [&](int turn) { return static_cast<char *>(record.data()) + bytes * turn; };
    const auto prepare = [&](int turn) {
        if (turn > 0)
            copy_on(streams[0], slot(turn - 1), values.data(), bytes);
        copy_on(streams[0], values.data(), slot(turn), bytes);
        delay(turn);
    };
    int messages = 0;

    record.write(bytes_of(inputs));
    {
        Spy spy;

        spy.on_buffer = [&](const void * /*buffer*/) { messages++; };
        replay(streams[0], turns, prepare,
               [&] { OK(penna_allreduce(context, values.data(), count, PENNA_I64, PENNA_SUM, streams[0])); });
    }
    copy_on(streams[0], slot(turns - 1), values.data(), bytes);
    EXPECT_TRUE(same_bytes(record.read(), bytes_of(sums)));
    EXPECT_EQ(messages, 0);
}

TEST_P(Reduce, ASilentRankIsNamedAndTheValuesStay)
{
    if (ranks == 1 || (context->platform.team.node.local_size < ranks && !crosses_network()))
        GTEST_SKIP() << "it needs peers that are reached without MPI";
    const Array array(*this, Kind::plain, 64);

    MPI_Barrier(MPI_COMM_WORLD);
    pgas_team_set_timeout(&context->platform.team, 0.3);
    if (rank != 1) {
        const penna_status status =
            penna_allreduce(context, array.data(), 8, PENNA_I64, PENNA_SUM, streams[0]);

        EXPECT_EQ(status, on_gpu() && status == PENNA_OK ? PENNA_OK : PENNA_TIMED_OUT);
        OK(space->wait_for_device());
        EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT, "rank 1 was silent for 0.3 s");
    }
    pgas_team_set_timeout(&context->platform.team, 60);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_TIMED_OUT, "rank 1 was silent");
    EXPECT_TRUE(same_bytes(array.read(), Bytes(64, poison)));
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

LABEL_SUITE(Reduce, "5-ranks", "internode");
IN_EVERY_MEMORY(Reduce);

} // namespace
