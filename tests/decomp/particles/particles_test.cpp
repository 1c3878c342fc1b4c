/* Migration and ghosts, against a search of all particles and all ranks' boxes. */
#include "tests/support/allocations.h"
#include "tests/support/numbers.h"
#include "tests/support/shapes.h"

#include <cmath>
#include <map>
#include <set>

namespace
{

using Position = std::array<double, 3>;

/** A domain, and particles that have a position, a number, and three bytes that follow from that. */
template <typename Real>
struct Swarm {
    const Fixture &fixture;
    const penna_layout *layout;
    penna_domain_options options;
    penna_domain *domain = nullptr;
    std::vector<Array> arrays;
    std::vector<void *> addresses;
    std::vector<int64_t> bytes;
    penna_particles particles = sized<penna_particles>();

    Swarm(const Fixture &fixture, const penna_layout *layout, penna_domain_options options, int64_t capacity,
          Kind kind = Kind::plain)
        : fixture(fixture), layout(layout), options(options),
          bytes(options.components == 1 ? 3 : 1, options.components * sizeof(Real))
    {
        OK(penna_domain_create(layout, sizeof(Real) == 4 ? PENNA_F32 : PENNA_F64, &options, &domain));
        bytes.insert(bytes.end(), {8, 3});
        for (const int64_t each : bytes)
            arrays.emplace_back(fixture, kind, size_t(capacity * each));
        addresses = pointers(arrays);
        particles = {sizeof particles, 0, capacity, 0, int64_t(bytes.size()), addresses.data(), bytes.data()};
    }

    void write(const std::map<int64_t, Position> &own)
    {
        std::vector<std::vector<Real>> positions(bytes.size() - 2);
        std::vector<int64_t> numbers;
        Bytes tags;

        for (const auto &[number, position] : own) {
            for (int i = 0; i < std::max(3, options.components); i++)
                positions[i % positions.size()].push_back(Real(i < 3 ? position[i] : double(number)));
            numbers.push_back(number);
            tags.insert(tags.end(), {uint8_t(number), uint8_t(number >> 8), uint8_t(number * 3)});
        }
        for (size_t i = 0; i < positions.size(); i++)
            arrays[i].write(bytes_of(positions[i]));
        arrays.end()[-2].write(bytes_of(numbers));
        arrays.back().write(tags);
        particles.count = int64_t(own.size());
    }

    /** In the arrays' order. Expects each particle's items to belong together. */
    std::vector<std::pair<int64_t, Position>> read() const
    {
        const std::vector<int64_t> numbers = numbers_of<int64_t>(arrays.end()[-2].read());
        const Bytes tags = arrays.back().read();
        std::vector<std::vector<Real>> positions;
        std::vector<std::pair<int64_t, Position>> found(particles.count);
        int64_t strays = 0;

        for (size_t i = 0; i + 2 < arrays.size(); i++)
            positions.push_back(numbers_of<Real>(arrays[i].read()));
        for (int64_t i = 0; i < particles.count; i++) {
            found[i].first = numbers[i];
            for (int axis = 0; axis < 3; axis++)
                found[i].second[axis] = options.components == 1 ? positions[axis][i]
                                                                : positions[0][i * options.components + axis];
            strays += int(tags[3 * i] != uint8_t(numbers[i]) || tags[3 * i + 2] != uint8_t(numbers[i] * 3));
            strays +=
                int(options.components > 3 && positions[0][i * options.components + 3] != Real(numbers[i]));
        }
        EXPECT_EQ(strays, 0);
        return found;
    }

    /** By the header's formula. */
    int owner(const Position &position) const
    {
        const penna_layout_info whole = info_of(layout);
        Index cell{};

        for (int axis = 0; axis < 3; axis++)
            cell[axis] = int64_t(std::clamp(std::floor((position[axis] - options.origin[axis]) *
                                                       (double(whole.dims[axis]) / options.lengths[axis])),
                                            0.0, double(whole.dims[axis] - 1)));
        for (int rank = 0;; rank++) {
            const penna_layout_info info = info_of(layout, rank);
            bool holds = true;

            for (int axis = 0; axis < 3; axis++)
                holds &= cell[axis] >= info.start[axis] && cell[axis] < info.start[axis] + info.extent[axis];
            if (holds)
                return rank;
        }
    }
};

class Particles : public Fixture
{
protected:
    static penna_domain_options unit_box()
    {
        return {sizeof(penna_domain_options), {}, {1, 1, 1}, {1, 1, 1}, 3};
    }

