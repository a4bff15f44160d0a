# shellcheck shell=bash disable=SC2016,SC2154
# lineup's hooks for bash 3.2 and later.

@MARKS@

__lineup_state=new  # then idle, running (a command of lineup's), or finished (but not yet reported)
__lineup_token=''   # of the last command that was received
__lineup_prompted=0 # 1 once a prompt has been drawn since then
__lineup_done=''    # the token of the last command that has ended
__lineup_status=''  # its status, for when the prompt cannot report it
__lineup_draft=''
__lineup_point=0
__lineup_recovered_early=''
__lineup_bound=''
__lineup_end_bound=''
__lineup_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))

# What goes into the user's variables expands to nothing in any other shell, so they
# are safe to export.
__lineup_last_hook='${__lineup_nonce+__lineup_prompt}'
__lineup_ps0='${__lineup_nonce:+\033]7373;$__lineup_nonce;start\a}'
__lineup_ps1='${__lineup_nonce:+\[\033]7373;$__lineup_nonce;ready;$__lineup_done;$?;$__lineup_trigger;$((__lineup_prompted=1))\a\]}'
__lineup_ps2='${__lineup_nonce:+\[\033]7373;$__lineup_nonce;more\a\]}'

@COMMAND@

function __lineup_assignable {
  local "$1" 2>/dev/null
}

function __lineup_hooked {
  [[ ${PROMPT_COMMAND[*]-} == *"$__lineup_last_hook"* ]]
}

# The readline widget behind the trigger key, which then accepts the line.
function __lineup_load {
  __lineup_draft=$READLINE_LINE
  __lineup_point=$READLINE_POINT
  READLINE_LINE=''
  __lineup_receive || return 0
  if [[ $__lineup_text == *$'\n'* ]]; then
    __lineup_add_to_history
    __lineup_make_block || return 0
    __lineup_override HISTIGNORE '*' # keeps the eval out of the history
    local quote="'\\''"
    __lineup_text="eval '${__lineup_text//\'/$quote}'"
  fi
  READLINE_LINE=$__lineup_text
}

# The trigger's last widget, which readline gets to when it next reads a key. It
# ends a command after which our prompt hook did not run, unless the reader is
# the command's own `read -e`. It puts the user's draft back, and repeats the ready
# mark: after an open quote in eval, bash 5.2.15 shows a stale prompt.
function __lineup_recover {
  local status=$?
  if [[ $__lineup_state != idle ]]; then
    if ((__lineup_prompted)) || ! __lineup_hooked; then __lineup_prompt; fi
  fi
  if [[ $__lineup_state != idle ]]; then
    __lineup_recovered_early=yes
    return 0
  fi
  __lineup_recovered_early=''
  unset __lineup_last
  if [[ $__lineup_draft ]]; then
    READLINE_LINE=$__lineup_draft
    READLINE_POINT=$__lineup_point
    __lineup_draft=''
  fi
  __lineup_mark "ready;$__lineup_done;$status;$__lineup_trigger"
}

# The start of the line that lineup types where it has no widget. It is given $? and $_.
function __lineup_typed {
  if __lineup_receive; then
    builtin printf '%s\n' "$__lineup_text"
    __lineup_add_to_history
    if __lineup_make_block; then
      __lineup_mark start
      return "$1"
    fi
  else
    __lineup_forget_line
  fi
  __lineup_last=$2
  __lineup_text="__lineup_return $1"
  return "$1"
}

function __lineup_return {
  return "$1"
}

# The end of the line that lineup types: the command may have dropped our hook.
function __lineup_after {
  local status=$?
  __lineup_status=$status
  __lineup_install
  if ! __lineup_hooked; then __lineup_prompt; fi
  return "$status"
}

# Runs before each prompt, after the user's own hooks.
function __lineup_prompt {
  # shellcheck disable=SC2319 # it is the user's command that is meant
  local status=$? dir
  case $__lineup_state in
  new) __lineup_greet ;;
  running | finished) __lineup_end "$status" ;;
  esac
  # The last widget has run too early, or an interrupt has thrown it away.
  if [[ $__lineup_draft && ($__lineup_recovered_early || $status == 130) ]]; then __lineup_mark recover; fi
  __lineup_install
  __lineup_locate
  __lineup_encode dir "$__lineup_dir"
  __lineup_mark "dir;$dir"
  __lineup_mark_prompts
}

function __lineup_greet {
  __lineup_state=idle
  unset LINEUP_STARTUP
  if ! @WRAPPED@; then __lineup_stay_logged_in; fi
  __lineup_adopt @NAMES@
  __lineup_mark 'hello;bash'
  if @REPORT@; then __lineup_agent env; fi
}

# A shell that waits for an agent's turn is not abandoned, so it must not time out.
function __lineup_stay_logged_in {
  if __lineup_assignable TMOUT; then unset TMOUT; fi
}

