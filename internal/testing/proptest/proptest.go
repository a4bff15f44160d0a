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
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Split cuts s into chunks, as a series of reads might.
func Split(t *rapid.T, s string) []string {
	var chunks []string
	for s != "" {
		n := rapid.IntRange(1, len(s)).Draw(t, "chunk")
		chunks, s = append(chunks, s[:n]), s[n:]
	}
	return chunks
}
