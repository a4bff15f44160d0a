package engine

import (
	"errors"
	"fmt"
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// This file serves `lineup ask`, whose client stays until its prompt has had a turn.

// An asked is the row that such a client waits for.
type asked struct {
	id     row.ID
	result *outcome.Result // the last that it has had
	gone   bool            // it has left the queue unsent
}

// ask queues a client's prompt.
func (c *Conversation) ask(from client) ([]row.ID, error) {
	work, err := c.carryOut(from.request)
	switch {
	case err != nil:
		return nil, err
	case len(work.Added) == 0:
		return nil, errors.New("the text is empty, so nothing was queued")
	}
	from.asked = &asked{id: work.Added[0]}
	c.engine.clients.lasting = append(c.engine.clients.lasting, from)
	return work.Added, nil
}

func (c *Conversation) isAsker(each client) bool {
	return each.asked != nil && each.request.To == c.number
}

// followAsked notes what a step has done to the rows that clients wait for.
func (c *Conversation) followAsked(work queue.Work) {
	for _, each := range c.engine.clients.lasting {
		if !c.isAsker(each) {
			continue
		}
		a := each.asked
		a.gone = a.gone || row.Index(work.Removed, a.id) >= 0 || row.Index(work.Shelve, a.id) >= 0
		for _, result := range work.Ended {
			if result.Row.ID == a.id && result.Kind != outcome.TakenBack {
				a.result = &result
			}
		}
	}
}

// answerAskers gives the last response to each client whose wait is over.
func (c *Conversation) answerAskers() {
	for _, each := range slices.Clone(c.engine.clients.lasting) {
		if !c.isAsker(each) {
			continue
		}
		if response, over := c.responseTo(each.asked); over {
			c.engine.out.Add(effect.Reply{Ticket: each.ticket, Response: response, Last: true})
			c.engine.Gone(each.ticket)
		}
	}
}

func (c *Conversation) responseTo(a *asked) (response api.Response, over bool) {
	view := c.queue.View()
	atRest := !view.Busy && c.schedule.resumeAt.IsZero() // otherwise a failed turn may be tried again
	waits := row.Index(c.queue.Waiting(), a.id) >= 0
	inFlight := slices.Contains([]row.ID{view.Delivery.Row.ID, view.Turn.Row.ID, view.Unfinished.Row.ID}, a.id)
	mayBeRetried := !atRest && (waits || inFlight)
	switch {
	case a.gone:
		response.Error = fmt.Sprintf("row %d was taken out of the queue", a.id)
	case c.isInspecting(a.id):
		return response, false
	case a.result != nil && a.result.Reply != "":
		response.Reply = a.result.Reply
	case a.result != nil && !a.result.IsFailure():
		response.Error = "the turn has ended, but lineup could not read a reply from " + c.name()
	case waits && atRest:
		response.Error = fmt.Sprintf("row %d is still queued, but the queue is %s", a.id, c.describe())
	case a.result == nil, mayBeRetried:
		return response, false
	case a.result.Message != "":
		response.Error = fmt.Sprintf("the turn did not finish (%s): %s", a.result.Kind, a.result.Message)
	default:
		response.Error = fmt.Sprintf("the turn did not finish (%s)", a.result.Kind)
	}
	return response, true
}
