package engine

import (
	"errors"
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/wrap/effect"
)

// respond prepares a reply. It goes out once what it acknowledges has been saved.
func (e *Engine) respond(ticket effect.Ticket, response api.Response, err error) {
	if refused, ok := errors.AsType[queue.RowError](err); ok {
		response.Refused = refused.Index + 1
	}
	if err != nil {
		response.Error = err.Error()
	}
	lasts := slices.ContainsFunc(e.clients.lasting, func(each client) bool { return each.ticket == ticket })
	e.clients.replies = append(e.clients.replies, effect.Reply{Ticket: ticket, Response: response, Last: !lasts})
}

func (c *Conversation) answerRestore(err error) {
	for _, ticket := range c.record.restoring {
		c.engine.respond(ticket, api.Response{Status: api.Status{ID: c.ID()}}, err)
	}
	c.record.restoring = nil
}

// reply sends the replies that are due, and any news to those who watch.
func (e *Engine) reply() {
	if len(e.clients.replies) == 0 && len(e.clients.lasting) == 0 {
		return
	}
	e.refresh()
	for _, r := range e.clients.replies {
		if c := e.numbered(r.Response.Status.ID.Number); c != nil {
			r.Response.Status = c.status()
		}
		if e.storage.health != healthy {
			r.Response.Warning = "the queue is not being saved, so it would not survive a crash"
		}
		e.out.Add(r)
	}
	e.clients.replies = nil
	// A script that has waited for a row may go on to look it up in the log.
	if !e.Ended() && !e.savedUpTo(e.storage.logged) {
		return
	}
	for _, c := range e.conversations {
		c.updateWatchers()
	}
}

func (c *Conversation) updateWatchers() {
	c.answerAskers()
	lasting := c.engine.clients.lasting
	for i := range lasting {
		if request := lasting[i].request; request.To == c.number && request.Op == api.Watch {
			c.updateWatcher(&lasting[i])
		}
	}
}

func (c *Conversation) updateWatcher(watcher *client) {
	status := c.status()
	news := status
	news.Offered = nil
	news.Running = nil
	news.Current = nil
	news.Task = nil
	news.Logging = false
	if news == watcher.told {
		return
	}
	watcher.told = news
	c.engine.out.Add(effect.Reply{Ticket: watcher.ticket, Response: api.Response{Status: status}})
	if over, _ := status.Outcome(); over && status.Failures > 0 {
		c.tell(queue.Reported{})
	}
}

// dismissClients ends the requests that last on a conversation that has ended.
func (c *Conversation) dismissClients() {
	var staying []client
	for _, each := range c.engine.clients.lasting {
		if each.request.To != c.number {
			staying = append(staying, each)
			continue
		}
		response := api.Response{Error: c.name() + " has exited"}
		c.engine.out.Add(effect.Reply{Ticket: each.ticket, Response: response, Last: true})
	}
	c.engine.clients.lasting = staying
}
