package wrap

import (
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/wrap/session"
)

// backlog is how many responses wait for a slow client before the oldest go.
const backlog = 64

// request gives the session a subcommand's request.
func (r *runner) request(request api.Request, from int) (<-chan api.Response, func()) {
	responses := make(chan api.Response, backlog)
	var lineage []session.Ancestor
	for _, p := range control.Lineage(from) {
		lineage = append(lineage, session.Ancestor{Process: p.ID, Session: p.Session, Args: p.Args, Env: p.Env})
	}
	var ticket session.Ticket
	if !r.do(func(s *session.Session) {
		r.ticket++
		ticket, r.clients[r.ticket] = r.ticket, responses
		for i := range lineage {
			lineage[i].Leader = r.roleOf(lineage[i].Session)
		}
		s.Request(ticket, request, lineage)
	}) && ticket == 0 {
		responses <- api.Response{Error: "this lineup's queue has stopped"}
		close(responses)
	}
	return responses, func() {
		r.do(func(s *session.Session) {
			delete(r.clients, ticket)
			s.Gone(ticket)
		})
	}
}

func (r *runner) roleOf(process int) session.Role {
	for _, p := range r.processes {
		if p.started() && p.child.ID() == process {
			return p.role
		}
	}
	return session.Helper
}

func (r *runner) reply(a session.Reply) {
	responses := r.clients[a.Ticket]
	if responses == nil {
		return
	}
	if len(responses) == backlog {
		select {
		case <-responses:
		default:
		}
	}
	if responses <- a.Response; a.Last {
		close(responses)
		delete(r.clients, a.Ticket)
	}
}

func (r *runner) dismissClients() {
	for ticket := range r.clients {
		r.reply(session.Reply{Ticket: ticket, Response: api.Response{Error: "this lineup's queue has stopped"}, Last: true})
	}
}
