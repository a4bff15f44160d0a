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

# Tells lineup which of these files to blame for a hang: the first with an exec, or else the last.
__lineup_announce() {
  emulate -L zsh
  local file line match mbegin mend MATCH MBEGIN MEND
  local pattern=$'(^|\n)([^#\n]*([;&|{)]|then|else))?[ \t]*(exec +[^-<>&0-9{ \n][^;\n]*)'
  for file in ${ZDOTDIR-$HOME}/$^@; do
    if [[ -r $file && "$(<$file)" =~ $pattern ]]; then
      line=$match[4]
      break
    fi
  done
  __lineup_mark_text startup "${file/#$HOME\//~/}" "$line"
}

__lineup_announce .zshenv
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi
if [[ -o login ]]; then __lineup_announce .zprofile .zlogin .zshrc; else __lineup_announce .zshrc; fi
unfunction __lineup_announce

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
