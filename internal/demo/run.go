package demo

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/wrap/tty"
)

// Run runs the agent on a terminal until the user quits.
func Run(terminal *tty.Terminal) error {
	if err := terminal.Raw(); err != nil {
		return err
	}
	defer terminal.Restore()
	resized, reads := make(chan os.Signal, 1), make(chan []byte)
	signal.Notify(resized, syscall.SIGWINCH)
	go read(terminal.In, reads)

	var clock deadline.Clock
	cols, rows := terminal.Size()
	agent := New(cols, rows, &clock)
	for input, open := []byte(nil), true; open; {
		clock.Set(time.Now())
		if _, err := terminal.Out.Write(agent.Advance(input)); err != nil || agent.Exited() {
			return err
		}
		var wake <-chan time.Time
		if input = nil; !clock.Wake().IsZero() {
			wake = time.After(time.Until(clock.Wake()))
		}
		select {
		case input, open = <-reads:
		case <-resized:
			agent.Resize(terminal.Size())
		case <-wake:
		}
	}
	return nil
}

func read(from *os.File, to chan<- []byte) {
	defer close(to)
	for {
		buf := make([]byte, 4096)
		n, err := from.Read(buf)
		if err != nil {
			return
		}
		to <- buf[:n]
	}
}
