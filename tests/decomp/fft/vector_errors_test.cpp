/* The rounding errors of the host's own kernels, against FFTW's. The answer is FFTW's in long double. */
#include "tests/support/transforms.h"

#include <cmath>
#include <fftw3.h>

namespace
{

class VectorErrors : public Transforms
{
protected:
    void SetUp() override
    {
        Transforms::SetUp();
        if (ranks > 1)
            GTEST_SKIP() << "the transforms are local";
    }

    using Numbers = std::vector<long double>;

    /** Of lines that follow one another. */
    static Numbers exact(int kind, bool real, bool backward, int n, int lines, Numbers given)
    {
        static const std::array<fftw_r2r_kind, 8> kinds = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01,
                                                           FFTW_REDFT11, FFTW_RODFT00, FFTW_RODFT10,
                                                           FFTW_RODFT01, FFTW_RODFT11};
        const int modes = n / 2 + 1;
        Numbers answer(size_t(lines) *
                       (kind != PENNA_FFT_FOURIER || (real && backward) ? n : 2 * (real ? modes : n)));
        auto *in = reinterpret_cast<fftwl_complex *>(given.data());
        auto *out = reinterpret_cast<fftwl_complex *>(answer.data());
        fftwl_plan plan = nullptr;

        if (kind != PENNA_FFT_FOURIER)
            plan = fftwl_plan_many_r2r(1, &n, lines, *in, nullptr, 1, n, *out, nullptr, 1, n,
                                       &kinds.at(kind - PENNA_FFT_COSINE_1), FFTW_ESTIMATE);
        else if (!real)
            plan = fftwl_plan_many_dft(1, &n, lines, in, nullptr, 1, n, out, nullptr, 1, n,
                                       backward ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
        else if (backward)
            plan = fftwl_plan_many_dft_c2r(1, &n, lines, in, nullptr, 1, modes, *out, nullptr, 1, n,
                                           FFTW_ESTIMATE);
        else
            plan = fftwl_plan_many_dft_r2c(1, &n, lines, *in, nullptr, 1, n, out, nullptr, 1, modes,
                                           FFTW_ESTIMATE);
        fftwl_execute(plan);
        fftwl_destroy_plan(plan);
        return answer;
    }

    /** The relative L2 error. */
    template <typename Number>
    static double error_of(penna_plan *plan, bool backward, const Numbers &given, const Numbers &answer)
    {
        std::vector<Number> in(given.begin(), given.end());
        std::vector<Number> out(answer.size());
        const std::array<void *, 2> arrays = {in.data(), out.data()};
        std::array<long double, 2> squares{};

        OK((backward ? penna_fft_backward : penna_fft_forward)(plan, 1, arrays.data(), &arrays[1], nullptr));
        for (size_t i = 0; i < out.size(); i++) {
            squares[0] += (out[i] - answer[i]) * (out[i] - answer[i]);
            squares[1] += answer[i] * answer[i];
        }
        return double(std::sqrt(squares[0] / squares[1]));
    }

    /** Backward, a cosine or sine transform is another's forward one. */
    template <typename Number>
    void compare(int kind, bool real, int n)
    {
        const bool single = sizeof(Number) == sizeof(float);
        const penna_type type = real ? (single ? PENNA_F32 : PENNA_F64) : (single ? PENNA_C64 : PENNA_C128);
        const int lines = 1 + 4096 / n;
        penna_grid *cells = grid({n, lines, 1}, {1, 1});
        penna_layout *input = pencil(cells, PENNA_X);
        penna_fft_options options = fft_options();
        std::array<penna_plan *, 2> plans{};
        Dice dice(n);

        options.kind[PENNA_X] = kind;
        options.kind[PENNA_Y] = options.kind[PENNA_Z] = PENNA_FFT_NONE;
        plans[0] = plan_fft(input, type, options);
        options.recipe = RECIPE_LIBRARY;
        plans[1] = plan_fft(input, type, options);
        for (int backward = 0; backward <= int(kind == PENNA_FFT_FOURIER); backward++) {
            Numbers given(size_t(lines) * (!real ? 2 * n : backward ? n / 2 * 2 + 2 : n));

            std::generate(given.begin(), given.end(), [&] { return Number(dice.real() / 3); });
            const Numbers answer = exact(kind, real, backward, n, lines, given);
            const double ours = error_of<Number>(plans[0], backward, given, answer);
            const double theirs = error_of<Number>(plans[1], backward, given, answer);

            EXPECT_LT(theirs, 8 * std::numeric_limits<Number>::epsilon()) << "the baseline is itself wrong";
            EXPECT_LE(ours, 2 * theirs)
                << "length " << n << ", kind " << kind << ", type " << type << (backward ? ", backward" : "");
            worst = theirs > 0 ? std::max(worst, ours / theirs) : worst;
        }
        for (penna_plan *plan : plans)
            OK(penna_plan_destroy(plan));
        OK(penna_layout_destroy(input));
        OK(penna_grid_destroy(cells));
        RecordProperty("worst_ratio", std::to_string(worst));
    }

    void compare_kinds(int n)
    {
        compare<float>(PENNA_FFT_FOURIER, false, n);
        compare<double>(PENNA_FFT_FOURIER, false, n);
        for (int kind = PENNA_FFT_FOURIER; kind <= PENNA_FFT_SINE_4; kind++) {
            if (kind != PENNA_FFT_FOURIER && kind < PENNA_FFT_COSINE_1 + int(n == 1))
                continue;
            compare<float>(kind, true, n);
            compare<double>(kind, true, n);
        }
    }

private:
    double worst = 0;
};

TEST_P(VectorErrors, AreAtMostTwiceThoseOfFftwAtEveryLengthUpTo256)
{
    for (int n = 1; n <= 256; n++)
        compare_kinds(n);
}

TEST_P(VectorErrors, AreAtMostTwiceThoseOfFftwOnLongLines)
{
    for (const int n : {509, 1000, 1024, 2310, 97 * 89, 10007, 16384, 19683, 65537})
        compare_kinds(n);
    compare<float>(PENNA_FFT_COSINE_2, true, 390625);
    compare<float>(PENNA_FFT_FOURIER, true, 1 << 20);
    compare<double>(PENNA_FFT_FOURIER, false, 1 << 20);
    compare<double>(PENNA_FFT_SINE_4, true, 1 << 20);
    compare<double>(PENNA_FFT_FOURIER, false, 1048573);
}

INSTANTIATE_TEST_SUITE_P(host, VectorErrors, testing::Values(Target{PENNA_MEMORY_HOST, "pgas"}), target_name);

} // namespace
