// Package child runs one process as the leader of a session on its own PTY.
package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"lineup/internal/lib/program"
	"lineup/internal/lib/rawio"
	"lineup/internal/lib/spool"
)

const (
	// MaxBacklog is how much input may wait for a child that is not reading.
	MaxBacklog = 16 << 20
	// A read of floodSize bytes or more is likely to be followed by another at once.
	floodSize = 256
	// closeCheck is how often a blocked write looks whether the child is being closed.
	closeCheck = time.Second
)

// A Child is a running process and the master side of its terminal.
type Child struct {
	cmd      *exec.Cmd
	master   int  // a descriptor that does not block
	flooding bool // Read expects more at once
	input    *spool.Writer
	closing  atomic.Bool

	inspecting sync.Mutex // guards readers, and keeps master open during Inspect
	readers    readerProbe
}

// Start runs a program on a new terminal with the system's default settings.
func Start(args, env []string, dir string, size pty.Winsize) (*Child, error) {
	return Terminal{Size: size}.Start(args, env, dir)
}

// Start runs a program on a new terminal like t.
func (t Terminal) Start(args, env []string, dir string) (*Child, error) {
	master, slave, err := openPTY()
	if err != nil {
		return nil, fmt.Errorf("cannot open a terminal for %s: %w", args[0], err)
	}
	defer func() { _ = slave.Close() }() // the child has its own copies

	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = env
	cmd.Dir = dir
	cmd.Stdin = slave
	cmd.Stdout = slave
	cmd.Stderr = slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	err = t.configure(slave)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = unix.Close(master)
		return nil, fmt.Errorf("cannot start %s: %w", args[0], err)
	}

	c := &Child{cmd: cmd, master: master, readers: newReaderProbe(cmd.Process.Pid, slave.Name())}
	c.input = spool.New(blockingWriter{c}, master)
	return c, nil
}

// openPTY returns the master as a bare descriptor that does not block. Go's poller
// would watch an os.File, and wake a thread for every write of the child's.
func openPTY() (master int, slave *os.File, err error) {
	file, slave, err := pty.Open()
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = file.Close() }() // master is a copy
	master, err = unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return 0, nil, errors.Join(err, slave.Close())
	}
	if err := unix.SetNonblock(master, true); err != nil {
		return 0, nil, errors.Join(err, slave.Close(), unix.Close(master))
	}
	return master, slave, nil
}

// ID returns the ID of the process, its group and its session.
func (c *Child) ID() int { return c.cmd.Process.Pid }

// Read blocks for the child's output. It fails once nothing holds the terminal.
func (c *Child) Read(p []byte) (int, error) {
	for {
		if !c.flooding {
			rawio.AwaitReadable(c.master)
		}
		n, err := rawio.Read(c.master, p)
		if n > 0 {
			c.flooding = n >= floodSize
			return n, nil
		}
		if !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
			return 0, io.EOF
		}
		if c.flooding {
			c.flooding = rawio.ReadableSoon(c.master)
		}
	}
}

// Send writes p to the child, in order and without blocking: a child that has
// stopped reading holds up nothing but its own input. Once MaxBacklog bytes wait,
// Send drops all of p and reports false.
func (c *Child) Send(p []byte) (accepted bool) {
	if c.input.Backlog() >= MaxBacklog {
		return false
	}
	c.input.Write(p)
	return true
}

// A blockingWriter writes to a child for as long as that takes.
type blockingWriter struct{ child *Child }

func (w blockingWriter) Write(p []byte) (int, error) {
	written := 0
	for written < len(p) {
		if w.child.closing.Load() {
			return written, os.ErrClosed
		}
		if err := rawio.AwaitWritable(w.child.master, closeCheck); err != nil {
			return written, err
		}
		written += rawio.Write(w.child.master, p[written:])
	}
	return written, nil
}

// Resize changes the terminal's size, and the kernel tells the child.
func (c *Child) Resize(size pty.Winsize) {
	winsize := unix.Winsize{Row: size.Rows, Col: size.Cols, Xpixel: size.X, Ypixel: size.Y}
	_ = unix.IoctlSetWinsize(c.master, unix.TIOCSWINSZ, &winsize) // it fails only once the child has gone
}

// Inspect returns the present state of the child's terminal. It may be called at any
// time, also after Close. It reads about other processes, so it can block.
func (c *Child) Inspect() program.TerminalState {
	c.inspecting.Lock()
	defer c.inspecting.Unlock()
	if c.closing.Load() {
		return program.TerminalState{}
	}
	settings, err := unix.IoctlGetTermios(c.master, getTermios)
	if err != nil {
		return program.TerminalState{}
	}
	foreground, _ := unix.IoctlGetInt(c.master, unix.TIOCGPGRP) // zero matches no process
	state := program.TerminalState{
		Hidden:  settings.Lflag&unix.ECHO == 0,
		Raw:     settings.Lflag&unix.ICANON == 0,
		Signals: settings.Lflag&unix.ISIG != 0,
		Leader:  foreground == c.ID(),
	}
	if !state.Hidden && !state.Raw && foreground > 0 {
		state.Reading = c.readers.probe(foreground)
	}
	if state.Raw && !state.Signals && foreground > 0 {
		state.Relayed = c.readers.relays(foreground)
	}
	return state
}

// Signal signals the child's process group.
func (c *Child) Signal(sig syscall.Signal) {
	_ = unix.Kill(-c.ID(), sig) // it fails only once the child has gone
}

// HangUp tells the child that its terminal has gone.
func (c *Child) HangUp() {
	c.Signal(unix.SIGHUP)
	c.Signal(unix.SIGCONT)
}

// Wait returns the child's exit status, as a shell would report it.
func (c *Child) Wait() int {
	err := c.cmd.Wait()
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return 0
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return SignalStatus(status.Signal())
	}
	return exit.ExitCode()
}

// SignalStatus returns the status that shells give a process that a signal has ended.
func SignalStatus(sig syscall.Signal) int { return 128 + int(sig) }

// Close frees the terminal. It must follow the last Read, Send and Resize.
func (c *Child) Close() error {
	c.closing.Store(true)
	c.input.Wait()
	c.inspecting.Lock()
	defer c.inspecting.Unlock()
	return unix.Close(c.master)
}
