package profile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lineup/wrap/screen"
)

// An Editor is the agent's own editor as the screen shows it. The zero value
// says that it is not showing.
type Editor struct {
	Showing bool
	// Shell is set in the agent's own shell mode.
	Shell bool
	// Scrolled is set if it may hold more than it shows.
	Scrolled bool
	// AtStart is set if the caret is before the first character, or is not drawn.
	AtStart bool
	// WithoutCaret is set if it was found by its looks alone. In half a frame, a prompt in the
	// transcript can look the same.
	WithoutCaret bool
	// Top is its first row on the screen, and End the row after its last.
	Top, End int
	// Lines are its rows, without markers or a placeholder. They are nil if it is empty.
	Lines []string
	// BeforeCaret is Lines, as far as the caret.
	BeforeCaret []string
}

// label matches what an editor shows in place of a long paste or an image, such as
// "[Pasted text #1]" or "[how it starts... Pasted +9 lines]".
var label = re(`\[.{1,60} Pasted \+ ?\d+ lines( #\d+)?\]|\[([Pp]aste|Image|Saved pasted|📷)[^\]]*(\]|$)`)

// Empty reports whether the editor is showing and ready for a new prompt.
func (e Editor) Empty() bool {
	return e.Showing && e.Lines == nil && !e.Shell
}

// Text returns the editor's rows, with a newline wherever one ends.
func (e Editor) Text() string {
	return strings.Join(e.Lines, "\n")
}

// Same reports whether two readings show the same draft.
func (e Editor) Same(other Editor) bool {
	return e.Showing == other.Showing && e.Shell == other.Shell && slices.Equal(e.Lines, other.Lines)
}

// SameWords is Same, except for white space and punctuation.
func (e Editor) SameWords(other Editor) bool {
	return letters(e.Text()) == letters(other.Text())
}

// Complete reports whether all of the draft is on the screen, and none behind a label.
func (e Editor) Complete() bool {
	return !e.Scrolled && len(e.parts()) == 1
}

// parts returns the text around the labels.
func (e Editor) parts() []string {
	return label.Compiled().Split(strings.Join(e.Lines, " "), -1)
}

// ShowsPartOf reports whether the editor holds a draft with nothing foreign to text.
func (e Editor) ShowsPartOf(text string) bool {
	rest := letters(text)
	for _, part := range e.parts() {
		_, after, found := strings.Cut(rest, letters(part))
		if !found {
			return false
		}
		rest = after
	}
	return e.Lines != nil
}

// ShowsPasted reports whether a paste of text has arrived whole: the editor shows it up
// to its end, with nothing foreign, and has run no lines together.
func (e Editor) ShowsPasted(text string) bool {
	return e.showsWhole(text) || e.withoutStaleCells().showsWhole(text)
}

// staleCells matches a joined emoji and the letters after it. Some agents take such an emoji
// to be wider than the terminal does, and so leave a part of their placeholder there.
var staleCells = re(`(\x{200D}\S\x{FE0F}?)[A-Za-z]{1,6}`)

func (e Editor) withoutStaleCells() Editor {
	var lines []string
	for _, line := range e.Lines {
		lines = append(lines, staleCells.Compiled().ReplaceAllString(line, "$1"))
	}
	e.Lines = lines
	return e
}

func (e Editor) showsWhole(text string) bool {
	if !e.ShowsPartOf(text) {
		return false
	}
	parts := e.parts()
	shown := letters(parts[len(parts)-1])
	want := letters(text)
	switch {
	case !strings.HasSuffix(want, shown):
		return false
	case !e.Complete():
		return true
	case shown == want:
		return countWorded(e.Lines) >= countWorded(strings.Split(text, "\n"))
	default:
		// On a short screen, an editor scrolls before it reaches its usual height.
		return len(e.Lines) > 1 && shown != ""
	}
}

// ShowsTyped reports whether the editor holds exactly text, as far as it can show it.
func (e Editor) ShowsTyped(text string) bool {
	switch {
	case text == "":
		return e.Empty()
	case !e.Complete():
		return e.ShowsPartOf(text)
	}
	shown := e.Text()
	return e.Lines != nil && letters(shown) == letters(text) && countPunctuation(shown) == countPunctuation(text)
}

// Contains reports whether text is somewhere in the draft, or may be behind a label.
func (e Editor) Contains(text string) bool {
	return !e.Complete() || strings.Contains(letters(e.Text()), letters(text))
}

// Echoes reports whether the end of text, or a label for it, is just before the cursor.
// It stands in for ShowsPasted with a program whose editor cannot be read.
func Echoes(s *screen.Screen, text string) bool {
	const enough = 16
	cursor := s.Cursor()
	beforeCursor := s.Span(cursor.Y, 0, cursor.X)
	if label.MatchString(beforeCursor) {
		return true
	}
	all := []rune(letters(text))
	end := string(all[max(0, len(all)-enough):])
	return end != "" && strings.HasSuffix(letters(s.Text(cursor.Y-1)+beforeCursor), end)
}

// letters reduces text to what survives wrapping and any agent's tidying.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// countWorded counts the lines that have a letter or a digit.
func countWorded(lines []string) int {
	count := 0
	for _, line := range lines {
		if letters(line) != "" {
			count++
		}
	}
	return count
}

// countPunctuation counts the ASCII punctuation, which letters leaves out.
func countPunctuation(text string) int {
	count := 0
	for _, r := range text {
		if r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			count++
		}
	}
	return count
}
