/* Arrays of over 2^31 cells on a rank. They are filled and checked a plane of z at a time. */
#include "tests/support/shapes.h"

namespace
{

class Huge : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (!IsSkipped() && (ranks != 2 || std::getenv("TEST_HUGE") == nullptr))
            GTEST_SKIP() << "it needs 2 ranks, 52 GiB of memory, and TEST_HUGE set";
    }

    /** Of a dense array whose slowest axis is z. A cell is a weighted sum of its global indices. */
    static void number_plane(const penna_layout_info &info, int64_t z, std::vector<uint32_t> &plane)
    {
        const uint32_t weights[] = {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U};
        const int fast = info.stride[PENNA_X] == 1 ? PENNA_X : PENNA_Y;
        const int slow = PENNA_X + PENNA_Y - fast;
        uint32_t *cell = plane.data();

        for (int64_t row = 0; row < info.extent[slow]; row++) {
            uint32_t value = uint32_t(z * weights[PENNA_Z] + (info.start[slow] + row) * weights[slow] +
                                      info.start[fast] * weights[fast]);

            for (const uint32_t *end = cell + info.extent[fast]; cell < end; value += weights[fast])
                *cell++ = value;
        }
    }
};

/* Rank 0 hands all of an array to rank 1: over 2^31 cells, and over 4 GiB, in one box. */
LABELLED_TEST_P(Huge, AMessageBeyond32Bits, "message")
{
    const Index dims = {2048, 2048, 513};
    const Index none = {0, 0, 0};
    const size_t plane = size_t(2) * 2048 * 2048;
    std::array<penna_layout *, 2> layouts{};
    void *array = nullptr;
    Bytes host(plane);

    for (const int owner : {0, 1})
        OK(penna_layout_brick(context, dims.data(), none.data(), (rank == owner ? dims : none).data(),
                              nullptr, &layouts[owner]));
    penna_plan *plan = transpose(layouts[0], layouts[1], PENNA_BYTES(2));
    OK(space->allocate(PGAS_IN_SPACE, plane * dims[2], &array));
    number_cell(dims.data(), none, 1, plane, host.data());
    const auto mark = [&](int64_t z) {
        std::copy_n(reinterpret_cast<unsigned char *>(&z), sizeof z, host.end() - sizeof z);
    };

    for (int64_t z = 0; z < dims[2] && rank == 0; z++) {
        mark(z);
        OK(pgas_transfer(&device, static_cast<char *>(array) + z * plane, host.data(), plane));
    }
    OK(penna_transpose(plan, 1, &array, &array, streams[0]));
    OK(penna_context_synchronize(context, streams[0]));
    Bytes found(plane);
    for (int64_t z = 0; z < dims[2] && rank == 1; z++) {
        mark(z);
        OK(pgas_transfer(&device, found.data(), static_cast<char *>(array) + z * plane, plane));
        EXPECT_TRUE(same_bytes(found, host)) << "plane " << z;
    }
    space->release(PGAS_IN_SPACE, array);
}

/* Boxes that are strided, and change their order, with messages of over 4 GiB. */
LABELLED_TEST_P(Huge, PencilsBeyond32Bits, "pencils")
{
    if (!is_pgas() && !is_a("mpi-alltoall"))
        GTEST_SKIP() << "the backends that pack copy as mpi-alltoall does";
    const Index dims = {2048, 2048, 1026};
    auto turned = sized<penna_layout_options>();

    turned.order[0] = PENNA_Y;
    turned.order[2] = PENNA_Z;
    penna_grid *made = grid(dims, {2, 1});
    const std::array<const penna_layout *, 2> layouts = {pencil(made, PENNA_X),
                                                         pencil(made, PENNA_Y, turned)};
    std::vector<uint32_t> plane(dims[0] * dims[1] / 2);
    std::vector<uint32_t> found(plane.size());
    const size_t bytes = plane.size() * sizeof plane[0];
    std::array<void *, 2> arrays{};

    for (void *&array : arrays)
        OK(penna_alloc(context, bytes * dims[2], &array));
    for (int64_t z = 0; z < dims[2]; z++) {
        number_plane(info_of(layouts[0]), z, plane);
        OK(pgas_transfer(&device, static_cast<char *>(arrays[0]) + z * bytes, plane.data(), bytes));
    }
    OK(penna_transpose(transpose(layouts[0], layouts[1], PENNA_F32), 1, arrays.data(), &arrays[1],
                       streams[0]));
    OK(penna_context_synchronize(context, streams[0]));
    for (int64_t z = 0; z < dims[2]; z++) {
        number_plane(info_of(layouts[1]), z, plane);
        OK(pgas_transfer(&device, found.data(), static_cast<char *>(arrays[1]) + z * bytes, bytes));
        ASSERT_TRUE(found == plane) << "plane " << z;
    }
}

ON_EVERY_BACKEND(Huge);

} // namespace
