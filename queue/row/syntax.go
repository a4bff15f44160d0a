package row

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/glyph"
	"lineup/queue/images"
)

// The marks and words that start a line of lineup's.
const (
	Bang      = "!"
	QueueWord = "/queue" // the user can rename it
	GateWord  = "/gate"
	RunWord   = "/run"
	ToWord    = "/to"
)

const (
	// DefaultFixes is what --fix means without a number.
	DefaultFixes = 3
	// MaxFixes is the most that --fix takes.
	MaxFixes = 99
)

// The reasons for refusing a line.
var (
	ErrBare    = errors.New("there is nothing to queue: add a prompt or a !command after that word")
	ErrTooLong = errors.New("a row holds at most 1 MiB: shorten it, or put the text in a file and name that")
	ErrGate    = errors.New("usage: /gate COMMAND, /gate --fix COMMAND or /gate --fix=N COMMAND, with N up to 99")
)

var (
	fixFlag       = lazyregexp.New(`^--fix(?:(?:=| +)(\d{1,9}))?(?:\s+|$)`)
	markdownImage = lazyregexp.New(`^!\[[^\]\n]*\]\(`)
)

// cutBang returns the command in a line that starts with a !. A pasted bug report may start
// with an image in Markdown, which is none.
func cutBang(line string) (command string, found bool) {
	if strings.HasPrefix(line, Bang+"[") && markdownImage.MatchString(line) {
		return line, false
	}
	return strings.CutPrefix(line, Bang)
}

// A Syntax is how one user writes rows.
type Syntax struct {
	// QueueWord queues the rest of a line. If it is empty, no word does.
	QueueWord string
	// Sequences makes RunWord one of lineup's words.
	Sequences bool
}

// Default returns the syntax of a user who has renamed nothing.
func Default() Syntax { return Syntax{QueueWord: QueueWord} }

// Words returns the slash words that are lineup's.
func (s Syntax) Words() []string {
	var words []string
	if s.QueueWord != "" {
		words = append(words, s.QueueWord)
	}
	words = append(words, GateWord, ToWord)
	if s.Sequences {
		words = append(words, RunWord)
	}
	return words
}

// IsWord reports whether text is exactly one of lineup's words.
func (s Syntax) IsWord(text string) bool { return slices.Contains(s.Words(), text) }

// StartsWithWord reports whether a line starts with one of lineup's words.
func (s Syntax) StartsWithWord(line string) bool {
	return slices.ContainsFunc(s.Words(), func(word string) bool {
		_, found := cutWord(line, word)
		return found
	})
}

// Claims reports whether a line is for lineup to read: it starts with ! or with one
// of lineup's words.
func (s Syntax) Claims(line string) bool {
	_, isCommand := cutBang(line)
	return isCommand || s.StartsWithWord(line)
}

// CommandOffset returns where the shell command starts in the text of a typed row, if
// it holds one.
func (s Syntax) CommandOffset(typed Row) (offset int, found bool) {
	if typed.Kind == Command {
		return 0, true
	}
	text := typed.Text
	if rest, found := cutWord(text, s.QueueWord); found {
		text = rest
	}
	if rest, found := cutWord(text, GateWord); found {
		return len(typed.Text) - len(withoutBang(rest)), true
	}
	afterQueueWord := len(text) < len(typed.Text)
	if rest, found := cutBang(text); found && afterQueueWord {
		return len(typed.Text) - len(rest), true
	}
	return 0, false
}

// A Call asks for a named sequence: /run NAME TEXT.
type Call struct {
	// Name is empty if nothing follows the word.
	Name string
	Text string
}

// Call returns the sequence that a typed row asks for, if it does.
func (s Syntax) Call(typed Row) (call Call, found bool) {
	if !s.Sequences || !typed.readsWords() {
		return Call{}, false
	}
	text := typed.Text
	if rest, found := cutWord(text, s.QueueWord); found {
		text = rest
	}
	text, found = cutWord(text, RunWord)
	if !found {
		return Call{}, false
	}
	nameEnd := strings.IndexFunc(text, unicode.IsSpace)
	if nameEnd < 0 {
		return Call{Name: text}, true
	}
	return Call{Name: text[:nameEnd], Text: strings.TrimSpace(text[nameEnd:])}, true
}

// Typed returns a line as the input holds it: a leading ! has made it a command, and
// no word has been read yet.
func Typed(line string) Row {
	if command, found := cutBang(line); found {
		return Row{Kind: Command, Text: command}
	}
	return Row{Text: line}
}

// A Parsed is what a typed row comes to.
type Parsed struct {
	// Row has no text if there is nothing to send.
	Row Row
	// HadQueueWord is set if the user asked for it to be queued.
	HadQueueWord bool
}

