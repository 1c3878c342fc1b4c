# shellcheck shell=bash
# For the tests of whole programs. They are run as: SCRIPT BIN_FOLDER host|cuda MPIRUN... -n
set -euo pipefail

bin=$1
memory=$2
shift 2
mpirun=("$@")
wrapper=()
failures=0

# run RANKS PROGRAM [ARGUMENT...]: sets $output to all that it printed, and $code to its exit status.
run() {
    local ranks=$1 program=$2
    shift 2
    command="$program $*"
    code=0
    output=$(timeout 200 "${mpirun[@]}" "$ranks" "${wrapper[@]}" "$bin/$program" "$@" 2>&1 </dev/null) || code=$?
}

# through WRAPPER... -- RANKS PROGRAM [ARGUMENT...]: the same, with each rank started by that command.
through() {
    local wrapper=()
    while [[ $1 != -- ]]; do
        wrapper+=("$1")
        shift
    done
    run "${@:2}"
}

fail() {
    printf 'FAILED: %s: %s\n%s\n\n' "$command" "$1" "$output"
    failures=$((failures + 1))
}

# expect CODE PATTERN...: the last run ended so, and a line of it matches each extended pattern.
expect() {
    [[ $code == "$1" ]] || fail "exit status $code, not $1"
    shift
    for pattern in "$@"; do
        grep -Eq -- "$pattern" <<<"$output" || fail "no line matches $pattern"
    done
}

# expect_rows AWK_PROGRAM DESCRIPTION: the program exits with 0, given the rows that are not comments.
expect_rows() {
    grep -v '^#' <<<"$output" | awk "function abs(x) { return x < 0 ? -x : x } $1" || fail "$2"
}

finish() {
    ((failures == 0)) && echo "passed"
}

run 1 penna-bench info --memory "$memory"
if [[ $code != 0 && $memory == cuda && -z ${TEST_NEEDS_GPU:-} ]]; then
    echo "All skipped: $(grep -m1 penna-bench: <<<"$output")"
    exit 0
fi
