#!/usr/bin/env bash
# A solver on nodes with four GPUs and Slingshot adapters, under Cray MPICH.
# This script has not yet run on such a cluster. Add the site's account, partition and modules.
# usage: sbatch slingshot.sbatch SOLVER [ARGUMENT...]
#
# A rank takes one GPU, and two cores, since a thread of its own polls the network.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=2
#SBATCH --time=00:30:00
set -euo pipefail
: "${1:?usage: sbatch slingshot.sbatch SOLVER [ARGUMENT...]}"

# srun hands this limit to the ranks.
ulimit -n "$(ulimit -H -n)"

# A rank maps only the GPUs that it sees, so none is hidden. The solver takes its own with cudaSetDevice.
launch=(srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --gpu-bind=none --kill-on-bad-exit=1)

# libfabric's cxi provider needs a VNI, which Slurm gives to a step on one node only if it is asked.
if ((SLURM_JOB_NUM_NODES == 1)); then
    launch+=(--network=single_node_vni)
fi

# The MPI backends then pass device pointers. Both programs must be linked with Cray's GPU transport layer.
export MPICH_GPU_SUPPORT_ENABLED=1

# NCCL reaches Slingshot only through the aws-ofi-nccl plug-in, so load the site's module for that too.

# The job ends here if a route loses data or does not answer.
"${launch[@]}" penna-bench check --memory cuda
"${launch[@]}" "$@"
