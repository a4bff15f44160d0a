# shellcheck shell=bash
# Makes each of these names call __lineup_agent, by way of the user's own alias or
# function if there is one.
function __lineup_adopt {
  local name
  for name; do
    __lineup_adopt_function "$name"
    if alias "$name" &>/dev/null; then __lineup_adopt_alias "$name"; fi
  done
}

function __lineup_adopt_function {
  local name=$1 text
  if declare -F "$name" >/dev/null; then
    text=$(declare -f "$name")
    text=${text//"command $name "/__lineup_agent $name }
    text=${text//"command $name;"/__lineup_agent $name;}
    text=${text//"command $name"$'\n'/__lineup_agent $name$'\n'}
    eval "function $text"
  else
    eval "function $name { __lineup_agent $name \"\$@\"; }"
  fi
}

# An alias needs changing only if it would pass the function by.
function __lineup_adopt_alias {
  local name=$1 text
  text=$(alias "$name")
  eval "text=${text#*=}"
  local through_command="^(.* )?command ($name( .*)?)\$"
  local through_env="^env (([A-Za-z_0-9]+=[^ ]* +)*)($name( .*)?)\$"
  local by_path='^(([A-Za-z_0-9]+=[^ ]* +)*)(([/~$]|npx |bunx ).*)$'
  if [[ $text =~ $through_command ]]; then
    text="${BASH_REMATCH[1]}__lineup_agent ${BASH_REMATCH[2]}"
  elif [[ $text =~ $through_env || $text =~ $by_path ]]; then
    text="${BASH_REMATCH[1]}__lineup_agent ${BASH_REMATCH[3]}"
  fi
  # shellcheck disable=SC2139 # it is meant to expand now
  alias "$name=$text"
}
