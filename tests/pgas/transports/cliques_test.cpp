/* Who is to map whom, on machines larger than the tests' jobs. */
#include "tests/support/shapes.h"

extern "C" {
#include "pgas/transports/cliques.h"
}

#include <memory>

namespace
{

using Reach = std::function<bool(int from, int to)>;

/** The first of each rank's set, where @p together ranks make a unit. */
std::vector<int> cliques_of(int count, const Reach &reaches, int together = 1)
{
    const auto reached = std::make_unique<bool[]>(size_t(count) * size_t(count));
    std::vector<int> units(count);
    std::vector<int> first(count);

    for (int to = 0; to < count; to++) {
        units[to] = to / together;
        for (int from = 0; from < count; from++)
            reached[to * count + from] = reaches(from, to);
    }
    pgas_find_cliques(count, reached.get(), units.data(), first.data());
    return first;
}

TEST(Cliques, AllOfAnNvswitchNodeOrOf128CpuRanksAreOneSet)
{
    for (const int count : {8, 72, 128})
        EXPECT_EQ(cliques_of(count, [](int, int) { return true; }), std::vector<int>(count, 0));
}

TEST(Cliques, PcieIslandsAreFoundHoweverRanksArePlaced)
{
    EXPECT_EQ(cliques_of(8, [](int from, int to) { return from / 4 == to / 4; }),
              (std::vector<int>{0, 0, 0, 0, 4, 4, 4, 4}));
    EXPECT_EQ(cliques_of(8, [](int from, int to) { return from % 2 == to % 2; }),
              (std::vector<int>{0, 1, 0, 1, 0, 1, 0, 1}));
}

TEST(Cliques, ARackLosesOnlyTheMachineWithABadRoute)
{
    const std::vector<int> first = cliques_of(
        72, [](int from, int to) { return from != 41 || to != 2; }, 4);

    for (int rank = 0; rank < 72; rank++)
        EXPECT_EQ(first[rank], rank / 4 == 10 ? 40 : 0) << rank;
}

TEST(Cliques, RanksOfASetAlwaysReachEachOther)
{
    Dice dice(19);

    for (int turn = 0; turn < 200; turn++) {
        const int count = dice.roll(1, 12);
        std::vector<bool> routes(size_t(count) * size_t(count));

        std::generate(routes.begin(), routes.end(), [&] { return !dice.one_in(8); });

        const Reach reaches = [&](int from, int to) { return routes[from * count + to]; };
        const std::vector<int> first = cliques_of(count, reaches);
        for (int from = 0; from < count; from++) {
            EXPECT_EQ(first[first[from]], first[from]);
            for (int to = 0; to < count; to++)
                EXPECT_TRUE(from == to || first[from] != first[to] || reaches(from, to));
        }
    }
}

} // namespace
