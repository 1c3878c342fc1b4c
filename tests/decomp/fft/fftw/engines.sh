#!/usr/bin/env bash
# Each host FFT engine is right in a solver that links MKL, and gives the same bits in every run. That solver needs no
# FFTW to start, and where FFTW cannot be loaded, every rank is told why.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../../../support/check.sh"

# expect_lines COUNT PATTERN
expect_lines() {
    [[ $(grep -Ec -- "$2" <<<"$output") == "$1" ]] || fail "not $1 lines match $2"
}

# repeats RANKS ARGUMENT...: a planner that chose by timing would not choose alike each time.
repeats() {
    local ranks=$1 first=
    shift
    for _ in 1 2 3 4; do
        run "$ranks" penna-mkl-solver "$@"
        expect 0
        expect_lines "$ranks" '^right '
        output=$(grep '^right ' <<<"$output" | sort) || true
        first=${first:-$output}
        [[ $output == "$first" ]] || fail "the first run gave $first"
    done
}

command="ldd penna-mkl-solver"
output=$(ldd "$bin/penna-mkl-solver")
expect_lines 0 'libfftw3'

policies=(auto)
[[ $HAVE_FFTW == 0 ]] || policies+=(never)
for policy in "${policies[@]}"; do
    export PENNA_FFT_KERNELS=$policy
    run 2 penna-mkl-solver f32 20 9 14
    expect 0
    expect_lines 2 '^right '
    repeats 2 f64 96 96 96
    repeats 1 f64 1048576 1 1
done

if [[ $HAVE_FFTW == 1 ]]; then
    export PENNA_FFT_KERNELS=never ASAN_OPTIONS=verify_asan_link_order=0 # which a preloaded library would fail
    reason='FFTW cannot be loaded from /.*libfftw3.*No such file'
    run 1 penna-mkl-solver f64 20 9 14 : \
        "${mpirun[-1]}" 1 env LD_PRELOAD="$HIDE_FFTW" "$bin/penna-mkl-solver" f64 20 9 14
    expect 1
    expect_lines 2 "$reason"

    command="penna-bench info"
    output=$(timeout 200 "${mpirun[@]}" 1 env LD_PRELOAD="$HIDE_FFTW" "$bin/penna-bench" info 2>&1 </dev/null) ||
        fail "it failed"
    expect_lines 1 "^fft +fftw +not in use +$reason"
else
    echo "FFTW's engine is skipped: Penna was built without it"
fi
finish
