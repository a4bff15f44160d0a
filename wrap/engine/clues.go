package engine

import (
	"strings"
	"time"

	"lineup/queue"
	"lineup/wrap/agent/locate"
)

// This file watches the agent for what the search for its directory needs to know.

const (
	// An agent that is starting goes to its directory within startLimit. If it has drawn
	// something and is then quiet for startPause, it is asking the user something instead.
	startLimit = 30 * time.Second
	startPause = 3 * time.Second
	// A slash command can move an agent, which shows that a moment later. It has done so
	// once it has been quiet for movePause, or after moveLimit.
	moveLimit = 3 * time.Second
	movePause = 500 * time.Millisecond
)

type clues struct {
	started   bool      // its editor has shown
	disturbed bool      // it has had a slash command, or shown a menu
	slashAt   time.Time // when it last had a slash command
	justMoved bool      // one since its last turn may have moved it

	// above and below are the rows around its editor, as they were when they last named a
	// directory. A dialog covers them, and some agents show other things there in a turn.
	above, below []string
	redrawn      bool // since they were last looked at
}

// noteInput takes a line that the agent is given. It is empty if it could not be read.
func (c *Conversation) noteInput(line string) {
	p := &c.commands.place
	if line == "" || strings.HasPrefix(strings.TrimSpace(line), "/") {
		p.clues.disturbed = true
		p.clues.slashAt = c.engine.clock.Now()
	}
	if locate.MayMove(line) {
		p.agentMayMove()
	}
}

func (c *Conversation) gatherClues() {
	a := c.Agent()
	if a == nil {
		return
	}
	seen := &c.commands.place.clues
	switch editor := a.Editor(); {
	case a.State() == queue.Starting, editor == queue.Unsettled:
	case editor != queue.Absent:
		seen.started = true
	case seen.started && a.State() != queue.Blocked:
		seen.disturbed = true
	}
	c.rememberFooter()
}

func (c *Conversation) rememberFooter() {
	p := &c.commands.place
	if p.rules.Footer.Role == locate.Unused || !p.clues.redrawn || !c.agentAtRest() {
		return
	}
	p.clues.redrawn = false
	above, below := c.Agent().AroundEditor()
	if p.rules.Footer.Shows(above, below) {
		p.clues.above = above
		p.clues.below = below
	}
}

// agentAtRest reports whether the agent is between turns, with an empty editor.
func (c *Conversation) agentAtRest() bool {
	return c.Agent().State() == queue.Ready && c.Agent().Editor() == queue.Empty
}

// agentMayBeMoving reports whether a search now might find the directory that it is leaving.
func (c *Conversation) agentMayBeMoving() bool {
	seen := &c.commands.place.clues
	clock := c.engine.clock
	outputAt := c.agent.pane.OutputAt()
	if !seen.started {
		asking := !c.Agent().Blank() && clock.ElapsedOrWake(outputAt, startPause)
		return !asking && !clock.ElapsedOrWake(c.agent.launchedAt, startLimit)
	}
	if clock.ElapsedOrWake(seen.slashAt, moveLimit) {
		return false
	}
	quiet := clock.ElapsedOrWake(seen.slashAt, movePause) && clock.ElapsedOrWake(outputAt, movePause)
	return !quiet
}

// aroundEditor returns the rows in which to look for the agent's directory. An agent that
// has to be found there moves only when it is at rest.
func (c *Conversation) aroundEditor() (above, below []string) {
	p := &c.commands.place
	above, below = c.Agent().AroundEditor()
	if p.rules.Footer.Shows(above, below) || c.agentAtRest() || p.clues.below == nil {
		return above, below
	}
	return p.clues.above, p.clues.below
}
