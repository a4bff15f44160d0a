// Package fileindex finds the files of a project by a few letters of their paths.
//
// Ranking every path would take several frames in a large project. So a search first makes
// a shortlist with cheap tests, shortest paths first, and ranks only that.
package fileindex

import (
	"bytes"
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
	byLength    [maxPathBytes + 1]bucket
	directories map[string]bool
	count       int
}

// A bucket holds the paths of one length.
type bucket struct {
	entries []entry
	// lower has them all in lower case, end to end, so that a search reads memory in order.
	lower []byte
}

type entry struct {
	path        string
	name        int // where its last element starts, in lower case
	letters     letterSet
	nameLetters letterSet
	pairs       pairSet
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

func (s letterSet) has(all letterSet) bool { return s&all == all }

// A pairSet is a letterSet for each two bytes that are next to each other.
type pairSet [2]uint64

func pairsOf(text string) pairSet {
	var set pairSet
	for i := 1; i < len(text); i++ {
		bit := (text[i-1]*37 + text[i]) % 128
		set[bit/64] |= 1 << (bit % 64)
	}
	return set
}

func (s pairSet) has(all pairSet) bool { return s[0]&all[0] == all[0] && s[1]&all[1] == all[1] }

// Len returns how many files and directories the index holds.
func (x *Index) Len() int { return x.count }

// Add adds a file, and the directories that lead to it.
func (x *Index) Add(path string) {
	lower := strings.ToLower(path)
	if path == "" || len(lower) > maxPathBytes || x.count >= MaxPaths || x.directories[path] {
		return
	}
	name := len(parentOf(lower))
	b := &x.byLength[len(lower)]
	b.lower = append(b.lower, lower...)
	b.entries = append(b.entries, entry{
		path:        path,
		name:        name,
		letters:     lettersOf(lower),
		nameLetters: lettersOf(lower[name:]),
		pairs:       pairsOf(lower),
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

// shortestFirst yields each entry, with its path in lower case.
func (x *Index) shortestFirst() iter.Seq2[*entry, []byte] {
	return func(yield func(*entry, []byte) bool) {
		for length := range x.byLength {
			b := &x.byLength[length]
			for i := range b.entries {
				if more := yield(&b.entries[i], b.lower[i*length:(i+1)*length]); !more {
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

// A search is a query in lower case, and the shortest paths of each closeness so far.
type search struct {
	query   []byte
	letters letterSet
	pairs   pairSet
	lists   [noMatch][]string
}

func (x *Index) shortlist(query string) [noMatch][]string {
	s := search{query: []byte(query), letters: lettersOf(query), pairs: pairsOf(query)}
	for e, lower := range x.shortestFirst() {
		if !e.letters.has(s.letters) {
			continue
		}
		if how := s.closeness(e, lower); how != noMatch && s.wants(how) {
			s.lists[how] = append(s.lists[how], e.path)
		}
		if !s.wants(startsName) {
			break
		}
	}
	return s.lists
}

func (s *search) wants(how closeness) bool { return len(s.lists[how]) < shortlistLength }

// closeness does not look for a scattered match once there are enough of those.
func (s *search) closeness(e *entry, lower []byte) closeness {
	name := lower[e.name:]
	if e.pairs.has(s.pairs) && bytes.Contains(lower, s.query) {
		return s.closenessOfWhole(lower, name)
	}
	switch {
	case !s.wants(scatteredInName):
		return noMatch
	case e.nameLetters.has(s.letters) && holdsInOrder(name, s.query):
		return scatteredInName
	case s.wants(scatteredInPath) && holdsInOrder(lower, s.query):
		return scatteredInPath
	}
	return noMatch
}

// closenessOfWhole is for a path that holds the query in one piece.
func (s *search) closenessOfWhole(lower, name []byte) closeness {
	switch {
	case len(lower) == len(s.query) && bytes.HasSuffix(lower, []byte("/")): // the user is looking inside it
		return noMatch
	case bytes.HasPrefix(name, s.query):
		return startsName
	case bytes.Contains(name, s.query):
		return inName
	}
	return inPath
}

// holdsInOrder reports whether the bytes of query are in text, in that order.
func holdsInOrder(text, query []byte) bool {
	for _, wanted := range query {
		at := bytes.IndexByte(text, wanted)
		if at < 0 {
			return false
		}
		text = text[at+1:]
	}
	return true
}
