package prompt

import (
	"slices"
	"strings"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/prompt/editor"
	"lineup/queue/row"
)

// agentsChords edit text here, but mean more to an agent: they move a tool to the
// background, or show its tasks or its transcript. With no text to edit, they are the agent's.
var agentsChords = []keys.Chord{"ctrl+b", "ctrl+t"}

// A field is text being edited, and the kind of row that it will be.
type field struct {
	editor.Buffer
	kind row.Kind
	// touched is set if the user has typed in it since the panel opened.
	touched bool
	// maybeSecret is set if some of it may be a password.
	maybeSecret bool
}

func (f *field) set(typed row.Row) {
	f.Reset(typed.Text)
	f.showImages()
	f.kind = typed.Kind
}

func (f *field) clear() {
	f.set(row.Row{})
	f.touched = false
	f.maybeSecret = false
}

func (f *field) empty() bool { return f.kind == row.Prompt && f.Len() == 0 }

// row returns what the field stands for, with its pastes whole.
func (f *field) row() row.Row { return row.Row{Kind: f.kind, Text: f.Expanded()} }

// size returns about how many bytes that is, without putting it together.
func (f *field) size() int {
	total := f.Len()
	for _, a := range f.Attachments() {
		total += len(a.Text)
	}
	return total
}

// insert adds text. A ! at the very start makes the field a command.
func (f *field) insert(text string) {
	if typed := row.Typed(text); f.kind == row.Prompt && f.Caret() == 0 {
		f.kind = typed.Kind
		text = typed.Text
	}
	f.Insert(text)
}

// continueLine turns a backslash before the caret into a newline, as agents do at Enter. In
// a command the backslash stays, for the shell to join the lines.
func (f *field) continueLine() bool {
	before := f.String()[:f.Caret()]
	backslashes := len(before) - len(strings.TrimRight(before, `\`))
	switch {
	case f.kind == row.Prompt && backslashes > 0:
		f.Replace(f.Caret()-1, f.Caret(), "\n")
	case f.kind == row.Command && backslashes%2 == 1:
		f.Insert("\n")
	default:
		return false
	}
	return true
}

// fieldKey edits the input or a row.
func (p *Panel) fieldKey(f *field, k keys.Key) Request {
	f.touched = true
	switch {
	case k.Kind == keys.Paste:
		p.paste(f, k)
	case k.IsText():
		f.insert(k.Text)
	case p.keymap.Action(keymap.InInput, k.Chord) == keymap.External:
		return ExternalEditor
	case k.Chord == "tab":
		return p.beginCompletion(f)
	case f.Len() == 0 && slices.Contains(agentsChords, k.Chord):
		return PassKey
	case k.Chord == "up":
		f.MoveRow(-1, p.inputWidth())
	case k.Chord == "down":
		f.MoveRow(1, p.inputWidth())
	case k.Chord == "backspace" && f.kind == row.Command && f.Caret() == 0:
		f.kind = row.Prompt
	default:
		if used := f.Press(k.Chord); !used {
			return PassKey
		}
	}
	return Nothing
}

// discard empties a field. Its text can be had back from the history, unless it may be a password.
func (p *Panel) discard(f *field) {
	if !f.maybeSecret {
		p.Remember(f.row())
	}
	f.clear()
}

// field returns the text that the keyboard edits.
func (p *Panel) field() *field {
	if p.userFocus == onEdit {
		return &p.edit
	}
	return &p.input
}

// Text returns the text being edited, and its kind.
func (p *Panel) Text() row.Row { return p.field().row() }

// SetText replaces the text being edited, in a way that can be undone.
func (p *Panel) SetText(text string) {
	f := p.field()
	f.Replace(0, f.Len(), f.labelImages(glyph.Plain(text)))
	p.followMention()
	p.changed()
}
