# Asks lineup to start an agent.

# Prints what lineup needs to start an agent, and to tell whether that is all of the
# command line.
__lineup_call() {
  emulate -L zsh
  local line=$__lineup_line
  if (( TMOUT > 0 && ! ${+functions[TRAPALRM]} )); then line=; fi # back at its prompt, the shell would log out
  builtin printf '%s\0' "$line" '' '' "${funcstack[3,-1]}" "${functions[$funcstack[3]]-}" "${${:-.}:P}" $# "$@"
  # Before macOS 12.3, env has no -0.
  command env -0 2>/dev/null || command perl -e 'print "$_=$ENV{$_}\0" for keys %ENV' 2>/dev/null
}

# Reads lineup's answer, and hands back whatever the user had typed ahead of it.
__lineup_await() {
  emulate -L zsh
  local line all
  until [[ $line == *$'\036'* ]]; do
    IFS= builtin read -r -s line </dev/tty || [[ -t 0 ]] || return
    all+=$line$'\n'
  done
  __lineup_answer=${line##*$'\036'}
  __lineup_mark "answered;$(builtin printf %s "$all" | command base64)"
}

# Stands in for an agent's name, and waits for as long as lineup says.
__lineup_agent() {
  local __lineup_path __lineup_part __lineup_answer=wait
  if [[ -t 0 && -t 1 && $ZSH_SUBSHELL == 0 ]] && __lineup_path=$(whence -p -- "$1"); then
    __lineup_stay_logged_in
    __lineup_call "$__lineup_path" "${@:2}" | command base64 | command fold -w 1000 |
      while IFS= builtin read -r __lineup_part || [[ -n $__lineup_part ]]; do __lineup_mark "part;$__lineup_part"; done
    __lineup_mark launch
    while [[ $__lineup_answer == wait ]]; do __lineup_await || return; done
    if [[ -n $__lineup_answer ]]; then return "$__lineup_answer"; fi
  fi
  command "$@"
}
