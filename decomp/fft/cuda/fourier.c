#include "decomp/fft/cuda/fourier.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

static bool is_fourier(const struct fft_shape *shape, int axis)
{
    return shape->axes[axis] && shape->kinds[axis] == PENNA_FFT_FOURIER;
}

/** Returns how many batches there are. An axis of one cell needs no transform, and separates no others. */
static int list_batches(const struct fft_shape *shape, struct batch batches[2])
{
    int64_t extent[3];
    int64_t inner = 1;
    bool adjoins = false;
    int count = 0;

    fft_spectral_extent(shape, extent);
    for (int i = 0; i < 3; i++) {
        const int axis = shape->order[i];

        if (extent[axis] == 1 && axis != shape->real_axis)
            continue;
        if (is_fourier(shape, axis)) {
            if (!adjoins)
                batches[count++] =
                    (struct batch){.inner = inner, .real = axis == shape->real_axis, .single = shape->single};
            struct batch *batch = &batches[count - 1];
            batch->lengths[2] = batch->lengths[1];
            batch->lengths[1] = batch->lengths[0];
            batch->lengths[0] = shape->extent[axis];
            batch->rank++;
            batch->outer = cells_in(extent) / inner / extent[axis];
        }
        adjoins = is_fourier(shape, axis);
        inner *= extent[axis];
    }
    return count;
}

bool fourier_accepts(const struct fft_shape *shape)
{
    struct batch batches[2] = {{.rank = 0}};
    const int count = list_batches(shape, batches);

    if (shape->real_axis != NO_AXIS && !(count > 0 && batches[0].real && batches[0].inner == 1))
        return false;
    return count != 1 || batches[0].inner == 1 || batches[0].outer == 1;
}

penna_status fourier_prepare(struct fourier *fourier, const struct fft_shape *shape, int64_t *scratch_bytes)
{
    penna_status status = PENNA_OK;

    fourier->shape = shape;
    fourier->pass.element = fft_element(shape, SPECTRAL);
    fft_spectral_extent(shape, fourier->pass.extent);
    fourier->count = list_batches(shape, fourier->batches);
    for (int i = 0; i < fourier->count && status == PENNA_OK; i++) {
        fourier->pass.batch = fourier->batches[i];
        status = fft_call_make(&fourier->calls[i], fourier->batches[i], false, NULL, NULL);
        if (status == PENNA_OK && fourier->batches[i].real)
            status = fft_call_make(&fourier->to_real, fourier->batches[i], true, NULL, NULL);
        *scratch_bytes =
            max64(*scratch_bytes, max64(fourier->calls[i].work_bytes, fourier->to_real.work_bytes));
    }
    return status;
}

void fourier_release(struct fourier *fourier)
{
    for (int i = 0; i < fourier->count; i++)
        fft_call_release(&fourier->calls[i]);
    fft_call_release(&fourier->to_real);
    pass_release(&fourier->pass);
}

static bool fits_index_map(const struct fourier *fourier)
{
    return fourier->count > 0 && cells_in(fourier->pass.extent) < MAP_LIMIT;
}

bool fourier_can_fill(const struct fourier *fourier)
{
    return fits_index_map(fourier) && fourier->count == 1 && has_gaps(&fourier->shape->gaps);
}

/** Sets @p axes to the axis at position @p key in the order, and then the other two. */
static void order_by_key(const struct fft_shape *shape, int key, int axes[3])
{
    axes[0] = shape->order[key];
    axes[1] = shape->order[key == 0 ? 1 : 0];
    axes[2] = shape->order[key == 2 ? 1 : 2];
}

/* The slowest axis is tried first as the key, since more threads of a warp then share a destination. */
penna_status fourier_scatter_map(const struct fourier *fourier, const struct dest_list *dests,
                                 const struct pgas_device *device, struct scatter_map **scatter)
{
    penna_status status = PENNA_OK;
    int axes[3];

    *scatter = NULL;
    for (int key = 2; key >= 0 && fits_index_map(fourier) && !*scatter && status == PENNA_OK; key--) {
        order_by_key(fourier->shape, key, axes);
        status = scatter_map_create(dests, fourier->pass.extent, axes, device, scatter);
    }
    return status;
}

