package prompt

import (
	"slices"
	"strings"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/prompt/editor"
	"lineup/queue"
)

const (
	maxHistory      = 1000
	maxHistoryBytes = 4 * queue.MaxRowBytes
)

// history holds the lines that have left the input, oldest first.
type history struct {
	rows   []queue.Row
	bytes  int
	back   int       // how far back the input is showing
	draft  queue.Row // what the input held before that
	search search
}

type search struct {
	query editor.Buffer
	at    int // the match, or len(rows) if there has been none
	found bool
}

// Remember adds a line to the history.
func (p *Panel) Remember(row queue.Row) {
	h := &p.history
	if h.back = 0; strings.TrimSpace(row.Text) == "" || len(h.rows) > 0 && h.rows[len(h.rows)-1] == row {
		return
	}
	h.rows, h.bytes = append(h.rows, row), h.bytes+len(row.Text)
	for len(h.rows) > maxHistory || h.bytes > maxHistoryBytes && len(h.rows) > 1 {
		h.bytes -= len(h.rows[0].Text)
		h.rows = slices.Delete(h.rows, 0, 1)
	}
}

func (h *history) recall(f *field, older bool) {
	if older {
		h.show(f, min(h.back+1, len(h.rows)))
	} else {
		h.show(f, max(h.back-1, 0))
	}
}

func (h *history) show(f *field, back int) {
	if back == h.back {
		return
	}
	if h.back == 0 {
		h.draft = queue.Row{Kind: f.kind, Text: f.String()}
	}
	row := h.draft
	if h.back = back; back > 0 {
		row = h.rows[len(h.rows)-back]
	}
	f.set(row.Kind, row.Text)
}

// find looks for the query from one line back, ignoring case.
func (h *history) find(from int) {
	s := &h.search
	query := strings.ToLower(s.query.String())
	for i := min(from, len(h.rows)-1); i >= 0; i-- {
		if strings.Contains(strings.ToLower(h.rows[i].Line()), query) {
			s.at, s.found = i, true
			return
		}
	}
	s.found = s.found && from < s.at // there is no older match, but this one stands
}

func (p *Panel) searchKey(k keys.Key) Request {
	h, s := &p.history, &p.history.search
	switch {
	case k.IsText():
		s.query.Insert(k.Text)
		h.find(s.at)
	case k.Chord == "backspace":
		s.query.Press(k.Chord)
		h.find(len(h.rows))
	case p.keymap.Action(keymap.InInput, k.Chord) == keymap.Search:
		h.find(s.at - 1)
	case k.Chord == "esc" || k.Chord == "ctrl+c" || k.Chord == "ctrl+g":
		p.focus = onInput
	default:
		if p.focus = onInput; s.found {
			h.show(&p.input, len(h.rows)-s.at)
		}
		p.input.Press(k.Chord)
	}
	return Nothing
}
