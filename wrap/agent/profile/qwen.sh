# shellcheck shell=sh
# Runs Qwen Code with the default settings in the file $0, unless those would take the place
# of an administrator's or the user's own.
if [ -z "${QWEN_CODE_SYSTEM_DEFAULTS_PATH-}${QWEN_CODE_SYSTEM_SETTINGS_PATH-}" ] &&
  [ ! -e /etc/qwen-code/system-defaults.json ] &&
  [ ! -e '/Library/Application Support/QwenCode/system-defaults.json' ]; then
  export QWEN_CODE_SYSTEM_DEFAULTS_PATH="$0"
fi
exec "$@"
