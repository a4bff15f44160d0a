package prompt

import (
	"fmt"

	"lineup/intercept/keymap"
)

// A Tab is one conversation in the switcher.
type Tab struct {
	Number, Queued int
	Name           string
	Shown, Alert   bool
}

// SetTabs sets the conversations to choose from.
func (p *Panel) SetTabs(tabs []Tab) { p.tabs = tabs }

// Chosen returns the Number of the conversation that the user last chose.
func (p *Panel) Chosen() int { return p.chosen }

// tabsPart draws the switcher, if the user has come to the panel on purpose. Each
// tab is labelled with its key.
func (p *Panel) tabsPart() (tabs part) {
	if len(p.tabs) == 0 || !p.deliberate && p.focus != onRows {
		return tabs
	}
	var l line
	for i, tab := range p.tabs {
		label, look := fmt.Sprintf(" %d %s ", i, tab.Name), faint
		if tab.Queued > 0 {
			label += fmt.Sprintf("(%d) ", tab.Queued)
		}
		if tab.Alert {
			label, look = label+"! ", yellow
		}
		if tab.Shown {
			look = selected
		}
		from := l.width()
		l = append(l, ours(" ", plain), theirs(label, look))
		tabs.targets = append(tabs.targets, target{from: from, to: l.width(), action: keymap.OtherView, tab: tab.Number})
	}
	tabs.lines = []line{l}
	return tabs
}
