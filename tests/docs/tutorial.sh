#!/usr/bin/env bash
# The tutorial's program prints what its page says. It is run as: SCRIPT MPIRUN... -n -- PROGRAM...
set -euo pipefail

mpirun=()
while [[ $1 != -- ]]; do
    mpirun+=("$1")
    shift
done
for ranks in 1 3; do
    # shellcheck disable=SC2016 # the backquotes are the page's
    diff <(sed -n '/^```text$/,/^```$/{/^```/!p}' "$(dirname "$0")/../../docs/tutorial.md") \
        <(timeout 100 "${mpirun[@]}" $ranks "${@:2}" </dev/null || echo "exit status $?")
done
