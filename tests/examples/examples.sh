#!/usr/bin/env bash
# The examples, against answers that are known without Penna.
# shellcheck disable=SC2016 # the single quotes hold awk programs
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

# van Rees, Leonard, Pullin and Koumoutsakos, J. Comput. Phys. 230 (2011), at 512^3.
for job in 1 3 4 '2 --unfused'; do
    read -r ranks way <<<"$job"
    run "$ranks" taylor-green --n 32 --dt 0.02 --until 1 --memory "$memory" ${way:+"$way"}
    expect 0 '^0 0.125000000000 0.000468750000$'
    expect_rows 'NF != 3 { wrong = 1 } END { exit wrong || $1 != 1 || abs($2 - 0.12451527) > 1e-7 }' \
        "the last row is not energy 0.12451527 at t = 1"
done

# It checks itself against the analytic decay, and fails if it is off.
run 4 heat --n 24 --steps 101 --memory "$memory"
expect 0 '^the error is .* as it should be$'
run 3 heat --n 10 --steps 8 --overlap no --memory "$memory"
expect 0 '^the error is .* as it should be$'

# The error from Zel'dovich's solution is the mesh's: it falls with the cells' size, whatever the ranks.
for job in '1 32 0\.026056' '6 32 0\.026056' '4 64 0\.009577'; do
    read -r ranks n error <<<"$job"
    run "$ranks" pancake --n "$n" --memory "$memory"
    expect 0 "^the error is $error of the displacement, as it should be$"
done

run 1 fluid --n 8 --steps 150 --memory "$memory"
expect 0 '^0\.6 '
expect_rows 'NR == 1 { first = $2 } abs($2 - first) > 1e-3 { wrong = 1 } END { exit wrong }' "the energy is not conserved"
alone=$output
run 6 fluid --n 8 --steps 150 --memory "$memory"
expect 0 '^0\.6 '
output=$(paste -d ' ' <(echo "$alone") <(echo "$output"))
expect_rows 'NF != 6 || abs($2 - $5) > 1e-10 || abs($3 - $6) > 1e-8 { wrong = 1 } END { exit wrong }' \
    "1 and 6 ranks have different trajectories"

[[ $memory == host ]] || { finish; exit; }

run 2 taylor-green --n 9 --dt 0.3 --until 0.7 --memory host
expect_rows 'END { exit $1 != 0.7 }' "the last row is not at t = 0.7"
run 2 taylor-green --n 16 --dt 5 --until 100 --memory host
expect 1 'blown up'
run 1 taylor-green --dt 0
expect 2 '--dt is "0", and must be a number'

run 4 first-steps
expect 0 'x = 0, and holds 0 ' 'x = 16, and holds 16 ' 'x = 48, and holds 48 '

finish
