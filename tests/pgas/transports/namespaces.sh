#!/usr/bin/env bash
# Runs two ranks of a program over UCX on TCP, each in a network namespace of its own, joined by a veth pair.
# usage: namespaces.sh MPIRUN... -n -- PROGRAM [ARGUMENT...]
#
# A rank moves only once MPI has started, since MPI's own start-up needs the launcher's loopback.
set -euo pipefail

names=("penna-$$-0" "penna-$$-1")
if ! ip netns add "${names[0]}" 2>/dev/null; then
    echo "All skipped: making a network namespace needs root and iproute2"
    exit 0
fi
trap 'for name in "${names[@]}"; do ip netns delete "$name" 2>/dev/null || true; done' EXIT
ip netns add "${names[1]}"
ip -n "${names[0]}" link add wire type veth peer name wire netns "${names[1]}"
for i in 0 1; do
    ip -n "${names[i]}" address add "192.0.2.$((i + 1))/24" dev wire
    ip -n "${names[i]}" link set wire up
    ip -n "${names[i]}" link set lo up
done

for name in "${names[@]}"; do # the kernel takes up to a second to see the carrier, and UCX passes over the link until then
    timeout 10 sh -c "until ip -n $name link show wire | grep -q 'state UP'; do sleep 0.1; done"
done

mpirun=()
while [[ $1 != -- ]]; do
    mpirun+=("$1")
    shift
done
shift
TEST_NAMESPACES=/run/netns/penna-$$- PENNA_TRANSPORT=ucx PENNA_NODE_SIZE=1 UCX_TLS=tcp UCX_NET_DEVICES=wire \
    timeout 200 "${mpirun[@]}" 2 "$@"

sent=$(ip netns exec "${names[0]}" cat /sys/class/net/wire/statistics/tx_bytes)
echo "$sent bytes crossed the link"
((sent > 1000000))
