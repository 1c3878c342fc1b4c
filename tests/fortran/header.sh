#!/usr/bin/env bash
# Holds the module to penna.h and penna_point.h, so that it cannot fall behind. From the headers it writes a program in
# each language that prints every constant, struct size, and member's offset and size, and compares what they print.
# The Fortran one compiles only if users can name every function, and every member of every struct.
#
# usage: CC=... FC=... NM=... header.sh INCLUDE_FOLDER MODULE_FOLDER LIBRARY
set -euo pipefail

include=$1
modules=$2
library=$3
read -r -a cc <<<"$CC"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*"
    exit 1
}

# Fortran has its own complex numbers.
header=$work/both.h
cat "$include/penna_point.h" "$include/penna.h" | sed -zE 's/typedef struct \{[^}]*\} penna_complex\w*;//g' >"$header"

# One declaration a line, without comments.
tr '\n' ' ' <"$header" | sed -E 's,/\*([^*]|\*+[^*/])*\*+/,,g; s/[;{]/&\n/g' >declarations
mapfile -t functions < <(grep 'PENNA_API' declarations | grep -oE '\bpenna_\w+\(' | tr -d '(')
mapfile -t constants < <(grep -oE '\bPENNA_\w+ =|#define PENNA_\w+ +[-(0-9]' declarations | grep -oE 'PENNA_\w+')
awk '/typedef struct \{/ { inside = 1; count = 0; next }
     inside && /^ *\}/ { inside = 0; gsub(/[ };]|penna_/, ""); for (i = 0; i < count; i++) print $0, members[i] }
     inside { sub(/\)\(.*|[[;].*/, ""); sub(/.*[ *]/, ""); members[count++] = $0 }' declarations >members
mapfile -t structs < <(cut -d ' ' -f 1 members | uniq)
((${#functions[@]} == $(grep -c '^PENNA_API' "$header"))) || fail "some function of the header was not understood"
((${#structs[@]} == $(grep -c '^typedef struct {' "$header"))) || fail "some struct of the header was not understood"
((${#constants[@]} > 0)) || fail "no constant of the header was understood"

write_c() {
    printf '#include "%s"\n#include <stdio.h>\n' "$include/penna.h"
    printf '%s\n' '#define SHOW(...) (printf(__VA_ARGS__), puts(""))' 'int main(void) {'
    for name in "${constants[@]}"; do
        echo "SHOW(\"$name %d\", $name$([[ $name != PENNA_[XYZ] ]] || echo ' + 1'));"
    done
    for struct in "${structs[@]}"; do
        echo "SHOW(\"$struct %zu\", sizeof(penna_$struct));"
    done
    while read -r struct member; do
        echo "SHOW(\"$struct.$member %zu %zu\", offsetof(penna_$struct, $member), sizeof(((penna_$struct *)0)->$member));"
    done <members
    echo "}"
}

write_fortran() {
    echo "use penna_c_structs"
    printf 'use penna, only: %s\n' "${functions[@]}" "${constants[@]}"
    printf 'use penna, only: penna_%s\n' "${structs[@]}" | grep -vE 'workload|particles'
    echo "implicit none"
    for struct in "${structs[@]}"; do
        echo "type(c_$struct), target :: raw_$struct"
        [[ $struct == workload || $struct == particles ]] || echo "type(penna_$struct), pointer :: own_$struct"
    done
    for name in "${constants[@]}"; do
        echo "print '(a, 1x, i0)', '$name', $name"
    done
    for struct in "${structs[@]}"; do
        echo "print '(a, 1x, i0)', '$struct', c_sizeof(raw_$struct)"
    done
    while read -r struct member; do
        echo "print '(a, 2(1x, i0))', '$struct.$member', &"
        echo "    transfer(c_loc(raw_$struct%$member), 0_c_intptr_t) - &"
        echo "    transfer(c_loc(raw_$struct), 0_c_intptr_t), c_sizeof(raw_$struct%$member)"
        case $struct.$member in
        *.size | *.reserved*) ;; # which users do not see
        workload.* | particles.* | tune_options.report | tune_options.data) ;; # which are arguments
        list.count | poisson_options.coordinate_counts) ;; # which are arrays' sizes
        poisson_options.coordinates) ;; # which has a member for each axis
        *) echo "if (rank(own_$struct%$member) < 0) stop" ;;
        esac
    done <members
    echo "end"
}

write_c >in_c.c
write_fortran >in_fortran.f90
"${cc[@]}" in_c.c -o in_c
"$FC" -I "$modules" in_fortran.f90 -o in_fortran || fail "the module lacks something that the header has"
diff <(./in_c) <(./in_fortran) || fail "the header (<) and the module (>) differ"

"$NM" --undefined-only "$library" >calls
for name in "${functions[@]}"; do
    grep -qw "$name" calls || fail "the module never calls $name"
done
echo "passed: ${#functions[@]} functions, ${#constants[@]} constants, ${#structs[@]} structs, $(wc -l <members) members"
