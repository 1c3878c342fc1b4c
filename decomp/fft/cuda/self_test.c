#include "decomp/fft/cuda/self_test.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

#include <math.h>

/** The parts of one allocation. SCATTERED stands in for the peers' arrays. */
enum { SUMS, FROM, TO, SCATTERED, SCRATCH, PARTS };

struct self_test {
    struct fft_run run;
    struct dest_list dests;
    struct scatter_map scatter;
    char *parts[PARTS];
    size_t bytes[PARTS];
};

static size_t source_bytes(const struct fft_shape *shape, const struct fft_run *run)
{
    int64_t extent[3];
    int64_t cells = run->from_view.offset + 1;

    if (!run->compact_input)
        return fft_array_bytes(shape, run->backward ? SPECTRAL : PHYSICAL);
    fft_spectral_extent(shape, extent);
    for (int axis = 0; axis < 3; axis++)
        cells += (extent[axis] - shape->gaps.cells[axis] - 1) * run->from_view.stride[axis];
    return (size_t)cells * fft_element(shape, SPECTRAL);
}

/** To save memory, a run with destination boxes works in place if it can. */
static penna_status allocate_arrays(const struct transform *transform, struct self_test *test)
{
    const struct fft_shape *shape = &transform->shape;
    struct fft_run *run = &test->run;
    const bool in_place = run->dests && shape->real_axis == NO_AXIS && !run->compact_input;
    size_t offsets[PARTS + 1] = {0};
    void *memory = NULL;

    test->bytes[SUMS] = 2 * sizeof(double);
    test->bytes[FROM] = source_bytes(shape, run);
    test->bytes[TO] = in_place ? 0 : fft_array_bytes(shape, run->backward ? PHYSICAL : SPECTRAL);
    test->bytes[SCRATCH] = (size_t)transform->scratch_bytes;
    if (run->dests) {
        int64_t cells = 0;

        test->scatter =
            scatter_map_stand_in(scatter_map_of(run), transform->fourier.pass.extent, shape->order, &cells);
        test->bytes[SCATTERED] = (size_t)cells * fft_element(shape, SPECTRAL);
        test->dests.scatter_map = &test->scatter;
        run->dests = &test->dests;
    }
    for (int part = 0; part < PARTS; part++)
        offsets[part + 1] = offsets[part] + (size_t)round_up((int64_t)test->bytes[part], PGAS_ALIGNMENT);

    const penna_status status = pgas_space_cuda.allocate(PGAS_IN_SPACE, offsets[PARTS], &memory);
    for (int part = 0; part < PARTS && status == PENNA_OK; part++)
        test->parts[part] = (char *)memory + offsets[part];
    run->from = test->parts[FROM];
    run->to = test->parts[in_place ? FROM : TO];
    run->array = test->parts[SCATTERED];
    run->scratch = test->parts[SCRATCH];
    run->stream = transform->device->set_up_stream;
    return status;
}

/** Transforms random input, and sets the @p sums of the result as checksum_launch() defines them. */
static penna_status checksum(const struct transform *transform, const struct self_test *test, double sums[2])
{
    const struct fft_run *run = &test->run;
    const bool single = transform->shape.single;
    const int result = run->dests ? SCATTERED : TO;
    char *found = test->parts[SUMS];
    penna_status status =
        pgas_transfer(transform->device, found, NULL, (size_t)(test->parts[SCRATCH] - found));

    if (status == PENNA_OK)
        status =
            pgas_cuda(noise_launch(run->from, test->bytes[FROM], single, run->stream), "launching noise");
    if (status == PENNA_OK)
        status = transform_run(transform, run);
    if (status == PENNA_OK)
        status = pgas_cuda(
            checksum_launch(test->parts[result], test->bytes[result], single, (double *)found, run->stream),
            "launching a checksum");
    return status == PENNA_OK ? pgas_transfer(transform->device, sums, found, test->bytes[SUMS]) : status;
}

penna_status transform_self_test(struct transform *transform, const struct fft_run *actual)
{
    const double tolerance = transform->shape.single ? 1e-5 : 1e-11;
    struct self_test test = {.run = *actual};
    struct pass *passes[4];
    const int count = transform_passes(transform, passes);
    int verified[4];
    double plain[2] = {0};
    double fused[2] = {0};
    bool any = false;

    for (int i = 0; i < count; i++) {
        verified[i] = passes[i]->verified;
        any |= verified[i] < passes[i]->count;
    }
    if (!any)
        return PENNA_OK;

    penna_status status = allocate_arrays(transform, &test);
    if (status == PENNA_OK)
        status = checksum(transform, &test, plain);
    for (int i = 0; i < count; i++)
        passes[i]->verified = passes[i]->count;
    if (status == PENNA_OK)
        status = checksum(transform, &test, fused);
    if (status == PENNA_OK && !(fabs(fused[0] - plain[0]) <= tolerance * sqrt(plain[1])))
        status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "cuFFT gave another answer with callbacks");
    for (int i = 0; i < count && status != PENNA_OK; i++)
        passes[i]->verified = verified[i];
    pgas_space_cuda.release(PGAS_IN_SPACE, test.parts[SUMS]);
    return status;
}
