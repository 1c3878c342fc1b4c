/* FFTs whose workspace is one pencil for a field. */
#include "tests/support/transforms.h"

namespace
{

class OnePencil : public Transforms
{
protected:
    /** Returns the bytes of the workspace. */
    int64_t check_in_output(const penna_layout *input, penna_type type, penna_fft_options options) const
    {
        options.work_in_output = 1;
        penna_plan *plan = plan_fft(input, type, options);
        const int64_t bytes = info_of(plan).workspace_bytes;

        for (const bool in_place : {false, true})
            check(plan, input, type, options, {options.fields, in_place});
        OK(penna_plan_destroy(plan));
        return bytes;
    }
};

LABELLED_TEST_P(OnePencil, RandomPlansWorkInTheirOutputs, "random")
{
    for (int seed = 0; seed < case_count(on_gpu() ? 6 : 60); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed + 1000 * ranks);
        Dice dice(seed + 1000 * ranks);
        const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128});
        const Index cells = dice.dims(14);
        penna_fft_options options = random_fft_options(dice, type, cells, true);
        const penna_layout *input = random_layout(*this, dice, cells, random_layout_options(dice, rank));

        if (whole_axis(options) < 0 && dice.one_in(2))
            options.output = random_layout(*this, dice, spectral_dims(type, options, cells),
                                           random_layout_options(dice, rank));
        check_in_output(input, type, options);
    }
}

TEST_P(OnePencil, PencilsNeedOneWithTheEngineAndWithTheLineKernels)
{
    if (ranks != 4 || !is_pgas() || crosses_network())
        GTEST_SKIP() << "it needs 4 ranks, and a backend with no buffers of its own";
    for (const bool by_kernels : {false, true}) {
        if (by_kernels)
            reopen_with_kernels();

        const penna_layout *input = pencil(grid({16, 16, 16}, {2, 2}), PENNA_X);
        const int64_t pencil_bytes = 16 * 16 * 16 * 16 / 4;
        const int64_t bytes = check_in_output(input, PENNA_C128, fft_options(2));

        EXPECT_GE(bytes, 2 * pencil_bytes);
        EXPECT_LE(bytes, (on_gpu() && !by_kernels ? 3 : 2) * pencil_bytes) << "cuFFT may want a work area";
    }
}

TEST_P(OnePencil, SlabsOnTheHostNeedOneUnasked)
{
    if (on_gpu() || ranks == 1 || 12 % ranks != 0 || !is_pgas() || crosses_network())
        GTEST_SKIP() << "it is for even slabs on the host, whose exchange is fused";
    for (const auto &[dims, parts] :
         {std::pair<Index, std::array<int32_t, 2>>{{96, 48, 12}, {1, ranks}}, {{94, 12, 48}, {ranks, 1}}}) {
        for (const penna_type type : {PENNA_F64, PENNA_C128}) {
            const penna_layout *input = pencil(grid(dims, parts), PENNA_X);
            penna_plan *plan = plan_fft(input, type, fft_options());
            const int64_t pencil_bytes = 16 * info_of(spectrum_of(plan)).count;

            EXPECT_LT(info_of(plan).workspace_bytes, pencil_bytes * 5 / 4);
            for (const bool in_place : {false, true})
                check(plan, input, type, fft_options(), {1, in_place});
        }
    }
}

TEST_P(OnePencil, AnOutputThatPeersCannotReachIsRefused)
{
    penna_fft_options options = fft_options();
    const penna_layout *input = pencil(grid({12, 12, 12}, squarest()), PENNA_X);

    options.work_in_output = 1;
    penna_plan *plan = plan_fft(input, PENNA_C128, options);
    const Array array(*this, Kind::plain, size_t(query(plan).output_bytes));
    void *data = array.data();

    EXPECT_FAILS(penna_fft_forward(plan, 1, &data, &data, streams[0]), PENNA_INVALID_ARGUMENT,
                 "work_in_output");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, "penna_alloc()");
}

ON_EVERY_BACKEND(OnePencil);

} // namespace
