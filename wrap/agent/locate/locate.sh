# shellcheck shell=sh
# Prints the physical directory in which an agent works, or exits with 1 if that
# cannot be determined. On Linux, the usual cases start no other program.
#
# The inputs are variables. Lists have one item on each line.
#   leader       the process that leads the agent's terminal session
#   names        patterns for the name of the agent's process; empty for an unknown program
#   records      the format of its session files, if it has any
#   dir_flag     the directory given on its command line
#   elsewhere    set if its command line has it choose a directory by itself
#   minutes      how long it has been running
#   shown        the ways to read the path in its footer
#   shown_start  the text before the ellipsis, if that path was shortened
#   shown_end    the text after it
#   use_records  empty if only the footer may decide
#   unmoved      set if the user has done nothing that moves an agent
: "${leader:?}" "${names=}" "${records=}" "${dir_flag=}" "${elsewhere=}" "${minutes:=1}"
: "${shown=}" "${shown_start=}" "${shown_end=}" "${use_records=}" "${unmoved=}"

newline='
'
IFS=$newline
unset CDPATH
export LC_ALL=C
proc=${LINEUP_TEST_PROC:-/proc}

# enter DIR changes to a directory, and leaves its physical path in PWD.
enter() {
  case $1 in
    \~ | \~/*) cd -P -- "$HOME${1#?}" || return ;;
    /*) cd -P -- "$1" || return ;;
    *) return 1 ;;
  esac
}

# answer DIR prints a directory and exits, unless it does not exist.
answer() {
  enter "$1" || return
  case $PWD in *"$newline"*) exit 1 ;; esac
  printf '%s\n' "$PWD"
  exit 0
}

# Processes. Each get_ function takes a process ID, and sets the variable that it is named for.

if [ -r "$proc/$leader/task/$leader/children" ]; then
  get_name() { read -r name <"$proc/$1/comm"; }

  # If the directory has been deleted, bash enters the link and keeps the link's name.
  get_cwd() { enter "$proc/$1/cwd" && [ "$PWD" != "$proc/$1/cwd" ] && cwd=$PWD; }

  get_children() {
    children=
    for list in "$proc/$1"/task/*/children; do
      IFS= read -r pids <"$list"
      IFS=' '
      for pid in $pids; do children=$children$pid$newline; done
      IFS=$newline
    done
  }

  reads_terminal() {
    # shellcheck disable=SC3013 # every sh on Linux has -ef
    [ "$proc/$1/fd/0" -ef "$proc/$leader/fd/0" ] || [ "$proc/$1/fd/0" -ef /dev/tty ]
  }
