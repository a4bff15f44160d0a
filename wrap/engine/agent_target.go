package engine

import (
	"log/slog"
	"slices"
	"time"

	"lineup/internal/lib/program"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/agent"
	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

// An agentTarget delivers prompts, and owns the agent's pane.
type agentTarget struct {
	*agent.Agent // nil until it is launched
	conversation *Conversation
	command      profile.Command
	pane         *pane.Pane

	env        []string
	launchDir  string
	launchedAt time.Time
	hideTitle  bool
	inWorktree bool // its command line asks for one
	used       bool // it has been given something, or has had a turn
	replies    turnReplies

	shipment shipment
	inbox    pane.Inbox // has its images, on another machine
}

func (t *agentTarget) kind() row.Kind { return row.Prompt }

func (t *agentTarget) launch(dir string, env []string) {
	engine := t.conversation.engine
	id := t.conversation.ID().String()
	launch := t.command.Launch(dir, env)
	launch.Set = append(launch.Set, api.EnvID+"="+id, api.EnvAgent+"="+id)

	t.Agent = agent.New(t.command.Profile, t.pane.Screen, engine.clock)
	t.env = env
	t.launchedAt = engine.clock.Now()
	t.hideTitle = launch.HideTitle
	t.launchDir = dir
	t.inWorktree = t.command.UsesWorktree()
	t.replies.since = t.launchedAt
	t.replies.query.Prompts = t.command.Operands()
	t.pane.Start(effect.Agent, agentReader{t}, func(string) program.Program { return launch.Program })
	t.conversation.debug("launch", slog.Bool("known", t.command.Profile.Known()))
}

func (t *agentTarget) poll(news []queue.Event) []queue.Event {
	view := t.conversation.queue.View()
	if t.Agent == nil || view.Seen.Agent == queue.Cut {
		return news
	}
	events, keys := t.Advance()
	t.pane.Send(string(keys))
	if slices.ContainsFunc(events, endsTurn) {
		t.conversation.captureAfterTurn()
	}
	events = t.withReplies(events)
	for _, event := range events {
		news = t.follow(news, event)
	}
	t.probeSubagents()
	if seen := t.seen(); seen != view.Seen || len(events) > 0 {
		news = append(news, seen)
	}
	return news
}

func endsTurn(event queue.Event) bool {
	_, ends := event.(queue.TurnEnded)
	return ends
}

// follow passes one of the agent's events on to the queue.
func (t *agentTarget) follow(news []queue.Event, event queue.Event) []queue.Event {
	c := t.conversation
	switch event := event.(type) {
	case queue.Entered:
		t.used = true
		c.emit(Entered{Text: string(event)})
		c.noteInput(string(event))
		if agent.StartsAfresh(string(event)) { // the rows were written for the old conversation
			news = append(news, queue.Clear{})
		}
	case queue.TurnEnded:
		t.used = true
		c.noteActivity()
		c.commands.place.turnEnded(event)
		c.schedule.turnEnded(event)
		c.logOwnTurn(event)
		if event == queue.Failed {
			return append(news, queue.TurnFailed{Message: t.ErrorMessage()})
		}
	}
	return append(news, event)
}

func (t *agentTarget) probeSubagents() {
	probe, due := t.SubagentProbe()
	if !due {
		return
	}
	probe.Dir = t.conversation.dir
	probe.Env = t.env
	t.conversation.engine.panes.RunHelper(probe, func(_ []string, status int) { t.Counted(status) })
}

func (t *agentTarget) send(prompt row.Row) {
	changesNothing := prompt.Role() == row.StartingNew && t.conversationIsNew() && t.RestartsBadly()
	t.used = true
	if changesNothing {
		t.PassOver(prompt)
		return
	}
	if prompt.Role() == row.StartingNew {
		prompt.Text = t.command.Profile.NewCommand()
	}
	if prompt.Pace == row.AtOnce && !prompt.IsTask() && agent.StartsAfresh(prompt.Text) {
		t.conversation.tell(queue.Clear{})
	}
	t.conversation.noteInput(prompt.Text)
	t.replies.notePrompt(prompt.Text, t.conversation.engine.clock.Now())
	t.deliver(prompt)
}

// conversationIsNew reports whether the agent has had no prompt, and has resumed no session.
func (t *agentTarget) conversationIsNew() bool {
	return !t.used && !t.command.OpensSession() && len(t.command.Operands()) == 0
}

func (t *agentTarget) unsent() bool {
	beingTyped := t.Agent != nil && t.Delivering() && !t.Entered()
	return beingTyped || t.shipping()
}
