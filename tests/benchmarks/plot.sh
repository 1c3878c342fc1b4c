#!/usr/bin/env bash
# scripts/plot, on what the programs really print. An SVG names each text that it draws.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

if ! python3 -c 'import matplotlib' 2>/dev/null; then
    echo "All skipped: python3 has no matplotlib"
    exit 0
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# plot DRAWING: of the last run's output, which the drawing, or the complaint, then replaces.
plot() {
    command="plot $1"
    code=0
    output=$("$(dirname "$0")/../../scripts/plot" "$1" -o "$folder/plot.svg" <<<"$output" 2>&1) || code=$?
    [[ $code != 0 ]] || output=$(grep -F '<!--' "$folder/plot.svg")
}

run 2 penna-bench tune --memory "$memory" --dims 8 --trials 1 --exhaustive --json
plot tune
expect 0 ' 1x2 ' ' 2x1 ' ' mpi-alltoall ' ' [0-9.]+ (µs|ms) '

run 2 penna-bench halo --memory "$memory" --dims 8 --samples 1 --json
plot speed
expect 0 'halo f64 on 1x2, host: pgas' ': MPI_Sendrecv'

run 1 taylor-green --memory "$memory" --n 8 --dt 0.1 --until 1
plot dissipation
expect 0 ' standard input ' 'van Rees'
plot tune
expect 1 '^plot: there is no line of penna-bench tune'
plot dissipation
expect 1 '^plot: standard input is not rows of time'

finish
