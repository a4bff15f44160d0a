// Package lazyregexp compiles a regular expression when it is first used, so that a
// table of patterns costs nothing at start-up.
package lazyregexp

import (
	"regexp"
	"sync"
)

// A Regexp is a regular expression that may not have been compiled yet.
type Regexp struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

// New is for a pattern in the program's source. An invalid one panics at its first use.
func New(source string) *Regexp {
	return &Regexp{source: source}
}

// Parse is for a pattern that the user wrote.
func Parse(source string) (*Regexp, error) {
	_, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	return New(source), nil
}

// Compiled returns the compiled pattern.
func (r *Regexp) Compiled() *regexp.Regexp {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.source) })
	return r.compiled
}

// String returns the pattern's source.
func (r *Regexp) String() string {
	return r.source
}

// MatchString is that of regexp.Regexp.
func (r *Regexp) MatchString(text string) bool {
	return r.Compiled().MatchString(text)
}

// FindStringIndex is that of regexp.Regexp.
func (r *Regexp) FindStringIndex(text string) []int {
	return r.Compiled().FindStringIndex(text)
}

// FindStringSubmatch is that of regexp.Regexp.
func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.Compiled().FindStringSubmatch(text)
}
