# shellcheck shell=bash disable=SC2016,SC2154
# Asks lineup to start an agent.

# Prints what lineup needs to start an agent, and to tell whether that is all of the
# command line. The history has the line, unless it was told to ignore it.
function __lineup_call {
  local line definition
  line=$(HISTTIMEFORMAT='' builtin history 1)
  line=${line#*[0-9][ *] }
  if [[ ${TMOUT-0} != 0 ]]; then line=''; fi # back at its prompt, the shell would log out
  if definition=$(alias -- "${line%% *}" 2>/dev/null); then eval "definition=${definition#*=}"; fi
  __lineup_locate
  builtin printf '%s\0' "$line" guessed "$definition" "${FUNCNAME[*]:2}" "$(declare -f -- "${FUNCNAME[2]-}")" \
    "${__lineup_dir:-$PWD}" $# "$@"
  # Before macOS 12.3, env has no -0.
  command env -0 2>/dev/null || command perl -e 'print "$_=$ENV{$_}\0" for keys %ENV' 2>/dev/null
}

# Reads lineup's answer, and hands back whatever the user had typed ahead of it.
function __lineup_await {
  local line='' all=''
  until [[ $line == *$'\036'* ]]; do
    if IFS= builtin read -r -s line </dev/tty; then
      all+=$line$'\n'
    elif [[ ! -t 0 ]]; then
      return 1
    fi
  done
  __lineup_answer=${line##*$'\036'}
  __lineup_mark "answered;$(builtin printf %s "$all" | command base64)"
}

# Stands in for an agent's name, and waits for as long as lineup says.
function __lineup_agent {
  local __lineup_path __lineup_answer=wait
  if [[ -t 0 && -t 1 && $BASH_SUBSHELL == 0 ]] && __lineup_path=$(type -P -- "$1"); then
    __lineup_stay_logged_in
    __lineup_call "$__lineup_path" "${@:2}" | command base64 | command fold -w 1000 |
      while IFS= builtin read -r part || [[ $part ]]; do __lineup_mark "part;$part"; done
    __lineup_mark launch
    while [[ $__lineup_answer == wait ]]; do __lineup_await || return; done
    if [[ $__lineup_answer ]]; then return "$__lineup_answer"; fi
  fi
  command "$@"
}
