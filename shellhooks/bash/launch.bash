# shellcheck shell=bash disable=SC1090,SC1091
# Given to bash as its rc file.

if @LOGIN@ && ((BASH_VERSINFO[0] >= 4)); then
  # A login shell reads no rc file but ENV, and that only in POSIX mode.
  export LINEUP_ENV=${ENV-}
  ENV=${BASH_SOURCE[0]%/*}/start exec "$BASH" --posix --login -i
fi
source "${BASH_SOURCE[0]%/*}/start"
