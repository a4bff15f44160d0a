package engine

import (
	"cmp"
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/agent"
	"lineup/wrap/agent/profile"
	"lineup/wrap/pane"
	"lineup/wrap/shell"
)

// A target is somewhere that rows go. A conversation has one for each kind of row.
type target interface {
	// kind returns the kind of row that it takes.
	kind() row.Kind
	// poll appends what the queue has not yet been told.
	poll(news []queue.Event) []queue.Event
	// send starts to deliver a row. A later poll says how that ended.
	send(r row.Row)
	// unsent reports whether the last row that it was given is known not to have got out.
	unsent() bool
}

// A Conversation is a queue and its targets: a running agent and a shell. A wrapped shell's
// own queue is a conversation without an agent.
type Conversation struct {
	engine *Engine
	number int
	dir    string // where it was started

	queue    *queue.Queue
	targets  []target
	agent    *agentTarget // nil if there is none
	commands *shellTarget
	handoffs *handoffTarget
	shell    *shell.Shell
	// host, if set, is the conversation that has started this one with /to.
	host *Conversation
	// caller, if set, is the shell that waits for the agent's exit status.
	caller *shell.Shell

	record    record
	secrets   secrets
	schedule  schedule
	overtime  overtime
	tasks     tasks
	captures  captures
	receipts  receipts
	sequences []string // the names that /run knows
	proposals []*api.Review
	progress  api.Progress
	snapshot  api.Snapshot
}

// newConversation makes a conversation whose agent, if it has one, is yet to be launched.
func (e *Engine) newConversation(sh *shell.Shell, dir string, command *profile.Command) *Conversation {
	options := e.options.Queue
	options.NoAgent = command == nil
	options.Inspect = true
	options.Agents = e.options.Agents.Names()
	c := &Conversation{engine: e, number: e.lastNumber, dir: dir, shell: sh, queue: queue.New(options)}
	c.commands = &shellTarget{conversation: c}
	c.handoffs = &handoffTarget{host: c}
	c.targets = []target{c.commands, c.handoffs}
	if command != nil {
		c.agent = &agentTarget{conversation: c, command: *command, pane: e.panes.New()}
		c.targets = append(c.targets, c.agent)
	}
	e.lastNumber++
	e.conversations = append(e.conversations, c)
	return c
}

// launch starts the agent, in dir and with env.
func (c *Conversation) launch(dir string, env []string) {
	c.agent.launch(dir, env)
	c.dir = c.agent.command.Dir(dir)
	c.commands.place.begin(c.agent.command.Profile.Locate, c.dir)
	if c.host == nil {
		c.record.job.Recall = &api.Recall{Peek: true}
	}
}

// ID returns the name by which subcommands reach the conversation.
func (c *Conversation) ID() api.ID {
	return api.ID{Process: c.engine.options.Process, Number: c.number}
}

// HasAgent reports whether this is more than a wrapped shell's own queue.
func (c *Conversation) HasAgent() bool { return c.agent != nil }

// Agent returns the agent, or nil if none has been launched.
func (c *Conversation) Agent() *agent.Agent {
	if c.agent == nil {
		return nil
	}
	return c.agent.Agent
}

// Pane returns the agent's pane or, if there is no agent, the shell's.
func (c *Conversation) Pane() *pane.Pane {
	if c.agent == nil {
		return c.shell.Pane()
	}
	return c.agent.pane
}

// Shell returns the shell that runs the conversation's commands.
func (c *Conversation) Shell() *shell.Shell { return c.shell }

// OwnsJob reports whether the shell is running a command of this conversation's.
func (c *Conversation) OwnsJob() bool {
	job := c.shell.Job()
	return job != nil && job == c.commands.job
}

func (c *Conversation) agentName() string {
	if c.agent == nil {
		return ""
	}
	return c.agent.command.Profile.Name
}

func (c *Conversation) name() string { return cmp.Or(c.agentName(), "shell") }

// Do carries out a command of the user's. If it returns an error, nothing has changed.
func (c *Conversation) Do(command queue.Command) error {
	_, err := c.do(command)
	c.refresh()
	return err
}

func (c *Conversation) do(command queue.Command) (queue.Work, error) {
	c.captures.outdate() // whoever gives the command may just have changed a file
	switch command := command.(type) {
	case queue.Submit:
		return c.submit(command)
	case queue.Resume:
		return c.resume(command)
	case queue.Hold:
		c.schedule.cancel()
	}
	return c.step(command)
}

