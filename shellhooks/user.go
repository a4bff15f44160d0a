package shellhooks

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"
)

// This file holds the user's own use of the shell.

const (
	// A draft is set aside for a command only once its typing has paused.
	typingPause = 2 * time.Second
	// A line typed ahead starts this soon after the prompt.
	typeAheadWait = 150 * time.Millisecond

	waitAnswer = "wait"
)

type user struct {
	keyAt   time.Time
	midLine bool
	parts   []byte // of a Call
	call    *Call
	unread  string
	answer  string // the last that was sent
}

// Typed notes a key that the user has sent to the shell, or to a command of their own.
func (r *Runner) Typed(endsLine bool) {
	r.user.keyAt, r.user.midLine = r.clock.Now(), !endsLine
	if endsLine && r.stage == Idle && r.trigger == triggerLine { // such a shell has no start mark
		r.enter(Engaged, "")
	}
}

// Free reports whether a command could be run without getting in the user's way.
func (r *Runner) Free() bool {
	u := r.user
	switch {
	case r.command != "" || r.stage > Idle:
		return false
	case u.midLine:
		return r.clock.Over(u.keyAt, typingPause)
	}
	return r.clock.Over(u.keyAt, typeAheadWait) && (u.keyAt.IsZero() || r.clock.Over(r.promptAt, typeAheadWait))
}

// Call returns the agent that the shell has just asked for. It waits for an answer.
func (r *Runner) Call() *Call {
	call := r.user.call
	r.user.call = nil
	return call
}

// Return ends the shell's wait for an agent with an exit status.
func (r *Runner) Return(status int) { r.answer(strconv.Itoa(status)) }

// Block has the shell wait until Return.
func (r *Runner) Block() { r.answer(waitAnswer) }

// Answering reports whether the shell may still hand back keys.
func (r *Runner) Answering() bool { return r.calling && r.user.answer != "" || r.user.parts != nil }

// Unread returns the keys that were typed ahead of a Call, and that the shell has
// handed back.
func (r *Runner) Unread() string {
	unread := r.user.unread
	r.user.unread = ""
	return unread
}

// Decline has the shell run the program itself.
func (r *Runner) Decline() { r.answer("") }

func (r *Runner) answer(text string) {
	if r.calling {
		r.user.answer = syncByte + text + "\n"
		r.keys = append(r.keys, r.user.answer...)
	}
}

// callMark takes the marks of a Call.
func (r *Runner) callMark(name, arg string) {
	switch u := &r.user; name {
	case "part":
		if len(u.parts) < maxCall {
			u.parts = append(u.parts, arg...)
		}
	case "launch":
		call, ok := parseCall(string(u.parts))
		if u.parts, r.calling = nil, true; ok {
			u.call = &call
		} else {
			r.Decline()
		}
	case "answered":
		read, _ := base64.StdEncoding.DecodeString(arg) // keep what is readable
		ahead, answer, _ := strings.Cut(string(read), syncByte)
		u.unread, u.answer, r.calling = strings.ReplaceAll(ahead, "\n", "\r"), "", answer == waitAnswer+"\n"
	}
}
