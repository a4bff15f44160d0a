package engine

import (
	"cmp"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/wrap/agent/locate"
	"lineup/wrap/pane"
)

// A place decides where a conversation's commands run. That is where the agent works,
// until a command of the user's moves them. An agent can move at any time, so it is looked
// for again before a command whenever it has done anything since.
type place struct {
	api.Place
	restored     restoredRows
	shellDirGone bool
	taskMove     taskMove
	failedMove   failedMove

	rules locate.Rules
	clues clues

	knowledge knowledge
	// sought is set if a search has ended since the agent started, or was last told to move.
	sought bool
	// worthSaving asks for a search although no command is about to run, so that the saved
	// queue names the right directory.
	worthSaving bool
	search      *pane.Pane
	searchedAt  time.Time
	failures    int // in a row
	failedAt    time.Time
	result      *searchResult
	unfindable  bool // the last search failed, and the user has been told
}

// knowledge says how far AgentDir can be trusted.
type knowledge uint8

const (
	stale knowledge = iota
	searching
	current
)

// restoredRows follows whether some restored rows were written for where this agent works.
type restoredRows struct {
	// agentDir is where their own agent worked, until this one has been found.
	agentDir string
	fit      fit
}

type fit uint8

const (
	noDoubt   fit = iota // there are none, they seem to fit, or the queue has been told that they do not
	mayNotFit            // this agent was last seen elsewhere, but may have moved there
	doNotFit             // this agent has been found elsewhere, and the queue has yet to be told
)

func (r *restoredRows) compareWith(foundDir string) {
	r.fit = noDoubt
	if r.agentDir != "" && r.agentDir != foundDir {
		r.fit = doNotFit
	}
	r.agentDir = ""
}

// A searchResult has no directory if the search failed.
type searchResult struct{ dir string }

func (p *place) begin(rules locate.Rules, dir string) {
	p.rules = rules
	p.AgentDir = dir
	p.ShellDir = dir
	p.worthSaving = true
}

func (p *place) known() bool { return p.knowledge == current }

func (p *place) agentActed() {
	p.clues.redrawn = true
	if p.knowledge == current {
		p.knowledge = stale
	}
}

func (p *place) agentMayMove() {
	p.agentActed()
	p.clues.justMoved = true
	p.worthSaving = true
	p.sought = false
}

func (p *place) turnEnded(how queue.TurnEnded) {
	p.agentActed()
	p.worthSaving = true
	if how == queue.Clean { // any move that a slash command made has shown by now
		p.clues.slashAt = time.Time{}
		p.clues.justMoved = false
	}
}

// restore goes back to where some saved rows were to run. Older files do not say.
func (p *place) restore(saved api.Place) {
	if saved.ShellDir == "" {
		return
	}
	p.ShellDir = saved.ShellDir
	p.restored = restoredRows{agentDir: cmp.Or(saved.AgentDir, p.AgentDir)}
	if p.restored.agentDir != p.AgentDir {
		p.restored.fit = mayNotFit
	}
	p.shellDirGone = false
	p.agentActed()
}

// inDoubt reports whether restored prompts may have been written for another directory.
func (p *place) inDoubt() queue.PlaceInDoubt {
	return queue.PlaceInDoubt(p.restored.fit == mayNotFit && !p.known())
}

// take acts on the result of a search, which a command may be waiting for. It returns why
// the queue must hold, or None.
func (p *place) take(found searchResult, awaited bool) reason.Code {
	p.result = nil
	turnEndedSince := p.worthSaving
	p.sought = p.sought || !turnEndedSince
	wouldHold := found.dir == "" || p.diverges(found.dir)
	if turnEndedSince || (wouldHold && !awaited) { // the hold comes when a command is next
		p.knowledge = stale
		return reason.None
	}
	p.failures++
	if found.dir == "" && !p.unfindable && p.failures < searchTries {
		p.knowledge = stale
		p.failedAt = p.searchedAt
		return reason.None
	}

	p.failures = 0
	p.knowledge = current
	alreadyTold := p.unfindable
	p.unfindable = found.dir == ""
	switch {
	case !p.unfindable:
		return p.followAgent(found.dir)
	case alreadyTold:
		return reason.None
	}
	return reason.DirectoryUnknown
}

// timedOut gives up on a search. It returns why the queue must hold, or None.
func (p *place) timedOut(awaited bool) reason.Code {
	p.search.Close()
	return p.take(searchResult{}, awaited)
}

func (p *place) shellFollows() bool { return p.ShellDir == p.AgentDir && p.restored.agentDir == "" }

// diverges reports whether an agent that is found in dir has moved, and left the shell behind.
func (p *place) diverges(dir string) bool {
	agentMoved := dir != cmp.Or(p.restored.agentDir, p.AgentDir)
	return agentMoved && !p.shellFollows() && dir != p.ShellDir
}

func (p *place) followAgent(dir string) reason.Code {
	diverges := p.diverges(dir)
	if p.shellFollows() {
		p.ShellDir = dir
	}
	p.AgentDir = dir
	p.restored.compareWith(dir)
	if diverges {
		return reason.DirectoryMoved
	}
	return reason.None
}

// directories returns where the agent works, and where commands run.
func (c *Conversation) directories() api.Place {
	p := c.commands.place.Place
	if !c.HasAgent() {
		return api.Place{ShellDir: cmp.Or(p.ShellDir, c.shell.Dir())}
	}
	return p
}

// worktree returns the one in which the agent was started, if it was, and if that is known.
func (c *Conversation) worktree() string {
	if !c.HasAgent() || !c.agent.inWorktree {
		return ""
	}
	if found := c.commands.place.AgentDir; found != c.dir {
		return found
	}
	return c.agent.command.Worktree()
}

// home returns the directory that the conversation is known by, after the name of its
// machine if that is another.
func (c *Conversation) home() string {
	dir := c.dir
	if !c.HasAgent() {
		dir = c.shell.Dir()
	}
	if link := c.engine.panes.Link(); link != nil {
		return link.Name + ":" + dir
	}
	return dir
}
