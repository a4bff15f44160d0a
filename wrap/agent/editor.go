package agent

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lineup/wrap/screen"
)

// An Editor is the agent's own editor as the screen shows it. The zero value
// says that it is not showing.
type Editor struct {
	Showing  bool
	Shell    bool     // it is in the agent's own shell mode
	Scrolled bool     // it may hold more than it shows
	AtStart  bool     // the caret is before the first character
	Top, End int      // its first row on the screen, and the row after its last
	Lines    []string // without markers and placeholder; nil if it is empty
	// toCaret is Lines, as far as the caret.
	toCaret []string
}

func (e Editor) empty() bool { return e.Showing && e.Lines == nil && !e.Shell }

func (e Editor) same(other Editor) bool {
	return e.Showing == other.Showing && e.Shell == other.Shell && slices.Equal(e.Lines, other.Lines)
}

func isRule(row string) bool { return strings.HasPrefix(row, "──") }

// indentedRows returns the rows around the cursor that continue one which starts
// with a marker: its row, and the row after the last.
func indentedRows(s *screen.Screen, indent string) (top, end int) {
	continues := func(y int) bool { return s.Text(y) == "" || strings.HasPrefix(s.Text(y), indent) }
	top, end = s.Cursor().Y, s.Cursor().Y+1
	for top > 0 && continues(top) && !isRule(s.Text(top-1)) {
		top--
	}
	for last := s.Cursor().Y + s.RowsBelowCursor(); end <= last && continues(end); {
		end++
	}
	return top, end
}

// A box is the cells that hold an editor's text. With no right, it runs to the edge.
type box struct {
	top, end, left, right int
	// placeholder starts what an empty editor shows, where that is not dim.
	placeholder string
}

// read reads the box, if it has the cursor.
func (b box) read(s *screen.Screen) Editor {
	cursor := s.Cursor()
	if cursor.X < b.left {
		return Editor{}
	}
	if b.right == 0 {
		b.right, _ = s.Size()
	}
	e := Editor{Showing: true, Top: b.top, End: b.end, AtStart: cursor.X == b.left && cursor.Y == b.top}
	// A placeholder or a suggestion is dim, but for the one character under the caret.
	solid := 0
	for y := b.top; y < b.end; y++ {
		e.Lines = append(e.Lines, strings.TrimRight(s.Span(y, b.left, b.right), " \u200b")) // which some use as a caret
		solid += utf8.RuneCountInString(strings.TrimSpace(s.SolidSpan(y, b.left, b.right)))
	}
	e.toCaret = append(slices.Clone(e.Lines[:cursor.Y-b.top]), s.Span(cursor.Y, b.left, cursor.X))
	first := strings.TrimSpace(e.Lines[0])
	suggested := solid == 1 && utf8.RuneCountInString(first) > 1 || b.placeholder != "" && strings.HasPrefix(first, b.placeholder)
	if e.AtStart && (solid == 0 && (len(e.Lines) == 1 || first != "") || suggested) {
		e.Lines = nil
	}
	return e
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
func (e Editor) parts() []string { return label.Split(strings.Join(e.Lines, " "), -1) }

var label = regexp.MustCompile(`\[([Pp]aste|Image|Saved pasted)[^\]]*(\]|$)`)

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

// echoes reports whether the end of text, or a label for it, is before the cursor.
func echoes(s *screen.Screen, text string) bool {
	const enough = 16
	cursor := s.Cursor()
	row := s.Span(cursor.Y, 0, cursor.X)
	end := []rune(letters(text))
	end = end[max(0, len(end)-enough):]
	return len(end) > 0 && strings.HasSuffix(letters(s.Text(cursor.Y-1)+row), string(end)) || label.MatchString(row)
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
