# Receives a command, sets the shell up for it, and cleans up afterwards.
#
# A function that reads the user's options, changes them or calls the user's hooks
# cannot use `emulate -L`, and so must work under any options.

typeset -g __lineup_undo=         # commands that put back what was changed for this command
typeset -g __lineup_undo_parsing= # likewise, to run as soon as it has been parsed

# Reads the payload into __lineup_load's variables. Fails if lineup has changed its mind.
__lineup_receive() {
  emulate -L zsh
  local line text dir
  __lineup_mark 'ack;cr' # the line editor has the terminal swap CR and LF
  while IFS= builtin read -r line </dev/tty; do
    case $line in
    *=*) break ;;
    *+text:*) text+=${line#*+text:} ;;
    *+dir:*) dir+=${line#*+dir:} ;;
    *+pagers:*) __lineup_pagers+=${line#*+pagers:} ;;
    *+kept:*) __lineup_kept+=${line#*+kept:} ;;
    *+return:*) __lineup_return=yes ;;
    *+watch:*) __lineup_watch=yes ;;
    esac
  done
  [[ $line == *=?* ]] || return 1
  __lineup_token=${line#*=}
  __lineup_text=${(g::)text}
  __lineup_target=${(g::)dir}
}

# Gets ready to run the command. Fails if its directory cannot be entered.
__lineup_prepare() {
  local __lineup_loaded=loaded
  if __lineup_is_private; then __lineup_loaded='loaded;private'; fi
  if [[ -n $__lineup_return ]]; then __lineup_plan_return; fi
  if [[ -n $__lineup_target ]] && ! __lineup_enter "$__lineup_target"; then
    __lineup_mark "$__lineup_loaded"
    __lineup_mark nodir
    return 1
  fi
  if [[ -n $__lineup_watch ]]; then __lineup_watch_cd; fi
  __lineup_silence_pagers
  __lineup_parse_as_typed
  __lineup_go_first precmd '__lineup_after_command && :'
  __lineup_on_finish __lineup_step_back precmd '__lineup_after_command && :'
  __lineup_mark "$__lineup_loaded"
}

# Has a command run when this one has finished. The last to be added runs first.
__lineup_on_finish() {
  emulate -L zsh
  __lineup_undo=${(j: :)${(qq)@}}$'\n'$__lineup_undo
}

__lineup_clean_up() {
  __lineup_restore_parsing
  __lineup_undo_all
}

__lineup_undo_all() {
  setopt localoptions norcquotes
  local __lineup_steps=$__lineup_undo
  __lineup_undo=
  eval "$__lineup_steps" || :
}

# A ! in the command is text, and no question is asked about its spelling.
__lineup_parse_as_typed() {
  local option
  __lineup_undo_parsing="histchars=${(q)histchars};"
  histchars=$'\1\2'${histchars:2}
  for option in correct correctall; do
    if [[ -o $option ]]; then
      builtin unsetopt $option
      __lineup_undo_parsing+="setopt $option;"
    fi
  done
}

__lineup_restore_parsing() {
  eval "$__lineup_undo_parsing"
  __lineup_undo_parsing=
}

# History

# Succeeds if the user's settings keep the command out of the history, other than as a duplicate.
__lineup_is_private() {
  if [[ -o histignorespace ]]; then
    if [[ $__lineup_text == ' '* || ${aliases[${__lineup_text%%[[:space:]]*}]-} == ' '* ]]; then return 0; fi
  fi
  [[ -n ${HISTORY_IGNORE-} && $__lineup_text == ${~HISTORY_IGNORE} ]]
}

# Variables

# Exports each pager variable as cat, until the command has finished unless it is to be kept.
__lineup_silence_pagers() {
  emulate -L zsh
  local name
  for name in ${(s: :)__lineup_pagers}; do
    [[ ${(tP)name} != *readonly* ]] || continue
    if [[ " $__lineup_kept " != *" $name "* ]]; then
      __lineup_on_finish __lineup_restore_pager $name "${(tP)name}" "${(P)name}"
    fi
    export $name=cat
  done
}

# Takes a variable's name, and its former type and value. A value that the command set stays.
__lineup_restore_pager() {
  emulate -L zsh
  [[ ${(P)1} == cat ]] || return 0
  case $2 in
  '') unset $1 ;;
  *export*) export $1=$3 ;;
  *) typeset -g +x $1=$3 ;;
  esac
}

# Directories

# Changes directory, without touching the stack or calling any hook.
__lineup_cd() {
  emulate -L zsh
  builtin cd -q "$@" >/dev/null 2>&1
}

__lineup_enter() {
  if [[ $1 -ef . ]]; then return 0; fi
  __lineup_cd -P "$1" || return 1
  __lineup_call_chpwd
}

# Calls the user's hooks for a change of directory. An error in one stops nothing else.
__lineup_call_chpwd() {
  local __lineup_hook
  for __lineup_hook in chpwd ${chpwd_functions[@]+"${chpwd_functions[@]}"}; do
    (( ${+functions[$__lineup_hook]} )) || continue
    { "$__lineup_hook" </dev/null || : } always { TRY_BLOCK_ERROR=0 }
  done
}

__lineup_plan_return() {
  emulate -L zsh
  __lineup_on_finish __lineup_go_back "$PWD" "${${:-.}:P}" "$OLDPWD" $dirstack
}

# Takes the logical and physical directory, OLDPWD and the directory stack.
__lineup_go_back() {
  local __lineup_from=$PWD __lineup_to=$2
  if [[ $1 -ef $2 ]]; then __lineup_to=$1; fi
  [[ -d $__lineup_to ]] || return 0
  # `cd -` goes to where the shell really was before, and not to $OLDPWD.
  __lineup_cd "${3:-$__lineup_to}" || :
  __lineup_cd "$__lineup_to" || :
  OLDPWD=$3
  shift 3
  dirstack=("$@")
  if [[ $PWD != "$__lineup_from" ]]; then __lineup_call_chpwd; fi
}

# Wraps cd and pushd for this command, and the function that either is an alias for.
__lineup_watch_cd() {
  emulate -L zsh -o noaliases
  local name real
  local -aU names=(cd pushd)
  for name in ${aliases[cd]%% *} ${aliases[pushd]%% *}; do
    if (( ${+functions[$name]} )); then names+=($name); fi
  done
  for name in $names; do
    real="builtin $name"
    if (( ${+functions[$name]} )); then
      autoload +X $name 2>/dev/null
      real=__lineup_real_$name
      functions[$real]=$functions[$name]
    fi
    functions[$name]="$real \"\$@\" && :; __lineup_report_cd \$? \"\$@\""
    __lineup_on_finish __lineup_unwrap $name
  done
}

# Puts the user's definition back, unless the command has made a new one.
__lineup_unwrap() {
  emulate -L zsh -o noaliases
  local name=$1 real=__lineup_real_$1
  if [[ $functions[$name] == *__lineup_report_cd* ]]; then
    unfunction $name
    if (( ${+functions[$real]} )); then functions[$name]=$functions[$real]; fi
  fi
  unset "functions[$real]"
}

# Takes the status and arguments of a cd. One in a subshell, a function or a sourced
# file is not the command's own.
__lineup_report_cd() {
  emulate -L zsh
  if (( ZSH_SUBSHELL == 0 && $#funcstack == 2 )); then __lineup_mark_text "cd;$1" "$argv[-1]"; fi
  return $1
}
