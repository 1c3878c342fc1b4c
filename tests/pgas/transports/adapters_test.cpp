/* The choice of an adapter, on a machine that exists only as hwloc's XML. */
#include "tests/support/fixture.h"

extern "C" {
#include "pgas/transports/adapters.h"
}

namespace
{

using Links = std::vector<std::pair<const char *, int>>; // each adapter's name and merit

std::string chosen(const Links &links, unsigned processor, int place = 0)
{
    std::vector<pgas_port> ports;

    for (const auto &[name, merit] : links)
        ports.push_back({name, merit, 0, nullptr, 1});
    return pgas_port_choose(ports.data(), int(ports.size()), {place, processor, 0}).adapter;
}

/* Two packages of two NUMA nodes, with a processor each. The adapters are on nodes 0, 1, 3 and 3. */
class Adapters : public testing::Test
{
protected:
    const Setting topology{"HWLOC_XMLFILE", PENNA_SOURCE_DIR "/tests/support/topology.xml"};
    const Links all = {{"test_0", 1}, {"test_1", 1}, {"test_3a", 1}, {"test_3b", 1}};
};

TEST_F(Adapters, TheNearestIsChosen)
{
    if (!PENNA_HAVE_HWLOC)
        GTEST_SKIP() << "Penna was built without hwloc";
    for (int place = 0; place < 4; place++) {
        const std::string shared = place % 2 == 0 ? "test_3a" : "test_3b";

        EXPECT_EQ(chosen(all, 0, place), "test_0");
        EXPECT_EQ(chosen(all, 1, place), "test_1");
        EXPECT_EQ(chosen(all, 2, place), shared) << "its NUMA node has none, but its package has";
        EXPECT_EQ(chosen(all, 3, place), shared);
        EXPECT_EQ(chosen({{"test_3a", 1}, {"test_unknown", 1}, {"test_1", 1}}, 0, place), "test_1");
    }
}

TEST_F(Adapters, ABetterLinkBeatsANearerOne)
{
    EXPECT_EQ(chosen({{"test_0", 1}, {"test_3a", 2}, {"test_1", 1}}, 0), "test_3a");
}

TEST_F(Adapters, ThoseThatCannotBeToldApartAreSharedOut)
{
    const Links unknown = {{"test_x", 2}, {"test_slow", 1}, {"test_y", 2}};

    for (int place = 0; place < 4; place++) {
        EXPECT_EQ(chosen(unknown, 0, place), place % 2 == 0 ? "test_x" : "test_y");
        EXPECT_EQ(chosen(all, 99, place), all[place].first) << "the topology has no such processor";
    }
}

} // namespace
