package queue

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"lineup/internal/glyph"
)

// The limits of a queue.
const (
	MaxRows     = 10_000
	MaxRowBytes = 1 << 20
)

// Word is the slash word that queues the rest of its line.
const Word = "/queue"

// The reasons for refusing a line. Nothing has changed when one is returned.
var (
	ErrBare       = errors.New("say what to queue after the word: a prompt, or !command")
	ErrTooLong    = errors.New("a row holds at most 1 MiB: shorten it, or put the text in a file and name that")
	ErrFull       = errors.New("the queue holds at most 10,000 rows: wait for some to run, or delete some")
	ErrCompacting = errors.New("nothing can be sent now: wait for the compaction to end")
)

// An ID names a row for as long as its conversation lasts. Zero names none.
type ID int

// Kind says where a row goes.
type Kind uint8

// The kinds of row.
const (
	Prompt Kind = iota
	Command
)

func (k Kind) String() string { return [...]string{"prompt", "command"}[k] }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the kind's name.
func (k *Kind) UnmarshalText(name []byte) error {
	for *k = range Command + 1 {
		if k.String() == string(name) {
			return nil
		}
	}
	return fmt.Errorf("unknown kind of row %q", name)
}

// Pace says what a row waits for.
type Pace uint8

// The paces. No prompt, at any pace, is typed into a dialog or over a draft.
const (
	InTurn Pace = iota // everything before it, to end cleanly
	AtOnce             // only somewhere safe to go: it was submitted when nothing had to queue
	Forced             // as AtOnce, but the user vouches for an editor that lineup cannot read
)

// A Row is a prompt or a command.
type Row struct {
	ID   ID     `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	Pace Pace   `json:"-"`
}

// Line returns the row as it would be typed.
func (r Row) Line() string {
	if r.Kind == Command {
		return "!" + r.Text
	}
	return r.Text
}

// CutWord reports whether line starts with the slash word, and returns the rest.
func CutWord(line, word string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(line, word)
	trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
	return trimmed, ok && word != "" && (rest == "" || trimmed != rest)
}

// tidy returns text as a row holds it. It is empty if there is nothing to send.
func tidy(kind Kind, text string) (string, error) {
	text = glyph.Plain(text)
	switch start := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsSpace(r) }); {
	case start < 0:
		return "", nil
	case kind == Command:
		text = strings.TrimRight(text[start:], "\n") // a final space may be quoted
	default:
		text = strings.TrimRightFunc(text[strings.LastIndexByte(text[:start], '\n')+1:], unicode.IsSpace)
	}
	if len(text) > MaxRowBytes {
		return "", ErrTooLong
	}
	return text, nil
}
