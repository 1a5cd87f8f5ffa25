# Usage: zsh complete.zsh FUNCTION_FOLDER LINE
# Types the line and a tab into an interactive zsh, and prints what that offers.
# LISTMAX keeps it from asking before it shows a long list.
zmodload zsh/zpty
export FUNCTION_FOLDER=$1 SET_UP='
    fpath=($FUNCTION_FOLDER $fpath)
    autoload compinit && compinit -u -D
    compadd() {
        local -a offers
        (( ${@[(I)-[ADO]]} )) || builtin compadd -O offers "$@"
        (( $#offers )) && printf "<offer>%s</offer>\n" $offers
        builtin compadd "$@"
    }
    LISTMAX=9999
    comppostfuncs=(exit)'
zpty shell zsh -f -i
zpty -w shell 'eval $SET_UP'
zpty -w -n shell "$2"$'\t'
zpty -r shell
exit 0
