// Package child runs one process as the leader of a session on its own PTY.
package child

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync/atomic"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"lineup/internal/lib/rawio"
	"lineup/internal/lib/spool"
)

// A Child is a running process and the master side of its terminal.
type Child struct {
	cmd      *exec.Cmd
	fd       int  // the master's, which does not block
	flooding bool // Read expects more at once
	closing  atomic.Bool
	input    *spool.Writer
}

// Start runs a program on a new terminal of the given size.
func Start(args, env []string, dir string, size pty.Winsize) (*Child, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = env, dir
	master, err := pty.StartWithSize(cmd, &size)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	// Go's poller watches the file, and would wake a thread for every write of the child's.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err = errors.Join(err, master.Close()); err != nil {
		return nil, fmt.Errorf("cannot keep the terminal of %s: %w", cmd.Args[0], err)
	}
	c := &Child{cmd: cmd, fd: fd}
	c.input = spool.New(patient{c}, c.fd)
	return c, unix.SetNonblock(c.fd, true)
}

// ID returns the ID of the process, its group and its session.
func (c *Child) ID() int { return c.cmd.Process.Pid }

// Read blocks for the child's output. It fails once nothing holds the terminal.
func (c *Child) Read(p []byte) (int, error) {
	const flood = 256
	for {
		if !c.flooding {
			c.await(false)
		}
		switch n, err := rawio.Read(c.fd, p); {
		case n > 0:
			c.flooding = n >= flood
			return n, nil
		case !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR):
			return 0, io.EOF
		}
		c.flooding = c.flooding && rawio.Soon(c.fd)
	}
}

// await waits until the terminal can be read or written. It uses select, as macOS
// cannot poll a terminal.
func (c *Child) await(writing bool) {
	var set unix.FdSet
	if set.Set(c.fd); writing {
		_, _ = unix.Select(c.fd+1, nil, &set, nil, &unix.Timeval{Sec: 1}) // Linux does not wake it for a hang-up
	} else {
		_, _ = unix.Select(c.fd+1, &set, nil, nil, nil) // the read that follows finds out why
	}
}

// Send writes p to the child, in order and without blocking: a child that has
// stopped reading holds up nothing but its own input.
func (c *Child) Send(p []byte) { c.input.Write(p) }

// patient writes to a child for as long as that takes.
type patient struct{ *Child }

func (c patient) Write(p []byte) (total int, err error) {
	for total < len(p) && !c.closing.Load() {
		c.await(true)
		total += rawio.Write(c.fd, p[total:])
	}
	return total, nil
}

// Resize changes the terminal's size, and the kernel tells the child.
func (c *Child) Resize(size pty.Winsize) {
	_ = unix.IoctlSetWinsize(c.fd, unix.TIOCSWINSZ, &unix.Winsize{Row: size.Rows, Col: size.Cols, Xpixel: size.X, Ypixel: size.Y}) // it fails only once the child has gone
}

// A Mode is how the child's terminal treats keys.
type Mode struct {
	// Hidden is set if keys are not echoed.
	Hidden bool
	// Raw is set if each key is read as it comes, not a line at a time.
	Raw bool
	// Signals is set if keys such as Ctrl-Z send signals.
	Signals bool
	// Leader is set if the child itself is in the foreground, not one of its jobs.
	Leader bool
}

// Mode returns the terminal's present mode.
func (c *Child) Mode() Mode {
	settings, err := unix.IoctlGetTermios(c.fd, getTermios)
	if err != nil {
		return Mode{}
	}
	group, _ := unix.IoctlGetInt(c.fd, unix.TIOCGPGRP) // zero matches no child
	return Mode{
		Hidden:  settings.Lflag&unix.ECHO == 0,
		Raw:     settings.Lflag&unix.ICANON == 0,
		Signals: settings.Lflag&unix.ISIG != 0,
		Leader:  group == c.cmd.Process.Pid,
	}
}

// Signal signals the child's process group.
func (c *Child) Signal(sig syscall.Signal) {
	_ = unix.Kill(-c.cmd.Process.Pid, sig) // as in Resize
}

// HangUp tells the child that its terminal has gone.
func (c *Child) HangUp() {
	c.Signal(unix.SIGHUP)
	c.Signal(unix.SIGCONT)
}

// Wait returns the child's exit status, as a shell would report it.
func (c *Child) Wait() int {
	var exit *exec.ExitError
	if err := c.cmd.Wait(); !errors.As(err, &exit) {
		return 0
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}

// Close frees the terminal. It must follow the last Read and the last Send.
func (c *Child) Close() error {
	c.closing.Store(true)
	c.input.Wait()
	return unix.Close(c.fd)
}
