/* What a caller can ask of the spectrum of an FFT, a product or a convolution. */
#include "decomp/fft/plan.h"

static penna_status check_plan(const penna_plan *plan)
{
    if (!plan)
        return require(plan, "plan");
    if (plan->kind->release != fft_plan_release)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "plan is for %s, not an FFT", plan->kind->name);
    return PENNA_OK;
}

penna_status penna_fft_query(const penna_plan *plan, penna_fft_info *info)
{
    const penna_status status = check_plan(plan);

    return status == PENNA_OK ? INFO_WRITE(penna_fft_info, info, &((const struct fft_plan *)plan)->info)
                              : status;
}

penna_status penna_fft_layout(const penna_plan *plan, const penna_layout **spectrum)
{
    penna_status status = check_plan(plan);

    if (status == PENNA_OK)
        status = require(spectrum, "spectrum");
    if (status == PENNA_OK)
        *spectrum = &((const struct fft_plan *)plan)->spectrum;
    return status;
}

/** Checks the arguments of a query that fills a @p list, and sets the @p count of this rank's cells. */
static penna_status count_modes(const penna_plan *plan, int axis, const void *list, const char *name,
                                int64_t *count)
{
    const penna_status status = require_range(check_plan(plan), "axis", axis, PENNA_X, PENNA_Z);
    const int64_t cells =
        status == PENNA_OK
            ? layout_own_array(&((const struct fft_plan *)plan)->spectrum).interior.extent[axis]
            : 0;

    *count = list ? cells : 0;
    return cells > 0 ? require(list, name) : status;
}

penna_status penna_fft_wavenumbers(const penna_plan *plan, int axis, int64_t wavenumbers[])
{
    int64_t count = 0;
    const penna_status status = count_modes(plan, axis, wavenumbers, "wavenumbers", &count);

    for (int64_t i = 0; i < count; i++) {
        const struct point_axis *along = &((const struct fft_plan *)plan)->modes.axes[axis];

        wavenumbers[i] = wavenumber_at(along, along->start + i);
    }
    return status;
}

penna_status penna_fft_weights(const penna_plan *plan, int axis, double weights[])
{
    int64_t count = 0;
    const penna_status status = count_modes(plan, axis, weights, "weights", &count);

    for (int64_t i = 0; i < count; i++) {
        const struct point_axis *along = &((const struct fft_plan *)plan)->modes.axes[axis];

        weights[i] = weight_at(along, along->start + i);
    }
    return status;
}
