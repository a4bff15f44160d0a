package queue

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"lineup/internal/lib/glyph"
)

// The slash words. Word can be renamed.
const (
	Word     = "/queue"
	GateWord = "/gate"
)

const defaultFixes, maxFixes = 3, 99

var fixFlag = regexp.MustCompile(`^--fix(?:(?:=| +)(\d{1,9}))?(?:\s+|$)`)

// CutWord reports whether line starts with the slash word, and returns the rest.
func CutWord(line, word string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(line, word)
	trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
	return trimmed, ok && word != "" && (rest == "" || trimmed != rest)
}

// Words returns the slash words that are lineup's.
func (o Options) Words() []string {
	if o.Word == "" {
		return []string{GateWord}
	}
	return []string{o.Word, GateWord}
}

// Typed returns a line as the input holds it once it has been typed there.
func Typed(line string) Row {
	if command, ok := strings.CutPrefix(line, "!"); ok {
		return Row{Kind: Command, Text: command}
	}
	return Row{Text: line}
}

// read acts on the slash words of a row from the input, and checks the result. Its
// text is empty if there is nothing to send. worded is set if it had the queue word.
func (o Options) read(row Row) (_ Row, worded bool, err error) {
	if rest, ok := CutWord(row.Text, o.Word); ok && row.Kind == Prompt && !row.Literal {
		row, worded = Typed(rest), true
	}
	if row.Kind == Prompt && !row.Literal {
		if row, err = o.readWords(row); err != nil {
			return row, worded, err
		}
	}
	switch row.Text = tidy(row.Kind, row.Text); {
	case row.Text == "" && row.Gate:
		err = ErrGate
	case row.Text == "" && worded:
		err = ErrBare
	case row.Text == "":
	case len(row.Text) > MaxRowBytes:
		err = ErrTooLong
	case row.Kind == Command && o.NoShell != nil:
		err = o.NoShell
	case o.NoAgent && (row.Kind == Prompt || row.Fixes > 0):
		err = ErrNoAgent
	}
	return row, worded, err
}

// readWords makes a gate of a prompt that starts with that word. A doubled slash
// keeps a word for the agent.
func (o Options) readWords(row Row) (Row, error) {
	for _, word := range o.Words() {
		if _, doubled := CutWord(row.Text, "/"+word); doubled {
			return Row{Text: row.Text[1:]}, nil
		}
	}
	rest, ok := CutWord(row.Text, GateWord)
	if !ok {
		return row, nil
	}
	gate := Row{Kind: Command, Gate: true}
	if flag := fixFlag.FindStringSubmatch(rest); flag != nil {
		if gate.Fixes, rest = defaultFixes, rest[len(flag[0]):]; flag[1] != "" {
			gate.Fixes, _ = strconv.Atoi(flag[1]) // the pattern has checked it
		}
	}
	if strings.HasPrefix(rest, "-") || gate.Fixes > maxFixes {
		return row, ErrGate
	}
	gate.Text = withoutBang(rest)
	return gate, nil
}

// withoutBang drops a ! that was typed out of habit, but not the shell's negation.
func withoutBang(command string) string {
	if strings.HasPrefix(command, "! ") {
		return command
	}
	return strings.TrimPrefix(command, "!")
}

// tidy returns text as a row holds it. It is empty if there is nothing to send.
func tidy(kind Kind, text string) string {
	text = glyph.Plain(text)
	switch start := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsSpace(r) }); {
	case start < 0:
		return ""
	case kind == Command:
		return strings.TrimRight(text[start:], "\n") // a final space may be quoted
	default:
		return strings.TrimRightFunc(text[strings.LastIndexByte(text[:start], '\n')+1:], unicode.IsSpace)
	}
}
