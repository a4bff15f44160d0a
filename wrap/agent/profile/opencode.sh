# shellcheck shell=sh
# Runs OpenCode with $0 as a further directory of configuration, unless it is version 2. That
# would read the directory instead of the user's own.
case $("$@" --version </dev/null 2>/dev/null) in
  [01].*) export OPENCODE_CONFIG_DIR="$0" ;;
esac
exec "$@"
