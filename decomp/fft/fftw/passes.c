#include "decomp/fft/fftw/passes.h"

#include "decomp/copy/host.h"

enum {
    CONTIGUOUS_BLOCK_BYTES = 32 << 10, /* for contiguous lines: fits L1 */
    STRIDED_BLOCK_BYTES = 256 << 10    /* for strided ones: fits L2, with runs long enough to prefetch */
};

static void leave_out_gap(struct pass_side *side, const struct gaps *gaps, int axis)
{
    side->gaps.index[axis] = gaps->index[axis];
    side->gaps.cells[axis] = gaps->cells[axis];
    side->extent[axis] -= gaps->cells[axis];
}

static void shape_pass(struct transform *transform, int axis)
{
    const struct fft_shape *shape = &transform->shape;
    struct pass *pass = &transform->passes[transform->count++];
    struct pass_side *spectral = &pass->sides[SPECTRAL];
    int order[3] = {axis};
    int placed = 1;

    pass->axis = axis;
    spectral->element = fft_element(shape, SPECTRAL);
    fft_spectral_extent(shape, spectral->extent);
    for (const struct pass *earlier = transform->passes; earlier < pass; earlier++)
        leave_out_gap(spectral, &shape->gaps, earlier->axis);

    const bool contiguous = axis == shape->order[0];
    const int64_t in_cache_line = CACHE_LINE / (int64_t)spectral->element;
    const int64_t line_bytes = spectral->extent[axis] * (int64_t)spectral->element;
    int64_t lines = contiguous ? max64(1, CONTIGUOUS_BLOCK_BYTES / line_bytes)
                               : max64(in_cache_line, STRIDED_BLOCK_BYTES / line_bytes);
    spectral->block[axis] = spectral->extent[axis];
    for (int i = 0; i < 3; i++) {
        const int other = shape->order[i];

        if (other == axis)
            continue;
        order[placed++] = other;
        /* Blocks of nearly equal size, in whole cache lines, since the last costs as much as any. */
        const int64_t extent = other == transform->slab_axis ? 1 : spectral->extent[other];
        const int64_t even = divide_up(extent, divide_up(extent, lines));
        spectral->block[other] = min64(extent, i == 0 ? round_up(even, in_cache_line) : even);
        lines = max64(1, lines / extent);
    }

    struct pass_side *physical = &pass->sides[PHYSICAL];
    *physical = *spectral;
    if (axis == shape->real_axis) {
        physical->element /= 2;
        physical->extent[axis] = physical->block[axis] = shape->extent[axis];
    }
    if (shape->zeros[axis] > 0) {
        physical->extent[axis] -= shape->zeros[axis];
        physical->gaps.index[axis] = physical->extent[axis];
        physical->gaps.cells[axis] = shape->zeros[axis];
    }
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        pass->sides[side].view = dense_view(pass->sides[side].block, order);
    const size_t bytes = (size_t)cells_in(spectral->block) * spectral->element;
    transform->block_bytes = bytes > transform->block_bytes ? bytes : transform->block_bytes;
    leave_out_gap(spectral, &shape->gaps, axis);
}

void passes_shape(struct transform *transform)
{
    const struct fft_shape *shape = &transform->shape;
    const int idle = shape->order[shape->axes[shape->order[2]] ? 1 : 2];
    const int64_t slab_bytes =
        cells_in(shape->extent) / shape->extent[idle] * (int64_t)fft_element(shape, SPECTRAL);
    const bool by_slab = !shape->axes[idle] && shape->axes[0] + shape->axes[1] + shape->axes[2] == 2 &&
                         slab_bytes >= CONTIGUOUS_BLOCK_BYTES;

    transform->slab_axis = by_slab ? idle : NO_AXIS;
    if (by_slab) {
        int64_t extent[3];

        fft_spectral_extent(shape, extent);
        extent[idle] = 1;
        transform->slab_view = dense_view(extent, shape->order);
        transform->slab_view.stride[idle] = 0;
        transform->slab_bytes = (size_t)cells_in(extent) * fft_element(shape, SPECTRAL);
    }
    if (shape->real_axis != NO_AXIS)
        shape_pass(transform, shape->real_axis);
    for (int i = 0; i < 3; i++)
        if (shape->axes[shape->order[i]] && shape->order[i] != shape->real_axis)
            shape_pass(transform, shape->order[i]);
}
