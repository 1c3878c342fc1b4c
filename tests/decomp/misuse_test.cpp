/* Wrong arguments, and ranks that disagree: all hear why, and the context goes on working. */
#include "tests/support/shapes.h"

#include <unistd.h>

namespace
{

class Misuse : public Fixture
{
protected:
    const penna_layout *from = nullptr;
    const penna_layout *to = nullptr;
    penna_plan *plan = nullptr;
    std::vector<Array> in;
    std::vector<Array> out;

    /** The last rank is the one that errs. */
    bool errs() const { return rank == ranks - 1; }
    std::string culprit() const { return "on rank " + std::to_string(ranks - 1) + ": "; }

    void prepare(bool check_calls = false)
    {
        auto options = sized<penna_context_options>();

        options.check_calls = int32_t(check_calls);
        reopen(options);
        penna_grid *made = grid({9, 10, 11}, squarest());
        from = pencil(made, PENNA_Y);
        to = pencil(made, PENNA_Z);
        plan = transpose(from, to, PENNA_F64, plan_options(2));
        for (int field = 0; field < 2; field++) {
            in.emplace_back(*this, Kind::heap, 8 * size_t(info_of(from).count));
            in.back().write(numbered(info_of(from), 8, field));
            out.emplace_back(*this, field == 0 ? Kind::heap : Kind::plain, 8 * size_t(info_of(to).count));
        }
    }

    void TearDown() override
    {
        if (plan != nullptr) {
            OK(penna_transpose(plan, 2, pointers(in).data(), pointers(out).data(), nullptr));
            for (int field = 0; field < 2; field++)
                EXPECT_TRUE(same_bytes(out[field].read(), numbered(info_of(to), 8, field)));
        }
        in.clear();
        out.clear();
        Fixture::TearDown();
    }

    /** The last rank's transposes go wrong in every way that they can. */
    template <typename Check>
    void each_wrong_call(Check check)
    {
        const std::vector<void *> sources = pointers(in);
        const std::vector<void *> targets = pointers(out);
        const std::vector<std::tuple<int, std::vector<void *>, const char *>> calls = {
            {0, targets, "fields is 0"},
            {3, targets, "fields is 3, and the plan was made for 1 to 2"},
            {2, {}, "out is NULL"},
            {2, {targets[0], nullptr}, "out[1] is NULL"},
            {2, {targets[0], targets[0]}, "out[1] overlaps out[0]"},
            {1, {static_cast<char *>(targets[0]) + 512}, "bytes, and needs"},
        };

        for (const auto &[fields, arrays, words] : calls) {
            SCOPED_TRACE(words);
            void *const *passed = arrays.empty() ? nullptr : arrays.data();

            check(penna_transpose(plan, errs() ? fields : 2, sources.data(), errs() ? passed : targets.data(),
                                  streams[0]),
                  words);
        }
    }

    bool is_untouched() const { return out[0].read() == Bytes(8 * size_t(info_of(to).count), poison); }
};

TEST_P(Misuse, ContextOptions)
{
    const auto create = [&](auto spoil) {
        auto options = sized<penna_context_options>();
        penna_context *made = context;

        options.memory = GetParam().memory;
        if (errs())
            spoil(options);
        const penna_status status = penna_context_create(MPI_COMM_WORLD, &options, &made);
        EXPECT_EQ(made, nullptr);
        return status;
    };
    penna_context *made = nullptr;

    EXPECT_ALL_FAIL(create([](auto &o) { o.size = 0; }), PENNA_INVALID_ARGUMENT,
                    culprit() + "the size of a penna_context_options");
    EXPECT_ALL_FAIL(create([](auto &o) { o.memory = 9; }), PENNA_INVALID_ARGUMENT, culprit() + "memory is 9");
    EXPECT_ALL_FAIL(create([](auto &o) { o.heap_limit = -1; }), PENNA_INVALID_ARGUMENT, "heap_limit is -1");
    EXPECT_FAILS(penna_context_create(MPI_COMM_NULL, nullptr, &made), PENNA_INVALID_ARGUMENT,
                 "MPI_COMM_NULL");
    EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, errs() ? nullptr : &made),
                    PENNA_INVALID_ARGUMENT, "context is NULL");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(create([](auto &o) { o.heap_limit = 1 << 30; }), PENNA_MISMATCH,
                        "PENNA_HEAP_LIMIT is 1073741824 here");
    }
    for (const char *name : {"PENNA_TIMEOUT", "PENNA_BACKEND", "PENNA_HOST_COPY"}) {
        const Setting wrong(name, errs() ? "nonsense" : "");

        EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, &made), PENNA_INVALID_ARGUMENT,
                        culprit() + name);
    }
}

