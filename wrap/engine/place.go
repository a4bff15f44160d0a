package engine

import (
	"cmp"
	"path"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/locate"
	"lineup/wrap/pane"
)

const (
	// searchLimit is how long the search for the agent's directory may take.
	searchLimit = 10 * time.Second
	// One that takes longer, or finds nothing, may only have met a busy machine or a screen
	// that was about to change. So it is tried this often, with searchPause in between.
	searchTries = 3
	searchPause = 500 * time.Millisecond
)

// A place decides where a conversation's commands run. That is where the agent works,
// until a command of the user's moves them. An agent can move at any time, so it is looked
// for again before a command whenever it has done anything since.
type place struct {
	api.Place
	// restoredFrom is where the agent of some restored rows worked, until that has been
	// compared with where this one does.
	restoredFrom string
	shellDirGone bool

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
	p.restoredFrom = cmp.Or(saved.AgentDir, p.AgentDir)
	p.shellDirGone = false
	p.agentActed()
}

// enter returns the directory for a command that is about to run. If the last could not be
// entered, the user has since been told that this one is the agent's.
func (p *place) enter() string {
	if p.shellDirGone {
		p.shellDirGone = false
		p.ShellDir = p.AgentDir
	}
	return p.ShellDir
}

// commandEnded takes the directory that a command ended in. Without an agent, commands run
// wherever the user has left their shell.
func (p *place) commandEnded(dir string, hasAgent bool) {
	if hasAgent {
		p.ShellDir = cmp.Or(dir, p.ShellDir)
	} else {
		p.Place = api.Place{}
	}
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

func (p *place) shellFollows() bool { return p.ShellDir == p.AgentDir && p.restoredFrom == "" }

// diverges reports whether an agent that is found in dir has moved, and left the shell behind.
func (p *place) diverges(dir string) bool {
	agentMoved := dir != cmp.Or(p.restoredFrom, p.AgentDir)
	return agentMoved && !p.shellFollows() && dir != p.ShellDir
}

func (p *place) followAgent(dir string) reason.Code {
	diverges := p.diverges(dir)
	if p.shellFollows() {
		p.ShellDir = dir
	}
	p.AgentDir = dir
	p.restoredFrom = ""
	if diverges {
		return reason.DirectoryMoved
	}
	return reason.None
}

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
	needed := view.Commands > 0 || c.captures.inWorkTree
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

// directories returns where the agent works, and where commands run.
func (c *Conversation) directories() api.Place {
	p := c.commands.place.Place
	if !c.HasAgent() {
		return api.Place{ShellDir: cmp.Or(p.ShellDir, c.shell.Dir())}
	}
	return p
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
