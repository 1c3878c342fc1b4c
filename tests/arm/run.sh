#!/usr/bin/env bash
# Cross-compiles Penna for aarch64, and runs its copy and FFT tests under qemu-user.
#
# usage: run.sh FOLDER [CMAKE_OPTION...]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$1
shift
sysroot=$work/sysroot
googletest=/usr/src/googletest/googletest
cmake=${CMAKE:-cmake}

skip() {
    echo "All skipped: $*"
    exit 0
}

# run_cases RANKS LABELS [OPTION...]: a skip is not reported in CTest's words, or it would hide the other runs.
run_cases() {
    timeout 300 qemu-aarch64 "$sysroot/usr/bin/mpiexec.hydra" -launcher fork -hosts localhost -n "$1" \
        qemu-aarch64 "$work/build/penna-tests" --labels="$2" "${@:3}" </dev/null |
        sed 's/^All skipped: /Every case skipped: /'
}

for tool in aarch64-linux-gnu-gcc aarch64-linux-gnu-g++ qemu-aarch64 apt-get dpkg-deb; do
    command -v "$tool" >/dev/null || skip "there is no $tool"
done
[[ -d $googletest ]] || skip "GoogleTest's source is not in $googletest"
[[ -e $sysroot/complete ]] || "$here/sysroot.sh" "$sysroot" || skip "apt's sources gave no MPICH for arm64"

# The flags of the enclosing build are for another processor. MPICH's own libraries are found only at run time.
unset CFLAGS CXXFLAGS LDFLAGS
"$cmake" -S "$here/project" -B "$work/build" --log-level=WARNING \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
    -DCMAKE_SKIP_RPATH=ON -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined -DGOOGLETEST="$googletest" \
    -DMPI_SKIP_COMPILER_WRAPPER=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
    -DMPI_C_HEADER_DIR="$sysroot/usr/include/aarch64-linux-gnu/mpich" \
    -DMPI_C_LIB_NAMES=mpich -DMPI_mpich_LIBRARY="$sysroot/usr/lib/aarch64-linux-gnu/libmpich.so" \
    -DPENNA_CUDA=OFF -DPENNA_FORTRAN=OFF '-DPENNA_WITHOUT=FFTW;HDF5;NCCL;verbs;hwloc;UCX;libfabric' "$@"
"$cmake" --build "$work/build" --parallel "$(nproc)" --target penna-tests

# MPICH runs over UCX, whose hooks and other transports need more of the kernel than qemu-user passes on.
export QEMU_LD_PREFIX=$sysroot UCX_TLS=self,posix UCX_MEM_EVENTS=no
export QEMU_CPU=neoverse-n1 # the default has pointer authentication, which is slow to emulate
unset LD_LIBRARY_PATH

TEST_FEWER=1 run_cases 1 copy,-cuda
# Arm's long double is done in software, so the defining sums of the cases that are left out would take minutes.
TEST_CASES=3 run_cases 1 vector,-cuda,-large
TEST_CASES=20 run_cases 2 host,backend=pgas,fft,-vector,-large '--gtest_filter=-*TwoThirds*:*StepsStore*:*PlanesLines*'
