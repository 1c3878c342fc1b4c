#include "tests/cudecomp/spies.h"

extern "C" {
#include "support/layer.h"
}

Spies spies;

penna_plan_info latest_plan()
{
    penna_plan_info info = {sizeof info};

    penna_plan_query(spies.plan, &info);
    return info;
}

namespace
{

penna_status note_plan(penna_status status, penna_plan *const *plan)
{
    penna_plan_info info = {sizeof info};

    if (status == PENNA_OK && penna_plan_query(*plan, &info) == PENNA_OK) {
        spies.plans_made++;
        spies.backend = info.backend;
        spies.plan = *plan;
    }
    return status;
}

pgas_mappable identify_on_host(const void *array)
{
    const auto found = spies.allocations.find(array);

    return found == spies.allocations.end() ? pgas_mappable{}
                                            : pgas_mappable{(char *)array, 1, found->second};
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

decltype(penna_plan_transpose) __real_penna_plan_transpose;
decltype(penna_plan_halo) __real_penna_plan_halo;
decltype(penna_plan_destroy) __real_penna_plan_destroy;
decltype(penna_alloc) __real_penna_alloc;
decltype(penna_tune) __real_penna_tune;
decltype(MPI_Allreduce) __real_MPI_Allreduce;
decltype(penna_context_create) __real_penna_context_create;
decltype(penna_register) __real_penna_register;
decltype(penna_unregister) __real_penna_unregister;
decltype(support_find_gpu) __real_support_find_gpu;

/* With no GPU, it gives the host, but with numbered allocations. */
const pgas_space *__wrap_support_find_gpu()
{
    static pgas_space host = pgas_space_host;
    const pgas_space *gpu = __real_support_find_gpu();

    host.identify = identify_on_host;
    return gpu ? gpu : &host;
}

penna_status __wrap_penna_context_create(MPI_Comm comm, const penna_context_options *options,
                                         penna_context **context)
{
    const penna_status status = __real_penna_context_create(comm, options, context);

    spies.context = *context;
    return status;
}

penna_status __wrap_penna_register(penna_context *context, void *array, size_t bytes)
{
    spies.registrations++;
    return __real_penna_register(context, array, bytes);
}

penna_status __wrap_penna_unregister(penna_context *context, void *array)
{
    spies.unregistrations++;
    return __real_penna_unregister(context, array);
}

penna_status __wrap_penna_plan_transpose(const penna_layout *from, const penna_layout *to, penna_type type,
                                         const penna_plan_options *options, penna_plan **plan)
{
    return note_plan(__real_penna_plan_transpose(from, to, type, options, plan), plan);
}

penna_status __wrap_penna_plan_halo(const penna_layout *layout, penna_type type,
                                    const penna_halo_options *options, penna_plan **plan)
{
    return note_plan(__real_penna_plan_halo(layout, type, options, plan), plan);
}

penna_status __wrap_penna_plan_destroy(penna_plan *plan)
{
    spies.plans_destroyed += plan ? 1 : 0;
    return __real_penna_plan_destroy(plan);
}

penna_status __wrap_penna_alloc(penna_context *context, size_t bytes, void **array)
{
    spies.heap_arrays++;
    return __real_penna_alloc(context, bytes, array);
}

penna_status __wrap_penna_tune(penna_context *context, const penna_workload *workload,
                               const penna_tune_options *options, penna_choice *choice)
{
    if (!spies.clock)
        return __real_penna_tune(context, workload, options, choice);
    choice->seconds = spies.clock(*workload, *options);
    return choice->seconds < 0 ? PENNA_UNSUPPORTED : PENNA_OK;
}

int __wrap_MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    spies.reductions++;
    return __real_MPI_Allreduce(from, to, count, type, op, comm);
}
}
// NOLINTEND(bugprone-reserved-identifier)
