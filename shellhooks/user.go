package shellhooks

import "time"

// This file keeps lineup's commands out of the way of the user's own typing.

const (
	// A draft is set aside for a command only once its typing has paused.
	typingPause = 2 * time.Second
	// A line typed ahead starts this soon after the prompt.
	typeAheadWait = 150 * time.Millisecond
)

// typing is what the user has typed into the shell.
type typing struct {
	keyAt   time.Time // of the last key since lineup's last command
	midLine bool
}

// Typed notes a key that the user has sent to the shell, or to a command of their own.
func (r *Runner) Typed(endsLine bool) {
	r.typing = typing{keyAt: r.clock.Now(), midLine: !endsLine}
	hasStartMark := r.trigger != triggerLine
	if endsLine && r.stage == Idle && !hasStartMark {
		r.become(Engaged)
	}
}

// Free reports whether a command could be run without getting in the user's way.
func (r *Runner) Free() bool {
	switch {
	case r.flight != nil || r.stage == Engaged:
		return false
	case r.typing.keyAt.IsZero():
		return true
	case r.typing.midLine:
		return r.clock.ElapsedOrWake(r.typing.keyAt, typingPause)
	default:
		return r.clock.ElapsedOrWake(r.typing.keyAt, typeAheadWait) && r.clock.ElapsedOrWake(r.promptAt, typeAheadWait)
	}
}
