package agent

import (
	"strings"
	"time"

	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/screen"
)

// Each step of a delivery may take deliveryWait, and more for a long prompt.
const (
	deliveryWait = 8 * time.Second
	waitPerByte  = 50 * time.Microsecond
)

// A delivery types one prompt. Enter is sent only once the text shows in the
// editor with no dialog open, because in a dialog Enter would answer it.
type delivery struct {
	row     row.Row
	stage   stage
	submit  string
	since   time.Time
	before  Editor // when Enter was last sent
	enters  int    // that have become newlines
	shownAt time.Time
	blind   bool // the user has vouched for an editor that cannot be read
}

type stage uint8

const (
	notDelivering stage = iota
	pasted
	entered
	doubted // reported as undelivered, but a slow agent may still take it
)

// Takes reports whether a prompt may be typed now.
func (a *Agent) Takes(prompt row.Row) bool {
	editor, state := a.Editor(), a.State()
	return (editor == queue.Empty || editor == queue.Unreadable && prompt.Pace == row.Forced) &&
		state != queue.Blocked && (prompt.Pace != row.InTurn || state == queue.Ready)
}

// Deliver starts to type a prompt. An event from Advance says how that ended.
func (a *Agent) Deliver(prompt row.Row) {
	paste, submit := pasteThenEnter(prompt.Text)
	if !a.screen.Modes().On(screen.BracketedPaste) {
		paste = unbracketed(prompt.Text)
	} else if a.profile.keys != nil {
		paste, submit = a.profile.keys(prompt.Text)
	}
	a.delivery = delivery{row: prompt, stage: pasted, submit: submit, since: a.clock.Now(), blind: a.Editor() == queue.Unreadable}
	a.keys = append(a.keys, paste...)
}

// Delivering reports whether the agent's editor is lineup's for the moment.
func (a *Agent) Delivering() bool { return a.delivery.stage == pasted || a.delivery.stage == entered }

// Entered reports whether the prompt in flight may have been submitted.
func (a *Agent) Entered() bool { return a.delivery.stage == entered }

func (a *Agent) advanceDelivery() {
	switch a.delivery.stage {
	case pasted:
		a.afterPaste()
	case entered:
		a.afterEnter()
	case notDelivering, doubted:
	}
}

func (a *Agent) afterPaste() {
	d := &a.delivery
	overtaken := a.records.blocked() || a.turn.running && d.row.Pace == row.InTurn
	switch {
	case d.blind:
		a.keys, a.typing.entered = append(a.keys, d.submit...), true
		a.submitted(d.row.Text)
		a.acknowledge()
	case !a.showsDelivery():
		if a.records.blocked() || a.overdue() {
			a.giveUp(notDelivering)
		}
	case overtaken && !a.profile.Known():
		a.giveUp(notDelivering)
	case overtaken:
		a.Erase(d.typed())
		a.events, a.delivery = append(a.events, queue.Undelivered{Retracted: true}), delivery{}
	default:
		if d.shownAt.IsZero() {
			d.shownAt = a.clock.Now()
		}
		if !a.clock.Over(d.shownAt, a.profile.pasteGap) {
			return
		}
		a.keys = append(a.keys, d.submit...)
		d.stage, d.since, d.before = entered, a.clock.Now(), a.editor
		a.submitted(d.row.Text)
	}
}

func (a *Agent) showsDelivery() bool {
	if !a.profile.Known() {
		return echoes(a.screen, a.delivery.row.Text)
	}
	// A ! among the lines is the prompt's own, behind something that does not show.
	shellMode := a.editor.Shell && (a.editor.Lines == nil || !strings.HasPrefix(a.editor.Lines[0], "!"))
	return a.Editor() == queue.Draft && !shellMode && a.editor.showsPartOf(a.delivery.row.Text)
}

// afterEnter waits for a turn to start. Where none will be reported, the text
// leaving the editor is the acknowledgement.
func (a *Agent) afterEnter() {
	slash := slashWord(a.delivery.row.Text) != ""
	switch editor := a.Editor(); {
	case !a.profile.Known() && !a.overdue():
	case a.becameNewline():
		d := &a.delivery
		d.stage, d.submit, d.shownAt, d.enters, a.turn.submitted = pasted, "\r", time.Time{}, d.enters+1, time.Time{}
		a.afterPaste()
	case a.profile.Known() && editor == queue.Empty && (slash || a.turn.submitted.IsZero() || a.State() == queue.Silent),
		editor == queue.Absent && slash:
		a.acknowledge()
		if !a.turn.submitted.IsZero() {
			a.turn.submitted = a.clock.Now()
		}
	case a.overdue():
		if a.profile.Known() && a.showsDelivery() {
			a.Erase(a.delivery.typed()) // the row is kept, so this copy must not be
		}
		a.turn.submitted = time.Time{}
		a.giveUp(doubted)
	}
}

// becameNewline reports whether a busy agent has taken Enter for the end of the paste.
// That Enter is then spent, and cannot land in a dialog, so another is safe.
func (a *Agent) becameNewline() bool {
	const maxEnters = 4
	d, lines := &a.delivery, a.editor.Lines
	return a.profile.pasteGap > 0 && d.enters < maxEnters && a.showsDelivery() && !a.editor.same(d.before) && lines[len(lines)-1] == ""
}

// typed returns as many characters as the editor may hold of the prompt.
func (d *delivery) typed() string { return d.row.Text + strings.Repeat(" ", 2+d.enters) }

func (a *Agent) overdue() bool {
	return a.clock.Over(a.delivery.since, deliveryWait+time.Duration(len(a.delivery.row.Text))*waitPerByte)
}

func (a *Agent) turnStarted() {
	if a.delivery.stage == entered || a.delivery.stage == doubted {
		a.acknowledge()
		a.awaitEmpty()
		a.typing.entered = true
	}
	if t := &a.typing; !a.profile.Known() && t.entered {
		*t = typing{}
	}
}

func (a *Agent) acknowledge() {
	a.events, a.delivery = append(a.events, queue.Delivered(a.delivery.row.ID)), delivery{}
}

func (a *Agent) giveUp(next stage) {
	a.typing.lost = true
	a.events, a.delivery.stage = append(a.events, queue.Undelivered{}), next
}

// abandonDelivery gives the editor back to the user, whose key is on its way.
func (a *Agent) abandonDelivery() {
	switch a.delivery.stage {
	case pasted:
		a.giveUp(notDelivering)
	case doubted:
		a.delivery = delivery{}
	case notDelivering, entered:
	}
}
