package locate

import (
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
)

// A Footer describes where an agent shows its directory, next to its editor.
type Footer struct {
	Role Role
	// Above is set if the path is above the editor, not below it.
	Above bool
	// Path matches those rows, joined by newlines. Its groups, one for each row or one
	// for all, are the path, which may have one of the Suffixes.
	Path *lazyregexp.Regexp
	// Suffixes start what can follow the path, such as the name of the branch.
	Suffixes []string
}

// A Role says how much an answer depends on the footer.
type Role uint8

// The roles.
const (
	// Unused means that the process and the session files decide.
	Unused Role = iota
	// First means that they decide only if the path is hidden or shortened.
	First
	// Only means that nothing else shows that the agent has moved.
	Only
)

// A reading is what a footer says about the directory.
type reading struct {
	// paths are the ways to read it in full, longest first. The first that exists is meant.
	paths []string
	// start and end are the text before the first ellipsis and after the last, if the path
	// was shortened.
	start, end string
}

var (
	ellipsis = lazyregexp.New(`…|\.\.\.`)
	// rowBreak matches where a path wraps, and the character before it.
	rowBreak = lazyregexp.New(`(\S) *\n *`)
	// spaceBreak matches the wraps that can have replaced a space.
	spaceBreak = lazyregexp.New(`([^\s/-]) *\n *`)
)

// Shows reports whether the rows around an editor name a directory, if only in part.
func (f Footer) Shows(above, below []string) bool {
	shown := f.read(above, below)
	return len(shown.paths) > 0 || shown.start != "" || shown.end != ""
}

func (f Footer) read(above, below []string) reading {
	if f.Path == nil {
		return reading{}
	}
	rows := below
	if f.Above {
		rows = above
	}
	match := f.Path.FindStringSubmatch(strings.Join(rows, "\n"))
	if match == nil {
		return reading{}
	}

	var r reading
	field := strings.TrimSpace(strings.Join(match[1:], "\n"))
	for _, text := range f.withoutSuffixes(field) {
		parts := ellipsis.Compiled().Split(text, -1)
		if len(parts) == 1 {
			r.paths = append(r.paths, unwrap(text)...)
			continue
		}
		r.start = rowBreak.Compiled().ReplaceAllString(parts[0], "$1")
		r.end, _, _ = strings.Cut(parts[len(parts)-1], "\n")
	}
	return r
}

// withoutSuffixes returns text, and then text cut at each suffix, longest first. A
// directory's own name may contain what looks like a suffix.
func (f Footer) withoutSuffixes(text string) []string {
	texts := []string{text}
	for i := len(text) - 1; i > 0; i-- {
		startsHere := func(suffix string) bool { return strings.HasPrefix(text[i:], suffix) }
		if slices.ContainsFunc(f.Suffixes, startsHere) {
			texts = append(texts, text[:i])
		}
	}
	return texts
}

// unwrap returns the paths that some rows can stand for, longest first. A row may have
// been broken at a space or inside a word, and the last rows may not be part of the path.
func unwrap(text string) []string {
	var paths []string
	rows := strings.Split(text, "\n")
	for n := len(rows); n > 0; n-- {
		wrapped := strings.TrimSpace(strings.Join(rows[:n], "\n"))
		continues := strings.HasSuffix(wrapped, "/") && text != "/"
		if continues {
			break
		}
		withSpaces := spaceBreak.Compiled().ReplaceAllString(wrapped, "$1 ")
		paths = append(paths, rowBreak.Compiled().ReplaceAllString(withSpaces, "$1"), rowBreak.Compiled().ReplaceAllString(wrapped, "$1"))
	}
	return slices.Compact(paths)
}
