/* The rounding errors of an FFT, against those of the same transform undivided, by FFTW or cuFFT. */
#include "tests/support/transforms.h"

#include <cmath>

#if PENNA_HAVE_FFTW
#include <fftw3.h>
#endif
#if PENNA_HAVE_CUDA
#include <cufftXt.h>
#endif

namespace
{

/** One direction of a transform. Its input is exact in either precision. */
struct Problem {
    bool real;
    bool backward;
    Global given;
    Global answer;
};

std::array<Problem, 2> both_directions(Index dims, bool real)
{
    const auto options = sized<penna_fft_options>();
    const Global field = random_global(dims, real, 1);
    const Global spectrum = summed(field, options, dims, false);
    Global rounded = spectrum;

    for (Complex &cell : rounded.cells)
        cell = {float(cell.real()), float(cell.imag())};
    return {{{real, false, field, spectrum}, {real, true, rounded, summed(rounded, options, dims, true)}}};
}

#if PENNA_HAVE_FFTW
/** Planning by estimate leaves the arrays alone. */
void by_fftw(const Problem &problem, bool single, void *in, void *out)
{
    const int x = int(problem.given.dims[0]);
    const int y = int(problem.given.dims[1]);
    const int z = int(problem.given.dims[2]);
    const auto run = [&](auto number, auto c2c, auto r2c, auto c2r, auto execute, auto destroy) {
        using Real = decltype(number);
        using Pair = Real[2];
        const int sign = problem.backward ? FFTW_BACKWARD : FFTW_FORWARD;
        decltype(r2c(0, 0, 0, nullptr, nullptr, 0)) plan = nullptr;

        if (!problem.real)
            plan = c2c(z, y, x, static_cast<Pair *>(in), static_cast<Pair *>(out), sign, FFTW_ESTIMATE);
        else if (problem.backward)
            plan = c2r(z, y, x, static_cast<Pair *>(in), static_cast<Real *>(out), FFTW_ESTIMATE);
        else
            plan = r2c(z, y, x, static_cast<Real *>(in), static_cast<Pair *>(out), FFTW_ESTIMATE);
        ASSERT_NE(plan, nullptr);
        execute(plan);
        destroy(plan);
    };

    if (single)
        run(0.0F, fftwf_plan_dft_3d, fftwf_plan_dft_r2c_3d, fftwf_plan_dft_c2r_3d, fftwf_execute,
            fftwf_destroy_plan);
    else
        run(0.0, fftw_plan_dft_3d, fftw_plan_dft_r2c_3d, fftw_plan_dft_c2r_3d, fftw_execute,
            fftw_destroy_plan);
}
#endif

#if PENNA_HAVE_CUDA
void by_cufft(const Problem &problem, bool single, void *in, void *out)
{
    const Index &dims = problem.given.dims;
    cufftType type = single ? CUFFT_C2C : CUFFT_Z2Z;
    cufftHandle plan = 0;

    if (problem.real && problem.backward)
        type = single ? CUFFT_C2R : CUFFT_Z2D;
    else if (problem.real)
        type = single ? CUFFT_R2C : CUFFT_D2Z;
    ASSERT_EQ(cufftPlan3d(&plan, int(dims[2]), int(dims[1]), int(dims[0]), type), CUFFT_SUCCESS);
    EXPECT_EQ(cufftXtExec(plan, in, out, problem.backward ? CUFFT_INVERSE : CUFFT_FORWARD), CUFFT_SUCCESS);
    EXPECT_EQ(pgas_space_cuda.wait_for_device(), PENNA_OK);
    cufftDestroy(plan);
}
#endif

/** The layout of a whole array on one rank. */
penna_layout_info undivided(Index dims)
{
    auto info = sized<penna_layout_info>();

    info.count = 1;
    for (int axis = 0; axis < 3; axis++) {
        info.extent[axis] = dims[axis];
        info.stride[axis] = info.count;
        info.count *= dims[axis];
    }
    return info;
}

class Accuracy : public Transforms
{
protected:
    using Sides = std::array<Side, 2>; // physical and spectral

    /** The relative L2 error of what @p transform makes, over the ranks of @p comm. */
    double error_of(const Problem &problem, const Sides &sides, MPI_Comm comm,
                    const std::function<void(void *, void *)> &transform) const
    {
        const Side &from = sides[problem.backward];
        const Side &to = sides[!problem.backward];
        const Array in(*this, Kind::heap, from.bytes());
        const Array out(*this, Kind::heap, to.bytes());
        std::array<double, 2> squares{}; // of the error, and of the answer

        in.write(from.encode(problem.given, 1));
        transform(in.data(), out.data());
        const Bytes found = out.read();
        for_each_cell(to.info, [&](Index cell, size_t at) {
            const Complex &answer = problem.answer.cells[problem.answer.at(cell)];

            squares[0] += double(std::norm(to.decode(found, at) - answer));
            squares[1] += double(std::norm(answer));
        });
        MPI_Allreduce(MPI_IN_PLACE, squares.data(), 2, MPI_DOUBLE, MPI_SUM, comm);
        return std::sqrt(squares[0] / squares[1]);
    }

