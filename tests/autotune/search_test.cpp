/* The search on timings that are given, and the cost model. Nothing is run. */
#include "tests/support/candidates.h"
#include "tests/support/fixture.h"

#include <map>
#include <random>

namespace
{

/** The search knows backends as rows of a list. Every build has four; with CUDA, two share a name. */
std::string name_of(int backend)
{
    return backends[backend]->name;
}

class Search : public testing::Test, public evaluator
{
protected:
    /* What the test gives, by rows, operation and backend. */
    std::function<double(int, int, int)> seconds;
    std::function<penna_status(int, int, int)> readiness = [](int, int, int) { return PENNA_OK; };
    std::function<footprint(int, int)> needs = [](int, int) { return footprint{}; };
    std::function<int(int)> live = [](int) { return 0; }; // by recipe
    std::vector<traits> operations = {{0, 1000, 0}};
    std::vector<usage> usages = std::vector<usage>(PENNA_MAX_OPERATIONS, {1, 0, false, 0xf});
    std::vector<std::pair<int, double>> grids = {{1, 1}}; // rows, and the model's cost of each operation
    rules asked{};
    problem posed{};

    Candidates told;
    solution found{};
    double clock = 0;
    int rows = 0;
    int held = 0; // grids and candidates that are yet to be let go of
    std::pair<int, int> candidate;
    int recipe = 0; // that was last asked for

    static Search &self(evaluator *base) { return *static_cast<Search *>(base); }

    Search() : evaluator{}
    {
        asked.trials = 11;
        asked.report = Candidates::collect;
        asked.data = &told;
        begin_grid = [](evaluator *base, const grid_shape *grid, traits *list) {
            self(base).rows = grid->ranks[0];
            EXPECT_EQ(self(base).held++, 0);
            std::copy(self(base).operations.begin(), self(base).operations.end(), list);
            return PENNA_OK;
        };
        size = [](evaluator *base, int operation, int backend, int recipe, footprint *sizes) {
            self(base).recipe = recipe;
            *sizes = self(base).needs(operation, backend);
            return PENNA_OK;
        };
        prepare = [](evaluator *base, int operation, int backend, int recipe, int *bits) {
            self(base).candidate = {operation, backend};
            self(base).recipe = recipe;
            *bits = self(base).live(recipe);
            EXPECT_EQ(self(base).held++, 1);
            self(base).clock += 5 * self(base).seconds(self(base).rows, operation, backend);
            return self(base).readiness(self(base).rows, operation, backend);
        };
        time = [](evaluator *base, double *taken) {
            *taken =
                self(base).seconds(self(base).rows, self(base).candidate.first, self(base).candidate.second);
            self(base).clock += *taken;
            return PENNA_OK;
        };
        finish = end_grid = [](evaluator *base) { self(base).held--; };
        elapsed = [](evaluator *base) { return self(base).clock; };
    }

    penna_status run()
    {
        std::vector<grid_cost> grid_costs(grids.size());

        for (size_t i = 0; i < grids.size(); i++) {
            grid_costs[i].shape = {{grids[i].first, 64 / grids[i].first}, 0};
            std::fill_n(grid_costs[i].costs, PENNA_MAX_OPERATIONS, grids[i].second);
        }
        posed = {
            &asked,           usages.data(), int(operations.size()), grid_costs.data(), int(grids.size()),
            posed.heap_limit, posed.held};
        told.clear();
        clock = 0;
        const penna_status status = search(&posed, this, &found);
        EXPECT_EQ(held, 0);
        return status;
    }

    /** The recipes other than 0 that were run on the grid of so many rows, in turn. */
    std::vector<int> recipes_run(int on_rows) const
    {
        std::vector<int> list;

        for (const Candidate &one : told)
            if (one.ranks[0] == on_rows && one.recipe != 0 && one.trials > 0)
                list.push_back(one.recipe);
        return list;
    }

