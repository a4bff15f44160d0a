package pane

import (
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/vt"
)

// A Link is a way to another machine.
type Link struct {
	Name string
	// First and Later are command lines that run program.Boot there on a terminal.
	First, Later []string
}

type linkState uint8

const (
	linkUnopened linkState = iota
	linkOpen
	linkLost
)

// A remoteChild is a child on another machine. The local process is only the link to it.
type remoteChild struct {
	stage  remoteStage
	choose Chooser
}

type remoteStage uint8

const (
	notRemote remoteStage = iota
	// remoteBooting has not yet asked for its program. The link may be asking questions.
	remoteBooting
	// remoteRunning has its program. If the local process ends now, the link has dropped.
	remoteRunning
	remoteEnded
)

// Link returns the way to the children's machine, or nil if that is this one.
func (s *Set) Link() *Link { return s.link }

// LinkLost reports whether the link has dropped. Every pane keeps its last screen.
func (s *Set) LinkLost() bool { return s.linkState == linkLost }

// Booting reports whether the pane's link is still being set up.
func (p *Pane) Booting() bool { return p.remote.stage == remoteBooting }

func (p *Pane) startRemote(choose Chooser) {
	set := p.set
	args := set.link.Later
	if set.linkState == linkUnopened {
		args = set.link.First
		set.linkState = linkOpen
	}
	p.remote = remoteChild{stage: remoteBooting, choose: choose}
	set.out.Add(effect.Start{ID: p.id, Program: program.Program{Args: args}, Role: effect.Helper})
}

// takeLinkMark acts on a mark from the far end of the link, and reports whether t was one.
func (p *Pane) takeLinkMark(t *vt.Token) bool {
	if p.remote.stage == notRemote {
		return false
	}
	number, body := t.Command()
	if number != program.MarkCommand {
		return false
	}
	name, argument, _ := strings.Cut(string(body), ";")
	switch {
	case name == "boot" && p.Booting():
		process, loginShell := program.ParseBoot(argument)
		p.process = process
		p.Send(p.remote.choose(loginShell).Script(p.set.nonce))
		p.remote = remoteChild{stage: remoteRunning}
	case name == "bye" && argument == p.set.nonce:
		p.remote.stage = remoteEnded
	}
	return true
}

func (s *Set) loseLink() {
	s.linkState = linkLost
	for _, p := range s.panes {
		if p.remote.stage != notRemote {
			p.HangUp()
		}
	}
}
