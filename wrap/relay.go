package wrap

import (
	"fmt"
	"runtime/debug"

	"lineup/wrap/effect"

	"github.com/charmbracelet/x/ansi"
)

// This file is what is left of lineup after a panic: a plain relay, so that the
// agent's work goes on. It trusts nothing that the session knew of the terminal.

const (
	cancelSequence = "\x18" // ends any escape sequence that is still open
	resetMargins   = "\x1b[r"
	popKittyKeys   = "\x1b[<16u" // more than any program pushes
	leaveAltScreen = "\x1b[?1047l"
	// resetReports turns off mouse, focus, paste and theme reports, and synchronized output.
	resetReports = "\x1b[?1000;1002;1003;1004;1006;2004;2026;2031l"

	// dropPanel gives the child every row of the terminal.
	dropPanel = cancelSequence + ansi.SaveCursor + resetMargins + ansi.RestoreCursor +
		ansi.ResetModeSynchronizedOutput + ansi.ResetStyle + ansi.EraseScreenBelow
	// resetModes undoes whatever an agent that was killed may have left on. Each screen
	// has its own stack of key modes.
	resetModes = cancelSequence + popKittyKeys + leaveAltScreen + popKittyKeys + ansi.ResetModifyOtherKeys +
		resetReports + ansi.ShowCursor + ansi.ResetStyle + "\r\n"

	faultMessage = "\r\nlineup: internal error. The agent keeps running without the queue. `lineup restore` gets the rows back.\r\n"
)

func (r *runner) panicked() bool { return r.result.Fault != nil }

// survivePanic is deferred, with the mutex held, around everything the session does.
func (r *runner) survivePanic() {
	cause := recover()
	if cause == nil {
		return
	}
	r.result.Fault = fmt.Errorf("%v\n%s", cause, debug.Stack())
	r.screen.Write([]byte(r.session.ReturnKeys() + dropPanel + faultMessage))
	r.dismissClients()
	r.salvageQueues()
	r.relayed = r.session.Foreground()
	if r.processes[r.relayed] == nil {
		r.endRelay(1)
		return
	}
	r.resizeChildren()
}

// salvageQueues saves what the session can still tell of its rows.
func (r *runner) salvageQueues() {
	defer func() { _ = recover() }() // the rows may be what is broken
	r.result.Summary = r.session.Summary()
	for _, action := range r.session.Salvage() {
		if job, ok := action.(effect.Store); ok {
			r.save(job)
		}
	}
}

// relay is for an event that the session has not handled. It calls f with the mutex
// held, unless lineup is exiting.
func (r *runner) relay(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		f()
	}
}

func (r *runner) relayKeys(keys []byte) {
	r.relay(func() { r.send(r.relayed, keys) })
}

func (r *runner) relayOutput(from effect.ChildID, output []byte) {
	r.relay(func() {
		if from == r.relayed {
			r.screen.Write(output)
		}
	})
}

func (r *runner) relayExit(of effect.ChildID, status int) {
	r.relay(func() {
		if of == r.relayed {
			r.endRelay(status)
		}
	})
}

func (r *runner) endRelay(status int) {
	r.screen.Write([]byte(resetModes))
	r.end(status)
}
