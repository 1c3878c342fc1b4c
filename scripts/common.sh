# shellcheck shell=bash
# What the scripts share: installing packages, building, and starting ranks.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
    printf '\n== %s\n' "$*"
}

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# have_header NAME [COMPILER]: whether the compiler finds it. Module systems set the paths that it searches.
have_header() {
    echo "#include <$1>" | "${2:-${CXX:-c++}}" -x c++ -E - >/dev/null 2>&1
}

have_fortran() {
    have "${FC:-gfortran}" || compgen -c gfortran- >/dev/null
}

# need PACKAGE CHECK...: notes the Debian or Ubuntu package as missing, unless the check passes.
missing=()
need() {
    local package=$1
    shift
    "$@" || missing+=("$package")
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo && [[ -t 0 ]]; then
        sudo "$@"
    elif have sudo; then
        sudo -n "$@"
    else
        return 1
    fi
}

# Installs what was noted as missing. If that cannot be done, it names the packages and goes on.
install_missing() {
    ((${#missing[@]} > 0)) || return 0
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=0 -o Acquire::http::Timeout=15)

    say "Installing ${missing[*]}"
    if ! have apt-get || ! {
        as_root "${apt[@]}" update || true
        as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
    }; then
        echo "Could not install these (as Debian and Ubuntu name them): ${missing[*]}"
        echo "Going on without them."
    fi
    missing=()
}

need_build_packages() {
    need g++ have "${CXX:-c++}"
    need gcc have "${CC:-cc}"
    need gfortran have_fortran
    need make have make
    need cmake have cmake
    need openmpi-bin have mpiexec
    need libopenmpi-dev have_header mpi.h mpicxx
    need libibverbs-dev have_header infiniband/verbs.h
    need libhwloc-dev have_header hwloc.h
    need libucx-dev have_header ucp/api/ucp.h
    need libfabric-dev have_header rdma/fabric.h
    need libfftw3-dev have_header fftw3.h
    if ! have mpiexec || mpiexec --version 2>&1 | grep -qE 'Open ?(MPI|RTE)'; then # these are built for that
        need libfftw3-mpi-dev have_header fftw3-mpi.h mpicxx
        have h5cc || need libhdf5-openmpi-dev have h5pcc
    else
        have h5pcc || need libhdf5-dev have h5cc
    fi
}

need_test_packages() {
    need libgtest-dev have_header gtest/gtest.h
    need pkg-config have pkg-config
    need git have git
    need python3 have python3
    need spin have spin
    if have dpkg; then # these two, for the .deb
        need dpkg-dev have dpkg-shlibdeps
        need file have file
    fi
}

# For the test "arm". It fetches MPI for Arm by itself, and installs none of that.
need_arm_packages() {
    need g++-aarch64-linux-gnu have aarch64-linux-gnu-g++
    need qemu-user have qemu-aarch64
    need googletest test -d /usr/src/googletest
}

# The linters, and what the tests of the Python package, the plots and the files use, in build/tools. Debian 12 has
# no ruff, its NumPy is too old, and its matplotlib has no types.
tools=$root/build/tools
install_tools() {
    local wanted=('ruff==0.14.*' 'mypy==1.18.*' 'matplotlib>=3.8,<3.11' 'h5py==3.*' 'vtk==9.*' 'mkdocs==1.6.*'
        'pygments==2.*' 'numpy>=2.1,<2.5' 'mpi4py==4.*' 'scipy==1.*' 'pytest>=8,<10' 'scikit-build-core>=0.11,<2'
        'pip>=23.1')

    need python3-venv python3 -c 'import ensurepip'
    need python3-dev have_header "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h"
    install_missing
    grep -qsxF "${wanted[*]}" "$tools/installed" || {
        say "Installing Python's packages in build/tools" &&
            python3 -m venv --clear "$tools" &&
            "$tools/bin/pip" install --quiet --disable-pip-version-check "${wanted[@]}" &&
            echo "${wanted[*]}" >"$tools/installed"
    }
}

# The options that build the Python package for the Python in build/tools.
# shellcheck disable=SC2034 # the scripts use it
with_python=(-DPENNA_PYTHON=ON -DPython_EXECUTABLE="$tools/bin/python")

have_gpu() {
    have nvidia-smi && nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

# configure PRESET [CMAKE_OPTION...]: into build/PRESET, and for this machine's GPU if it has one.
configure() {
    local preset=$1 options=() version
    local cache=$root/build/$preset/CMakeCache.txt
    shift
    version=$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }') || true
    printf '3.25\n%s\n' "${version:-0}" | sort -V -C ||
        die "CMake 3.25 or later is needed, and here is ${version:-none}; 'pip install cmake' gives a new one"
    if [[ ! -e $cache ]] && have ninja; then
        options+=(-G Ninja)
    fi
    if have_gpu && [[ -z ${CUDAARCHS:-} ]] && ! grep -qs '^CMAKE_CUDA_ARCHITECTURES' "$cache"; then
        options+=(-DCMAKE_CUDA_ARCHITECTURES=native)
    fi
    say "Configuring build/$preset"
    (cd "$root" && cmake --preset "$preset" --log-level=STATUS "${options[@]}" "$@") |
        sed -n '/^-- Penna/,/^-- /{/^-- [^P]/!p}'
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    say "Building build/$preset"
    cmake --build "$root/build/$preset" --parallel "$(nproc)" ${1:+--target} "$@"
}

# Open MPI will not run as root, or with more ranks than cores, unless it is told to.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# launch RANKS PROGRAM [ARGUMENT...]: a program of build/default.
launch() {
    local ranks=$1 program=$2
    shift 2
    timeout "${LAUNCH_TIMEOUT:-600}" mpiexec -n "$ranks" "$root/build/default/bin/$program" "$@" </dev/null
}

# Ranks that share a GPU take turns on it, unless NVIDIA's multi-process service runs. This starts one of
# our own, which changes no setting of the card, and stops it when the script ends.
start_mps() {
    have nvidia-cuda-mps-control || return 1
    mps_folder=$(mktemp -d)
    export CUDA_MPS_PIPE_DIRECTORY=$mps_folder CUDA_MPS_LOG_DIRECTORY=$mps_folder
    trap stop_mps EXIT
    nvidia-cuda-mps-control -d
}

stop_mps() {
    [[ -n ${mps_folder:-} ]] || return 0
    echo quit | timeout 30 nvidia-cuda-mps-control || true
    rm -rf "$mps_folder"
    unset mps_folder CUDA_MPS_PIPE_DIRECTORY CUDA_MPS_LOG_DIRECTORY
}
