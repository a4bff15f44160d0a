package queue

import (
	"errors"
	"strings"
	"unicode"

	"lineup/queue/row"
)

// These name package row's types until every caller imports it.
type (
	Row  = row.Row
	ID   = row.ID
	Kind = row.Kind
	Pace = row.Pace
)

// The same for its constants.
const (
	Prompt, Command        = row.Prompt, row.Command
	InTurn, AtOnce, Forced = row.InTurn, row.AtOnce, row.Forced
	Word, GateWord         = row.QueueWord, row.GateWord
	MaxRowBytes            = row.MaxBytes
	MaxRows                = 10_000
)

// The reasons for refusing a line.
var (
	ErrBare       = row.ErrBare
	ErrFull       = errors.New("the queue holds at most 10,000 rows: wait for some to run, or delete some")
	ErrNoAgent    = errors.New("there is no agent to take a prompt: start the line with ! to run a command")
	ErrCompacting = errors.New("nothing can be sent now: wait for the compaction to end")
	Typed         = row.Typed
	find          = row.Index
	tidy          = row.Tidy
)

// CutWord reports whether line starts with the slash word, and returns the rest.
func CutWord(line, word string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(line, word)
	trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
	return trimmed, ok && word != "" && (rest == "" || trimmed != rest)
}

// Words returns the slash words that are lineup's.
func (o Options) Words() []string { return row.Syntax{QueueWord: o.Word}.Words() }

func withoutBang(text string) string { return row.Retyped(Command, text) }

func (o Options) read(typed Row) (Row, bool, error) {
	parsed, err := row.Syntax{QueueWord: o.Word}.Parse(typed)
	r := parsed.Row
	switch {
	case r.Text == "":
	case r.Kind == Command && o.NoShell != nil:
		err = o.NoShell
	case o.NoAgent && (r.Kind == Prompt || r.Fixes > 0):
		err = ErrNoAgent
	}
	return r, parsed.HadQueueWord, err
}
