package reply

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/program"
)

// clockSlack allows for the time that lineup takes to see that a prompt has gone in.
const clockSlack = time.Second

// Files describes where an agent keeps its sessions.
type Files struct {
	// script prints their records, given some variables as inputs.
	script string
	inputs []string
	// flags are those of the agent's that move its files, each with the variable that does the same.
	flags map[string]string
	// read returns the last turn of a file. It has no session if the file is not that of a
	// user's conversation.
	read func(records) turn
}

// records are what the script prints of one session file. Each is JSON on one line.
type records struct {
	file          string
	first, prompt string
	reply         []string
}

// last returns the record that ends the reply, if there is one.
func (r records) last() string {
	if len(r.reply) == 0 {
		return ""
	}
	return r.reply[len(r.reply)-1]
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

// Program returns a program to run on the machine of an agent that was given args. Its output
// is for Find. Given a file, it need read no other.
func (f *Files) Program(args []string, file string) program.Program {
	set := slices.Concat([]string{"only=" + file}, f.inputs, program.FlagVariables(args, f.flags))
	return program.Program{Args: []string{"sh", "-c", f.script}, Set: set}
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
	for _, each := range splitRecords(output[1:]) {
		last := f.read(each)
		last.file = each.file
		turns = append(turns, last)
	}
	return keep(turns, func(t turn) bool {
		return sessionID.MatchString(t.Session) && t.at.After(began) && t.at.After(q.After)
	})
}

// splitRecords sorts the script's lines by the file that they are from.
func splitRecords(lines []string) []records {
	var files []records
	current := &records{} // takes any lines before the first file
	for _, line := range lines {
		switch kind, record, _ := strings.Cut(line, " "); kind {
		case "file":
			files = append(files, records{file: record})
			current = &files[len(files)-1]
		case "first":
			current.first = record
		case "prompt":
			current.prompt = record
		case "reply":
			current.reply = append(current.reply, record)
		}
	}
	return files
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
