# shellcheck shell=sh
# Prints the time, and then four lines for each session file that has just been written: its
# path, its first line, that of its last prompt, and the last after that which can hold a reply.
#
# The arguments are the directory, a pattern for the files' names, regular expressions for a
# prompt, for a reply and for the lines of subagents, and the one file to read, if that is known.
export LC_ALL=C PROMPT="$3" SUBAGENT="$5"
reply=$4

describe() {
  grep -aE "$PROMPT|$reply" "$1" | FILE=$1 awk '
    BEGIN { getline first <ENVIRON["FILE"]; print "file " ENVIRON["FILE"]; print "first " first }
    $0 ~ ENVIRON["SUBAGENT"] { next }
    $0 ~ ENVIRON["PROMPT"] { prompt = $0; reply = ""; next }
    { reply = $0 }
    END { print "prompt " prompt; print "reply " reply }'
}

exec 2>/dev/null
date +%s.%N
if [ -n "$6" ]; then
  describe "$6"
else
  find "$1/" -name "$2" -mmin -2 | while IFS= read -r file; do describe "$file"; done
fi
