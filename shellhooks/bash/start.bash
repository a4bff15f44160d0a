# shellcheck shell=bash disable=SC1090,SC1091
# Given to bash as its rc file: reads the user's own files, as bash would have.

__lineup_login=@LOGIN@
if $__lineup_login && ! shopt -q login_shell && ((BASH_VERSINFO[0] >= 4)); then
  # A login shell reads no rc file but ENV, and that only in POSIX mode.
  export LINEUP_ENV=${ENV-}
  ENV=${BASH_SOURCE[0]} exec "$BASH" --posix --login -i
fi
command rm -rf -- "${BASH_SOURCE[0]%/*}"
if shopt -q login_shell; then
  set +o posix
  shopt -u inherit_errexit 2>/dev/null
  if [[ $LINEUP_ENV ]]; then ENV=$LINEUP_ENV; else unset ENV; fi
  unset LINEUP_ENV
  if [[ $HISTFILE == ~/.sh_history ]]; then HISTFILE=~/.bash_history; fi
fi

__lineup_nonce='' # tells `lineup init` that the hooks are on their way
if $__lineup_login; then
  if [[ -r /etc/profile ]]; then source /etc/profile; fi
  if [[ -r ~/.bash_profile ]]; then
    source ~/.bash_profile
  elif [[ -r ~/.bash_login ]]; then
    source ~/.bash_login
  elif [[ -r ~/.profile ]]; then
    source ~/.profile
  fi
elif [[ -r ~/.bashrc ]]; then
  source ~/.bashrc
fi
@HOOKS@
