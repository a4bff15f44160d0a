package ui

import (
	"log/slog"
	"strings"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/prompt"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/wrap/effect"
)

// needWait is how long a conversation must need the user before they are told.
const needWait = time.Second

// attention follows one conversation's need of the user.
type attention struct {
	state attentionState
	since time.Time // when the need began
}

type attentionState uint8

const (
	notNeeded attentionState = iota
	needed
	// told needs the user, and they know: they have been notified, or they are there.
	told
)

// announce tells the user and the terminal what has changed.
func (u *UI) announce() {
	status := unreported
	for _, t := range u.tabs {
		u.announceNeed(t)
		if each := statusOf(t.Snapshot()); each.urgency() > status.urgency() {
			status = each
		}
	}
	u.report(status)
}

func (u *UI) announceNeed(t *tab) {
	a := &t.attention
	s := t.Snapshot()
	if !s.NeedsAnswer {
		*a = attention{}
		return
	}
	if a.state == notNeeded {
		*a = attention{state: needed, since: u.clock.Now()}
	}
	userIsHere := t == u.current && !u.keyboard.keyAt.Before(a.since)
	expectsToBeAway := s.Progress == api.Draining || t != u.current || s.Approvals > 0
	switch {
	case a.state == told:
	case userIsHere:
		a.state = told
	case expectsToBeAway && u.clock.ElapsedOrWake(a.since, needWait):
		a.state = told
		u.notify(s, prompt.NeedsYou)
	}
}

// announceRest tells the user that a queue has got to its end or has stopped, unless that
// is their own doing.
func (u *UI) announceRest(t *tab, was api.Progress) {
	s := t.Snapshot()
	justRestored := s.Stop == reason.Restored || (s.Stop == reason.MaybeSent && was != api.Draining)
	toldByAnother := s.Stop == reason.LinkLost && t != u.current // it stops every conversation
	if !s.Stop.ByUser() && !justRestored && !toldByAnother {
		u.notify(s, prompt.DescribeRest(s))
	}
}

// notify is never given a row's text: a notification may show on a locked screen.
func (u *UI) notify(s *api.Snapshot, news string) {
	u.options.Debug.Debug("notify", slog.Int("conversation", s.ID.Number))
	text := glyph.Inert(prompt.Name(s) + ": " + news)
	text = strings.ReplaceAll(text, ";", ",") // which would end a field of an OSC
	terminal := u.options.Terminal
	notifier := terminal.Notifier(u.options.Notifier)
	if notifier == ByCommand {
		u.out.Add(effect.Notify("lineup: " + text))
		return
	}
	u.display.Tell(terminal.notification(notifier, text))
}
