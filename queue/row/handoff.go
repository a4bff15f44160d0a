package row

import (
	"errors"
	"strings"
	"unicode"
)

// A handoff is a prompt for another agent: /to AGENT TEXT. It keeps its whole line as its
// text, so that it is shown, edited and saved like any prompt.

// ErrHandoff refuses a handoff that lacks an agent or a prompt.
var ErrHandoff = errors.New("usage: /to AGENT TEXT, such as /to codex review the last change")

// Target returns which of a conversation's targets takes the row.
func (r Row) Target() Kind {
	if r.To != "" {
		return Handoff
	}
	return r.Kind
}

// ForOtherAgent returns the row that a handoff puts in the other agent's queue.
func (r Row) ForOtherAgent() Row {
	_, text := splitHandoff(r.Text)
	handed := r
	handed.To = ""
	handed.Text = text
	handed.Literal = true
	handed.Task = &Task{Title: text, Handed: true}
	if r.IsTask() {
		handed.Task.Timeout = r.Task.Timeout
		handed.Task.OnLimit = r.Task.OnLimit
	}
	return handed
}

// Handed reports whether the row stands for a handoff in another queue.
func (r Row) Handed() bool { return r.IsTask() && r.Task.Handed }

// KeptElsewhere reports whether the record of the row is a plan or another queue. It is then
// not saved.
func (r Row) KeptElsewhere() bool { return r.InRun() || r.Handed() }

func parseHandoff(line string) (Row, error) {
	agent, text := splitHandoff(line)
	if text == "" {
		return Row{}, ErrHandoff
	}
	return Row{Text: line, To: agent}, nil
}

func splitHandoff(line string) (agent, text string) {
	rest, _ := cutWord(line, ToWord)
	end := strings.IndexFunc(rest, unicode.IsSpace)
	if end < 0 {
		return rest, ""
	}
	return rest[:end], strings.TrimSpace(rest[end:])
}
