/* Rows that are too short to be stored straight into a peer's array. */
#include "tests/support/resource_use.h"
#include "tests/support/shapes.h"

extern "C" {
#include "decomp/backends/pgas/short_rows.h"
#include "decomp/geometry/halo.h"
}

namespace
{

enum class Node { cpus, one_gpu, gpus };

/** Of rank 0, with f64, where all ranks of the process grid are on one node. */
bool is_packed(Node node, std::array<int, 2> parts, const std::function<penna_status(traffic *)> &list)
{
    std::vector<pgas_member> members(size_t(parts[0]) * size_t(parts[1]));
    pgas_space space{};
    platform own{};
    exchange problem{&own, {}, 8, 1};

    for (size_t rank = 0; rank < members.size(); rank++)
        members[rank] = {int(rank), 0, 0, {}, {node == Node::gpus ? uint8_t(rank) : uint8_t(0)}};
    space.asynchronous = node != Node::cpus;
    own.team.space = &space;
    own.team.node.members = members.data();
    own.team.node.local_size = int(members.size());
    OK(list(&problem.traffic));

    const bool packed = stores_short_rows(&problem);
    traffic_release(&problem.traffic);
    return packed;
}

layout pencils_of(int64_t length, std::array<int, 2> parts, int axis)
{
    layout made = {{{length, length, length}, {parts[0], parts[1]}}, {0, 1, 2}};

    made.tiling.pencil = axis;
    return made;
}

bool transpose_is_packed(Node node, int64_t length, std::array<int, 2> parts, std::array<int, 2> axes)
{
    const layout from = pencils_of(length, parts, axes[0]);
    const layout to = pencils_of(length, parts, axes[1]);

    return is_packed(node, parts, [&](traffic *made) { return traffic_of_transpose(&from, &to, 0, made); });
}

bool halo_is_packed(Node node, int64_t length, int axis)
{
    layout haloed = pencils_of(length, {2, 4}, axis);
    const struct halo update = {&haloed, {1, 1, 1}, {1, 1, 1}, {true, true, true}, false};

    std::fill_n(haloed.halo_low, 3, 1);
    std::fill_n(haloed.halo_high, 3, 1);
    return is_packed(node, {2, 4}, [&](traffic *made) { return traffic_of_halo(&update, 0, made); });
}

TEST(ShortRows, OnTheHostTheyAreThoseThatTouchFarMorePagesThanTheyFill)
{
    EXPECT_TRUE(transpose_is_packed(Node::cpus, 256, {32, 1}, {PENNA_Y, PENNA_X}));
    EXPECT_FALSE(transpose_is_packed(Node::cpus, 256, {2, 1}, {PENNA_Y, PENNA_X}));
    EXPECT_FALSE(transpose_is_packed(Node::cpus, 64, {32, 1}, {PENNA_Y, PENNA_X}));
    EXPECT_FALSE(transpose_is_packed(Node::cpus, 256, {1, 32}, {PENNA_Y, PENNA_Z}));
    EXPECT_FALSE(transpose_is_packed(Node::cpus, 256, {1, 32}, {PENNA_Z, PENNA_Y}));
}

TEST(ShortRows, AHalosXFacesArePackedForAnotherGpu)
{
    EXPECT_TRUE(halo_is_packed(Node::gpus, 256, PENNA_Z));
    EXPECT_FALSE(halo_is_packed(Node::one_gpu, 256, PENNA_Z));
    EXPECT_FALSE(halo_is_packed(Node::gpus, 256, PENNA_X)) << "only its edges are short";
    EXPECT_FALSE(halo_is_packed(Node::gpus, 16, PENNA_Z)) << "a further phase would take longer";
    EXPECT_FALSE(transpose_is_packed(Node::gpus, 256, {8, 1}, {PENNA_Y, PENNA_X}));
}

class StagedRows : public Fixture
{
};

TEST_P(StagedRows, ARankTouchesLittleOfItsPeersArrays)
{
    if (ranks != 2 || context_info().mapped_ranks < ranks)
        GTEST_SKIP() << "it is sized for two ranks that map each other";
    auto padded = sized<penna_layout_options>();
    padded.padding[0] = 500;

    penna_grid *made = grid({8, 256, 128}, {2, 1});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_X, padded);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const size_t bytes = 8 * size_t(info_of(to).count);
    const Array in(*this, Kind::heap, 8 * size_t(info_of(from).count));
    const Array out(*this, Kind::heap, bytes);
    void *const arrays[] = {in.data(), out.data()};

    in.write(numbered(info_of(from), 8, 1));

    const int64_t before = resident_bytes();
    OK(penna_transpose(plan, 1, &arrays[0], &arrays[1], nullptr));
    EXPECT_LT(resident_bytes() - before, int64_t(bytes) / 4);
    EXPECT_EQ(info_of(plan).route, PENNA_ROUTE_STAGED);
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, 1)));
}

INSTANTIATE_TEST_SUITE_P(host, StagedRows, testing::Values(Target{PENNA_MEMORY_HOST, "pgas"}), target_name);

} // namespace
