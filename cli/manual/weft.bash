# Completion for weft in bash. The commands and options come from the program's own help.
# shellcheck shell=bash

_weft() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 help choices
    # bash makes three words of --name=value.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | awk '/^$/ { exit } /^  weft / { print $2 }')"
    else
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -e '^  -' -e '^    --no-')
        if [[ $word == -* ]]; then
            choices=$(awk '/^    / { print; next } { print $1 ~ /,$/ ? $2 : $1 }' <<<"$help")
        else
            choices=$(awk -v name="$previous" '$1 == name && $2 ~ /^[a-z]+\|[a-z|]+$/ { print $2 }' <<<"$help")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
}

# With nothing else to offer, it completes the names of files.
complete -o default -F _weft weft
