/* Operations that are given as source, and mistakes in an operation or in its call. */
#include "tests/support/emulation.h"
#include "tests/support/operations.h"

#include <cmath>

namespace
{

PENNA_POINTWISE(pass_on, PENNA_C64, 1, 1, out[0] = in[0];)

class OperationSource : public Operations
{
protected:
    static constexpr Index dims = {6, 5, 8};

    const penna_layout *input() const { return pencil(grid(dims, {1, ranks}), PENNA_X); }

    static penna_pointwise from_source(const char *source)
    {
        auto operation = sized<penna_pointwise>();

        operation.source = source;
        return operation;
    }

    penna_status attempt(const penna_pointwise &operation, Middle middle = Middle::convolution,
                         const penna_fft_options &options = fft_options()) const
    {
        penna_plan *plan = nullptr;
        const penna_status status = try_plan(middle, input(), PENNA_C64, operation, options, &plan);

        EXPECT_EQ(plan != nullptr, status == PENNA_OK);
        return status;
    }

    /** Does the @p work with the context's compiler, and on the host with NVRTC too, if it is there. FFTW
     * then stands in for cuFFT. */
    void with_each_compiler(const std::function<void(const std::string &)> &work)
    {
        const Setting cache("PENNA_KERNEL_CACHE", "off");

        reopen();
        work(on_gpu() ? "NVRTC" : context->platform.settings.cc);
        if (on_gpu() || !PENNA_HAVE_CUDA || ranks != 4 || !has_fft_library())
            return;
        reopen();
        emulate_kernels(context, true);
        work("NVRTC");
    }
};

TEST_P(OperationSource, AMistakeGivesEveryRankTheCompilersMessage)
{
    const std::vector<std::pair<const char *, const char *>> mistakes = {
        {"out[0] = in[0];\nout[0].re = viscosity;", "viscosity"},
        {"out[0].re = square_of(in[0].re);", "square_of"},
        {"out[0] = in[0]", "expected"},
        {"if (in[0].re > 0) { out[0] = in[0];", "expected"},
        {"out[0] = in[0]; }", "error"},
    };

    with_each_compiler([&](const std::string &compiler) {
        for (size_t i = 0; i < (ranks == 4 ? mistakes.size() : 1); i++) {
            SCOPED_TRACE(mistakes[i].first);
            const penna_status status = attempt(from_source(mistakes[i].first));

            EXPECT_ALL_FAIL(status, PENNA_INVALID_ARGUMENT, compiler + " says: ");
            EXPECT_FAILS(status, PENNA_INVALID_ARGUMENT, mistakes[i].second);
        }
        EXPECT_EQ(penna_context_status(context), PENNA_OK);
    });
}

TEST_P(OperationSource, ItMayUseTheIdiomsOfC)
{
    const char *const source = R"(
        const float *restrict gain = point->arrays[2]; // from void *
        const bool is_number = !isnan(in[0].re) && !isinf(in[0].im) && isfinite(in[0].re) && in[0].re < INFINITY;
        static const double halves[] = {0.5, 0.25};
        enum { LENGTH, SIZE, REAL, VALUE, INPUTS, AXES }; // which the kernels have as macros
        const int64_t second = (int64_t)fmax(sqrt(1.0), fabsf(-0.5f));
        const penna_complex wide = {in[0].re, in[0].im};
        const penna_complex turned = (penna_complex){.re = -wide.im, .im = wide.re};
        const double factor = is_number == true ? gain[0] * M_PI * halves[second] * M_SQRT2 * exp(log(M_E) - 1) : NAN;

        if (!point->arrays[2] || point->arrays[3] != NULL)
            return;
        out[0] = (penna_complex_float){turned.re * factor, turned.im * factor}; // and no end of line)";
    const Global given = random_global(dims, false, 1);
    Global answer = given;

    for (Complex &cell : answer.cells)
        cell *= Complex(0, 3 * M_PI * M_SQRT2 / 4);
    with_each_compiler([&](const std::string &compiler) {
        SCOPED_TRACE(compiler);
        const float three = 3;
        const Array gain(*this, Kind::plain, sizeof three);
        const penna_layout *layout = input();
        auto arguments = sized<penna_pointwise_arguments>();

        OK(pgas_transfer(&device, gain.data(), &three, sizeof three));
        arguments.arrays[2] = gain.data();
        check_convolution(plan_of(Middle::convolution, layout, PENNA_C64, from_source(source), fft_options()),
                          layout, PENNA_C64, given, answer, &arguments);
    });
}

TEST_P(OperationSource, TheHostCompilesWhatHasNoFunction)
{
    if (on_gpu())
        GTEST_SKIP() << "a GPU always compiles the source";
    const penna_layout *layout = input();
    std::vector<std::pair<Mixture, penna_plan *>> plans; // which are loaded side by side

    for (const Mixture &mixture : {Mixture{Middle::product, PENNA_F32, fft_options(2), 2, 3},
                                   Mixture{Middle::convolution, PENNA_F64, fft_options(), 3, 1}}) {
        penna_pointwise operation = mixture.operation();
        std::string source = operation.source;

        operation.function = nullptr;
        operation.source = source.c_str();
        plans.emplace_back(mixture,
                           plan_of(mixture.middle, layout, mixture.type, operation, mixture.options));
        source.assign(source.size(), '?'); // the plan has a copy
    }
    for (const auto &[mixture, plan] : plans)
        check_mixture(plan, layout, mixture, {});
}

TEST_P(OperationSource, OnlySourceNeedsACompilerOnTheHost)
{
    if (on_gpu())
        GTEST_SKIP() << "a GPU has NVRTC";
    const Folder folder;
    const Setting compiler("PENNA_CC", folder / "no-compiler");
    penna_pointwise operation = pass_on();

    reopen();
    EXPECT_EQ(attempt(operation), PENNA_OK);
    operation.function = nullptr;
    EXPECT_ALL_FAIL(attempt(operation), PENNA_UNSUPPORTED, "no-compiler cannot be run (see PENNA_CC)");
}

TEST_P(OperationSource, OperationsThatCannotBeAreRefused)
{
    const auto changed = [&](const std::function<void(penna_pointwise &)> &change, int fields = 1) {
        penna_pointwise operation = pass_on();

        change(operation);
        return attempt(operation, Middle::product, fft_options(fields));
    };
    const auto invalid = PENNA_INVALID_ARGUMENT;
    penna_plan *plan = nullptr;

    EXPECT_ALL_FAIL(penna_plan_product(input(), PENNA_C64, nullptr, nullptr, &plan), invalid,
                    "operation is NULL");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.type = PENNA_F32; }), invalid, "the operation is written for");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.inputs = -1; }), invalid, "inputs is -1");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.outputs = PENNA_MAX_FIELDS + 1; }), invalid, "outputs is 129");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.inputs = 43; }, 3), invalid, "fields times inputs is 129");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.maxima = PENNA_MAX_REDUCTIONS + 1; }), invalid, "maxima is 9");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.sums = -1; }), invalid, "sums is -1");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.reserved = 1; }), invalid, "reserved is 1");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.lengths[1] = NAN; }), invalid, "lengths[1] is");
    EXPECT_ALL_FAIL(changed([](auto &o) { o.source = nullptr, o.function = nullptr; }), invalid,
                    "has no source");
    EXPECT_ALL_FAIL(changed([&](auto &o) { o.inputs = rank == ranks - 1 ? -1 : 1; }), invalid,
                    "inputs is -1");
    if (on_gpu()) {
        EXPECT_ALL_FAIL(changed([](auto &o) { o.source = nullptr; }), invalid, "which a GPU needs");
    }
    if (ranks == 1)
        return;
    const int first = int(rank == 0);
    EXPECT_ALL_FAIL(changed([&](auto &o) { o.source = first ? "out[0].re = 1;" : o.source; }), PENNA_MISMATCH,
                    "source");
    EXPECT_ALL_FAIL(changed([&](auto &o) { o.inputs += first; }), PENNA_MISMATCH, "inputs is");
    EXPECT_ALL_FAIL(changed([&](auto &o) { o.sums = first; }), PENNA_MISMATCH, "sums is");
    EXPECT_ALL_FAIL(changed([&](auto &o) { o.lengths[2] = first; }), PENNA_MISMATCH, "lengths is");
    EXPECT_ALL_FAIL(attempt(pass_on(), Middle(first)), PENNA_MISMATCH, "penna_plan_product");
}