    const penna_layout *slabs() const { return pencil(grid({1, 1, ranks}, {1, ranks}), PENNA_X); }

    static penna_domain_options random_box(Dice &dice)
    {
        auto options = sized<penna_domain_options>();

        for (int axis = 0; axis < 3; axis++) {
            options.origin[axis] = dice.among({0.0, 0.0, -0.3, 17.1});
            options.lengths[axis] = dice.among({1.0, 0.7, 2 * M_PI});
            options.periodic[axis] = dice.roll(0, 2);
        }
        options.components = dice.among({1, 3, 3, 4});
        return options;
    }

    /** Many lie on the cells' faces, or one rounding from them, and some far outside. */
    template <typename Real>
    static std::vector<Position> random_positions(Dice &dice, const penna_domain_options &box, Index dims,
                                                  int count)
    {
        std::vector<Position> positions(count);

        for (Position &position : positions) {
            for (int axis = 0; axis < 3; axis++) {
                const double fraction = dice.one_in(4) ? dice.roll(0, int(dims[axis])) / double(dims[axis])
                                                       : 0.5 + dice.real() * (dice.one_in(10) ? 9 : 0.5);
                const auto x = Real(box.origin[axis] + fraction * box.lengths[axis]);

                position[axis] = dice.one_in(3) ? std::nextafter(x, Real(dice.among({-99, 99}))) : x;
            }
        }
        return positions;
    }

