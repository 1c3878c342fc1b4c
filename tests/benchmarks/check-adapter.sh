#!/usr/bin/env bash
# penna-bench check, where UCX on rank 1 never answers, or never returns: see faulty_ucx.c.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

export PENNA_NODE_SIZE=1 PENNA_ADAPTERS=lo
planted=(env LD_PRELOAD="$FAULTS" ASAN_OPTIONS=verify_asan_link_order=0 --)
later=('^host +remote +mpi +mpi-p2p \(default\) +passed' '^- ucx fails in host memory' ' passed, 1 failed$')
[[ $TRANSPORTS != *ofi* ]] || later+=('^host +remote +ofi +pgas +passed')

TEST_FAULT=ucx-silent through "${planted[@]}" 2 penna-bench check --memory host --deadline 2
expect 3 '^host +remote +ucx +pgas +(failed|timed out) .*rank 1' "${later[@]}"

TEST_FAULT=ucx-blocked through "${planted[@]}" 2 penna-bench check --memory host --deadline 2
expect 3 '^host +remote +ucx +pgas +hung +rank 1 hung for 9 s while making a context, in libpenna-test-faulty-ucx' "${later[@]}"

finish
