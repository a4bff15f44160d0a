# Read as .zshenv from a temporary ZDOTDIR, which it then gives back.

command rm -rf -- $ZDOTDIR
if (( ${+LINEUP_ZDOTDIR} )); then
  ZDOTDIR=$LINEUP_ZDOTDIR
  unset LINEUP_ZDOTDIR
else
  unset ZDOTDIR
fi

# Before the user's files, whose aliases and options then cannot reach in.
@HOOKS@

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source ${ZDOTDIR-$HOME}/.zshenv; fi
