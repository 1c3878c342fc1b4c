/* Tuning with real candidates. Nothing here depends on which of them wins. */
#include "tests/support/emulation.h"
#include "tests/support/spy.h"
#include "tests/support/tuning.h"

extern "C" {
#include "decomp/plan/plan.h"
}

namespace
{

TEST_P(Tune, EveryRankGetsOneChoiceAndAllMemoryComesBack)
{
    const auto before = std::tuple(resource_use(), context_info().heap_size, context->objects);

    add_the_other_kinds();
    options.backends = nullptr;
    OK(tune());
    EXPECT_EQ(std::tuple(resource_use(), context_info().heap_size, context->objects), before);
    EXPECT_EQ(choice.ranks[0] * choice.ranks[1], ranks);
    EXPECT_GT(choice.seconds, 0);
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
    EXPECT_ALL_FAIL(PGAS_FAIL(PENNA_BUSY, "%s %a", chosen().c_str(), choice.seconds), PENNA_BUSY, "");
    OK(penna_context_synchronize(context, nullptr));
}

TEST_P(Tune, EveryKindOfOperationPassesItsCheckOnEveryBackend)
{
    const penna_fft_options scaled = {sizeof scaled,       nullptr, 2,         1, {PENNA_FFT_NONE, 0, 0},
                                      PENNA_SCALE_UNITARY, nullptr, {0, 11, 8}};
    const std::vector<int64_t> split = {24, 0, 0, 0, 0, 0};

    keep_one_grid();
    shape.x_over_rows = split.data();
    add_the_other_kinds();
    for (const penna_type type : {+PENNA_C64, +PENNA_I32, PENNA_BYTES(3), PENNA_BYTES(24)}) {
        add(PENNA_OPERATION_TRANSPOSE, type, PENNA_Z, PENNA_Y).to_layout = &haloed;
        operations.back().in_place = int(operations.size() % 2);
        operations.back().arrays = int(operations.size() % 3);
    }
    for (const penna_type type : {PENNA_F32, PENNA_C128}) {
        add(PENNA_OPERATION_FFT, type, PENNA_Y, PENNA_X).fft = &scaled;
        operations.back().from_layout = operations.back().to_layout = &haloed;
        operations.back().in_place = int(type == PENNA_F32);
    }
    expect_all_timed_with_no_trap();
}

LABELLED_TEST_P(Tune, ANarrowWirePassesItsCheckOnEveryBackend, "wire")
{
    auto transforms = sized<penna_fft_options>();

    keep_one_grid();
    moves.wire = wraps.wire = transforms.wire = PENNA_F32;
    add_the_other_kinds();
    operations[1].type = PENNA_C128;
    operations[2].fft = &transforms;
    add(PENNA_OPERATION_TRANSPOSE, PENNA_C128, PENNA_Z, PENNA_Y).transpose = &moves;
    operations.back().in_place = 1;
    expect_all_timed_with_no_trap();
}

TEST_P(Tune, AWrongAnswerIsNeverChosen)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank sends no message to spoil";
    Spy spy;

    spy.on_alltoall = [&](char *message) { message[7] ^= char(rank == ranks - 1 ? 0x20 : 0); };
    keep_one_grid();
    add_the_other_kinds();
    options.exhaustive = 1;
    options.backends = "mpi-alltoall, MPI-P2P";
    const std::string warnings = warnings_of([&] { OK(tune()); });
    for (size_t i = 0; i < operations.size(); i++) {
        const Candidate &corrupted = told.of(shape.ranks[0], int(i), "mpi-alltoall");

        EXPECT_STREQ(choice.backends[i], "mpi-p2p");
        EXPECT_EQ(corrupted.outcome, PENNA_CANDIDATE_FAILED);
        EXPECT_NE(corrupted.why.find("the answer was wrong"), std::string::npos);
    }
    OK(penna_context_synchronize(context, nullptr));
}

TEST_P(Tune, MpiIsNeverHandedTheHeap)
{
    long buffers = 0;
    Spy spy;

    spy.on_buffer = [&](const void *buffer) {
        buffers++;
        EXPECT_EQ(pgas_heap_find(&context->platform.team.heap, buffer), nullptr);
    };
    add_the_other_kinds();
    for (penna_operation &one : operations) // on the host, MPI may send a solver's array as it lies
        one.arrays = on_gpu() ? PENNA_ARRAYS_HEAP : PENNA_ARRAYS_PLAIN;
    keep_one_grid();
    options.exhaustive = 1;
    OK(tune());
    EXPECT_GT(buffers, 0);
    EXPECT_EQ(told.count(PENNA_CANDIDATE_TIMED), long(told.size()));
}

