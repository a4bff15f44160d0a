package plan

import (
	"errors"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/shellword"
	"lineup/queue/row"
)

// ArgsMark stands, in a named sequence, for the text after its name.
const ArgsMark = "{{args}}"

var (
	errNoText     = errors.New("this command needs text for " + ArgsMark + ": add some after the plan's name")
	errUnsafeMark = errors.New("cannot quote " + ArgsMark + " safely here: " +
		"it may not follow a here-document, backticks, a comment, arithmetic, a subscript or ${...} with an operator")
)

// Fill returns a typed row with text in place of each ArgsMark. The text cannot change
// what kind of row it is, and in a command it is one word that the shell does not read.
func Fill(typed row.Row, text string, syntax row.Syntax) (row.Row, error) {
	marks := strings.Count(typed.Text, ArgsMark)
	if marks == 0 {
		return typed, nil
	}
	if marks*len(text) > row.MaxBytes {
		return row.Row{}, row.ErrTooLong
	}
	offset, isCommand := syntax.CommandOffset(typed)
	if !isCommand {
		return fillPrompt(typed, text, syntax)
	}
	command, err := fillCommand(typed.Text[offset:], text)
	if err != nil {
		return row.Row{}, err
	}
	typed.Text = typed.Text[:offset] + command
	return typed, nil
}

func fillPrompt(typed row.Row, text string, syntax row.Syntax) (row.Row, error) {
	parsed, err := syntax.Parse(typed)
	if err != nil {
		return row.Row{}, err
	}
	prompt := parsed.Row
	// The agent has commands too, so text that would start the prompt with one is quoted.
	before, _, _ := strings.Cut(prompt.Text, ArgsMark)
	filled := strings.TrimSpace(strings.ReplaceAll(prompt.Text, ArgsMark, text))
	inFirstWord := !strings.ContainsAny(strings.TrimSpace(before+"x"), " \t\n")
	if inFirstWord && (strings.HasPrefix(filled, row.Bang) || strings.HasPrefix(filled, "/")) {
		text = `"` + text + `"`
	}
	unfilled := prompt
	prompt.Text = strings.ReplaceAll(prompt.Text, ArgsMark, text)
	if prompt.WantsOutput() != unfilled.WantsOutput() || prompt.WantsReply() != unfilled.WantsReply() {
		prompt.Literal = true
		return prompt, nil
	}
	typed.Text = strings.ReplaceAll(typed.Text, ArgsMark, text)
	return typed, nil
}

// A context is how a shell reads the text at some point of a command.
type context uint8

const (
	bare context = iota
	singleQuoted
	doubleQuoted
)

func fillCommand(command, text string) (string, error) {
	var out strings.Builder
	scanner := quoteScanner{open: []context{bare}}
	for {
		before, after, found := strings.Cut(command, ArgsMark)
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		err := scanner.scan(before)
		if err != nil {
			return "", err
		}
		switch scanner.context() {
		case singleQuoted:
			out.WriteString(shellword.Escape(text))
		case doubleQuoted:
			out.WriteString(`"` + shellword.Quote(text) + `"`)
		case bare:
			if text == "" {
				return "", errNoText
			}
			out.WriteString(shellword.Quote(text))
		}
		command = after
	}
}

// A quoteScanner follows the quotes of a command. It gives up at whatever the three
// shells read differently, or read a second time.
type quoteScanner struct {
	// open holds the contexts that have begun and not ended, outermost first.
	open []context
}

var (
	unsafeAnywhere = lazyregexp.New("^(`|\\$\\(\\(|\\$\\[|\\$\\w*\\[|\\$$|\\\\$)")
	unsafeBare     = lazyregexp.New(`^(<<|\(\(|\[\[|\$'|\$"|[\s;&|(]#|\w\[|case\s)`)
	plainVariable  = lazyregexp.New(`^\$\{\w+\}`)
	fishEscape     = lazyregexp.New(`^\\('|$)`)
)

func (s *quoteScanner) context() context { return s.open[len(s.open)-1] }

func (s *quoteScanner) begin(c context) { s.open = append(s.open, c) }

func (s *quoteScanner) end() { s.open = s.open[:max(1, len(s.open)-1)] }

func (s *quoteScanner) scan(text string) error {
	if strings.HasPrefix(text, "#") && s.context() == bare {
		return errUnsafeMark
	}
	for text != "" {
		if s.isUnsafe(text) {
			return errUnsafeMark
		}
		text = text[s.step(text):]
	}
	return nil
}

func (s *quoteScanner) isUnsafe(text string) bool {
	text = text[:min(len(text), 80)]
	switch {
	case s.context() == singleQuoted:
		return fishEscape.MatchString(text)
	case strings.HasPrefix(text, "${"):
		return !plainVariable.MatchString(text)
	case s.context() == bare && unsafeBare.MatchString(text):
		return true
	}
	return unsafeAnywhere.MatchString(text)
}

// step reads the start of some text, and returns how many bytes that took.
func (s *quoteScanner) step(text string) int {
	now := s.context()
	switch {
	case now == singleQuoted:
		if text[0] == '\'' {
			s.end()
		}
	case text[0] == '\\':
		return 2
	case strings.HasPrefix(text, "$("):
		s.begin(bare)
		return 2
	case now == doubleQuoted:
		if text[0] == '"' {
			s.end()
		}
	case text[0] == '\'':
		s.begin(singleQuoted)
	case text[0] == '"':
		s.begin(doubleQuoted)
	case text[0] == '(':
		s.begin(bare)
	case text[0] == ')':
		s.end()
	}
	return 1
}
