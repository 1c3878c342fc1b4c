#!/usr/bin/env bash
# penna-cudecomp-bench, from its command line. Nothing here depends on a speed.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

arrays=malloc
[[ $memory == host ]] || arrays=cudaMalloc

run 4 penna-cudecomp-bench --dims 13 --halo-dims 9 --samples 1
expect 0 "^# $arrays arrays on 2x2 ranks" '^transpose cycle +13\^3 c128 +verified +[0-9].* ms +[0-9.]+x plain copies' \
    '^three halo calls +9\^3 f64 +verified +[0-9].* us' '^cycle, registering +13\^3 c128 +verified' \
    '^cycle in place, 1x4 +13\^3 c128 +verified' 'the names MPI_P2P and MPI$'

run 2 penna-cudecomp-bench --dims 5 --halo-dims 4 --samples 1 --rows 2 --backend cudecomp_halo_comm_nvshmem_blocking
expect 0 'the names NVSHMEM and NVSHMEM \(blocking\)$' '^cycle in place, 2x1 .* verified'

run 1 penna-cudecomp-bench --backend pgas
expect 2 '^usage: '

run 1 penna-cudecomp-bench --dims 12x
expect 2 '^usage: '

finish
