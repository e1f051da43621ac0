#!/usr/bin/env bash
# The man page, the manual and both completions know every command, option, format and method.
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

man_page=$(sed "s/\\\\-/-/g; s/\\\\(aq/'/g" "$packaging/ways.1")
docs=$packaging/../docs

# Fails unless the text on standard input has a line that matches the pattern.
mentions() {
    grep -qE -- "$1" || expect "nothing" "$1 in $2"
}

commands=$(completions '')
options=$(for command in $commands; do completions "$command" -; done | grep -oE "[^ ]+" | sort -u)
formats=$(for command in $commands; do completions "$command" zoo --format ''; done)
methods=$(completions count zoo --method '')

# The help shows every row of the table of options, but for --version, which is not an option of one command.
expect "$options" "$(sed -n 's/^    {"\(-[a-z-]*\)", [^&]*&asked.*/\1/p' "$packaging/../src/cli/arguments.c" |
    grep -vx -- --version | sort)"

for word in $commands $options; do
    mentions "^\.B.* $word( |\$)" ways.1 <<<"$man_page"
    mentions "[[\`]([a-z]+ )?${word}[] \`]" command.md <"$docs/command.md"
done
for format in $formats; do
    mentions "\b$format\b" ways.1 <<<"$man_page"
    mentions "\`$format\`" command.md <"$docs/command.md"
done
help=$(ways count --help)
for method in ${methods#auto }; do
    mentions "\b$method\b" --help <<<"$help"
    mentions "\b$method\b" ways.1 <<<"$man_page"
    mentions "^\| \[.*\`$method\`.*\]\(#" methods.md <"$docs/methods.md"
done

examples=$(sed -n '/^\.EX/,/^\.EE/{/^\./!p;}' <<<"$man_page")
mentions "ways count" ways.1 <<<"$examples"
printed=$(sh -ec "$examples" </dev/null 2>&1) || expect "$printed" "the answers to the examples in ways.1"

# The words that zsh would offer, with its completion system replaced by functions that print them.
zsh_completions() {
    zsh -fc 'compadd() { print -l -- ${@:#--} }; _describe() { print -l -- ${${(P)2}%%:*} }; _files() { : }
        words=(ways "$@") CURRENT=$#words PREFIX=$words[-1]; source $0' "$packaging/ways.zsh" "$@" | paste -sd ' '
}

if command -v zsh >/dev/null; then
    expect "$(zsh_completions '')" "$commands"
    expect "$(zsh_completions count zoo -)" "$(completions count zoo -)"
    expect "$(zsh_completions count zoo --method '')" "$methods"
    expect "$(zsh_completions list zoo --format '')" "$(completions list zoo --format '')"
    expect "$(zsh_completions models '')" "$(completions models '')"
fi
