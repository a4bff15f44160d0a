package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lineup/queue"
	"lineup/queue/api"
)

// What an agent's tool asks for waits until the user has read it. Otherwise the
// agent could run any command by queuing it, whatever its own permissions say.

const maxProposals, maxProposalBytes = 100, 64 << 10

func (s *Session) propose(c *conversation, request api.Request) error {
	if request.Op == api.Add {
		if _, err := (queue.Add{Rows: request.Rows}).Check(c.queue.Options()); err != nil {
			return err
		}
	}
	switch {
	case request.Op == api.Lock:
		return errors.New("an agent cannot open an editor here: give the new text as an argument")
	case len(c.script.proposals) >= maxProposals:
		return errors.New("too many requests wait for the user's approval already")
	case len(proposalText(c, request)) > maxProposalBytes:
		return errors.New("this needs the user's approval, and more than 64 KiB is too much to ask them to read")
	}
	c.script.proposals, s.changed = append(c.script.proposals, request), true
	s.showProposal(c)
	return nil
}

func (s *Session) showProposal(c *conversation) {
	if len(c.script.proposals) == 0 {
		c.panel.SetProposal("")
	} else {
		c.panel.SetProposal(proposalText(c, c.script.proposals[0]))
	}
}

// decide takes the user's answer to the first proposal.
func (s *Session) decide(c *conversation, approved bool) {
	request := c.script.proposals[0]
	if c.script.proposals = c.script.proposals[1:]; approved {
		if _, err := s.change(c, request); err != nil {
			c.panel.Warn(err.Error())
		}
	}
	s.showProposal(c)
}

func proposalText(c *conversation, r api.Request) string {
	lines := []string{proposalTitle(r)}
	rows, _ := queue.Add{Rows: r.Rows}.Check(c.queue.Options()) // propose has
	for _, row := range c.queue.Waiting() {
		if slices.Contains(r.IDs, row.ID) {
			rows = append(rows, row)
		}
	}
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("%s: %s", row.Kind, row.Prefix()+row.Text))
	}
	if r.Op == api.Move {
		lines = append(lines, fmt.Sprintf("to position %d", r.Position))
	} else if r.Text != "" {
		lines = append(lines, "with: "+r.Text)
	}
	return strings.Join(lines, "\n")
}

// proposalTitle spells a request as the command that made it.
func proposalTitle(r api.Request) string {
	title := "lineup " + string(r.Op)
	flag := func(set bool, text string) {
		if set {
			title += " " + text
		}
	}
	flag(r.Front, "--front")
	flag(r.Resend, "--resend")
	flag(r.Retry, "--retry")
	flag(r.Skip, "--skip")
	flag(!r.At.IsZero(), "--at "+r.At.Format("Jan 2 15:04"))
	return title
}
