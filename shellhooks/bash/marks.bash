# shellcheck shell=bash
# Prints the marks that marks.go describes.

__lineup_nonce=@NONCE@

function __lineup_mark {
  builtin printf '\033]7373;%s;%s\a' "$__lineup_nonce" "$1" >/dev/tty
}

# Sets the variable named $1 to the text $2, percent-encoded.
function __lineup_encode {
  local LC_ALL=C rest=$2 encoded='' plain code
  while [[ $rest == *[%\;[:cntrl:]]* ]]; do
    plain=${rest%%[%\;[:cntrl:]]*}
    builtin printf -v code %%%02X "'${rest:${#plain}:1}"
    encoded+=$plain$code
    rest=${rest:${#plain}+1}
  done
  encoded+=$rest
  eval "$1=\$encoded"
}
