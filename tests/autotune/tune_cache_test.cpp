/* Tuning through the cache, on the targets that tune_test.cpp lists. cache_test.cpp has the file itself. */
#include "tests/support/emulation.h"
#include "tests/support/tuning.h"

extern "C" {
#include "decomp/plan/plan.h"
}

namespace
{

TEST_P(Tune, TheCacheAnswersTheSameQuestionAndNoOther)
{
    const Folder folder;
    const std::string path = folder / "Tuning";
    const std::vector<std::function<void()>> changes = {
        [&] { shape.dims[2]++; },
        [&] { operations[0].weight = 2; },
        [&] { operations[0].arrays = PENNA_ARRAYS_PLAIN; },
        [&] { operations[0].from_layout = &haloed; },
        [&] { haloed.padding[0] = int(rank == ranks - 1); },
        [&] { moves.fields = 1; },
        [&] { moves.wire = PENNA_F32; },
        [&] { options.backends = "mpi-p2p"; },
        [&] { limit_heap(1 << 30); },
        [&] {
            const Setting ring("PENNA_RING_SIZE", "1M");
            reopen();
        },
        [&] { context->platform.settings.threads = 2; },
    };

    options.cache = path.c_str();
    options.backends = "pgas,mpi-p2p";
    for (const auto &change : changes) {
        change();
        OK(tune());
        const std::string first = chosen();
        EXPECT_FALSE(choice.cached) << &change - changes.data();
        OK(tune());
        EXPECT_TRUE(choice.cached && told.empty());
        EXPECT_EQ(chosen(), first);
    }
    EXPECT_EQ(read_file(path).empty(), rank != 0);
}

TEST_P(Tune, AWorkloadHasTheDigestThatTheFirstReleaseGaveIt)
{
    if (ranks == 1 || on_gpu())
        GTEST_SKIP() << "the digest is told only to ranks that disagree, and depends on the backend's number";
    add(PENNA_OPERATION_HALO, PENNA_F32, PENNA_Y, 0).from_layout = &haloed;
    operations.back().halo = &wraps;
    add(PENNA_OPERATION_FFT, PENNA_F64, PENNA_X, 0).weight = rank == 0 ? 2 : 3;
    options.backends = "pgas"; // the one whose number is the same in every build

    EXPECT_EQ(tune(), PENNA_MISMATCH);
    EXPECT_NE(std::string(penna_error_message()).find("3 with the digest 8930ba643274f7d5"),
              std::string::npos)
        << penna_error_message();
}

TEST_P(Tune, AStoredChoiceThatCannotBeRightIsTunedAgain)
{
    const Folder folder;
    const std::string path = folder / "tuning";

    options.cache = path.c_str();
    options.backends = "pgas";
    OK(tune());
    for (const auto &[from, to] : {std::pair("rows \\d+", "rows 7"),
                                   {"pgas", "mpi-p2p"},
                                   {"pgas", "pgas,pgas"},
                                   {"heap", "?"},
                                   {" heap", " recipes 2 heap"}}) {
        write_file(path, std::regex_replace(read_file(path), std::regex(from), to));
        EXPECT_EQ(warnings_of([&] { OK(tune()); }).find(path) != std::string::npos, rank == 0) << to;
        EXPECT_FALSE(choice.cached);
    }
    EXPECT_EQ(warnings_of([&] { OK(tune()); }), "");
    EXPECT_TRUE(choice.cached);
}

TEST_P(Tune, AGivenRecipeIsKeptAndCachedApart)
{
    const Folder folder;
    const std::string path = folder / "tuning";
    penna_fft_options given = fft_options();

    keep_one_grid();
    add(PENNA_OPERATION_FFT, PENNA_C128, PENNA_X, 0).fft = &given;
    options.cache = path.c_str();
    options.backends = "pgas";
    for (const int turn : {0, 1, 2, 3}) {
        given.recipe = 4 + turn / 2;
        OK(tune());
        EXPECT_EQ(choice.cached, turn % 2);
        EXPECT_EQ(bits_tried(), choice.cached ? 0 : given.recipe);
        EXPECT_EQ(std::pair(choice.recipes[0], choice.recipes[1]), std::pair(0, given.recipe));
    }
    const int64_t before = resource_use()[0];
    penna_plan *plan = plan_as_chosen()[1];
    EXPECT_EQ(resource_use()[0] - before, choice.heap_bytes);
    expect_an_impulse_to_give_ones(plan, pencil(grid({24, 18, 13}, squarest()), PENNA_X));
    given.recipe = RECIPES;
    EXPECT_ALL_FAIL(tune(), PENNA_INVALID_ARGUMENT, "recipe is 1024");
}

TEST_P(Tune, TheCacheKnowsAProductByValue)
{
    const Folder folder;
    const std::string path = folder / "tuning";
    penna_fft_options given = fft_options();
    const std::vector<std::function<void()>> changes = {
        [] {},
        [&] { given.halve = PENNA_HALVE_Y; },
        [&] { given.open[2] = 1; },
        [&] { given.on_input_ranks = 1; },
        [&] { product.inputs = 3; },
        [&] { product.source = "out[0] = in[0];"; },
    };

    keep_one_grid();
    operations.clear();
    add(PENNA_OPERATION_PRODUCT, PENNA_F64, PENNA_X, 0).fft = &given;
    options.cache = path.c_str();
    options.backends = "mpi-p2p";
    for (const auto &change : changes) {
        change();
        operations[0].pointwise = &product;
        OK(tune());
        EXPECT_FALSE(choice.cached) << &change - changes.data();

        const std::string source = product.source;
        penna_pointwise copy = product;
        copy.source = source.c_str();
        operations[0].pointwise = &copy;
        OK(tune());
        EXPECT_TRUE(choice.cached) << &change - changes.data();
    }
    operations[0].kind = PENNA_OPERATION_FFT;
    operations[0].pointwise = nullptr;
    for (const int open : {0, 1}) {
        given.open[2] = open;
        OK(tune());
        EXPECT_FALSE(choice.cached);
    }
}

TEST_P(Tune, ProductsThatAreTunedAloneAreCachedByTheirCounts)
{
    const Folder folder;
    const std::string path = folder / "tuning";
    const penna_layout *cells = pencil(grid({12, 10, 9}, squarest()), PENNA_X);

    options.cache = path.c_str();
    options.backends = "pgas,mpi-p2p";
    for (const int turn : {0, 1, 2, 3}) {
        penna_plan *plan = nullptr;

        product.outputs = 1 + turn % 2;
        OK(penna_plan_product(cells, PENNA_F64, &product, nullptr, &plan));
        OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, &choice));
        EXPECT_EQ(choice.cached, turn / 2);
        EXPECT_STREQ(info_of(plan).backend, choice.backends[0]);
    }
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
}