    double undivided_error(const Problem &problem, bool single) const
    {
        const Index dims = problem.given.dims;
        const Index modes = {problem.real ? dims[0] / 2 + 1 : dims[0], dims[1], dims[2]};
        const Sides sides = {{{undivided(dims), problem.real, single}, {undivided(modes), false, single}}};

        return error_of(problem, sides, MPI_COMM_SELF,
                        [&]([[maybe_unused]] void *in, [[maybe_unused]] void *out) {
#if PENNA_HAVE_FFTW
                            if (!on_gpu())
                                by_fftw(problem, single, in, out);
#endif
#if PENNA_HAVE_CUDA
                            if (on_gpu())
                                by_cufft(problem, single, in, out);
#endif
                        });
    }

    void compare(const std::array<Problem, 2> &problems, penna_type type, const char *fusion)
    {
        const Setting setting("PENNA_FFT_FUSION", fusion);
        const bool single = type == PENNA_F32 || type == PENNA_C64;
        const Index dims = problems[0].given.dims;
        const penna_fft_options options = fft_options();
        const penna_layout *spectrum = nullptr;
        penna_plan *plan = nullptr;

        reopen();
        const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X);
        OK(penna_plan_fft(input, type, &options, &plan));
        OK(penna_fft_layout(plan, &spectrum));
        const Sides sides = {
            {{info_of(input), problems[0].real, single}, {info_of(spectrum), false, single}}};

        for (const Problem &problem : problems) {
            SCOPED_TRACE(testing::Message()
                         << testing::PrintToString(dims) << (problem.real ? " real" : " complex")
                         << (single ? " single" : " double") << (problem.backward ? " backward" : " forward")
                         << ", fusion " << fusion);
            const double theirs = undivided_error(problem, single);
            const double ours = error_of(problem, sides, MPI_COMM_WORLD, [&](void *in, void *out) {
                OK((problem.backward ? penna_fft_backward : penna_fft_forward)(plan, 1, &in, &out,
                                                                               streams[0]));
            });

            EXPECT_LT(theirs, single ? 1e-6 : 2e-15) << "the baseline is itself wrong";
            EXPECT_LE(ours, 2 * theirs);
            worst = std::max(worst, ours / theirs);
        }
        RecordProperty("worst_ratio", std::to_string(worst));
    }

    /** In each direction, with the line kernels or else with the library's. */
    std::array<double, 2> errors_with(bool own_kernels, const std::array<Problem, 2> &problems,
                                      penna_type type)
    {
        const Setting kernels("PENNA_FFT_KERNELS", "never");
        const Setting fusion("PENNA_FFT_FUSION", own_kernels ? "auto" : "never");
        std::array<double, 2> errors{};

        if (own_kernels)
            reopen_with_kernels();
        else
            reopen();
        const penna_layout *input = pencil(grid(problems[0].given.dims, squarest()), PENNA_X);
        penna_plan *plan = plan_fft(input, type, fft_options());

        EXPECT_EQ(bool(explains(plan, "transforms by Penna's kernels")), own_kernels);
        for (const Problem &problem : problems)
            errors[problem.backward] =
                error_of(problem, sides_of(plan, input, type), MPI_COMM_WORLD, [&](void *in, void *out) {
                    OK((problem.backward ? penna_fft_backward : penna_fft_forward)(plan, 1, &in, &out,
                                                                                   streams[0]));
                });
        return errors;
    }

private:
    double worst = 0;
};

/* A fused plan takes a second to make on a GPU, so it gets one size and two types. */
TEST_P(Accuracy, ErrorsAreAtMostTwiceThoseOfAnUndividedTransform)
{
    if (!has_fft_library())
        GTEST_SKIP() << "it needs FFTW";
    for (const Index dims : {Index{32, 32, 32}, Index{30, 45, 20}, Index{31, 37, 22}}) {
        for (const auto &[narrow, wide] : {std::pair(PENNA_F32, PENNA_F64), {PENNA_C64, PENNA_C128}}) {
            const std::array<Problem, 2> problems = both_directions(dims, narrow == PENNA_F32);

            for (const penna_type type : {narrow, wide}) {
                compare(problems, type, "never");
                if (!on_gpu() || (dims[0] == 32 && (type == PENNA_F32 || type == PENNA_C128)))
                    compare(problems, type, "always");
            }
        }
    }
}

/* The host emulates the kernels, and has FFTW. */
TEST_P(Accuracy, TheLineKernelsErrAtMostTwiceAsMuchAsTheLibrary)
{
    if (!has_fft_library())
        GTEST_SKIP() << "it needs FFTW";
    if (ranks != 4)
        GTEST_SKIP() << "kernels are slow to compile, so one number of ranks will do";
    for (const auto &[dims, type] :
         {std::pair<Index, penna_type>{{512, 15, 14}, PENNA_F32}, {{6, 343, 45}, PENNA_C128}}) {
        SCOPED_TRACE(testing::PrintToString(dims));
        const std::array<Problem, 2> problems = both_directions(dims, is_real_type(type));
        const std::array<double, 2> theirs = errors_with(false, problems, type);
        const std::array<double, 2> ours = errors_with(true, problems, type);

        for (const bool backward : {false, true}) {
            EXPECT_LT(theirs[backward], is_single_type(type) ? 1e-6 : 2e-15)
                << "the baseline is itself wrong";
            EXPECT_LE(ours[backward], 2 * theirs[backward]) << (backward ? "backward" : "forward");
            RecordProperty(std::string(is_single_type(type) ? "single" : "double") +
                               (backward ? "_backward" : "_forward"),
                           std::to_string(ours[backward] / theirs[backward]));
        }
    }
}

IN_EVERY_MEMORY(Accuracy);

} // namespace