TEST_P(Tune, TheEnvironmentBoundsItAndTheOptionsOverrideThat)
{
    const Setting rows("PENNA_TUNE_ROWS", std::to_string(ranks) + "-99");
    const Setting listed("PENNA_TUNE_BACKENDS", "^pgas*,nccl*,mpi-p2p,mpi-alltoall");
    const Setting trials("PENNA_TUNE_TRIALS", "2");

    reopen();
    options.backends = nullptr;
    options.trials = 0;
    OK(tune());
    ASSERT_EQ(told.size(), 1);
    EXPECT_EQ(told.of(ranks, 0, "mpi-pipelined").trials, 2);
    options.rows[1] = options.trials = 1;
    options.backends = "mpi-p2p";
    OK(tune());
    ASSERT_EQ(told.size(), 1);
    EXPECT_EQ(told.of(1, 0, "mpi-p2p").trials, 1);
    operations[0].backends = "pgas";
    OK(tune());
    EXPECT_STREQ(choice.backends[0], "pgas");
}

TEST_P(Tune, AFixedGridAndAnExcludedBackendAreRespected)
{
    shape.ranks[0] = 1;
    shape.ranks[1] = ranks;
    options.backends = "^pgas,nccl*";
    options.exhaustive = 1;
    OK(tune());
    EXPECT_EQ(std::pair(choice.ranks[0], choice.ranks[1]), std::pair(1, ranks));
    EXPECT_STRNE(choice.backends[0], "pgas");
    EXPECT_GE(told.size(), 3);
    for (const Candidate &one : told)
        EXPECT_TRUE(one.ranks[0] == 1 && std::string(one.backend) != "pgas") << one.backend;
    expect_one_choice(MPI_COMM_WORLD);
}

TEST_P(Tune, RanksThatOwnNothingTakePart)
{
    add_the_other_kinds();
    options.exhaustive = 1;
    for (const auto &[dims, parts] : grids_with_idle_ranks(*this)) {
        shape = {sizeof shape, {dims[0], dims[1], dims[2]}, {parts[0], parts[1]}};
        OK(tune());
        EXPECT_GE(told.size(), 4 * operations.size());
        EXPECT_EQ(told.count(PENNA_CANDIDATE_TIMED), long(told.size()));
        expect_the_choice_to_work();
    }
}

LABELLED_TEST_P(Tune, GroupsTuneSideBySideWhileAnotherRankStaysOut, "7-ranks")
{
    if (ranks < 3)
        GTEST_SKIP() << "it needs two groups, and one rank more";
    const int group = rank == ranks - 1 ? MPI_UNDEFINED : rank % 2;
    MPI_Comm comm = MPI_COMM_NULL;

    MPI_Comm_split(MPI_COMM_WORLD, group, -rank, &comm);
    if (comm == MPI_COMM_NULL) {
        OK(penna_context_destroy(std::exchange(context, nullptr)));
        return;
    }
    reopen(sized<penna_context_options>(), comm);
    shape.dims[0] += group;
    if (group == 0) // so that the groups make different calls
        add_the_other_kinds();
    OK(tune());
    EXPECT_EQ(choice.ranks[0] * choice.ranks[1], ranks);
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
    expect_one_choice(comm);
    expect_the_choice_to_work();
    MPI_Comm_free(&comm);
}

TEST_P(Tune, NoTimeAtAllStillGivesAChoice)
{
    add_the_other_kinds();
    options.seconds = 1e-9;
    options.trials = 5;
    OK(tune());
    EXPECT_EQ(told.count(PENNA_CANDIDATE_DROPPED), long(operations.size()));
    EXPECT_EQ(told.count(PENNA_CANDIDATE_SKIPPED), long(told.size() - operations.size()));
}

TEST_P(Tune, AHostFftIsTriedWithFftwIfThereIsOne)
{
    if (on_gpu())
        GTEST_SKIP() << "a small array has only cuFFT";
    keep_one_grid();
    operations.clear();
    add(PENNA_OPERATION_FFT, PENNA_C128, PENNA_X, 0);
    options.backends = "mpi-p2p";
    OK(tune());
    EXPECT_EQ(bits_tried() & RECIPE_LIBRARY, has_fft_library() ? RECIPE_LIBRARY : 0);
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
}

