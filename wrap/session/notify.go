package session

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/wrap/vt"
)

// A Notifier is a way to tell the user something.
type Notifier string

// The notifiers.
const (
	Auto      Notifier = "auto"
	OSC9      Notifier = "osc9"
	OSC777    Notifier = "osc777"
	Bell      Notifier = "bell"
	Off       Notifier = "off"
	ByCommand Notifier = "command"
)

// needWait is how long a conversation must need the user before they are told.
const needWait = time.Second

// attention is what the user has been told of one conversation.
type attention struct {
	batch     bool // rows have waited their turn since the queue was last at rest
	ran       bool // a turn or a command has ended
	stopped   bool
	wait      queue.Wait
	needSince time.Time
	needTold  bool
}

func isNotification(t *vt.Token) bool {
	number, body := t.Command()
	return number == "777" || number == "99" || number == "9" && !bytes.HasPrefix(body, []byte("4;"))
}

// needsUser reports whether nothing will move until the user answers something.
func (s *Session) needsUser(c *conversation) bool {
	wait, waiting := c.queue.Wait(), len(c.queue.Rows()) > 0
	return c.seen.Agent == queue.Blocked || c.shell.owner == c && c.router.Asking() || len(c.script.proposals) > 0 ||
		waiting && (wait == queue.ForMenu || wait == queue.ForSignal || wait == queue.ForDraft) ||
		s.waitsForOwnLine(c) && s.clock.Over(s.keyboard.shellKeyAt, awayWait)
}

// announce tells the user, the log and the terminal what has changed.
func (s *Session) announce() {
	state := unreported
	for _, c := range s.convs {
		s.announceEnd(c)
		s.announceNeed(c)
		state = max(state, s.outwardState(c))
	}
	s.report(state)
	if s.options.ExitWhenDone {
		s.exitIfDone(s.convs[0])
	}
}

func byUser(wait queue.Wait) bool { return wait == queue.HeldByUser || wait == queue.PausedByCancel }

func (s *Session) announceEnd(c *conversation) {
	a, q := &c.attention, c.queue
	rows := q.Waiting()
	stopped, wait := q.Stopped() && !q.Busy(), q.Wait()
	if wait != a.wait {
		a.wait = wait
		s.trace("wait", func() string { return fmt.Sprintf("%d: %s, %d queued", c.number, wait, len(rows)) })
	}
	switch {
	case stopped && !a.stopped:
		text := s.statusOf(c).Text
		if s.log(c, api.Entry{Event: api.Stopped, Outcome: text}); !byUser(wait) && wait != queue.HeldRestored && (a.batch || wait != queue.HeldUnknown) {
			s.notify(c, text)
		}
		a.batch = false
	case stopped:
	case len(rows) > 0:
		a.batch = a.batch || rows[len(rows)-1].Pace == queue.InTurn
	case a.batch && !q.Busy() && q.Failed():
		s.notify(c, "the last turn did not finish")
		a.batch = false
	case a.batch && !q.Busy():
		s.notify(c, "the queue is done")
		a.batch = false
	}
	a.stopped = stopped
}

func (s *Session) announceNeed(c *conversation) {
	a := &c.attention
	switch {
	case !s.needsUser(c):
		a.needSince, a.needTold = time.Time{}, false
	case a.needSince.IsZero() || s.keyboard.keyAt.After(a.needSince):
		a.needSince = s.clock.Now()
		a.needTold = a.needTold || c == s.conv && s.keyboard.keyAt.Equal(s.clock.Now()) // they are here
		fallthrough
	default:
		if !a.needTold && (a.batch || c != s.conv || len(c.script.proposals) > 0) && s.clock.Over(a.needSince, needWait) {
			a.needTold = true
			s.notify(c, "you are needed")
		}
	}
}

// notify never includes a row's text: a notification may show on a locked screen.
func (s *Session) notify(c *conversation, news string) {
	text := strings.ReplaceAll(glyph.Inert(c.name()+": "+news), ";", ",")
	s.trace("notify", func() string { return fmt.Sprintf("%d", c.number) })
	var sequence string
	switch s.options.Terminal.Notifier(s.options.Notifier) {
	case ByCommand:
		s.act(Notify("lineup: " + text))
	case OSC9:
		sequence = "\x1b]9;lineup: " + text + "\a"
	case OSC777:
		sequence = "\x1b]777;notify;lineup;" + text + "\a"
	case Bell:
		s.display.Tell("\a")
	case Auto, Off:
	}
	if s.options.Terminal.Tmux && sequence != "" {
		// tmux passes it on only if it has been allowed to, so the bell follows.
		sequence = "\x1bPtmux;\x1b" + sequence + "\x1b\\\a"
	}
	s.display.Tell(sequence)
}

// Notifier returns what the user's choice comes to on this terminal.
func (t Terminal) Notifier(chosen Notifier) Notifier {
	if chosen != Auto {
		return chosen
	}
	for name, notifier := range map[string]Notifier{"iterm": OSC9, "ghostty": OSC9, "wezterm": OSC9, "kitty": OSC9, "foot": OSC777, "rxvt": OSC777} {
		if strings.Contains(t.Name, name) {
			return notifier
		}
	}
	return Bell
}