// SetInputFree says whether the user's input is on screen and empty.
func (c *Conversation) SetInputFree(free bool) {
	if free != c.queue.View().InputFree {
		c.tell(queue.InputFree(free))
		if !free { // a line has begun, which may call a sequence that is new
			c.listSequences()
		}
		c.refresh()
	}
}

// advance reports whether anything happened.
func (c *Conversation) advance() bool {
	revision := c.queue.View().Revision
	var news []queue.Event
	for _, t := range c.targets {
		news = t.poll(news)
	}
	c.guardSecrets() // before a command's end can let the next row fire
	if len(news) > 0 {
		c.tell(queue.Together(news))
	}
	c.followReceipts()
	c.followFailure()
	c.followSchedule()
	c.followTimeout()
	c.prepareStep()
	c.sendOnceSaved()
	shipped := c.HasAgent() && c.agent.advanceShipment()
	return shipped || c.queue.View().Revision != revision
}

func (c *Conversation) sendOnceSaved() {
	if !c.queue.View().Saving() {
		return
	}
	c.save()
	ready := c.readyToInspect()
	if c.engine.savedUpTo(c.record.lastSend) && ready {
		c.tell(queue.Saved{At: c.engine.clock.Now()})
	}
}

// tell gives the queue news, which it never refuses.
func (c *Conversation) tell(news queue.Event) { _, _ = c.step(news) }

// step gives the queue an event, and does the work that follows.
func (c *Conversation) step(event queue.Event) (queue.Work, error) {
	editing := c.queue.View().Editing
	work, err := c.queue.Step(event)
	if err != nil {
		return work, err
	}
	c.debugStep(event)
	c.recordWork(work)
	c.followTasks(work)
	c.followAsked(work)
	for _, call := range work.Expand {
		c.expand(call)
	}
	for _, r := range work.Send {
		c.send(r)
	}
	wasEdited := func(r row.Row) bool { return r.ID == editing }
	if slices.ContainsFunc(work.Removed, wasEdited) || slices.ContainsFunc(work.Shelve, wasEdited) {
		c.emit(EditLost{})
	}
	if len(work.Ended) > 0 {
		c.followReceipts()
	}
	return work, nil
}

func (c *Conversation) send(r row.Row) {
	if r.Pace == row.Forced && c.Agent() != nil {
		c.Agent().GoOn()
	}
	if waitsItsTurn(r) {
		c.progress = api.Draining
	}
	for _, t := range c.targets {
		if t.kind() == r.Target() {
			t.send(r)
		}
	}
	c.emit(Sent{r})
}

// cutOff brings back every row in flight, as the targets are out of reach for good.
func (c *Conversation) cutOff() {
	var unsent []row.Kind
	for _, t := range c.targets {
		if t.unsent() {
			unsent = append(unsent, t.kind())
		}
	}
	c.tell(queue.CutOff{Unsent: unsent})
	if c.HasAgent() {
		c.agent.dropImages()
	}
}

// noteActivity is called when a turn or a command ends.
func (c *Conversation) noteActivity() {
	if c.progress == api.Fresh {
		c.progress = api.Attended
	}
}

// waitsItsTurn reports whether r was queued by the user. The end of one that was handed over is
// news for its host alone.
func waitsItsTurn(r row.Row) bool { return r.Pace == row.InTurn && !r.Handed() }

// followProgress notices the queue starting, stopping and getting to its end.
func (c *Conversation) followProgress() {
	view := c.queue.View()
	was := c.progress
	switch waiting := c.queue.Waiting(); {
	case view.Unfinished.Row.Handed(): // its host decides what follows
	case c.schedule.waitsOutLimit():
		c.progress = api.Draining
	case view.Stopped() && !view.Busy:
		c.progress = api.Halted
	case view.Stopped(): // something is still under way, so it has not come to rest yet
	case len(waiting) > 0 && waitsItsTurn(waiting[len(waiting)-1]):
		c.progress = api.Draining
	case was == api.Halted, was == api.Draining && !view.Busy:
		c.progress = api.Attended
	}
	if c.progress == was {
		return
	}
	c.refresh()
	if c.progress == api.Halted {
		c.log(api.Entry{Event: api.Stopped, Outcome: c.describe()})
	}
	if c.progress == api.Halted || was == api.Draining {
		c.emit(Rested{Was: was})
	}
}
