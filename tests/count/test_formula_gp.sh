#!/bin/sh
# Runs the `gp` form of formulas in PARI/GP, and holds a(n), the series and the growth against `ways count`.
set -eu
ways=$1
command -v gp >/dev/null || exit 77

# check MODEL FIRST_N
check() {
    counts=$("$ways" count -e "$1" "n=$2..60" --quiet)
    far=$("$ways" count -e "$1" n=5001 --quiet)
    wanted=$(printf '%s\n%s\n%s\n1' "$counts" "$counts" "$far")
    got=$({
        "$ways" formula -e "$1" --format gp --quiet
        echo "for(n = $2, 60, print(n, \" \", a(n)));"
        echo "for(n = $2, 60, print(n, \" \", polcoef(gf + O(z^61), n)));"
        echo 'print(a(5001));'
        echo 'default(realprecision, 60); p = polrecip(denominator(gf) + 0 * z);'
        echo 'rate = if(poldegree(p), vecmax(polrootsreal(p)), 0);'
        echo 'print(growth <= rate + 1e-35 && rate <= growth * (1 + 1e-29));'
    } | gp -q -f 2>&1)
    [ "$got" = "$wanted" ] || {
        printf 'PARI/GP disagrees on: %s\n%s\n' "$1" "$(echo "$got" | tail -n 5 | cut -c 1-200)"
        exit 1
    }
}

check 'board 2 by n; piece lion attacks wazir' 0
check 'sequence n of 1..12' 0
check 'sequence n of 0..1; forbid "11"; require x[30] == 1' 0
check 'sequence 2 * n - 3 of 0..1; forbid "111"' 2
check 'sequence n of 1..6; require x[i] < x[i+1]' 0
check 'sequence n + 1 of 0..1; require x[1] + x[1] == 1' 0
check 'sequence n of 0..1; require count(1) == 3' 0
check 'board 5 by n; tile 1 by 2' 0
check 'board n by 7; piece k attacks king' 0