TEST_P(Misuse, GridsAndLayouts)
{
    prepare();
    const std::vector<int64_t> short_split(ranks, 0);
    const auto create = [&](auto spoil) {
        penna_grid_options options = {sizeof options, {8, 8, 8}, {1, ranks}, 0, 0, {}, {}, {}, {}};
        penna_grid *made = nullptr;

        if (errs())
            spoil(options);
        return penna_grid_create(context, &options, &made);
    };
    penna_grid *made = grid({8, 8, 8}, {1, ranks});
    const auto lay_out = [&](int axis, auto spoil) {
        auto options = sized<penna_layout_options>();
        penna_layout *layout = nullptr;

        if (errs())
            spoil(options);
        return penna_layout_pencil(made, errs() ? axis : 0, &options, &layout);
    };

    EXPECT_ALL_FAIL(create([](auto &o) { o.dims[1] = 0; }), PENNA_INVALID_ARGUMENT,
                    culprit() + "dims[1] is 0");
    EXPECT_ALL_FAIL(create([](auto &o) { o.dims[0] = o.dims[1] = o.dims[2] = 1LL << 32; }),
                    PENNA_INVALID_ARGUMENT, "2^56");
    EXPECT_ALL_FAIL(create([](auto &o) { o.ranks[0] = 7; }), PENNA_INVALID_ARGUMENT, "ranks is 7 x");
    EXPECT_ALL_FAIL(create([](auto &o) { o.rank_order = 2; }), PENNA_INVALID_ARGUMENT, "rank_order is 2");
    EXPECT_ALL_FAIL(create([&](auto &o) { o.z_over_columns = short_split.data(); }), PENNA_INVALID_ARGUMENT,
                    "z_over_columns adds up to 0");
    EXPECT_ALL_FAIL(lay_out(3, [](auto &) {}), PENNA_INVALID_ARGUMENT, culprit() + "axis is 3");
    EXPECT_ALL_FAIL(lay_out(0, [](auto &o) { o.order[0] = 1; }), PENNA_INVALID_ARGUMENT,
                    "order is (1, 0, 0)");
    EXPECT_ALL_FAIL(lay_out(0, [](auto &o) { o.halo_high[2] = -1; }), PENNA_INVALID_ARGUMENT,
                    "halo_high[2] is -1");
    EXPECT_ALL_FAIL(lay_out(0, [](auto &o) { o.padding[0] = o.padding[1] = o.padding[2] = 1 << 30; }),
                    PENNA_INVALID_ARGUMENT, "would have");
    if (ranks == 1)
        return;
    EXPECT_ALL_FAIL(create([](auto &o) { o.dims[2] = 9; }), PENNA_MISMATCH,
                    culprit() + "the ranks disagree: dims is (8, 8, 9) here, and (8, 8, 8) on rank 0");
    EXPECT_ALL_FAIL(lay_out(1, [](auto &) {}), PENNA_MISMATCH, "axis is 1 here, and 0 on rank 0");
    EXPECT_ALL_FAIL(lay_out(0, [](auto &o) { o.halo_low[0] = 1; }), PENNA_MISMATCH, "halo_low is (1, 0, 0)");
}

TEST_P(Misuse, BricksThatDoNotTile)
{
    const Index dims = {2 * int64_t(ranks), 3, 3};
    const auto lay = [&](int64_t shift, int64_t length) {
        const Index start = {2 * int64_t(rank) + (errs() ? shift : 0), 0, 0};
        const Index extent = {errs() ? length : 2, 3, 3};
        penna_layout *layout = nullptr;

        return penna_layout_brick(context, dims.data(), start.data(), extent.data(), nullptr, &layout);
    };

    EXPECT_ALL_FAIL(lay(0, 3), PENNA_INVALID_ARGUMENT, "but dims[0] only");
    EXPECT_ALL_FAIL(lay(0, 1), PENNA_INVALID_ARGUMENT, "the bricks hold " + std::to_string(18 * ranks - 9));
    if (ranks > 1) {
        EXPECT_ALL_FAIL(lay(-1, 2), PENNA_INVALID_ARGUMENT, "overlaps rank " + std::to_string(ranks - 1));
    }
    OK(lay(0, 2));
}

