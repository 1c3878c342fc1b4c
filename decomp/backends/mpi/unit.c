#include "decomp/backends/mpi/unit.h"

#include <limits.h>

penna_status mpi_unit_create(struct mpi_unit *unit, const struct exchange *exchange, penna_status status)
{
    int64_t bytes = 0;
    int64_t size = 16;

    for (int i = 0; i < exchange->traffic.count; i++)
        bytes += exchange->traffic.links[i].sends.cells + exchange->traffic.links[i].receives.cells;
    bytes *= (int64_t)exchange->element * exchange->fields;
    status = pgas_agree_on_largest(&exchange->platform->group, status, &bytes, 1);
    while (bytes / size > INT_MAX / 2) /* the other half is for rounding each message up */
        size *= 2;
    if (status == PENNA_OK)
        status = pgas_mpi(MPI_Type_contiguous((int)size, MPI_BYTE, &unit->type), "MPI_Type_contiguous");
    if (status != PENNA_OK)
        return status;
    unit->bytes = size;
    return pgas_mpi(MPI_Type_commit(&unit->type), "MPI_Type_commit");
}

void mpi_unit_release(struct mpi_unit *unit)
{
    if (unit->bytes > 0)
        MPI_Type_free(&unit->type);
}
