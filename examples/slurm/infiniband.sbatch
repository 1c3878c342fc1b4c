#!/usr/bin/env bash
# A solver on nodes with four GPUs and InfiniBand or RoCE adapters.
# This script has not yet run on such a cluster. Add the site's account, partition and modules.
# usage: sbatch infiniband.sbatch SOLVER [ARGUMENT...]
#
# A rank takes one GPU, and two cores, since a thread of its own polls the network.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=2
#SBATCH --time=00:30:00
set -euo pipefail
: "${1:?usage: sbatch infiniband.sbatch SOLVER [ARGUMENT...]}"

# verbs locks the heap in memory, so the hard limit must be unlimited. srun hands these limits to the ranks.
ulimit -l "$(ulimit -H -l)"
ulimit -n "$(ulimit -H -n)"

# A rank maps only the GPUs that it sees, so none is hidden. The solver takes its own with cudaSetDevice.
# Open MPI may also need --mpi=pmix.
launch=(srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --gpu-bind=none --kill-on-bad-exit=1)

# Each rank takes the adapter nearest to its GPU. Leave out any that is for storage, and on RoCE give the
# traffic class that the site keeps lossless:
# export PENNA_ADAPTERS=^mlx5_4
# export PENNA_TRAFFIC_CLASS=106

# The job ends here if a route loses data or does not answer.
"${launch[@]}" penna-bench check --memory cuda
"${launch[@]}" "$@"
