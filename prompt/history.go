package prompt

import (
	"slices"
	"strings"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/prompt/editor"
	"lineup/queue/row"
)

const (
	maxHistory      = 1000
	maxHistoryBytes = 4 * row.MaxBytes
)

// history holds the lines that have left the input, oldest first.
type history struct {
	lines  []row.Row
	bytes  int
	back   int     // how far back the input is showing
	draft  row.Row // what the input held before that
	search search
}

type search struct {
	query editor.Buffer
	at    int // the match, or len(lines) if there has been none
	found bool
}

// Remember adds a line to the history.
func (p *Panel) Remember(typed row.Row) {
	h := &p.history
	h.back = 0
	repeated := len(h.lines) > 0 && h.lines[len(h.lines)-1] == typed
	if repeated || strings.TrimSpace(typed.Text) == "" {
		return
	}
	h.lines = append(h.lines, typed)
	h.bytes += len(typed.Text)
	for len(h.lines) > maxHistory || (h.bytes > maxHistoryBytes && len(h.lines) > 1) {
		h.bytes -= len(h.lines[0].Text)
		h.lines = slices.Delete(h.lines, 0, 1)
	}
}

// Forget takes a line that may be a password out of the history.
func (p *Panel) Forget(typed row.Row) {
	h := &p.history
	h.back = 0
	h.search = search{}
	h.lines = slices.DeleteFunc(h.lines, func(line row.Row) bool {
		return strings.TrimSpace(line.Text) == strings.TrimSpace(typed.Text)
	})
	h.bytes = 0
	for _, line := range h.lines {
		h.bytes += len(line.Text)
	}
}

func (h *history) recall(f *field, older bool) {
	if older {
		h.show(f, min(h.back+1, len(h.lines)))
	} else {
		h.show(f, max(h.back-1, 0))
	}
}

// show puts in f the line that is back lines old. Zero is the draft.
func (h *history) show(f *field, back int) {
	if back == h.back {
		return
	}
	if h.back == 0 {
		h.draft = f.row()
	}
	h.back = back
	if back == 0 {
		f.set(h.draft)
	} else {
		f.set(h.lines[len(h.lines)-back])
	}
}

// find looks for the query in a line and those before it, ignoring case.
func (h *history) find(from int) {
	s := &h.search
	query := strings.ToLower(s.query.String())
	for i := min(from, len(h.lines)-1); i >= 0; i-- {
		if strings.Contains(strings.ToLower(h.lines[i].Line()), query) {
			s.at = i
			s.found = true
			return
		}
	}
	wantedOlder := from < s.at // there is none, but the present match stands
	s.found = s.found && wantedOlder
}

func (p *Panel) beginSearch() {
	p.userFocus = onSearch
	p.history.search = search{at: len(p.history.lines)}
}

func (p *Panel) searchKey(k keys.Key) {
	h := &p.history
	s := &h.search
	switch {
	case k.IsText():
		s.query.Insert(k.Text)
		h.find(s.at)
	case k.Chord == "backspace":
		s.query.Press(k.Chord)
		h.find(len(h.lines))
	case p.keymap.Action(keymap.InInput, k.Chord) == keymap.Search:
		h.find(s.at - 1)
	case k.Chord == "esc", k.Chord == "ctrl+c", k.Chord == "ctrl+g":
		p.userFocus = onInput
	default:
		p.userFocus = onInput
		if s.found {
			h.show(&p.input, len(h.lines)-s.at)
		}
		p.input.Press(k.Chord)
	}
}
