package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

const (
	linkProgram = "link"
	// reportHook is in the script of a shell that must tell its environment.
	reportHook = "if true; then __lineup_agent env"
)

// Link returns a way to a simulated other machine, called box.
func Link() *pane.Link {
	return &pane.Link{Name: "box", First: []string{linkProgram}, Later: []string{linkProgram}}
}

// A link is a terminal on the other machine. It tells from its script what to run.
type link struct {
	world *World
	id    effect.ChildID
	far   child
}

func linkMark(text string) string { return "\x1b]" + program.MarkCommand + ";" + text + "\a" }

func (w *World) newLink(id effect.ChildID) *link {
	w.write(id, linkMark(fmt.Sprintf("boot;%d;/bin/bash", Process(id))))
	return &link{world: w, id: id}
}

func (l *link) read(keys string) {
	switch {
	case l.far != nil:
		l.far.read(keys)
	case strings.Contains(keys, "--rcfile"):
		l.far = l.world.newShell(l.id, strings.Contains(keys, reportHook))
	case strings.Contains(keys, "set -- 'demo'"):
		l.far = l.world.newAgent(l.id)
	default:
		l.world.findAgent(l.id, linkMark("bye;"+Nonce))
	}
}

func (l *link) inspect() program.TerminalState { return program.TerminalState{Raw: true} }

// CutLink ends every link as ssh does when the network has gone.
func (w *World) CutLink() {
	for _, id := range slices.Sorted(maps.Keys(w.children)) {
		w.Step(func() { w.core.Exited(id, 255) })
	}
}
