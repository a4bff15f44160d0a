package reply

import (
	"cmp"
	_ "embed" // the script
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/program"
)

//go:embed files.sh
var filesScript string

// clockSlack allows for the time that lineup takes to see that a prompt has gone in.
const clockSlack = time.Second

// Files describes an agent's session files, which have one JSON record on each line.
type Files struct {
	// dir is a word of sh for the directory, and name a pattern for the files below it.
	dir, name string
	// prompt, reply and subagent are extended regular expressions for those records.
	prompt, reply, subagent string
	// read returns the last turn of a file from three records. It has no session if the
	// file is not that of a user's conversation.
	read func(first, prompt, reply string) turn
}

// A turn is the last one in a session file.
type turn struct {
	Reply
	file   string
	dir    string
	prompt string
	at     time.Time // of the prompt
	ended  bool
}

// Program returns a program to run on the agent's machine. Its output is for Find. Given a
// file, it reads only that.
func (f *Files) Program(file string) program.Program {
	script := `set -- "` + f.dir + `" "$@"` + "\n" + filesScript
	noLine := "^$"
	return program.Program{Args: []string{"sh", "-c", script, "sh", f.name, f.prompt, f.reply, cmp.Or(f.subagent, noLine), file}}
}

// A Query says which turn to look for. Other conversations write to the same directory.
type Query struct {
	// Prompts are those that the turn may have been given, and Age how long ago it began.
	Prompts []string
	Age     time.Duration
	// After is the At of the last turn that was found.
	After time.Time
	// Session is that of the last turn. Stayed is set if the agent cannot have left it.
	Session string
	Stayed  bool
	// Dir is where the agent works.
	Dir string
}

// A Found is the turn that a Query has asked for.
type Found struct {
	Reply
	// File is the session file that has it.
	File string
	// At is when its prompt was written, by the clock of the agent's machine.
	At time.Time
	// Ended is false if the file does not have the end of the turn yet.
	Ended bool
}

// Find looks for a turn in the Program's output. If none fits, or several do, what it
// returns has no session.
func (f *Files) Find(q Query, output []string) Found {
	turns := f.turnsSince(q, output)
	fitting := keep(turns, func(t turn) bool { return t.Session == q.Session })
	if len(fitting) == 0 && !q.Stayed {
		fitting = keep(turns, q.hasPromptOf)
	}
	if len(fitting) > 1 {
		fitting = keep(fitting, func(t turn) bool { return t.dir == q.Dir })
	}
	if len(fitting) != 1 {
		return Found{}
	}
	return Found{Reply: fitting[0].Reply, File: fitting[0].file, At: fitting[0].at, Ended: fitting[0].ended}
}

// turnsSince returns the turns that began late enough to be the one in the query.
func (f *Files) turnsSince(q Query, output []string) []turn {
	if len(output) == 0 {
		return nil
	}
	seconds, err := strconv.ParseFloat(strings.TrimSuffix(output[0], ".N"), 64) // some dates have no %N
	if err != nil {
		return nil
	}
	began := time.UnixMilli(int64(seconds * 1000)).Add(-q.Age - clockSlack)

	var turns []turn
	var file, first, prompt string
	for _, line := range output[1:] {
		switch kind, record, _ := strings.Cut(line, " "); kind {
		case "file":
			file = record
		case "first":
			first = record
		case "prompt":
			prompt = record
		case "reply":
			last := f.read(first, prompt, record)
			last.file = file
			turns = append(turns, last)
		}
	}
	return keep(turns, func(t turn) bool {
		return sessionID.MatchString(t.Session) && t.at.After(began) && t.at.After(q.After)
	})
}

// hasPromptOf ignores white space, because editors wrap lines and change tabs.
func (q Query) hasPromptOf(t turn) bool {
	written := withoutSpace(t.prompt)
	return written != "" && slices.ContainsFunc(q.Prompts, func(sent string) bool { return withoutSpace(sent) == written })
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func keep(turns []turn, fits func(turn) bool) []turn {
	return slices.DeleteFunc(slices.Clone(turns), func(t turn) bool { return !fits(t) })
}
