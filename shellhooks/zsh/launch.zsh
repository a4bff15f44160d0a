# Run as a script, after the system's zshenv, which may have chosen the user's ZDOTDIR.
# Starts the interactive shell so that it reads the start script as its .zshenv.

@MARKS@

# Tells lineup which start-up file to blame for a hang: the first with an exec, or the rc file.
__lineup_announce() {
  local file blamed=${ZDOTDIR-$HOME}/.zshrc line names=(.zshenv .zshrc)
  local pattern=$'(^|\n)([^#\n]*([;&|{)]|then|else))?[ \t]*(exec +[^-<>&0-9{ \n][^;\n]*)'
  if @LOGIN@; then names=(.zshenv .zprofile .zshrc .zlogin); fi
  for file in ${ZDOTDIR-$HOME}/$^names; do
    if [[ -r $file && "$(<$file)" =~ $pattern ]]; then
      blamed=$file
      line=$match[4]
      break
    fi
  done
  __lineup_mark_text startup "${(D)blamed}" "$line"
}

__lineup_launch() {
  local private=$1 shell=$LINEUP_STARTUP flags=(-i)
  if @LOGIN@; then flags+=(-l); fi
  if (( ${+ZDOTDIR} )); then
    if [[ $(ZDOTDIR=$private $shell --no-rcs -c 'print -r -- $ZDOTDIR') != *$private ]]; then
      # The system's zshenv insists on its own ZDOTDIR. Start without any other file,
      # and have lineup type a line that reads them.
      __lineup_mark_text boot $private/.zshenv
      exec $shell --no-rcs --hist-ignore-space $flags
    fi
    export LINEUP_ZDOTDIR=$ZDOTDIR
  fi
  ZDOTDIR=$private exec $shell $flags
}

__lineup_announce
__lineup_launch ${0:h}
