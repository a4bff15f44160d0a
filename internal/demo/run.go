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
	return run(terminal, New)
}

// RunTour is Run for the guided tour.
func RunTour(terminal *tty.Terminal, project Project) error {
	return run(terminal, func(cols, rows int, clock *deadline.Clock) *Agent {
		return NewGuide(cols, rows, clock, project)
	})
}

func run(terminal *tty.Terminal, start func(cols, rows int, clock *deadline.Clock) *Agent) error {
	err := terminal.Raw()
	if err != nil {
		return err
	}
	defer terminal.Restore()

	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	reads := make(chan []byte)
	go read(terminal.In, reads)

	var clock deadline.Clock
	cols, rows := terminal.Size()
	agent := start(cols, rows, &clock)
	var input []byte
	for {
		clock.Set(time.Now())
		_, err := terminal.Out.Write(agent.Advance(input))
		if err != nil || agent.Exited() {
			return err
		}

		input = nil
		select {
		case input = <-reads:
			if input == nil { // the terminal has gone
				return nil
			}
		case <-resized:
			agent.Resize(terminal.Size())
		case <-alarm(clock.Wake()):
		}
	}
}

// alarm returns a channel that delivers at a time, or never if that is zero.
func alarm(at time.Time) <-chan time.Time {
	if at.IsZero() {
		return nil
	}
	return time.After(time.Until(at))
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
