//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math/bits"
	"time"

	"golang.org/x/sys/unix"
)

// A terminal is the master of the wrapper's PTY. It says that it is an xterm.
type terminal struct {
	fd      int
	presses int
	buf     []byte
	err     error // from the first key that got no answer
}

var replies = []struct{ query, reply string }{
	{"\x1b[>q", "\x1bP>|XTerm(379)\x1b\\"},
	{"\x1b[>0q", "\x1bP>|XTerm(379)\x1b\\"},
	{"\x1b[6n", "\x1b[1;1R"},
	{"\x1b[c", "\x1b[?62;22c"},
}

func (t *terminal) answerQueries(output []byte) {
	for _, r := range replies {
		if bytes.Contains(output, []byte(r.query)) {
			_, _ = unix.Write(t.fd, []byte(r.reply)) // the next key finds a wrapper that has gone
		}
	}
}

// readUntil reads until done returns true for a piece of output, for no longer than
// limit. Each piece starts with the last byte of the one before, so that one of them has
// the child's answer whole.
func (t *terminal) readUntil(limit time.Duration, done func(output []byte) bool) bool {
	deadline := time.Now().Add(limit)
	kept := 0
	for time.Now().Before(deadline) {
		timeout := int(time.Until(deadline).Milliseconds()) + 1
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(t.fd), Events: unix.POLLIN}}, timeout)
		if ready < 1 {
			continue
		}
		n, _ := unix.Read(t.fd, t.buf[kept:])
		if n < 1 {
			return false
		}
		output := t.buf[:kept+n]
		if done(output) {
			return true
		}
		kept = copy(t.buf, output[len(output)-1:])
	}
	return false
}

// idle reads for a while, and answers queries.
func (t *terminal) idle(d time.Duration) {
	t.readUntil(d, func(output []byte) bool {
		t.answerQueries(output)
		return false
	})
}

// awaitChild reports whether the child's first answer appears.
func (t *terminal) awaitChild() bool {
	return t.readUntil(20*time.Second, func(output []byte) bool {
		t.answerQueries(output)
		return bytes.Contains(output, []byte(answer(0)))
	})
}

// press returns the seconds that the child's answer to a key takes. It does not look
// for queries, which would slow a flood.
func (t *terminal) press(key byte) float64 {
	if t.err != nil {
		return 0
	}
	t.presses++
	want := []byte(answer(t.presses))
	began := time.Now()
	if _, err := unix.Write(t.fd, []byte{key}); err != nil {
		t.err = err
		return 0
	}
	answered := t.readUntil(10*time.Minute, func(output []byte) bool { return bytes.Contains(output, want) })
	if !answered {
		t.err = fmt.Errorf("no answer to %q", key)
	}
	return time.Since(began).Seconds()
}

// flood returns the MiB a second at which a flood arrives. mib is rounded down to a
// power of two.
func (t *terminal) flood(kind, mib int) float64 {
	power := bits.Len(uint(mib)) - 1
	t.press(kindKey + byte(kind))
	seconds := t.press(floodKey + byte(power))
	return float64(int(1)<<power) / seconds
}
