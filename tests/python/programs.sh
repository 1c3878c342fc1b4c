#!/usr/bin/env bash
# Whole Python programs: the example, the benchmark, a rank that dies, and an mpi4py of another MPI.
# It is run as: SCRIPT MPIRUN... -n
set -euo pipefail

mpirun=("$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect succeeds|fails PATTERN RANKS ARGUMENT...
expect() {
    local outcome=succeeds output

    output=$(timeout 50 "${mpirun[@]}" "$3" "$PYTHON" "${@:4}" 2>&1 </dev/null) || {
        (($? == 124)) && outcome=hangs || outcome=fails
    }
    [[ $outcome == "$1" ]] && grep -Eq "$2" <<<"$output" && return
    printf 'FAILED: %s %s, with: %s\n' "${*:4}" "$outcome" "$output"
    exit 1
}

# As in tests/examples/examples.sh.
expect succeeds '^1 0\.12451526' 3 "$SOURCE/examples/python/taylor_green.py" --n 32 --dt 0.02 --steps 50
expect succeeds '^fft .* Python adds' 1 "$SOURCE/benchmarks/python_overhead.py"

expect fails ZeroDivisionError 3 -c '
import penna
with penna.Context() as context:
    mesh = context.pencils((4, 4, 4))
    mesh.fft().forward(mesh.zeros() + 1 // context.rank)'
expect fails 'bad input' 2 -c '
import penna, sys
with penna.Context() as context:
    context.comm.Barrier() if context.rank == 0 else sys.exit("bad input")'
expect succeeds 'u.bin was never closed' 2 -c 'import penna; penna.Context().open("u.bin", "w", raw=True)'

mkdir mpi4py
echo 'import types; MPI = types.SimpleNamespace(__file__="./other.so")' >mpi4py/__init__.py
"$CC" -shared -fPIC -o other.so -x c - <<<'#include <string.h>
int MPI_Get_library_version(char *text, int *length) { strcpy(text, "Another MPI 9"); return 0; }'
expect fails 'ImportError: penna was built with one MPI library \(.+\), .* \(Another MPI 9\)' 1 -c 'import penna'
echo passed
