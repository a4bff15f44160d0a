package profile

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
)

// Input says how a prompt must be typed into an agent's editor. The zero value is one
// bracketed paste, padded so that the editor does not act on either end.
type Input struct {
	// Unpadded is set for a program that must get the text exactly, such as a REPL.
	Unpadded bool
	// Guard matches the prompts that the editor would not take as text even after a
	// space. They get an invisible character before them.
	Guard Pattern
	// Slash says what must follow a slash command.
	Slash SlashEnding

	// MaxPaste, if set, sends the text in pastes of at most this many UTF-16 units and two
	// newlines. Unlike a key, a paste means the same in every editing mode and under any
	// key bindings.
	MaxPaste int
	// NewlinePasteRows is the least height of screen on which a newline may be pasted.
	// On a shorter one, it is typed as Shift-Enter.
	NewlinePasteRows int
	// Attachment matches a paste that the editor takes some time to insert, such as an
	// image's path. Whatever is sent in that time would land before it.
	Attachment Pattern
	// AttachesImages is set if a paste of nothing but an image's path becomes an attachment.
	AttachesImages bool

	// Nudge is keys that change nothing, for an editor that otherwise shows a paste late.
	Nudge string
	// Submit is the keys that submit a prompt. The default is Enter.
	Submit string
	// SecondSubmit takes its place if the user has bound it to a newline.
	SecondSubmit string

	// BurstGap is how long after fast typing the editor takes Enter for a newline.
	BurstGap time.Duration
	// PasteGap is the same after a paste.
	PasteGap time.Duration
	// ImageGap is the wait before Enter for a prompt with images, in an editor that shows an
	// image before it is ready to send it.
	ImageGap time.Duration
}

// SubmitKeys returns what submits a prompt.
func (in Input) SubmitKeys() string {
	return cmp.Or(in.Submit, "\r")
}

// A SlashEnding is what follows a slash command, so that Enter runs it.
type SlashEnding uint8

const (
	// Space ends it as any prompt is ended.
	Space SlashEnding = iota
	// Newline is for an editor in which Enter would pick from a list of completions,
	// and maybe from a stale one.
	Newline
	// Nothing is for an editor that runs a lone word only from its list of completions.
	Nothing
)

// A Piece is a part of a prompt that must show in the editor before any more is sent.
type Piece struct {
	// Text is what it adds to the editor.
	Text string
	// Keys are the bytes to write.
	Keys string
}

// HasWords reports whether the piece is more than white space and punctuation.
func (p Piece) HasWords() bool {
	return letters(p.Text) != ""
}

const (
	shiftEnter = "\x1b[13;2u"
	leftRight  = "\x1b[D\x1b[C"
	// wordJoiner does not show, and is not white space.
	wordJoiner = "\u2060"
)

// Pieces returns what puts a prompt into the editor on s, without submitting it.
func (in Input) Pieces(prompt string, s *screen.Screen) []Piece {
	if !s.Modes().On(screen.BracketedPaste) {
		// Such a program would take each newline and each tab for a key.
		line := strings.NewReplacer("\n", " ", "\t", " ").Replace(prompt)
		return []Piece{{Text: line, Keys: line}}
	}
	text := in.pad(prompt)
	if in.MaxPaste == 0 {
		return []Piece{{Text: text, Keys: paste(text) + in.Nudge}}
	}
	_, rows := s.Size()
	return in.shortPastes(text, rows)
}

// pad keeps an editor from acting on the ends of a prompt: a leading ! would run it in
// a shell, and a final @word or backslash would take the Enter.
func (in Input) pad(prompt string) string {
	command := SlashWord(prompt)
	switch {
	case in.Unpadded:
		return prompt
	case in.Slash == Nothing && command == prompt:
		return prompt
	case in.Slash == Newline && command != "":
		return prompt + "\n"
	case matches(in.Guard, prompt):
		return wordJoiner + prompt + " "
	case strings.HasPrefix(prompt, "!"):
		return " " + prompt + " "
	default:
		return prompt + " "
	}
}

func paste(text string) string {
	return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
}

// SlashWord returns the slash command that text starts with, if any. A path is not one.
func SlashWord(text string) string {
	word := strings.TrimSpace(text)
	if end := strings.IndexAny(word, " \t\n"); end >= 0 {
		word = word[:end]
	}
	if strings.LastIndexByte(word, '/') != 0 {
		return ""
	}
	return word
}
