#!/usr/bin/env bash
# Without a status, a mistake on one rank prints its message and ends all of them.
#
# usage: stop.sh MPIRUN... -n RANKS PROGRAM
set -euo pipefail

code=0
output=$(timeout 50 "$@" stop 2>&1 </dev/null) || code=$?
echo "$output"
((code != 0 && code != 124)) || { echo "FAILED: the exit status is $code"; exit 1; }
for pattern in '^before the mistake' '^penna: penna_halo: array is not contiguous (PENNA_INVALID_ARGUMENT)$'; do
    grep -q "$pattern" <<<"$output" || { echo "FAILED: no line matches $pattern"; exit 1; }
done
! grep -q 'after the mistake' <<<"$output"
