# shellcheck shell=bash disable=SC2016,SC2154
# Receives a command, sets the shell up for it, and cleans up afterwards.

__lineup_text=''
__lineup_private=''
__lineup_dir=''  # the physical directory, as of the last __lineup_locate
__lineup_undo='' # commands that put back what was changed for this command
__lineup_first_hook='${__lineup_nonce+__lineup_first "$_"} && : "$_"'$'\n'

# Reads a command from lineup, and gets ready to run it. Fails if nothing is to run.
function __lineup_receive {
  local line text='' dir='' pagers='' kept='' return='' watch='' name
  __lineup_mark ack
  while IFS= builtin read -r -s line </dev/tty; do
    case $line in
    *=*) break ;;
    *+text:*) text+=${line#*+text:} ;;
    *+dir:*) dir+=${line#*+dir:} ;;
    *+pagers:*) pagers+=${line#*+pagers:} ;;
    *+kept:*) kept+=${line#*+kept:} ;;
    *+return:*) return=yes ;;
    *+watch:*) watch=yes ;;
    esac
  done
  [[ $line == *=?* ]] || return 1 # lineup has changed its mind

  __lineup_token=${line#*=}
  __lineup_state=running
  __lineup_status=''
  __lineup_prompted=0
  unset __lineup_last
  builtin printf -v __lineup_text %b "$text"
  __lineup_private=''
  if __lineup_is_private; then __lineup_private=private; fi

  if [[ $return ]]; then __lineup_plan_return; fi
  if [[ $dir ]] && ! __lineup_enter "$dir"; then
    __lineup_mark "loaded;$__lineup_private"
    __lineup_mark nodir
    return 1
  fi
  if [[ $watch ]]; then __lineup_watch_cd; fi
  __lineup_silence_pagers "$pagers" "$kept"
  if [[ -o histexpand ]]; then # a ! in the command is text
    set +H
    __lineup_on_finish set -H
  fi
  __lineup_mark "loaded;$__lineup_private"
}

# Has a command run when this one has finished. The last to be added runs first.
function __lineup_on_finish {
  local command
  builtin printf -v command '%q ' "$@"
  __lineup_undo=$command$'\n'$__lineup_undo
}

# Says where the command ended, and undoes what was set up for it.
function __lineup_finish {
  [[ $__lineup_state == running ]] || return 0
  local dir undo=$__lineup_undo
  __lineup_state=finished
  __lineup_undo=''
  __lineup_locate
  __lineup_encode dir "$__lineup_dir"
  __lineup_mark "left;$dir"
  eval "$undo" || :
}

# History

# Succeeds if the user's settings keep the command out of the history, other than
# as a duplicate. Of several lines, bash tests the first.
function __lineup_is_private {
  [[ -o history ]] || return 0
  case :${HISTCONTROL-}: in
  *:ignorespace:* | *:ignoreboth:*) if [[ $__lineup_text == ' '* ]]; then return 0; fi ;;
  esac
  local pattern rest=${HISTIGNORE-}:
  # A colon divides the patterns, unless it is escaped or in brackets.
  local next='^((\\.|\[(\[:[a-z]+:]|[^]])*]|[^:\\])*):'
  while [[ $rest =~ $next ]]; do
    pattern=${BASH_REMATCH[1]}
    rest=${rest:${#pattern}+1}
    [[ $pattern && $pattern != '&' ]] || continue
    # shellcheck disable=SC2053 # it is a pattern
    if [[ $__lineup_text == $pattern || ${__lineup_text%%$'\n'*} == $pattern ]]; then return 0; fi
  done
  return 1
}

# Puts the command in the history as typed, in place of any line that lineup typed.
function __lineup_add_to_history {
  if [[ $__lineup_private ]]; then
    __lineup_forget_line
  else
    builtin history -s -- "$__lineup_text"
  fi
}

# Takes the line that lineup typed out of the history, by replacing it with one that is ignored.
function __lineup_forget_line {
  if [[ -o history ]] && __lineup_assignable HISTIGNORE; then
    local HISTIGNORE='*'
    builtin history -s -- ignored
  fi
}

# Turns the command into a block for eval that is parsed whole first. Otherwise bash
# would run the lines that follow a syntax error or a Ctrl-C.
function __lineup_make_block {
  __lineup_text="{ $__lineup_text"$'\n}; __lineup_keep "$_"'
  if ! BASH_ENV='' "$BASH" -O extglob -n <<<"$__lineup_text"; then
    __lineup_mark invalid
    return 1
  fi
  # In bash 3.2, Ctrl-C ends a list of commands only if that is in a loop.
  if ((__lineup_version < 400)) || shopt -q compat32 2>/dev/null; then
    __lineup_text="for __lineup_once in 1; do $__lineup_text; done"
  fi
}

# Saves a block's $_, which eval is about to overwrite.
function __lineup_keep {
  local status=$?
  __lineup_last=$1
  return "$status"
}

# Variables

# Gives the variable named $1 the value $2 until the command has finished.
function __lineup_override {
  __lineup_assignable "$1" || return 0
  local before='unset'
  if [[ ${!1+set} ]]; then
    before='shell'
    if [[ $(declare -p "$1") =~ ^declare\ -[a-z]*x ]]; then before='exported'; fi
  fi
  __lineup_on_finish __lineup_restore "$1" "$2" "$before" "${!1-}"
  builtin printf -v "$1" %s "$2"
}

# Undoes __lineup_override, unless the command has set the variable itself.
function __lineup_restore {
  local name=$1 ours=$2 before=$3
  [[ ${!name-} == "$ours" ]] || return 0
  case $before in
  unset) unset "$name" ;;
  exported) export "$name=$4" ;;
  shell) export -n "$name=$4" ;;
  esac
}

