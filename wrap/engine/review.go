package engine

import (
	"errors"
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

// What an agent's tool asks for waits until the user has read it. Otherwise the agent
// could run any command by queuing it, whatever its own permissions say.

const (
	maxProposals     = 100
	maxProposalBytes = 64 << 10
)

// propose keeps a request of an agent's for the user to review.
func (c *Conversation) propose(request api.Request) error {
	added, err := queue.Add{Rows: request.Rows}.Check(c.queue.Options())
	if err != nil {
		return err
	}
	var rows []row.Row
	for _, r := range added {
		rows = append(rows, r.Steps()...)
	}
	for _, r := range c.queue.Waiting() {
		if slices.Contains(request.IDs, r.ID) {
			rows = append(rows, r)
		}
	}
	size := len(request.Text)
	for _, r := range rows {
		size += len(r.Text)
	}
	switch {
	case request.Op == api.Lock:
		return errors.New("an agent cannot open an editor here: give the new text as an argument")
	case len(c.proposals) >= maxProposals:
		return errors.New("too many requests are already waiting for the user's approval")
	case size > maxProposalBytes:
		return errors.New("this needs the user's approval, and more than 64 KiB is too much to ask them to read")
	}
	c.proposals = append(c.proposals, &api.Review{Request: request, Rows: rows})
	return nil
}

func (c *Conversation) firstReview() *api.Review {
	switch {
	case len(c.secrets.unconfirmed) > 0:
		return c.secrets.unconfirmed[0]
	case len(c.proposals) > 0:
		return c.proposals[0]
	}
	return nil
}

// Decide takes the user's yes or no to the snapshot's Review.
func (c *Conversation) Decide(yes bool) error {
	defer c.refresh()
	switch review := c.firstReview(); {
	case review == nil:
		return nil
	case review.MaybeSecret():
		return c.confirm(yes)
	default:
		c.proposals = c.proposals[1:]
		if !yes {
			return nil
		}
		_, err := c.carryOut(review.Request)
		return err
	}
}
