// Package tty is the user's real terminal: its mode, its size and job control.
package tty

import (
	"fmt"
	"os"
	"os/signal"
	"regexp"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A Terminal is where lineup reads keys and draws.
type Terminal struct {
	In, Out *os.File
	saved   *term.State
}

// Interactive reports whether both ends are a terminal.
func (t *Terminal) Interactive() bool {
	return term.IsTerminal(int(t.In.Fd())) && term.IsTerminal(int(t.Out.Fd()))
}

// Raw passes every key and byte through unchanged, until Restore.
func (t *Terminal) Raw() (err error) {
	if t.saved, err = term.MakeRaw(int(t.In.Fd())); err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	return nil
}

// Restore undoes Raw.
func (t *Terminal) Restore() {
	if t.saved != nil {
		_ = term.Restore(int(t.In.Fd()), t.saved) // it fails only if the terminal has gone
	}
}

// Size returns the terminal's size, or the customary one if it has none.
func (t *Terminal) Size() (cols, rows int) {
	cols, rows, err := term.GetSize(int(t.Out.Fd()))
	if err != nil || cols == 0 || rows == 0 {
		return 80, 24
	}
	return cols, rows
}

// Part returns the size of so many of the terminal's cells, in pixels too, which
// programs that show images need.
func (t *Terminal) Part(cols, rows int) pty.Winsize {
	part := pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}
	if whole, err := pty.GetsizeFull(t.Out); err == nil && whole.Rows > 0 {
		part.X, part.Y = whole.X, whole.Y/whole.Rows*part.Rows
	}
	return part
}

// JobControl reports whether there is a shell to come back from Stop with. A
// process in its session leader's group has none.
func JobControl() bool {
	session, err := unix.Getsid(0)
	return err == nil && session != unix.Getpgrp()
}

// Stop stops this job, as Ctrl-Z would, and returns once it is continued.
func Stop() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	// A Go program that has caught SIGTSTP cannot be stopped by it again.
	if unix.Kill(0, unix.SIGSTOP) == nil {
		<-continued
	}
}

// Ask sends queries and returns the replies, once the terminal has got through them.
func (t *Terminal) Ask(queries string) (replies string, err error) {
	const patience = 2000 // ms
	if err := t.Raw(); err != nil {
		return "", err
	}
	defer t.Restore()
	_, err = t.Out.WriteString(queries + "\x1b[c") // which every terminal answers
	for buf, last := make([]byte, 1024), regexp.MustCompile(`\[\?[\d;]*c`); err == nil && !last.MatchString(replies); {
		n, failed := unix.Poll([]unix.PollFd{{Fd: int32(t.In.Fd()), Events: unix.POLLIN}}, patience)
		if n > 0 {
			n, err = t.In.Read(buf)
			replies += string(buf[:n])
		} else if failed == nil {
			break
		}
	}
	return replies, err
}
