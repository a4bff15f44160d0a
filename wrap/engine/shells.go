package engine

import (
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/shellhooks"
	"lineup/wrap/shell"
)

// This file follows the shells themselves, and the conversations that they start.

// isWrapped reports whether sh is the user's wrapped shell.
func (e *Engine) isWrapped(sh *shell.Shell) bool { return e.WrapsShell() && sh == e.First().shell }

// advanceShell acts on the news of c's shell, and reports whether there was any.
func (e *Engine) advanceShell(c *Conversation) bool {
	if e.panes.LinkLost() && c.queue.View().Seen.Agent != queue.Cut {
		c.closeSecrets()
		c.cutOff()
		c.shell.Forget()
		return true
	}
	if e.isWrapped(c.shell) && c != e.First() {
		return false
	}
	events := c.shell.Advance()
	for _, event := range events {
		switch event := event.(type) {
		case shell.Connected:
			c.launch(event.Dir, event.Env)
			c.emit(Connected{})
		case shell.Called:
			e.answerCall(c.shell, event.Call)
		case shell.KeysReturned:
			c.emit(KeysReturned(event))
		case shell.UserInterrupted:
			c.userInterrupted(event)
		case shell.Died:
			e.shellDied(c, event)
		}
	}
	return len(events) > 0
}

// userInterrupted stops the rows that wait behind a command of the user's own.
func (c *Conversation) userInterrupted(event shell.UserInterrupted) {
	if c.HasAgent() || c.queue.View().Waiting == 0 {
		return
	}
	if event.Suspended {
		c.tell(queue.UserSuspended{})
		return
	}
	c.schedule.commandEndedAt = c.engine.clock.Now()
	c.tell(queue.UserInterrupted{})
}

func (e *Engine) shellDied(c *Conversation, died shell.Died) {
	if died.Was == shell.Connecting || e.isWrapped(c.shell) {
		for _, each := range e.conversations {
			each.tell(queue.Together(each.commands.poll(nil))) // how its last command ended
		}
		e.End(Ending{Status: died.Status})
		return
	}
	c.shell.Stop()
	if died.Early {
		c.notice(api.Notice{Kind: api.ShellDiedEarly, Number: died.Status})
		return
	}
	c.notice(api.Notice{Kind: api.ShellDied, Number: died.Status})
	if died.Was == shell.Idle {
		c.commands.orphaned = c.queue.View().Command.Phase == queue.Saving
		c.tell(queue.ShellDied{})
	}
}

// answerCall starts a conversation for a shell in which the user has typed an agent's name.
func (e *Engine) answerCall(caller *shell.Shell, call *shellhooks.Call) {
	command := e.options.Agents.Recognise(call.Args)
	if !command.Profile.Known() || !command.Interactive() {
		caller.Decline()
		return
	}
	var c *Conversation
	if waits := caller.Accept(call); waits { // so commands need a shell of their own
		c = e.newConversation(e.newShell(call.Dir, call.Env), call.Dir, &command)
		c.caller = caller
	} else {
		c = e.newConversation(caller, call.Dir, &command)
	}
	c.launch(call.Dir, call.Env)
	c.refresh()
	c.emit(Opened{})
}

func (e *Engine) agentExited(c *Conversation, status int) {
	if status == 0 { // that finishes a row such as /exit
		c.Agent().Exited()
		c.tell(queue.Together(c.agent.poll(nil)))
	}
	if c == e.First() {
		e.End(Ending{Status: status, ByAgent: true})
		return
	}
	e.remove(c, status)
}

// remove ends a conversation other than the first, and its guests.
func (e *Engine) remove(c *Conversation, status int) {
	for _, guest := range c.guests() {
		e.remove(guest, status)
	}
	if c.host != nil {
		c.host.handoffs.lose(c, status)
	}
	c.refresh()
	c.updateWatchers()
	c.close()
	if p := c.shell.Pane(); p != nil && !e.isWrapped(c.shell) {
		c.shell.Stop()
		p.Close()
	}
	if c.caller != nil {
		c.caller.Return(status)
	}
	c.agent.pane.Close()
	e.conversations = slices.DeleteFunc(e.conversations, func(other *Conversation) bool { return other == c })
	c.emit(Closed{c.summary()})
}
