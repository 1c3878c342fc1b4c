#include "decomp/fft/cuda/proof.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

#include <math.h>

/** The parts of one allocation. Outlets lead to the LANDING. */
enum { SUMS, FROM, TO, LANDING, SCRATCH, PARTS };

struct proof {
    struct fft_run run;
    struct outlets outlets;
    struct course course;
    char *parts[PARTS];
    size_t bytes[PARTS];
};

static size_t source_bytes(const struct fft_shape *shape, const struct fft_run *run)
{
    int64_t extent[3];
    int64_t cells = run->from_view.offset + 1;

    if (!run->lacks_gaps)
        return fft_array_bytes(shape, run->backward ? SPECTRAL : PHYSICAL);
    fft_spectral_extent(shape, extent);
    for (int axis = 0; axis < 3; axis++)
        cells += (extent[axis] - shape->gaps.cells[axis] - 1) * run->from_view.stride[axis];
    return (size_t)cells * fft_element(shape, SPECTRAL);
}

/** To spare memory, a run with outlets works in place if it can. */
static penna_status lay_out(const struct transform *transform, struct proof *proof)
{
    const struct fft_shape *shape = &transform->shape;
    struct fft_run *run = &proof->run;
    const bool in_place = run->outlets && shape->real_axis == NO_AXIS && !run->lacks_gaps;
    size_t offsets[PARTS + 1] = {0};
    void *memory = NULL;

    proof->bytes[SUMS] = 2 * sizeof(double);
    proof->bytes[FROM] = source_bytes(shape, run);
    proof->bytes[TO] = in_place ? 0 : fft_array_bytes(shape, run->backward ? PHYSICAL : SPECTRAL);
    proof->bytes[SCRATCH] = (size_t)transform->scratch_bytes;
    if (run->outlets) {
        int64_t cells = 0;

        proof->course = course_stand_in(course_of(run), transform->fourier.pass.extent, shape->order, &cells);
        proof->bytes[LANDING] = (size_t)cells * fft_element(shape, SPECTRAL);
        proof->outlets.course = &proof->course;
        run->outlets = &proof->outlets;
    }
    for (int part = 0; part < PARTS; part++)
        offsets[part + 1] = offsets[part] + (size_t)round_up((int64_t)proof->bytes[part], PGAS_ALIGNMENT);

    const penna_status status = pgas_space_cuda.allocate(PGAS_IN_SPACE, offsets[PARTS], &memory);
    for (int part = 0; part < PARTS && status == PENNA_OK; part++)
        proof->parts[part] = (char *)memory + offsets[part];
    run->from = proof->parts[FROM];
    run->to = proof->parts[in_place ? FROM : TO];
    run->array = proof->parts[LANDING];
    run->scratch = proof->parts[SCRATCH];
    run->stream = transform->device->set_up_stream;
    return status;
}

/** Sets the @p sums as digest_launch() has them. */
static penna_status digest(const struct transform *transform, const struct proof *proof, double sums[2])
{
    const struct fft_run *run = &proof->run;
    const bool single = transform->shape.single;
    const int result = run->outlets ? LANDING : TO;
    char *found = proof->parts[SUMS];
    penna_status status =
        pgas_space_cuda.transfer(transform->device, found, NULL, (size_t)(proof->parts[SCRATCH] - found));

    if (status == PENNA_OK)
        status =
            pgas_cuda(noise_launch(run->from, proof->bytes[FROM], single, run->stream), "launching noise");
    if (status == PENNA_OK)
        status = transform_run(transform, run);
    if (status == PENNA_OK)
        status = pgas_cuda(
            digest_launch(proof->parts[result], proof->bytes[result], single, (double *)found, run->stream),
            "launching a digest");
    return status == PENNA_OK ? pgas_space_cuda.transfer(transform->device, sums, found, proof->bytes[SUMS])
                              : status;
}

penna_status transform_prove(struct transform *transform, const struct fft_run *model)
{
    const double tolerance = transform->shape.single ? 1e-5 : 1e-11;
    struct proof proof = {.run = *model};
    struct pass *passes[4];
    const int count = transform_passes(transform, passes);
    int trusted[4];
    double plain[2] = {0};
    double fused[2] = {0};
    bool any = false;

    for (int i = 0; i < count; i++) {
        trusted[i] = passes[i]->trusted;
        any |= trusted[i] < passes[i]->count;
    }
    if (!any)
        return PENNA_OK;

    penna_status status = lay_out(transform, &proof);
    if (status == PENNA_OK)
        status = digest(transform, &proof, plain);
    for (int i = 0; i < count; i++)
        passes[i]->trusted = passes[i]->count;
    if (status == PENNA_OK)
        status = digest(transform, &proof, fused);
    if (status == PENNA_OK && !(fabs(fused[0] - plain[0]) <= tolerance * sqrt(plain[1])))
        status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "cuFFT gave another answer with callbacks");
    for (int i = 0; i < count && status != PENNA_OK; i++)
        passes[i]->trusted = trusted[i];
    pgas_space_cuda.release(PGAS_IN_SPACE, proof.parts[SUMS]);
    return status;
}
