// Package child runs one process as the leader of a session on its own PTY.
package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"lineup/internal/spool"
)

// A Child is a running process and the master side of its terminal.
type Child struct {
	cmd    *exec.Cmd
	master *os.File
	fd     int // the master's, which does not block
	input  *spool.Writer
}

// Start runs a program on a new terminal of the given size.
func Start(args, env []string, dir string, size pty.Winsize) (*Child, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = env, dir
	master, err := pty.StartWithSize(cmd, &size)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	c := &Child{cmd: cmd, master: master, fd: int(master.Fd())}
	c.input = spool.New(patient{c})
	return c, unix.SetNonblock(c.fd, true)
}

// ID returns the ID of the process, its group and its session.
func (c *Child) ID() int { return c.cmd.Process.Pid }

// Read blocks for the child's output. It fails once nothing holds the terminal. A
// terminal gives out 4 KiB at a time, so in a flood it is read until p is full.
func (c *Child) Read(p []byte) (total int, err error) {
	const flood = 1024
	for total < len(p) {
		n, err := unix.Read(c.fd, p[total:])
		total += max(n, 0)
		switch {
		case total > 0 && n < flood:
			return total, nil
		case errors.Is(err, unix.EAGAIN):
			c.await(unix.POLLIN)
		case n <= 0 && !errors.Is(err, unix.EINTR):
			return 0, io.EOF
		}
	}
	return total, nil
}

// await reports whether the terminal is still open.
func (c *Child) await(events int16) bool {
	fds := []unix.PollFd{{Fd: int32(c.fd), Events: events}}
	_, _ = unix.Poll(fds, -1) // the read or write that follows finds out why
	return fds[0].Revents&(unix.POLLHUP|unix.POLLERR|unix.POLLNVAL) == 0
}

// Send writes p to the child, in order and without blocking: a child that has
// stopped reading holds up nothing but its own input.
func (c *Child) Send(p []byte) {
	if c.input.Idle() {
		n, _ := unix.Write(c.fd, p) // the spool tries again
		p = p[max(n, 0):]
	}
	c.input.Write(p)
}

// patient writes to a child for as long as that takes.
type patient struct{ *Child }

func (c patient) Write(p []byte) (total int, err error) {
	for total < len(p) && c.await(unix.POLLOUT) {
		n, _ := unix.Write(c.fd, p[total:]) // await reports a child that has gone
		total += max(n, 0)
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
	c.input.Wait()
	return c.master.Close()
}