TEST_P(Misuse, Plans)
{
    prepare();
    const penna_layout *other = pencil(grid({9, 10, 12}, squarest()), PENNA_X);
    const auto make = [&](const penna_layout *target, penna_type type, auto spoil) {
        penna_plan_options options = plan_options();
        penna_plan *made = nullptr;

        if (errs())
            spoil(options);
        return penna_plan_transpose(from, errs() ? target : to, errs() ? type : PENNA_F64, &options, &made);
    };
    const auto nothing = [](auto &) {};

    EXPECT_ALL_FAIL(make(nullptr, PENNA_F64, nothing), PENNA_INVALID_ARGUMENT, culprit() + "to is NULL");
    EXPECT_ALL_FAIL(make(other, PENNA_F64, nothing), PENNA_INVALID_ARGUMENT,
                    "9 x 10 x 11, and to 9 x 10 x 12");
    EXPECT_ALL_FAIL(make(to, 0, nothing), PENNA_INVALID_ARGUMENT, "type is 0");
    EXPECT_ALL_FAIL(make(to, PENNA_F64, [](auto &o) { o.backend = "pigeon"; }), PENNA_INVALID_ARGUMENT,
                    "\"pigeon\", and in " + std::string(space->name) + " memory this build has auto, pgas");
    EXPECT_ALL_FAIL(make(to, PENNA_F64, [](auto &o) { o.fields = 129; }), PENNA_INVALID_ARGUMENT,
                    "fields is 129");
    EXPECT_ALL_FAIL(penna_plan_set_workspace(plan, nullptr, 0), PENNA_INVALID_ARGUMENT,
                    "without borrow_workspace");
    EXPECT_FAILS(penna_fft_forward(plan, 1, nullptr, nullptr, nullptr), PENNA_INVALID_ARGUMENT,
                 "for a transpose, not an FFT");
    EXPECT_FAILS(penna_transpose_finish(plan, nullptr), PENNA_INVALID_ARGUMENT, "has not been started");
    EXPECT_FAILS(penna_transpose(nullptr, 1, nullptr, nullptr, nullptr), PENNA_INVALID_ARGUMENT,
                 "plan is NULL");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT, "not an FFT");
    if (ranks == 1)
        return;
    EXPECT_ALL_FAIL(make(from, PENNA_F64, nothing), PENNA_MISMATCH, "to is layout number");
    EXPECT_ALL_FAIL(make(to, PENNA_C64, nothing), PENNA_MISMATCH, "type is -3 here");
    EXPECT_ALL_FAIL(make(to, PENNA_F64, [](auto &o) { o.in_place = 1; }), PENNA_MISMATCH,
                    "in_place is 1 here");

    penna_plan *second = transpose(to, from, PENNA_F64);
    void *array = nullptr;
    EXPECT_ALL_FAIL(penna_plan_destroy(errs() ? second : plan), PENNA_MISMATCH, "the object is number");
    EXPECT_ALL_FAIL(errs() ? penna_alloc(context, 8, &array) : penna_plan_destroy(second), PENNA_MISMATCH,
                    "the call is penna_alloc here, and penna_plan_destroy on rank 0");
}

