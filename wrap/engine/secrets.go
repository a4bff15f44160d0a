package engine

import (
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/wrap/shell"
)

// People type a password before it is asked for, and again during the delay after a wrong
// one. So a line that is submitted while a command runs is withheld from the disk for
// SecretWindow. If a password is asked for meanwhile, it leaves the queue until the user
// has confirmed it.

const (
	// SecretWindow is how long before a password is asked for it may have been typed.
	SecretWindow = 5 * time.Second
	// A command that fails this soon after it read a password was given a wrong one.
	refusalWindow = 10 * time.Second
	// A user may retype a password this long after the command has given up.
	retypeWindow = 2 * time.Second
)

type secrets struct {
	withheld    []withheldRow // oldest first
	unconfirmed []*api.Review
	askedAt     time.Time // when a password was last being read
	refusedAt   time.Time // when a command last failed soon after that
	interrupted bool      // the user has just ended a command soon after that
}

type withheldRow struct {
	id row.ID
	at time.Time
}

func (s *secrets) commandEnded(ending shell.Ending, now time.Time) {
	justAsked := now.Sub(s.askedAt) < refusalWindow
	s.askedAt = time.Time{}
	switch {
	case justAsked && ending.How == outcome.Interrupted: // the user knows that it has stopped asking
		s.interrupted = true
	case justAsked && ending.MayHaveRefusedSecret():
		s.refusedAt = now
	}
}

// secretRisk reports whether what the user is typing, or has just typed, may be a password.
func (c *Conversation) secretRisk() bool {
	clock := c.engine.clock
	justRefused := !clock.ElapsedOrWake(c.secrets.refusedAt, retypeWindow)
	justLapsed := !clock.ElapsedOrWake(c.shell.LapsedAt(), SecretWindow)
	return c.shell.Question().Kind.Sensitive() || justRefused || justLapsed
}

// NearPasswordPrompt reports whether the command or login under way shows a password prompt,
// or has just read a password that may have been wrong.
func (c *Conversation) NearPasswordPrompt() bool {
	justAsked := c.engine.clock.Now().Sub(c.secrets.askedAt) < refusalWindow
	return justAsked || c.shell.ShowsPasswordPrompt()
}

// MayAskForSecret reports whether a command or a login is under way that could ask for a password.
func (c *Conversation) MayAskForSecret() bool {
	commandFired := c.queue.View().Command.Phase != queue.NotInFlight
	return commandFired || c.shell.Job() != nil || c.shell.State() == shell.Connecting || c.secretRisk()
}

func (c *Conversation) submit(submit queue.Submit) (queue.Work, error) {
	casual := submit.How == queue.Plainly
	if submit.MaybeSecret || (casual && c.secretRisk()) {
		c.setAside(submit.Row)
		return queue.Work{}, nil
	}
	submit.Row.Withheld = casual && c.MayAskForSecret()
	if casual && c.OwnsJob() {
		submit.How = queue.Deliberately // even with auto-queue off, it waits for the command
	}
	work, err := c.step(submit)
	if submit.Row.Withheld {
		for _, id := range work.Added {
			c.secrets.withheld = append(c.secrets.withheld, withheldRow{id, c.engine.clock.Now()})
		}
	}
	return work, err
}

func (c *Conversation) setAside(typed row.Row) {
	if row.Tidy(typed.Kind, typed.Text) != "" {
		c.secrets.unconfirmed = append(c.secrets.unconfirmed, &api.Review{Rows: []row.Row{typed}})
		c.emit(SetAside{typed})
	}
}

func (c *Conversation) guardSecrets() {
	s := &c.secrets
	if c.shell.Question().Kind.Sensitive() {
		s.askedAt = c.engine.clock.Now()
	}
	if s.interrupted || c.secretRisk() {
		s.interrupted = false
		c.withdraw()
	}
	recent := slices.IndexFunc(s.withheld, func(w withheldRow) bool { return !c.engine.clock.ElapsedOrWake(w.at, SecretWindow) })
	if recent < 0 {
		recent = len(s.withheld)
	}
	c.release(recent)
}

// closeSecrets decides about the withheld rows when there is no time left to wait.
func (c *Conversation) closeSecrets() {
	if c.NearPasswordPrompt() || c.secretRisk() {
		c.withdraw()
	}
	c.release(len(c.secrets.withheld))
}

// withdraw takes the withheld rows out of the queue, for the user to confirm.
func (c *Conversation) withdraw() {
	if len(c.secrets.withheld) == 0 {
		return
	}
	c.secrets.withheld = nil
	work, _ := c.step(queue.Withdraw{}) // it is never refused
	for _, r := range work.Removed {
		c.setAside(r.Retype())
	}
}

// release lets the store have the n oldest withheld rows.
func (c *Conversation) release(n int) {
	if n == 0 {
		return
	}
	var ids queue.Release
	for _, w := range c.secrets.withheld[:n] {
		ids = append(ids, w.id)
	}
	c.secrets.withheld = c.secrets.withheld[n:]
	c.tell(ids)
}

// confirm takes the user's answer about the first line that may be a password.
func (c *Conversation) confirm(queueIt bool) error {
	line := c.secrets.unconfirmed[0].Rows[0]
	if queueIt {
		if _, err := c.step(queue.Submit{Row: line, How: queue.Deliberately}); err != nil {
			return err
		}
	}
	c.secrets.unconfirmed = c.secrets.unconfirmed[1:]
	return nil
}
