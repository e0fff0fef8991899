# shellcheck shell=bash
# Completion for irscope, which itself knows its options, its targets, and the passes and functions of a trace.

_irscope() {
    # bash would cut `intel:dg2` in two, so the line is split here. Without -r, `read` undoes backslashes.
    local line=${COMP_LINE:0:COMP_POINT} candidate
    local -a words
    # shellcheck disable=SC2162
    read -a words <<<"${line}x"
    words[-1]=${words[-1]%x}
    words=("${words[@]/#\~\//$HOME/}")

    local typed=${words[-1]}
    local kept=${typed%"${typed##*[:=]}"}
    COMPREPLY=()
    while IFS= read -r candidate; do
        printf -v candidate %q "${candidate#"$kept"}"
        COMPREPLY+=("$candidate")
    done < <("${words[0]}" --complete "${words[@]:1}" 2>/dev/null)
}

complete -o default -F _irscope irscope