else
  # macOS and the BSDs. Each line of processes is "PID PARENT NAME", for the processes
  # on the leader's terminal. Each line of files is "PID 0 PATH" or "PID cwd PATH".
  processes=$(ps -A -o tty= -o pid= -o ppid= -o comm= | awk -v leader="$leader" '
    { tty[NR] = $1; ids[NR] = $2 " " $3 }
    $2 == leader { terminal = $1 }
    { sub(/^ *[^ ]+ +[^ ]+ +[^ ]+ +-?/, ""); sub(/.*\//, ""); name[NR] = $0 }
    END { for (i = 1; i <= NR; i++) if (tty[i] == terminal) print ids[i], name[i] }')
  pids=
  for process in $processes; do pids=$pids${pids:+,}${process%% *}; done
  [ -n "$pids" ] || exit 1
  # lsof writes a byte that is not ASCII as \xNN.
  files=$(PATH=$PATH:/usr/sbin lsof -w -n -P -a -p "$pids" -d cwd,0 -F pfn | awk '
    BEGIN { for (i = 128; i < 256; i++) byte[sprintf("%02x", i)] = sprintf("%c", i) }
    /^p/ { pid = substr($0, 2) }
    /^f/ { fd = substr($0, 2) }
    /^n/ {
      while (match($0, /\\x[89a-f][0-9a-f]/))
        $0 = substr($0, 1, RSTART - 1) byte[substr($0, RSTART + 2, 2)] substr($0, RSTART + 4)
      print pid, fd, substr($0, 2)
    }')

  # get_rest PREFIX LINES finds the line that starts with PREFIX.
  get_rest() {
    rest=$newline$2
    case $rest in *"$newline$1"*) ;; *) return 1 ;; esac
    rest=${rest#*"$newline$1"}
    rest=${rest%%"$newline"*}
  }

  get_name() { get_rest "$1 " "$processes" && name=${rest#* }; }

  get_cwd() { get_rest "$1 cwd " "$files" && cwd=$rest; }

  get_children() {
    children=
    for process in $processes; do
      case ${process#* } in "$1 "*) children=$children${process%% *}$newline ;; esac
    done
  }

  reads_terminal() {
    get_rest "$leader 0 " "$files" && terminal=$rest &&
      get_rest "$1 0 " "$files" && { [ "$rest" = "$terminal" ] || [ "$rest" = /dev/tty ]; }
  }
fi

is_agent() {
  set -f
  # shellcheck disable=SC2086 # one pattern on each line
  set -- $names
  set +f
  for pattern; do
    # shellcheck disable=SC2254 # it is a pattern
    case $name in $pattern) return 0 ;; esac
  done
  return 1
}

# is_wrapper PID succeeds for a shell, a shell script or a package runner.
is_wrapper() {
  case $name in sh | ash | dash | bash | ksh | zsh | fish | env | time | npm* | npx | bunx | uv | uvx) return 0 ;; esac
  # On Linux, a script's process is named for the script.
  for shell in /bin/sh /bin/bash /bin/zsh; do
    # shellcheck disable=SC3013 # every sh on Linux has -ef
    [ "$proc/$1/exe" -ef "$shell" ] && return 0
  done
  return 1
}

# find_agent PID sets agent to the innermost process that is the agent. Launchers pass
# the terminal on as standard input. Tools, MCP servers and subagents do not get it.
find_agent() {
  get_name "$1" || return
  if [ -z "$names" ]; then
    agent=$1
    is_wrapper "$1" || return
  elif is_agent; then
    agent=$1
  fi
  get_children "$1"
  for child in $children; do
    if reads_terminal "$child"; then find_agent "$child"; fi
  done
}

# Session files. Each function sets candidates, which starts as the process's directory,
# or the one on its command line.

# get_value KEY FILE reads the first JSON string with this key. A string that has an
# escape in it comes out wrong, and then names no directory.
get_value() {
  while read -r line || [ -n "$line" ]; do
    case $line in *"\"$1\":"*)
      value=${line#*"\"$1\":"}
      value=${value#*\"}
      value=${value%%\"*}
      return 0
      ;;
    esac
  done <"$2"
  return 1
}

# contains TEXT FILE looks in the first line of a file.
contains() {
  line=
  read -r line <"$2"
  case $line in *"$1"*) return 0 ;; esac
  return 1
}

# From its list of agents, Claude Code shows a session that runs in another process.
# No file says which, so every background session is a candidate.
claude_records() {
  home=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
  attached=
  contains '"parkedJobId":' "$home/sessions/$agent.json" && attached=yes
  for file in "$home"/daemon/attach-journal/*.json; do
    contains "\"pid\":$agent," "$file" && attached=yes
  done
  [ -n "$attached" ] || return
  candidates=
  for file in "$home"/sessions/*.json; do
    pid=${file##*/}
    if contains '"kind":"bg"' "$file" && ! contains '"spare":true' "$file" && kill -0 "${pid%.json}"; then
      get_value cwd "$file" && candidates=$candidates$value$newline
    fi
  done
}

# Only its log names the worktree that Cline has made.
cline_records() {
  [ -n "$elsewhere" ] || return
  log=${CLINE_DATA_DIR:-${CLINE_DIR:-$HOME/.cline}/data}/logs/cline.log
  candidates=$(sed -n '/"pid":'"$agent"',.*"CLI run started"/s/.*"cwd":"\([^"]*\)".*/\1/p' "$log" | tail -n 1)
}

# Any session that Codex has written since the start may be this one, unless it is a
# subagent's. Where it started stays a candidate, so another's can only cause doubt.
codex_records() {
  enter "$candidates" || exit 1
  fits_footer "$PWD" || exit 1
  candidates=$PWD
  [ -z "$unmoved" ] || return
  # shellcheck disable=SC2016 # awk's
  candidates=$candidates$newline$(find "${CODEX_HOME:-$HOME/.codex}/sessions" -name 'rollout-*.jsonl' -mmin "-$minutes" -exec awk '
    FNR == 1 && /"thread_spawn":/ { nextfile }
    /"type":"(session_meta|turn_context)"/ && match($0, /"cwd":"[^"]*"/) {
      last[FILENAME] = substr($0, RSTART + 7, RLENGTH - 8)
    }
    END { for (file in last) print last[file] }' {} +)
}

# add_workspace FILE adds the directory of a session of Copilot CLI's, if it fits the footer.
add_workspace() {
  while read -r line; do
    case $line in
      "cwd: '"*) value=$(printf '%s\n' "$line" | sed "s/^cwd: '//; s/'\$//; s/''/'/g") ;;
      "cwd: "*) value=${line#cwd: } ;;
      *) continue ;;
    esac
    fits_footer "$value" && candidates=$candidates$value$newline
    return
  done <"$1"
}

# Copilot CLI marks the sessions that a process has started. One that it has just
# resumed has no mark, and can only be recognised by the footer.
copilot_records() {
  sessions=${COPILOT_HOME:-$HOME/.copilot}/session-state
  candidates=
  for mark in "$sessions"/*/"inuse.$agent".*; do add_workspace "${mark%/*}/workspace.yaml"; done
  if [ -z "$candidates" ] && [ -n "$shown_end" ]; then
    for file in "$sessions"/*/workspace.yaml; do add_workspace "$file"; done
  fi
}

# Kimi Code marks the session that a process has open. It has none before its first prompt.
kimi_records() {
  [ -z "$unmoved" ] || return
  marks=$(find "${KIMI_CODE_HOME:-$HOME/.kimi-code}"/sessions/*/*/presence -name "$agent-*" -mmin "-$minutes")
  [ -n "$marks$elsewhere" ] || return
  candidates=
  for mark in $marks; do
    get_value cwd "${mark%/presence/*}/state.json" || exit 1
    candidates=$candidates$value$newline
  done
}

# Qwen Code notes the worktree that a session has entered. The note stays if the session
# leaves the worktree and keeps it, so the transcript has the last word.
qwen_records() {
  home=${QWEN_HOME:-$HOME/.qwen}
  get_value sessionId "$home/sessions/$agent.json" || return
  for file in "${QWEN_RUNTIME_DIR:-$home}"/projects/*/chats/"$value.worktree.json"; do
    get_value worktreePath "$file" || continue
    case $cwd/ in "$value"/*) continue ;; esac
    last_call=$(grep -oE '"name":"(enter|exit)_worktree"' "${file%.worktree.json}.jsonl" | tail -n 1)
    case $last_call in
      *enter*) candidates=$value ;;
      *exit*) ;;
      *) exit 1 ;;
    esac
  done
}

# fits_footer DIR succeeds if a directory fits what the footer shows of a shortened path.
fits_footer() {
  case $shown_start in
    \~*) start=$HOME${shown_start#?} ;;
    *) start=$shown_start ;;
  esac
  case $1 in "$start"*"$shown_end") return 0 ;; esac
  return 1
}

# Files come and go while they are read, and a missing one is no error here.
exec 2>/dev/null

agent=
find_agent "$leader"
[ -n "$agent" ] || exit 1

set -f
for path in $shown; do answer "$path"; done
set +f
# A footer that names no existing directory rules out every other answer. If the agent
# has not moved, it is only garbled, as OpenCode's is when the path needs many rows.
[ -z "$shown" ] || [ -n "$shown_start$shown_end$unmoved" ] || exit 1
[ -n "$use_records" ] || exit 1

cwd=
get_cwd "$agent"
case $dir_flag in
  '') candidates=$cwd ;;
  /*) candidates=$dir_flag ;;
  *) candidates=${cwd:+$cwd/$dir_flag} ;;
esac
[ -z "$records" ] || "${records}_records"

# There is an answer if all the candidates that fit the footer are one directory.
found=
set -f
for candidate in $candidates; do
  fits_footer "$candidate" || continue
  enter "$candidate" || exit 1
  [ -z "$found" ] || [ "$found" = "$PWD" ] || exit 1
  found=$PWD
done
answer "$found" || exit 1
