#!/usr/bin/env bash
# The Python package: a wheel from a git URL, installed outside the tree, against NumPy's FFTs.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

need_tool git
"${PYTHON:-false}" -c 'import scikit_build_core' 2>/dev/null ||
    { echo "All skipped: it needs PENNA_PYTHON and scikit-build-core"; exit 0; }
snapshot_into penna.git

# Unoptimised and without CUDA, so that it is quick.
pip=("$PYTHON" -m pip --disable-pip-version-check --no-cache-dir)
quietly "${pip[@]}" wheel --no-deps --no-index --no-build-isolation "git+file://$work/penna.git@snapshot" \
    -C cmake.define.PENNA_CUDA=OFF -C cmake.define.CMAKE_C_FLAGS_RELEASE=-O0
quietly "${pip[@]}" install --no-deps --no-index --target site "penna-$VERSION"-*.whl
[[ -e site/penna/py.typed && -e site/penna/_native.pyi ]] || fail "it has no types"

cp -r "$SOURCE/tests/python" tests
PYTHONPATH=$work/site quietly timeout 200 "${mpirun[@]}" 3 "$PYTHON" -m pytest -x -q -p no:cacheprovider \
    tests/test_fft.py -k 'seeded and not torch'
