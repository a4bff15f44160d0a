// Package locate finds the directory in which an agent is working now.
//
// No single source is right for every agent. Some change their process's directory.
// Others never do, and keep the directory in a session file or only show it in their
// footer. Rules say which sources to use, and locate.sh reads them on the agent's
// machine. When the sources leave a doubt, there is no answer.
package locate

import (
	_ "embed" // the script
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/program"
)

//go:embed locate.sh
var script string

// A Query describes one running agent.
type Query struct {
	Rules Rules
	// PID leads the agent's terminal session. It is the agent, a wrapper such as npx
	// or, on another machine, the sh that started it.
	PID int
	// Args are the agent's own arguments, without the program's name.
	Args []string
	// Env is the agent's environment, or nil if the Program inherits the same one.
	Env []string
	// Age is how long the agent has been running.
	Age time.Duration
	// Above and Below are the screen's rows on either side of the text in the agent's
	// editor. Both are nil while the editor is not showing.
	Above, Below []string
	// Undisturbed is set if the agent has had no slash command and has shown no menu.
	// Without those, one that is found by its footer cannot leave where it started.
	Undisturbed bool
	// JustMoved is set if the agent may have moved since its last turn, which is when it
	// writes its session files.
	JustMoved bool
}

// Program returns a program to run on the agent's machine. Its last line of output is
// the agent's physical directory. It exits with a status other than 0 if the directory
// cannot be determined.
func Program(q Query) program.Program {
	shown := q.Rules.Footer.read(q.Above, q.Below)
	if !q.canAnswer(shown) {
		return program.Program{Args: []string{"sh", "-c", "exit 1"}}
	}
	minutes := int(q.Age.Minutes()) + 1
	inputs := []string{
		"leader=" + strconv.Itoa(q.PID),
		"names=" + strings.Join(q.Rules.Processes, "\n"),
		"records=" + string(q.Rules.Records),
		"dir_flag=" + program.FlagValue(q.Args, q.Rules.DirFlags...),
		"elsewhere=" + yesIf(q.startsElsewhere()),
		"minutes=" + strconv.Itoa(minutes),
		"shown=" + strings.Join(shown.paths, "\n"),
		"shown_start=" + shown.start,
		"shown_end=" + shown.end,
		"use_records=" + yesIf(q.canUseRecords(shown)),
		"unmoved=" + yesIf(q.unmoved()),
	}
	return program.Program{
		Args: []string{"sh", "-c", script},
		Set:  slices.Concat(inputs, q.homeVariables(), program.FlagVariables(q.Args, q.Rules.HomeFlags)),
	}
}

// yesIf returns a boolean as the script reads it.
func yesIf(holds bool) string {
	if holds {
		return "yes"
	}
	return ""
}

func (q Query) canAnswer(shown reading) bool {
	return len(shown.paths) > 0 || q.canUseRecords(shown)
}

// canUseRecords reports whether the process and the session files may decide, should
// the footer not name a directory in full.
func (q Query) canUseRecords(shown reading) bool {
	if q.unmoved() {
		return true
	}
	switch q.Rules.Footer.Role {
	case Only:
		// The start of a path also fits its siblings and its subdirectories.
		return shown.end != ""
	case First:
		editorShowing := q.Below != nil
		recordsAreLate := q.JustMoved && shown.end == ""
		return editorShowing && !recordsAreLate && !q.startsElsewhere()
	default:
		return true
	}
}

// unmoved reports whether the agent is known to be where its command line has put it.
func (q Query) unmoved() bool { return q.Undisturbed && !q.startsElsewhere() }

func (q Query) startsElsewhere() bool {
	return slices.ContainsFunc(q.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(q.Rules.ElsewhereArgs, name)
	})
}

// homeVariables returns the agent's own values of the variables that say where its
// files are.
func (q Query) homeVariables() []string {
	if q.Env == nil {
		return nil
	}
	var entries []string
	for _, name := range append([]string{"HOME"}, q.Rules.HomeVariables...) {
		value, _ := program.Getenv(q.Env, name)
		entries = append(entries, name+"="+value)
	}
	return entries
}
