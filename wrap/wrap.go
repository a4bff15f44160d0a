// Package wrap runs a session on the real terminal. It starts the goroutines and
// carries out the session's effects, and decides nothing.
//
// Each descriptor has one blocking reader, and one mutex guards the session.
// Nothing that can block on a child, a client or the disk happens under it.
package wrap

import (
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"lineup/internal/lib/rawio"
	"lineup/internal/lib/spool"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/store"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

const (
	// exitGrace is how long the way out waits for any one thing.
	exitGrace = 2 * time.Second
	// A write longer than burst is what a hidden child had saved up.
	burst = 4 * readSize
)

// Options say what to run.
type Options struct {
	Terminal *tty.Terminal
	Session  session.Options
	Store    *store.Store
	// Editor is the shell command that edits a file, and Notifier the arguments of
	// one that shows a notification.
	Editor   string
	Notifier []string
	// Trace is the debug log, if the session asks for one.
	Trace *spool.Writer
	// Control, if set, is where the subcommands connect.
	Control *control.Server
}

// A Result is how a session ended.
type Result struct {
	Status int
	session.Summary
	// Unsaved, if set, is why the unsent lines are not on disk.
	Unsaved error
	// Fault, if set, is the panic after which lineup was only a relay.
	Fault error
}

type runner struct {
	Options
	screen  *spool.Writer
	done    chan Result
	working sync.WaitGroup // children, notifications and the store

	mu        sync.Mutex
	session   *session.Session
	processes map[session.ChildID]*process
	clients   map[session.Ticket]chan api.Response
	ticket    session.Ticket
	jobs      []session.Store
	storing   bool
	timer     *time.Timer
	wake      time.Time // when the timer fires, if it is set
	relayed   session.ChildID
	result    Result
	ended     bool
}

// Run runs a session to its end, and leaves the terminal as it found it.
func Run(o Options) (Result, error) {
	r := &runner{
		Options: o, screen: spool.New(o.Terminal.Out, rawio.Reopen(o.Terminal.Out)), done: make(chan Result, 1),
		processes: map[session.ChildID]*process{}, clients: map[session.Ticket]chan api.Response{},
	}
	if o.Session.Mode == nil {
		o.Session.Mode = r.mode
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := o.Terminal.Raw(); err != nil {
		return Result{}, err
	}
	defer o.Terminal.Restore()
	cols, rows := o.Terminal.Size()
	r.session = session.New(o.Session, cols, rows, time.Now())
	r.do((*session.Session).Tick)
	go r.readKeys()
	if o.Control != nil {
		go o.Control.Serve(r.request)
	}
	var stuck <-chan time.Time // on a terminal that takes no more output
	for {
		select {
		case sig := <-signals:
			go r.signal(sig.(syscall.Signal))
			if sig != syscall.SIGWINCH && sig != syscall.SIGTSTP && stuck == nil {
				stuck = time.After(exitGrace)
			}
		case <-stuck:
			return Result{Status: signalled(syscall.SIGHUP)}, nil
		case result := <-r.done:
			result.Unsaved = r.windDown()
			return result, nil
		}
	}
}

func signalled(sig syscall.Signal) int { return 128 + int(sig) }

// windDown gives the store and the children a moment to finish.
func (r *runner) windDown() (unsaved error) {
	finished := make(chan struct{})
	go func() {
		r.working.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(exitGrace):
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.processes {
		removeAll(p.private)
	}
	if r.storing {
		return os.ErrDeadlineExceeded
	}
	return r.result.Unsaved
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
	r.session.At(time.Now())
	event(r.session)
	for r.carryOut(r.session.Effects()) {
		r.session.At(time.Now())
		r.session.Continued(r.Terminal.Size())
	}
	return true
}

// carryOut reports whether lineup has been suspended and continued meanwhile.
func (r *runner) carryOut(effects session.Effects) (continued bool) {
	if r.screen.Write(effects.Terminal); len(effects.Terminal) > burst {
		go r.giveMemoryBack()
	}
	for _, action := range effects.Actions {
		switch a := action.(type) {
		case session.Send:
			r.processes[a.To].send(a.Bytes)
		case session.Start:
			r.start(a)
		case session.Resize:
			for _, p := range r.processes {
				p.resize(r.childSize())
			}
		case session.HangUp:
			r.processes[a.ID].hangUp()
		case session.StartEditor:
			r.startEditor(a)
		case session.List:
			go r.list(a.Dir)
		case session.Store:
			r.store(a)
		case session.Reply:
			r.reply(a)
		case session.Notify:
			r.working.Go(func() { r.notify(string(a)) })
		case session.Trace:
			r.Trace.Write([]byte(a))
		case session.Suspend:
			r.suspend()
			continued = true
		case session.Exit:
			r.result.Summary = r.session.Summary()
			r.end(a.Status)
		}
	}
	r.wakeBy(effects.Wake)
	return continued
}

// giveMemoryBack frees what a burst has needed, as an idle program collects no garbage.
func (r *runner) giveMemoryBack() {
	r.screen.Wait()
	debug.FreeOSMemory()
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
		for _, p := range r.processes {
			p.hangUp()
		}
		r.dismissClients()
		go func(result Result) {
			r.screen.Wait()
			r.done <- result
		}(r.result)
	}
}

func (r *runner) readKeys() {
	for buf := make([]byte, readSize); ; {
		n, err := r.Terminal.In.Read(buf)
		if err != nil {
			r.signal(syscall.SIGHUP)
			return
		}
		if !r.do(func(s *session.Session) { s.Input(buf[:n]) }) {
			r.relay(func(p *process) { p.send(string(buf[:n])) })
		}
	}
}

func (r *runner) signal(sig syscall.Signal) {
	switch sig {
	case syscall.SIGWINCH:
		if !r.do(func(s *session.Session) { s.Resized(r.Terminal.Size()) }) {
			r.relay(func(p *process) { p.resize(r.childSize()) })
		}
	case syscall.SIGTSTP:
		r.do((*session.Session).Suspend)
	default:
		if !r.do(func(s *session.Session) { s.Quit(signalled(sig)) }) {
			r.relay(func(*process) { r.endRelay(signalled(sig)) })
		}
	}
}

func (r *runner) suspend() {
	r.signalAgents(syscall.SIGSTOP)
	r.screen.Wait()
	r.Terminal.Restore()
	tty.Stop()
	r.signalAgents(syscall.SIGCONT)
	if err := r.Terminal.Raw(); err != nil {
		panic(fmt.Errorf("after Ctrl-Z: %w", err))
	}
}
