package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/program"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// A ChildID names a process on a terminal of its own.
type ChildID int

// A pane is a terminal's worth of output, and what becomes of it.
type pane struct {
	id       ChildID // zero while no child is running in it
	screen   *screen.Screen
	scanner  vt.Scanner
	outputAt time.Time

	state       program.TerminalState
	inspectedAt time.Time

	// token reports whether a token is for the display, and not for lineup alone.
	// run takes what it can of some output at once, before that. drew follows each
	// batch. Any of these may be nil.
	token  func(*vt.Token) bool
	run    func([]byte) int
	drew   func()
	exited func(status int)

	// boot is set while a child on another machine waits for its program, and linked
	// from then until it says that the program has ended.
	boot   func(shell string) program.Program
	linked bool
}

// A linkState is how far the way to another machine has come.
type linkState uint8

const (
	unopened linkState = iota
	opened
	cut
)

// newPane returns a pane that is off screen.
func (s *Session) newPane() *pane {
	p := &pane{screen: screen.New(s.ChildSize())}
	p.screen.Hide()
	s.panes = append(s.panes, p)
	return p
}

func (s *Session) dropPane(p *pane) {
	s.hangUp(p)
	s.panes = slices.DeleteFunc(s.panes, func(other *pane) bool { return other == p })
}

func (s *Session) nextID(p *pane) ChildID {
	s.lastID++
	p.id, p.scanner = s.lastID, vt.Scanner{}
	return p.id
}

// start runs a program where the agents are, which may choose it by the login shell there.
func (s *Session) start(p *pane, role Role, choose func(shell string) program.Program) {
	link := s.options.Link
	if link == nil {
		s.act(Start{s.nextID(p), choose(""), role})
		return
	}
	args := link.Later
	if s.link == unopened {
		args, s.link = link.First, opened
	}
	p.boot = choose
	s.act(Start{s.nextID(p), program.Program{Args: args}, Helper})
}

// errand runs a program off screen, where the agents are, and gives done its lines.
func (s *Session) errand(what program.Program, done func(lines []string, status int)) {
	const most = 1 << 20
	var output []byte
	p := s.newPane()
	p.token = func(t *vt.Token) bool {
		if len(output) < most && (t.Kind == vt.Text || t.Kind == vt.Control && t.Final == '\n') {
			output = append(output, t.Raw...)
		}
		return false
	}
	p.exited = func(status int) {
		s.dropPane(p)
		done(strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' }), status)
	}
	s.start(p, Helper, func(string) program.Program { return what })
}

func (s *Session) hangUp(p *pane) {
	if p.id != 0 {
		s.act(HangUp{p.id})
	}
	p.id, p.boot, p.linked = 0, nil, false
}

func (s *Session) pane(id ChildID) *pane {
	for _, p := range s.panes {
		if p.id == id && !s.end.begun() {
			return p
		}
	}
	return nil
}

// Output takes what a child has written.
func (s *Session) Output(id ChildID, output []byte) {
	p := s.pane(id)
	if p == nil {
		return
	}
	p.outputAt = s.clock.Now()
	p.scanner.Feed(output)
	for {
		if rest := p.scanner.Rest(); p.run != nil && len(rest) > 0 {
			p.scanner.Skip(p.run(rest))
		}
		t := p.scanner.Next()
		if t == nil {
			break
		}
		if t.Kind == vt.OSC && s.linkMark(p, t) || p.token != nil && !p.token(t) {
			continue
		}
		if answer := s.display.Output(p.screen, t, p.scanner.InString()); answer != "" {
			s.send(p, answer)
		}
	}
	if p.drew != nil {
		p.drew()
	}
}

// print writes lineup's own bytes on a pane's screen.
func (s *Session) print(p *pane, text string) {
	var scanner vt.Scanner
	scanner.Feed([]byte(text))
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		s.display.Output(p.screen, t, false)
	}
}

// linkMark reports whether t is a mark from the far end of the link.
func (s *Session) linkMark(p *pane, t *vt.Token) bool {
	if p.boot == nil && !p.linked {
		return false
	}
	number, body := t.Command()
	switch name, arg, _ := strings.Cut(string(body), ";"); {
	case number != program.MarkCommand:
		return false
	case name == "boot" && p.boot != nil:
		_, shell := program.ParseBoot(arg)
		s.send(p, p.boot(shell).Script(s.options.Nonce))
		p.boot, p.linked = nil, true
	case name == "bye" && arg == s.options.Nonce:
		p.linked = false
	}
	return true
}

// Exited says that a child has ended, after the last of its output.
func (s *Session) Exited(id ChildID, status int) {
	p := s.pane(id)
	if s.changed = true; p == nil {
		return
	}
	p.id, p.boot = 0, nil
	s.trace("exit", func() string { return fmt.Sprintf("child %d, status %d, link lost: %t", int(id), status, p.linked) })
	if p.linked {
		s.loseLink()
	} else if p.exited != nil {
		p.exited(status)
	}
}

// loseLink leaves every screen as it was and every queue held, until the user quits.
func (s *Session) loseLink() {
	s.link = cut
	for _, p := range s.panes {
		if p != s.editor {
			s.hangUp(p)
		}
	}
	for _, c := range s.convs {
		s.takeBack(c)
		c.shell.runner, c.shell.owner, c.shell.connecting = nil, nil, false
	}
}

func (s *Session) send(to *pane, bytes string) {
	if bytes != "" && to.id != 0 {
		s.act(Send{to.id, bytes})
	}
}

// press sends a key as a terminal with the child's own modes would have.
func (s *Session) press(to *pane, k keys.Key) {
	if k.Kind == keys.Paste && !to.screen.Modes().On(screen.BracketedPaste) {
		k.Raw = k.Text
	}
	s.send(to, k.Raw)
}

// Started says that a child is running, as the process pid on this machine.
func (s *Session) Started(ChildID, int) {}

// inspect asks for the state of a pane's terminal. Keys wait for the answer.
func (s *Session) inspect(p *pane) {
	p.inspectedAt = s.clock.Now()
	s.inspections++
	s.act(Inspect{p.id})
}

// inspectForKeys asks for the states that decide where the keys in the backlog go.
func (s *Session) inspectForKeys() {
	if sh := s.conv.shell; sh.owner != nil || sh.connecting {
		s.inspect(sh.pane)
	}
	if slices.ContainsFunc(s.keyboard.backlog, func(k keys.Key) bool { return k.Chord == "ctrl+z" }) && !s.conv.home {
		s.inspect(s.conv.pane)
	}
}

// Inspected takes the answer to an Inspect.
func (s *Session) Inspected(id ChildID, state program.TerminalState) {
	s.inspections--
	if p := s.pane(id); p != nil {
		p.state = state
	}
}

// mode returns how a child's terminal treats keys, as far as can be seen from here.
func (s *Session) mode(p *pane) program.TerminalState {
	if s.options.Link == nil {
		return p.state
	}
	if p.boot == nil {
		return program.TerminalState{}
	}
	return program.TerminalState{Hidden: p.state.Hidden && !p.state.Raw} // a password for the link itself
}