# Exports each variable in the list $1 as cat. Those also in $2 stay so.
function __lineup_silence_pagers {
  local name IFS=' '
  for name in $1; do
    if [[ " $2 " != *" $name "* ]]; then __lineup_override "$name" cat; fi
    export "$name=cat" 2>/dev/null || :
  done
}

# Directories

# Sets __lineup_dir. It forks only if the directory has been renamed or removed.
function __lineup_locate {
  if [[ $__lineup_dir -ef . ]]; then return 0; fi
  local logical=${PWD-}
  __lineup_dir=''
  if [[ $logical -ef . ]]; then
    __lineup_cd -P . || return 0
    __lineup_dir=$PWD
    __lineup_cd -L "$logical" || :
  elif __lineup_dir=$(builtin cd -P . 2>/dev/null && [[ $PWD -ef . ]] && builtin printf %s. "$PWD"); then
    __lineup_dir=${__lineup_dir%.}
  fi
}

# Changes directory, and nothing else.
function __lineup_cd {
  local OLDPWD
  builtin cd "$@" >/dev/null 2>&1 || return
}

# Moves to the directory $1, which is escaped as in the payload.
function __lineup_enter {
  local dir
  builtin printf -v dir %b "$1"
  if [[ $dir -ef . ]]; then return 0; fi
  [[ -d $dir ]] && __lineup_cd -P "$dir" || return 1 # with cdspell, cd would guess
  __lineup_load_environment
}

# bash has no hook for a change of directory. These tools wait for the next prompt,
# which would be too late for the command.
function __lineup_load_environment {
  local hook
  for hook in _direnv_hook _mise_hook; do
    if declare -F "$hook" >/dev/null; then "$hook" || :; fi
  done
}

# Has the shell come back here before the user's prompt hooks can see that it was away.
# shellcheck disable=SC2178,SC2128
function __lineup_plan_return {
  __lineup_locate
  __lineup_on_finish __lineup_go_back "$PWD" "$__lineup_dir" "${OLDPWD-}" "${DIRSTACK[@]:1}"
  if __lineup_assignable PROMPT_COMMAND; then
    PROMPT_COMMAND=$__lineup_first_hook${PROMPT_COMMAND-}
    __lineup_on_finish __lineup_unmark PROMPT_COMMAND "$__lineup_first_hook"
  fi
}

# Runs before the user's prompt hooks, and hands $? on to them.
function __lineup_first {
  local status=$?
  __lineup_status=$status
  __lineup_finish
  return "$status"
}

# Takes the logical and physical directory, OLDPWD and the directory stack.
function __lineup_go_back {
  local i
  if [[ $1 -ef $2 ]]; then
    __lineup_cd -L "$1"
  elif [[ -d $2 ]]; then
    __lineup_cd -P "$2"
  fi
  if [[ $3 ]]; then
    OLDPWD=$3
  else
    unset OLDPWD
    export OLDPWD
  fi
  builtin dirs -c
  for ((i = $#; i > 3; i--)); do
    builtin pushd -n -- "${!i}" >/dev/null
  done
}

# Wraps cd and pushd for this command, and the function that either is an alias for.
function __lineup_watch_cd {
  local name target
  for name in cd pushd; do
    __lineup_wrap "$name"
    alias "$name" &>/dev/null || continue
    target=$(alias "$name")
    target=${target#*=\'}
    target=${target%%[\ \']*}
    if [[ $target != cd && $target != pushd ]] && declare -F -- "$target" >/dev/null; then __lineup_wrap "$target"; fi
  done
}

function __lineup_wrap {
  local name=$1 real="builtin $1" definition=''
  if declare -F "$name" >/dev/null; then
    definition=$(declare -f "$name")
    real=__lineup_real_$name
    eval "function $real ${definition#"$name"}"
  fi
  eval "function $name { $real \"\$@\" && :; __lineup_report_cd \$? \"\$@\"; }"
  __lineup_on_finish __lineup_unwrap "$name" "$definition"
}

# Puts the user's definition back, unless the command has made a new one.
function __lineup_unwrap {
  unset -f "__lineup_real_$1"
  [[ $(declare -f "$1") == *__lineup_report_cd* ]] || return 0
  if [[ $2 ]]; then eval "function $2"; else unset -f "$1"; fi
}

# Takes the status and arguments of a cd. One in a subshell, a function or a sourced
# file is not the command's own.
function __lineup_report_cd {
  local target
  if ((BASH_SUBSHELL == 0 && ${#FUNCNAME[@]} == 2)); then
    __lineup_encode target "${!#}"
    __lineup_mark "cd;$1;$target"
  fi
  return "$1"
}
