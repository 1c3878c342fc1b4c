#!/usr/bin/env bash
# The manual's commands that make cuDecomp's build folder, and a makefile's way of linking against that.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

[[ $SHARED == 1 ]] || { echo "All skipped: it needs the shared libraries"; exit 0; }
install_and_move
export PKG_CONFIG_PATH=$work/prefix/$LIBDIR/pkgconfig
need_tool pkg-config
sed -n '/^mkdir -p cuDecomp/,/^```/p' "$SOURCE/docs/from-cudecomp.md" | sed '$d' >commands
[[ -s commands ]] || fail "the manual has no such commands"
quietly bash -e commands

read -r -a c <<<"$MPICC $CFLAGS"
read -r -a fortran <<<"${MPIFC:-} ${FFLAGS:-}"
flags=(-IcuDecomp/build/include -LcuDecomp/build/lib "-Wl,-rpath,$work/cuDecomp/build/lib")
quietly "${c[@]}" solver/cudecomp.c "${flags[@]}" -lcudecomp -o from-c
run ./from-c prefix
if has cudecomp_fortran; then
    quietly "${fortran[@]}" solver/cudecomp_fortran.f90 "${flags[@]}" -lcudecomp_fort -lcudecomp -o from-fortran
    run ./from-fortran prefix
fi
