package display

import (
	"strings"
	"testing"

	"lineup/wrap/screen"
)

// BenchmarkScrolling measures one read of a flood, with and without suspending the panel.
func BenchmarkScrolling(b *testing.B) {
	read := strings.Repeat(strings.Repeat("compile ok ", 6)+"\r\n", 60)
	for _, name := range terminalKinds {
		b.Run(name, func(b *testing.B) {
			agent := &child{Screen: screen.New(120, 39)}
			r := &rig{Display: New(120, 40, 1, agent.Screen, "", false)}
			r.setName(name)
			r.Draw(Frame{Lines: []string{"the status row"}})
			b.SetBytes(int64(len(read)))
			b.ReportAllocs()
			for b.Loop() {
				r.output(agent, read)
				r.Flush()
			}
		})
	}
}
