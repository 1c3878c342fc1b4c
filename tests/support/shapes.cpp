#include "tests/support/shapes.h"

#include <algorithm>

std::array<int, 3> Dice::order()
{
    std::array<int, 3> axes = {0, 1, 2};

    for (int turns = roll(0, 5); turns > 0; turns--)
        std::next_permutation(axes.begin(), axes.end());
    return axes;
}

Index Dice::dims(int most)
{
    Index dims;

    for (auto &length : dims)
        length = one_in(6) ? roll(1, 2) : roll(1, most);
    return dims;
}

penna_layout_options random_layout_options(Dice &dice, int rank, int widest_halo)
{
    auto options = sized<penna_layout_options>();
    const auto order = dice.order();
    const bool haloed = dice.one_in(2);
    const bool padded = dice.one_in(3);
    Dice own(uint64_t(dice.roll(0, 999)) + uint64_t(dice.roll(0, 1) * rank));

    for (int axis = 0; axis < 3; axis++) {
        options.order[axis] = order[axis];
        options.halo_low[axis] = haloed ? dice.roll(0, widest_halo) : 0;
        options.halo_high[axis] = haloed ? dice.roll(0, widest_halo) : 0;
        options.padding[axis] = padded ? own.roll(0, 3) : 0;
    }
    return options;
}

namespace
{

std::vector<int64_t> random_split(Dice &dice, int64_t length, int parts)
{
    std::vector<int64_t> cuts(size_t(parts) + 1, length);

    cuts[0] = 0;
    for (int part = 1; part < parts; part++)
        cuts[part] = dice.roll(0, int(length));
    std::sort(cuts.begin(), cuts.end());
    for (int part = 0; part < parts; part++)
        cuts[part] = cuts[part + 1] - cuts[part];
    cuts.pop_back();
    return cuts;
}

penna_layout *random_pencils(const Fixture &fixture, Dice &dice, Index dims,
                             const penna_layout_options &options)
{
    auto grid_options = sized<penna_grid_options>();
    std::array<std::vector<int64_t>, 4> splits;
    penna_grid *grid = nullptr;
    int rows = 0;

    do
        rows = dice.roll(1, fixture.ranks);
    while (fixture.ranks % rows != 0);
    std::copy(dims.begin(), dims.end(), grid_options.dims);
    grid_options.ranks[0] = rows;
    grid_options.ranks[1] = fixture.ranks / rows;
    grid_options.rank_order = dice.roll(PENNA_ROW_MAJOR, PENNA_COLUMN_MAJOR);

    const std::array<const int64_t **, 4> members = {&grid_options.x_over_rows, &grid_options.y_over_rows,
                                                     &grid_options.y_over_columns,
                                                     &grid_options.z_over_columns};
    for (size_t i = 0; i < splits.size(); i++) {
        splits[i] = random_split(dice, dims[(i + 1) / 2], grid_options.ranks[i / 2]);
        *members[i] = dice.one_in(4) ? splits[i].data() : nullptr;
    }
    OK(penna_grid_create(fixture.context, &grid_options, &grid));
    penna_layout *layout = Fixture::pencil(grid, dice.roll(PENNA_X, PENNA_Z), options);
    OK(penna_grid_destroy(grid));
    return layout;
}

penna_layout *random_bricks(const Fixture &fixture, Dice &dice, Index dims,
                            const penna_layout_options &options)
{
    std::vector<box> bricks = {{{0, 0, 0}, {dims[0], dims[1], dims[2]}}};
    penna_layout *layout = nullptr;

    while (int(bricks.size()) < fixture.ranks) {
        box &low = bricks[dice.roll(0, int(bricks.size()) - 1)];
        box high = low;
        const int axis = dice.roll(0, 2);

        low.extent[axis] = dice.roll(0, int(low.extent[axis]));
        high.start[axis] += low.extent[axis];
        high.extent[axis] -= low.extent[axis];
        bricks.insert(bricks.begin() + dice.roll(0, int(bricks.size())), high);
    }
    const box &own = bricks[fixture.rank];
    OK(penna_layout_brick(fixture.context, dims.data(), own.start, own.extent, &options, &layout));
    return layout;
}

} // namespace

