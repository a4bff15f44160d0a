# shellcheck shell=bash disable=SC1090,SC1091
# Reads the user's own files, as bash would have, and then the hooks.

command rm -rf -- "${BASH_SOURCE[0]%/*}"
if shopt -q login_shell; then # undo what POSIX mode did
  set +o posix
  shopt -u inherit_errexit 2>/dev/null
  if [[ $LINEUP_ENV ]]; then ENV=$LINEUP_ENV; else unset ENV; fi
  unset LINEUP_ENV
  if [[ $HISTFILE == ~/.sh_history ]]; then HISTFILE=~/.bash_history; fi
fi

@MARKS@

# Succeeds if a command in the file $1 starts with the pattern $2, which is then group 4.
function __lineup_has_command {
  local pattern=$'(^|\n)([^#\n]*([;&|{)]|then|else))?[ \t]*'"($2)"
  [[ -r $1 && $(<"$1") =~ $pattern ]]
}

function __lineup_has_exec {
  __lineup_has_command "$1" $'exec +[^-<>&0-9{ \n][^;\n]*'
}

function __lineup_has_source {
  __lineup_has_command "$1" $'([.]|source) [^\n]*'"$2"
}

# Succeeds if the file is there to be read, and tells lineup to blame it for a hang.
function __lineup_announce {
  [[ -r $1 ]] || return
  local file line=''
  if __lineup_has_exec "$1"; then line=${BASH_REMATCH[4]}; fi
  __lineup_encode file "${1/#"$HOME"\//$__lineup_tilde/}"
  __lineup_encode line "$line"
  __lineup_mark "startup;$file;$line"
}

# On macOS every terminal starts a login shell, so people keep their aliases in the
# profile. Succeeds if this user seems to.
function __lineup_needs_profile {
  [[ -r ~/.bash_profile ]] || return
  if __lineup_has_exec ~/.bash_profile || __lineup_has_source ~/.bashrc bash_profile; then return 1; fi
  [[ $OSTYPE == darwin* || ! -r ~/.bashrc ]] || __lineup_has_command ~/.bash_profile 'alias '
}

# The files are read at the top level: in a function, their `declare`s would be local.
__lineup_tilde='~'
if @LOGIN@; then
  if __lineup_announce /etc/profile; then source /etc/profile; fi
  if __lineup_announce ~/.bash_profile; then
    source ~/.bash_profile
  elif __lineup_announce ~/.bash_login; then
    source ~/.bash_login
  elif __lineup_announce ~/.profile; then
    source ~/.profile
  fi
elif __lineup_needs_profile; then
  __lineup_inherited=$PATH
  __lineup_announce ~/.bash_profile
  source ~/.bash_profile
  # What the user has put first since logging in, such as a virtualenv, stays first.
  if [[ $PATH != "$__lineup_inherited"* ]]; then PATH=$__lineup_inherited:$PATH; fi
  if ! __lineup_has_source ~/.bash_profile bashrc && __lineup_announce ~/.bashrc; then
    source ~/.bashrc
  fi
elif __lineup_announce ~/.bashrc; then
  source ~/.bashrc
fi
unset -f __lineup_has_command __lineup_has_exec __lineup_has_source __lineup_announce __lineup_needs_profile
unset __lineup_tilde __lineup_inherited

@HOOKS@
