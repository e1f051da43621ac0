#!/usr/bin/env bash
# The manual page and the bash completion know every command and option that the help lists.
set -eu
packaging=$(dirname "$0")/../../packaging
PATH=$(dirname "$1"):$PATH
# shellcheck source=packaging/ways.bash
. "$packaging/ways.bash"

completions() {
    COMP_WORDS=(ways "$@")
    COMP_CWORD=$#
    _ways ways "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}

expect() {
    [ "$1" = "$2" ] || {
        echo "expected '$2', but got '$1'"
        exit 1
    }
}

expect "$(completions cou)" count
expect "$(completions models zo)" zoo
expect "$(completions help la)" language
expect "$(completions list zoo --color n)" never
expect "$(completions count zoo -o "$packaging/ways.z")" "$packaging/ways.zsh"
expect "$(completions count zoo --max)" --max-memory
expect "$(completions count zoo --method sw)" sweep
expect "$(completions formula zoo --format l)" latex
expect "$(completions count zoo --format b)" bfile
expect "$(completions formula zoo --ch)" --check
expect "$(completions count zoo --input "$packaging/ways.z")" "$packaging/ways.zsh"

for command in $(completions ''); do
    for word in "$command" $(completions "$command" --); do
        sed 's/\\-/-/g' "$packaging/ways.1" | grep -qE -- "^\.B.* $word( |\$)" || expect "no entry" "$word in ways.1"
    done
done
