# shellcheck shell=bash disable=SC2317
@COMPLETION@
if [[ $- != *i* || ${__lineup_nonce+set} ]]; then
  :
elif [[ $$ == "@PROCESS@" ]]; then
  @HOOKS@
else
  @AGENTS@
  function __lineup_agent {
    if [[ -t 0 && -t 1 ]] && type -P lineup >/dev/null && type -P -- "$1" >/dev/null; then
      command lineup -- "$@"
    else
      command "$@"
    fi
  }
  __lineup_adopt @NAMES@
fi
