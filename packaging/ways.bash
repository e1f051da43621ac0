# shellcheck shell=bash
# Completion for ways and ways-mpi. The words come from the program's own help and hints, so they are never out of date.

_ways_words() {
    local command=${COMP_WORDS[1]}
    case $COMP_CWORD:$1:$2 in
    1:*) ways --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' && echo help --help --version ;;
    2:help:*) ways --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' && echo language ;;
    *:--color:*) echo auto always never ;;
    *:--format:*) ways "$command" --help | sed -n 's/^Formats: //p' | tr -d , ;;
    *:--method:*) ways count zoo --method '?' 2>&1 | sed -n 's/,//g; s/ and / /; s/.*the choices are //p' ;;
    *:--lang:*) echo c cpp python ;;
    *:*:-*) ways "$command" --help | sed -n 's/^  \(-[a-z-]*\) .*/\1/p' ;;
    2:*) ways models | cut -d ' ' -f 1 ;;
    esac 2>/dev/null
}

_ways() {
    local word=$2 previous=$3
    mapfile -t COMPREPLY < <(compgen -W "$(_ways_words "$previous" "$word")" -- "$word")
    if [[ $previous == @(-o|--input|--output|--checkpoint) || ($COMP_CWORD == 2 && $word != -* && $previous != @(models|help)) ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$word")
    fi
}

complete -F _ways ways ways-mpi
