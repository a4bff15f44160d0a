package prompt

import (
	"fmt"
	"time"

	"lineup/intercept/keymap"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

// readingTime is how long a message or a failure stays once the user is seen to be there.
const readingTime = 4 * time.Second

// A Level says how much a message matters.
type Level uint8

const (
	// Info answers a key, and goes after a few seconds.
	Info Level = iota
	// Important stays until the user has had time to read it, however long they are away.
	Important
	// Warning is Important, about something that went wrong.
	Warning
	// done is Info about an order on the rows. Further keys leave it there, since the user
	// may be typing a sentence and not have meant it.
	done
)

// A notice is a message. The user's next key in the panel removes it.
type notice struct {
	text     string
	level    Level
	readFrom time.Time // zero until the user is seen to be there
}

type notices struct {
	current notice
	// failure is the row whose failure the user has been able to read since failureReadFrom.
	failure         row.ID
	failureReadFrom time.Time
	// second is the time, as far as anything that is drawn depends on it.
	second time.Time
}

// Notify shows a message.
func (p *Panel) Notify(level Level, text string) {
	p.notices.current = notice{text: text, level: level}
	if level == Info {
		p.notices.current.readFrom = p.clock.Now()
	}
	p.changed()
}

// report says what an order on the rows has done.
func (p *Panel) report(text string) {
	p.notices.current = notice{text: text, level: done, readFrom: p.clock.Now()}
}

// UserPresent notes that the user is at the keyboard, and so can read what is shown.
func (p *Panel) UserPresent() {
	n := &p.notices
	if n.current.text != "" && n.current.readFrom.IsZero() {
		n.current.readFrom = p.clock.Now()
	}
	if results := &p.snapshot().Results; results.Unseen > 0 && n.failure != results.Latest.Row.ID {
		n.failure = results.Latest.Row.ID
		n.failureReadFrom = p.clock.Now()
	}
}

// Advance lets time pass.
func (p *Panel) Advance() {
	s := p.snapshot()
	n := &p.notices
	if from := n.current.readFrom; !from.IsZero() && p.clock.ElapsedOrWake(from, readingTime) {
		n.current = notice{}
		p.changed()
	}
	if n.failure != s.Results.Latest.Row.ID { // a newer one has yet to be seen
		n.failure = 0
	}
	if n.failure != 0 && p.clock.ElapsedOrWake(n.failureReadFrom, readingTime) {
		n.failure = 0
		p.do(queue.Acknowledge{})
	}
	if s.Waiting == 0 {
		p.list.collapsed = false
	}
	countsSeconds := s.Job.Running || s.CountingDown || p.queuedTurnRuns()
	if countsSeconds && p.clock.ElapsedOrWake(n.second, time.Second) {
		n.second = p.clock.Now()
		p.clock.WakeIn(time.Second)
		p.changed()
	}
}

// ShowNotice puts news from the engine into words.
func (p *Panel) ShowNotice(n api.Notice) {
	shell := p.snapshot().ShellName
	switch n.Kind {
	case api.Problem:
		p.Notify(Warning, n.Err.Error())
	case api.NotSaving:
		p.Notify(Warning, fmt.Sprintf("the queue cannot be saved, and would not survive a crash: %v", n.Err))
	case api.DiskHangs:
		p.Notify(Warning, "the queue cannot be saved, and would not survive a crash: the disk is not responding")
	case api.SavingAgain:
		p.Notify(Info, "the queue is being saved again")
	case api.LeftOver:
		p.Notify(Important, fmt.Sprintf("%s saved from last time. To restore: %s", savedWork(n.Number), p.spellRowKeys(keymap.Restore)))
	case api.MuchLeftOver:
		p.Notify(Important, "a large queue was saved from last time. To restore: "+p.spellRowKeys(keymap.Restore))
	case api.Shelved:
		p.Notify(Important, fmt.Sprintf("%s saved. To restore: %s", savedWork(n.Number), p.spellRowKeys(keymap.Restore)))
	case api.Restored:
		p.Notify(Info, "restored")
	case api.ShellDeaf:
		p.Notify(Warning, shell+" did not accept the command, so it is back in the queue; resume to try again")
	case api.ShellDied:
		p.Notify(Warning, fmt.Sprintf("%s exited with status %d: the next command gets a new shell, without this one's variables", shell, n.Number))
	case api.ShellDiedEarly:
		p.Notify(Warning, fmt.Sprintf("%s exited with status %d before its first prompt: check its startup files, or use --shell", shell, n.Number))
	case api.KeysUnread:
		p.showUnreadKeys(n.Text)
	}
}

func (p *Panel) showUnreadKeys(typed string) {
	if typed == "" {
		p.Notify(Warning, "the command did not read all that you typed, so the rest was dropped")
		return
	}
	p.Remember(row.Typed(typed))
	keys := p.keymap.Label(keymap.Open) + " then " + p.keymap.Label(keymap.Previous)
	p.Notify(Warning, "the command did not read what you typed: "+keys+" brings it back")
}

// savedWork names what a saved queue holds.
func savedWork(rows int) string {
	switch rows {
	case 0:
		return "a draft was"
	case 1:
		return "1 unsent row was"
	}
	return count(rows, "unsent row") + " were"
}

// A Refusal is a reason for a key to have done nothing.
type Refusal uint8

// The refusals.
const (
	NoEditorForBang Refusal = iota
	NoCommandRunning
	NoShellYet
	NoJobControl
	DraftUnreadable
)

// Refuse says why a key has done nothing.
func (p *Panel) Refuse(why Refusal) {
	switch why {
	case NoEditorForBang:
		p.Notify(Info, "cannot pass ! to the agent: its editor is not ready")
	case NoCommandRunning:
		p.Notify(Info, "no command is running")
	case NoShellYet:
		p.Notify(Info, "there is no shell yet: start a line with ! to run a command")
	case NoJobControl:
		p.Notify(Info, "lineup cannot be suspended here: there is no shell to return to")
	case DraftUnreadable:
		p.Notify(Info, "lineup cannot read all of this text, so it was not queued. Press Enter after the turn, "+
			"or turn auto-queue off to send it now ("+p.keymap.Label(keymap.ToggleAuto)+")")
	}
}
