package session

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/api"
)

// This file serves the subcommands.

// A Ticket names one client's request.
type Ticket int

type client struct {
	ticket    Ticket
	request   api.Request
	fromAgent bool
	shell     int
	told      api.Status // of a watcher
}

type clients struct {
	waiting []client
	replies []Reply // until what they acknowledge is saved
	lasting []client
}

// A script is what subcommands have left with a conversation.
type script struct {
	proposals []api.Request
	restoring []Ticket
	resumeAt  time.Time
}

// Request takes a subcommand's request. A Reply will follow.
func (s *Session) Request(ticket Ticket, request api.Request, lineage []Ancestor) {
	s.clients.waiting = append(s.clients.waiting, client{ticket: ticket, request: request, fromAgent: s.fromAgent(lineage), shell: shellOf(lineage)})
}

// Gone says that a client has hung up.
func (s *Session) Gone(ticket Ticket) {
	is := func(each client) bool { return each.ticket == ticket }
	if i := slices.IndexFunc(s.clients.lasting, is); i >= 0 {
		request := s.clients.lasting[i].request
		if c := s.numbered(request.To); c != nil && request.Op == api.Lock {
			c.note(queue.Lock{ID: request.IDs[0]})
		}
	}
	s.clients.lasting, s.clients.waiting = slices.DeleteFunc(s.clients.lasting, is), slices.DeleteFunc(s.clients.waiting, is)
}

// serve reports whether there were any requests.
func (s *Session) serve() bool {
	waiting := s.clients.waiting
	s.clients.waiting = nil
	for _, each := range waiting {
		if response, now := s.answer(each); now {
			lasts := slices.ContainsFunc(s.clients.lasting, func(other client) bool { return other.ticket == each.ticket })
			s.clients.replies = append(s.clients.replies, Reply{each.ticket, response, !lasts})
		}
	}
	return len(waiting) > 0
}

func (s *Session) answer(from client) (response api.Response, now bool) {
	request := from.request
	c := s.numbered(request.To)
	var err error
	switch {
	case request.Op == api.Survey:
		response = s.survey()
	case c == nil:
		err = errors.New("that conversation has ended")
	case request.Op == api.Hooks && from.shell != 0 && !from.fromAgent:
		response.Nonce, response.Shell = s.options.Nonce, from.shell
	case request.Op == api.Show, request.Op == api.Hooks:
	case request.Op == api.List:
		response.Rows = append([]queue.Row{}, c.queue.Rows()...)
	case request.Op == api.Watch:
		s.clients.lasting = append(s.clients.lasting, from)
		return response, false
	case from.fromAgent:
		response.Pending, err = true, s.propose(c, request)
	case request.Op == api.Restore:
		c.script.restoring = append(c.script.restoring, from.ticket)
		fallthrough
	default:
		if request.Op == api.Remove {
			response.Rows = slices.DeleteFunc(slices.Clone(c.queue.Waiting()), func(r queue.Row) bool { return !slices.Contains(request.IDs, r.ID) })
		}
		response.Added, err = s.change(c, request)
		if err == nil && request.Op == api.Lock {
			s.clients.lasting = append(s.clients.lasting, from)
			response.Rows = slices.DeleteFunc(slices.Clone(c.queue.Waiting()), func(r queue.Row) bool { return r.ID != request.IDs[0] })
		}
	}
	if c != nil {
		response.Status.ID = s.id(c)
	}
	var refused queue.RowError
	if errors.As(err, &refused) {
		response.Refused = refused.Index + 1
	}
	if err != nil {
		response.Error = err.Error()
	}
	return response, request.Op != api.Restore || from.fromAgent || c == nil
}

// survey describes every conversation. Its Status is that of the one which a
// subcommand in the shell means: whose command that is, or else the only agent's.
func (s *Session) survey() (response api.Response) {
	meant := s.convs[0]
	if owner := meant.shell.owner; owner != nil {
		meant = owner
	} else if len(s.convs) == 2 {
		meant = s.convs[1]
	}
	for _, c := range s.convs {
		response.All = append(response.All, s.describe(c))
	}
	if response.Inside = s.id(meant); len(s.convs) > 2 && meant.shell.owner == nil {
		response.Inside = api.ID{}
	}
	return response
}

