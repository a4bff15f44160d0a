package prompt

import (
	"slices"
	"strings"
	"time"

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

// helpChord opens the help from an empty input, as it does in the agents' own editors.
const helpChord keys.Chord = "?"

// help is the user's place in the help.
type help struct {
	scroll int
	// from is where the keyboard was, and by the key that opened the help from the input.
	from focus
	by   keys.Key
}

func (p *Panel) beginHelp(by keys.Key) {
	p.help = help{from: p.userFocus, by: by}
	p.userFocus = onHelp
}

func (p *Panel) helpKey(k keys.Key) Request {
	h := &p.help
	page := p.arrange().room
	last := max(0, len(p.helpLines())-page)
	switch action := p.keymap.Action(keymap.OnRows, k.Chord); {
	case h.from == onInput && k.IsText() && k.Chord != helpChord:
		return p.typeOnFromHelp(k)
	case action == keymap.Down, k.Chord == "down":
		h.scroll = min(h.scroll+1, last)
	case k.Chord == " ", k.Chord == "pgdown":
		h.scroll = min(h.scroll+page, last)
	case action == keymap.Up, k.Chord == "up":
		h.scroll = max(h.scroll-1, 0)
	case k.Chord == "pgup":
		h.scroll = max(h.scroll-page, 0)
	case k.IsText() && k.Chord != helpChord && k.Chord != "q": // on the rows, the next letters would be orders
		return p.typeOnFromHelp(k)
	default:
		p.userFocus = h.from
	}
	return Nothing
}

// typeOnFromHelp takes text to the input. If it follows a ? at once, that was text too.
func (p *Panel) typeOnFromHelp(k keys.Key) Request {
	const timeToRead = time.Second
	p.userFocus = onInput
	if by := p.help.by; by.IsText() && k.At.Sub(by.At) < timeToRead {
		p.editInput(by)
	}
	return p.editInput(k)
}

func (p *Panel) helpSections() []helpSection {
	key := p.keymap.Label
	sections := []helpSection{
		{"With a row selected", []helpEntry{
			{"↑↓", "select another row"},
			{key(keymap.MoveUp), "move the row up"},
			{key(keymap.MoveDown), "move the row down"},
			{key(keymap.Edit), "edit it (also Enter)"},
			{key(keymap.Delete), "delete it"},
			{key(keymap.Undo), "undo the deletion"},
			{key(keymap.Send), "send it now"},
			{key(keymap.Pause), "pause or resume the queue"},
			{key(keymap.Retry), "retry the failed prompt"},
			{key(keymap.Collapse), "collapse or expand the list"},
			{key(keymap.Auto), "turn auto-queue on or off"},
			{key(keymap.WaitOnLimit), "retry at usage limits"},
			{key(keymap.OtherView), "show the shell or the agent"},
			{key(keymap.GiveKeyboard), "type into a running command"},
			{key(keymap.Restore), "restore a saved queue"},
			{key(keymap.Review), "review an agent's request"},
			{"0-9", "show that conversation"},
		}},
		{"In the input", []helpEntry{
			{row.Bang + "CMD", "run a shell command"},
			{row.GateWord + " CMD", "pause the queue if it fails"},
			{p.syntax().QueueWord, "queue the rest of the line"},
			{only(p.syntax().Sequences, row.RunWord+" NAME"), "queue .lineup/NAME.md"},
			{row.ToWord + " AGENT", "prompt another agent"},
			{row.OutputMark, "the last command's output"},
			{row.ReplyMark, "the agent's last reply"},
			{key(keymap.SendNow), "send now, without queueing"},
			{"Ctrl-J", "start a new line"},
			{"@NAME", "find a file"},
			{"Ctrl-V", "paste an image"},
			{"Tab", "complete a word or a path"},
			{"↑", "select a queued row"},
			{key(keymap.Previous), "recall the previous line"},
			{key(keymap.Search), "search earlier lines"},
			{key(keymap.External), "edit in $EDITOR"},
		}},
		{"Anywhere", []helpEntry{
			{key(keymap.Open), "open lineup's input"},
			{key(keymap.ToggleAuto), "turn auto-queue on or off"},
			{key(keymap.Switch), "show the shell or the agent"},
		}},
	}
	if p.help.from == onInput { // what applies where the user is comes first
		slices.Reverse(sections[:2])
	}
	return sections
}

// helpLines lays the help out in as many columns as fit.
func (p *Panel) helpLines() []line {
	const keyWidth, columnWidth = 10, 39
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
