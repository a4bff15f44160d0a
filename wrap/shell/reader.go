package shell

import (
	"lineup/queue/outcome"
	"lineup/shellhooks"
	"lineup/wrap/vt"
)

// A reader is a Shell as the owner of its pane.
type reader Shell

func (r *reader) Muted() bool { return r.runner.Muted() }

func (r *reader) Plain(run []byte) { r.keepOutput(run) }

func (r *reader) Drew() {}

func (r *reader) Token(t *vt.Token) bool {
	switch t.Kind {
	case vt.OSC:
		return !r.takeMark(t)
	case vt.Text, vt.Control, vt.CSI:
		r.keepOutput(t.Raw)
	default:
	}
	setsMode := t.Kind == vt.CSI && (t.Private != 0 || t.Intermediate != 0)
	return setsMode || !r.runner.Muted()
}

// takeMark acts on a mark of the hooks, and reports whether t was one.
func (r *reader) takeMark(t *vt.Token) bool {
	number, body := t.Command()
	if number != shellhooks.MarkCommand {
		return false
	}
	if r.job != nil && r.runner.Stage() != shellhooks.Running { // the last such mark is its start
		r.job.foundCursorKeys = r.pane.Screen.Modes().On(applicationCursorKeys)
	}
	switch r.runner.Mark(body) {
	case shellhooks.EndOfBlock:
		(*Shell)(r).EndBlock()
	case shellhooks.BeforePrompt:
		r.pane.Screen.Settle()
		if r.job == nil { // after a command of lineup's, the user's line comes back
			r.user.line.forgetPrompt()
		}
	case shellhooks.NoBoundary:
	}
	return true
}

func (r *reader) keepOutput(output []byte) {
	switch {
	case r.job == nil || r.runner.Stage() != shellhooks.Running:
	case r.pane.Screen.Alternate():
		r.job.output.hidden = true
	default:
		r.job.output.add(output)
	}
}

func (r *reader) Exited(status int) {
	s := (*Shell)(r)
	died := Died{Status: status, Was: s.State(), Early: s.runner.Stage() == shellhooks.Starting}
	switch {
	case s.job == nil:
	case s.runner.Started():
		s.noteBeginning()
		s.endJob(Ending{How: outcome.ShellExited, Status: status})
	default:
		s.endJob(Ending{How: outcome.NeverRan, Status: outcome.NoStatus})
	}
	s.Forget()
	s.emit(died)
}