TEST_P(Tune, AnFftTriesTheRecipesThatWouldChangeIt)
{
    if (!has_fft_library())
        GTEST_SKIP() << penna_error_message();
    const Setting kernels("PENNA_FFT_KERNELS", "never");
    const bool pencils = squarest()[0] > 1;

    reopen();
    keep_one_grid();
    operations.clear();
    add(PENNA_OPERATION_FFT, PENNA_C128, PENNA_X, 0);
    options.backends = "mpi-p2p";
    OK(tune());
    EXPECT_EQ(bits_tried(), pencils ? RECIPE_OTHER_ORDER : 0);

    options.backends = "pgas";
    OK(tune());
    if (on_gpu() || (choice.recipes[0] & RECIPE_OTHER_ORDER) != 0) // then no step is fused
        EXPECT_EQ(bits_tried(), pencils ? RECIPE_OTHER_ORDER : 0);
    else
        EXPECT_EQ(bits_tried(), pencils ? 0x1f : ranks > 1 ? 0x6 : 0);
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
    const int64_t before = resource_use()[0];
    EXPECT_EQ(plan_as_chosen()[0]->binding.recipe, choice.recipes[0]);
    EXPECT_EQ(resource_use()[0] - before, choice.heap_bytes);
}

TEST_P(Tune, AnFftThatIsTunedAloneKeepsItsLayouts)
{
    const Folder folder;
    const std::string path = folder / "tuning";
    const penna_layout *input = pencil(grid({24, 18, 13}, squarest()), PENNA_X);
    penna_fft_options given = fft_options();

    options.cache = path.c_str();
    options.backends = "pgas";
    for (const int recipe : {0, 1, RECIPE_LIBRARY - 1, RECIPES - 1}) {
        penna_plan *plan = nullptr;

        given.recipe = recipe;
        told.clear();
        OK(penna_plan_fft(input, PENNA_C128, &given, &plan));
        OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, &choice));
        EXPECT_EQ(choice.cached, recipe == RECIPE_LIBRARY - 1);
        EXPECT_EQ(plan->binding.recipe, choice.recipes[0]);
        EXPECT_EQ((bits_tried() | choice.recipes[0]) & RECIPE_PLANNED, recipe & RECIPE_PLANNED);
        if (recipe == 0 && !on_gpu()) {
            EXPECT_EQ(bits_tried() != 0, ranks > 1);
        }
        expect_an_impulse_to_give_ones(plan, input);
    }
}

TEST_P(Tune, ProductsAndConvolutionsPassTheirChecksOnEveryBackend)
{
    penna_fft_options open = fft_options();
    penna_fft_options halved = fft_options();
    const std::vector<int64_t> splits[] = {
        {24, 0, 0, 0, 0, 0, 0}, {18, 0, 0, 0, 0, 0, 0}, {13, 0, 0, 0, 0, 0, 0}};

    open.fields = 2;
    open.open[0] = open.open[2] = 1;
    open.halve = PENNA_HALVE_Z;
    halved.halve = PENNA_HALVE_Y;
    keep_one_grid();
    shape.x_over_rows = splits[0].data();
    shape.y_over_columns = splits[1].data();
    shape.z_over_columns = splits[2].data();
    operations.clear();
    add(PENNA_OPERATION_CONVOLUTION, PENNA_F32, PENNA_X, PENNA_Y).pointwise = &derivative;
    add(PENNA_OPERATION_PRODUCT, PENNA_F64, PENNA_X, PENNA_Z).pointwise = &product;
    operations[0].fft = &open;
    operations[1].fft = &halved;
    operations[0].to_layout = operations[1].to_layout = &haloed;
    operations[1].in_place = product.sums = 1;
    expect_all_timed_with_no_trap();
}

TEST_P(Tune, AConvolutionIsTriedWithTheLineKernelAndWithout)
{
    if (!has_fft_library())
        GTEST_SKIP() << "it needs FFTW";
    if (ranks > 2)
        GTEST_SKIP() << "it compiles kernels";
    const Setting kernels("PENNA_FFT_KERNELS", "always");

    reopen();
    if (!on_gpu())
        emulate_kernels(context);
    shape = {sizeof shape, {8, 6, 1}, {ranks, 1}};
    operations.clear();
    add(PENNA_OPERATION_CONVOLUTION, PENNA_C64, PENNA_X, 0).pointwise = &derivative;
    options.backends = "pgas";
    OK(tune());
    ASSERT_GE(told.size(), 2);
    EXPECT_EQ(std::pair(told[0].recipe, told[1].recipe), std::pair(0, +RECIPE_LIBRARY));
    for (size_t i = 2; i < told.size(); i++)
        EXPECT_EQ(told[i].recipe & RECIPE_LIBRARY, choice.recipes[0] & RECIPE_LIBRARY);
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);

    const int64_t before = resource_use()[0];
    EXPECT_EQ(plan_as_chosen()[0]->binding.recipe, choice.recipes[0]);
    EXPECT_EQ(resource_use()[0] - before, choice.heap_bytes);
}

