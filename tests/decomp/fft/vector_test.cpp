/* The host's own kernels, in each instruction set that the processor has, against the defining sums. */
#include "tests/support/operations.h"

#include <cfenv>
#include <cmath>

namespace
{

class VectorKernels : public Operations
{
protected:
    void for_each_instruction_set(const std::function<void(int)> &work)
    {
        int count = 0;

        for (const copy_engine *const *row = memory_spaces[PENNA_MEMORY_HOST].copy_engines; *row; row++) {
            const Setting setting("PENNA_HOST_COPY", (*row)->name);
            SCOPED_TRACE((*row)->name);

            if ((*row)->usable != nullptr && !(*row)->usable())
                continue;
            reopen();
            work(count++);
        }
        EXPECT_GE(count, 2);
    }

    static penna_fft_options along_x(int kind)
    {
        penna_fft_options options = fft_options();

        options.kind[PENNA_X] = kind;
        options.kind[PENNA_Y] = options.kind[PENNA_Z] = PENNA_FFT_NONE;
        return options;
    }

    Bytes forward(penna_plan *plan, const Bytes &given, size_t misalignment = 0) const
    {
        const size_t bytes = info_of(spectrum_of(plan)).count * penna_type_size(query(plan).spectrum_type);
        const Array in(*this, Kind::plain, given.size(), misalignment);
        const Array out(*this, Kind::plain, bytes, misalignment);
        const std::array<void *, 2> arrays = {in.data(), out.data()};

        in.write(given);
        OK(penna_fft_forward(plan, 1, arrays.data(), &arrays[1], nullptr));
        return out.read();
    }
};

/* Two axes are long enough for whole groups of lines, and for what is left over. */
TEST_P(VectorKernels, RandomLayoutsTypesAxesAndOperations)
{
    for_each_instruction_set([&](int set) {
        for (int turn = 0; turn < case_count(30); turn++) {
            const int seed = turn + 100 * set + 1000 * ranks;
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128});
            Index dims = {dice.roll(9, 40), dice.roll(9, 40), dice.roll(9, 40)};

            dims[dice.roll(0, 2)] = dice.roll(1, 5);
            penna_fft_options options = random_fft_options(dice, type, dims, true);
            penna_layout *input = random_layout(*this, dice, dims, random_layout_options(dice, rank));

            if (whole_axis(options) < 0 && dice.one_in(3))
                options.output = random_layout(*this, dice, spectral_dims(type, options, dims),
                                               random_layout_options(dice, rank));
            if (turn % 3 == 0) {
                check(plan_fft(input, type, options), input, type, options,
                      {options.fields, dice.one_in(2), dice.kind(), dice.among<size_t>({0, 8, 1})});
                continue;
            }
            const Mixture mixture = random_mixture(dice, Middle(turn % 3 - 1), type, options);
            check_mixture(plan_of(mixture, input), input, mixture, {0, dice.one_in(2), dice.kind()});
        }
    });
}

/* Each radix comes first and later; 97 is the last prime with a butterfly, and 101 the first without. */
TEST_P(VectorKernels, EveryRadixAndKind)
{
    if (ranks > 1)
        GTEST_SKIP() << "the transforms are local";
    for_each_instruction_set([&](int set) {
        int turn = set;

        for (const int n : {1,  2,  3,  4,  5,  6,   7,   8,   9,   10,  12,  16,      25,        26,
                            32, 36, 49, 64, 97, 100, 101, 121, 144, 202, 256, 22 * 16, 18 * 7 * 7}) {
            const penna_layout *input = pencil(grid({n, 9, 1}, {1, 1}), PENNA_X);

            for (const penna_type type : {PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128}) {
                for (const int kind : {int(PENNA_FFT_FOURIER), PENNA_FFT_COSINE_1 + turn++ % 8}) {
                    SCOPED_TRACE(testing::Message()
                                 << "length " << n << ", type " << type << ", kind " << kind);
                    if (kind == PENNA_FFT_FOURIER || (n > 1 && n <= 101))
                        check(plan_fft(input, type, along_x(kind)), input, type, along_x(kind), {});
                }
            }
            turn++;
        }
    });
}

