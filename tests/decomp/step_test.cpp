/* A whole time step, again and again with new data and a late rank, and no waiting in between. */
#include "tests/support/shapes.h"

#include <cmath>
#include <cstring>

namespace
{

class Step : public Fixture
{
};

constexpr int64_t n = 12;

double value_at(Index cell, int turn)
{
    return double(((cell[0] + n) % n + 3 * ((cell[1] + n) % n) + 7 * ((cell[2] + n) % n) + 5) * (turn + 1) %
                  101);
}

/** How many halo cells of any rank stand for @p cell. */
int images_of(Index cell, const std::vector<penna_layout_info> &all)
{
    int images = -1;

    for (const penna_layout_info &info : all) {
        int product = 1;

        for (int axis = 0; axis < 3; axis++) {
            int along = 0;

            for (int64_t i = info.start[axis] - 1; i <= info.start[axis] + info.extent[axis]; i++)
                along += (i + n) % n == cell[axis] ? 1 : 0;
            product *= along;
        }
        images += product;
    }
    return images;
}

/* The step fills halos and adds them back, transposes, goes through an FFT and back, and sums over ranks. */
TEST_P(Step, AThousandReplaysStayRight)
{
    const int turns = case_count(1000);
    penna_grid *made = grid({n, n, n}, squarest());
    const penna_layout *x = pencil(made, PENNA_X, with_halo({1, 1, 1}));
    const penna_layout *z = pencil(made, PENNA_Z);
    const penna_layout_info before = info_of(x);
    const penna_layout_info after = info_of(z);
    penna_fft_options options = fft_options();
    penna_plan *halos = halo(x, PENNA_F64, halo_options());
    penna_plan *x_to_z = transpose(x, z, PENNA_F64);
    penna_plan *fft = nullptr;

    options.scaling = PENNA_SCALE_BACKWARD;
    OK(penna_plan_fft(z, PENNA_F64, &options, &fft));

    /* Each turn has a record: the array and then a number to sum, going in and coming out. */
    const size_t in = before.count + 1;
    const size_t out = after.count + 1;
    std::vector<double> inputs(in * turns);
    for (int turn = 0; turn < turns; turn++) {
        for_each_cell(before, [&](Index cell, size_t at) { inputs[in * turn + at] = value_at(cell, turn); });
        inputs[in * turn + before.count] = turn * (rank + 1);
    }
    const Array sources(*this, Kind::plain, 8 * inputs.size());
    const Array results(*this, Kind::plain, 8 * out * (turns + 1));
    const Array field(*this, Kind::heap, 8 * in);
    const Array turned(*this, Kind::plain, 8 * out);
    const Array spectrum(*this, Kind::heap, 16 * n * n * n);
    void *const arrays[] = {field.data(), turned.data(), spectrum.data()};
    double *const total = static_cast<double *>(turned.data()) + after.count;
    const auto keep = [&](int slot) {
        copy_on(streams[0], static_cast<double *>(results.data()) + out * slot, turned.data(), 8 * out);
    };
    const auto *first = reinterpret_cast<const unsigned char *>(inputs.data());

    sources.write(Bytes(first, first + 8 * inputs.size()));
    const auto prepare = [&](int turn) {
        keep(turn);
        copy_on(streams[0], field.data(), static_cast<double *>(sources.data()) + in * turn, 8 * in);
        delay(turn);
    };
    replay(streams[0], turns, prepare, [&] {
        OK(penna_halo_start(halos, 1, arrays, streams[0]));
        copy_on(streams[0], total, static_cast<double *>(field.data()) + before.count, 8);
        OK(penna_halo_finish(halos, streams[0]));
        OK(penna_halo_accumulate(halos, 1, arrays, streams[0]));
        OK(penna_transpose(x_to_z, 1, &arrays[0], &arrays[1], streams[0]));
        OK(penna_fft_forward(fft, 1, &arrays[1], &arrays[2], streams[0]));
        OK(penna_fft_backward(fft, 1, &arrays[2], &arrays[1], streams[0]));
        OK(penna_allreduce(context, total, 1, PENNA_F64, PENNA_SUM, streams[0]));
    });
    keep(turns);

    std::vector<double> found(out * turns);
    std::vector<penna_layout_info> all(ranks);
    int wrong = 0;
    std::memcpy(found.data(), results.read().data() + 8 * out, 8 * found.size());
    for (int other = 0; other < ranks; other++)
        all[other] = info_of(x, other);
    for_each_cell(after, [&](Index cell, size_t at) {
        const int copies = 1 + images_of(cell, all);

        for (int turn = 0; turn < turns; turn++)
            wrong += std::abs(found[out * turn + at] - copies * value_at(cell, turn)) < 1e-10 ? 0 : 1;
    });
    for (int turn = 0; turn < turns; turn++)
        wrong += 2 * found[out * turn + after.count] == turn * ranks * (ranks + 1) ? 0 : 1;
    EXPECT_EQ(wrong, 0);
}

LABEL_SUITE(Step, "internode");
ON_EVERY_BACKEND(Step);

} // namespace
