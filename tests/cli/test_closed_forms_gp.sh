#!/bin/sh
# PARI/GP holds the factors against its own, and the polynomials against `ways count`. Each line of the `oeis`
# form is also proved with --check.
set -eu
ways=$1
command -v gp >/dev/null || exit 77

# check MODEL OFFSET FROM PERIOD; the period is 0 if there are no polynomials
check() {
    counts=$("$ways" count -e "$1" "n=$3..90" --format oeis --quiet)
    lines=$("$ways" formula -e "$1" --offset "$2" --format oeis --quiet)
    got=$({
        "$ways" formula -e "$1" --offset "$2" --format gp --quiet
        echo "counts = [$counts]; own = factor(denominator(gf));"
        echo 'print1(Set(vector(#own~, k, [own[k, 1] / polcoef(own[k, 1], 0), own[k, 2]])) == Set(vector(#factored~, k, factored[k, ])));'
        echo "print1(valuation(gf, z) >= $2 && vector(#counts, k, polcoef(gf + O(z^91), k - 1 + $3)) == counts);"
        echo "print1($(echo "$lines" | sed -n 's/^G.f.: \(.*\)\.$/\1/p' | tail -n 1) == subst(gf, z, x));"
        echo "print1(if($4, vector(#counts, k, closed(k - 1 + $3)) == counts && closed(10^9 + 1) == a(10^9 + 1), type(closed) == \"t_POL\"));"
    } | gp -q -f 2>&1 | tr -d '\n')
    if [ "$got" != 1111 ] || [ "$(echo "$lines" | sed 1,5d | grep -c "^a(n) = .* for n >= $3[ .]")" != "$4" ]; then
        printf 'PARI/GP disagrees on: %s\n%s\n%s\n' "$1" "$got" "$lines"
        exit 1
    fi
    echo "$lines" | grep '^a(n) = ' | grep -v mod | while read -r line; do
        [ "$("$ways" formula -e "$1" --offset "$2" --check "$line" --quiet)" = proved ]
    done
}

check 'sequence n of 0..1; require count(1) == 3' 0 0 1
check 'sequence n of 1..7; require x[i] <= x[i+1]' 3 3 1
check 'sequence n of 0..1; require count(1) == 2; require x[5] == 0' 0 5 1
check 'sequence n of 0..1; require count(1) == 3; require i % 2 == 1 or x[i] == 0' 1 1 2
check 'sequence n of a, b, c; require "^(aa)*(bbb)*(ccccc)*$"' 0 0 30
check 'sequence n of 1..3; wrap; forbid x[i] == x[i+1]' 1 1 0
check 'board 4 by n; wrap j; tile 1 by 2' 3 3 0
check 'sequence n of 0..1; forbid "11"; weight sum(x)' 2 2 0
