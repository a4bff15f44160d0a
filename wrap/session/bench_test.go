package session

import (
	"strings"
	"testing"
	"time"
)

const chunkSize = 4096

// chunkOf repeats a line to fill one read.
func chunkOf(line string) []byte {
	chunk := strings.Repeat(line, chunkSize/len(line))
	return []byte(chunk + strings.Repeat("\r", chunkSize-len(chunk)))
}

// BenchmarkOutput reports the cost of one read of a child's output, from the event to its effects.
func BenchmarkOutput(b *testing.B) {
	reads := []struct {
		name  string
		bytes []byte
	}{
		{"plain", chunkOf("the quick brown fox jumps over the lazy dog, again and again..\r\n")},
		{"colour", chunkOf("\x1b[1;32mok\x1b[m lineup/queue \x1b[2m0.01s\x1b[m\r\n")},
		{"one-byte", []byte("\r")}, // what any event costs
	}
	for _, read := range reads {
		b.Run("agent/"+read.name, func(b *testing.B) {
			r := working(b)
			r.enter("two", "three")
			r.flood(b, func() { r.session.Output(r.Agent.ID, read.bytes) })
		})
		b.Run("command/"+read.name, func(b *testing.B) {
			r := start(b)
			r.enter("!sleep", "two", "three")
			r.flood(b, func() { r.session.Output(r.Shell.ID, read.bytes) })
		})
	}
}

// flood repeats an event, and discards its effects.
func (r *rig) flood(b *testing.B, event func()) {
	b.Helper()
	b.ReportAllocs()
	now := r.Now
	for b.Loop() {
		now = now.Add(20 * time.Microsecond)
		r.session.At(now)
		event()
		r.session.Effects()
	}
}