penna_layout *random_layout(const Fixture &fixture, Dice &dice, Index dims,
                            const penna_layout_options &options)
{
    return dice.one_in(4) ? random_bricks(fixture, dice, dims, options)
                          : random_pencils(fixture, dice, dims, options);
}

void for_each_ghost(const penna_layout_info &info, const penna_halo_options &options,
                    const std::function<void(Index, size_t)> &visit)
{
    penna_layout_info filled = info;

    for (int axis = 0; axis < 3 && info.count > 0; axis++) {
        const int sides = options.sides == 0 ? 3 : options.sides >> (2 * axis);
        const int64_t low =
            (sides & 1) * (options.width_low[axis] != 0 ? options.width_low[axis] : info.halo_low[axis]);
        const int64_t high = (sides >> 1 & 1) * (options.width_high[axis] != 0 ? options.width_high[axis]
                                                                               : info.halo_high[axis]);

        filled.start[axis] -= low;
        filled.extent[axis] += low + high;
        filled.first -= low * info.stride[axis];
    }
    for_each_cell(filled, [&](Index cell, size_t at) {
        bool exists = true;
        int outside = 0;

        for (int axis = 0; axis < 3; axis++) {
            const int64_t wrapped = (cell[axis] % info.dims[axis] + info.dims[axis]) % info.dims[axis];

            outside +=
                cell[axis] < info.start[axis] || cell[axis] >= info.start[axis] + info.extent[axis] ? 1 : 0;
            exists &= wrapped == cell[axis] || options.periodic[axis] != 0;
            cell[axis] = wrapped;
        }
        if (exists && outside > 0 && (outside == 1 || options.stencil == PENNA_HALO_BOX))
            visit(cell, at);
    });
}

int64_t element_of(const penna_layout_info &info, Index cell)
{
    int64_t element = info.first;

    for (int axis = 0; axis < 3; axis++)
        element += (cell[axis] - info.start[axis]) * info.stride[axis];
    return element;
}

void for_each_cell(const penna_layout_info &info, const std::function<void(Index, size_t)> &visit)
{
    for (int64_t z = info.start[2]; z < info.start[2] + info.extent[2]; z++)
        for (int64_t y = info.start[1]; y < info.start[1] + info.extent[1]; y++)
            for (int64_t x = info.start[0]; x < info.start[0] + info.extent[0]; x++)
                visit({x, y, z}, size_t(element_of(info, {x, y, z})));
}

void number_cell(const int64_t dims[3], Index cell, uint64_t seed, size_t element, unsigned char *bytes)
{
    uint64_t state = uint64_t(cell[0] + dims[0] * (cell[1] + dims[1] * cell[2])) + (seed << 40);

    for (size_t i = 0; i < element; i++) {
        state = (state ^ state >> 29) * 0x9e3779b97f4a7c15 + 1;
        bytes[i] = static_cast<unsigned char>(state >> 56);
    }
}

Bytes pattern(size_t bytes, int seed)
{
    const Index dims = {1, 1, 1};
    Bytes made(bytes);

    number_cell(dims.data(), {0, 0, 0}, seed, bytes, made.data());
    return made;
}

Bytes numbered(const penna_layout_info &info, size_t element, uint64_t seed)
{
    Bytes bytes(size_t(info.count) * element, poison);

    for_each_cell(info, [&](Index cell, size_t at) {
        number_cell(info.dims, cell, seed, element, &bytes[at * element]);
    });
    return bytes;
}

testing::AssertionResult interior_is_numbered(const Bytes &found, const penna_layout_info &info,
                                              size_t element, uint64_t seed)
{
    Bytes expected = found;

    for_each_cell(info, [&](Index cell, size_t at) {
        number_cell(info.dims, cell, seed, element, &expected.at(at * element));
    });
    return same_bytes(found, expected);
}

testing::AssertionResult same_bytes(const Bytes &found, const Bytes &expected)
{
    if (found == expected)
        return testing::AssertionSuccess();

    const auto first = std::mismatch(found.begin(), found.end(), expected.begin(), expected.end()).first;
    return testing::AssertionFailure()
           << "byte " << first - found.begin() << " of " << found.size() << " is the first that is wrong";
}
