# shellcheck shell=bash
# Makes each of these names call __lineup_agent, by way of the user's own alias or
# function if there is one.
function __lineup_adopt {
  local name text
  for name; do
    if declare -F "$name" >/dev/null; then
      text=$(declare -f "$name")
      text=${text//"command $name "/__lineup_agent $name }
      eval "function ${text//"command $name"$'\n'/__lineup_agent $name$'\n'}"
    else
      eval "function $name { __lineup_agent $name \"\$@\"; }"
    fi
    alias "$name" &>/dev/null || continue
    text=$(alias "$name")
    case ${text#*=\'} in
    [/~$]* | 'npx '* | 'bunx '*) eval "${text%%=*}='__lineup_agent ${text#*=\'}" ;;
    esac
  done
}
