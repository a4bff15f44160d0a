# shellcheck shell=sh
# A hook for the agent whose process is $1. It copies its input to that process's terminal,
# in the form that package reply reads, and then reports the task $2, if any, as done. An agent
# that runs as a tool of another inherits the hook, but has no terminal.
exec 2>/dev/null
terminal=/proc/$1/fd/0
[ -d "/proc/$1/fd" ] || terminal=/dev/$(ps -o tty= -p "$1" | tr -d ' ')
[ -c "$terminal" ] && [ -w "$terminal" ] || terminal=/dev/null
base64 | awk '
  function send(part) { printf "\033]777;lineup;%s\007", part; fflush() }
  BEGIN { send("<") }
  { for (i = 1; i <= length($0); i += 900) send(substr($0, i, 900)) }
  END { send(">") }' >>"$terminal"
[ -z "${2-}" ] || printf '\033]7501;state=done:id=%s\007' "$2" >>"$terminal"
exit 0
