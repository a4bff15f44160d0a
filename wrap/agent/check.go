package agent

import (
	"time"

	"lineup/queue"
	"lineup/wrap/agent/profile"
)

const (
	// checkText is pasted and erased again. The submit key is never pressed, not even
	// afterwards: Copilot CLI may then send what its editor no longer shows.
	checkText = "lineup doctor is checking\nthis editor"
	// A dialog that stays this long is waiting for the user.
	checkWait = time.Second
)

// A Check tries a profile on an agent that has just started, without sending a prompt.
type Check struct {
	agent *Agent
	part  Part
	since time.Time
	// startingAt is when the agent last had a blank screen, or had not said that it is idle.
	startingAt time.Time
}

// A Part is one thing that a Check tries.
type Part uint8

// The parts, in the order in which they are tried.
const (
	FindingEditor Part = iota
	ReadingState
	ReadingEmpty
	Pasting
	Erasing
)

// A Verdict is how a Check ended.
type Verdict struct {
	// Part is the last that was tried.
	Part   Part
	Passed bool
	// Asking is set if it could go no further because the agent asks the user something.
	Asking bool
	// Exited is set if that was because the agent exited.
	Exited bool
}

// NewCheck starts a check of a.
func NewCheck(a *Agent) *Check {
	return &Check{agent: a, since: a.clock.Now(), startingAt: a.clock.Now()}
}

// Advance returns the bytes to write to the agent, and the verdict once there is one.
func (c *Check) Advance() (keys []byte, verdict *Verdict) {
	_, keys = c.agent.Advance()
	if c.agent.records.main.state != profile.Idle || c.agent.screenIsBlank() {
		c.startingAt = c.agent.clock.Now()
	}
	switch {
	case c.agent.State() == queue.Blocked && c.agent.clock.ElapsedOrWake(c.agent.records.blockedSince, checkWait):
		return nil, &Verdict{Part: c.part, Asking: true}
	case c.passed() && c.part == Erasing:
		return nil, &Verdict{Part: c.part, Passed: true}
	case c.passed():
		c.begin(c.part + 1)
	case c.overdue():
		return nil, &Verdict{Part: c.part, Asking: c.agent.Editor() == queue.Absent && !c.agent.Unrecognised()}
	}
	return keys, nil
}

// Exited returns the verdict for an agent that has exited.
func (c *Check) Exited() Verdict {
	return Verdict{Part: c.part, Exited: true}
}

func (c *Check) passed() bool {
	a := c.agent
	switch c.part {
	case FindingEditor:
		return a.editorShownFor(firstWait)
	case ReadingState:
		return a.State() == queue.Ready
	case Pasting:
		return a.Editor() == queue.Draft && a.sight.editor.ShowsPartOf(checkText) && a.sight.editor.Contains("this editor")
	default:
		return a.Editor() == queue.Empty
	}
}

func (c *Check) overdue() bool {
	a := c.agent
	switch c.part {
	case FindingEditor:
		return a.clock.ElapsedOrWake(c.startingAt, reportWait) || a.clock.ElapsedOrWake(c.since, startWait)
	case ReadingState:
		return a.clock.ElapsedOrWake(c.since, reportWait)
	default:
		return a.clock.ElapsedOrWake(c.since, deliveryWait)
	}
}

func (c *Check) begin(part Part) {
	a := c.agent
	c.part = part
	c.since = a.clock.Now()
	switch part {
	case Pasting:
		a.typing.mirror.Insert(checkText) // so that it is not taken for a suggestion
		a.awaitEcho(awaitingChange)
		for _, piece := range a.profile.Input.Pieces(checkText, a.screen) {
			a.send(piece.Keys)
		}
	case Erasing:
		a.Erase(checkText + " ")
	default:
	}
}
