package shellhooks

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"lineup/internal/testing/testenv"
)

// prompts has a shell come back to its prompt n times, and returns how long that took.
func (l *live) prompts(n int) time.Duration {
	began := time.Now()
	for range n {
		l.send("true\r")
		var seen, afterEcho string
		for !strings.Contains(afterEcho, "READY") {
			seen += string(<-l.chunks)
			_, afterEcho, _ = strings.Cut(seen, "\n")
		}
	}
	return time.Since(began)
}

func withPrompt(shell string) variant {
	if shell == "fish" {
		return variant{program: shell, rc: "function fish_prompt; echo READY; end\n"}
	}
	return variant{program: shell, rc: "PS1=READY\n"}
}

// BenchmarkPrompt reports the time from Enter to the next prompt, bare and hooked.
func BenchmarkPrompt(b *testing.B) {
	for _, shell := range Names() {
		b.Run(shell, func(b *testing.B) {
			bare := withPrompt(shell)
			bare.bare = true
			shells := [2]*live{bare.start(b, ""), withPrompt(shell).start(b, "")}
			var took [2]time.Duration
			for _, l := range shells {
				l.prompts(10)
			}
			for b.Loop() {
				for i, l := range shells {
					took[i] += l.prompts(1)
				}
			}
			b.ReportMetric(float64(took[0].Microseconds())/float64(b.N), "µs/bare")
			b.ReportMetric(float64(took[1].Microseconds())/float64(b.N), "µs/hooked")
			b.ReportMetric(float64(took[1])/float64(took[0]), "hooked/bare")
		})
	}
}

// The kernel adds up the page faults of a process's children, and every child has some.
func TestTheHooksForkNothingAtAPrompt(t *testing.T) {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		testenv.Missing(t, "/proc")
	}
	for _, shell := range Names() {
		t.Run(shell, func(t *testing.T) {
			l := withPrompt(shell).start(t, "")
			faults := func() string {
				stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", l.child.ID()))
				return strings.Fields(string(stat))[10]
			}
			must(t, os.Symlink(l.mkdir("target"), l.home+"/link"))
			l.expect("cd link", 0, "")
			l.prompts(3)
			before := faults()
			l.prompts(20)
			if faults() != before {
				t.Error("something was forked")
			}
			l.expect("env", 0, "")
			if faults() == before {
				t.Error("a fork would go unseen")
			}
		})
	}
}
