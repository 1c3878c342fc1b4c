#!/usr/bin/env bash
# Searches every state of exchange.pml in each scenario below, whose words scenario.pml explains. Then takes out one
# safeguard at a time, and expects the search to find what that one prevents.
#
# usage: CC=... check.sh SOURCE_FOLDER
set -euo pipefail

source=$1
command -v spin >/dev/null || { echo "All skipped: there is no spin"; exit 0; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
failures=0

spin -P"$CC -E -x c" -a "$source/tests/model/exchange.pml"
"$CC" -O1 -w -DSAFETY -DNOREDUCE -DNOFAIR -I "$source" pan.c -o pan

# search WORD...: sets $finding to the property that is broken, "deadlock" or "nothing".
search() {
    env -i "$@" ./pan -n -b -w21 >log || true
    finding=$(sed -nE 's/^pan:1: assertion violated (\w+).*/\1/p; s/^pan:1: invalid end state.*/deadlock/p' log)
    if grep -q 'errors: 0$' log && ! grep -q 'not completed' log; then
        finding=nothing
    fi
}

# finds FINDING WORD...
finds() {
    local expected=$1
    shift
    search "$@"
    if [[ $finding == "$expected" ]]; then
        printf '%-21s %7s states  %s\n' "$finding" "$(awk '/states, stored/ { print $1 }' log)" "$*"
        return
    fi
    cat log
    echo "FAILED: with $*, the search found ${finding:-no answer}, and should find $expected"
    failures=$((failures + 1))
}

ring=(ranks=2 epochs=3 reused_slots=2 mistakes=1)
in_place=(ranks=2 epochs=3 plan_in_place=1 mistakes=1)
line=(ranks=3 epochs=2 reused_slots=1 mistakes=1)
in_place_line=(ranks=3 epochs=2 plan_in_place=1)
kernel=(ranks=2 epochs=2 reused_slots=1 mistakes=1 gpu=1 blocks=2)
in_place_kernel=(ranks=2 epochs=2 plan_in_place=1 mistakes=1 gpu=1 blocks=2)
kernel_line=(ranks=3 epochs=2 reused_slots=1 mistakes=1 gpu=1 blocks=1)
batches=(ranks=3 epochs=2 reused_slots=1 mistakes=1 batched=1)
remote_batches=(ranks=3 epochs=2 reused_slots=1 mistakes=1 batched=1 remote=1)
kernel_batches=(ranks=3 epochs=1 reused_slots=1 mistakes=1 batched=1 remote=1 gpu=1 blocks=2)
death=(ranks=2 epochs=2 reused_slots=1 mistakes=1 deaths=1)
death_in_line=(ranks=3 epochs=1 reused_slots=1 deaths=1)
slow=(ranks=2 epochs=2 reused_slots=1 mistakes=1 slowness=1)
failing_kernel=(ranks=2 epochs=2 plan_in_place=1 gpu=1 blocks=2 deaths=1 slowness=1)

finds nothing "${ring[@]}"
finds nothing "${in_place[@]}"
finds nothing "${line[@]}"
finds nothing "${in_place_line[@]}"
finds nothing "${kernel[@]}"
finds nothing "${in_place_kernel[@]}"
finds nothing "${kernel_line[@]}"
finds nothing "${batches[@]}"
finds nothing "${remote_batches[@]}"
finds nothing "${kernel_batches[@]}"
finds nothing "${death[@]}"
finds nothing "${death_in_line[@]}"
finds nothing "${slow[@]}"
finds nothing "${failing_kernel[@]}"

finds refusal_has_a_cause "${ring[@]}" no_ready_wait=1
finds slot_is_free "${ring[@]}" no_freed_wait=1
finds round_is_there "${ring[@]}" no_filled_wait=1
finds round_is_there "${in_place_kernel[@]}" no_own_filled_wait=1
finds input_has_been_read "${in_place[@]}" no_staging_in_place=1
finds output_is_whole "${ring[@]}" no_last_wait=1
finds array_is_in_call "${line[@]}" no_wait_in_abort=1
finds output_is_whole "${kernel[@]}" no_wait_for_blocks=1
finds slot_is_free "${batches[@]}" no_freed_wait=1
finds deadlock "${batches[@]}" no_credit_for_next=1
finds put_has_left "${remote_batches[@]}" no_wait_for_put=1
finds deadlock "${line[@]}" no_abort_freed=1
finds deadlock "${line[@]}" no_abort_filled=1
finds deadlock "${death[@]}" no_deadline=1
finds output_is_whole "${death[@]}" no_stop_at_deadline=1
finds failed_rank_is_silent "${slow[@]}" no_health_check=1

((failures == 0)) && echo "passed"
