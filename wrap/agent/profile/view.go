package profile

import (
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
	"lineup/wrap/screen"
)

// A View is all that a profile has to go by.
type View struct {
	Screen *screen.Screen
	// Editor is what ReadEditor found on the screen.
	Editor Editor
	// Tasks holds the last reported state of each of the agent's tasks.
	Tasks map[string]State
	// Last is the state that was last read from the screen.
	Last State
}

// rows returns the text of the rows from top up to end, as far as the screen has them.
func (v View) rows(top, end int) []string {
	_, height := v.Screen.Size()
	var rows []string
	for y := max(top, 0); y < min(end, height); y++ {
		rows = append(rows, v.Screen.Text(y))
	}
	return rows
}

// A Sign is text to look for in one area of the screen, a row at a time.
type Sign struct {
	In Area
	// Rows limits an area above the editor to that many rows. Zero is no limit.
	Rows    int
	Pattern Pattern
	// Missing turns the sign round: it shows if no row matches.
	Missing bool
}

// An Area is a part of the screen.
type Area uint8

// The areas of the screen.
const (
	Anywhere Area = iota
	Title
	AboveEditor
	BelowEditor
	LastRow
	// AllAbove is the rows above the editor as one text, for a pattern that spans rows.
	AllAbove
)

// rows returns the rows that the sign is looked for in.
func (s Sign) rows(v View) []string {
	_, height := v.Screen.Size()
	switch s.In {
	case Title:
		return []string{v.Screen.Title()}
	case AboveEditor:
		if s.Rows == 0 {
			return v.rows(0, v.Editor.Top)
		}
		return v.rows(v.Editor.Top-s.Rows, v.Editor.Top)
	case AllAbove:
		return []string{strings.Join(v.rows(0, v.Editor.Top), "\n")}
	case BelowEditor:
		return v.rows(v.Editor.End, height)
	case LastRow:
		return v.rows(height-1, height)
	default:
		return v.rows(0, height)
	}
}

func (s Sign) shows(v View) bool {
	found := anyMatch(s.Pattern, s.rows(v))
	return found != s.Missing
}

// matches is MatchString for a pattern that may be nil, which matches nothing.
func matches(pattern Pattern, text string) bool {
	return pattern != nil && pattern.MatchString(text)
}

func anyMatch(pattern Pattern, rows []string) bool {
	return pattern != nil && slices.ContainsFunc(rows, pattern.MatchString)
}

// A Pattern is a regular expression. Only those of the agent in use are ever compiled.
type Pattern = *lazyregexp.Regexp

// re keeps the built-in profiles short.
func re(source string) Pattern {
	return lazyregexp.New(source)
}
