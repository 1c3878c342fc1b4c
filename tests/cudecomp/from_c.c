/* For module_test.f90: the structs as C lays them out, and arrays on the GPU if there is one. */
#include "benchmarks/machine.h"

#include <cudecomp.h>

int64_t layout_in_c(int32_t index);
bool open_machine(intptr_t *stream);
void *allocate_array(size_t bytes);
void release_array(void *array);
void copy_array(void *to, const void *from, size_t bytes);

static const struct machine *machine;

#define CONFIG(member) offsetof(cudecompGridDescConfig_t, member)
#define OPTIONS(member) offsetof(cudecompGridDescAutotuneOptions_t, member)
#define PENCIL(member) offsetof(cudecompPencilInfo_t, member)

int64_t layout_in_c(int32_t index)
{
    /* clang-format off */
    static const size_t numbers[] = {
        sizeof(cudecompGridDescConfig_t), sizeof(cudecompGridDescAutotuneOptions_t), sizeof(cudecompPencilInfo_t),
        CONFIG(gdims), CONFIG(gdims_dist), CONFIG(pdims), CONFIG(rank_order), CONFIG(transpose_comm_backend),
        CONFIG(transpose_axis_contiguous), CONFIG(transpose_mem_order), CONFIG(halo_comm_backend),
        OPTIONS(n_warmup_trials), OPTIONS(n_trials), OPTIONS(grid_mode), OPTIONS(dtype),
        OPTIONS(allow_uneven_decompositions), OPTIONS(disable_mpi_backends), OPTIONS(disable_nccl_backends),
        OPTIONS(disable_nvshmem_backends), OPTIONS(skip_threshold), OPTIONS(autotune_transpose_backend),
        OPTIONS(transpose_use_inplace_buffers), OPTIONS(transpose_op_weights),
        OPTIONS(transpose_input_halo_extents), OPTIONS(transpose_output_halo_extents),
        OPTIONS(transpose_input_padding), OPTIONS(transpose_output_padding), OPTIONS(autotune_halo_backend),
        OPTIONS(halo_extents), OPTIONS(halo_periods), OPTIONS(halo_axis), OPTIONS(halo_padding),
        PENCIL(shape), PENCIL(lo), PENCIL(hi), PENCIL(order), PENCIL(halo_extents), PENCIL(padding), PENCIL(size),
    };
    /* clang-format on */

    return (size_t)index < sizeof numbers / sizeof *numbers ? (int64_t)numbers[index] : -1;
}

bool open_machine(intptr_t *stream)
{
    machine = machine_open(true);
    *stream = (intptr_t)machine->stream;
    return machine->is_gpu;
}

void *allocate_array(size_t bytes)
{
    return machine_allocate(bytes);
}

void release_array(void *array)
{
    machine_release(array);
}

void copy_array(void *to, const void *from, size_t bytes)
{
    machine_wait_for_all();
    machine_copy(to, from, bytes);
    machine_wait_for_all();
}
