// Package child runs one process as the leader of a session on its own PTY.
package child

import (
	"errors"
	"fmt"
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
	input  *spool.Writer // it fails only once the child has gone, which Wait reports
}

// Start runs a program on a new terminal of the given size.
func Start(args, env []string, dir string, size pty.Winsize) (*Child, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = env, dir
	master, err := pty.StartWithSize(cmd, &size)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	return &Child{cmd: cmd, master: master, input: spool.New(master)}, nil
}

// ID returns the ID of the process, its group and its session.
func (c *Child) ID() int { return c.cmd.Process.Pid }

// Read blocks for the child's output. It fails once nothing holds the terminal.
func (c *Child) Read(p []byte) (int, error) { return c.master.Read(p) }

// Send writes p to the child, in order and without blocking: a child that has
// stopped reading holds up nothing but its own input.
func (c *Child) Send(p []byte) { c.input.Write(p) }

// Resize changes the terminal's size, and the kernel tells the child.
func (c *Child) Resize(size pty.Winsize) {
	_ = pty.Setsize(c.master, &size) // it fails only once the child has gone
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
	fd := int(c.master.Fd())
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return Mode{}
	}
	group, _ := unix.IoctlGetInt(fd, unix.TIOCGPGRP) // zero matches no child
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

// Close hangs up on whatever still uses the terminal, once no Read is blocked.
func (c *Child) Close() error { return c.master.Close() }