TEST_P(Tune, AnArrayOfTheFirstReleasesOperationsIsRead)
{
    const size_t size = offsetof(penna_operation, pointwise);

    add_the_other_kinds();
    std::vector<char> packed(size * operations.size());
    for (size_t i = 0; i < operations.size(); i++) {
        operations[i].size = size;
        memcpy(&packed[i * size], &operations[i], size);
    }
    const penna_workload workload = {sizeof workload, &shape,
                                     reinterpret_cast<penna_operation *>(packed.data()),
                                     int(operations.size()), 0};
    options.backends = "pgas";
    OK(penna_tune(context, &workload, &options, &choice));
    EXPECT_STREQ(choice.backends[operations.size() - 1], "pgas");
}

TEST_P(Tune, APlanIsTunedAloneAndStillWorks)
{
    const Folder folder;
    const std::string path = folder / "tuning";
    penna_grid *made = grid({12, 10, 9}, squarest());
    const penna_layout *from = pencil(made, PENNA_X, haloed);
    const penna_layout *to = pencil(made, PENNA_Z);
    const Array array(*this, Kind::plain, 8 * size_t(std::max(info_of(from).count, info_of(to).count)));
    const Array workspace(*this, Kind::heap, 1 << 16);
    void *const data = array.data();
    const auto expect_to_work = [&](penna_plan *plan) {
        array.write(numbered(info_of(from), 8, 1));
        OK(penna_transpose(plan, 1, &data, &data, nullptr));
        EXPECT_TRUE(interior_is_numbered(array.read(), info_of(to), 8, 1));
    };

    options.cache = path.c_str();
    for (const int borrows : {0, 1}) {
        for (const char *listed : {"mpi-alltoall", "pgas", "^nccl*"}) {
            penna_plan *plan = transpose(from, to, PENNA_F64, {sizeof moves, "mpi-p2p", 1, borrows, 1, 0});

            options.backends = listed;
            OK(penna_plan_tune(plan, PENNA_ARRAYS_PLAIN, &options, &choice));
            EXPECT_EQ(choice.cached, borrows);
            EXPECT_STREQ(info_of(plan).backend, *listed == '^' ? choice.backends[0] : listed);
            if (borrows != 0)
                OK(penna_plan_set_workspace(plan, workspace.data(), 1 << 16));
            expect_to_work(plan);
            OK(penna_plan_destroy(plan));
        }
    }
}

TEST_P(Tune, AGridThatCannotBePlannedIsSkipped)
{
    if (ranks == 1)
        GTEST_SKIP() << "it needs two grids";
    const penna_fft_options whole = {sizeof whole, nullptr, 0, 0, {PENNA_FFT_WHOLE, 0, 0}};

    add(PENNA_OPERATION_FFT, PENNA_C64, PENNA_X, PENNA_Y).fft = &whole;
    operations[1].to_layout = &haloed;
    options.exhaustive = 1;
    OK(tune());
    EXPECT_EQ(choice.ranks[0], 1);
    EXPECT_NE(told.of(ranks, 1, "pgas").why.find("output divides x"), std::string::npos);
}

TEST_P(Tune, APlanKeepsItsBackendIfTuningFails)
{
    limit_heap(resource_use()[0] + 256);
    penna_grid *made = grid({12, 10, 9}, squarest());
    const penna_layout *layout = pencil(made, PENNA_Y);
    penna_plan *plan = transpose(layout, layout, PENNA_F64, {sizeof moves, "mpi-p2p"});
    const std::array<Array, 2> arrays = {Array(*this, Kind::plain, 8 * size_t(info_of(layout).count)),
                                         Array(*this, Kind::plain, 8 * size_t(info_of(layout).count))};
    void *const data[] = {arrays[0].data(), arrays[1].data()};

    EXPECT_ALL_FAIL(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, nullptr), PENNA_NO_MEMORY, "at least");
    EXPECT_ALL_FAIL(penna_plan_tune(plan, 3, &options, nullptr), PENNA_INVALID_ARGUMENT, "arrays is 3");
    EXPECT_STREQ(info_of(plan).backend, "mpi-p2p");
    arrays[0].write(numbered(info_of(layout), 8, 1));
    OK(penna_transpose_start(plan, 1, &data[0], &data[1], nullptr));
    EXPECT_ALL_FAIL(penna_plan_tune(plan, PENNA_ARRAYS_PLAIN, &options, nullptr), PENNA_BUSY, "not finished");
    OK(penna_transpose_finish(plan, nullptr));
    EXPECT_TRUE(interior_is_numbered(arrays[1].read(), info_of(layout), 8, 1));
}