LABELLED_TEST_P(Tune, APlansWireIsInItsKey, "wire")
{
    const Folder folder;
    const std::string path = folder / "tuning";
    penna_grid *made = grid({24, 18, 13}, squarest());

    options.cache = path.c_str();
    options.backends = "pgas,mpi-p2p";
    for (const auto &[wire, cached] :
         {std::pair<penna_type, int>(0, 0), {PENNA_F32, 0}, {PENNA_F32, 1}, {PENNA_F64, 1}}) {
        moves.wire = wire;
        penna_plan *plan = transpose(pencil(made, PENNA_X), pencil(made, PENNA_Z), PENNA_F64, moves);
        const int64_t sent = info_of(plan).sent_bytes;

        OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, &choice));
        EXPECT_EQ(choice.cached, cached) << wire;
        EXPECT_EQ(info_of(plan).sent_bytes, sent);
    }
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
}

TEST_P(Tune, TheChoiceOfKernelsIsInTheKeyOnlyWhereItMatters)
{
    if (!has_fft_library())
        GTEST_SKIP() << "it needs FFTW";
    const Folder folder;
    const std::string path = folder / "tuning";

    keep_one_grid();
    options.cache = path.c_str();
    options.backends = "mpi-p2p";
    if (!on_gpu())
        emulate_kernels(context);
    for (const bool transforms : {false, true}) {
        if (transforms)
            add(PENNA_OPERATION_FFT, PENNA_C64, PENNA_X, 0);
        for (const int policy : {PGAS_NEVER, PGAS_BY_RULE}) {
            context->platform.settings.fft_kernels = policy;
            OK(tune());
        }
        EXPECT_EQ(choice.cached, !transforms);
    }
}

} // namespace
