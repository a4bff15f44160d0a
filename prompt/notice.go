package prompt

import (
	"strings"
	"time"

	"lineup/internal/lib/glyph"
)

// A notice is a message that stays until the user's next key in the panel.
type notice struct {
	text    string
	warning bool
}

// noticeWait is how long a message stays once the user is seen to be there.
const noticeWait = 4 * time.Second

// Warn shows a message about something that went wrong. It stays until the user
// has had time to read it, however long they are away.
func (p *Panel) Warn(text string) { p.notice, p.noticeAt = notice{text, true}, time.Time{} }

// Mention is Warn for news that is not bad.
func (p *Panel) Mention(text string) { p.notice, p.noticeAt = notice{text: text}, time.Time{} }

// Tell shows a message for a few seconds.
func (p *Panel) Tell(text string) { p.notice, p.noticeAt = notice{text: text}, p.clock.Now() }

// Seen notes that the user is at the keyboard, and reports whether that starts
// a warning's time running.
func (p *Panel) Seen() bool {
	if p.notice.text == "" || !p.noticeAt.IsZero() {
		return false
	}
	p.noticeAt = p.clock.Now()
	return true
}

func (p *Panel) currentNotice() notice {
	if p.notice.text != "" && !p.noticeAt.IsZero() && p.clock.Over(p.noticeAt, noticeWait) {
		p.notice = notice{}
	}
	return p.notice
}

func (p *Panel) noticeLines() []line {
	n := p.currentNotice()
	look := faint
	if n.warning {
		look = red
	}
	var lines []line
	for _, text := range wrap(strings.Split(glyph.Inert(n.text), " "), " ", p.width-2) {
		lines = append(lines, line{ours(" ", plain), theirs(text, look)})
	}
	return lines[:min(len(lines), 3)]
}
