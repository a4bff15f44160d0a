package wrap

import (
	"fmt"
	"runtime/debug"

	"lineup/wrap/session"
)

// This file is what is left of lineup after a panic: a plain relay, so that the
// agent's work goes on. It trusts nothing that the session knew of the terminal.

const (
	// dropPanel ends any open sequence and gives the child every row.
	dropPanel = "\x18\x1b7\x1b[r\x1b8\x1b[?2026l\x1b[0m\x1b[J"
	// resetModes undoes whatever an agent that was killed may have left on.
	resetModes = "\x18\x1b[<16u\x1b[?1047l\x1b[<16u\x1b[>4m\x1b[?1000;1002;1003;1004;1006;2004;2026;2031l\x1b[?25h\x1b[0m\r\n"

	faultMessage = "\r\nlineup: internal error. The agent goes on without the queue, which is saved for `lineup restore`.\r\n"
)

// survive is deferred, with the mutex held, around everything the session does.
func (r *runner) survive() {
	cause := recover()
	if cause == nil {
		return
	}
	r.result.Fault = fmt.Errorf("%v\n%s", cause, debug.Stack())
	r.screen.Write([]byte(dropPanel + faultMessage))
	r.dismissClients()
	r.relayed = r.session.Foreground()
	if p := r.processes[r.relayed]; p != nil {
		p.resize(r.childSize())
	} else {
		r.endRelay(1)
	}
	defer func() { _ = recover() }() // the rows may be what is broken
	r.result.Summary = r.session.Summary()
	for _, action := range r.session.Salvage() {
		if job, ok := action.(session.Store); ok {
			r.store(job)
		}
	}
}

// relay calls f, with the mutex held, on the child that is relayed after a panic.
func (r *runner) relay(f func(*process)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		f(r.processes[r.relayed])
	}
}

func (r *runner) endRelay(status int) {
	r.screen.Write([]byte(resetModes))
	r.end(status)
}
