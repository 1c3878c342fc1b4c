#!/usr/bin/env bash
# Penna as a part of another project: fetched from a git URL, and then by add_subdirectory() and static alone.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

need_tool git
snapshot_into penna.git

# Both ways share one build folder, and it is unoptimised and without CUDA, so the library is compiled once, quickly.
build parent -DLANGUAGES="C;CXX${MPIFC:+;Fortran}" -DCOMPONENTS="$COMPONENTS" -DGIT_URL="file://$work/penna.git" \
    -DPENNA_CUDA=OFF -DCMAKE_C_FLAGS=-O0 -DMPI_C_COMPILER="$MPICC" ${MPIFC:+-DMPI_Fortran_COMPILER="$MPIFC"}
SHARED=1 run_all parent parent
! grep -q '^BUILD_SHARED_LIBS\|^CMAKE_BUILD_TYPE:STRING=.' parent/CMakeCache.txt || fail "it changed the parent's settings"
quietly "$CMAKE" --install parent --prefix "$work/nothing"
[[ ! -e nothing ]] || fail "it installed itself unasked"

rm -r parent/bin
build parent -DGIT_URL= -DSUBDIRECTORY="$work/parent/_deps/penna-src" -DBUILD_SHARED_LIBS=OFF -DPENNA_INSTALL=ON
SHARED=0 run_all parent parent

quietly "$CMAKE" --install parent --prefix "$work/prefix"
! find prefix -name '*.so*' | grep . || fail "a static build installed these"
build static -DLANGUAGES="C${MPIFC:+;Fortran}" -DCOMPONENTS="$COMPONENTS" -DCMAKE_PREFIX_PATH="$work/prefix"
SHARED=0 run_all static prefix

quietly "$CMAKE" parent -DCMAKE_C_FLAGS= -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
grep -q -- '-O3.*decomp/copy/host\.c' parent/compile_commands.json || fail "it is not optimised without a build type"
! grep -- '-O3.*solver/penna\.c' parent/compile_commands.json || fail "it changed the parent's flags"

output=$("$CMAKE" parent -DPENNA_WITHOUT=hdf5 2>&1) && fail "a name that PENNA_WITHOUT does not know was taken"
grep -q 'PENNA_WITHOUT has hdf5' <<<"$output" || fail "$output"
