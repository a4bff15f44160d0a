//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/creack/pty"
)

// round starts a wrapper, and adds to each of its measures.
func (p plan) round(command string, s samples) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command("sh", "-c", "exec "+strings.ReplaceAll(command, "{}", self))
	cmd.Env = append(os.Environ(), childVariable+"=1", "TERM=xterm-256color", "LANG=C.UTF-8", "SHELL=/bin/sh")

	began := time.Now()
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: cols, Rows: rows})
	if err != nil {
		return err
	}
	t := &terminal{fd: int(master.Fd()), buf: make([]byte, 64<<10)}
	defer endRound(t, master)
	appeared := t.awaitChild()
	if !appeared {
		return errors.New("the child did not appear")
	}
	s.add(start, time.Since(began).Seconds()*1e3)
	t.idle(300 * time.Millisecond)

	for range p.keys {
		s.add(echo, t.press(echoKey)*1e6)
		t.idle(time.Millisecond)
	}
	for kind, f := range floods {
		s.add(f.measure, t.flood(kind, p.mib))
	}

	if p.idleRounds <= 0 {
		return t.err
	}
	t.idle(time.Second / 2)
	before := measureUsage(self)
	t.idle(time.Second)
	after := measureUsage(self)
	s.add(wakeUps, after.runs-before.runs)
	s.add(memory, after.resident)
	s.add(privateMemory, after.private)

	if p.soak > 0 {
		for kind := range floods {
			t.flood(kind, p.soak/len(floods))
		}
		s.add(memoryAfter, measureUsage(self).resident)
	}
	return t.err
}

func endRound(t *terminal, master *os.File) {
	_, _ = master.Write([]byte{quitKey})
	t.idle(time.Second)
	killDescendants()
	_ = master.Close()
	reapChildren()
}
