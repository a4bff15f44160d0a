# Makes each of these names call __lineup_agent, by way of the user's own alias or
# function if there is one.
__lineup_adopt() {
  emulate -L zsh -o extendedglob -o noaliases
  local name
  for name; do
    if (( ${+functions[$name]} )); then
      functions[$name]=${functions[$name]//(#b)command $name([[:space:]]|(#e))/__lineup_agent $name$match[1]}
    else
      functions[$name]="__lineup_agent $name \"\$@\""
    fi
    if [[ ${aliases[$name]-} == ([/\~\$]|(npx|bunx)' ')* ]]; then aliases[$name]="__lineup_agent $aliases[$name]"; fi
  done
}
