#!/usr/bin/env bash
# The installed package, once it has been moved: what it holds, and projects in each language that find it.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

install_and_move
lib=prefix/$LIBDIR

! grep -rIlF -e "$SOURCE" -e "$BUILD" -e "$work" prefix || fail "these name a folder that users do not have"
! find "$lib" prefix/include -maxdepth 1 -name '*cudecomp*' ! -name 'penna-*' | grep . ||
    fail "these would clash with a real cuDecomp"
! find "$lib" prefix/include -maxdepth 1 -name '*decomp*2d*' | grep . || fail "these would clash with a real 2DECOMP&FFT"
if [[ $SHARED == 1 ]]; then
    readelf -d "$lib/libpenna.so.$VERSION" | grep -qF "soname: [libpenna.so.${VERSION%%.*}]" || fail "the soname"
    ! nm -D --defined-only "$lib/libpenna.so" | grep -v ' penna_' || fail "libpenna.so exports these"
fi
if [[ $SEALED == 1 ]]; then
    ! nm -g --defined-only "$lib/libpenna.a" | grep ' [TDBRC] ' | grep -v ' penna_' || fail "libpenna.a exports these"
fi
if [[ -e prefix/bin/penna-bench ]]; then
    quietly timeout 100 "${mpirun[@]}" 2 prefix/bin/penna-bench transpose --dims 8 --memory host
fi

# Each project has one language alone, since that is where a package's assumptions show.
for language in C CXX ${MPIFC:+Fortran}; do
    build "$language" -DLANGUAGES="$language" -DCOMPONENTS="$COMPONENTS" -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DVERSION="${VERSION%.*}"
    run_all "$language" prefix
done

# refused WORDS CMAKE_OPTION...
refused() {
    ! "$CMAKE" -S solver -B C "${@:2}" >log 2>&1 || fail "${*:2} was accepted"
    tr -s ' \n' ' ' <log | grep -qF "$1" || fail "${*:2} gave: $(cat log)"
}
refused "built without the component cobol" -DCOMPONENTS=cobol
refused "compatible with requested version" -DCOMPONENTS=penna -DVERSION=99
