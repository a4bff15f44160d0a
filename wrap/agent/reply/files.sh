# shellcheck shell=sh
# Prints the time, and then three lines for each session file that has just been written:
# its first, that of its last prompt, and the last after that which can hold a reply.
#
# The arguments are the directory, a pattern for the files' names, and regular expressions
# for a prompt, for a reply and for the lines of subagents.
export LC_ALL=C
exec 2>/dev/null
date +%s.%N
find "$1/" -name "$2" -mmin -2 | while IFS= read -r file; do
  grep -aE "$3|$4" "$file" | FILE=$file PROMPT=$3 SUBAGENT=$5 awk '
    BEGIN { getline first <ENVIRON["FILE"]; print "first " first }
    $0 ~ ENVIRON["SUBAGENT"] { next }
    $0 ~ ENVIRON["PROMPT"] { prompt = $0; reply = ""; next }
    { reply = $0 }
    END { print "prompt " prompt; print "reply " reply }'
done
