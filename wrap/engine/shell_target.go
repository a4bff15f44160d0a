package engine

import (
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/shellhooks"
	"lineup/wrap/shell"
)

// A shellTarget runs a conversation's commands, in a shell that it may share with others.
type shellTarget struct {
	conversation *Conversation
	place        place
	job          *shell.Job // nil unless one of its commands is in the shell
	toldBegan    bool
	// orphaned is set if the shell has died since a command fired, and before it was sent.
	orphaned bool
}

func (t *shellTarget) kind() row.Kind { return row.Command }

func (t *shellTarget) send(command row.Row) {
	c := t.conversation
	t.toldBegan = false
	if t.orphaned { // it was written for that shell's variables
		t.orphaned = false
		t.job = &shell.Job{Ending: &shell.Ending{How: outcome.NeverRan, Status: outcome.NoStatus}}
		return
	}
	t.job = c.shell.Run(shellhooks.Command{
		Text:      command.Text,
		Dir:       t.place.enter(command),
		Return:    c.HasAgent() && c.engine.isWrapped(c.shell),
		NoPager:   command.Pace == row.InTurn,
		Contained: command.Anchored && command.Gate,
	})
}

func (t *shellTarget) unsent() bool { return t.job != nil && t.conversation.shell.Starting() }

func (t *shellTarget) poll(news []queue.Event) []queue.Event {
	c := t.conversation
	view := c.queue.View()
	if view.Seen.Agent == queue.Cut {
		return news
	}
	if view.Commands > 0 && c.shell.Pane() == nil {
		c.shell.Start() // so that it is at its prompt when the row fires
	}
	if t.job != nil && t.job.Began && !t.toldBegan {
		t.toldBegan = true
		news = append(news, queue.CommandBegan{Private: t.job.Private})
	}
	if t.job != nil && t.job.Ending != nil {
		return t.finish(news, *t.job.Ending)
	}
	if why := c.locateAgent(); why != reason.None {
		news = append(news, queue.Misplaced{Why: why})
	}
	if t.place.restored.fit == doNotFit {
		t.place.restored.fit = noDoubt
		news = append(news, queue.RestoredElsewhere{})
	}
	if doubt := t.place.inDoubt(); c.HasAgent() && doubt != view.PlaceInDoubt {
		news = append(news, doubt)
	}
	if state := t.state(); state != view.Shell {
		news = append(news, state)
	}
	return news
}

func (t *shellTarget) state() queue.ShellState {
	c := t.conversation
	switch {
	case !c.shell.Free() || c.shellPromised():
		return queue.ShellTaken
	case c.HasAgent() && !t.place.known():
		return queue.ShellUnplaced
	}
	return queue.ShellFree
}

func (t *shellTarget) finish(news []queue.Event, ending shell.Ending) []queue.Event {
	c := t.conversation
	t.job = nil
	c.noteActivity()
	c.schedule.commandEndedAt = c.engine.clock.Now()
	c.secrets.commandEnded(ending, c.engine.clock.Now())
	c.engine.nextTurn = slices.Index(c.engine.conversations, c) + 1
	if ending.How != outcome.NeverRan {
		t.place.commandEnded(c.queue.View().Command.Row, ending, c.HasAgent())
	}
	if ending.KeysUnread {
		c.notice(api.Notice{Kind: api.KeysUnread, Text: ending.Unread})
	}

	news = append(news, queue.CommandEnded{
		How: ending.How, Status: ending.Status, Output: ending.Output, Cut: ending.Cut, FailedCD: ending.FailedCD,
	})
	switch ending.Obstacle {
	case shell.NoDirectory:
		t.place.shellDirGone = true
		news = append(news, queue.Misplaced{Why: reason.DirectoryGone})
	case shell.ShellDeaf:
		c.notice(api.Notice{Kind: api.ShellDeaf})
		if !c.engine.isWrapped(c.shell) {
			c.shell.Stop()
		}
	case shell.NoObstacle:
	}
	return news
}

// shellPromised reports whether some conversation has fired a command for c's shell, or
// another will as soon as it has found its agent's directory.
func (c *Conversation) shellPromised() bool {
	for _, other := range c.engine.conversations {
		view := other.queue.View()
		fired := view.Command.Phase != queue.NotInFlight
		aboutToFire := other != c && view.Wait == reason.FindingDirectory
		if other.shell == c.shell && (fired || aboutToFire) {
			return true
		}
	}
	return false
}
