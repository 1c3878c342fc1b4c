#include "support/layer.h"

penna_status support_vote(const struct pgas_group *group, uint64_t votes[VOTE_WORDS])
{
    const penna_status status = pgas_check_mpi();

    if (status != PENNA_OK)
        return status;
    return pgas_mpi(MPI_Allreduce(MPI_IN_PLACE, votes, VOTE_WORDS, MPI_UINT64_T, MPI_BAND, group->comm),
                    "MPI_Allreduce");
}

penna_status support_any(const struct pgas_group *group, bool *flag)
{
    return pgas_mpi(MPI_Allreduce(MPI_IN_PLACE, flag, 1, MPI_C_BOOL, MPI_LOR, group->comm), "MPI_Allreduce");
}

const struct pgas_space *support_find_gpu(void)
{
#if PENNA_HAVE_CUDA
    if (pgas_space_cuda.count_devices() > 0)
        return &pgas_space_cuda;
#endif
    return NULL;
}
