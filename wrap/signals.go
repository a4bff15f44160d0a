package wrap

import (
	"os"
	"os/signal"
	"syscall"

	"lineup/wrap/child"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

// catch delivers signals on a channel until stop is called.
func catch(signals ...os.Signal) (caught <-chan os.Signal, stop func()) {
	channel := make(chan os.Signal, len(signals))
	signal.Notify(channel, signals...)
	return channel, func() { signal.Stop(channel) }
}

func asksToQuit(sig syscall.Signal) bool {
	return sig != syscall.SIGWINCH && sig != syscall.SIGTSTP
}

func (r *runner) handleSignal(sig syscall.Signal) {
	switch sig {
	case syscall.SIGWINCH:
		r.resize()
	case syscall.SIGTSTP:
		r.do((*session.Session).Suspend)
	default:
		r.quit(sig)
	}
}

func (r *runner) resize() {
	handled := r.do(func(s *session.Session) { s.Resized(r.Terminal.Size()) })
	if !handled {
		r.relay(r.resizeChildren)
	}
}

func (r *runner) quit(sig syscall.Signal) {
	status := child.SignalStatus(sig)
	handled := r.do(func(s *session.Session) { s.Quit(status) })
	if !handled {
		r.relay(func() { r.endRelay(status) })
	}
}

// requestSuspend hands the session's Suspend to controlJob.
func (r *runner) requestSuspend() {
	select {
	case r.suspends <- struct{}{}:
	default: // one request is enough
	}
}

// controlJob is the goroutine that stops lineup, and takes the terminal back when
// lineup is continued.
func (r *runner) controlJob(continues <-chan os.Signal) {
	for {
		select {
		case <-r.suspends:
			r.suspend(continues)
		case <-continues:
			r.recoverFromStop()
		case <-r.finished:
			return
		}
	}
}

// suspend stops the agents and lineup, as Ctrl-Z does, and returns after fg.
func (r *runner) suspend(continues <-chan os.Signal) {
	r.signalAgents(syscall.SIGSTOP)
	r.screen.Wait()
	if r.hasEnded() {
		return // a signal came while the terminal was slow
	}
	r.Terminal.Restore()
	tryReceive(continues) // an earlier signal must not pass for this stop's end
	if err := tty.Stop(); err == nil {
		<-continues
	}
	r.signalAgents(syscall.SIGCONT)
	r.retakeTerminal()
	r.continueSession()
}

// recoverFromStop follows a SIGSTOP from outside, which lineup could not see coming.
// The user's shell may have had the terminal since then, so the session goes through
// a suspension after the fact, and draws everything again.
func (r *runner) recoverFromStop() {
	r.retakeTerminal()
	if !tty.JobControl() {
		return
	}
	r.do((*session.Session).Suspend)
	suspended := tryReceive(r.suspends)
	if suspended {
		r.continueSession()
	}
}

func (r *runner) retakeTerminal() {
	if err := r.Terminal.Raw(); err != nil {
		r.quit(syscall.SIGHUP) // the terminal has gone
	}
}

func (r *runner) continueSession() {
	r.do(func(s *session.Session) { s.Continued(r.Terminal.Size()) })
}

func (r *runner) hasEnded() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ended
}

// tryReceive takes a value from a channel if one is waiting.
func tryReceive[T any](channel <-chan T) (received bool) {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