// Parse reads lineup's words in a typed row, and tidies its text.
func (s Syntax) Parse(typed Row) (Parsed, error) {
	r := typed
	hadQueueWord := false
	if rest, found := cutWord(r.Text, s.QueueWord); found && r.readsWords() {
		r = Typed(rest)
		hadQueueWord = true
	}
	if r.readsWords() {
		var err error
		r, err = s.parseWords(r.Text)
		if err != nil {
			return Parsed{}, err
		}
	}
	r.Text = Tidy(r.Kind, r.Text)
	r.Planned = typed.Planned
	r.Task = typed.Task
	switch {
	case r.Text == "" && r.Gate:
		return Parsed{}, ErrGate
	case r.Text == "" && hadQueueWord:
		return Parsed{}, ErrBare
	case len(r.Text) > MaxBytes:
		return Parsed{}, ErrTooLong
	}
	return Parsed{Row: r, HadQueueWord: hadQueueWord}, nil
}

// Edit returns old with the kind and text that the user has edited it to. A gate
// stays a gate, and keeps its fixes unless its word is typed again. The result has no
// text if the edit was empty.
func (s Syntax) Edit(old Row, kind Kind, text string) (Row, error) {
	typed := Row{Kind: kind, Text: images.Relink(text, old.Text), Literal: old.Literal && kind == Prompt}
	if _, found := cutWord(text, GateWord); found {
		typed.Kind = Prompt // words count only in a prompt
	}
	parsed, err := s.Parse(typed)
	if err != nil {
		return Row{}, err
	}
	edited := old
	edited.Kind = parsed.Row.Kind
	edited.Text = parsed.Row.Text
	edited.Literal = parsed.Row.Literal
	edited.Call = parsed.Row.Call
	edited.To = parsed.Row.To
	if typed.Kind == Prompt {
		edited.Gate = parsed.Row.Gate
		edited.Fixes = parsed.Row.Fixes
	}
	return edited, nil
}

// Retyped returns the text that a subcommand's argument gives a row of this kind. A
// command may be written with its ! or without.
func Retyped(kind Kind, text string) string {
	if kind == Command {
		return withoutBang(text)
	}
	return text
}

func (r Row) readsWords() bool { return r.Kind == Prompt && !r.Literal }

// parseWords reads the word that starts text, if it is lineup's. A doubled slash keeps a
// word for the agent.
func (s Syntax) parseWords(text string) (Row, error) {
	if strings.HasPrefix(text, "/") && s.StartsWithWord(text[1:]) {
		return Row{Text: text[1:]}, nil
	}
	if rest, found := cutWord(text, GateWord); found {
		return parseGate(rest)
	}
	if _, found := cutWord(text, ToWord); found {
		return parseHandoff(text)
	}
	_, isCall := s.Call(Row{Text: text})
	return Row{Text: text, Call: isCall}, nil
}

// parseGate reads what follows the gate's word.
func parseGate(text string) (Row, error) {
	gate := Row{Kind: Command, Gate: true}
	if flag := fixFlag.FindStringSubmatch(text); flag != nil {
		text = text[len(flag[0]):]
		gate.Fixes = DefaultFixes
		if flag[1] != "" {
			gate.Fixes, _ = strconv.Atoi(flag[1]) // the pattern has checked it
		}
	}
	if strings.HasPrefix(text, "-") || gate.Fixes > MaxFixes {
		return Row{}, ErrGate
	}
	gate.Text = withoutBang(text)
	return gate, nil
}

// cutWord reports whether line starts with a slash word, and returns the rest.
func cutWord(line, word string) (rest string, found bool) {
	after, found := strings.CutPrefix(line, word)
	if !found || word == "" {
		return line, false
	}
	rest = strings.TrimLeftFunc(after, unicode.IsSpace)
	wordEnds := after == "" || rest != after
	return rest, wordEnds
}

// withoutBang drops a ! that was typed out of habit, but not the shell's negation.
func withoutBang(command string) string {
	if strings.HasPrefix(command, Bang+" ") {
		return command
	}
	return strings.TrimPrefix(command, Bang)
}

// Tidy returns text as a row holds it. It is empty if there is nothing to send.
func Tidy(kind Kind, text string) string {
	text = glyph.Plain(text)
	start := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	if start < 0 {
		return ""
	}
	if kind == Prompt {
		firstLine := strings.LastIndexByte(text[:start], '\n') + 1
		return strings.TrimRightFunc(text[firstLine:], unicode.IsSpace)
	}
	command := strings.TrimRight(text[start:], "\n") // a final space may be quoted
	if text[0] == ' ' {
		return " " + command // many shells keep such a line out of their history
	}
	return command
}
