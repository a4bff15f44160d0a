# shellcheck shell=sh
# Prints what files.sh does, from OpenCode 2's database. A session's ID stands for its file.
data=${XDG_DATA_HOME:-$HOME/.local/share}/opencode
case ${OPENCODE_DB:=opencode.db} in
  /*) database=$OPENCODE_DB ;;
  *) database=$data/$OPENCODE_DB ;;
esac

exec 2>/dev/null
date +%s.%N
exec sqlite3 -batch -readonly -init /dev/null -cmd '.timeout 1000' "$database" <<'SQL'
.separator "\n"
SELECT 'file ' || session.id, 'first ' || json_quote(session.directory), 'prompt ' || prompt.data, (
  SELECT 'reply ' || data FROM session_message
  WHERE session_id = session.id AND type = 'assistant' AND seq > prompt.seq ORDER BY seq DESC LIMIT 1
)
FROM session_v2 AS session
JOIN session_message AS prompt ON prompt.id = (
  SELECT id FROM session_message WHERE session_id = session.id AND type = 'user' ORDER BY seq DESC LIMIT 1
)
WHERE session.parent_id IS NULL AND session.id IN (
  SELECT session_id FROM session_message WHERE time_created > (strftime('%s') - 600) * 1000
);
SQL
