#compdef irscope
# Completion for irscope, which itself knows its options, its targets, and the passes and functions of a trace.

local -a typed candidates
typed=("${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}")
typed=("${(@)typed/#\~\//$HOME/}")
candidates=(${(f)"$("$typed[1]" --complete "${(@)typed[2,-1]}" 2>/dev/null)"})
if (($#candidates)); then
    compadd -a candidates
else
    _files
fi
