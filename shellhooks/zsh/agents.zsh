# Makes each of these names call __lineup_agent, by way of the user's own alias or
# function if there is one.
__lineup_adopt() {
  emulate -L zsh -o extendedglob -o noaliases
  local name match mbegin mend
  for name; do
    if (( ${+functions[$name]} )); then
      functions[$name]=${functions[$name]//(#b)command $name([[:space:]]|(#e))/__lineup_agent $name$match[1]}
    else
      functions[$name]="__lineup_agent $name \"\$@\""
    fi
    if (( ${+aliases[$name]} )); then __lineup_adopt_alias $name; fi
  done
}

# An alias needs changing only if it would pass the function by.
__lineup_adopt_alias() {
  local name=$1 text=$aliases[$1]
  local assignments='([[:IDENT:]]##=[^ ]# ##)#'
  if [[ $text == (#b)(|*' ')'command '($name(|' '*)) ]]; then
    aliases[$name]="$match[1]__lineup_agent $match[2]"
  elif [[ $text == (#b)'env '($~assignments)($name(|' '*)) || $text == (#b)($~assignments)(([/\~\$]|'npx '|'bunx ')*) ]]; then
    aliases[$name]="$match[1]__lineup_agent $match[3]"
  fi
}
