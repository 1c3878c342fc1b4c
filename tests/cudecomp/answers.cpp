/* What transposes and halo updates must leave in an array, worked out from the pencils' bounds alone. */
#include "tests/cudecomp/fixture.h"

#include <algorithm>

namespace
{

constexpr uint32_t poison = 0xdeadbeef;

using Bounds = std::array<std::array<int32_t, 2>, 3>;

Bounds bounds_of(const Pencil &info)
{
    Bounds bounds = {};

    for (int i = 0; i < 3; i++)
        bounds[info.order[i]] = {info.lo[i], info.hi[i]};
    return bounds;
}

Cell cell_at(const Pencil &info, int64_t element)
{
    Cell cell = {};

    for (int i = 0; i < 3; i++) {
        const int axis = info.order[i];
        const int32_t index = info.lo[i] - info.halo_extents[axis] + int32_t(element % info.shape[i]);

        cell.index[axis] = index;
        cell.inside[axis] = index >= info.lo[i] && index <= info.hi[i];
        cell.padding |= index > info.hi[i] + info.halo_extents[axis];
        element /= info.shape[i];
    }
    return cell;
}

/** NULL stands for none, and the rank's parity decides which of the two it passes. */
const int32_t *argument(const Triple &widths, int rank)
{
    return widths == none && rank % 2 == 0 ? nullptr : widths.data();
}

/** The rank in line with @p own along @p dim that has the cell @p index, or -1. */
int owner_of(const std::vector<Bounds> &all, const Bounds &own, int dim, int32_t index)
{
    for (size_t rank = 0; rank < all.size(); rank++) {
        Bounds theirs = all[rank];
        const bool holds = index >= theirs[dim][0] && index <= theirs[dim][1];

        theirs[dim] = own[dim];
        if (holds && theirs == own)
            return int(rank);
    }
    return -1;
}

size_t differences(const Words &found, const Words &expected, const Words &compared)
{
    size_t count = 0;

    for (size_t i = 0; i < compared.size(); i++)
        count += compared[i] && found[i] != expected[i] ? 1 : 0;
    return count;
}

} // namespace

bool is_interior(const Cell &cell)
{
    return cell.inside[0] && cell.inside[1] && cell.inside[2];
}

uint32_t label_of(Triple index, int owner)
{
    return ((uint32_t(owner + 1) * 128 + index[2] + 32) * 128 + index[1] + 32) * 128 + index[0] + 32;
}

Words labelled(const Pencil &info, cudecompDataType_t dtype,
               const std::function<uint32_t(const Cell &)> &label)
{
    int64_t bytes = 0;
    Words words;

    OK(cudecompGetDataTypeSize(dtype, &bytes));
    for (int64_t element = 0; element < info.size; element++) {
        const uint32_t value = label(cell_at(info, element));

        for (uint32_t word = 0; word < bytes / 4; word++)
            words.push_back(value * (2 * word + 1));
    }
    return words;
}

void Fixture::expect_right(cudecompGridDesc_t grid, const Transpose &call) const
{
    const Pencil from = pencil(grid, stops[call.step], call.in);
    const Pencil to = pencil(grid, stops[call.step + 1], call.out);
    const Words expected =
        labelled(to, call.dtype, [](const Cell &c) { return is_interior(c) ? label_of(c.index) : poison; });
    Words given =
        labelled(from, call.dtype, [](const Cell &c) { return label_of(c.index, is_interior(c) ? 0 : 1); });

    given.resize(std::max(given.size(), call.in_place ? expected.size() : 0));
    const Array input(given, call.in.memory);
    const Array output(labelled(to, call.dtype, [](const Cell &) { return poison; }), call.out.memory);
    const Array work({poison});
    OK(transposes[call.step](handle, grid, input.data(), (call.in_place ? input : output).data(),
                             call.work ? call.work : work.data(), call.dtype, argument(call.in.halo, rank),
                             argument(call.out.halo, rank), argument(call.in.padding, rank),
                             argument(call.out.padding, rank), cudaStream_t(the_machine().stream)));
    EXPECT_TRUE(work.read() == Words{poison});
    if (call.in_place) {
        EXPECT_EQ(differences(input.read(), expected, labelled(to, call.dtype, is_interior)), 0U)
            << "step " << call.step;
    } else {
        EXPECT_TRUE(output.read() == expected) << "step " << call.step;
        EXPECT_TRUE(input.read() == given) << "step " << call.step;
    }
}

void Fixture::expect_right(cudecompGridDesc_t grid, const Update &call) const
{
    const Pencil info = pencil(grid, call.axis, call.side);
    const Bounds own = bounds_of(info);
    const bool empty = std::any_of(own.begin(), own.end(), [](auto ends) { return ends[1] < ends[0]; });
    const bool any_period = call.periods[0] || call.periods[1] || call.periods[2];
    std::vector<Bounds> all(ranks);
    Config known;

    OK(cudecompGetGridDescConfig(handle, grid, &known));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);

    /* Every cell starts with a label of its own rank's, those of the outer halos too. */
    const auto before = [&](const Cell &cell) { return label_of(cell.index, rank); };
    const auto after = [&](const Cell &cell) {
        const int32_t length = known.gdims[call.dim];
        Triple source = cell.index;

        if (call.periods[call.dim])
            source[call.dim] = (source[call.dim] % length + length) % length;
        const int owner = owner_of(all, own, call.dim, source[call.dim]);
        return empty || cell.padding || owner < 0 ? before(cell) : label_of(source, owner);
    };
    const Array array(labelled(info, call.dtype, before), call.side.memory);
    const Array work({poison});
    OK(updates[call.axis](handle, grid, array.data(), work.data(), call.dtype, call.side.halo.data(),
                          any_period ? call.periods.data() : nullptr, call.dim,
                          argument(call.side.padding, rank), cudaStream_t(the_machine().stream)));
    EXPECT_TRUE(array.read() == labelled(info, call.dtype, after))
        << "axis " << call.axis << ", dim " << call.dim;
    EXPECT_TRUE(work.read() == Words{poison});
}
