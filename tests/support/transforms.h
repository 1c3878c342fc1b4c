/* FFT plans, checked against the defining sums. */
#pragma once

#include "tests/support/spectra.h"

inline bool is_real_type(penna_type type)
{
    return type == PENNA_F32 || type == PENNA_F64;
}

inline bool is_single_type(penna_type type)
{
    return type == PENNA_F32 || type == PENNA_C64;
}

/** These two give -1 if there is none. */
int halved_axis(penna_type type, const penna_fft_options &options);
int whole_axis(const penna_fft_options &options);

/** The modes that are kept of @p n cells, and those of them that a spectrum stores. */
Index modes_of(const penna_fft_options &options, Index n);
Index spectral_dims(penna_type type, const penna_fft_options &options, Index n);

inline Index dims_of(const penna_layout_info &info)
{
    return {info.dims[0], info.dims[1], info.dims[2]};
}

/** How a plan is called. */
struct Way {
    int fields = 1;
    bool in_place = false;
    Kind kind = Kind::heap;
    size_t misalignment = 0;
};

class Transforms : public Fixture
{
protected:
    /** Replaces the context by one whose plans use the line kernels where they can. The host emulates them,
     * as emulate_kernels() does.
     */
    void reopen_with_kernels(bool also_for_gpu = false);

    /** All but the output and the recipe. Without @p any_kind, some axis is Fourier and the rest are batches.
     */
    static penna_fft_options random_fft_options(Dice &dice, penna_type type, Index dims, bool any_kind);

    static penna_plan *plan_fft(const penna_layout *input, penna_type type, const penna_fft_options &options);
    static const penna_layout *spectrum_of(const penna_plan *plan);
    static penna_fft_info query(const penna_plan *plan);

    /** The grid's side and the spectrum's. */
    static std::array<Side, 2> sides_of(const penna_plan *plan, const penna_layout *input, penna_type type);

    /** What an FFT multiplies by, forward and backward. */
    static std::array<long double, 2> scales_of(const penna_plan *plan, int scaling);

    /** Collective. Whether the plan's printout has those @p words on some rank. */
    static testing::AssertionResult explains(penna_plan *plan, const std::string &words);

    /** Each direction starts from the right answer, so that two errors cannot cancel. */
    void check(penna_plan *plan, const penna_layout *input, penna_type type, const penna_fft_options &options,
               Way way) const;
};

/** For what does not depend on the backend. */
#define ON_PGAS(suite)                                                    \
    ON_TARGETS(suite, (std::vector<Target>{{PENNA_MEMORY_HOST, "pgas"}}), \
               (std::vector<Target>{{PENNA_MEMORY_CUDA, "pgas"}}))
