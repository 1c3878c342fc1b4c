/* The fixture of the tests of transposes. */
#pragma once

#include "tests/support/shapes.h"

#include <algorithm>

class Transpose : public Fixture
{
protected:
    struct Way {
        int fields = 1;
        bool in_place = false;
        bool overlapped = false;
        Kind kind = Kind::heap;
        size_t misalignment = 0;
    };

    /** Transposes numbered arrays, and checks every byte of both. */
    void check(penna_plan *plan, const penna_layout *from, const penna_layout *to, size_t element, Way way,
               uint64_t seed = 1) const
    {
        const penna_layout_info before = info_of(from);
        const penna_layout_info after = info_of(to);
        std::vector<Array> in;
        std::vector<Array> out;

        for (int field = 0; field < way.fields; field++) {
            const size_t cells = way.in_place ? std::max(before.count, after.count) : before.count;

            in.emplace_back(*this, way.kind, cells * element, way.misalignment);
            in.back().write(numbered(before, element, seed + field));
            if (!way.in_place)
                out.emplace_back(*this, way.kind, size_t(after.count) * element, way.misalignment);
        }
        const std::vector<Array> &results = way.in_place ? in : out;
        OK((way.overlapped ? penna_transpose_start : penna_transpose)(plan, way.fields, pointers(in).data(),
                                                                      pointers(results).data(), streams[0]));
        if (way.overlapped)
            OK(penna_transpose_finish(plan, streams[0]));
        for (int field = 0; field < way.fields; field++) {
            if (way.in_place) {
                EXPECT_TRUE(interior_is_numbered(in[field].read(), after, element, seed + field));
                continue;
            }
            EXPECT_TRUE(same_bytes(out[field].read(), numbered(after, element, seed + field)));
            EXPECT_TRUE(same_bytes(in[field].read(), numbered(before, element, seed + field))) << "the input";
        }
    }

    void check_cycle(penna_grid *made) const
    {
        for (int axis = 0; axis < 3; axis++) {
            const penna_layout *from = pencil(made, axis);
            const penna_layout *to = pencil(made, (axis + 1) % 3);

            check(transpose(from, to, PENNA_F64), from, to, 8, {1, false, false, Kind(axis)});
        }
    }

    void check_random_cases(int first_seed, int count, int longest) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const Index dims = dice.dims(longest);
            const auto type =
                dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128, PENNA_C128,
                                        PENNA_BYTES(1), PENNA_BYTES(6), PENNA_BYTES(24), PENNA_BYTES(80)});
            penna_layout *from = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            penna_layout *to = random_layout(*this, dice, dims, random_layout_options(dice, rank));
            const int fields = dice.roll(1, 3);
            const bool in_place = dice.one_in(3);
            penna_plan *plan = transpose(from, to, type, plan_options(fields, in_place));

            for (int call = 0; call < 2; call++)
                check(plan, from, to, penna_type_size(type),
                      {dice.roll(1, fields), in_place && !dice.one_in(4), dice.one_in(3), dice.kind(),
                       dice.among<size_t>({0, 0, 0, 0, 8, 4, 1})},
                      10 * seed + call);
            OK(penna_plan_destroy(plan));
            OK(penna_layout_destroy(from));
            OK(penna_layout_destroy(to));
        }
    }
};
