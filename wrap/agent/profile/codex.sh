# shellcheck shell=sh
# Exits with 10 plus the number of Codex's subagents at work, going by the session
# files written in the last $1 minutes. Those begun in this directory count or, if
# there are none (as in a worktree of Codex's own), all.
# shellcheck disable=SC2016 # awk's
count=$(find "${CODEX_HOME:-$HOME/.codex}/sessions" -name 'rollout-*.jsonl' -mmin "-$1" -exec env "HERE=$(pwd -P)" awk '
  FNR == 1 {
    if (!/"thread_spawn":/) nextfile
    busy[FILENAME] = 1
    if (index($0, "\"cwd\":\"" ENVIRON["HERE"] "\"")) here[FILENAME] = any = 1
  }
  /"payload":[{]"type":"task_started"/ { busy[FILENAME] = 1 }
  /"payload":[{]"type":"(task_complete|turn_aborted)"/ { busy[FILENAME] = 0 }
  END { for (file in busy) if (busy[file] && (here[file] || !any)) print "busy" }' {} + | grep -c busy)
exit $((count > 89 ? 99 : 10 + count))
