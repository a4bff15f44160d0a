package engine

import (
	"cmp"
	"fmt"
	"slices"

	"lineup/queue"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/wrap/shell"
)

// A handoffTarget gives a conversation's /to rows to other agents. Each of those is a guest:
// a conversation of its own, which is started on first use and ends with its host.
type handoffTarget struct {
	host *Conversation
	// guest has the row in flight, under the ID handed. It is nil if there is none.
	guest  *Conversation
	handed row.ID
	// result is the last that the row has had. The guest may yet retry it, after a limit.
	result  outcome.Result
	pending bool // the host's queue has not been told how the row ended
}

func (t *handoffTarget) kind() row.Kind { return row.Handoff }

func (t *handoffTarget) unsent() bool { return false }

func (t *handoffTarget) send(handoff row.Row) {
	t.pending = true
	t.result = outcome.Result{Kind: outcome.Cancelled} // if the user deletes it there
	if err := t.hand(handoff); err != nil {
		t.result = outcome.Result{Kind: outcome.NotDelivered, Message: err.Error()}
	}
}

func (t *handoffTarget) hand(handoff row.Row) error {
	guest, err := t.host.guestNamed(handoff.To)
	if err != nil {
		return err
	}
	work, err := guest.step(queue.Add{Rows: []row.Row{handoff.ForOtherAgent()}})
	if err != nil {
		return err
	}
	t.guest = guest
	t.handed = work.Added[0]
	return nil
}

// note takes a result from a guest's queue.
func (t *handoffTarget) note(from *Conversation, result outcome.Result) {
	if from == t.guest && result.Row.ID == t.handed && result.Kind != outcome.TakenBack {
		t.result = result
	}
}

// lose is for a guest whose agent has exited.
func (t *handoffTarget) lose(guest *Conversation, status int) {
	if guest != t.guest {
		return
	}
	t.guest = nil
	if t.result.IsFailure() {
		t.result = outcome.Result{Kind: outcome.CutShort, Message: fmt.Sprintf("%s exited with status %d", guest.name(), status)}
	}
}

func (t *handoffTarget) poll(news []queue.Event) []queue.Event {
	if !t.pending || t.underWay() {
		return news
	}
	t.withdraw()
	t.pending = false
	t.host.noteActivity()
	return append(news, queue.HandoffEnded{Result: t.result})
}

// underWay reports whether the guest is still working on the row, or is going to.
func (t *handoffTarget) underWay() bool {
	if t.guest == nil {
		return false
	}
	view := t.guest.queue.View()
	waitsForUser := t.waitsInGuest() && !t.guestRefused()
	return view.Busy || waitsForUser || !t.guest.schedule.resumeAt.IsZero()
}

func (t *handoffTarget) waitsInGuest() bool { return row.Index(t.guest.queue.Waiting(), t.handed) >= 0 }

func (t *handoffTarget) guestRefused() bool { return t.result.Kind == outcome.NotDelivered }

// withdraw takes a row that has failed out of the guest's queue. It is the host's to send again.
func (t *handoffTarget) withdraw() {
	guest := t.guest
	if guest == nil {
		return
	}
	if t.waitsInGuest() {
		guest.tell(queue.Delete{t.handed})
	}
	if guest.queue.View().Unfinished.Row.ID == t.handed {
		guest.tell(queue.Resume{Skip: true})
	}
	t.guest = nil
}

// Host returns the conversation that has started this one with /to, or nil.
func (c *Conversation) Host() *Conversation { return c.host }

// Active returns the guest that c waits for, or else c.
func (c *Conversation) Active() *Conversation { return cmp.Or(c.handoffs.guest, c) }

func (c *Conversation) guests() []*Conversation {
	return slices.DeleteFunc(slices.Clone(c.engine.conversations), func(other *Conversation) bool { return other.host != c })
}

// guestNamed returns the guest of this name that works where c's agent now does. It starts
// one if there is none.
func (c *Conversation) guestNamed(name string) (*Conversation, error) {
	e := c.engine
	dir := c.directories().AgentDir
	for _, guest := range c.guests() {
		if guest.agentName() == name && guest.dir == dir {
			return guest, nil
		}
	}
	profile, err := e.options.Agents.Named(name)
	if err != nil {
		return nil, err
	}
	sh := c.shell
	if !e.isWrapped(sh) {
		sh = e.newShell(dir, c.agent.env)
	}
	guest := e.newConversation(sh, dir, new(profile.Command([]string{name})))
	guest.host = c
	guest.launch(dir, c.agent.env)
	guest.refresh()
	guest.emit(Opened{})
	return guest, nil
}

// newShell returns a shell for one conversation's commands. It starts when the first is queued.
func (e *Engine) newShell(dir string, env []string) *shell.Shell {
	options := shell.Options{Path: e.options.Shell, Dir: dir, Env: env}
	options.Hooks.Nonce = e.options.Nonce
	return shell.New(options, e.panes, e.clock)
}
