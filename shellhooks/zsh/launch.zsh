# Run as a script, after the system's zshenv, which may have chosen the user's ZDOTDIR.
# Starts the interactive shell so that it reads the start script as its .zshenv.

@MARKS@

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

__lineup_launch ${0:h}
