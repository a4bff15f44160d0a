_lineup() {
  compadd -- ${(f)"$(command lineup complete "${(@)words[2,CURRENT]}" 2>/dev/null)"} || _files
}
if (( ${+functions[compdef]} )); then compdef _lineup lineup; fi
