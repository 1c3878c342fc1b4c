#!/usr/bin/env bash
# 2DECOMP&FFT's modules in each precision and with each rule for remainders, and the mistakes that stop a program.
# usage: run.sh PROGRAMS MPIRUN... -n
set -euo pipefail

bin=$1
mpirun=("${@:2}")
geometry=$(dirname "$(realpath "$0")")/geometry.csv
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# says WORDS RANKS PROGRAM ARGUMENT...
says() {
    local output

    output=$(timeout 200 "${mpirun[@]}" "$2" "$bin/$3" "${@:4}" 2>&1 </dev/null) || true
    grep -qF -- "$1" <<<"$output" || { echo "FAILED: ${*:2} did not say \"$1\": $output" && exit 1; }
    [[ $output != *"penna: warning"* ]] || { echo "FAILED: ${*:2} warned: $output" && exit 1; }
}

says "$(($(wc -l <"$geometry") - 1)) lines matched" 6 penna-2decomp-tests geometry "$geometry"
says "and 0 failures" 6 penna-2decomp-tests all
PENNA_2DECOMP_REMAINDER=" First" says "and 0 failures" 4 penna-2decomp_single-tests all first
PENNA_2DECOMP_REMAINDER=middle says "must be first or last" 2 penna-2decomp-tests all
says "a process grid of 2 x 2 does not suit 2 ranks" 2 penna-2decomp-tests grid
says "decomp_2d_init has not been called" 1 penna-2decomp-tests early
says "is smaller than its layout" 2 penna-2decomp-tests small
says "cannot read none/u.bin" 2 penna-2decomp-tests missing
says "error 7 on rank 0: solver.f90:12: it blew up" 1 penna-2decomp-tests abort
says "FFT and inverse  verified" 2 penna-2decomp-bench 12
echo passed
