#!/usr/bin/env bash
# penna-bench, from its command line. Nothing here depends on a speed.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

quick=(--memory "$memory" --samples 1)

expect 0 "^memory +$memory +in use" '^backend +pgas +in use' '^setting +PENNA_TIMEOUT'

run 4 penna-bench transpose --dims 12x10x9 --ranks 2x2 --backend all --json "${quick[@]}"
for backend in pgas mpi-alltoall; do
    expect 0 '^\{"op": "transpose", "dims": \[12, 10, 9\], "ranks": \[2, 2\].*"backend": "'$backend'", "memory": "'"$memory"'".*"seconds": [0-9].*"limit_seconds": [0-9].*"verified": true\}$'
done

run 3 penna-bench transpose --dims=17,5,2 --type f32 --layout contiguous --arrays registered --in-place --fields 2 "${quick[@]}"
expect 0 'transpose of 17x5x2 f32 .* 2 fields, in place' '^pgas +verified +staged .* GB/s .* plain copies'

run 2 penna-bench fft --dims 16 --backend all "${quick[@]}"
expect 0 '^pgas +verified .* GFLOP/s' '^mpi-alltoall +verified .* GFLOP/s'

run 4 penna-bench fft --dims 9x6x5 --ranks 2x2 --type f64 --layout contiguous --arrays plain --in-place --json "${quick[@]}"
expect 0 '"op": "fft".*"gflops": [0-9].*"verified": true'

run 3 penna-bench fft --dims 12x10x7 --type f64 --dealias "${quick[@]}"
expect 0 ', dealiased$' '^pgas +verified .* as fast as the full transform'

run 2 penna-bench fft --dims 16 --ranks 1x2 --recipe 2 --explain "${quick[@]}"
expect 0 '^recipe 2: ' '^  2\. exchange .* sends 16\.0 KiB to 1 peer,'

run 4 penna-bench convolution --dims 9x6x5 --ranks 2x2 --type f64 --open --in-place --fields 2 --json "${quick[@]}"
expect 0 '"op": "convolution".*"open": true.*"seconds": [0-9].*"ratio": [0-9].*"verified": true'

run 2 penna-bench convolution --dims 12x10x7 --type c64 --dealias --alone --explain "${quick[@]}"
expect 0 '^convolution of 12x10x7 c64 .*, dealiased$' '^pgas +verified .* GFLOP/s$' 'forward, and backward'

run 4 penna-bench poisson --dims 9x6x11 --ranks 2x2 --json "${quick[@]}"
expect 0 '"op": "poisson".*"seconds": [0-9].*"ratio": [0-9].*"peer": "by transposes".*"verified": true'

run 2 penna-bench poisson --dims 12x10x7 --type f32 --open --explain "${quick[@]}"
expect 0 '^poisson of 12x10x7 f32 .*, open$' '^pgas +verified .* (two plain FFTs|cuFFT)' 'forward, and backward'

run 3 penna-bench tridiagonal --dims 5x6x7 --ranks 1x3 --fields 2 "${quick[@]}"
expect 0 '^pgas +verified .* the time of one copy'

run 4 penna-bench halo --dims 8x11x8 --ranks 4x1 --width 3 --fields 2 --backend all --json "${quick[@]}"
expect 0 '"op": "halo".*"backend": "pgas".*"width": 3.*"verified": true' '"backend": "mpi-alltoall".*"verified": true'

run 4 penna-bench transpose --dims 12x10x9 --ranks 2x2 --wire f32 --layout contiguous --json "${quick[@]}"
expect 0 '"op": "transpose".*"route": "staged".*"wire": "f32".*"verified": true'

run 2 penna-bench fft --dims 16 --ranks 1x2 --wire f32 --explain "${quick[@]}"
expect 0 ', f32 on the wire$' '^pgas +verified' 'exchange .* sends 8\.0 KiB as floats to 1 peer, 2 passes'

