#!/usr/bin/env bash
# scripts/compare-ducc0, on a small array. Nothing here depends on a speed.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

# compare PYTHON_OPTION [ARGUMENT...]
compare() {
    command="compare-ducc0 $*"
    code=0
    output=$(timeout 200 python3 "$1" "$(dirname "$0")/../../scripts/compare-ducc0" --bench "$bin/penna-bench" \
        --mpirun "${mpirun[*]}" --runs 1 --samples 1 "${@:2}" 2>&1) || code=$?
}

compare -IS # which hides every installed package
expect 1 '^compare-ducc0: ducc0 is not installed'

if python3 -c 'import ducc0' 2>/dev/null; then
    compare -B --dims 12x10x9
    expect 0 '^fft of 12x10x9: ' '^c128 .* ms .* ms .*x as fast' '^f64 .* as fast' '^f64-cosine .* as fast'
    compare -B f16
    expect 2 '"f16" is not one of'
else
    echo "the comparison is skipped: python3 has no ducc0"
fi

finish
