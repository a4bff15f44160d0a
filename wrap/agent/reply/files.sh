# shellcheck shell=sh
# Prints the time, and then the records of each session file that has just been written: its
# path, its first record, its last prompt, and what comes after that and can hold a reply.
#
# The inputs are variables.
#   dir, name  the directory, and a pattern for the files' names
#   only       the one file to read, if that is known
#   indented   set if a file is one JSON object, with its records in an indented list
#   prompt     a regular expression for a prompt's record
#   reply      one for a record that replaces the reply so far
#   sequel     one for a record that adds to it
#   subagent   one for the records of subagents
: "${dir:?}" "${name:?}" "${only=}" "${indented=}" "${prompt:?}" "${reply:?}" "${sequel:=^$}" "${subagent:=^$}"
export LC_ALL=C prompt reply sequel subagent

# records FILE prints those that matter, one on each line.
records() {
  if [ -z "$indented" ]; then
    grep -aE "$prompt|$reply|$sequel" "$1"
    return
  fi
  awk '
    /^    [{]/ { printf "\n" }
    /^    [}]/ { print "}"; next }
    { sub(/^ +/, ""); printf "%s", $0 }' "$1" | grep -aE "$prompt|$reply|$sequel"
}

describe() {
  records "$1" | file=$1 awk '
    BEGIN { getline first <ENVIRON["file"]; print "file " ENVIRON["file"]; print "first " first }
    $0 ~ ENVIRON["subagent"] { next }
    $0 ~ ENVIRON["prompt"] { prompt = $0; reply = ""; next }
    $0 ~ ENVIRON["reply"] { reply = "" }
    { reply = reply "reply " $0 "\n" }
    END { print "prompt " prompt; printf "%s", reply }'
}

exec 2>/dev/null
date +%s.%N
if [ -n "$only" ]; then
  describe "$only"
else
  find "$dir/" -name "$name" -mmin -2 | while IFS= read -r file; do describe "$file"; done
fi