    template <typename Real>
    void expect_migrated(const Swarm<Real> &swarm, const std::vector<Position> &before) const
    {
        std::vector<int> copies(before.size());
        int64_t wrong = 0;

        for (const auto &[number, position] : swarm.read()) {
            int owner = -1;

            copies.at(number)++;
            OK(penna_domain_owner(swarm.domain, before[number].data(), &owner));
            wrong += int(swarm.owner(position) != rank || owner != rank);
            for (int axis = 0; axis < 3; axis++) {
                const double low = swarm.options.origin[axis];
                const double length = swarm.options.lengths[axis];
                const double was = before[number][axis];

                if (swarm.options.periodic[axis] == 0 || (was >= low && was < low + length))
                    wrong += int(position[axis] != was);
                else
                    wrong += int(position[axis] < low || position[axis] >= low + length ||
                                 std::abs(std::remainder(position[axis] - was, length)) >
                                     100 * std::numeric_limits<Real>::epsilon());
            }
        }
        MPI_Allreduce(MPI_IN_PLACE, copies.data(), int(copies.size()), MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        EXPECT_EQ(wrong, 0);
        EXPECT_EQ(copies, std::vector<int>(before.size(), 1));
    }

    /** How far a position is beyond a rank's cells, along the axis where that is most. */
    template <typename Real>
    static double distance(const Swarm<Real> &swarm, const penna_layout_info &info, const Position &position)
    {
        double most = info.count == 0 ? INFINITY : -INFINITY;

        for (int axis = 0; axis < 3; axis++) {
            const double spacing = swarm.options.lengths[axis] / double(info.dims[axis]);
            const double x = position[axis] - swarm.options.origin[axis];
            const int64_t end = info.start[axis] + info.extent[axis];

            if (swarm.options.periodic[axis] != 0 || info.start[axis] > 0)
                most = std::max(most, double(info.start[axis]) * spacing - x);
            if (swarm.options.periodic[axis] != 0 || end < info.dims[axis])
                most = std::max(most, x - double(end) * spacing);
        }
        return most;
    }

    /** The list has every image that is within the cut-off of a rank, once, and none that is clearly not. */
    template <typename Real>
    void expect_ghosts(const Swarm<Real> &swarm, double cutoff) const
    {
        const double *lengths = swarm.options.lengths;
        const auto own = swarm.read();
        auto list = sized<penna_list>();
        std::set<std::array<int64_t, 5>> listed;
        int64_t wrong = 0;

        OK(penna_list_ghosts(swarm.domain, &swarm.particles, cutoff, &list, streams[0]));
        for (int64_t i = 0; i < list.count; i++)
            listed.insert({list.ranks[i], list.indices[i], std::lround(list.shifts[3 * i] / lengths[0]),
                           std::lround(list.shifts[3 * i + 1] / lengths[1]),
                           std::lround(list.shifts[3 * i + 2] / lengths[2])});
        EXPECT_EQ(int64_t(listed.size()), list.count);
        for (int peer = 0; peer < ranks; peer++) {
            const penna_layout_info info = info_of(swarm.layout, peer);

            for (int64_t i = 0; i < int64_t(own.size()) * 125; i++) {
                const Index image = {i % 5 - 2, i / 5 % 5 - 2, i / 25 % 5 - 2};
                bool exists = peer != rank || image != Index{};
                Position position = own[i / 125].second;

                for (int axis = 0; axis < 3; axis++) {
                    position[axis] += double(image[axis]) * lengths[axis];
                    exists &= image[axis] == 0 || swarm.options.periodic[axis] != 0;
                }
                const double beyond = exists ? distance(swarm, info, position) - cutoff : INFINITY;
                const bool is_listed = listed.erase({peer, i / 125, image[0], image[1], image[2]}) > 0;
                wrong += int(is_listed ? beyond > 1000 * std::numeric_limits<Real>::epsilon() : beyond <= 0);
            }
        }
        EXPECT_EQ(wrong, 0);
        EXPECT_EQ(listed.size(), 0U);
    }

    template <typename Real>
    void check_random_case(Dice &dice, int most, bool with_ghosts) const
    {
        const Index dims = dice.dims(12);
        penna_layout *layout = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const penna_domain_options box = random_box(dice);
        const std::vector<Position> positions = random_positions<Real>(dice, box, dims, dice.roll(0, most));
        Swarm<Real> swarm(*this, layout, box, int64_t(positions.size()), dice.kind());
        const int strays = dice.among({1, 2, 50}); // one in so many starts on any rank
        const int starters = dice.roll(1, ranks);
        std::map<int64_t, Position> own;

        for (size_t i = 0; i < positions.size(); i++)
            if ((dice.one_in(strays) ? dice.roll(0, starters - 1) : swarm.owner(positions[i])) == rank)
                own[int64_t(i)] = positions[i];
        swarm.write(own);
        OK(penna_migrate(swarm.domain, &swarm.particles, streams[0]));
        EXPECT_EQ(swarm.particles.most_needed, 0);
        expect_migrated(swarm, positions);

        const auto settled = swarm.read();
        OK(penna_migrate(swarm.domain, &swarm.particles, streams[0]));
        EXPECT_EQ(swarm.read(), settled);
        if (with_ghosts)
            expect_ghosts(swarm, dice.among({0.0, 0.05, 0.3, 0.9}));
        OK(penna_domain_destroy(swarm.domain));
        OK(penna_layout_destroy(layout));
    }

    void check_random_cases(int first_seed, int count, int most) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);

            if (seed % 2 == 0)
                check_random_case<double>(dice, most, most < 1000);
            else
                check_random_case<float>(dice, most, most < 1000);
        }
    }

    /** Three on each rank's slab. */
    std::map<int64_t, Position> three_each(double z_shift = 0) const
    {
        std::map<int64_t, Position> own;

        for (int i = 0; i < 3; i++)
            own[3 * rank + i] = {0.5, 0.5, (rank + 0.25 * (i + 1)) / ranks + z_shift};
        return own;
    }
};

LABELLED_TEST_P(Particles, RandomOnesReachTheirOwnersAndHaveTheirGhosts, "random")
{
    check_random_cases(0, case_count(100), 300);
}

TEST_P(Particles, TheGpusArithmeticGivesTheSameOnTheHost)
{
    if (on_gpu())
        GTEST_SKIP() << "the other cases run the kernels themselves";
    const Setting engine("PENNA_HOST_COPY", "reference");

    reopen();
    check_random_cases(1000, case_count(30), 300);
}

LABELLED_TEST_P(Particles, ManyAreSharedAmongThreads, "large")
{
    const Setting threads("PENNA_THREADS", "3");

    reopen();
    check_random_cases(2000, 4, 200000);
}

