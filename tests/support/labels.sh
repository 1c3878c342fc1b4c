#!/usr/bin/env bash
# The option --labels of the test programs, against GoogleTest's own filters.
# usage: labels.sh PENNA_TESTS MPIRUN... -n
set -euo pipefail

program=("${@:2}" 1 "$1")

fail() {
    echo "FAILED: $*"
    exit 1
}

list() {
    timeout 60 "${program[@]}" --gtest_list_tests "$@" </dev/null
}

# chooses FILTER OPTION...: the options list the cases that the filter does, and there are some.
chooses() {
    local expected
    expected=$(list --gtest_filter="$1")
    shift
    [[ -n $expected && $(list "$@") == "$expected" ]] || fail "$* does not choose: $expected"
}

# refuses MESSAGE OPTION...
refuses() {
    local message=$1 output
    shift
    ! output=$(timeout 60 "${program[@]}" "$@" 2>&1 </dev/null) || fail "$* passes"
    grep -qF "$message" <<<"$output" || fail "$* does not say '$message': $output"
}

chooses '-host/*:cuda/*' --labels=unit
chooses 'host/Halo.*/mpi_p2p:host/Transpose.*/mpi_p2p:host/Walls.*/mpi_p2p:host/Wire.*/mpi_p2p' \
    --labels=host,decomp,plan,backend=mpi-p2p
chooses 'host/Halo.*:host/Step.*-*.Large*' --labels=host,halo+step,-large
chooses 'host/Soak.*:cuda/Rma.*' --labels=host,soak --labels=cuda,rma,internode
chooses 'host/Halo.*/pgas-*.Random*' --labels=host,halo '--gtest_filter=*/pgas-*.Random*'

refuses 'No test has the label "renamed"' --labels=geometry+renamed
refuses 'No test has the label "renamed"' --labels=geometry,-renamed
refuses 'No test has the label ""' --labels=
refuses 'No test is chosen' --labels=unit,host
echo passed
