// Package tty is the user's real terminal: its mode, its size and job control.
package tty

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// The size of a terminal that reports none.
const (
	defaultCols = 80
	defaultRows = 24
)

// replyWait is how long Ask waits for a terminal that says nothing.
const replyWait = 2 * time.Second

// A Terminal is where lineup reads keys and draws.
type Terminal struct {
	In, Out *os.File

	mu       sync.Mutex
	saved    *term.State // the mode to restore, or nil if the terminal is not raw
	released bool
}

// Interactive reports whether both ends are a terminal.
func (t *Terminal) Interactive() bool {
	return term.IsTerminal(int(t.In.Fd())) && term.IsTerminal(int(t.Out.Fd()))
}

// Raw passes every key and byte through unchanged, until Restore. Call it again if
// another program may have changed the mode meanwhile.
func (t *Terminal) Raw() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.released {
		return nil
	}
	before, err := term.MakeRaw(int(t.In.Fd()))
	if err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	if t.saved == nil {
		t.saved = before
	}
	return nil
}

// Restore undoes Raw.
func (t *Terminal) Restore() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.saved != nil {
		_ = term.Restore(int(t.In.Fd()), t.saved) // it fails only if the terminal has gone
		t.saved = nil
	}
}

// Release restores the terminal for good: from now on, Raw does nothing.
func (t *Terminal) Release() {
	t.mu.Lock()
	t.released = true
	t.mu.Unlock()
	t.Restore()
}

// Size returns the terminal's size, or the customary one if it has none.
func (t *Terminal) Size() (cols, rows int) {
	cols, rows, err := term.GetSize(int(t.Out.Fd()))
	if err != nil || cols == 0 || rows == 0 {
		return defaultCols, defaultRows
	}
	return cols, rows
}

// Part returns the size of so many of the terminal's cells, in pixels too, which
// programs that show images need.
func (t *Terminal) Part(cols, rows int) pty.Winsize {
	part := pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}
	whole, err := pty.GetsizeFull(t.Out)
	if err != nil || whole.Rows == 0 {
		return part
	}
	cellHeight := whole.Y / whole.Rows
	part.X = whole.X
	part.Y = cellHeight * part.Rows
	return part
}

// Ask sends queries and returns the replies. It ends them with a request for the
// device attributes, which every terminal answers, and reads up to that answer.
func (t *Terminal) Ask(queries string) (replies string, err error) {
	if err := t.Raw(); err != nil {
		return "", err
	}
	defer t.Restore()
	if _, err := t.Out.WriteString(queries + ansi.RequestPrimaryDeviceAttributes); err != nil {
		return "", err
	}
	attributes := regexp.MustCompile(`\[\?[\d;]*c`)
	buf := make([]byte, 1024)
	for !attributes.MatchString(replies) && t.awaitInput(replyWait) {
		n, err := t.In.Read(buf)
		if err != nil {
			return replies, err
		}
		replies += string(buf[:n])
	}
	return replies, nil
}

// awaitInput reports whether there is something to read before the timeout.
func (t *Terminal) awaitInput(timeout time.Duration) bool {
	poll := []unix.PollFd{{Fd: int32(t.In.Fd()), Events: unix.POLLIN}}
	for {
		n, err := unix.Poll(poll, int(timeout.Milliseconds()))
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

// JobControl reports whether there is a shell to come back from Stop with. A
// process in its session leader's group has none.
func JobControl() bool {
	session, err := unix.Getsid(0)
	return err == nil && session != unix.Getpgrp()
}

// Stop stops this job, as Ctrl-Z would. It may return just before the job stops, so
// the caller waits for SIGCONT.
func Stop() error {
	// A Go program that has caught SIGTSTP cannot be stopped by it again.
	return unix.Kill(0, unix.SIGSTOP)
}
