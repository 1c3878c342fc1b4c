#!/usr/bin/env bash
# penna-bench check between nodes of two ranks and of one, over each of TRANSPORTS on loopback.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

export PENNA_NODE_SIZE=2 PENNA_ADAPTERS=lo
patient=(--memory "$memory" --deadline 60)

run 3 penna-bench check "${patient[@]}"
expect 0 "^$memory +mapped +(shm|nvlink) +pgas +passed" "^$memory +remote +mpi +mpi-p2p +passed" \
    "^$memory +remote +verbs +pgas +unavailable +[a-zA-Z]" "^$memory +remote .*\(default\) +passed" ' 0 failed$'
for transport in $TRANSPORTS; do
    expect 0 "^$memory +remote +$transport +pgas +passed +[0-9.]+ [um]s +[0-9.]+ GB/s" '^ +2  .* (ucx: UCX|ofi: libfabric) [0-9]'
done

# A transport that the job names is the only one tried, and must be there.
PENNA_TRANSPORT=verbs run 3 penna-bench check "${patient[@]}" --backend pgas
expect 3 "^$memory +remote +verbs +pgas +failed" '^[12] passed, 1 failed$'

finish
