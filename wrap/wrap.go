// Package wrap runs a session on the real terminal. It starts the goroutines and
// carries out the session's effects, and decides nothing.
//
// Each descriptor has one blocking reader, and one mutex guards the session.
// Nothing that can block on a child, a client or the disk happens under it.
package wrap

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"lineup/internal/spool"
	"lineup/queue/control"
	"lineup/wrap/child"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

// exitGrace is how long the agent has to end by itself after a signal.
const exitGrace = 2 * time.Second

// Options say what to run.
type Options struct {
	Terminal *tty.Terminal
	Agent    *exec.Cmd
	// Env is the environment of the shell and the editor.
	Env []string
	// Editor is the shell command that edits a file.
	Editor  string
	Session session.Options
	// Trace is the debug log, if the session asks for one.
	Trace *spool.Writer
	// Control, if set, is where the subcommands connect.
	Control *control.Server
}

// A Result is how a session ended.
type Result struct {
	Status int
	// Unsent holds the lines that never went out.
	Unsent []string
	// Fault, if set, is the panic after which lineup was only a relay.
	Fault error
}

type runner struct {
	Options
	done chan struct{}

	mu       sync.Mutex
	session  *session.Session
	children map[session.ChildID]*child.Child
	timer    *time.Timer
	wake     time.Time // when the timer fires, if it is set
	result   Result
	ended    bool
}

// Run runs the agent until it exits, and leaves the terminal as it found it.
func Run(o Options) (Result, error) {
	r := &runner{Options: o, done: make(chan struct{}), children: map[session.ChildID]*child.Child{}}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	defer signal.Stop(signals)

	if o.Session.Mode == nil {
		o.Session.Mode = r.mode
	}
	cols, rows := o.Terminal.Size()
	r.session = session.New(o.Session, cols, rows, time.Now())
	if err := o.Terminal.Raw(); err != nil {
		return Result{}, err
	}
	defer o.Terminal.Restore()
	cols, rows = r.session.ChildSize()
	agent, err := child.Start(o.Agent, cols, rows)
	if err != nil {
		return Result{}, err
	}
	r.children[session.Agent] = agent
	r.do((*session.Session).Tick)
	go func() { r.exited(session.Agent, r.follow(session.Agent, agent)) }()
	go r.readKeys(agent)
	if o.Control != nil {
		go o.Control.Serve(r.answer)
	}
	for {
		select {
		case sig := <-signals:
			r.signal(sig.(syscall.Signal), agent)
		case <-r.done:
			return r.result, nil
		}
	}
}

// do gives the session an event and carries out its effects. It reports whether
// there was a session to take it.
func (r *runner) do(event func(*session.Session)) (ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended || r.result.Fault != nil {
		return false
	}
	defer r.survive()
	for event != nil {
		r.session.At(time.Now())
		event(r.session)
		event = r.carryOut(r.session.Effects())
	}
	return true
}

// carryOut returns the event that follows at once, if there is one.
func (r *runner) carryOut(effects session.Effects) (next func(*session.Session)) {
	r.write(effects.Terminal)
	for _, action := range effects.Actions {
		switch a := action.(type) {
		case session.Send:
			if c := r.children[a.To]; c != nil {
				c.Send([]byte(a.Bytes))
			}
		case session.Resize:
			for _, c := range r.children {
				c.Resize(r.session.ChildSize())
			}
		case session.StartShell:
			go r.runShell(a.ID)
		case session.HangUp:
			if c := r.children[a.ID]; c != nil {
				c.HangUp()
			}
		case session.StartEditor:
			go r.runEditor(a)
		case session.List:
			go r.list(a.Dir)
		case session.Trace:
			r.Trace.Write([]byte(a))
		case session.Suspend:
			r.suspend()
			next = func(s *session.Session) { s.Continued(r.Terminal.Size()) }
		case session.Exit:
			r.result.Unsent = r.session.Unsent()
			r.end(a.Status)
		}
	}
	r.wakeBy(effects.Wake)
	return next
}

func (r *runner) write(p []byte) {
	if len(p) > 0 {
		_, _ = r.Terminal.Out.Write(p) // it fails only once the terminal has gone, which SIGHUP reports
	}
}

// wakeBy only ever brings the timer forward: a Tick too many does no harm.
func (r *runner) wakeBy(t time.Time) {
	if t.IsZero() || !r.wake.IsZero() && !t.Before(r.wake) {
		return
	}
	if r.wake = t; r.timer != nil {
		r.timer.Reset(time.Until(t))
		return
	}
	r.timer = time.AfterFunc(time.Until(t), func() {
		r.do(func(s *session.Session) {
			r.wake = time.Time{}
			s.Tick()
		})
	})
}

func (r *runner) end(status int) {
	if !r.ended {
		r.ended, r.result.Status = true, status
		for _, c := range r.children {
			c.HangUp()
		}
		close(r.done)
	}
}

func (r *runner) readKeys(agent *child.Child) {
	for buf := make([]byte, readSize); ; {
		n, err := r.Terminal.In.Read(buf)
		if err != nil {
			r.signal(syscall.SIGHUP, agent)
			return
		}
		if !r.do(func(s *session.Session) { s.Input(buf[:n]) }) {
			agent.Send(buf[:n])
		}
	}
}

func (r *runner) signal(sig syscall.Signal, agent *child.Child) {
	switch sig {
	case syscall.SIGWINCH:
		if !r.do(func(s *session.Session) { s.Resized(r.Terminal.Size()) }) {
			agent.Resize(r.Terminal.Size())
		}
	case syscall.SIGTSTP:
		r.do((*session.Session).Suspend)
	default:
		agent.Signal(sig)
		time.AfterFunc(exitGrace, func() { agent.Signal(syscall.SIGKILL) })
	}
}

func (r *runner) suspend() {
	agent := r.children[session.Agent]
	agent.Signal(syscall.SIGSTOP)
	r.Terminal.Restore()
	tty.Stop()
	if err := r.Terminal.Raw(); err != nil {
		panic(fmt.Errorf("after Ctrl-Z: %w", err))
	}
	agent.Signal(syscall.SIGCONT)
}

func (r *runner) mode(id session.ChildID) session.Mode {
	if c := r.children[id]; c != nil {
		return session.Mode(c.Mode())
	}
	return session.Mode{}
}
