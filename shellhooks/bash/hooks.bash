# shellcheck shell=bash
# lineup's hooks for bash 3.2 and later. The marks are described in marks.go.

__lineup_nonce=@NONCE@ __lineup_token='' __lineup_text='' __lineup_undo='' __lineup_running='' __lineup_done=''
__lineup_draft='' __lineup_point=0 __lineup_owed='' __lineup_greeted=''

function __lineup_mark {
  builtin printf '\033]7373;%s;%s\a' "$__lineup_nonce" "$1" >/dev/tty
}

# Reads a token and a command from lineup. Fails if lineup has changed its mind.
function __lineup_receive {
  local line escaped=''
  __lineup_mark ack
  while IFS= builtin read -r -s line </dev/tty; do
    case $line in
    *=*) break ;;
    *+*) escaped+=${line#*+} ;;
    esac
  done
  __lineup_token=${line#*=}
  [[ $line == *=?* ]] || return 1
  builtin printf -v __lineup_text %b "$escaped"
  __lineup_running=1 __lineup_prompted=0
  __lineup_mark loaded
  # A ! in the command is text, not a reference to history.
  if [[ -o histexpand ]]; then set +H && __lineup_undo+='set -H;'; fi
}

# Puts the command in history as typed, and turns it into a block for eval that
# is parsed whole first. Otherwise bash would run the lines that follow a syntax
# error or a Ctrl-C.
function __lineup_as_block {
  if [[ -o history ]]; then builtin history -s -- "$__lineup_text"; fi
  __lineup_text="{ $__lineup_text"$'\n}'
  if ! BASH_ENV='' "$BASH" -O extglob -n <<<"$__lineup_text"; then
    __lineup_text=''
    __lineup_mark invalid
  fi
}

# The readline widget behind the trigger key, which then accepts the line.
function __lineup_load {
  __lineup_draft=$READLINE_LINE __lineup_point=$READLINE_POINT READLINE_LINE=''
  __lineup_receive || return 0
  if [[ $__lineup_text == *$'\n'* ]]; then
    __lineup_as_block
    __lineup_undo+="HISTIGNORE=${HISTIGNORE+${HISTIGNORE@Q}};" HISTIGNORE='*'
    local quote="'\\''"
    __lineup_text=${__lineup_text:+"eval '${__lineup_text//\'/$quote}'"}
  fi
  # shellcheck disable=SC2034 # readline reads it
  READLINE_LINE=$__lineup_text
}

# The trigger's last widget, which readline gets to when it next reads a key. It
# ends a command after which our prompt hook did not run, unless the reader is
# the command's own `read -e`. It puts the user's draft back, and repeats the ready
# mark: after an open quote in eval, bash 5.2.15 shows a stale prompt.
function __lineup_recover {
  local status=$?
  if [[ $__lineup_running && ($__lineup_prompted == 1 || ${PROMPT_COMMAND[*]-} != *__lineup_prompt*) ]]; then
    __lineup_prompt
  fi
  __lineup_owed=$__lineup_running
  [[ -z $__lineup_running ]] || return 0
  if [[ $__lineup_draft ]]; then READLINE_LINE=$__lineup_draft READLINE_POINT=$__lineup_point __lineup_draft=''; fi
  __lineup_mark "ready;$__lineup_done;$status;key"
}

# The start of the line that lineup types where it has no widget.
function __lineup_typed {
  __lineup_text=''
  if __lineup_receive; then
    builtin printf '%s\n' "$__lineup_text"
    __lineup_as_block
    __lineup_mark start
  fi
  return "$1"
}

# Reports the command's end, and discards the keys that it left unread.
function __lineup_end {
  local unread=''
  __lineup_running='' __lineup_done=$__lineup_token
  {
    builtin printf '\033]7373;%s;end;%s;' "$__lineup_nonce" "$__lineup_token"
    builtin jobs -sp
    builtin printf '\a'
  } >/dev/tty
  eval "$__lineup_undo"
  __lineup_undo=''
  builtin read -r -s -t 2 -d $'\036' unread </dev/tty || :
  __lineup_mark "drained;${unread:+unread}"
}

function __lineup_prompt {
  # shellcheck disable=SC2319 # it is the user's command that is meant
  local status=$? trigger=line
  if [[ $__lineup_running ]]; then __lineup_end; fi
  if [[ -z $__lineup_greeted ]]; then
    __lineup_greeted=1
    __lineup_adopt @NAMES@
    __lineup_mark 'hello;bash'
    if @REPORT@; then __lineup_agent env; fi
  fi
  # The last widget has run too early, or an interrupt has thrown it away.
  if [[ ($__lineup_owed || $status == 130) && $__lineup_draft ]]; then __lineup_mark recover; fi
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) && [[ -o emacs || -o vi ]]; then
    trigger=key
    __lineup_bind
  fi
  # The marks name the nonce and do not hold it, so an exported prompt is safe.
  # shellcheck disable=SC2016
  local open='\033]7373;${__lineup_nonce-};' ready='ready;${__lineup_done-};$?;${__lineup_trigger-};$((__lineup_prompted=1))'
  __lineup_prefix PS0 "${open}start\\a"
  __lineup_prefix PS1 "\\[$open$ready\\a\\]"
  __lineup_prefix PS2 "\\[${open}more\\a\\]"
  __lineup_trigger=$trigger
  __lineup_mark "dir;${PWD//[[:cntrl:]]/}"
  # Without these, the prompt is not expanded or not seen.
  if ! shopt -q promptvars || [[ ! -t 2 ]]; then __lineup_mark "ready;$__lineup_done;;line"; fi
  __lineup_install
  return "$status"
}

