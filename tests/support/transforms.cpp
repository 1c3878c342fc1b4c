#include "tests/support/transforms.h"

#include "tests/support/emulation.h"

#include <cmath>

int halved_axis(penna_type type, const penna_fft_options &options)
{
    const int first = int(std::find(options.kind, options.kind + 3, PENNA_FFT_FOURIER) - options.kind);

    if (!is_real_type(type) || first == 3)
        return -1;
    return options.halve == PENNA_HALVE_FIRST ? first : options.halve - PENNA_HALVE_X;
}

int whole_axis(const penna_fft_options &options)
{
    const int axis = int(std::find(options.kind, options.kind + 3, PENNA_FFT_WHOLE) - options.kind);

    return axis < 3 ? axis : -1;
}

Index modes_of(const penna_fft_options &options, Index n)
{
    Index modes = lengths_of(options, n);

    for (int axis = 0; axis < 3; axis++)
        modes[axis] = options.modes[axis] != 0 ? options.modes[axis] : modes[axis];
    return modes;
}

Index spectral_dims(penna_type type, const penna_fft_options &options, Index n)
{
    Index dims = modes_of(options, n);

    if (const int axis = halved_axis(type, options); axis >= 0)
        dims[axis] = dims[axis] / 2 + 1;
    return dims;
}

void Transforms::reopen_with_kernels(bool also_for_gpu)
{
    const Setting kernels("PENNA_FFT_KERNELS", "always");

    reopen();
    if (!on_gpu())
        emulate_kernels(context, also_for_gpu || std::getenv("TEST_EMULATE") != nullptr);
}

penna_fft_options Transforms::random_fft_options(Dice &dice, penna_type type, Index dims, bool any_kind)
{
    penna_fft_options options = fft_options(dice.roll(1, 2));
    const int transformed = dice.one_in(2) ? 7 : dice.roll(any_kind ? 0 : 1, 7);
    const bool walls = any_kind && dice.one_in(2);
    const bool drops = dice.one_in(3);
    const bool opens = dice.one_in(4);
    const int whole = transformed != 7 && dice.one_in(2) ? __builtin_ctz(~transformed) : -1;
    const int halved = dice.roll(PENNA_X, PENNA_Z);

    for (int axis = 0; axis < 3; axis++) {
        int32_t &kind = options.kind[axis];

        kind = axis == whole ? PENNA_FFT_WHOLE : PENNA_FFT_NONE;
        if ((transformed >> axis & 1) == 0)
            continue;
        kind = walls && !dice.one_in(3)
                   ? dice.roll(PENNA_FFT_COSINE_1 + int(dims[axis] == 1), PENNA_FFT_SINE_4)
                   : PENNA_FFT_FOURIER;
        options.open[axis] = int(opens && kind == PENNA_FFT_FOURIER && !dice.one_in(3));
        if (drops && !dice.one_in(4))
            options.modes[axis] = dice.roll(1, int(lengths_of(options, dims)[axis]));
    }
    if (is_real_type(type) && options.kind[halved] == PENNA_FFT_FOURIER && dice.one_in(2))
        options.halve = PENNA_HALVE_X + halved;
    options.on_input_ranks = int(dice.one_in(3));
    options.scaling = dice.roll(PENNA_SCALE_NONE, PENNA_SCALE_UNITARY);
    return options;
}

penna_plan *Transforms::plan_fft(const penna_layout *input, penna_type type, const penna_fft_options &options)
{
    penna_plan *plan = nullptr;

    OK(penna_plan_fft(input, type, &options, &plan));
    return plan;
}

const penna_layout *Transforms::spectrum_of(const penna_plan *plan)
{
    const penna_layout *spectrum = nullptr;

    OK(penna_fft_layout(plan, &spectrum));
    return spectrum;
}

penna_fft_info Transforms::query(const penna_plan *plan)
{
    auto info = sized<penna_fft_info>();

    OK(penna_fft_query(plan, &info));
    return info;
}

std::array<Side, 2> Transforms::sides_of(const penna_plan *plan, const penna_layout *input, penna_type type)
{
    return {Side{info_of(input), is_real_type(type), is_single_type(type)},
            Side{info_of(spectrum_of(plan)), is_real_type(query(plan).spectrum_type), is_single_type(type)}};
}

std::array<long double, 2> Transforms::scales_of(const penna_plan *plan, int scaling)
{
    const long double n = query(plan).normalisation;
    const std::array<std::array<long double, 2>, 4> scales = {
        {{1, 1}, {1 / n, 1}, {1, 1 / n}, {1 / std::sqrt(n), 1 / std::sqrt(n)}}};

    return scales.at(scaling);
}

testing::AssertionResult Transforms::explains(penna_plan *plan, const std::string &words)
{
    const char *text = nullptr;

    OK(penna_plan_explain(plan, &text));
    int found = int(std::string(text).find(words) != std::string::npos);
    MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return testing::AssertionResult(found != 0) << "this rank's printout is:\n" << text;
}

void Transforms::check(penna_plan *plan, const penna_layout *input, penna_type type,
                       const penna_fft_options &options, Way way) const
{
    const bool real = is_real_type(type);
    const std::array<Side, 2> sides = sides_of(plan, input, type);
    const Index dims = dims_of(sides[0].info);
    const long double n = query(plan).normalisation;
    const int slack = options.wire == PENNA_F32 && !is_single_type(type) ? 25'000'000 : 1; // for 5e-7
    std::array<std::vector<Global>, 2> givens; // by the side that they are on
    std::array<std::vector<Global>, 2> answers;

    EXPECT_EQ(sides[1].real, real && halved_axis(type, options) < 0);
    EXPECT_EQ(penna_type_size(query(plan).spectrum_type), sides[1].element());
    for (int field = 0; field < way.fields; field++) {
        givens[0].push_back(random_global(dims, real, field));
        answers[1].push_back(summed(givens[0][field], options, dims, false));
        givens[1].push_back(real ? without_lone_modes(answers[1][field], options, dims) : answers[1][field]);
        answers[0].push_back(summed(givens[1][field], options, dims, true));
    }
    if (answers[1][0].dims == lengths_of(options, dims)) {
        EXPECT_LT(std::abs(answers[0][0].cells[0] / n - givens[0][0].cells[0]), 1e-12L)
            << "the normalisation";
    }

    for (const int from : {0, 1}) {
        SCOPED_TRACE(from == 0 ? "forward" : "backward");
        const int to = 1 - from;
        std::vector<Array> in;
        std::vector<Array> out;
        const size_t output_bytes = std::max(sides[to].bytes(), size_t(query(plan).output_bytes));

        for (int field = 0; field < way.fields; field++) {
            in.emplace_back(*this, way.kind, std::max(sides[from].bytes(), way.in_place ? output_bytes : 0),
                            way.misalignment);
            in.back().write(sides[from].encode(givens[from][field], 1));
            if (!way.in_place)
                out.emplace_back(*this, way.kind, output_bytes, way.misalignment);
        }
        const std::vector<Array> &results = way.in_place ? in : out;
        OK((from == 0 ? penna_fft_forward : penna_fft_backward)(plan, way.fields, pointers(in).data(),
                                                                pointers(results).data(), streams[0]));
        for (int field = 0; field < way.fields; field++) {
            sides[to].expect(results[field].read(), answers[to][field],
                             scales_of(plan, options.scaling)[from],
                             !way.in_place && options.work_in_output == 0, slack);
            if (!way.in_place) {
                EXPECT_TRUE(same_bytes(in[field].read(), sides[from].encode(givens[from][field], 1)))
                    << "the input";
            }
        }
    }
}
