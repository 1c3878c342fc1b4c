/* Every copy engine, against loops written here. */
#include "tests/support/doubles.h"

#include <cstring>

namespace
{

class Copy : public Fixture
{
protected:
    using Comparison = std::function<testing::AssertionResult(const Bytes &, const Bytes &)>;

    void check_engines(const copy_box &box, const Array &from, const Array &to, const Bytes &expected,
                       const Comparison &same) const
    {
        for (const copy_engine *const *row = context->platform.memory->copy_engines; *row != nullptr; row++) {
            if ((*row)->usable != nullptr && !(*row)->usable())
                continue;
            SCOPED_TRACE((*row)->name);
            copy_list list{};
            void *const ends[] = {from.data(), to.data()};
            const copy_run run = {0, 1, &ends[0], &ends[1], nullptr, streams[0]};

            to.write({});
            OK(copy_list_add_section(&list));
            OK(copy_list_add(&list, &box));
            OK(copy_list_compile(&list, *row, &device));
            OK(copy_list_run(&list, &run));
            EXPECT_TRUE(same(to.read(), expected));
            copy_list_release(&list);
            if ((*row)->copy != nullptr) {
                to.write({});
                (*row)->copy(&box, static_cast<char *>(from.data()), static_cast<char *>(to.data()), true);
                EXPECT_TRUE(same(to.read(), expected)) << "past the cache";
            }
        }
    }
};

struct Case {
    size_t element;
    move box;
    size_t from_bytes;
    size_t to_bytes;
};

/** A view of @p extent cells somewhere within a larger array. Sets the bytes of that array. */
view random_view(Dice &dice, const int64_t extent[3], size_t element, size_t *bytes)
{
    const bool dense = dice.one_in(2);
    Index shape;
    Index start;

    for (int axis = 0; axis < 3; axis++) {
        start[axis] = dense ? 0 : dice.roll(0, 2);
        shape[axis] = start[axis] + extent[axis] + (dense ? 0 : dice.roll(0, 2));
    }
    view made = dense_view(shape.data(), dice.order().data());
    for (int axis = 0; axis < 3; axis++)
        made.offset += start[axis] * made.stride[axis];
    *bytes = size_t(cells_in(shape.data())) * element;
    return made;
}

Case random_case(Dice &dice, size_t element)
{
    Case made{element, {}, 0, 0};
    const auto order = dice.order();

    made.box.extent[order[0]] = dice.one_in(4) ? dice.among({32, 64, 128}) : dice.roll(1, 150);
    made.box.extent[order[1]] = dice.one_in(4) ? dice.among({16, 64}) : dice.roll(1, 80);
    made.box.extent[order[2]] = dice.roll(1, made.element > 24 ? 2 : 9);
    if (made.element <= 16 && dice.one_in(4)) { // rows that a tile group takes in several goes
        made.box.extent[order[0]] = dice.roll(129, 600);
        made.box.extent[order[1]] = dice.roll(8, 300);
        made.box.extent[order[2]] = dice.roll(1, 2);
    }
    made.box.from = random_view(dice, made.box.extent, made.element, &made.from_bytes);
    made.box.to = random_view(dice, made.box.extent, made.element, &made.to_bytes);
    return made;
}

Bytes copied_by_hand(const Case &test, const Bytes &source)
{
    Bytes target(test.to_bytes, poison);
    const auto at = [&](const view &side, int64_t x, int64_t y, int64_t z) {
        return size_t(side.offset + x * side.stride[0] + y * side.stride[1] + z * side.stride[2]) *
               test.element;
    };

    for (int64_t z = 0; z < test.box.extent[2]; z++)
        for (int64_t y = 0; y < test.box.extent[1]; y++)
            for (int64_t x = 0; x < test.box.extent[0]; x++)
                std::memcpy(&target[at(test.box.to, x, y, z)], &source[at(test.box.from, x, y, z)],
                            test.element);
    return target;
}

TEST_P(Copy, EveryEngineMovesRandomBoxes)
{
    if (ranks > 1)
        GTEST_SKIP() << "an engine works within one rank";
    for (int seed = 0; seed < case_count(400); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const Case test =
            random_case(dice, dice.among<size_t>({1, 2, 3, 4, 4, 4, 8, 8, 8, 12, 16, 16, 16, 24, 64, 200}));
        const copy_box box = copy_box_of(&test.box, test.element);
        const Array from(*this, Kind::plain, test.from_bytes, dice.among({0, 0, 0, 0, 0, 0, 8, 4, 1}));
        const Array to(*this, Kind::plain, test.to_bytes, dice.among({0, 0, 0, 0, 0, 0, 16, 4, 2}));
        Bytes source(test.from_bytes);

        number_cell(test.box.extent, {0, 0, 0}, seed, source.size(), source.data());
        from.write(source);
        check_engines(box, from, to, copied_by_hand(test, source), same_bytes);
    }
}

/* As in the output of a transpose with odd rows, or with a halo. */
TEST_P(Copy, EveryEngineMovesRowsThatNearlyAdjoinInTheTarget)
{
    if (ranks > 1)
        GTEST_SKIP() << "an engine works within one rank";
    for (int seed = 0; seed < case_count(60); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const auto element = dice.among<size_t>({4, 8, 16});
        const int64_t row = dice.one_in(3) ? dice.roll(8, 40) : dice.roll(41, 500);
        const int64_t rows = dice.roll(8000, 20000) / row;
        const int64_t pitch = row + dice.roll(0, 2);
        const Case test = {element,
                           {{row, rows, 2},
                            {0, {1, 2 * row, 2 * row * rows}},
                            {dice.roll(0, 9), {1, pitch, pitch * (rows + 1)}}},
                           size_t(4 * row * rows) * element,
                           size_t(2 * pitch * (rows + 1) + 9) * element};
        const Array from(*this, Kind::plain, test.from_bytes);
        const Array to(*this, Kind::plain, test.to_bytes);
        const Bytes source = pattern(test.from_bytes, seed);

        from.write(source);
        check_engines(copy_box_of(&test.box, element), from, to, copied_by_hand(test, source), same_bytes);
    }
}

LABELLED_TEST_P(Copy, EveryEngineConvertsRandomBoxes, "wire")
{
    if (ranks > 1)
        GTEST_SKIP() << "an engine works within one rank";
    for (int seed = 0; seed < case_count(100); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const Case test = random_case(dice, dice.among<size_t>({8, 16}));
        Case halved = test;
        std::vector<double> doubles(test.from_bytes / sizeof(double));

        halved.element /= 2;
        halved.to_bytes /= 2;
        for (size_t i = 0; i < doubles.size(); i++)
            doubles[i] = rough_double(i);
        const std::vector<float> floats(doubles.begin(), doubles.end());
        const std::vector<double> rounded(floats.begin(), floats.end());
        const Array wide(*this, Kind::plain, test.from_bytes, dice.among({0, 0, 0, 0, 0, 0, 8, 4, 1}));
        const Array narrow(*this, Kind::plain, test.from_bytes / 2, dice.among({0, 0, 0, 0, 0, 0, 8, 4, 1}));
        const size_t misalignment = dice.among({0, 0, 0, 0, 0, 0, 16, 8, 4, 2});

        wide.write(bytes_from(doubles));
        narrow.write(bytes_from(floats));
        check_engines(copy_box_converting(&test.box, test.element, CONVERT_TO_FLOAT), wide,
                      Array(*this, Kind::plain, halved.to_bytes, misalignment),
                      copied_by_hand(halved, bytes_from(floats)), same_numbers<float>);
        check_engines(copy_box_converting(&test.box, test.element, CONVERT_TO_DOUBLE), narrow,
                      Array(*this, Kind::plain, test.to_bytes, misalignment),
                      copied_by_hand(test, bytes_from(rounded)), same_numbers<double>);
    }
}

IN_EVERY_MEMORY(Copy);

TEST(CopyBox, AContiguousBoxIsOneRun)
{
    const move whole = {{5, 6, 7}, {10, {1, 5, 30}}, {0, {1, 5, 30}}};
    const copy_box box = copy_box_of(&whole, 8);

    EXPECT_EQ(box.run, 5 * 6 * 7 * 8);
    EXPECT_EQ(cells_in(box.extent), 1);
    EXPECT_EQ(box.from.offset, 80);
    EXPECT_FALSE(box.permutes);
}

TEST(CopyBox, AxesThatStayTogetherArePermutedAsOne)
{
    const move whole = {{5, 6, 7}, {0, {1, 5, 30}}, {0, {42, 1, 6}}};
    const copy_box box = copy_box_of(&whole, 4);

    EXPECT_TRUE(box.permutes);
    EXPECT_EQ((Index{box.extent[0], box.extent[1], box.extent[2]}), (Index{42, 5, 1}));
}

} // namespace