TEST_P(Particles, TheyGoByMpiToOtherNodesAndIfTheHeapHasALimit)
{
    reopen({sizeof(penna_context_options), 0, 0, int64_t(1) << 30});
    check_random_cases(3000, case_count(10), 300);

    const Setting nodes("PENNA_NODE_SIZE", "2");
    const Setting none("PENNA_TRANSPORT", "none");
    reopen();
    check_random_cases(3100, case_count(10), 9000);
}

/* With 128 ranks, that is more pieces than one copy of records takes. */
LABELLED_TEST_P(Particles, EveryRankMaySendToAll, "128-ranks")
{
    std::vector<Position> positions(size_t(ranks) * size_t(ranks));
    Swarm<double> swarm(*this, slabs(), unit_box(), ranks);
    std::map<int64_t, Position> own;

    for (int i = 0; i < ranks * ranks; i++) {
        positions[i] = {0.5, 0.5, (i % ranks + 0.5) / ranks};
        if (i / ranks == rank)
            own[i] = positions[i];
    }
    swarm.write(own);
    OK(penna_migrate(swarm.domain, &swarm.particles, streams[0]));
    expect_migrated(swarm, positions);
}

TEST_P(Particles, TooLittleRoomGivesTheCountNeededAndLosesNone)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank always has room";
    Swarm<double> swarm(*this, slabs(), unit_box(), 3 * ranks);
    std::map<int64_t, Position> own = three_each();

    for (auto &[number, position] : own)
        position[2] = -1e-3; // which wraps to the last rank
    swarm.write(own);
    const auto before = swarm.read();
    swarm.particles.capacity = 3 * ranks - 1;
    EXPECT_ALL_FAIL(penna_migrate(swarm.domain, &swarm.particles, streams[0]), PENNA_NO_MEMORY,
                    "must be at least " + std::to_string(3 * ranks));
    EXPECT_EQ(swarm.particles.needed, rank == ranks - 1 ? 3 * ranks : 3);
    EXPECT_EQ(swarm.particles.most_needed, 3 * ranks);
    EXPECT_EQ(swarm.read(), before);

    swarm.particles.capacity = swarm.particles.needed;
    OK(penna_migrate(swarm.domain, &swarm.particles, streams[0]));
    EXPECT_EQ(swarm.particles.most_needed, 0);
    EXPECT_EQ(int(swarm.read().size()), rank == ranks - 1 ? 3 * ranks : 0);
}

LABELLED_TEST_P(Particles, APositionThatIsNotFiniteIsNamedAndNoneMoves, "misuse")
{
    penna_domain_options box = unit_box();

    box.periodic[PENNA_Y] = 0;
    Swarm<float> swarm(*this, slabs(), box, 6);
    for (const double bad : {double(NAN), double(INFINITY), -double(INFINITY)}) {
        std::map<int64_t, Position> own = three_each(1.0 / ranks);
        auto list = sized<penna_list>();

        if (rank == ranks - 1)
            own[3 * rank + 1][PENNA_Y] = bad;
        swarm.write(own);
        const Bytes before = swarm.arrays[0].read();
        EXPECT_ALL_FAIL(penna_migrate(swarm.domain, &swarm.particles, streams[0]), PENNA_INVALID_ARGUMENT,
                        "particle[1] has y = ");
        EXPECT_TRUE(same_bytes(swarm.arrays[0].read(), before));
        EXPECT_EQ(swarm.particles.count, 3);
        EXPECT_ALL_FAIL(penna_list_ghosts(swarm.domain, &swarm.particles, 0.1, &list, streams[0]),
                        PENNA_INVALID_ARGUMENT, "particle[");
    }
}

