# lineup's hooks for zsh 5.3 and later. zsh skips the hooks after one that fails, so
# each of ours goes first.

@MARKS@

typeset -g __lineup_state=new # then idle, or running (a command of lineup's)
typeset -g __lineup_token=    # of the last command that was received
typeset -g __lineup_status=   # its status, once it is known
typeset -g __lineup_line=     # the command line that is running, with its aliases expanded
typeset -g __lineup_prompted= # set from our precmd hook until the line editor starts
typeset -g __lineup_draft=
typeset -g __lineup_cursor=

@COMMAND@

# The widget behind the trigger key: reads a command, and runs it.
__lineup_load() {
  local __lineup_text __lineup_target __lineup_pagers __lineup_kept __lineup_return __lineup_watch
  __lineup_receive || return 0
  __lineup_state=running
  __lineup_status=
  __lineup_draft=$BUFFER
  __lineup_cursor=$CURSOR
  BUFFER=
  if __lineup_prepare; then
    BUFFER=$__lineup_text
    CURSOR=${#BUFFER}
  fi
  zle .accept-line
}

__lineup_preexec() {
  __lineup_line=$3
  __lineup_restore_parsing
  __lineup_mark start
}

# Reports the end of lineup's command, if one is running, and hands $? on.
__lineup_after_command() {
  local last=$?
  if [[ $__lineup_state == running ]]; then
    __lineup_status=$last
    __lineup_end
  fi
  return $last
}

# Cleans up after the command, and discards the keys that it left unread.
__lineup_end() {
  local __lineup_unread=
  __lineup_state=idle
  __lineup_mark_dir left
  __lineup_mark_end
  __lineup_clean_up
  builtin read -r -s -t 2 -d $'\036' __lineup_unread </dev/tty || :
  __lineup_mark "drained;${__lineup_unread:+unread}"
}

__lineup_mark_end() {
  emulate -L zsh
  local stopped=(${${(M)jobstates:#suspended*}#*:*:})
  __lineup_mark "end;$__lineup_token;${(j: :)stopped}"
}

# Prints the mark $1 with the physical directory, or with none if it has been removed.
__lineup_mark_dir() {
  emulate -L zsh
  local dir=${${:-.}:P}
  [[ $dir == /* && $dir -ef . ]] || dir=
  if [[ $dir == *[%\;[:cntrl:]]* ]]; then
    __lineup_mark_text $1 $dir
  else # the usual case, and much quicker
    __lineup_mark "$1;$dir"
  fi
}

__lineup_precmd() {
  __lineup_after_command || :
  __lineup_mark_dir dir
  __lineup_prompted=yes
}

__lineup_line_init() {
  case $CONTEXT in
  cont) __lineup_mark more ;;
  start) __lineup_ready ;;
  esac
  return 0
}

__lineup_ready() {
  local __lineup_keymap
  # The command may have dropped our hooks. Its status is then unknown.
  if [[ $__lineup_state == running ]]; then
    __lineup_state=idle
    __lineup_mark_dir left
    __lineup_clean_up
    zle .reset-prompt
  fi
  if [[ -z $__lineup_prompted ]]; then __lineup_mark_dir prompted; fi
  __lineup_prompted=
  __lineup_install
  for __lineup_keymap in emacs viins vicmd main; do
    bindkey -M $__lineup_keymap '\e[24;8~' __lineup_load
  done
  if [[ -n $__lineup_draft ]]; then
    BUFFER=$__lineup_draft
    CURSOR=$__lineup_cursor
    __lineup_draft=
  fi
  __lineup_mark "ready;$__lineup_token;$__lineup_status;key"
}

__lineup_install() {
  emulate -L zsh
  typeset -ga precmd_functions preexec_functions
  if [[ ${(t)precmd_functions} != *readonly* ]]; then
    # This function also goes last, as the hooks before it may replace our widget.
    precmd_functions=(__lineup_precmd ${precmd_functions:#__lineup_(precmd|install)} __lineup_install)
  fi
  if (( ${+functions[preexec]} )) || [[ ${(t)preexec_functions} == *readonly* ]]; then
    __lineup_go_first preexec '__lineup_preexec "$@"'
  fi
  if [[ ${(t)preexec_functions} != *readonly* ]]; then
    preexec_functions=(__lineup_preexec ${preexec_functions:#__lineup_preexec})
  fi
  if [[ ${widgets[zle-line-init]-} != *azhw:* || -z ${widgets[__lineup_load]-} ]]; then
    __lineup_install_widgets
  fi
  typeset -g +x __lineup_nonce __lineup_token # in case of allexport
}

# The functions precmd and preexec run before any hook array. This makes the one
# named $1 start with the line $2.
__lineup_go_first() {
  emulate -L zsh -o noaliases
  local body=${functions[$1]-}
  [[ $body == $'\t'$2* ]] || functions[$1]=$2$'\n'$body
}

# Undoes __lineup_go_first.
__lineup_step_back() {
  emulate -L zsh -o noaliases
  local body=${functions[$1]-}
  if [[ $body == $'\t'$2 ]]; then
    unfunction $1
  elif [[ $body == $'\t'$2$'\n'* ]]; then
    functions[$1]=${body#*$'\n'}
  fi
}

# add-zle-hook-widget keeps a numbered list of widgets in a style.
__lineup_install_widgets() {
  emulate -L zsh
  local hooks hook numbered=(0:__lineup_line_init)
  zle -N __lineup_load
  autoload -Uz add-zle-hook-widget
  add-zle-hook-widget line-init __lineup_line_init
  zstyle -a zle-line-init widgets hooks
  for hook in ${${(on)hooks}#<->:}; do
    if [[ -z ${(M)numbered:#<->:$hook} ]]; then numbered+=($#numbered:$hook); fi
  done
  zstyle zle-line-init widgets $numbered
}

# A shell that waits for an agent's turn is not abandoned, so it must not time out.
# With a trap, TMOUT is a timer and not a time limit.
__lineup_stay_logged_in() {
  if [[ ${(t)TMOUT-} != *readonly* ]] && (( ! ${+functions[TRAPALRM]} )); then unset TMOUT; fi
}

@AGENTS@

@CALL@

# After an error in a precmd hook, this runs late, when the line editor has started.
__lineup_greet() {
  if zle; then zle -I; fi # gives the terminal back its usual mode
  __lineup_state=idle
  unset LINEUP_STARTUP
  if ! @WRAPPED@; then __lineup_stay_logged_in; fi
  __lineup_install
  __lineup_adopt @NAMES@
  __lineup_mark 'hello;zsh'
  if @REPORT@; then __lineup_agent env; fi
  __lineup_mark_dir dir
  __lineup_prompted=yes
  if zle; then zle __lineup_line_init; fi
}

# sched runs after every start-up file, whatever they did to the hook arrays.
zmodload zsh/sched zsh/parameter zsh/zle zsh/zleparameter
sched +0 __lineup_greet
