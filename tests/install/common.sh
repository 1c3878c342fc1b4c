# shellcheck shell=bash
# For the tests that build solver/ outside the tree. They are run as: SCRIPT MPIRUN... -n
# CMakeLists.txt describes the build to them, in the environment.
set -euo pipefail

mpirun=("$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "${BASH_SOURCE[0]}")/solver" "$work"
cd "$work"
unset DESTDIR

# The programs have host arrays, and where there is a GPU cuDecomp's interface would expect others.
export CUDA_VISIBLE_DEVICES=

# Open MPI's and MPICH's wrappers would call a compiler by a name that may not exist.
export OMPI_FC=${FC:-} MPICH_FC=${FC:-}

fail() {
    echo "FAILED: $*"
    exit 1
}

need_tool() {
    command -v "$1" >/dev/null || { echo "All skipped: there is no $1"; exit 0; }
}

has() {
    [[ " $COMPONENTS " == *" $1 "* ]]
}

# quietly COMMAND...: shows what it printed only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 </dev/null || { cat "$work/log"; fail "$*"; }
}

# Installs into one folder, and moves that to ./prefix.
install_and_move() {
    quietly "$CMAKE" --install "$BUILD" --prefix "$work/first/place"
    mv first/place prefix
}

# snapshot_into FOLDER: a repository whose branch "snapshot" is the tree as it stands, which need not be one itself.
snapshot_into() {
    local git=(git -c user.name=test -c user.email= -c commit.gpgsign=false -c core.hooksPath=/dev/null
        -C "$SOURCE" --git-dir="$work/$1" --work-tree=.)

    quietly git init --bare "$1"
    echo "/${BUILD#"$SOURCE"/}/" >>"$1/info/exclude"
    quietly "${git[@]}" add --all
    quietly "${git[@]}" commit --message snapshot
    quietly "${git[@]}" branch snapshot
}

# build FOLDER [CMAKE_OPTION...]
build() {
    local folder=$1
    shift
    quietly "$CMAKE" -S solver -B "$folder" "$@"
    quietly "$CMAKE" --build "$folder" --parallel "$(nproc)"
}

# run PROGRAM [FOLDER]: it must get the right answer on 2 ranks, with Penna's libraries from that folder, or with
# none of them if there is no folder.
run() {
    local program=$1 folder=${2:-} loaded library

    loaded=$(ldd "$program" | awk '$1 ~ /^lib(penna|cudecomp|decomp2d)/ { print $3 }')
    [[ $SHARED == 1 ]] || folder=
    [[ -z $folder || -n $loaded ]] || fail "$program loads no shared library of Penna's"
    for library in $loaded; do
        [[ -n $folder && $(realpath "$library") == "$(realpath "$folder")"/* ]] || fail "$program loads $library"
    done
    quietly timeout 100 "${mpirun[@]}" 2 "$program"
    (($(grep -o right "$work/log" | wc -l) == 2)) || fail "$program printed: $(cat "$work/log")"
    echo "ran $program"
}

# run_all BUILD_FOLDER LIBRARY_FOLDER: all that solver/CMakeLists.txt has built.
run_all() {
    local program

    for program in "$1"/bin/*; do
        if [[ $program == *_static ]]; then run "$program"; else run "$program" "$2"; fi
    done
}
