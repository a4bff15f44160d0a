// Package proptest runs property tests from a fixed seed, so that a test which
// passes once passes always. Pass -rapid.seed and -rapid.checks to explore.
package proptest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check tests that property holds.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	setDefault(t, "rapid.seed", "1")
	setDefault(t, "rapid.checks", "500")
	setDefault(t, "rapid.nofailfile", "true")
	rapid.Check(t, property)
}

// setDefault sets a flag, unless the command line has.
func setDefault(t *testing.T, name, value string) {
	t.Helper()
	f := flag.Lookup(name)
	if f.Value.String() != f.DefValue {
		return
	}
	err := f.Value.Set(value)
	if err != nil {
		t.Fatal(err)
	}
}

// Split cuts s into chunks, as a series of reads might.
func Split(t *rapid.T, s string) []string {
	var chunks []string
	for s != "" {
		n := rapid.IntRange(1, len(s)).Draw(t, "chunk")
		chunks = append(chunks, s[:n])
		s = s[n:]
	}
	return chunks
}