TEST_P(Misuse, Ffts)
{
    prepare();
    const auto make = [&](penna_type type, auto spoil) {
        penna_fft_options options = fft_options();
        penna_plan *made = nullptr;

        if (errs())
            spoil(options);
        return penna_plan_fft(from, type, &options, &made);
    };

    EXPECT_ALL_FAIL(make(PENNA_I32, [](auto &) {}), PENNA_INVALID_ARGUMENT, "an FFT needs PENNA_F32");
    EXPECT_ALL_FAIL(make(PENNA_F64, [](auto &o) { o.kind[1] = 77; }), PENNA_INVALID_ARGUMENT,
                    "kind[1] is 77");
    EXPECT_ALL_FAIL(make(PENNA_F64, [](auto &o) { o.scaling = -1; }), PENNA_INVALID_ARGUMENT,
                    "scaling is -1");
    EXPECT_ALL_FAIL(make(PENNA_F64, [&](auto &o) { o.output = to; }), PENNA_INVALID_ARGUMENT,
                    "and the spectrum 5 x 10 x 11");

    const penna_fft_options options = fft_options();
    const penna_layout *spectrum = nullptr;
    penna_plan *fft = nullptr;
    OK(penna_plan_fft(from, PENNA_F32, &options, &fft));
    OK(penna_fft_layout(fft, &spectrum));
    EXPECT_ALL_FAIL(penna_layout_destroy(const_cast<penna_layout *>(spectrum)), PENNA_INVALID_ARGUMENT,
                    "belongs to a plan");

    const Array result(*this, Kind::plain, 8 * size_t(info_of(spectrum).count));
    void *const target = errs() ? nullptr : result.data();
    const penna_status status = penna_fft_forward(fft, 1, pointers(in).data(), &target, streams[0]);
    if (errs()) {
        EXPECT_FAILS(status, PENNA_INVALID_ARGUMENT, "penna_fft_forward: out[0] is NULL");
    }
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                    culprit() + "penna_fft_forward: out[0] is NULL");
}

TEST_P(Misuse, Arrays)
{
    std::array<void *, 2> arrays{};
    int stranger = 0;

    prepare();
    for (void *&array : arrays)
        OK(penna_alloc(context, 100, &array));
    EXPECT_ALL_FAIL(penna_alloc(context, 8, errs() ? nullptr : arrays.data() + 1), PENNA_INVALID_ARGUMENT,
                    "array is NULL");
    EXPECT_ALL_FAIL(penna_free(context, errs() ? &stranger : arrays[0]), PENNA_INVALID_ARGUMENT,
                    "no array from this context");
    EXPECT_ALL_FAIL(penna_register(context, errs() ? nullptr : arrays[0], 8), PENNA_INVALID_ARGUMENT,
                    "array is NULL");
    EXPECT_ALL_FAIL(penna_unregister(context, arrays[0]), PENNA_INVALID_ARGUMENT, "not registered");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(penna_free(context, errs() ? nullptr : arrays[0]), PENNA_MISMATCH,
                        "array is heap address 0 here");
    }
    OK(penna_free(context, arrays[0]));
    OK(penna_free(context, nullptr));
    EXPECT_ALL_FAIL(penna_free(context, arrays[0]), PENNA_INVALID_ARGUMENT, "no array from this context");
}

LABELLED_TEST_P(Misuse, ARefusedCallReachesPeersAtOnceAndOthersAtTheNextSynchronisation, "refusal")
{
    prepare();
    const bool is_peer = rank / squarest()[1] == (ranks - 1) / squarest()[1];

    each_wrong_call([&](penna_status status, const char *words) {
        if (errs()) {
            EXPECT_FAILS(status, PENNA_INVALID_ARGUMENT, words);
        } else if (is_peer && !only_enqueues()) {
            EXPECT_FAILS(status, PENNA_INVALID_ARGUMENT,
                         "rank " + std::to_string(ranks - 1) + " refused the call");
        } else {
            EXPECT_EQ(status, PENNA_OK);
        }
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, words);
        EXPECT_TRUE((is_peer && !errs() && !is_pgas()) || is_untouched() == is_peer);
    });
}

TEST_P(Misuse, WithCheckedCallsEveryRankIsRefusedAtOnce)
{
    prepare(true);
    each_wrong_call([&](penna_status status, const char *words) {
        EXPECT_ALL_FAIL(status, PENNA_INVALID_ARGUMENT, words);
        EXPECT_TRUE(is_untouched());
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, words);
    });
}

TEST_P(Misuse, RefusedStartsNeedNoFinishHoweverManyThereAre)
{
    prepare();
    for (int turn = 0; turn < 5; turn++) {
        delay(turn);
        if (penna_transpose_start(plan, errs() ? 0 : 2, pointers(in).data(), pointers(out).data(),
                                  streams[0]) == PENNA_OK)
            penna_transpose_finish(plan, streams[0]);
    }
    OK(penna_transpose(plan, 2, pointers(in).data(), pointers(out).data(), streams[0]));
    EXPECT_TRUE(same_bytes(out[1].read(), numbered(info_of(to), 8, 1)));
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, "fields is 0");
}

