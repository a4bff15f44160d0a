package agent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lineup/wrap/screen"
)

// markerWidth is the cells before the text on every row of an editor.
const markerWidth = 2

// An Editor is the agent's own editor as the screen shows it. The zero value
// says that it is not showing.
type Editor struct {
	Showing  bool
	Shell    bool     // it is in the agent's own shell mode
	Scrolled bool     // it holds more than it shows
	Top      int      // its first row on the screen
	Lines    []string // without markers and placeholder; nil if it is empty
}

func (e Editor) empty() bool { return e.Showing && e.Lines == nil }

func (e Editor) same(other Editor) bool {
	return e.Showing == other.Showing && e.Shell == other.Shell && slices.Equal(e.Lines, other.Lines)
}

func isRule(row string) bool { return strings.HasPrefix(row, "──") }

func isContinuation(row string) bool { return row == "" || strings.HasPrefix(row, "  ") }

// ruleBelow returns the first row below the cursor that an editor cannot hold.
func ruleBelow(s *screen.Screen) int {
	y, last := s.Cursor().Y+1, s.Cursor().Y+s.RowsBelowCursor()
	for y <= last && isContinuation(s.Text(y)) {
		y++
	}
	return y
}

// lastAbove returns the nearest row above y that is neither blank nor a hint at the
// right edge.
func lastAbove(s *screen.Screen, y int) string {
	for y--; y > 0 && (s.Text(y) == "" || strings.HasPrefix(s.Text(y), "        ")); {
		y--
	}
	return s.Text(y)
}

// readEditor reads the rows from top up to end as an editor that has the cursor.
func readEditor(s *screen.Screen, top, end int) Editor {
	cursor := s.Cursor()
	if cursor.X < markerWidth {
		return Editor{}
	}
	e := Editor{Showing: true, Top: top, Shell: strings.HasPrefix(s.Text(top), "!")}
	// A placeholder or a suggestion is dim, but for the one character under the caret.
	solid := 0
	for y := top; y < end; y++ {
		line := afterMarker(s.Text(y))
		e.Lines = append(e.Lines, line)
		solid += utf8.RuneCountInString(strings.TrimSpace(afterMarker(s.SolidText(y))))
	}
	suggested := solid == 1 && utf8.RuneCountInString(e.Lines[0]) > 1 && s.Text(top) != s.SolidText(top)
	blank := solid == 0 && (len(e.Lines) == 1 || e.Lines[0] != "") || suggested
	if blank && !e.Shell && cursor.X == markerWidth && cursor.Y == top {
		e.Lines = nil
	}
	return e
}

func afterMarker(row string) string {
	for range markerWidth {
		_, n := utf8.DecodeRuneInString(row)
		row = row[n:]
	}
	return row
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

// parts returns what the editor shows around the labels that stand for long
// pastes and images, such as "[Pasted text #1]".
func (e Editor) parts() []string {
	var parts []string
	for rest := strings.Join(e.Lines, " "); ; {
		at := strings.Index(rest, "[Pasted ")
		if image := strings.Index(rest, "[Image #"); at < 0 || image >= 0 && image < at {
			at = image
		}
		if at < 0 {
			return append(parts, rest)
		}
		parts = append(parts, rest[:at])
		_, rest, _ = strings.Cut(rest[at:], "]")
	}
}

// showsPartOf reports whether the editor holds a draft with nothing foreign to text.
func (e Editor) showsPartOf(text string) bool {
	rest := letters(text)
	for _, part := range e.parts() {
		var found bool
		if _, rest, found = strings.Cut(rest, letters(part)); !found {
			return false
		}
	}
	return e.Lines != nil
}

// shows reports whether the editor holds all of text, as far as it can show it.
func (e Editor) shows(text string) bool {
	parts := e.parts()
	switch {
	case text == "":
		return e.empty()
	case len(parts) > 1 || e.Scrolled:
		return e.showsPartOf(text)
	}
	return e.Lines != nil && letters(parts[0]) == letters(text) && marks(parts[0]) == marks(text)
}

// marks counts ASCII punctuation, which letters leaves out.
func marks(text string) (n int) {
	for _, b := range []byte(text) {
		if b < utf8.RuneSelf && (unicode.IsPunct(rune(b)) || unicode.IsSymbol(rune(b))) {
			n++
		}
	}
	return n
}
