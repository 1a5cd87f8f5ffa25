#compdef weft
# Completion for weft in zsh. The commands and options come from the program's own help.

local program=${~words[1]} line name value action MATCH MBEGIN MEND
local -a specs match mbegin mend

if (( CURRENT == 2 )); then
    for line in ${(f)"$($program --help | sed '/^$/q')"}; do
        [[ $line == '  weft '* ]] && specs+=("${${=line}[2]}:${line##*  }")
    done
    _describe command specs
    return
fi

for line in ${(f)"$($program $words[2] --help 2>/dev/null)"}; do
    [[ $line == '    --no-'* ]] && specs+=(${^${=line}}'[switch off this stored option]')
    [[ $line =~ '^  ((-.), )?(--[a-z-]+) (([^ ]+ )*) +(.*)$' ]] || continue
    value=${match[4]% }
    case $value in
    DIR) action='_files -/' ;;
    FILE | JOB) action=_files ;;
    [a-z]*\|*) action="(${value//|/ })" ;;
    *) action=' ' ;;
    esac
    for name in $match[2] $match[3]${value:+=}; do
        specs+=("*${name}[${match[6]//(#m)[][]/\\$MATCH}]${value:+:${value//:/\\:}:$action}")
    done
done

shift words
(( CURRENT-- ))
_arguments $specs '*:list or URL:_files'
