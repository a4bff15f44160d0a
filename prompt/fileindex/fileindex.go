// Package fileindex finds the files of a project by a few letters of their paths.
//
// Ranking every path would take several frames in a large project. So a search first makes
// a shortlist with cheap tests, shortest paths first, and ranks only that.
package fileindex

import (
	"iter"
	"strings"

	"github.com/sahilm/fuzzy"
)

const (
	// MaxPaths is how many files and directories an index holds.
	MaxPaths = 300_000
	// maxPathBytes is longer than any path that is worth picking.
	maxPathBytes = 512
	// shortlistLength is how many paths of each closeness are ranked.
	shortlistLength = 200
)

// An Index holds relative paths. Those of directories end in a slash. Its zero value is empty.
type Index struct {
	byLength    [maxPathBytes + 1][]entry
	directories map[string]bool
	count       int
}

type entry struct {
	path    string
	lower   string // the path in lower case
	name    int    // where the last element of lower starts
	letters letterSet
}

// A letterSet has a bit for each byte of some text. Several bytes share each bit.
type letterSet uint64

func lettersOf(text string) letterSet {
	var set letterSet
	for i := range len(text) {
		set |= 1 << (text[i] % 64)
	}
	return set
}

// Len returns how many files and directories the index holds.
func (x *Index) Len() int { return x.count }

// Add adds a file, and the directories that lead to it.
func (x *Index) Add(path string) {
	if path == "" || len(path) > maxPathBytes || x.count >= MaxPaths || x.directories[path] {
		return
	}
	lower := strings.ToLower(path)
	x.byLength[len(path)] = append(x.byLength[len(path)], entry{
		path:    path,
		lower:   lower,
		name:    len(parentOf(lower)),
		letters: lettersOf(lower),
	})
	x.count++

	if strings.HasSuffix(path, "/") {
		if x.directories == nil {
			x.directories = map[string]bool{}
		}
		x.directories[path] = true
	}
	x.Add(parentOf(path))
}

// parentOf returns the directory that holds path, with its slash. At the top, that is empty.
func parentOf(path string) string {
	return path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1]
}

func (x *Index) shortestFirst() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, entries := range &x.byLength {
			for i := range entries {
				if more := yield(&entries[i]); !more {
					return
				}
			}
		}
	}
}

// A Match is a path that was found.
type Match struct {
	Path string
	// Offsets are those of the characters in Path that the query matched.
	Offsets []int
}

// Search returns the best matches for a query, best first, ignoring case. An empty query
// lists the top of the project.
func (x *Index) Search(query string, limit int) []Match {
	if query == "" {
		return x.topLevel(limit)
	}
	var matches []Match
	for _, paths := range x.shortlist(strings.ToLower(query)) {
		for _, found := range fuzzy.Find(query, paths) {
			matches = append(matches, Match{Path: found.Str, Offsets: found.MatchedIndexes})
		}
		if len(matches) >= limit {
			return matches[:limit]
		}
	}
	return matches
}

func (x *Index) topLevel(limit int) []Match {
	var matches []Match
	for e := range x.shortestFirst() {
		if len(matches) == limit {
			break
		}
		if e.name == 0 && !strings.HasPrefix(e.path, ".") {
			matches = append(matches, Match{Path: e.path})
		}
	}
	return matches
}

// A closeness says how a path matches. Closer matches are listed first.
type closeness uint8

const (
	startsName closeness = iota
	inName
	inPath
	scatteredInName
	scatteredInPath
	noMatch
)

// shortlist returns the shortest paths of each closeness. The query is in lower case.
func (x *Index) shortlist(query string) [noMatch][]string {
	var lists [noMatch][]string
	wanted := lettersOf(query)
	for e := range x.shortestFirst() {
		if e.letters&wanted != wanted {
			continue
		}
		how := e.closeness(query)
		if how != noMatch && len(lists[how]) < shortlistLength {
			lists[how] = append(lists[how], e.path)
		}
		if len(lists[startsName]) == shortlistLength {
			break
		}
	}
	return lists
}

func (e *entry) closeness(query string) closeness {
	name := e.lower[e.name:]
	isDirectoryItself := strings.HasSuffix(query, "/") && e.lower == query // the user is looking inside it
	switch {
	case isDirectoryItself, !holdsInOrder(e.lower, query):
		return noMatch
	case strings.HasPrefix(name, query):
		return startsName
	case strings.Contains(name, query):
		return inName
	case strings.Contains(e.lower, query):
		return inPath
	case holdsInOrder(name, query):
		return scatteredInName
	}
	return scatteredInPath
}

// holdsInOrder reports whether the bytes of query are in text, in that order.
func holdsInOrder(text, query string) bool {
	for i := range len(query) {
		at := strings.IndexByte(text, query[i])
		if at < 0 {
			return false
		}
		text = text[at+1:]
	}
	return true
}
