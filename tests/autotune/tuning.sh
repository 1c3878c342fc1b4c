#!/usr/bin/env bash
# penna-bench tune, the profile and the example, from the command line. Nothing here depends on who wins.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export PENNA_TUNE_CACHE=$folder/cache
quick=(--memory "$memory" --dims 12 --trials 2 --backend '^nccl*')

run 4 penna-bench tune "${quick[@]}"
expect 0 '^[124]x[124] +pgas +. to . .*, verified, 2 trials' '^grid +backend +step +X to Y' '^2x2 +mpi-alltoall ' \
    '^choice: [124]x[124], row-major; X to Y [a-z]' '^tuned in'
run 4 penna-bench tune "${quick[@]}" --json
expect 0 '^\{"op": "tune", "dims": \[12, 12, 12\].*"backends": \{"X to Y": .*"cached": true.*"verified": true\}$'

# The first row is the choice, with the times that add up to its step. On slabs, two transposes send nothing.
run 4 penna-bench tune "${quick[@]}" --workload all --no-cache
expect 0 'the choice$'
# shellcheck disable=SC2016 # awk's fields
expect_rows '
    function microseconds(i) { return $i * ($(i + 1) == "ms" ? 1000 : 1) }
    /^grid / { first = NR + 1 }
    NR == first { marked = /the choice$/; grid = $1; step = microseconds(3); for (i = 5; i < 17; i += 2) sum += microseconds(i) }
    /^choice: / { same = $2 == grid "," }
    /^a step takes/ { sub(/,/, ""); same = same && microseconds(4) == step }
    END { exit !(marked && same && abs(sum - step) < 0.04 * step) }' "the first row is not the choice"
run 2 penna-bench tune "${quick[@]}" --ranks 2x1 --no-cache
expect 0 '^2x1 +mpi-alltoall '
expect_rows '/no cell leaves/ { exit 1 }' "a row that communicates is taken for one that does not"

run 2 penna-bench tune "${quick[@]}" --workload all --ranks 2x1 --type f64 --arrays plain --in-place --compare --json
expect 0 '"backend": "pgas", .*"operation": "fft", "outcome": "timed"' '"operation": "halo"' \
    '"operation": "fft", .*"recipe": 0,'
output=$(tail -n 1 <<<"$output")
expect 0 '"ranks": \[2, 1\].*"operation_seconds": \{"X to Y": [0-9].*"recipe": [0-9]+, .*"cached": false.*"sweep_seconds": [0-9].*"excess": [0-9]'

run 2 penna-bench tune "${quick[@]}" --workload fft --ranks 2x1 --recipe 3
expect 0 '^grid +backend +step +recipe$' '^2x1 +pgas .* 3$' '^choice: .*; fft [a-z2-]+, recipe 3$'

PENNA_HEAP_LIMIT=300k run 2 penna-bench tune --memory "$memory" --dims 128
expect 3 'no candidate can run: .*PENNA_HEAP_LIMIT .* at least [0-9]+'

PENNA_PROFILE=table run 2 penna-bench halo --memory "$memory" --dims 12 --samples 1
expect 0 '^plan +op +dims' '^ +1 halo +12x12x12 +f64 +pgas +direct +[0-9]+ '

[[ $memory == host ]] || { finish; exit; }

for verb in chose remembered; do
    run 3 tuned
    expect 0 "^$verb [13] x [13] ranks" 'take ([0-9]+) bytes of heap, and took \1$'
done

finish
