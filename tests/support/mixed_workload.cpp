#include "tests/support/mixed_workload.h"

#include <cstring>

namespace
{

constexpr int64_t n = 8;
constexpr size_t room = 8 * (n + 2) * (n + 2) * (n + 2);

/** The array with each halo cell numbered as its periodic image is. */
Bytes wrapped(const penna_layout_info &info, uint64_t seed)
{
    Bytes bytes = numbered(info, 8, seed);

    for_each_ghost(info, Fixture::halo_options(),
                   [&](Index cell, size_t at) { number_cell(info.dims, cell, seed, 8, &bytes[8 * at]); });
    return bytes;
}

} // namespace

MixedWorkload::MixedWorkload(const Fixture &fixture, const std::vector<std::string> &backends)
    : fixture(fixture), first(fixture, Kind::heap, room), second(fixture, Kind::heap, room),
      plain(fixture, Kind::plain, room), record(fixture, Kind::plain, room * slots)
{
    penna_grid *grid = fixture.grid({n, n, n}, fixture.squarest());
    const penna_layout *x = Fixture::pencil(grid, PENNA_X);
    const penna_layout *y = Fixture::pencil(grid, PENNA_Y);
    const penna_layout *z = Fixture::pencil(grid, PENNA_Z);
    const penna_layout *haloed = Fixture::pencil(grid, PENNA_X, with_halo({1, 1, 1}));

    for (const std::string &backend : backends) {
        penna_plan_options apart = Fixture::plan_options();
        penna_plan_options in_place = Fixture::plan_options(1, true);
        penna_halo_options periodic = Fixture::halo_options();

        apart.backend = in_place.backend = periodic.backend = backend.c_str();
        add(Fixture::transpose(x, y, PENNA_F64, apart), x, y, &first, &second);
        add(Fixture::transpose(y, z, PENNA_F64, apart), y, z, &second, &plain);
        add(Fixture::transpose(z, x, PENNA_F64, in_place), z, x, &first, &first);
        add(Fixture::halo(haloed, PENNA_F64, periodic), haloed, haloed, &second, nullptr);
    }
}

void MixedWorkload::add(penna_plan *plan, const penna_layout *from, const penna_layout *to, const Array *in,
                        const Array *out)
{
    const size_t bytes = 8 * size_t(info_of(from).count);
    Item item = {plan, in, out, Array(fixture, Kind::plain, versions * bytes), bytes, {}};
    Bytes all;

    for (int version = 0; version < versions; version++) {
        const uint64_t seed = items.size() * versions + version;
        const Bytes input = numbered(info_of(from), 8, seed);

        all.insert(all.end(), input.begin(), input.end());
        item.results.push_back(out != nullptr ? numbered(info_of(to), 8, seed) : wrapped(info_of(to), seed));
    }
    item.inputs.write(all);
    items.push_back(std::move(item));
}

const MixedWorkload::Item &MixedWorkload::item_of(int turn) const
{
    return items[(unsigned(turn) * 2654435761U >> 12) % items.size()];
}

penna_status MixedWorkload::run(int turn, int slot) const
{
    const Item &item = item_of(turn);
    penna_stream stream = fixture.streams[0];
    void *const in = item.in->data();
    void *const out = item.out != nullptr ? item.out->data() : in;

    copy_on(stream, in, static_cast<char *>(item.inputs.data()) + turn % versions * item.input_bytes,
            item.input_bytes);

    const penna_status status = item.out != nullptr ? penna_transpose(item.plan, 1, &in, &out, stream)
                                                    : penna_halo(item.plan, 1, &in, stream);
    copy_on(stream, static_cast<char *>(record.data()) + slot * room, out, item.results[0].size());
    return status;
}

int MixedWorkload::count_wrong(int first, int turns) const
{
    const Bytes found = record.read();
    int wrong = 0;

    for (int slot = 0; slot < turns; slot++) {
        const Bytes &result = item_of(first + slot).results[(first + slot) % versions];

        wrong += std::memcmp(&found[slot * room], result.data(), result.size()) != 0 ? 1 : 0;
    }
    return wrong;
}
