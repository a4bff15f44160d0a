# Prints the marks that marks.go describes.

typeset -g __lineup_nonce=@NONCE@

__lineup_mark() {
  builtin printf '\033]7373;%s;%s\a' "$__lineup_nonce" "$1" >/dev/tty
}

# Prints the mark $1, with the other arguments percent-encoded.
__lineup_mark_text() {
  emulate -L zsh -o extendedglob -o nomultibyte
  local mark=$1 text MATCH MBEGIN MEND
  for text in "${@:2}"; do
    mark+=";${text//(#m)[%;[:cntrl:]]/%${(l:2::0:)$(( [##16] #MATCH ))}}"
  done
  __lineup_mark $mark
}