    static footprint on_heap(int64_t signals, int64_t workspace) { return {signals, {workspace}}; }
};

TEST_F(Search, WeighsTheOperationsAndGivesEachItsOwnBackend)
{
    operations = {{0, 1000, 0}, {1, 1000, 0}};
    grids = {{1, 1}, {2, 1}};
    seconds = [](int rows, int operation, int backend) {
        return (rows - 1 == operation ? 1.0 : 1.4) + (backend == 1 + operation ? 0 : 0.1);
    };

    usages[0].weight = 3;
    OK(run());
    EXPECT_EQ(found.shape.ranks[0], 1);
    EXPECT_DOUBLE_EQ(found.seconds, 3 * 1.0 + 1.4);
    usages[1].weight = 5;
    OK(run());
    EXPECT_EQ(found.shape.ranks[0], 2);
    EXPECT_EQ(std::pair(found.backends[0], found.backends[1]), std::pair(1, 2));
}

TEST_F(Search, DropsASlowCandidateEarlyAndDoesNotTryItOnLikeOperations)
{
    operations = {{0, 1000, 0}, {0, 2000, 0}, {0, 90000, 0}, {0, 0, 0}};
    seconds = [](int, int, int backend) { return std::array{1.0, 1.01, 1.5, 9.0}[backend]; };

    OK(run());
    EXPECT_EQ(told.size(), 16);
    for (const int operation : {0, 2})
        for (int backend = 0; backend < 4; backend++)
            EXPECT_EQ(told.of(1, operation, name_of(backend)).trials, (std::array{11, 11, 2, 1}[backend]));
    EXPECT_EQ(told.of(1, 0, name_of(2)).outcome, PENNA_CANDIDATE_DROPPED);
    EXPECT_EQ(told.of(1, 1, name_of(1)).outcome, PENNA_CANDIDATE_TIMED);
    EXPECT_EQ(told.of(1, 1, name_of(2)).why, "it took 50% longer than another on a like operation");
    EXPECT_EQ(told.of(1, 3, name_of(2)).why, "no cell leaves its rank, so the backends do the same");
}

TEST_F(Search, StopsOnceTheTrialsAgree)
{
    int calls = 0;

    asked.stops_when_steady = true;
    seconds = [&](int, int, int backend) { return backend == 0 ? 1 : 0.5 + 0.1 * calls++; };
    OK(run());
    EXPECT_EQ(std::pair(told[0].outcome, told[0].trials), std::pair(+PENNA_CANDIDATE_TIMED, 3));
    EXPECT_EQ(std::pair(told[1].outcome, told[1].trials), std::pair(+PENNA_CANDIDATE_TIMED, 11));
}

TEST_F(Search, IsNotMisledByOneSlowOrOneFastTrial)
{
    std::array<int, 4> calls{};

    seconds = [&](int, int, int backend) {
        const bool first = calls[backend]++ < 2; // preparing asks once too
        return first ? std::array{1.0, 1.5, 0.1, 1.0}[backend] : std::array{1.0, 0.8, 1.3, 1.0}[backend];
    };
    OK(run());
    EXPECT_EQ(found.backends[0], 1);
}

TEST_F(Search, TimesABeatenLeaderAgainWhereSpeedDrifts)
{
    const auto choice = [&] { return std::array{found.shape.ranks[0], found.backends[0], found.recipes[0]}; };
    const auto in_a_slow_start = [&](int on_rows, int backend, int with_recipe) {
        seconds = [&, on_rows, backend, with_recipe](int rows, int, int used) {
            const std::array which{rows, used, recipe};
            const double usual = which == std::array{1, 0, 0}                         ? 1
                                 : which == std::array{on_rows, backend, with_recipe} ? 1.2
                                                                                      : 2;

            return clock < 1.5 * (5 + 11) ? 1.5 * usual : usual; // until the first has had its trials
        };
    };

    grids = {{1, 1}, {2, 1}};
    usages[0].tunable_bits = 1;
    live = [](int) { return 1; };
    for (const auto other : {std::array{2, 0, 0}, std::array{1, 1, 0}, std::array{1, 0, 1}}) {
        in_a_slow_start(other[0], other[1], other[2]);
        drifts = false;
        OK(run());
        EXPECT_EQ(choice(), other);

        drifts = true;
        OK(run());
        EXPECT_EQ(choice(), (std::array{1, 0, 0}));
        EXPECT_DOUBLE_EQ(found.seconds, 1);
        EXPECT_DOUBLE_EQ(found.times[0], 1) << "the choice has the time that it won with";
        EXPECT_DOUBLE_EQ(told[0].seconds, 1.5);
        EXPECT_EQ(told.size(), 2 * (4 + 1)) << "each is reported once";
    }

    seconds = [](int rows, int, int backend) { return rows == 2 && backend == 1 ? 1 : 1.2; };
    OK(run());
    EXPECT_EQ(choice(), (std::array{2, 1, 0})) << "one that is really faster still wins";
}

TEST_F(Search, ASlowSpellIsNotHeldAgainstABackendOnLikeOperations)
{
    drifts = true;
    operations = {{0, 1000, 0}, {0, 1000, 0}};
    seconds = [&](int, int, int backend) {
        return std::array{1.0, 1.2, 2.0, 2.0}[backend] * (clock < 1.5 * (5 + 11) ? 1.5 : 1);
    };
    OK(run());
    EXPECT_EQ(std::pair(found.backends[0], found.backends[1]), std::pair(0, 0));
    EXPECT_DOUBLE_EQ(found.seconds, 2);
}

TEST_F(Search, SkipsAGridThatTheModelRulesOut)
{
    grids = {{1, 1}, {2, 1.2}, {4, 3}};
    seconds = [](int rows, int, int) { return rows == 2 ? 0.9 : 1; };

    OK(run());
    EXPECT_EQ(found.shape.ranks[0], 2);
    EXPECT_EQ(told.of(4, 0, name_of(0)).why, "this grid cannot beat 2 x 32");
    asked.exhaustive = true;
    OK(run());
    EXPECT_EQ(told.count(PENNA_CANDIDATE_TIMED), 12);
}

TEST_F(Search, ComesCloseToASweepInAFractionOfItsTime)
{
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit(0, 1);
    std::array<double, 2> clocks{};

    operations.assign(4, {0, 1000, 0});
    for (int turn = 0; turn < 200; turn++) {
        std::array<double, 65> truths{};
        std::array<double, 4> lags{};
        const auto truth = [&](int rows, int backend) { return truths[rows] * lags[backend]; };

        grids.clear();
        for (const int count : {1, 2, 4, 8, 16}) {
            grids.emplace_back(count, grids.empty() ? 1 : grids.back().second + 0.3 * unit(random));
            truths[count] = grids.back().second * (0.8 + 0.4 * unit(random));
        }
        std::generate(lags.begin(), lags.end(), [&] { return 1 + 2 * unit(random); });
        seconds = [&](int rows, int, int backend) {
            return truth(rows, backend) * (1 + 0.05 * unit(random));
        };

        std::array<double, 2> steps{};
        for (const int exhaustive : {0, 1}) {
            asked.exhaustive = exhaustive != 0;
            OK(run());
            clocks[exhaustive] += clock;
            for (int operation = 0; operation < 4; operation++)
                steps[exhaustive] += truth(found.shape.ranks[0], found.backends[operation]);
            EXPECT_EQ(told.size(), 5 * 4 * 4);
        }
        EXPECT_LE(steps[0], 1.05 * steps[1]) << "turn " << turn;
    }
    EXPECT_LT(clocks[0], clocks[1] / 3);
}

TEST_F(Search, KeepsEachLiveBitOfARecipeThatWinsByTheMargin)
{
    const std::map<int, double> times = {{0, 1}, {1, 0.9}, {3, 0.89}, {9, 5}, {17, 0.8}};

    usages[0].tunable_bits = 0xff;
    live = [](int recipe) { return recipe == 0 ? 0x107 : 0x11b; };
    seconds = [&](int, int, int backend) { return times.at(recipe) * (backend == 1 ? 1 : 1.1); };
    OK(run());
    EXPECT_EQ(recipes_run(1), (std::vector{1, 3, 9, 17}));
    EXPECT_EQ(std::tuple(found.backends[0], found.recipes[0], found.seconds), std::tuple(1, 17, 0.8));
    EXPECT_EQ(std::pair(told[6].outcome, told[6].trials), std::pair(+PENNA_CANDIDATE_DROPPED, 1));

    usages[0].recipe = 9;
    usages[0].tunable_bits = 0;
    OK(run());
    EXPECT_EQ(recipes_run(1), (std::vector{9, 9, 9, 9}));
    EXPECT_EQ(found.recipes[0], 9);
}

TEST_F(Search, SettlesTheLibraryBeforeTheBitsThatDependOnIt)
{
    const int library = RECIPE_LIBRARY;
    std::map<int, double> times = {{0, 1}, {2, 0.9}, {library, 0.95}, {library | 1, 2}, {library | 4, 0.8}};

    usages[0].tunable_bits = RECIPES - 1;
    live = [&](int with) { return library | ((with & library) != 0 ? 5 : 2); };
    seconds = [&](int, int, int) { return times.at(recipe); };
    OK(run());
    EXPECT_EQ(recipes_run(1), (std::vector{library, library | 1, library | 4}));
    EXPECT_EQ(found.recipes[0], library | 4);

    times[library] = 1.5;
    OK(run());
    EXPECT_EQ(recipes_run(1), (std::vector{library, 2}));
    EXPECT_EQ(found.recipes[0], 2);
}

TEST_F(Search, TriesRecipesOnlyOnAGridThatCanWinWithThem)
{
    const std::map<int, double> times = {{1, 1}, {2, 0.95}, {4, 1.5}};

    grids = {{1, 1}, {2, 1}, {4, 1}};
    usages[0].tunable_bits = 1;
    live = [](int) { return 1; };
    seconds = [&](int rows, int, int) { return times.at(rows) * (recipe == 0 ? 1 : 0.5); };
    OK(run());
    EXPECT_EQ(std::pair(found.shape.ranks[0], found.recipes[0]), std::pair(2, 1));
    EXPECT_EQ(recipes_run(4), std::vector<int>{});
    EXPECT_EQ(told.back().why, "this grid cannot beat 2 x 32");

    asked.exhaustive = true;
    OK(run());
    EXPECT_EQ(recipes_run(4), (std::vector{1, 1, 1, 1}));
    asked.exhaustive = false;
    asked.seconds = 1;
    OK(run());
    EXPECT_EQ(recipes_run(1), std::vector<int>{});
}

TEST_F(Search, PassesOverARecipeThatFailsOrDoesNotFit)
{
    usages[0] = {1, 0, false, 1, 0, 7};
    live = [](int) { return 7; };
    seconds = [&](int, int, int) { return recipe == 0 ? 1 : 0.5; };
    needs = [&](int, int) { return on_heap(0, recipe == 1 ? 4096 : 1024 + 256 * recipe); };
    readiness = [&](int, int, int) { return recipe == 2 ? PGAS_FAIL(PENNA_UNSUPPORTED, "no") : PENNA_OK; };
    posed.heap_limit = 4095;

    OK(run());
    EXPECT_NE(told.at(1).why.find("at least 4096"), std::string::npos);
    EXPECT_EQ(told.at(2).outcome, PENNA_CANDIDATE_FAILED);
    EXPECT_EQ(found.recipes[0], 4);
    EXPECT_EQ(found.heap_bytes, 2048);
}

TEST_F(Search, PassesOverAFailureWithItsReason)
{
    seconds = [](int, int, int backend) { return 1 + 0.01 * backend; };
    readiness = [](int, int, int backend) {
        return backend < 2 ? PGAS_FAIL(backend ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR, "reason %d", backend)
                           : PENNA_OK;
    };

    OK(run());
    EXPECT_EQ(found.backends[0], 2);
    EXPECT_TRUE(found.provisional);
    EXPECT_EQ(std::pair(told[0].outcome, told[0].why),
              std::pair(+PENNA_CANDIDATE_FAILED, std::string("reason 0")));
    EXPECT_EQ(std::pair(told[1].outcome, told[1].why),
              std::pair(+PENNA_CANDIDATE_SKIPPED, std::string("reason 1")));
    usages[0].backends = 3;
    EXPECT_FAILS(run(), PENNA_SYSTEM_ERROR, "no candidate can run: reason 0");
}

TEST_F(Search, AChoiceStandsIfOnlyWhatWasUnlikelyToWinLackedMemory)
{
    seconds = [](int, int, int) { return 1; };
    readiness = [](int, int, int backend) {
        return backend == 1 ? PENNA_OK : PGAS_FAIL(backend ? PENNA_NO_MEMORY : PENNA_UNSUPPORTED, "no");
    };

    OK(run());
    EXPECT_FALSE(found.provisional);
}

TEST_F(Search, EndsAtAMissedDeadline)
{
    grids = {{1, 1}, {2, 1}, {4, 1}};
    seconds = [](int, int, int) { return 1; };
    readiness = [](int rows, int, int) {
        return rows > 1 ? PGAS_FAIL(PENNA_TIMED_OUT, "silence") : PENNA_OK;
    };

    EXPECT_FAILS(run(), PENNA_TIMED_OUT, "silence");
    EXPECT_EQ(told.size(), 5);
}

TEST_F(Search, SettlesWhenTheTimeIsSpent)
{
    operations = {{0, 1000, 0}, {1, 1000, 0}};
    grids = {{1, 1}, {2, 1}};
    seconds = [](int, int, int backend) { return backend == 1 ? 0.9 : 1; };

    asked.seconds = 22;
    OK(run());
    EXPECT_EQ(std::pair(found.backends[0], found.backends[1]), std::pair(1, 0));
    EXPECT_EQ(told.of(1, 1, name_of(0)).trials, 1);
    EXPECT_EQ(told.of(2, 0, name_of(0)).why, "time ran out");
    EXPECT_LT(clock, 22 + 1 + 6); // the trial in hand, and one candidate for the operation that had none
}

TEST_F(Search, KeepsAllThePlansUnderTheHeapLimit)
{
    operations = {{0, 1000, 4096}, {1, 1000, 8192}};
    seconds = [](int, int, int backend) { return 1 + backend; };
    needs = [](int operation, int backend) {
        return backend == 0 ? on_heap(256, 1024 << operation) : footprint{0, {0, 512}};
    };
    posed.held = on_heap(256, 512);

    posed.heap_limit = 256 + 8192 + 2 * 256 + 2048;
    OK(run());
    EXPECT_EQ(std::pair(found.heap_bytes, found.workspace_bytes), std::pair(2 * 256L + 2048, 0L));
    posed.heap_limit--;
    OK(run());
    EXPECT_EQ(std::pair(found.backends[0], found.backends[1]), std::pair(0, 1));
    EXPECT_EQ(std::pair(found.heap_bytes, found.workspace_bytes), std::pair(256L + 1024, 512L));
    EXPECT_NE(told.of(1, 1, name_of(0)).why.find("at least 11008"), std::string::npos);

    usages[1].backends = 1; // now the first must leave it the room
    OK(run());
    EXPECT_EQ(std::pair(found.backends[0], found.backends[1]), std::pair(1, 0));
    usages[0].backends = 1;
    EXPECT_FAILS(run(), PENNA_NO_MEMORY, "at least 11008");
}

class Model : public testing::Test
{
protected:
    machine_model machine = {16, {16, 1}, 1e4};
    std::unique_ptr<workload> load = std::make_unique<workload>();
    rules asked{};

