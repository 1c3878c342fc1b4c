#!/usr/bin/env bash
# The installed package, once it has been moved, through pkg-config and MPI's wrappers.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

need_tool pkg-config
install_and_move
export PKG_CONFIG_PATH=$work/prefix/$LIBDIR/pkgconfig

# try PACKAGE SOURCE COMPILER...: linked to the shared libraries, and then to the static ones, as docs/install.md has it.
try() {
    local package=$1 source=solver/$2 flags
    shift 2

    [[ $(pkg-config --modversion "$package") == "$VERSION" ]] || fail "$package has another version"
    read -r -a flags < <(pkg-config --cflags --libs "$package")
    quietly "$@" "$source" "${flags[@]}" -Wl,-rpath,"$(pkg-config --variable=libdir penna)" -o "$source.shared"
    run "$source.shared" prefix

    read -r -a flags < <(pkg-config --static --cflags --libs "$package" |
        sed -E 's/ -l((penna|cudecomp|decomp2d)\w*)/ -l:lib\1.a/g')
    quietly "$@" "$source" "${flags[@]}" -o "$source.static"
    run "$source.static"
}

read -r -a c <<<"$MPICC $CFLAGS"
read -r -a cxx <<<"$MPICXX $CXXFLAGS"
read -r -a fortran <<<"${MPIFC:-} ${FFLAGS:-}"
try penna penna.c "${c[@]}"
try penna penna.cpp "${cxx[@]}"
if has fortran; then try penna-fortran fortran.f90 "${fortran[@]}"; fi
if has cudecomp; then try penna-cudecomp cudecomp.c "${c[@]}"; fi
if has cudecomp_fortran; then try penna-cudecomp-fortran cudecomp_fortran.f90 "${fortran[@]}"; fi
if has 2decomp; then try penna-2decomp 2decomp.f90 "${fortran[@]}"; fi
