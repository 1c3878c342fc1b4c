#!/usr/bin/env bash
# Kills a rank in one run and stops it in another. The others must all survive, and leave no file.
# usage: rank-failure.sh PENNA_TESTS MEMORY BACKEND RANKS MPIRUN... -n
set -euo pipefail

tests=$1 memory=$2 backend=$3 ranks=$4
shift 4
if ! "$1" --version 2>&1 | grep -Eq '(Open MPI|OpenRTE)\) 4\.'; then
    echo "All skipped: it needs Open MPI 4, whose --enable-recovery lets the other ranks live"
    exit 0
fi
if [[ $memory == cuda ]] && echo get_server_list | nvidia-cuda-mps-control >/dev/null 2>&1; then
    echo "All skipped: MPS runs, and a client that is killed there can take the others with it"
    exit 0
fi

# MPI's own files, which a killed rank leaves, go elsewhere than any of Penna's would.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/mpi" "$folder/work"
export OMPI_MCA_orte_tmpdir_base=$folder/mpi OMPI_MCA_btl_vader_backing_directory=$folder/mpi
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader TMPDIR=$folder/work PENNA_TIMEOUT=${TEST_DEADLINE:-1.5}
cd "$folder/work"

for failure in kill stop; do
    output=$(TEST_RANK_FAILURE=$failure timeout 100 "$@" "$ranks" --enable-recovery "$tests" --gtest_brief=1 \
        --labels="$memory,rank_failure,backend=$backend" 2>&1 </dev/null) || true
    grep -v 'PMIX ERROR' <<<"$output" || true
    ! grep -q 'All skipped: ' <<<"$output" || exit 0
    if [[ $(grep -c '^rank [0-9]* survived$' <<<"$output") != $((ranks - 1)) ]]; then
        echo "FAILED: not every other rank survived the $failure"
        exit 1
    fi
done
left=$(find . /dev/shm -mindepth 1 \( -path './*' -o -iname '*penna*' \))
[[ -z $left ]] || { echo "FAILED: left behind: $left" && exit 1; }