    Model()
    {
        load->grid = {sizeof load->grid, {256, 256, 256}};
        asked.parts[0].most = asked.parts[1].most = INT32_MAX;
    }

    operation &add(int kind, int from, int to)
    {
        load->usages[load->count].weight = 1;
        return load->operations[load->count++] = {kind, PENNA_F64, {from, to}, {}, false, {}, {}, {}, {}, 1};
    }

    double least_cost() const
    {
        grid_cost *list = nullptr;
        int count = 0;

        OK(model_list_grids(&machine, load.get(), &asked, &list, &count));
        const double cost = list->total;
        free(list);
        return cost;
    }

    std::string ranking() const
    {
        grid_cost *list = nullptr;
        int count = 0;
        std::string text;

        if (model_list_grids(&machine, load.get(), &asked, &list, &count) != PENNA_OK)
            return penna_error_message();
        for (const grid_cost &one : std::vector(list, list + count))
            text += std::to_string(one.shape.ranks[0]) + "x" + std::to_string(one.shape.ranks[1]) +
                    (one.shape.rank_order == PENNA_COLUMN_MAJOR ? "c " : " ");
        free(list);
        return text;
    }
};

TEST_F(Model, ListsTheGridsThatTheRulesAllow)
{
    add(PENNA_OPERATION_TRANSPOSE, PENNA_X, PENNA_Y);
    EXPECT_EQ(ranking(), "1x16 2x8 4x4 8x2 16x1 ");
    asked.parts[0] = {2, 8};
    asked.parts[1] = {3, 100};
    EXPECT_EQ(ranking(), "2x8 4x4 ");
    load->grid.dims[2] = 260;
    asked.even_splits = true;
    EXPECT_EQ(ranking(), "4x4 ");
    load->grid.dims[2] = 259;
    EXPECT_EQ(ranking(), "no grid of 16 ranks has 2 to 8 rows and 3 to 100 columns, and divides every axis "
                         "evenly, as the options or PENNA_TUNE_* ask");
    load->grid.ranks[1] = 1;
    EXPECT_EQ(ranking(), "16x1 ");
}

TEST_F(Model, LeavesPencilsEmptyOnlyIfItMust)
{
    add(PENNA_OPERATION_TRANSPOSE, PENNA_X, PENNA_Y);
    load->grid.dims[2] = 1;
    EXPECT_EQ(ranking(), "16x1 ");
    load->grid.dims[0] = 8;
    EXPECT_EQ(ranking().size(), std::string("1x16 2x8 4x4 8x2 16x1 ").size());
}

TEST_F(Model, KeepsTheBusySideOfTheGridWithinANode)
{
    machine.nodes.size = 4;
    asked.parts[0] = {4, 4};
    operation &transpose = add(PENNA_OPERATION_TRANSPOSE, PENNA_X, PENNA_Y);
    EXPECT_EQ(ranking(), "4x4c 4x4 ");
    transpose.pencils[0] = PENNA_Z;
    EXPECT_EQ(ranking(), "4x4 4x4c ");
    machine.nodes.stride = 4; // round-robin
    EXPECT_EQ(ranking(), "4x4c 4x4 ");
    asked.keep_rank_order = true;
    load->grid.rank_order = PENNA_COLUMN_MAJOR;
    EXPECT_EQ(ranking(), "4x4c ");
}

LABELLED_TEST_F(Model, ANarrowWireSavesOnlyBetweenNodes, "wire")
{
    operation &one = add(PENNA_OPERATION_TRANSPOSE, PENNA_X, PENNA_Z);

    for (const int node_size : {1, 16}) {
        machine.nodes = {node_size, 1};
        one.wire = 0;
        const double wide = least_cost();
        one.wire = PENNA_F32;
        EXPECT_NEAR(least_cost() / wide, node_size == 1 ? 0.5 : 1, 0.05);
    }
}

TEST_F(Model, LikesSlabsForAnFftAndSquaresForHalos)
{
    operation &one = add(PENNA_OPERATION_FFT, PENNA_X, PENNA_X);

    EXPECT_EQ(ranking().substr(0, 10), "1x16 16x1 ");
    one.kind = PENNA_OPERATION_HALO;
    one.layouts[0] = {0, {}, 0, {1, 1, 1}, {1, 1, 1}, {}};
    one.halo = {0, nullptr, 0, 0, {1, 1, 1}};
    EXPECT_EQ(ranking().substr(0, 4), "4x4 ");
}

TEST_F(Model, FollowsTheArrayThroughItsTransforms)
{
    asked.parts[0] = {4, 4};
    operation &one = add(PENNA_OPERATION_FFT, PENNA_X, PENNA_X);
    const double plain = least_cost();

    one.fft.halve = PENNA_HALVE_Z; // which must go first, for one more exchange
    EXPECT_GT(least_cost(), 1.05 * plain);
    one.fft = {};
    std::fill_n(one.fft.modes, 3, 171);
    EXPECT_LT(least_cost(), 0.8 * plain);
    one.fft = {};
    std::fill_n(one.fft.open, 3, 1);
    EXPECT_NEAR(least_cost() / plain, 3.5, 1);
    one.fft = {};
    one.kind = PENNA_OPERATION_PRODUCT;
    one.pointwise.inputs = 6;
    one.pointwise.outputs = 3;
    EXPECT_NEAR(least_cost() / plain, 9, 0.1);
}

} // namespace
