package wrap

import (
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/session"
)

// maxResponses is how many responses wait for a slow client before the oldest go.
const maxResponses = 64

const queueStopped = "this lineup's queue is no longer running"

// request gives the session a subcommand's request. It is a control.Handler.
func (r *runner) request(request api.Request, caller int) (<-chan api.Response, func()) {
	responses := make(chan api.Response, maxResponses)
	lineage := lineageOf(caller)
	var ticket effect.Ticket
	r.do(func(s *session.Session) {
		r.lastTicket++
		ticket = r.lastTicket
		r.clients[ticket] = responses
		for i := range lineage {
			lineage[i].Leader = r.roleOf(lineage[i].Session)
		}
		s.Request(ticket, request, lineage)
	})
	if ticket == 0 { // there was no session to take it
		responses <- api.Response{Error: queueStopped}
		close(responses)
	}
	gone := func() {
		r.do(func(s *session.Session) {
			delete(r.clients, ticket)
			s.Gone(ticket)
		})
	}
	return responses, gone
}

// lineageOf returns a process and its ancestors.
func lineageOf(pid int) []engine.Ancestor {
	var lineage []engine.Ancestor
	for _, p := range control.Lineage(pid) {
		lineage = append(lineage, engine.Ancestor{Process: p.ID, Session: p.Session, Args: p.Args, Env: p.Env})
	}
	return lineage
}

// roleOf returns the role of the child with this process ID. Any other process counts
// as a helper.
func (r *runner) roleOf(pid int) effect.Role {
	for _, p := range r.processes {
		if p.started() && p.child.ID() == pid {
			return p.role
		}
	}
	return effect.Helper
}

func (r *runner) reply(a effect.Reply) {
	responses := r.clients[a.Ticket]
	if responses == nil {
		return
	}
	if len(responses) == maxResponses {
		tryReceive(responses) // makes room, so that the send cannot block
	}
	responses <- a.Response
	if a.Last {
		close(responses)
		delete(r.clients, a.Ticket)
	}
}

func (r *runner) dismissClients() {
	for ticket := range r.clients {
		r.reply(effect.Reply{Ticket: ticket, Response: api.Response{Error: queueStopped}, Last: true})
	}
}
