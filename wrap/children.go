package wrap

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"

	"lineup/internal/lib/program"
	"lineup/wrap/child"
	"lineup/wrap/session"
)

const (
	readSize = 32 << 10
	// A child's terminal stays open for as long as anything that it left behind
	// holds it, so its last output is waited for only until a pause this long,
	// and no longer than drainLimit.
	drainPause, drainLimit = 100 * time.Millisecond, time.Second
	// cannotStart is the status that shells give a program that they cannot run.
	cannotStart = 127
)

// A process is a child from the moment that it is asked for. Its methods need the
// mutex, and do nothing for one that has gone.
type process struct {
	role    session.Role
	child   *child.Child // nil while it is being started
	private string
	early   string // what it was sent meanwhile
	hungUp  bool
}

func (p *process) started() bool { return p != nil && p.child != nil }

func (p *process) send(bytes string) {
	if p.started() {
		p.child.Send([]byte(bytes))
	} else if p != nil {
		p.early += bytes
	}
}

func (p *process) resize(size pty.Winsize) {
	if p.started() {
		p.child.Resize(size)
	}
}

func (p *process) hangUp() {
	if p.started() {
		p.child.HangUp()
	} else if p != nil {
		p.hungUp = true
	}
}

func (r *runner) childSize() pty.Winsize {
	if r.result.Fault != nil {
		return r.Terminal.Part(r.Terminal.Size())
	}
	return r.Terminal.Part(r.session.ChildSize())
}

func (r *runner) mode(id session.ChildID) session.Mode {
	if p := r.processes[id]; p.started() {
		return session.Mode(p.child.Mode())
	}
	return session.Mode{}
}

func (r *runner) signalAgents(sig syscall.Signal) {
	for _, p := range r.processes {
		if p.role == session.Agent && p.started() {
			p.child.Signal(sig)
		}
	}
}

func (r *runner) start(a session.Start) {
	r.launch(a, func(status int, _ string, err error) {
		if err != nil {
			r.output(a.ID, fmt.Appendf(nil, "lineup: %v\r\n", err))
		}
		if !r.do(func(s *session.Session) { s.Exited(a.ID, status) }) {
			r.relay(func(*process) {
				if a.ID == r.relayed {
					r.endRelay(status)
				}
			})
		}
	})
}

// launch runs a program in the background, and calls ended while its private
// directory is still there.
func (r *runner) launch(a session.Start, ended func(status int, private string, err error)) {
	p := &process{role: a.Role}
	r.processes[a.ID] = p
	size := r.childSize()
	r.working.Go(func() {
		status := cannotStart
		private, err := writeFiles(a.Program)
		defer removeAll(private)
		var c *child.Child
		if err == nil {
			args, env := a.Program.Resolve(private, os.Environ())
			c, err = child.Start(args, env, a.Program.Dir, size)
		}
		if err == nil {
			r.attach(p, c, private)
			status = r.follow(a.ID, c)
		}
		r.forget(a.ID)
		ended(status, private, err)
	})
}

func writeFiles(p program.Program) (dir string, err error) {
	if len(p.Files) > 0 {
		dir, err = os.MkdirTemp("", "lineup-")
	}
	for name, text := range p.Files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		}
	}
	return dir, err
}

func removeAll(dir string) { _ = os.RemoveAll(dir) } // what stays is private, and the system's to clear

func (r *runner) forget(id session.ChildID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.processes, id)
}

// attach catches a child up with what has happened while it was being started.
func (r *runner) attach(p *process, c *child.Child, private string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p.child, p.private = c, private
	p.resize(r.childSize())
	if p.send(p.early); p.hungUp {
		p.hangUp()
	}
}

func (r *runner) output(id session.ChildID, p []byte) {
	if !r.do(func(s *session.Session) { s.Output(id, p) }) {
		r.relay(func(*process) {
			if id == r.relayed {
				r.screen.Write(p)
			}
		})
	}
}

// follow relays a child's output until it exits, and returns its status.
func (r *runner) follow(id session.ChildID, c *child.Child) int {
	progress := make(chan struct{}, 1)
	var busy atomic.Bool // with output that the terminal is slow to take
	forgotten := make(chan struct{})
	defer close(forgotten)
	defer r.forget(id)
	go func() {
		defer func() {
			close(progress)
			<-forgotten
			_ = c.Close() // nothing is left to flush
		}()
		for buf := make([]byte, readSize); ; {
			n, err := c.Read(buf)
			if err != nil {
				return
			}
			busy.Store(true)
			r.output(id, buf[:n])
			r.screen.Pace()
			busy.Store(false)
			select {
			case progress <- struct{}{}:
			default:
			}
		}
	}()
	status := c.Wait()
	// A terminal holds less than this many reads of what the child itself wrote.
	for more, reads, late := true, 64, time.Now().Add(drainLimit); more && (reads > 0 || time.Now().Before(late)); {
		select {
		case _, more = <-progress:
			reads--
		case <-time.After(drainPause):
			more = busy.Load()
		}
	}
	return status
}