TEST_P(VectorKernels, APlaneIsOnePassAndHasTheOperationInIt)
{
    const penna_layout *input = pencil(grid({24, 20, 8}, {1, ranks}), PENNA_X);
    const Mixture product = {Middle::product, PENNA_F64, fft_options()};
    const Mixture convolution = {Middle::convolution, PENNA_F64, fft_options()};

    EXPECT_TRUE(explains(plan_fft(input, PENNA_F64, fft_options()), "transforms by Penna's vector kernels"));
    EXPECT_TRUE(explains(plan_fft(input, PENNA_F64, fft_options()), "lines xy,"));
    EXPECT_TRUE(explains(plan_of(product, input), "lines with operation xy,"));
    EXPECT_TRUE(explains(plan_of(convolution, input), "lines with operation z,"));
    EXPECT_FALSE(
        explains(plan_fft(pencil(grid({1024, 1024, 1}, {1, ranks}), PENNA_X), PENNA_C128, fft_options()),
                 "lines xy,"));
}

/* The lines of a batch are separate problems, though they share a vector. */
TEST_P(VectorKernels, ALineOfNansChangesNoOther)
{
    for (const int kind : {PENNA_FFT_FOURIER, PENNA_FFT_COSINE_2}) {
        const Index dims = {15, 11, ranks};
        const penna_layout *input = pencil(grid(dims, {1, ranks}), PENNA_X);
        penna_plan *plan = plan_fft(input, PENNA_F64, along_x(kind));
        const std::array<Side, 2> sides = sides_of(plan, input, PENNA_F64);
        Global field = random_global(dims, true, 1);
        const Bytes clean = forward(plan, sides[0].encode(field, 1));

        field.cells[field.at({3, 4, rank})] = NAN;
        const Bytes found = forward(plan, sides[0].encode(field, 1));
        for_each_cell(sides[1].info, [&](Index cell, size_t at) {
            EXPECT_EQ(sides[1].decode(found, at) == sides[1].decode(clean, at), cell[1] != 4);
        });
    }
}

/* A large array is stored past the cache, from whichever column starts a cache line. */
LABELLED_TEST_P(VectorKernels, AlignmentChangesNoBit, "large")
{
    if (ranks > 1)
        GTEST_SKIP() << "the transforms are local";
    const Index dims = {258, 16, 512};
    Bytes given(cells_in(dims.data()) * sizeof(float));
    Dice dice(1);

    std::generate_n(reinterpret_cast<float *>(given.data()), cells_in(dims.data()),
                    [&] { return dice.real(); });
    for_each_instruction_set([&](int) {
        for (const int kind : {PENNA_FFT_FOURIER, PENNA_FFT_SINE_2}) {
            penna_fft_options options = fft_options();

            std::fill_n(options.kind, 3, kind);
            penna_plan *plan = plan_fft(pencil(grid(dims, {1, 1}), PENNA_X), PENNA_F32, options);
            const Bytes aligned = forward(plan, given);
            for (const size_t misalignment : {1, 4, 40})
                EXPECT_TRUE(same_bytes(forward(plan, given, misalignment), aligned)) << misalignment;
        }
    });
}

PENNA_POINTWISE(one_to_three, PENNA_F32, 1, 3, out[0] = out[1] = out[2] = in[0];)

/* Fortran solvers are often built to trap these. */
TEST_P(VectorKernels, IdleLanesRaiseNoFloatingPointException)
{
    const Index dims = {30, 13, 11};

    for_each_instruction_set([&](int) {
        const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X);
        penna_plan *plan = plan_of(Middle::product, input, PENNA_F32, one_to_three(), fft_options());
        const Side side = sides_of(plan, input, PENNA_F32)[1];
        const Array in(*this, Kind::heap, side.bytes());
        void *const given = in.data();
        std::vector<Array> out;

        in.write(side.encode(random_global(dims_of(side.info), false, 1), 1));
        out.reserve(3);
        for (int field = 0; field < 3; field++)
            out.emplace_back(*this, Kind::heap, side.bytes());
        std::feclearexcept(FE_ALL_EXCEPT);
        for (int call = 0; call < 20; call++)
            OK(penna_product(plan, &given, pointers(out).data(), nullptr, nullptr));
        EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO), 0);
    });
}

INSTANTIATE_TEST_SUITE_P(host, VectorKernels, testing::Values(Target{PENNA_MEMORY_HOST, "pgas"}),
                         target_name);

} // namespace
