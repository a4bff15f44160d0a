// Package pane follows the terminals of lineup's children, on this machine or another.
// A Pane scans one child's output, lets its owner see each token, and hands the rest to a
// Sink, which keeps the shadow screen and may show it.
package pane

import (
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// An Owner is whoever a pane's child runs for.
type Owner interface {
	// Token sees a token first, and reports whether it is meant for the screen too.
	Token(t *vt.Token) bool
	// Muted reports whether even plain text must go through Token.
	Muted() bool
	// Plain sees a run of text and simple sequences that has gone straight to the screen.
	Plain(run []byte)
	// Drew follows each batch of output.
	Drew()
	// Exited follows the last of the output.
	Exited(status int)
}

// A Pane is one terminal. It outlives its child, and can run another.
type Pane struct {
	Screen *screen.Screen

	set      *Set
	owner    Owner          // nil if all output is simply shown
	id       effect.ChildID // zero while no child is running
	process  int
	scanner  vt.Scanner
	outputAt time.Time

	remote     remoteChild
	inspection inspection
}

// Running reports whether the pane has a child.
func (p *Pane) Running() bool { return p.id != 0 }

// ID returns the child's ID, or zero.
func (p *Pane) ID() effect.ChildID { return p.id }

// Process returns the process that leads the child's session, on the machine where it
// runs. It is zero until that is known.
func (p *Pane) Process() int { return p.process }

// OutputAt returns when the child last wrote anything.
func (p *Pane) OutputAt() time.Time { return p.outputAt }

// A Chooser picks a program. On another machine, it is told the login shell there.
type Chooser func(loginShell string) program.Program

// Start runs a program where the agents are.
func (p *Pane) Start(role effect.Role, owner Owner, choose Chooser) {
	id := p.Reserve()
	p.owner = owner
	if p.set.link == nil {
		p.set.out.Add(effect.Start{ID: id, Program: choose(""), Role: role})
		return
	}
	p.startRemote(choose)
}

// Reserve readies the pane for a child that the caller starts, and returns its ID.
func (p *Pane) Reserve() effect.ChildID {
	p.set.lastID++
	p.id = p.set.lastID
	p.process = 0
	p.scanner = vt.Scanner{}
	p.inspection = inspection{}
	return p.id
}

// HangUp ends the child. Its owner hears no more of it.
func (p *Pane) HangUp() {
	if p.Running() {
		p.set.out.Add(effect.HangUp{ID: p.id})
	}
	p.id = 0
	p.remote = remoteChild{}
}

// Send writes to the child.
func (p *Pane) Send(bytes string) {
	if bytes != "" && p.Running() {
		p.set.out.Add(effect.Send{To: p.id, Bytes: bytes})
	}
}

// Press sends a key as a terminal with the child's own modes would have.
func (p *Pane) Press(k keys.Key) {
	if k.Kind == keys.Paste && !p.Screen.Modes().On(screen.BracketedPaste) {
		p.Send(k.Text)
		return
	}
	p.Send(k.Raw)
}

// Print writes lineup's own bytes on the pane's screen.
func (p *Pane) Print(text string) {
	var scanner vt.Scanner
	scanner.Feed([]byte(text))
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		p.set.sink.Output(p.Screen, t, false)
	}
}

// ResetModes ends whatever a program that has gone was in the middle of.
func (p *Pane) ResetModes() {
	const cancel, mainScreen, softReset, plainPaste = "\x18", "\x1b[?1049l", "\x1b[!p", "\x1b[?2004l"
	p.Print(cancel + mainScreen + softReset + plainPaste)
}

// output is the path of every byte that a child writes.
func (p *Pane) output(bytes []byte) {
	sink := p.set.sink
	p.outputAt = p.set.clock.Now()
	p.scanner.Feed(bytes)
	for {
		p.passPlainRun()
		t := p.scanner.Next()
		if t == nil {
			break
		}
		if p.forScreen(t) {
			p.Send(sink.Output(p.Screen, t, p.scanner.InString()))
		}
	}
	if p.owner != nil {
		p.owner.Drew()
	}
}

// passPlainRun is the fast path: it passes on, without making tokens of it, all that needs
// nobody's attention.
func (p *Pane) passPlainRun() {
	rest := p.scanner.Rest()
	if len(rest) == 0 || p.owner == nil || p.owner.Muted() {
		return
	}
	if n := p.set.sink.Run(p.Screen, rest); n > 0 {
		p.owner.Plain(rest[:n])
		p.scanner.Skip(n)
	}
}

func (p *Pane) forScreen(t *vt.Token) bool {
	if t.Kind == vt.OSC && p.takeLinkMark(t) {
		return false
	}
	return p.owner == nil || p.owner.Token(t)
}