TEST_P(Misuse, ARankThatForgetsToFinishStallsNobody)
{
    prepare();
    const Array spare(*this, Kind::heap, 8 * size_t(info_of(to).count));
    void *const elsewhere = spare.data();

    OK(penna_transpose_start(plan, 2, pointers(in).data(), pointers(out).data(), streams[0]));
    if (!errs())
        OK(penna_transpose_finish(plan, streams[0]));
    const penna_status status = penna_transpose(plan, 1, pointers(in).data(), &elsewhere, streams[0]);
    if (errs()) {
        EXPECT_FAILS(status, PENNA_BUSY, "not finished");
        OK(penna_transpose_finish(plan, streams[0]));
    }
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_BUSY,
                    culprit() + "penna_transpose: the plan has been started");
    EXPECT_TRUE(same_bytes(out[1].read(), numbered(info_of(to), 8, 1)));
}

TEST_P(Misuse, AnArrayMayNotBeTheWorkspace)
{
    const penna_layout *layout = pencil(grid({9, 10, 11}, squarest()), PENNA_X, with_halo({1, 1, 1}));
    penna_halo_options options = halo_options();

    options.borrow_workspace = 1;
    penna_plan *halos = halo(layout, PENNA_F64, options);
    const size_t bytes = std::max(8 * info_of(layout).count, info_of(halos).workspace_bytes);
    const Array both(*this, Kind::heap, bytes);
    void *const array = both.data();
    EXPECT_FAILS(penna_halo(halos, 1, &array, nullptr), PENNA_INVALID_ARGUMENT,
                 "call penna_plan_set_workspace()");
    OK(penna_plan_set_workspace(halos, array, bytes));
    EXPECT_FAILS(penna_halo_accumulate(halos, 1, &array, nullptr), PENNA_INVALID_ARGUMENT,
                 "arrays[0] overlaps the plan's workspace");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT, "has no workspace");
}

TEST_P(Misuse, InPlaceMustBePlanned)
{
    prepare();
    const Array both(*this, Kind::heap, size_t(8) * 9 * 10 * 11);
    void *const array = both.data();

    EXPECT_FAILS(penna_transpose(plan, 1, &array, &array, nullptr), PENNA_INVALID_ARGUMENT,
                 "made without in_place");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT, "out[0] is in[0]");
}

TEST_P(Misuse, RanksPassDifferentNumbersOfFields)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank cannot disagree";
    prepare();
    penna_transpose(plan, errs() ? 1 : 2, pointers(in).data(), pointers(out).data(), streams[0]);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_MISMATCH,
                    "fields is 2 here, and 1 on rank " + std::to_string(ranks - 1));
    EXPECT_TRUE(!errs() || !is_pgas() || is_untouched());
}

/* MPI cannot start again, so the test ends the process itself. */
LABELLED_TEST_P(Misuse, ACallAfterMpiHasEndedIsRefused, "finalize")
{
    if (std::getenv("TEST_FINALIZE") == nullptr)
        GTEST_SKIP() << "host.finalized runs it";
    prepare();
    penna_plan *started = transpose(from, to, PENNA_F64);
    auto *sum = static_cast<double *>(in[1].data());
    void *array = nullptr;

    OK(penna_transpose_start(started, 1, pointers(in).data(), pointers(out).data(), streams[0]));
    OK(penna_context_synchronize(context, streams[0]));
    MPI_Finalize();
    const std::function<penna_status()> calls[] = {
        [&] { return penna_transpose_finish(started, streams[0]); },
        [&] { return penna_transpose(plan, 2, pointers(in).data(), pointers(out).data(), streams[0]); },
        [&] { return penna_allreduce(context, sum, 1, PENNA_F64, PENNA_SUM, streams[0]); },
        [&] { return penna_context_synchronize(context, streams[0]); },
        [&] { return penna_alloc(context, 8, &array); },
        [&] { return penna_plan_destroy(plan); },
        [&] { return penna_context_destroy(context); },
    };
    for (const auto &call : calls)
        EXPECT_FAILS(call(), PENNA_INVALID_ARGUMENT, "MPI is not running");
    std::fflush(nullptr);
    _exit(int(HasFailure()));
}

LABEL_SUITE(Misuse, "internode");
ON_EVERY_BACKEND(Misuse);

} // namespace