LABELLED_TEST_P(Particles, WrongArgumentsAreNamedOnEveryRank, "misuse")
{
    Swarm<double> swarm(*this, slabs(), unit_box(), 6, Kind::heap);
    auto list = sized<penna_list>();
    const auto create = [&](penna_type type, auto spoil) {
        penna_domain_options box = unit_box();
        penna_domain *domain = nullptr;

        if (rank == ranks - 1)
            spoil(box);
        return penna_domain_create(swarm.layout, type, &box, &domain);
    };
    const auto migrate = [&](auto spoil) {
        penna_particles particles = swarm.particles;
        std::vector<int64_t> bytes = swarm.bytes;
        std::vector<void *> arrays = swarm.addresses;

        particles.bytes = bytes.data();
        particles.arrays = arrays.data();
        if (rank == ranks - 1)
            spoil(particles, bytes, arrays);
        return penna_migrate(swarm.domain, &particles, streams[0]);
    };

    swarm.write(three_each(1.0));
    EXPECT_ALL_FAIL(create(PENNA_I32, [](auto &) {}), PENNA_INVALID_ARGUMENT,
                    "must be PENNA_F32 or PENNA_F64");
    EXPECT_ALL_FAIL(create(PENNA_F64, [](auto &o) { o.lengths[1] = -1; }), PENNA_INVALID_ARGUMENT,
                    "lengths[1] is -1");
    EXPECT_ALL_FAIL(create(PENNA_F64, [](auto &o) { o.origin[2] = NAN; }), PENNA_INVALID_ARGUMENT,
                    "origin[2] is");
    EXPECT_ALL_FAIL(create(PENNA_F64, [](auto &o) { o.origin[0] = 1e20; }), PENNA_INVALID_ARGUMENT,
                    "lost in rounding");
    EXPECT_ALL_FAIL(create(PENNA_F64, [](auto &o) { o.components = 2; }), PENNA_INVALID_ARGUMENT,
                    "components is 2");
    EXPECT_ALL_FAIL(migrate([](auto &p, auto &...) { p.count = 7; }), PENNA_INVALID_ARGUMENT,
                    "count is 7, and capacity only 6");
    EXPECT_ALL_FAIL(migrate([](auto &p, auto &...) { p.capacity = 70; }), PENNA_INVALID_ARGUMENT,
                    "arrays[0] has");
    EXPECT_ALL_FAIL(migrate([](auto &, auto &bytes, auto &) { bytes[0] = 12; }), PENNA_INVALID_ARGUMENT,
                    "type and components make 24");
    EXPECT_ALL_FAIL(migrate([](auto &, auto &, auto &arrays) { arrays[2] = arrays[1]; }),
                    PENNA_INVALID_ARGUMENT, "arrays[2] overlaps arrays[1]");
    EXPECT_ALL_FAIL(penna_list_ghosts(swarm.domain, &swarm.particles, -1, &list, streams[0]),
                    PENNA_INVALID_ARGUMENT, "cutoff is -1");
    EXPECT_ALL_FAIL(penna_list_ghosts(swarm.domain, &swarm.particles, 1e6, &list, streams[0]),
                    PENNA_UNSUPPORTED, "periodic images");
    EXPECT_ALL_FAIL(penna_list_ghosts(swarm.domain, &swarm.particles, 0.1, &list, streams[0]),
                    PENNA_INVALID_ARGUMENT, "call penna_migrate() first");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(create(PENNA_F64, [](auto &o) { o.periodic[2] = 0; }), PENNA_MISMATCH,
                        "z is not periodic");
        EXPECT_ALL_FAIL(migrate([](auto &, auto &bytes, auto &) { bytes[2] = 2; }), PENNA_MISMATCH,
                        "bytes is");
    }
}

LABELLED_TEST_P(Particles, AnyAllocationMayFailOnOneRankAndLosesNone, "leak-check")
{
    const penna_layout *layout = slabs();
    int failures = 0;

    for (int failed = 1; failed != 0; failures += failed) {
        Swarm<double> swarm(*this, layout, unit_box(), 3);

        swarm.write(three_each(1.0 / ranks));
        const auto before = swarm.read();
        if (rank == ranks - 1)
            fail_allocation_after(failures);
        const penna_status status = penna_migrate(swarm.domain, &swarm.particles, streams[0]);
        failed = int(allocation_failed());
        MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (failed == 0) {
            EXPECT_EQ(status, PENNA_OK);
        } else if (status != PENNA_OK) { // if only the heap could not grow, MPI takes the records
            EXPECT_ALL_FAIL(status, PENNA_NO_MEMORY, "out of host memory");
        }
        EXPECT_EQ(swarm.read() == before, status != PENNA_OK);
        EXPECT_EQ(swarm.particles.count, 3);
        EXPECT_EQ(swarm.particles.most_needed, 0);
        OK(penna_domain_destroy(swarm.domain));
    }
    EXPECT_GT(failures, 4);
}

IN_EVERY_MEMORY(Particles);

} // namespace
