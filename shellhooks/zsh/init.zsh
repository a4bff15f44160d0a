@COMPLETION@
if [[ ! -o interactive ]] || (( ${+__lineup_nonce} )); then
  :
elif [[ $$ == "@PROCESS@" ]]; then
  @HOOKS@
else
  @AGENTS@
  __lineup_agent() {
    if [[ -t 0 && -t 1 ]] && whence -p lineup >/dev/null && whence -p -- "$1" >/dev/null; then
      command lineup -- "$@"
    else
      command "$@"
    fi
  }
  __lineup_adopt @NAMES@
fi
