#!/usr/bin/env bash
# Restart files, from the command line: going on from one, being killed, a full disk, and h5py.
# shellcheck disable=SC2016 # the single quotes hold awk and shell programs
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../../support/check.sh"

if grep -q '^files .* not in use' <<<"$output"; then
    echo "All skipped: $(grep '^files' <<<"$output")"
    exit 0
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
state="$folder/half way.h5"
flow=(--dt 0.05 --memory "$memory")

run 2 taylor-green --n 18 --until 2 "${flow[@]}"
read -r _ energy dissipation < <(grep '^2 ' <<<"$output")
run 4 taylor-green --n 18 --until 1 --save "$state" "${flow[@]}"
expect 0
run 3 taylor-green --load "$state" --until 2 "${flow[@]}"
expect 0 ', 18\^3,' '^1 0.12'
expect_rows "END { exit \$1 != 2 || abs(\$2 - $energy) > 2e-12 || abs(\$3 - $dissipation) > 2e-12 }" \
    "the run that was resumed differs from the unbroken one"
run 2 taylor-green --load "$folder/none.h5" "${flow[@]}"
expect 1 'cannot read .*none.h5: .*No such file'

run 2 taylor-green --n 18 --until 0.3 --every 2 --series "$folder/flow.xdmf" --background "${flow[@]}"
expect 0 '^# held up for .* each of 3 files'
[[ $(grep -c Spatial "$folder/flow.xdmf") == 3 && -e $folder/flow-0.2.h5 ]] || fail "the series lacks a file"

run 2 penna-bench file --dims 12x10x9 --fields 2 --folder "$folder" --memory "$memory" --samples 1
expect 0 '^none +verified .* as fast as one plain HDF5 write'

[[ $memory == host ]] || { finish; exit; }

# killed_writer OPTION...: one that would replace $state is killed once the new file has grown.
killed_writer() {
    cp "$folder/before" "$state"
    "$bin/taylor-green" --n 160 --memory host "$@" >/dev/null 2>&1 </dev/null &
    local writer=$!
    while kill -0 $writer 2>/dev/null && [[ -z $(find "$folder" -name '*.part' -size +1M) ]]; do :; done
    kill -KILL $writer 2>/dev/null || true
    wait $writer 2>/dev/null || true
    if compgen -G "$state.*.part" >/dev/null; then
        cmp "$state" "$folder/before" || fail "the writer that was killed harmed the old file"
    else
        echo "The writer ended before it could be killed."
    fi
    rm -f "$folder"/*.part
}

cp "$state" "$folder/before"
killed_writer --until 0 --save "$state"
state=$folder/killed-0.01.h5 killed_writer --until 0.02 --every 1 --series "$folder/killed.xdmf" --background

# A small disk of the test's own, in a mount namespace.
mkdir "$folder/disk"
if unshare --map-root-user --mount mount -t tmpfs none "$folder/disk" 2>/dev/null; then
    command="taylor-green on a full disk"
    code=0
    output=$(unshare --map-root-user --mount bash -c '
        mount -t tmpfs -o size=1m none "$1/disk" && cp "$1/before" "$1/disk/state.h5"
        timeout 200 "${@:2}" --n 40 --until 0 --save "$1/disk/state.h5" --memory host
        echo "ended with $?; holds" "$1"/disk/*; cmp "$1/before" "$1/disk/state.h5"' \
        - "$folder" "${mpirun[@]}" 2 "$bin/taylor-green" 2>&1 </dev/null) || code=$?
    expect 0 'cannot write "v" in .*state.h5: .*No space left' '^ended with 1; holds [^ ]*/state.h5$'
else
    echo "The full disk is skipped: no mount namespace can be made here."
fi

if python3 -c 'import h5py' 2>/dev/null; then
    python3 "$(dirname "$0")/h5py_peer.py" write "$folder"
    python3 "$(dirname "$0")/foreign.py" "$folder"
    TEST_FOLDER=$folder run 3 penna-tests --labels=host,h5py
    expect 0 'PASSED.*22 tests'
    python3 "$(dirname "$0")/h5py_peer.py" read "$folder" || fail "h5py does not read what Penna wrote"
    if python3 -c 'import vtkmodules.vtkIOXdmf2' 2>/dev/null; then
        python3 "$(dirname "$0")/vtk_peer.py" "$folder" || fail "VTK does not see what Penna wrote"
    else
        echo "VTK is skipped: python3 does not have it."
    fi
else
    echo "h5py is skipped: python3 does not have it."
fi

finish
