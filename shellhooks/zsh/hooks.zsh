# lineup's hooks for zsh 5.3 and later. The marks are described in marks.go.

typeset -g __lineup_nonce=@NONCE@ __lineup_token= __lineup_status= __lineup_running= __lineup_undo=
typeset -g __lineup_draft= __lineup_cursor= __lineup_line=

__lineup_mark() {
  builtin printf '\033]7373;%s;%s\a' "$__lineup_nonce" "$1" >/dev/tty
}

# The widget behind the trigger key: reads a token and a command, and runs it.
__lineup_load() {
  # A ! in the command is text, and no question is asked about its spelling.
  local option
  __lineup_receive || return 0
  __lineup_undo="histchars=${(q)histchars};" histchars=$'\1\2'${histchars:2}
  for option in correct correctall; do
    if [[ -o $option ]]; then builtin unsetopt $option && __lineup_undo+="setopt $option;"; fi
  done
  __lineup_status= __lineup_running=1
  __lineup_mark loaded
  zle .accept-line
}

__lineup_receive() {
  emulate -L zsh
  local line escaped
  __lineup_mark 'ack;cr' # the line editor has the terminal swap CR and LF
  while IFS= builtin read -r line </dev/tty; do
    [[ $line == *=* ]] && break
    escaped+=${line#*+}
  done
  __lineup_token=${line#*=}
  [[ $line == *=?* ]] || return 1
  __lineup_draft=$BUFFER __lineup_cursor=$CURSOR
  BUFFER=${(g::)escaped}
  CURSOR=$#BUFFER
}

# Reports the command's end, and discards the keys that it left unread.
__lineup_end() {
  emulate -L zsh
  local unread
  __lineup_running=
  __lineup_mark "end;$__lineup_token;${(j: :)${(@)${(@M)jobstates:#suspended*}#*:*:}}"
  builtin read -r -s -t 2 -d $'\036' unread </dev/tty
  __lineup_mark "drained;${unread:+unread}"
}

__lineup_precmd() {
  local last=$?
  if [[ -n $__lineup_running ]]; then
    __lineup_status=$last
    __lineup_end
  fi
  __lineup_restore
  __lineup_install
  __lineup_mark "dir;${PWD//[[:cntrl:]]}"
}

__lineup_restore() {
  eval "$__lineup_undo"
  __lineup_undo=
}

__lineup_preexec() {
  __lineup_line=$3 # with its aliases expanded
  __lineup_restore
  __lineup_mark start
}

__lineup_line_init() {
  emulate -L zsh
  local keymap
  case $CONTEXT in
  cont) __lineup_mark more ;;
  start)
    # The command may have dropped our hooks or our key. Its status is then unknown.
    __lineup_running=
    __lineup_install
    for keymap in emacs viins vicmd main; do bindkey -M $keymap '\e[24;8~' __lineup_load; done
    if [[ -n $__lineup_draft ]]; then
      BUFFER=$__lineup_draft __lineup_draft=
      CURSOR=$__lineup_cursor
    fi
    __lineup_mark "ready;$__lineup_token;$__lineup_status;key"
    ;;
  esac
}

# Keeps our precmd first: zsh skips the hooks after one that fails.
__lineup_install() {
  emulate -L zsh
  typeset -ga precmd_functions preexec_functions
  precmd_functions=(__lineup_precmd ${precmd_functions:#__lineup_precmd})
  preexec_functions=(${preexec_functions:#__lineup_preexec} __lineup_preexec)
  if [[ ${widgets[zle-line-init]-} != *azhw:* || -z ${widgets[__lineup_load]-} ]]; then
    zle -N __lineup_load
    autoload -Uz add-zle-hook-widget
    add-zle-hook-widget line-init __lineup_line_init
  fi
  # A startup file may have turned on allexport.
  typeset -g +x __lineup_nonce __lineup_token
}

@AGENTS@

# Prints what lineup needs to start an agent, and to tell whether that is all of the
# command line.
__lineup_call() {
  emulate -L zsh
  builtin printf '%s\0' "$__lineup_line" '' '' "${funcstack[3,-1]}" "${functions[$funcstack[3]]-}" $PWD $# "$@"
  command env -0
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

# Asks lineup to start an agent, and waits for as long as lineup says.
__lineup_agent() {
  local __lineup_path __lineup_part __lineup_answer=wait
  if [[ -t 0 && -t 1 && $ZSH_SUBSHELL == 0 ]] && __lineup_path=$(whence -p -- "$1"); then
    __lineup_call "$__lineup_path" "${@:2}" | command base64 | command fold -w 1000 |
      while IFS= builtin read -r __lineup_part || [[ -n $__lineup_part ]]; do __lineup_mark "part;$__lineup_part"; done
    __lineup_mark launch
    while [[ $__lineup_answer == wait ]]; do __lineup_await || return; done
    if [[ -n $__lineup_answer ]]; then return "$__lineup_answer"; fi
  fi
  command "$@"
}

__lineup_greet() {
  __lineup_install
  __lineup_adopt @NAMES@
  __lineup_mark 'hello;zsh'
  if @REPORT@; then __lineup_agent env; fi
  __lineup_mark "dir;${PWD//[[:cntrl:]]}"
}

# sched runs after every startup file, whatever they did to the hook arrays.
zmodload zsh/sched zsh/parameter zsh/zle zsh/zleparameter
sched +0 __lineup_greet