TEST_P(OperationSource, ReadyMadeOnesThatCannotBeAreRefused)
{
    const auto invalid = PENNA_INVALID_ARGUMENT;
    auto operation = sized<penna_pointwise>();
    penna_fft_options options = fft_options();
    const auto with = [&](int which, std::array<int32_t, 3> orders = {}) {
        operation.ready_made = which;
        std::copy(orders.begin(), orders.end(), operation.orders);
        return attempt(operation, Middle::convolution, options);
    };

    options.open[PENNA_X] = 1;
    options.kind[PENNA_Y] = PENNA_FFT_SINE_2;
    options.kind[PENNA_Z] = PENNA_FFT_NONE;
    EXPECT_ALL_FAIL(with(5), invalid, "ready_made is 5");
    EXPECT_ALL_FAIL(with(PENNA_INVERSE_LAPLACIAN), invalid, "with an open axis");
    EXPECT_ALL_FAIL(with(PENNA_DERIVATIVE, {-1, 0, 0}), invalid, "orders[0] is -1");
    EXPECT_ALL_FAIL(with(PENNA_DERIVATIVE, {0, 1, 0}), invalid, "orders[1] is odd");
    EXPECT_ALL_FAIL(with(PENNA_DERIVATIVE, {0, 0, 2}), invalid, "orders[2] is 2");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(with(PENNA_DERIVATIVE, {int(rank == 0), 0, 0}), PENNA_MISMATCH, "orders is");
        EXPECT_ALL_FAIL(with(rank == 0 ? PENNA_MULTIPLY : PENNA_MULTIPLY_REAL), PENNA_MISMATCH, "operation");
    }
    EXPECT_ALL_FAIL(attempt(operation, Middle::product), invalid, "for a convolution");
    operation.inputs = 2;
    EXPECT_ALL_FAIL(with(PENNA_MULTIPLY), invalid, "one input and output");
}