function __lineup_prefix {
  local prompt=${!1-}
  [[ $prompt == "$2"* ]] || builtin printf -v "$1" %s "$2${prompt//"$2"/}"
}

function __lineup_bind {
  [[ -z ${__lineup_bound-} ]] || return 0
  local keymap
  for keymap in emacs vi-insert vi-command; do
    bind -m "$keymap" -x '"\e[24;7~": __lineup_load'
    bind -m "$keymap" '"\e[24;6~": accept-line'
    bind -m "$keymap" -x '"\e[24;5~": __lineup_recover'
    bind -m "$keymap" '"\e[24;8~": "\e[24;7~\e[24;6~\e[24;5~"'
  done
  __lineup_bound=1
}

# Keeps our hook last, after any that rewrites the prompt. Since bash 5.1 it has
# an array element of its own, which survives an rc file that is sourced again.
# shellcheck disable=SC2128,SC2178,SC2179
function __lineup_install {
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    if [[ ${PROMPT_COMMAND[*]-} != *' __lineup_prompt' ]]; then
      PROMPT_COMMAND=("${PROMPT_COMMAND[@]/#__lineup_prompt/:}")
      PROMPT_COMMAND=("${PROMPT_COMMAND-}" "${PROMPT_COMMAND[@]:1}" __lineup_prompt)
    fi
  elif [[ ${PROMPT_COMMAND-} != *$'\n__lineup_prompt' ]]; then
    local others=${PROMPT_COMMAND-}
    PROMPT_COMMAND=${others//$'\n__lineup_prompt'/$'\n:'}$'\n__lineup_prompt'
  fi
  # An rc file may have turned on allexport.
  export -n __lineup_nonce __lineup_token __lineup_text
}

# The end of the line that lineup types: the command may have dropped our hook.
function __lineup_after {
  local status=$?
  __lineup_install
  return "$status"
}

@AGENTS@

# Prints what lineup needs to start an agent, and to tell whether that is all of the
# command line. The history has the line, unless it was told to ignore it.
function __lineup_call {
  local line definition
  line=$(HISTTIMEFORMAT='' builtin history 1)
  line=${line#*[0-9][ *] }
  definition=$(alias -- "${line%% *}" 2>/dev/null) && eval "definition=${definition#*=}"
  builtin printf '%s\0' "$line" guessed "$definition" "${FUNCNAME[*]:2}" "$(declare -f -- "${FUNCNAME[2]-}")" "$PWD" $# "$@"
  command env -0
}

# Reads lineup's answer, and hands back whatever the user had typed ahead of it.
function __lineup_await {
  local line='' all=''
  until [[ $line == *$'\036'* ]]; do
    IFS= builtin read -r -s line </dev/tty || [[ -t 0 ]] || return
    all+=$line$'\n'
  done
  __lineup_answer=${line##*$'\036'}
  __lineup_mark "answered;$(builtin printf %s "$all" | command base64)"
}

# Asks lineup to start an agent, and waits for as long as lineup says.
function __lineup_agent {
  local __lineup_path __lineup_answer=wait
  if [[ -t 0 && -t 1 && $BASH_SUBSHELL == 0 ]] && __lineup_path=$(type -P -- "$1"); then
    __lineup_call "$__lineup_path" "${@:2}" | command base64 | command fold -w 1000 |
      while IFS= builtin read -r part || [[ $part ]]; do __lineup_mark "part;$part"; done
    __lineup_mark launch
    while [[ $__lineup_answer == wait ]]; do __lineup_await || return; done
    if [[ $__lineup_answer ]]; then return "$__lineup_answer"; fi
  fi
  command "$@"
}

__lineup_install
