package engine

import (
	"path"
	"time"

	"lineup/queue"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/locate"
)

// This file decides when to look for the agent's directory, and starts the search.

const (
	// searchLimit is how long the search for the agent's directory may take.
	searchLimit = 10 * time.Second
	// One that takes longer, or finds nothing, may only have met a busy machine or a screen
	// that was about to change. So it is tried this often, with searchPause in between.
	searchTries = 3
	searchPause = 500 * time.Millisecond
)

// locateAgent starts and follows the search for the agent's directory. It returns why the
// queue must hold, or None.
func (c *Conversation) locateAgent() reason.Code {
	p := &c.commands.place
	clock := c.engine.clock
	awaited := c.queue.View().Wait == reason.FindingDirectory
	why := reason.None
	c.gatherClues()
	switch {
	case p.result != nil:
		why = p.take(*p.result, awaited)
	case p.knowledge == searching && clock.ElapsedOrWake(p.searchedAt, searchLimit):
		why = p.timedOut(awaited)
	}
	if p.knowledge == stale && c.wantsSearch() {
		c.startSearch()
		clock.WakeIn(searchLimit)
	}
	return why
}

func (c *Conversation) wantsSearch() bool {
	if c.Agent() == nil || c.agent.pane.Process() == 0 {
		return false
	}
	view := c.queue.View()
	commandIsNext := view.Wait == reason.Snapshot && view.Head.Kind == row.Command
	if view.Wait == reason.FindingDirectory || (commandIsNext && c.commands.place.worthSaving) {
		return !c.agentMayBeMoving() && c.engine.clock.ElapsedOrWake(c.commands.place.failedAt, searchPause)
	}
	if c.snapshotsLackPlace() {
		return !c.agentMayBeMoving()
	}
	needed := view.Commands > 0 || c.captures.inWorkTree || c.agent.inWorktree
	return c.commands.place.worthSaving && needed && c.hasTimeToSearch() && !c.agentMayBeMoving()
}

// snapshotsLackPlace reports whether a snapshot now might be of a directory that the agent has left.
func (c *Conversation) snapshotsLackPlace() bool {
	p := &c.commands.place
	return !p.sought && p.clues.started && c.takesSnapshots() && !c.agentAtWork()
}

// hasTimeToSearch is false at either end of a turn, when a search would slow a prompt down.
func (c *Conversation) hasTimeToSearch() bool {
	view := c.queue.View()
	if view.Stopped() {
		return true
	}
	return view.Seen.Agent == queue.Working && c.engine.clock.ElapsedOrWake(view.Current().SentAt, searchPause)
}

func (c *Conversation) startSearch() {
	p := &c.commands.place
	a := c.agent
	now := c.engine.clock.Now()
	query := locate.Query{
		Rules:       p.rules,
		PID:         a.pane.Process(),
		Args:        a.command.OwnArgs(),
		Env:         a.env,
		Age:         now.Sub(a.launchedAt),
		Undisturbed: !p.clues.disturbed,
		JustMoved:   p.clues.justMoved,
	}
	query.Above, query.Below = c.aroundEditor()
	p.knowledge = searching
	p.worthSaving = false
	p.searchedAt = now
	p.search = c.engine.panes.RunHelper(locate.Program(query), func(lines []string, status int) {
		p.result = &searchResult{}
		if status == 0 && len(lines) > 0 && path.IsAbs(lines[len(lines)-1]) {
			p.result.dir = lines[len(lines)-1]
		}
	})
}
