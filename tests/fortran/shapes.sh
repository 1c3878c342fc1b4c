#!/usr/bin/env bash
# An array of the wrong shape gets one warning with both shapes, or under PENNA_STRICT_SHAPES an error.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

PENNA_STRICT_SHAPES=yes run 1 penna-fortran-shapes none
expect 0 '^status 0$'
! grep -q penna: <<<"$output" || fail "it complains"

while read -r mistake name own layout; do
    shapes="$name has the shape \(${own//,/, }\), and its layout \(${layout//,/, }\)"
    run 1 penna-fortran-shapes "$mistake"
    expect 0 '^status 0$' "^penna: warning: on rank 0: $shapes; .*PENNA_STRICT_SHAPES"
    [[ $(grep -c penna: <<<"$output") == 1 ]] || fail "it does not warn just once"
    PENNA_STRICT_SHAPES=On run 1 penna-fortran-shapes "$mistake"
    expect 0 '^status 1$' "^penna: on rank 0: $shapes$"
    [[ $mistake == cudecomp-* ]] || expect 0 "$name does not have the shape of its layout"
done <<'LIST'
ghosts in 10,6,8 8,4,6
swapped in 4,6,8 8,4,6
planes in 8,4,6 8,4,1
thick array 12,8,10 10,6,8
cudecomp-ghosts output 10,6,8 8,4,6
cudecomp-thick input 12,8,10 10,6,8
LIST

run 1 penna-fortran-shapes cudecomp-dtype
expect 0 '^status 1$' 'cudecompTransposeXToY.*dtype'
! grep -q cudecompGet <<<"$output" || fail "it blames a call that the program did not make"

finish
