#include "tests/support/operations.h"

#include <cmath>
#include <cstring>

namespace
{

/** A point's index, k and weight, which it writes to `arrays[1]`. */
using Record = std::array<double, 7>;

/* It adds to its outputs, which must start as zeros. Only some points have a part in the second maximum. */
#define MIX(inputs, outputs)                                                                         \
    const int parts = (int)(sizeof *in > sizeof(penna_real)) + 1;                                    \
    const penna_real *x = (const penna_real *)in;                                                    \
    const penna_real factor = ((const penna_real *)point->arrays[0])[point->cell];                   \
    double *record = (double *)point->arrays[1] + 7 * point->cell;                                   \
    for (int i = 0; i < (outputs); i++) {                                                            \
        const penna_real *a = x + i % (inputs)*parts;                                                \
        const penna_real *b = x + (i + 1) % (inputs)*parts;                                          \
        const penna_real *c = x + (i + 2) % (inputs)*parts;                                          \
        const penna_real p = (penna_real)point->parameters[i];                                       \
        const penna_real q = (penna_real)point->parameters[15];                                      \
        penna_real *y = (penna_real *)&out[i];                                                       \
        y[0] += factor * (p * (a[0] * b[0] - (parts - 1) * a[parts - 1] * b[parts - 1]) + q * c[0]); \
        if (parts > 1)                                                                               \
            y[1] += factor * (p * (a[0] * b[1] + a[1] * b[0]) + q * c[1]);                           \
    }                                                                                                \
    for (int axis = 0; axis < 3; axis++) {                                                           \
        record[axis] = (double)point->index[axis];                                                   \
        record[3 + axis] = point->k[axis];                                                           \
    }                                                                                                \
    record[6] = point->weight;                                                                       \
    point->maxima[0] = fabs((double)x[0]);                                                           \
    if (point->index[0] == 0)                                                                        \
        point->maxima[1] = -1 - (double)point->index[1];                                             \
    point->sums[0] = point->weight * x[0] * x[0];                                                    \
    point->sums[1] = point->weight;

#define MIX_EACH_TYPE(i, o)                                                                  \
    PENNA_POINTWISE(mix_##i##o##_f32, PENNA_F32, i, o, MIX(i, o))                            \
    PENNA_POINTWISE(mix_##i##o##_f64, PENNA_F64, i, o, MIX(i, o))                            \
    PENNA_POINTWISE(mix_##i##o##_c64, PENNA_C64, i, o, MIX(i, o))                            \
    PENNA_POINTWISE(mix_##i##o##_c128, PENNA_C128, i, o, MIX(i, o))                          \
    constexpr std::array mix_##i##o = {mix_##i##o##_f32, mix_##i##o##_f64, mix_##i##o##_c64, \
                                       mix_##i##o##_c128};

MIX_EACH_TYPE(1, 1)
MIX_EACH_TYPE(1, 2)
MIX_EACH_TYPE(1, 3)
MIX_EACH_TYPE(2, 1)
MIX_EACH_TYPE(2, 2)
MIX_EACH_TYPE(2, 3)
MIX_EACH_TYPE(3, 1)
MIX_EACH_TYPE(3, 2)
MIX_EACH_TYPE(3, 3)

constexpr std::array<double, PENNA_MAX_PARAMETERS> mix_parameters = {0.5, -1.25, 2, 0, 0, 0, 0, 0,
                                                                     0,   0,     0, 0, 0, 0, 0, 0.75};

/** Of a real array's spectrum, they keep it one. */
Global mix_factors(const Mixture &mixture, Index n)
{
    const bool on_grid = mixture.middle == Middle::product;
    Global factors = random_global(on_grid ? n : modes_of(mixture.options, n), true, 99);

    if (on_grid || !is_real_type(mixture.type))
        return factors;
    for_each_index(factors.dims, [&](Index mode, size_t at) {
        for (int axis = 0; axis < 3; axis++)
            if (mixture.options.kind[axis] == PENNA_FFT_FOURIER)
                mode[axis] = std::min(mode[axis], factors.dims[axis] - mode[axis]);
        factors.cells[at] = factors.cells[factors.at(mode)];
    });
    return without_lone_modes(factors, mixture.options, n);
}

Record record_at(const Mixture &mixture, Index n, Index cell)
{
    Record record = {double(cell[0]), double(cell[1]), double(cell[2]), 0, 0, 0, 1};
    const int halved = halved_axis(mixture.type, mixture.options);

    if (mixture.middle == Middle::product)
        return record;
    std::copy_n(wave_vector(mixture.options, n, mixture.lengths.data(), cell).begin(), 3, &record[3]);
    if (halved >= 0 && 2 * cell[halved] % lengths_of(mixture.options, n)[halved] != 0)
        record[6] = 2;
    return record;
}

/** A call's whole arrays, and what it must give. */
struct Mixed {
    Global factors;
    std::vector<Global> givens;
    std::vector<Global> answers;
    std::array<double, 4> totals = {0, -1, 0, 0}; // maxima, and then sums
    double largest = 0;                           // of the values that feed them
};

/** The operation sees its inputs multiplied by @p scale. */
Mixed mix_by_sums(const Mixture &mixture, Index n, long double scale)
{
    const penna_fft_options &options = mixture.options;
    const bool product = mixture.middle == Middle::product;
    const bool real = is_real_type(mixture.type);
    Mixed mixed = {mix_factors(mixture, n)};

    for (int set = 0; set < options.fields; set++) {
        std::vector<Global> in;

        for (int i = 0; i < mixture.inputs; i++) {
            Global given = random_global(n, real, mixed.givens.size());

            if (product)
                given = summed(given, options, n, false);
            mixed.givens.push_back(product && real ? without_lone_modes(given, options, n) : given);
            in.push_back(summed(mixed.givens.back(), options, n, product));
            for (Complex &cell : in.back().cells)
                cell *= scale;
        }
        for (int i = 0; i < mixture.outputs; i++) {
            Global out = mixed.factors;

            for (size_t at = 0; at < out.cells.size(); at++) {
                const auto input = [&](int ahead) { return in[(i + ahead) % mixture.inputs].cells[at]; };

                out.cells[at] *=
                    Complex(mix_parameters[i]) * input(0) * input(1) + Complex(mix_parameters[15]) * input(2);
            }
            mixed.answers.push_back(summed(out, options, n, !product));
        }
        for_each_index(product ? n : spectral_dims(mixture.type, options, n), [&](Index cell, size_t) {
            const Complex value = in[0].cells[in[0].at(cell)];
            const double weight = record_at(mixture, n, cell)[6];

            mixed.largest = std::max(mixed.largest, double(std::abs(value)));
            mixed.totals[0] = std::max(mixed.totals[0], double(std::abs(value.real())));
            mixed.totals[2] += weight * double(value.real() * value.real());
            mixed.totals[3] += weight;
        });
    }
    return mixed;
}

void expect_records(Bytes found, const penna_layout_info &info, const Mixture &mixture, Index n)
{
    const std::vector<Record> records = numbers_in<Record>(found);
    int wrong = 0;

    for_each_cell(info, [&](Index cell, size_t at) {
        const Record expected = record_at(mixture, n, cell);

        for (size_t i = 0; i < expected.size(); i++)
            wrong += std::abs(records[at][i] - expected[i]) <= 1e-15 * std::abs(expected[i]) ? 0 : 1;
        std::memset(&found[at * sizeof(Record)], poison, sizeof(Record));
    });
    EXPECT_EQ(wrong, 0) << "of the points' indices, wave vectors and weights";
    EXPECT_TRUE(same_bytes(found, Bytes(found.size(), poison))) << "a point was in the halos or padding";
}

void expect_totals(const Bytes &found, const Mixture &mixture, const Mixed &mixed)
{
    const double error = (is_single_type(mixture.type) ? 1e-5 : 1e-13) * mixed.largest;
    const std::array<double, 4> errors = {error, 0, error * mixed.largest * mixed.totals[3], 0};
    const std::vector<double> untouched = numbers_in<double>(Bytes(found.size(), poison));
    const std::vector<double> totals = numbers_in<double>(found);

    for (int i = 0; i < 4; i++) {
        const bool is_fed = i % 2 < (i < 2 ? mixture.maxima : mixture.sums);

        EXPECT_NEAR(totals[i], is_fed ? mixed.totals[i] : untouched[i], is_fed ? errors[i] : 0)
            << (i < 2 ? "maximum " : "sum ") << i % 2;
    }
}

} // namespace

penna_pointwise Mixture::operation() const
{
    constexpr std::array all = {mix_11, mix_12, mix_13, mix_21, mix_22, mix_23, mix_31, mix_32, mix_33};
    const bool turns_complex = middle == Middle::convolution && halved_axis(type, options) >= 0;
    penna_pointwise made =
        all.at(3 * (inputs - 1) + outputs - 1).at(PENNA_F32 - type + (turns_complex ? 2 : 0))();

    made.maxima = maxima;
    made.sums = sums;
    std::copy(lengths.begin(), lengths.end(), made.lengths);
    return made;
}

std::array<double, 3> wave_vector(const penna_fft_options &options, Index n, const double lengths[3],
                                  Index mode)
{
    constexpr std::array<double, 8> first_waves = {0, 0, 0.5, 0.5, 1, 1, 0.5, 0.5}; // between two walls
    std::array<double, 3> k{};

    for (int axis = 0; axis < 3; axis++) {
        const int kind = options.kind[axis];
        const int64_t m = modes_of(options, n)[axis];

        if (kind == PENNA_FFT_FOURIER)
            k[axis] = double(mode[axis] > m / 2 ? mode[axis] - m : mode[axis]) *
                      (options.open[axis] != 0 ? 0.5 : 1);
        else if (kind >= PENNA_FFT_COSINE_1)
            k[axis] = double(mode[axis]) + first_waves.at(kind - PENNA_FFT_COSINE_1);
        if (lengths[axis] > 0)
            k[axis] *= (kind == PENNA_FFT_FOURIER ? 2 : 1) * M_PI / lengths[axis];
    }
    return k;
}

Mixture Operations::random_mixture(Dice &dice, Middle middle, penna_type type,
                                   const penna_fft_options &options)
{
    Mixture mixture = {middle,          type,           options, dice.roll(1, 3), dice.roll(1, 3),
                       dice.roll(0, 2), dice.roll(0, 2)};

    for (double &length : mixture.lengths)
        length = dice.one_in(2) ? 0 : 2 + dice.real();
    return mixture;
}

penna_status Operations::try_plan(Middle middle, const penna_layout *input, penna_type type,
                                  const penna_pointwise &operation, const penna_fft_options &options,
                                  penna_plan **plan)
{
    return (middle == Middle::product ? penna_plan_product : penna_plan_convolution)(input, type, &operation,
                                                                                     &options, plan);
}

penna_plan *Operations::plan_of(Middle middle, const penna_layout *input, penna_type type,
                                const penna_pointwise &operation, const penna_fft_options &options)
{
    penna_plan *plan = nullptr;

    OK(try_plan(middle, input, type, operation, options, &plan));
    return plan;
}

penna_plan *Operations::plan_of(const Mixture &mixture, const penna_layout *input)
{
    return plan_of(mixture.middle, input, mixture.type, mixture.operation(), mixture.options);
}

void Operations::check_mixture(penna_plan *plan, const penna_layout *input, const Mixture &mixture, Way way,
                               int replays) const
{
    const bool product = mixture.middle == Middle::product;
    const std::array<Side, 2> sides = sides_of(plan, input, mixture.type);
    const Side &ends = sides[product];
    const Side points = {sides[!product].info, true, ends.single};
    const Index n = dims_of(sides[0].info);
    const std::array<long double, 2> scales = scales_of(plan, mixture.options.scaling);
    const long double last_scale = product ? scales[0] : 1 / scales[0] / query(plan).normalisation;
    const Mixed mixed = mix_by_sums(mixture, n, scales[product]);
    const size_t shared = way.in_place ? std::min(mixed.givens.size(), mixed.answers.size()) : 0;
    const Array factors(*this, way.kind, points.bytes());
    const Array records(*this, way.kind, size_t(points.info.count) * sizeof(Record));
    const Array totals(*this, way.kind, sizeof mixed.totals);
    auto arguments = sized<penna_pointwise_arguments>();
    std::vector<Array> arrays; // the inputs, and then the outputs that are not among them
    std::vector<void *> out;
    const auto output = [&](size_t i) -> const Array & {
        return arrays[i < shared ? i : mixed.givens.size() + i - shared];
    };

    while (arrays.size() < mixed.givens.size() + mixed.answers.size() - shared)
        arrays.emplace_back(*this, way.kind, ends.bytes(), way.misalignment * ends.element());
    while (out.size() < mixed.answers.size())
        out.push_back(output(out.size()).data());
    factors.write(points.encode(mixed.factors, 1));
    std::copy(mix_parameters.begin(), mix_parameters.end(), arguments.parameters);
    arguments.arrays[0] = factors.data();
    arguments.arrays[1] = records.data();
    arguments.maxima = mixture.maxima > 0 ? static_cast<double *>(totals.data()) : nullptr;
    arguments.sums = mixture.sums > 0 ? static_cast<double *>(totals.data()) + 2 : nullptr;

    const auto fill = [&](int turn) { // only the last turn has the inputs of the answers
        for (size_t i = 0; i < mixed.givens.size(); i++)
            arrays[i].write(ends.encode(mixed.givens[i], 1 + replays - turn));
    };
    const auto call = [&] {
        OK((product ? penna_product : penna_convolve)(plan, pointers(arrays).data(), out.data(), &arguments,
                                                      streams[0]));
    };
    fill(0);
    call();
    if (replays > 0)
        replay(
            streams[0], replays, [&](int turn) { fill(turn + 1); }, call);

    for (size_t i = 0; i < out.size(); i++) {
        SCOPED_TRACE(testing::Message() << "output " << i << (i < shared ? ", in place" : ""));
        ends.expect(output(i).read(), mixed.answers[i], last_scale, i >= shared, slack);
    }
    for (size_t i = shared; i < mixed.givens.size(); i++)
        EXPECT_TRUE(same_bytes(arrays[i].read(), ends.encode(mixed.givens[i], 1))) << "input " << i;
    EXPECT_TRUE(same_bytes(factors.read(), points.encode(mixed.factors, 1)));
    expect_records(records.read(), points.info, mixture, n);
    expect_totals(totals.read(), mixture, mixed);
}

void Operations::check_convolution(penna_plan *plan, const penna_layout *input, penna_type type,
                                   const Global &given, const Global &answer,
                                   const penna_pointwise_arguments *arguments) const
{
    const Side side = sides_of(plan, input, type)[0];
    const Array in(*this, Kind::heap, side.bytes());
    const Array out(*this, Kind::heap, side.bytes());
    const std::array<void *, 2> arrays = {in.data(), out.data()};

    in.write(side.encode(given, 1));
    OK(penna_convolve(plan, arrays.data(), &arrays[1], arguments, streams[0]));
    side.expect(out.read(), answer, 1, true, slack);
}
