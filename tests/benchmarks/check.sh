#!/usr/bin/env bash
# penna-bench check on one node, where every route is sound.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

patient=(--memory "$memory" --deadline 60)
figures='passed +[0-9.]+ [um]s +[0-9.]+ GB/s'

run 3 penna-bench check "${patient[@]}"
expect 0 "^$memory +mapped +(shm|nvlink) +pgas +$figures +maps 3 of the 3 ranks" "^$memory +mapped .* \(default\) +$figures" \
    "^$memory +mapped +mpi +mpi-p2p +$figures" "^$memory +mapped +mpi +mpi-alltoall +$figures" \
    '^ +2  [^ ]+ +[0-9][-0-9,]* ' '^[0-9]+ passed, 0 failed$'
[[ $memory == host ]] || expect 0 "^cuda +mapped +nvlink +pgas, registered +$figures" '^ +2  .*, device [0-9]+ of [0-9]+, GPU-'

PENNA_TIMOUT=1 run 2 penna-bench check "${patient[@]}" --backend mpi-p2p --json
expect 0 '^\{"op": "check", "kind": "job", .*"ranks": 2, .*"PENNA_TIMOUT=1"' \
    '"kind": "route", .*"backend": "mpi-p2p", .*"outcome": "passed", "latency_seconds": [0-9].*"gbytes_per_second": [0-9]' \
    '"kind": "rank", "rank": 1, .*"cores": "[0-9]' '"kind": "warning", "text": "PENNA_TIMOUT is not a setting' \
    '"kind": "verdict", "passed": 1, "failed": 0\}$'
if command -v python3 >/dev/null; then
    grep -v '^penna: warning: ' <<<"$output" | python3 -m json.tool --json-lines >/dev/null || fail "it is not JSON"
fi

run 2 penna-bench check "${patient[@]}" --backend pgsa
expect 2 'no route for the backend pgsa'
PENNA_TRANSPORT=verb run 2 penna-bench check "${patient[@]}"
expect 2 'PENNA_TRANSPORT is "verb"'

[[ $memory == host ]] || { finish; exit; }

PENNA_THREADS=many run 2 penna-bench check "${patient[@]}"
expect 3 '^host +mapped +context +failed .*PENNA_THREADS' '^0 passed, 1 failed$'

# The limit is set behind the launcher, whose own files are larger. MPI's shared memory is too, so it takes loopback.
OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo through prlimit --fsize=$((3 << 20)) -- 2 penna-bench check "${patient[@]}"
expect 3 '^host +mapped +shm +pgas +failed .*ulimit -f' "^host +mapped +mpi +mpi-p2p +$figures" '^- ulimit -f is 3072 on rank 0'

finish
