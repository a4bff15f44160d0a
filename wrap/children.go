package wrap

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/creack/pty"

	"lineup/internal/lib/program"
	"lineup/wrap/child"
	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// cannotStart is the status that shells give a program that they cannot run.
const cannotStart = 127

var errInputDropped = errors.New("a program has left 16 MiB of input unread, so further input to it is dropped until it reads")

// An exit is how a child ended.
type exit struct {
	status     int
	startError error  // why it never ran, if it did not
	privateDir string // not yet removed
}

func (r *runner) start(a effect.Start) {
	r.launch(a, func(e exit) {
		if e.startError != nil {
			r.output(a.ID, fmt.Appendf(nil, "lineup: %v\r\n", e.startError))
		}
		handled := r.do(func(s *session.Session) { s.Exited(a.ID, e.status) })
		if !handled {
			r.relayExit(a.ID, e.status)
		}
	})
}

// launch runs a program in the background, and calls exited after its last output.
func (r *runner) launch(a effect.Start, exited func(exit)) {
	p := &process{role: a.Role}
	r.processes[a.ID] = p
	terminal := child.Terminal{Size: r.childSize(), Settings: r.settings}
	r.working.Go(func() {
		c, privateDir, err := startProgram(a.Program, terminal)
		defer removePrivateDir(privateDir)
		if err != nil {
			r.forget(a.ID)
			exited(exit{status: cannotStart, startError: err})
			return
		}
		r.mu.Lock()
		p.attach(c, privateDir, r.childSize())
		r.mu.Unlock()
		r.do(func(s *session.Session) { s.Started(a.ID, c.ID()) })
		status := r.supervise(a.ID, c)
		exited(exit{status: status, privateDir: privateDir})
	})
}

// supervise passes a child's output on until it exits, and returns its status.
func (r *runner) supervise(id effect.ChildID, c *child.Child) int {
	pump := startPump(c, func(output []byte) {
		r.output(id, output)
		r.screen.Pace()
	})
	status := c.Wait()
	pump.awaitLastOutput()
	r.forget(id)
	go func() {
		pump.wait()   // for any process that the child left behind
		_ = c.Close() // nothing is left to flush
	}()
	return status
}

func (r *runner) output(id effect.ChildID, output []byte) {
	handled := r.do(func(s *session.Session) { s.Output(id, output) })
	if !handled {
		r.relayOutput(id, output)
	}
}

func (r *runner) forget(id effect.ChildID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.processes, id)
}

func (r *runner) signalAgents(sig syscall.Signal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return // they have been hung up on, and must be left to exit
	}
	for _, p := range r.processes {
		if p.role == effect.Agent && p.started() {
			p.child.Signal(sig)
		}
	}
}

// The methods from here on need the mutex. A child that has gone is no error to them:
// the session may not have heard of it yet.

func (r *runner) send(to effect.ChildID, input []byte) {
	p := r.processes[to]
	if p == nil {
		return
	}
	accepted := p.send(input)
	if !accepted && !p.droppingInput {
		go r.fail(errInputDropped)
	}
	p.droppingInput = !accepted
}

func (r *runner) hangUp(id effect.ChildID) {
	if p := r.processes[id]; p != nil {
		p.hangUp()
	}
}

// inspect reads the state of a child's terminal in the background. The session always
// gets an answer.
func (r *runner) inspect(id effect.ChildID) {
	answer := func(state program.TerminalState) {
		r.do(func(s *session.Session) { s.Inspected(id, state) })
	}
	p := r.processes[id]
	if p == nil || !p.started() {
		go answer(program.TerminalState{})
		return
	}
	go func() {
		p.inspecting.Lock()
		defer p.inspecting.Unlock()
		answer(p.child.Inspect())
	}()
}

func (r *runner) resizeChildren() {
	size := r.childSize()
	for _, p := range r.processes {
		if p.started() {
			p.child.Resize(size)
		}
	}
}

func (r *runner) childSize() pty.Winsize {
	if r.panicked() {
		return r.Terminal.Part(r.Terminal.Size())
	}
	return r.Terminal.Part(r.session.ChildSize())
}
