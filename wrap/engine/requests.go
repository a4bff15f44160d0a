package engine

import (
	"errors"
	"fmt"
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// This file serves the subcommands.

type client struct {
	ticket    effect.Ticket
	request   api.Request
	fromAgent bool
	shell     int        // the process of the shell of lineup's that it runs in, or 0
	told      api.Status // what a watcher has last been told
	asked     *asked     // what `lineup ask` waits for
}

type clients struct {
	waiting []client
	replies []effect.Reply // until what they acknowledge is saved
	lasting []client       // those that watch a queue or lock a row
}

var errWaitsForItself = errors.New("a queued command cannot wait for its own queue: it would never end")

// Request takes a subcommand's request. A Reply will follow.
func (e *Engine) Request(ticket effect.Ticket, request api.Request, lineage []Ancestor) {
	from := client{ticket: ticket, request: request, fromAgent: e.fromAgent(lineage), shell: shellOf(lineage)}
	e.clients.waiting = append(e.clients.waiting, from)
}

// Gone says that a client has hung up.
func (e *Engine) Gone(ticket effect.Ticket) {
	isGone := func(each client) bool { return each.ticket == ticket }
	if i := slices.IndexFunc(e.clients.lasting, isGone); i >= 0 {
		request := e.clients.lasting[i].request
		if c := e.numbered(request.To); c != nil && request.Op == api.Lock {
			c.tell(queue.Unlock(request.IDs[0]))
		}
	}
	e.clients.lasting = slices.DeleteFunc(e.clients.lasting, isGone)
	e.clients.waiting = slices.DeleteFunc(e.clients.waiting, isGone)
}

// Serve takes up the requests that have come, and reports whether there were any. It is
// for once Settle has succeeded, so that no number of clients can keep the disk behind.
func (e *Engine) Serve() bool {
	waiting := e.clients.waiting
	e.clients.waiting = nil
	for _, from := range waiting {
		e.serve(from)
	}
	return len(waiting) > 0
}

func (e *Engine) serve(from client) {
	if from.request.Op == api.Survey {
		e.respond(from.ticket, e.survey(), nil)
		return
	}
	c := e.numbered(from.request.To)
	if c == nil {
		e.respond(from.ticket, api.Response{}, errors.New("that conversation has ended"))
		return
	}
	response := api.Response{Status: api.Status{ID: c.ID()}}
	waitsForQueue := from.request.Op == api.Watch || from.request.Await
	var err error
	switch op := from.request.Op; {
	case op == api.Show:
	case op == api.List:
		response.Rows = append([]row.Row{}, c.queue.Rows()...)
	case op == api.Hooks:
		if from.shell != 0 && !from.fromAgent {
			response.Nonce = e.options.Nonce
			response.Shell = from.shell
		}
	case waitsForQueue && c.runsAsRow(from):
		err = errWaitsForItself
	case op == api.Watch:
		e.clients.lasting = append(e.clients.lasting, from)
		return
	case from.fromAgent:
		response.Pending = true
		err = c.propose(from.request)
	case op == api.Restore:
		c.Restore(from.request.Text)
		c.record.restoring = append(c.record.restoring, from.ticket)
		return
	case op == api.Add && from.request.Await:
		response.Added, err = c.ask(from)
	case op == api.Lock:
		response.Rows, err = c.lock(from)
	default:
		var work queue.Work
		work, err = c.carryOut(from.request)
		response.Added = work.Added
		response.Rows = work.Removed
	}
	e.respond(from.ticket, response, err)
}

// runsAsRow reports whether a client was started by the command of c's that is running.
func (c *Conversation) runsAsRow(from client) bool {
	return c.OwnsJob() && from.shell != 0 && from.shell == c.shell.Pane().Process()
}

// lock keeps a row from firing for as long as a client stays, and returns that row.
func (c *Conversation) lock(from client) ([]row.Row, error) {
	if _, err := c.carryOut(from.request); err != nil {
		return nil, err
	}
	c.engine.clients.lasting = append(c.engine.clients.lasting, from)
	waiting := c.queue.Waiting()
	return []row.Row{waiting[row.Index(waiting, from.request.IDs[0])]}, nil
}

// carryOut does what the user has asked for through a subcommand, or has approved.
func (c *Conversation) carryOut(request api.Request) (queue.Work, error) {
	if request.Op == api.Restore {
		c.Restore(request.Text)
		return queue.Work{}, nil
	}
	command, err := commandOf(request)
	if err != nil {
		return queue.Work{}, err
	}
	return c.do(command)
}

// commandOf returns the command that the panel would have sent for a request.
func commandOf(r api.Request) (queue.Command, error) {
	namesOneRow := r.Op == api.Move || r.Op == api.Edit || r.Op == api.Lock
	if namesOneRow && len(r.IDs) != 1 {
		return nil, errors.New("name one row")
	}
	switch r.Op {
	case api.Add:
		if slices.ContainsFunc(r.Rows, row.Row.InRun) {
			return nil, errors.New("only lineup run can queue the rows of a run")
		}
		return queue.Add{Rows: r.Rows, Front: r.Front}, nil
	case api.Remove:
		return queue.Delete(r.IDs), nil
	case api.Move:
		return queue.Move{ID: r.IDs[0], To: r.Position - 1}, nil
	case api.Lock:
		return queue.Lock(r.IDs[0]), nil
	case api.Edit:
		return queue.Replace{ID: r.IDs[0], Text: r.Text}, nil
	case api.Pause:
		return queue.Hold{}, nil
	case api.Resume:
		return queue.Resume{Retry: r.Retry, Skip: r.Skip, Resend: r.Resend, At: r.At}, nil
	case api.Clear:
		return queue.Clear{}, nil
	default:
		return nil, fmt.Errorf("this lineup does not know %q", r.Op)
	}
}

// survey describes every conversation, and names the one that a subcommand in the shell
// means: the one whose command that is, or else the only agent's.
func (e *Engine) survey() api.Response {
	var response api.Response
	var hosts []*Conversation
	for _, c := range e.conversations {
		response.All = append(response.All, c.status())
		if c.host == nil {
			hosts = append(hosts, c)
		}
	}
	if owner := e.jobOwner(e.First().shell); owner != nil {
		response.Inside = owner.ID()
	} else if n := len(hosts); n <= 2 {
		response.Inside = hosts[n-1].ID()
	}
	return response
}
