/* Seeded random layouts, and the values that show where each cell belongs. */
#pragma once

#include "tests/support/fixture.h"

#include <functional>
#include <random>

/** Gives the same numbers with any standard library. */
class Dice
{
public:
    explicit Dice(uint64_t seed) : engine(seed) {}

    /** From @p least to @p most, both included. */
    int roll(int least, int most) { return least + int(engine() % uint64_t(most - least + 1)); }
    bool one_in(int n) { return roll(1, n) == 1; }
    double real() { return double(engine() >> 11) * 0x1p-52 - 1; }
    std::array<int, 3> order();
    Kind kind() { return Kind(roll(0, 2)); }
    Index dims(int most);

    template <typename T>
    T among(std::initializer_list<T> choices)
    {
        return choices.begin()[roll(0, int(choices.size()) - 1)];
    }

private:
    std::mt19937_64 engine;
};

/** Any order, and often halos and padding, which differs between ranks. */
penna_layout_options random_layout_options(Dice &dice, int rank, int widest_halo = 2);

inline penna_layout_options with_halo(Index width)
{
    return {sizeof(penna_layout_options),   {}, 0, {width[0], width[1], width[2]},
            {width[0], width[1], width[2]}, {}};
}

/** Pencils on any process grid, with even or given splits, or bricks. Some ranks may own nothing. */
penna_layout *random_layout(const Fixture &fixture, Dice &dice, Index dims,
                            const penna_layout_options &options);

struct Division {
    Index dims;
    std::array<int32_t, 2> parts;
};

/** Grids on which some ranks have no X pencil, from 3 ranks on. */
inline std::array<Division, 2> grids_with_idle_ranks(const Fixture &fixture)
{
    return {{{{8, 8, 1}, fixture.squarest()}, {{2, 2, 3}, {fixture.ranks, 1}}}};
}

/** Calls @p visit with the global index and element of every interior cell. */
void for_each_cell(const penna_layout_info &info, const std::function<void(Index, size_t)> &visit);

/** Calls @p visit with each halo element that @p options fill, and the cell that it stands for. */
void for_each_ghost(const penna_layout_info &info, const penna_halo_options &options,
                    const std::function<void(Index, size_t)> &visit);

int64_t element_of(const penna_layout_info &info, Index cell);

/** Writes the bytes that a cell has in the array called @p seed. */
void number_cell(const int64_t dims[3], Index cell, uint64_t seed, size_t element, unsigned char *bytes);

/** So many bytes, which differ with the @p seed. */
Bytes pattern(size_t bytes, int seed);

/** This rank's array, with its interior numbered and the rest poisoned. */
Bytes numbered(const penna_layout_info &info, size_t element, uint64_t seed);

/** Whether the interior of @p found is numbered, whatever the rest holds. */
testing::AssertionResult interior_is_numbered(const Bytes &found, const penna_layout_info &info,
                                              size_t element, uint64_t seed);

testing::AssertionResult same_bytes(const Bytes &found, const Bytes &expected);