# Reports the command's end, and discards the keys that it left unread. It is given
# $?, which before bash 5.1 is the command's only if no other hook has run.
function __lineup_end {
  local unread=''
  __lineup_finish
  if ((__lineup_version >= 501)) || [[ ${PROMPT_COMMAND-} == $'\n'"$__lineup_last_hook" ]]; then
    __lineup_status=${__lineup_status:-$1}
  fi
  __lineup_state=idle
  __lineup_done=$__lineup_token
  {
    builtin printf '\033]7373;%s;end;%s;' "$__lineup_nonce" "$__lineup_token"
    builtin jobs -sp
    builtin printf '\a'
  } >/dev/tty 2>/dev/null # with set -x, the trace would be part of the mark
  builtin read -r -s -t 2 -d $'\036' unread </dev/tty || :
  __lineup_mark "drained;${unread:+unread}"
}

# Puts the marks at the start of the prompts, and chooses the trigger.
function __lineup_mark_prompts {
  __lineup_trigger=line
  if [[ -o emacs || -o vi ]]; then __lineup_bind_end; fi
  if ! shopt -q promptvars || [[ ! -t 2 ]] || ! __lineup_assignable PS1; then
    # The prompts are not expanded, not seen, or not ours to change.
    __lineup_unmark PS0 "$__lineup_ps0"
    __lineup_unmark PS1 "$__lineup_ps1"
    __lineup_unmark PS2 "$__lineup_ps2"
    __lineup_mark "ready;$__lineup_done;$__lineup_status;line"
    return 0
  fi
  if [[ -o emacs || -o vi ]] && ((__lineup_version >= 404)) && __lineup_assignable PS0; then
    __lineup_trigger=key
    __lineup_bind
  fi
  if ! __lineup_hooked; then __lineup_trigger+=';unhooked'; fi
  __lineup_prefix PS0 "$__lineup_ps0"
  __lineup_prefix PS1 "$__lineup_ps1"
  __lineup_prefix PS2 "$__lineup_ps2"
}

# Makes the variable named $1 start with $2, and hold it only once.
function __lineup_prefix {
  local text=${!1-}
  if [[ $text != "$2"* ]] && __lineup_assignable "$1"; then
    builtin printf -v "$1" %s "$2${text//"$2"/}"
  fi
}

# Takes $2 out of the variable named $1.
function __lineup_unmark {
  local text=${!1-}
  if [[ $text == *"$2"* ]] && __lineup_assignable "$1"; then
    eval "$1"'=${text//"$2"/}'
  fi
}

# A widget leaves $_ at its own last argument, so each is given the value to keep.
function __lineup_bind {
  local keymap
  [[ -z $__lineup_bound ]] || return 0
  for keymap in emacs vi-insert vi-command; do
    bind -m "$keymap" -x '"\e[24;7~": __lineup_load "$_"'
    bind -m "$keymap" '"\e[24;6~": accept-line'
    bind -m "$keymap" -x '"\e[24;5~": __lineup_recover "${__lineup_last-$_}"'
    bind -m "$keymap" '"\e[24;8~": "\e[24;7~\e[24;6~\e[24;5~"'
  done
  __lineup_bound=yes
}

# The line that lineup types starts with this key, so that all of a draft is set aside
# wherever the cursor is.
function __lineup_bind_end {
  [[ -z $__lineup_end_bound ]] || return 0
  bind -m emacs '"\e[24;4~": end-of-line'
  bind -m vi-insert '"\e[24;4~": end-of-line'
  bind -m vi-command '"\e[24;4~": vi-append-eol'
  __lineup_end_bound=yes
}

# Keeps our hook last, after any that rewrites the prompt. Since bash 5.1 it has
# an array element of its own, which survives an rc file that is sourced again.
# shellcheck disable=SC2128,SC2178,SC2179
function __lineup_install {
  export -n __lineup_nonce __lineup_token __lineup_text # in case of allexport
  local hook=$__lineup_last_hook
  if ((__lineup_version >= 501)); then
    if [[ ${PROMPT_COMMAND[*]-} != *" $hook" ]] && __lineup_assignable PROMPT_COMMAND; then
      PROMPT_COMMAND=("${PROMPT_COMMAND[@]/#"$hook"/:}")
      PROMPT_COMMAND=("${PROMPT_COMMAND-}" "${PROMPT_COMMAND[@]:1}" "$hook")
    fi
  elif [[ ${PROMPT_COMMAND-} != *$'\n'"$hook" ]] && __lineup_assignable PROMPT_COMMAND; then
    local others=${PROMPT_COMMAND-}
    PROMPT_COMMAND=${others//"$hook"/:}$'\n'$hook
  fi
}

@AGENTS@

@CALL@

__lineup_install
# Where PROMPT_COMMAND is read-only, the prompt's marks and the last widget do its work.
if ! __lineup_hooked; then __lineup_prompt; fi
