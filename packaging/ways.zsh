#compdef ways ways-mpi
# The words come from the program's own help and hints, so they are never out of date.

local -a found
if (( CURRENT == 2 )); then
    found=(${(f)"$(ways --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\)  */\1:/p')"})
    found+=('help:explain a command, or the language' '--help:show the commands' '--version:show the version and the kernel')
    _describe command found
    return
fi

local help="$(ways $words[2] --help 2>/dev/null)"
case $words[CURRENT-1] in
--input|--output|-o) _files ;;
--color) compadd auto always never ;;
help) compadd language $(ways --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') ;;
--checkpoint) _directories ;;
--format) compadd -- $(sed -n 's/^Formats: //p' <<<$help | tr -d ,) ;;
--method) compadd -- $(ways count zoo --method '?' 2>&1 | sed -n 's/,//g; s/ and / /; s/.*the choices are //p') ;;
--lang) compadd c cpp python ;;
*)
    if [[ $PREFIX == -* ]]; then
        found=(${(f)"$(sed -n 's/^  \(-[a-z-]*\) [A-Z]*  */\1:/p' <<<$help)"})
        _describe option found
    elif (( CURRENT == 3 )); then
        found=(${(f)"$(ways models | sed 's/  */:/')"})
        _describe 'built-in model' found
        [[ $words[2] == models ]] || _files
    fi
    ;;
esac
