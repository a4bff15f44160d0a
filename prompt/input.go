package prompt

import (
	"errors"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

func (p *Panel) inputKey(k keys.Key) Request {
	p.takeBackMove(k)
	input := &p.input
	loneBang := input.kind == row.Command && input.Len() == 0
	switch action := p.keymap.Action(keymap.InInput, k.Chord); {
	case action == keymap.SendNow && input.empty():
		p.goOn()
		return Finished
	case action == keymap.SendNow:
		return p.submit(queue.Now)
	case k.Chord == "enter":
		return p.enter()
	case k.Chord == "esc", k.Chord == "ctrl+c" && input.empty():
		return Dismiss
	case k.Chord == "ctrl+c":
		p.discard(input)
	case k.Text == row.Bang && loneBang:
		input.clear()
		return PassBang
	case k.Chord == "backspace" && loneBang && !p.deliberate: // the ! that opened the input is taken back
		input.clear()
		return Finished
	case action == keymap.Previous, action == keymap.Next:
		p.history.recall(input, action == keymap.Previous)
	case action == keymap.InputHelp, k.Chord == helpChord && input.empty():
		p.beginHelp(k)
	case action == keymap.Search:
		p.beginSearch()
	case k.Chord == "up":
		if moved := input.MoveRow(-1, p.inputWidth()); !moved {
			p.enterRows()
		}
	default:
		return p.editInput(k)
	}
	return Nothing
}

func (p *Panel) editInput(k keys.Key) Request {
	if k.IsText() && p.startsCommand() && row.Typed(k.Text).Kind == row.Prompt {
		p.input.kind = row.Command
	}
	return p.fieldKey(&p.input, k)
}

// startsCommand reports whether text typed now starts a command, because it is typed at a shell.
func (p *Panel) startsCommand() bool {
	atShell := p.scene.Showing == TheShell || p.snapshot().Agent == ""
	return atShell && p.input.empty() && !p.deliberate
}

func (p *Panel) enter() Request {
	if continued := p.input.continueLine(); continued {
		return Nothing
	}
	if p.deliberate {
		return p.submit(queue.Deliberately)
	}
	return p.submit(queue.Plainly)
}

func (p *Panel) submit(how queue.How) Request {
	typed := p.input.row()
	if p.syntax().StartsWithWord(typed.Text) {
		typed.Kind = row.Prompt // no shell has such a command
	}
	err := p.conversation.Do(queue.Submit{Row: typed, How: how, MaybeSecret: p.input.maybeSecret})
	if err != nil {
		p.Notify(Warning, err.Error())
	}
	if err != nil && !errors.Is(err, row.ErrBare) {
		return Nothing
	}
	p.discard(&p.input)
	p.deliberate = false
	return Finished
}

// goOn moves a waiting queue on: it resumes, or else sends the head now.
func (p *Panel) goOn() {
	p.deliberate = false
	switch s := p.snapshot(); {
	case s.Stopped() || s.CountingDown:
		p.resume()
	case s.Waiting > 0:
		p.do(queue.SendNow(s.Head.ID))
	}
}

// Insert adds text to the input at the caret.
func (p *Panel) Insert(text string) {
	p.input.Insert(text)
	p.changed()
}

// Draft returns what is in the input, unless it may be a password.
func (p *Panel) Draft() row.Row {
	if p.input.Len() == 0 || p.input.maybeSecret {
		return row.Row{}
	}
	return p.input.row()
}

// DraftLen returns the length of the input's text, without copying it.
func (p *Panel) DraftLen() int { return p.input.size() }

// SetDraft puts a line in the input.
func (p *Panel) SetDraft(typed row.Row) {
	p.discard(&p.input)
	p.input.set(typed)
	p.changed()
}

// SuspectDraft notes that what is in the input may be a password. Until it is cleared, it is
// not saved, and is queued only once the user has confirmed it.
func (p *Panel) SuspectDraft() {
	if p.input.Len() > 0 && !p.input.maybeSecret {
		p.input.maybeSecret = true
		p.changed()
	}
}
