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
)

// survive is deferred, with the mutex held, around everything the session does.
func (r *runner) survive() {
	cause := recover()
	if cause == nil {
		return
	}
	r.result.Fault = fmt.Errorf("%v\n%s", cause, debug.Stack())
	r.write([]byte(dropPanel + "\r\nlineup: internal error. The queue has stopped; the agent goes on without it.\r\n"))
	for id, c := range r.children {
		if id != session.Agent {
			c.HangUp()
		}
	}
	if agent := r.children[session.Agent]; agent != nil {
		agent.Resize(r.Terminal.Size())
	}
	defer func() { _ = recover() }() // the rows may be what is broken
	r.result.Unsent = r.session.Unsent()
}

func (r *runner) relay(p []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		r.write(p)
	}
}

func (r *runner) endRelay(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		r.write([]byte(resetModes))
		r.end(status)
	}
}
