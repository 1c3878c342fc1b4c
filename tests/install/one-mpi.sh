#!/usr/bin/env bash
# One MPI throughout. The second MPI is a stand-in: wrappers that put the other family's headers first, an mpiexec that
# gives its version, and a library that does.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

case $FAMILY in
"Open MPI") other=MPICH own_macro=OPEN_MPI macro=MPICH_NAME world=1140850688 launcher="HYDRA build details:" ;;
MPICH) other="Open MPI" own_macro=MPICH_NAME macro=OPEN_MPI world=0 launcher="mpiexec (Open MPI) 5.0.0" ;;
*) echo "All skipped: this MPI is neither Open MPI nor of MPICH's family"; exit 0 ;;
esac

# script FILE LINE
script() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# shellcheck disable=SC2153 # CMakeLists.txt sets it
script own/mpicc.own "exec '$MPICC' \"\$@\""
script own/mpicxx.own "exec '$MPICXX' \"\$@\""
script own/mpifort.own "exec '${MPIFC:-false}' \"\$@\""
script own/mpiexec.own "exec '${mpirun[0]}' \"\$@\""
script other/mpicc "exec '$MPICC' -I'$work/other' \"\$@\""
script other/mpiexec "echo '$launcher'"
script other/mpifort "[ \"\$1\" = -show ] && echo '${FC:-} -I$work/other -lm'"
printf '#include_next <mpi.h>\n#undef %s\n#define %s 1\n' "$own_macro" "$macro" >other/mpi.h
echo "      integer, parameter :: MPI_COMM_WORLD = $world" >other/mpif.h

configure() {
    "$CMAKE" -S "$SOURCE" -B penna -DPENNA_CUDA=OFF -DPENNA_WITHOUT='FFTW;OpenMP;HDF5' -DPENNA_BUILD_PROGRAMS=OFF "$@"
}

# refused WORDS COMMAND...
refused() {
    ! "${@:2}" >log 2>&1 </dev/null || fail "${*:2} was accepted"
    tr -s ' \n' ' ' <log | grep -qF "$1" || fail "${*:2} gave: $(cat log)"
}

quietly configure -DMPI_C_COMPILER="$work/own/mpicc.own" -DPENNA_BUILD_TESTS=OFF
for follower in MPI_CXX_COMPILER:mpicxx MPI_Fortran_COMPILER:mpifort MPIEXEC_EXECUTABLE:mpiexec; do
    grep -qxF "${follower%:*}:FILEPATH=$work/own/${follower#*:}.own" penna/CMakeCache.txt || fail "$follower did not follow"
done
refused "Use a new folder" configure -DMPI_C_COMPILER="$MPICC"
refused "other/mpiexec, is $other's" configure -DMPI_C_COMPILER="$work/own/mpicc.own" -DPENNA_BUILD_TESTS=ON \
    -DMPIEXEC_EXECUTABLE="$work/other/mpiexec"
if [[ -n ${MPIFC:-} ]]; then
    refused "other/mpifort, is $other's" configure -U 'MPI_Fortran_*' -DMPI_Fortran_COMPILER="$work/other/mpifort"
fi

install_and_move
solver=(-DCOMPONENTS="$COMPONENTS" -DCMAKE_PREFIX_PATH="$work/prefix")
refused "This Penna was built with $FAMILY" "$CMAKE" -S solver -B mixed -DLANGUAGES=C "${solver[@]}" \
    -DMPI_C_COMPILER="$work/other/mpicc"

cat >version.c <<END
#include <string.h>
int MPI_Get_library_version(char *text, int *length) { *length = (int)strlen(strcpy(text, "$other 9.9")); return 0; }
END
quietly "$CC" -shared -fPIC version.c -o version.so
build linked -DLANGUAGES="C${MPIFC:+;Fortran}" -DCOMPONENTS="penna${MPIFC:+ fortran}" -DCMAKE_PREFIX_PATH="$work/prefix"
for program in linked/bin/C-penna linked/bin/C-penna_static ${MPIFC:+linked/bin/Fortran-fortran}; do
    timeout 100 "${mpirun[@]}" 1 env LD_PRELOAD="$work/version.so" ASAN_OPTIONS=verify_asan_link_order=0 "$program" >log 2>&1 </dev/null || :
    grep -qF "Penna was built with $FAMILY, and the program is linked to another MPI ($other 9.9)" log ||
        fail "$program gave: $(cat log)"
done
echo passed
