#!/usr/bin/env bash
# penna-bench check, where rank 1's stores to its peers vanish: see faults.c.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

planted=(env LD_PRELOAD="$FAULTS" ASAN_OPTIONS=verify_asan_link_order=0 --)

TEST_FAULT=lost-data through "${planted[@]}" 3 penna-bench check --memory host --deadline 60
expect 1 '^host +mapped +shm +pgas +wrong data +on rank 0: [0-9]+ of the [0-9]+ words from rank 1 did not arrive' \
    '^host +mapped +mpi +mpi-alltoall +passed' '^- shm fails in host memory' \
    "^- The job's own settings fail. The fastest that passed is PENNA_BACKEND=mpi-" '^3 passed, 2 failed$'

# The probe at start-up finds this one, and libpenna falls back.
PENNA_TRANSPORT=none TEST_FAULT=lost-stores through "${planted[@]}" 2 penna-bench check --memory host --deadline 60
expect 3 '^host +mapped +shm +pgas +failed .*rank 1' '^host +remote +mpi +mpi-alltoall +passed' \
    '^- Penna warns: some ranks of a machine cannot map' '^- shm fails in host memory' '^4 passed, 1 failed$'

finish
