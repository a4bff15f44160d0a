package pane

import (
	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/vt"
)

// maxHelperOutput is how much of a helper's output is kept at one time.
const maxHelperOutput = 1 << 20

// A helper is a short program that runs off screen to find something out.
type helper struct {
	pane *Pane
	line []byte // the one that it is printing
	each func(line string)
	done func(status int)
}

// RunHelper runs a program where the agents are, and gives done the lines that it has
// printed. Closing the pane gives up on it.
func (s *Set) RunHelper(what program.Program, done func(lines []string, status int)) *Pane {
	var lines []string
	size := 0
	keep := func(line string) {
		if size < maxHelperOutput {
			lines = append(lines, line)
			size += len(line)
		}
	}
	return s.StreamHelper(what, keep, func(status int) { done(lines, status) })
}

// StreamHelper is RunHelper for output of any length. It hands over each line that is not
// empty as it comes.
func (s *Set) StreamHelper(what program.Program, each func(line string), done func(status int)) *Pane {
	h := &helper{pane: s.New(), each: each, done: done}
	h.pane.Start(effect.Helper, h, func(string) program.Program { return what })
	return h.pane
}

func (h *helper) Token(t *vt.Token) bool {
	switch {
	case t.Kind == vt.Control && t.Final == '\n':
		h.endLine()
	case t.Kind == vt.Text && len(h.line) < maxHelperOutput:
		h.line = append(h.line, t.Raw...)
	}
	return false
}

func (h *helper) endLine() {
	if len(h.line) > 0 {
		h.each(string(h.line))
	}
	h.line = h.line[:0]
}

func (h *helper) Muted() bool  { return true }
func (h *helper) Plain([]byte) {}
func (h *helper) Drew()        {}

func (h *helper) Exited(status int) {
	h.endLine()
	h.pane.Close()
	h.done(status)
}
