#!/usr/bin/env bash
# CPack's tarball and .deb: each is unpacked, and programs are built against it.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly "$CPACK" --config "$BUILD/CPackConfig.cmake" -B "$work/packages"

mkdir tarball
tar -xzf packages/penna-"$VERSION"-*.tar.gz -C tarball --strip-components 1
build from-tarball -DLANGUAGES=C -DCOMPONENTS=penna -DCMAKE_PREFIX_PATH="$work/tarball"
run_all from-tarball tarball

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "The .deb is skipped: there is no dpkg-shlibdeps"
    exit 0
fi
deb=(packages/penna_"$VERSION"_*.deb)
[[ $(dpkg-deb --field "${deb[0]}" Package) == penna ]] || fail "the .deb has another name"
[[ $SHARED == 0 || $(dpkg-deb --field "${deb[0]}" Depends) == *libc6* ]] || fail "the .deb lists no dependencies"
dpkg-deb --extract "${deb[0]}" deb
diff <(cd tarball && find . | sort) <(cd deb/usr && find . | sort) || fail "the two packages hold different files"
build from-deb -DLANGUAGES="$(has fortran && echo Fortran || echo C)" -DCOMPONENTS="$COMPONENTS" \
    -DCMAKE_PREFIX_PATH="$work/deb/usr"
run_all from-deb deb
