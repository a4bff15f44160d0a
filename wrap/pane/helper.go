package pane

import (
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/vt"
)

// maxHelperOutput is how much of a helper's output is kept.
const maxHelperOutput = 1 << 20

// A helper is a short program that runs off screen to find something out.
type helper struct {
	pane   *Pane
	output []byte
	done   func(lines []string, status int)
}

// RunHelper runs a program where the agents are, and gives done the lines that it has
// printed. Closing the pane gives up on it.
func (s *Set) RunHelper(what program.Program, done func(lines []string, status int)) *Pane {
	h := &helper{pane: s.New(), done: done}
	h.pane.Start(effect.Helper, h, func(string) program.Program { return what })
	return h.pane
}

func (h *helper) Token(t *vt.Token) bool {
	newline := t.Kind == vt.Control && t.Final == '\n'
	if (t.Kind == vt.Text || newline) && len(h.output) < maxHelperOutput {
		h.output = append(h.output, t.Raw...)
	}
	return false
}

func (h *helper) Muted() bool  { return true }
func (h *helper) Plain([]byte) {}
func (h *helper) Drew()        {}

func (h *helper) Exited(status int) {
	h.pane.Close()
	h.done(strings.FieldsFunc(string(h.output), func(r rune) bool { return r == '\n' }), status)
}