// change carries out a request that is the user's, or has their approval.
func (s *Session) change(c *conversation, r api.Request) (added []queue.ID, err error) {
	q := c.queue
	s.changed = true
	for _, id := range r.IDs {
		if !q.Has(id) {
			return nil, fmt.Errorf("no row %d is waiting: it may have been sent; `lineup ls` shows the IDs", id)
		}
	}
	if one := r.Op == api.Move || r.Op == api.Edit || r.Op == api.Lock; one && len(r.IDs) != 1 {
		return nil, errors.New("name one row")
	}
	switch r.Op {
	case api.Add:
		last := q.LastID()
		for err = q.Step(queue.Add{Rows: r.Rows, Front: r.Front}); last < q.LastID(); last++ {
			added = append(added, last+1)
		}
	case api.Remove:
		err = q.Step(queue.Remove(r.IDs))
	case api.Move:
		err = q.Step(queue.Move{ID: r.IDs[0], To: r.Position - 1})
	case api.Lock:
		err = q.Step(queue.Lock{ID: r.IDs[0], Locked: true})
	case api.Edit:
		err = q.Step(queue.Replace{ID: r.IDs[0], Text: r.Text})
	case api.Pause:
		c.script.resumeAt = time.Time{}
		err = q.Step(queue.Hold{})
	case api.Resume:
		err = s.resume(c, r)
	case api.Clear:
		s.shelve(c)
	case api.Restore:
		c.record.job.Recall = &api.Recall{Name: r.Text}
	default:
		err = fmt.Errorf("this lineup does not know %q", r.Op)
	}
	return added, err
}

func (s *Session) finishRestore(c *conversation, err error) {
	response := api.Response{Status: api.Status{ID: s.id(c)}}
	if err != nil {
		response.Error = err.Error()
	}
	for _, ticket := range c.script.restoring {
		s.clients.replies = append(s.clients.replies, Reply{ticket, response, true})
	}
	c.script.restoring = nil
}

// reply sends the replies that are due, and any news to those who watch.
func (s *Session) reply() {
	for _, r := range s.clients.replies {
		if c := s.numbered(r.Response.Status.ID.Number); c != nil {
			r.Response.Status = s.describe(c)
		}
		if s.storage.failing {
			r.Response.Warning = "the queue is not being saved, so it would not survive a crash"
		}
		s.act(r)
	}
	s.clients.replies = nil
	for i := range s.clients.lasting {
		watcher := &s.clients.lasting[i]
		if c := s.numbered(watcher.request.To); c != nil && watcher.request.Op == api.Watch {
			status := s.describe(c)
			news := status
			if news.Offered, news.Running = nil, nil; news != watcher.told {
				watcher.told = news
				s.act(Reply{Ticket: watcher.ticket, Response: api.Response{Status: status}})
			}
		}
	}
}

// dismiss ends the requests that last on a conversation that has ended.
func (s *Session) dismiss(c *conversation) {
	s.clients.lasting = slices.DeleteFunc(s.clients.lasting, func(each client) bool {
		if each.request.To == c.number {
			s.act(Reply{each.ticket, api.Response{Error: c.name() + " has exited"}, true})
		}
		return each.request.To == c.number
	})
}

func (s *Session) describe(c *conversation) api.Status {
	q := c.queue
	status := api.Status{
		ID: s.id(c), Agent: c.agent.Profile().Name, Dir: s.place(c), State: q.State(), Reason: s.statusOf(c).Text,
		Queued: len(q.Rows()), AutoQueue: q.Auto(), Failed: q.Failed(), Approvals: len(c.script.proposals), ResumeAt: c.script.resumeAt,
	}
	if row, ok := q.Lent(); ok {
		status.Offered = &row
	}
	if row, ok := q.Running(); ok {
		status.Running = &row
	}
	return status
}
