package shellhooks

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// This file follows a shell that asks lineup to start an agent.

const (
	// maxCall is more than any system allows for arguments and environment.
	maxCall = 8 << 20
	// waitAnswer has the shell wait for another answer.
	waitAnswer = "wait"
)

type callState uint8

const (
	notCalling callState = iota
	sendingCall
	awaitingAnswer
	readingAnswer // lineup has answered, and the shell has not yet said what it read
)

// A caller is the shell's side of a Call.
type caller struct {
	state  callState
	parts  []byte
	call   *Call  // until Runner.Call takes it
	unread string // until Runner.Unread takes it
}

// waits reports whether the shell is waiting on lineup.
func (c *caller) waits() bool { return c.state == awaitingAnswer || c.state == readingAnswer }

func (c *caller) addPart(part string) {
	c.state = sendingCall
	if len(c.parts) < maxCall {
		c.parts = append(c.parts, part...)
	}
}

// answered takes all that the shell read, up to and with lineup's answer.
func (c *caller) answered(encoded string) {
	read, _ := base64.StdEncoding.DecodeString(encoded) // keep what is readable
	typedAhead, answer, _ := strings.Cut(string(read), syncByte)
	c.unread = strings.ReplaceAll(typedAhead, "\n", "\r")
	c.state = notCalling
	if answer == waitAnswer+"\n" {
		c.state = awaitingAnswer
	}
}

// hangUp ends a call from which the shell has gone back to its prompt.
func (c *caller) hangUp() {
	c.state = notCalling
	c.parts = nil
}

func (r *Runner) onLaunch() {
	call, ok := parseCall(string(r.caller.parts))
	r.caller.parts = nil
	r.caller.state = awaitingAnswer
	if !ok {
		r.Decline()
		return
	}
	r.caller.call = &call
}

// Call takes the agent that the shell has just asked for, if any. The shell then
// waits for Return, Block or Decline.
func (r *Runner) Call() *Call {
	call := r.caller.call
	r.caller.call = nil
	return call
}

// Return ends the shell's wait for an agent with an exit status.
func (r *Runner) Return(status int) { r.answer(strconv.Itoa(status)) }

// Block has the shell wait until Return.
func (r *Runner) Block() { r.answer(waitAnswer) }

// Decline has the shell run the program itself.
func (r *Runner) Decline() { r.answer("") }

func (r *Runner) answer(text string) {
	if r.caller.waits() {
		r.caller.state = readingAnswer
		r.send(syncByte + text + "\n")
	}
}

// Answering reports whether the shell may still hand back keys.
func (r *Runner) Answering() bool {
	return r.caller.state == sendingCall || r.caller.state == readingAnswer
}

// Unread takes the keys that were typed ahead of a Call, and that the shell has
// handed back.
func (r *Runner) Unread() string {
	unread := r.caller.unread
	r.caller.unread = ""
	return unread
}
