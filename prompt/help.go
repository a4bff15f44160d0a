package prompt

import (
	"strings"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/queue/row"
)

// A helpSection is a heading, and keys with what they do.
type helpSection struct {
	title   string
	entries []helpEntry
}

type helpEntry struct{ key, does string }

func (p *Panel) beginHelp() {
	p.userFocus = onHelp
	p.helpScroll = 0
}

func (p *Panel) helpKey(k keys.Key) {
	page := p.arrange().room
	last := max(0, len(p.helpLines())-page)
	switch action := p.keymap.Action(keymap.OnRows, k.Chord); {
	case action == keymap.Down, k.Chord == "down":
		p.helpScroll = min(p.helpScroll+1, last)
	case k.Chord == " ", k.Chord == "pgdown":
		p.helpScroll = min(p.helpScroll+page, last)
	case action == keymap.Up, k.Chord == "up":
		p.helpScroll = max(p.helpScroll-1, 0)
	case k.Chord == "pgup":
		p.helpScroll = max(p.helpScroll-page, 0)
	default:
		p.userFocus = onRows
	}
}

func (p *Panel) helpSections() []helpSection {
	key := p.keymap.Label
	return []helpSection{
		{"On the rows", []helpEntry{
			{"↑↓", "select"},
			{key(keymap.MoveUp), "move up"},
			{key(keymap.MoveDown), "move down"},
			{key(keymap.Edit), "edit"},
			{key(keymap.Delete), "delete"},
			{key(keymap.Undo), "undo a deletion"},
			{key(keymap.Send), "send now"},
			{key(keymap.Pause), "pause or resume"},
			{key(keymap.Retry), "retry"},
			{key(keymap.Collapse), "collapse"},
			{key(keymap.Auto), "auto-queue"},
			{key(keymap.OtherView), "other view"},
			{key(keymap.GiveKeyboard), "type to command"},
			{key(keymap.Restore), "restore"},
			{key(keymap.Review), "review"},
			{"0-9", "conversation"},
		}},
		{"In the input", []helpEntry{
			{row.Bang + "CMD", "a command"},
			{row.GateWord + " CMD", "must pass"},
			{p.syntax().QueueWord, "always queue"},
			{row.OutputMark, "last output"},
			{key(keymap.SendNow), "send now, go on"},
			{"Ctrl-J", "newline"},
			{"Tab", "complete"},
			{key(keymap.Previous), "history"},
			{key(keymap.Search), "search"},
			{key(keymap.External), "your editor"},
		}},
		{"Anywhere", []helpEntry{
			{key(keymap.Open), "input"},
			{key(keymap.ToggleAuto), "auto-queue"},
			{key(keymap.Switch), "shell"},
		}},
	}
}

// helpLines lays the help out in as many columns as fit.
func (p *Panel) helpLines() []line {
	const keyWidth, columnWidth = 10, 26
	columns := max(1, (p.cols-1)/columnWidth)
	var lines []line
	for _, section := range p.helpSections() {
		lines = append(lines, line{ours(" "+section.title, bold)})
		column := 0
		for _, entry := range section.entries {
			if entry.key == "" { // the user has unbound it
				continue
			}
			if column%columns == 0 {
				lines = append(lines, nil)
			}
			l := &lines[len(lines)-1]
			indent := (column%columns)*columnWidth + 1 + keyWidth - glyph.Width(entry.key) - l.width()
			*l = append(*l, ours(strings.Repeat(" ", max(1, indent)), plain), ours(entry.key, blue), ours(" "+entry.does, plain))
			column++
		}
	}
	return lines
}
