package prompt

import (
	"errors"
	"strings"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/queue"
)

func (p *Panel) inputKey(k keys.Key) Request {
	switch action := p.keymap.Action(keymap.InInput, k.Chord); {
	case k.Chord == "enter" && p.deliberate:
		return p.submit(queue.Deliberately)
	case k.Chord == "enter":
		return p.submit(queue.Plainly)
	case action == keymap.SendNow && p.input.empty():
		p.goOn()
		return Submitted
	case action == keymap.SendNow:
		return p.submit(queue.Now)
	case k.Chord == "esc", k.Chord == "ctrl+c" && p.input.empty():
		return Dismiss
	case k.Chord == "ctrl+c":
		p.discard(&p.input)
	case k.Chord == "!" && p.input.kind == queue.Command && p.input.Len() == 0:
		p.input.set(queue.Prompt, "")
		return PassKey
	case action == keymap.Previous, action == keymap.Next:
		p.history.recall(&p.input, action == keymap.Previous)
	case action == keymap.Search:
		p.focus, p.history.search = onSearch, search{at: len(p.history.rows)}
	case k.Chord == "up" && !p.input.MoveRow(-1, p.inputWidth()):
		p.enterRows()
	case k.Chord == "up":
	default:
		return p.fieldKey(&p.input, k)
	}
	return Nothing
}

// fieldKey edits the input or a row.
func (p *Panel) fieldKey(f *field, k keys.Key) Request {
	switch {
	case k.IsText():
		text := k.Text
		if f.kind == queue.Prompt && f.Caret() == 0 && strings.HasPrefix(text, "!") {
			f.kind, text = queue.Command, text[1:]
		}
		f.Insert(text)
	case p.keymap.Action(keymap.InInput, k.Chord) == keymap.External:
		return External
	case k.Chord == "tab":
		return p.beginCompletion(f)
	case k.Chord == "up":
		f.MoveRow(-1, p.inputWidth())
	case k.Chord == "down":
		f.MoveRow(1, p.inputWidth())
	case k.Chord == "backspace" && f.kind == queue.Command && f.Caret() == 0:
		if f.kind = queue.Prompt; f.Len() == 0 && f == &p.input && !p.deliberate && p.offer.id == 0 {
			return Submitted // the ! that opened the input is taken back
		}
	default:
		f.Press(k.Chord)
	}
	return Nothing
}

func (p *Panel) submit(how queue.How) Request {
	err := p.queue.Step(queue.Submit{Kind: p.input.kind, Text: p.input.String(), How: how})
	if err != nil {
		if p.Warn(err.Error()); !errors.Is(err, queue.ErrBare) {
			return Nothing
		}
	}
	p.discard(&p.input)
	p.deliberate = false
	return Submitted
}

// discard empties a field. Its text can be had back from the history.
func (p *Panel) discard(f *field) {
	p.Remember(queue.Row{Kind: f.kind, Text: f.String()})
	f.set(queue.Prompt, "")
}

// goOn moves a waiting queue on: it resumes, or else sends the head now.
func (p *Panel) goOn() {
	p.deliberate = false
	if rows := p.queue.Rows(); p.queue.Stopped() || p.queue.CountingDown() {
		p.step(queue.Resume{})
	} else if len(rows) > 0 {
		p.step(queue.SendNow(rows[0].ID))
	}
}

// Insert adds text to the input at the caret.
func (p *Panel) Insert(text string) { p.input.Insert(text) }

// field returns the text that the keyboard edits.
func (p *Panel) field() *field {
	if p.focus == onEdit {
		return &p.edit
	}
	return &p.input
}

// Text returns the text being edited, and its kind.
func (p *Panel) Text() (queue.Kind, string) { return p.field().kind, p.field().String() }

// SetText replaces the text being edited, in a way that can be undone.
func (p *Panel) SetText(text string) { p.field().Replace(0, p.field().Len(), glyph.Plain(text)) }