TEST_P(Tune, BadInputOnOneRankFailsOnAll)
{
    const penna_fft_options dictated = {
        sizeof dictated, nullptr, 0, 0, {}, 0, pencil(grid({4, 4, 4}, {}), 0)};
    const std::vector<std::pair<std::function<void()>, const char *>> mistakes = {
        {[&] { operations.clear(); }, "count is 0"},
        {[&] { operations[0].size = 0; }, "operations[0]: the size of a penna_operation is 0"},
        {[&] { add(0, PENNA_F32, 0, 0).size -= 8; }, "operations[1]: size is"},
        {[&] { operations[0].kind = 99; }, "operations[0]: kind is 99"},
        {[&] { operations[0].pointwise = &product; }, "pointwise is set, and the kind is transpose"},
        {[&] { add(PENNA_OPERATION_PRODUCT, PENNA_F64, 0, 0); }, "operations[1]: pointwise is NULL"},
        {[&] { add(PENNA_OPERATION_CONVOLUTION, PENNA_F64, 0, 0).halo = &wraps; }, "the kind is convolution"},
        {[&] { operations[0].to = 3; }, "to is 3"},
        {[&] { operations[0].halo = &wraps; }, "halo is set, and the kind is transpose"},
        {[&] { operations[0].weight = NAN; }, "weight is nan"},
        {[&] { operations[0].backends = "pigeon"; }, "no backend is called pigeon"},
        {[&] { add(PENNA_OPERATION_FFT, PENNA_F32, 0, 0).fft = &dictated; }, "fft has an output layout"},
        {[&] { shape.dims[1] = 0; }, "dims[1] is 0"},
        {[&] { shape.ranks[0] = 7; }, "does not fit"},
        {[&] { options.backends = "^*"; }, "leaves no backend"},
        {[&] { options.trials = -1; }, "trials is -1"},
        {[&] { options.seconds = -1; }, "seconds is -1"},
        {[&] { options.rows[0] = 1 + (options.rows[1] = 2); }, "rows is from 3 to 2"},
        {[&] { choice.size = 0; }, "the size of a penna_choice is 0"},
    };
    const auto sound = std::tuple(operations, shape, options, choice);

    for (const auto &[make, words] : mistakes) {
        if (rank == ranks - 1)
            make();
        EXPECT_ALL_FAIL(tune(), PENNA_INVALID_ARGUMENT, words);
        std::tie(operations, shape, options, choice) = sound;
    }
    EXPECT_ALL_FAIL(penna_tune(context, nullptr, nullptr, &choice), PENNA_INVALID_ARGUMENT,
                    "workload is NULL");
    if (ranks > 1) {
        operations[0].weight = 1 + rank;
        EXPECT_ALL_FAIL(tune(), PENNA_MISMATCH, "operations is");
        operations[0].weight = 1;
    }
    add(PENNA_OPERATION_HALO, 0, 0, 0);
    EXPECT_ALL_FAIL(tune(), PENNA_INVALID_ARGUMENT, "type is 0");
    EXPECT_NE(std::string(penna_error_message()).find("operations[1]"), std::string::npos);
    options.rows[0] = 7;
    options.rows[1] = 9;
    EXPECT_ALL_FAIL(tune(), PENNA_INVALID_ARGUMENT, "ranks has 7 to 9 rows");
}

LABELLED_TEST_P(Tune, AcrossNodesBothRankOrdersAreWeighed, "internode")
{
    if (ranks != 4)
        GTEST_SKIP() << "it needs two nodes of two ranks";
    const Setting nodes("PENNA_NODE_SIZE", "2");

    reopen();
    keep_one_grid();
    operations[0].to = PENNA_Y;
    options.exhaustive = 1;
    OK(tune());
    for (const Candidate &one : told) {
        const bool reaches =
            one.backend[0] != 'p' || one.rank_order == PENNA_COLUMN_MAJOR || crosses_network();

        EXPECT_EQ(one.outcome, reaches ? PENNA_CANDIDATE_TIMED : PENNA_CANDIDATE_FAILED) << one.why;
        EXPECT_EQ(one.why.find("cannot reach rank") == std::string::npos, reaches) << one.why;
    }
    EXPECT_EQ(std::pair(told.front().rank_order, told.back().rank_order), std::pair(1, 0));

    const int64_t before = resource_use()[0];
    plan_as_chosen();
    EXPECT_EQ(resource_use()[0] - before, choice.heap_bytes);
}

IN_EVERY_MEMORY(Tune);

} // namespace