for ranks in 1x1 1x2 2x2 3x1; do
    run $((${ranks/x/*})) penna-bench scatter --dims 5x9x8 --ranks "$ranks" --width 2 --backend all --json "${quick[@]}"
    expect 0 '"op": "scatter".*"backend": "pgas".*"ratio": [0-9].*"set_up_seconds": [0-9].*"verified": true' '"backend": "mpi-p2p".*"verified": true'
done

run 2 penna-bench scatter --dims 8 --type f32 --arrays plain --explain "${quick[@]}"
expect 0 '^pgas +verified .* replacing the lists takes' '^  1\. gather .* fused with the next'

run 3 penna-bench migrate --dims 20x19x18 --json "${quick[@]}"
expect 0 '"op": "migrate".*"seconds": [0-9].*"ratio": [0-9].*"verified": true'

run 4 penna-bench migrate --dims 300x3x1 --ranks 2x2 --type f32 "${quick[@]}"
expect 0 '^migrate of 300x3x1 f32' ' verified .* one copy of the positions'

run 2 penna-bench migrate --dims 8 --type c64 "${quick[@]}"
expect 2 'migrate takes --type f32 or f64'

run 4 penna-bench stencil --dims 9x6x11 --ranks 2x2 "${quick[@]}"
if [[ $memory == host ]]; then
    expect 2 'stencil needs a GPU'
else
    expect 0 '^pgas +verified .* the stencil alone'
fi

mapping=$([[ $memory == host ]] && echo shm || echo nvlink)
run 3 penna-bench pgas "${quick[@]}"
expect 0 "^$mapping +1 +put +4194304 +verified .* us .* GB/s" "^$mapping +1 +get +8 +verified" \
    "^$mapping +1 +fetch-add +8 +verified" "^$mapping +1 +round-trip +8 +verified"
[[ $memory == host ]] || expect 0 '^nvlink +1 +kernel-round-trip +8 +verified'

[[ $memory == host ]] || { finish; exit; }

run 2 penna-bench fft --dims 20x14 --type f32 --fields 3 "${quick[@]}"
expect 0 'fft of 20x14x1 f32 on .* ranks with 1 thread: ' '^pgas +verified'

PENNA_THREADS=auto OMP_NUM_THREADS=3 run 1 penna-bench transpose --dims 48 --json "${quick[@]}"
automatic=$output
PENNA_THREADS=3 run 1 penna-bench fft --dims 16 "${quick[@]}"
if grep -q 'Penna was built without OpenMP' <<<"$output"; then
    threads=1
else
    threads=3
    expect 0 'fft of 16x16x16 c128 on 1x1 ranks with 3 threads: ' '^pgas +verified'
fi
grep -q "\"threads\": $threads,.*\"verified\": true" <<<"$automatic" || fail "auto is not $threads threads: $automatic"

run 2 penna-bench halo --dims 16 "${quick[@]}"
expect 0 'halo of 16x16x16 f64 .* width 1' '^pgas +verified +direct .* as fast as MPI_Sendrecv'

PENNA_NODE_SIZE=1 PENNA_TRANSPORT=none run 2 penna-bench pgas "${quick[@]}"
expect 3 'passed over rank 1: .*no transport reaches' 'pgas needs a second rank'

PENNA_NODE_SIZE=2 PENNA_TRANSPORT=ucx UCX_TLS=tcp UCX_NET_DEVICES=lo run 3 penna-bench pgas --json "${quick[@]}"
if grep -q 'Penna was built without it' <<<"$output"; then
    echo "pgas between nodes is skipped: Penna was built without UCX"
else
    for row in shm:1:put ucx:1:fetch-add ucx:2:put ucx:2:get ucx:2:fetch-add ucx:2:round-trip; do
        IFS=: read -r route peer call <<<"$row"
        expect 0 '^\{"op": "pgas", .*"route": "'"$route"'", "peer": '"$peer"', "call": "'"$call"'", "bytes": 8, "seconds": [0-9].*"verified": true\}$'
    done
fi

command="penna-bench plan"
code=0
output=$("$bin/penna-bench" plan --dims 16384 --ranks 256x256 --link 50 --json) || code=$?
expect 0 '"exchange": "X to Y", .*"peers": 255, "sent_bytes": 1069547520, "smallest_message": 4194304, "largest_message": 4194304, "array_bytes": 1073741824, .*"link_seconds": 0.021391,' \
    '"exchange": "X to Z", .*"peers": 510,' '"exchange": "halo", .*"peers": 8,'
output=$("$bin/penna-bench" plan --dims 1024 --ranks 1x1024 --node-size 4 --json) || code=$?
expect 0 '"exchange": "Y to Z", .*"largest_message": 16384, .*"remote_peers": 1020, "levels": 2, .*"smallest_put": 262144,'
# With the default grid, puts have 64 KiB or more, and tables take at most 2% of a pencil.
for size in 1024:1024 4096:4096 16384:65536; do
    for node in 4 128; do
        output=$("$bin/penna-bench" plan --dims "${size%:*}" --ranks "${size#*:}" --node-size $node --json | awk '
            function value(name) { return substr($0, index($0, "\"" name "\": ") + length(name) + 4) + 0 }
            /"(X to Y|Y to Z)"/ {
                puts += value("puts")
                fits += (value("puts") == 0 || value("smallest_put") >= 65536) && 50 * value("table_bytes") <= value("array_bytes")
            }
            END { print fits, "fit,", (puts > 0 ? "with" : "without"), "puts" }') || code=$?
        expect 0 '^2 fit, with puts$'
    done
done

output=$("$bin/penna-bench" plan --dims 64 --ranks 2x2 --type F64 --workload fft --json | cut -d, -f2,3,9 | xargs) || code=$?
expect 0 '^exchange: X to Y, dims: \[33, sent_bytes: 262144 exchange: Y to Z, dims: \[33, sent_bytes: 278528$'
output=$("$bin/penna-bench" plan --dims 64 --ranks 2x2 --workload halo --samples=3 --serial 2>&1 | cut -c1-70 | xargs -d '\n') || code=$?
expect 0 '^penna-bench: warning: plan has no use for --samples --serial rank 0 .* largest halo [^XYZ]*$'
output=$("$bin/penna-bench" --version) || code=$?
expect 0 '^penna-bench [0-9]+\.[0-9]+\.[0-9]+$'

run 2 penna-bench transpose --dims 8 --type F64 --backend PGAS "${quick[@]}"
expect 0 '^pgas +verified'
run 1 penna-bench fft --dims 1,024
expect 2 '--dims is "1,024", and takes .*no leading zero'
run 1 penna-bench --help
expect 0 '^usage: '
run 2 penna-bench fft --dims 12x
expect 2 '--dims is "12x", and takes sizes'
run 1 penna-bench fft --type
expect 2 '--type is "", and takes f32'
run 1 penna-bench transpose --dealias
expect 2 'only for fft'
run 1 penna-bench file --explain
expect 2 'only for fft, convolution, poisson, tridiagonal, transpose, halo and scatter'
run 1 penna-bench fft --open
expect 2 'only for convolution'
run 1 penna-bench file --wire f32
expect 2 '--wire is only for'
run 1 penna-bench ftt
expect 2 'ftt is not a command'
run 2 penna-bench transpose --ranks 3x1
expect 2 'ranks is 3 x 1, which does not fit'
run 2 penna-bench transpose --backend pigeon
expect 2 'this build has auto, pgas'
run 2 penna-bench transpose --dims 30000
expect 3 'more than a rank can hold'

# The kernel would grant each of these arrays, and end the program once it had written to enough of them.
planes=$(awk '/^(MemTotal|SwapTotal):/ { kib += $2 } END { print int(kib / 16 / 1024 / 32) + 1 }' /proc/meminfo)
run 1 penna-bench transpose --dims "1024x1024x$planes" --fields 32 --arrays plain "${quick[@]}"
expect 3 'out of host memory: a node has no room'

finish
