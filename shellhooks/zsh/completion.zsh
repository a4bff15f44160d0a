_lineup() {
  local line
  local -a described
  for line in ${(f)"$(command lineup complete-described "${(@)words[2,CURRENT]}" 2>/dev/null)"}; do
    described+=("${line/$'\t'/:}")
  done
  _describe -t lineup 'lineup argument' described || _files
}
if (( ${+functions[compdef]} )); then compdef _lineup lineup; fi
