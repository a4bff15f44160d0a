# Read as .zshenv from a temporary ZDOTDIR, which it then gives back. If the launch
# script could not arrange that, a typed line reads it in a shell that has read nothing.

command rm -rf -- ${${(%):-%x}:h}
if [[ ! -o rcs ]]; then
  __lineup_by_hand=yes
  setopt rcs no_hist_ignore_space
elif (( ${+LINEUP_ZDOTDIR} )); then
  ZDOTDIR=$LINEUP_ZDOTDIR
  unset LINEUP_ZDOTDIR
else
  unset ZDOTDIR
fi

# Before the user's files, whose aliases and options then cannot reach in.
@HOOKS@

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi

if (( ${+__lineup_by_hand} )); then
  if [[ -e /etc/zsh/zshenv ]]; then __lineup_etc=/etc/zsh; else __lineup_etc=/etc; fi
  for __lineup_name in zprofile zshrc zlogin; do
    [[ -o login || $__lineup_name == zshrc ]] || continue
    if [[ -o global_rcs && -r $__lineup_etc/$__lineup_name ]]; then source "$__lineup_etc/$__lineup_name"; fi
    if [[ -r ${ZDOTDIR-$HOME}/.$__lineup_name ]]; then source "${ZDOTDIR-$HOME}/.$__lineup_name"; fi
  done
  unset __lineup_by_hand __lineup_etc __lineup_name
  if [[ -r ${HISTFILE-} ]]; then fc -R; fi
fi