TEST_P(OperationSource, AWrongCallOnOneRankReachesAllAndTheNextIsRight)
{
    const Mixture mixture = {Middle::convolution, PENNA_C128, fft_options()};
    const penna_layout *layout = pencil(grid({12, 10, 9}, squarest()), PENNA_X);
    auto multiply = sized<penna_pointwise>();

    multiply.ready_made = PENNA_MULTIPLY;
    const std::array<penna_plan *, 2> plans = {
        plan_of(mixture, layout), plan_of(mixture.middle, layout, mixture.type, multiply, mixture.options)};
    std::vector<Array> arrays;
    struct Call {
        std::vector<void *> in;
        penna_pointwise_arguments arguments;
    };
    const auto expect_refusal = [&](penna_plan *plan, const char *words,
                                    const std::function<void(Call &)> &spoil) {
        SCOPED_TRACE(words);
        Call call = {pointers(arrays), sized<penna_pointwise_arguments>()};
        void *const out = arrays[2].data();

        std::copy_n(&call.in[3], 2, call.arguments.arrays);
        call.arguments.maxima = static_cast<double *>(call.in[5]);
        call.arguments.sums = call.arguments.maxima + 2;
        arrays[2].write({});
        if (rank == ranks - 1)
            spoil(call);
        const penna_status status = penna_convolve(plan, call.in.data(), &out, &call.arguments, streams[0]);
        if (rank == ranks - 1) {
            const Bytes found = arrays[2].read();

            EXPECT_FAILS(status, PENNA_INVALID_ARGUMENT, words);
            EXPECT_TRUE(same_bytes(found, Bytes(found.size(), poison)));
        }
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, words);
    };

    while (arrays.size() < 6)
        arrays.emplace_back(*this, Kind::heap, sizeof(double) * 7 * 12 * 10 * 9);
    expect_refusal(plans[0], "in[1] is NULL", [](Call &call) { call.in[1] = nullptr; });
    expect_refusal(plans[0], "aligned", [](Call &call) { call.in[0] = static_cast<char *>(call.in[0]) + 8; });
    expect_refusal(plans[0], "maxima is NULL", [](Call &call) { call.arguments.maxima = nullptr; });
    expect_refusal(plans[0], "sums is NULL", [](Call &call) { call.arguments.sums = nullptr; });
    expect_refusal(plans[0], "size", [](Call &call) { call.arguments.size = 0; });
    expect_refusal(plans[1], "arrays[0] is NULL", [](Call &call) { call.arguments.arrays[0] = nullptr; });
    EXPECT_FAILS(penna_product(plans[0], nullptr, nullptr, nullptr, streams[0]), PENNA_INVALID_ARGUMENT,
                 "not a product");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, "not a product");
    check_mixture(plans[0], layout, mixture, {});
}

ON_PGAS(OperationSource);

} // namespace
