// Package wrap runs a session on the real terminal. It starts the goroutines and
// carries out the session's effects, and decides nothing.
//
// Each descriptor has one blocking reader, and one mutex guards the session. Nothing
// that can block on the terminal, a child, a client or the disk happens under it.
package wrap

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"lineup/internal/lib/rawio"
	"lineup/internal/lib/spool"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/planfile"
	"lineup/queue/store"
	"lineup/queue/worktree"
	"lineup/wrap/child"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

const (
	// readSize is the most that one read takes from the keyboard or a child.
	readSize = 32 << 10
	// exitGrace is how long lineup waits for any one thing when it exits.
	exitGrace = 2 * time.Second
)

// Options say what to run.
type Options struct {
	Terminal *tty.Terminal
	Session  session.Options
	Store    *store.Store
	// Snapshots keeps what each row changed.
	Snapshots *worktree.Store
	// Editor is the shell command that edits a file.
	Editor string
	// Notifier is the command line that shows a notification.
	Notifier []string
	// Sequences reads the plans that /run names.
	Sequences planfile.Reader
	// Ledger keeps the plan of `lineup run`.
	Ledger Ledger
	// Control, if set, is where the subcommands connect.
	Control *control.Server
}

// A Result is how a session ended.
type Result struct {
	Status int
	engine.Summary
	// Unsaved, if set, is why the unsent lines are not on disk.
	Unsaved error
	// Fault, if set, is the panic after which lineup was only a relay.
	Fault error
}

// A runner connects one session to the system.
type runner struct {
	Options
	screen   *spool.Writer
	settings *child.Settings // of the user's terminal, before lineup made it raw
	suspends chan struct{}   // has a value while the session waits to be suspended
	finished chan struct{}   // closed once the terminal has taken the last output
	working  sync.WaitGroup  // the children, notifications and saves that exit waits for

	mu         sync.Mutex
	session    *session.Session
	processes  map[effect.ChildID]*process
	clients    map[effect.Ticket]chan api.Response
	lastTicket effect.Ticket
	saver      saver
	alarm      alarm
	recorded   chan struct{}  // closed once the ledger has taken the last stage so far
	relayed    effect.ChildID // the child that has the terminal after a panic
	result     Result
	ended      bool
}

// Run runs a session to its end, and leaves the terminal as it found it.
func Run(o Options) (Result, error) {
	if o.Session.Unattended {
		return newRunner(o).runUnattended(), nil
	}
	return newRunner(o).run()
}

func newRunner(o Options) *runner {
	quickOut := -1
	if !o.Session.Unattended { // a file that is opened again would be written from its start
		quickOut = rawio.Reopen(o.Terminal.Out)
	}
	return &runner{
		Options:   o,
		screen:    spool.New(o.Terminal.Out, quickOut),
		settings:  child.SettingsOf(o.Terminal.In),
		suspends:  make(chan struct{}, 1),
		finished:  make(chan struct{}),
		processes: map[effect.ChildID]*process{},
		clients:   map[effect.Ticket]chan api.Response{},
	}
}

func (r *runner) run() (Result, error) {
	signals, stopSignals := catch(syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	defer stopSignals()
	if err := r.Terminal.Raw(); err != nil {
		return Result{}, err
	}
	defer r.Terminal.Release()
	continues, stopContinues := catch(syscall.SIGCONT)
	defer stopContinues()

	r.startSession()
	go r.readKeys()
	go r.controlJob(continues)
	return r.awaitEnd(signals), nil
}

// runUnattended only writes lines of text.
func (r *runner) runUnattended() Result {
	ending := []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}
	if underNohup := signal.Ignored(syscall.SIGHUP); underNohup {
		// The children must still end when they are hung up on, so it is caught and dropped.
		_, stopDropping := catch(syscall.SIGHUP)
		defer stopDropping()
	} else {
		ending = append(ending, syscall.SIGHUP)
	}
	signals, stopSignals := catch(ending...)
	defer stopSignals()
	r.startSession()
	return r.awaitEnd(signals)
}

func (r *runner) startSession() {
	cols, rows := r.Terminal.Size()
	r.session = session.New(r.Session, cols, rows, time.Now())
	r.do((*session.Session).Tick)
	go r.Store.Dir().SweepImages()
	if r.Control != nil {
		go r.Control.Serve(r.request)
	}
}

func (r *runner) readKeys() {
	buf := make([]byte, readSize)
	for {
		n, err := r.Terminal.In.Read(buf)
		if err != nil {
			r.quit(syscall.SIGHUP)
			return
		}
		keys := buf[:n]
		handled := r.do(func(s *session.Session) { s.Input(keys) })
		if !handled {
			r.relayKeys(keys)
		}
	}
}

// awaitEnd passes signals on until the session is over. After a signal to quit, it
// waits only so long for a terminal that takes no more output.
func (r *runner) awaitEnd(signals <-chan os.Signal) Result {
	var stuck <-chan time.Time
	var quitStatus int
	for {
		select {
		case received := <-signals:
			sig := received.(syscall.Signal)
			go r.handleSignal(sig)
			if asksToQuit(sig) && stuck == nil {
				stuck = time.After(exitGrace)
				quitStatus = child.SignalStatus(sig)
			}
		case <-r.finished:
			return r.windDown()
		case <-stuck:
			// The session itself may be what is stuck, with the mutex held.
			runAtMost(2*exitGrace, func() { r.windDown() })
			return Result{Status: quitStatus} // printing a summary would block too
		}
	}
}

// end stops the session from taking events, and hangs up on every child and client.
// It needs the mutex.
func (r *runner) end(status int) {
	if r.ended {
		return
	}
	r.ended = true
	r.result.Status = status
	for _, p := range r.processes {
		p.hangUp()
	}
	r.dismissClients()
	go func() {
		r.screen.Wait()
		close(r.finished)
	}()
}

// windDown gives the store and the children a moment to finish, and removes the files
// of any child that has not.
func (r *runner) windDown() Result {
	r.mu.Lock()
	r.end(child.SignalStatus(syscall.SIGHUP)) // if the session has not got that far
	r.mu.Unlock()

	runAtMost(exitGrace, r.working.Wait)

	r.mu.Lock()
	result := r.result
	result.Unsaved = r.saver.problem()
	var privateDirs []string
	for _, p := range r.processes {
		privateDirs = append(privateDirs, p.privateDir)
	}
	r.mu.Unlock()

	for _, dir := range privateDirs {
		removePrivateDir(dir)
	}
	return result
}

// runAtMost calls f, and returns when f does or when the time is up.
func runAtMost(limit time.Duration, f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}