static void map_set_load_side(const struct fourier *fourier, const struct fft_run *run, struct index_map *map)
{
    const struct fft_shape *shape = fourier->shape;
    const struct view view =
        run->compact_input ? run->from_view : dense_view(fourier->pass.extent, shape->order);

    map->loads = true;
    for (int i = 0; i < 3; i++) {
        const int axis = shape->order[i];
        const int32_t gap = (int32_t)shape->gaps.cells[axis];

        map->strides[i] = (uint32_t)view.stride[axis];
        map->load_gaps[i] =
            (struct map_gap){(uint32_t)shape->gaps.index[axis], (uint32_t)gap, run->compact_input ? -gap : 0};
    }
}

static bool ends_real(const struct fourier *fourier, const struct fft_run *run)
{
    return run->backward && fourier->shape->real_axis != NO_AXIS;
}

/** The run's last cuFFT call, with the index map that it would use. */
static struct call_with_map last_call_of(const struct fourier *fourier, const struct fft_run *run)
{
    const int *order = fourier->shape->order;
    const struct scatter_map *scatter = scatter_map_of(run);
    const bool to_real = ends_real(fourier, run);
    struct call_with_map call = {
        .run = run,
        .map = {.extents = {(uint32_t)fourier->pass.extent[order[0]],
                            (uint32_t)fourier->pass.extent[order[1]]},
                .key = 2},
        .backward = run->backward,
        .plain = to_real ? &fourier->to_real : &fourier->calls[fourier->count == 2],
        .out = run->to,
        .work = run->scratch,
    };

    while (scatter && order[call.map.key] != scatter->axes[0])
        call.map.key--;
    order_by_key(fourier->shape, (int)call.map.key, call.axes);
    if (run->backward && fourier_can_fill(fourier))
        map_set_load_side(fourier, run, &call.map);
    if (!to_real && (scatter || run->scale != 1))
        map_set_store_side(run, &call.map);

    /* Even with a load callback, cuFFT may overwrite its input pointer, so that is a whole dense array. */
    call.in = to_real || !(call.map.loads || fourier->count == 2) ? run->from : run->to;
    return call;
}

penna_status fourier_fuse(struct fourier *fourier, const struct fft_run *run, int64_t scratch_bytes)
{
    const struct index_map map = last_call_of(fourier, run).map;
    const int64_t *extent = fourier->pass.extent;

    if (!fits_index_map(fourier) || !(map.loads || map.stores))
        return PENNA_OK;

    const penna_status status =
        pass_allocate(&fourier->pass, max64(extent[0], max64(extent[1], extent[2])), 0);
    return status == PENNA_OK ? pass_fuse(&fourier->pass, &map, scratch_bytes) : status;
}

bool fourier_is_fused(const struct fourier *fourier, const struct fft_run *run)
{
    const struct index_map map = last_call_of(fourier, run).map;

    return pass_find(&fourier->pass, &map) != NULL;
}

static bool uses_map(const struct fourier *fourier, const struct fft_run *run)
{
    return run->dests || run->compact_input || fourier_is_fused(fourier, run);
}

bool fourier_fills(const struct fourier *fourier, const struct fft_run *run)
{
    return fourier_can_fill(fourier) && uses_map(fourier, run);
}

static penna_status run_plain(const struct fft_call *call, void *from, void *to, const struct fft_run *run)
{
    return fft_call_run(call, from, to, run->backward, run->scratch, run->stream);
}

penna_status fourier_run(const struct fourier *fourier, const struct fft_run *run)
{
    const size_t bytes = fft_array_bytes(fourier->shape, run->backward ? PHYSICAL : SPECTRAL);
    const struct call_with_map last = last_call_of(fourier, run);
    const bool has_map = uses_map(fourier, run);
    void *from = run->from;
    penna_status status = PENNA_OK;

    if (fourier->count == 2) {
        from = last.in;
        status = run_plain(&fourier->calls[ends_real(fourier, run)], run->from, from, run);
    }
    if (status == PENNA_OK && fourier->count > 0)
        status = has_map ? pass_run(&fourier->pass, &last) : run_plain(last.plain, from, run->to, run);
    else if (status == PENNA_OK && from != run->to)
        status = pgas_cuda(cudaMemcpyAsync(run->to, from, bytes, cudaMemcpyDefault, run->stream),
                           "cudaMemcpyAsync");
    if (status == PENNA_OK && run->scale != 1 && !(has_map && last.map.stores))
        status = pgas_cuda(scale_launch(run->to, bytes, fourier->shape->single, run->scale, run->stream),
                           "launching a scaling");
    return status;
}
