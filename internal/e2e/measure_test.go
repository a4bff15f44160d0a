//go:build manual

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"lineup/queue"
)

// TestMeasureTheGapBetweenRows times, at the model, the end of one answer to the
// next request: with Codex's own Tab queue, and with lineup's.
func TestMeasureTheGapBetweenRows(t *testing.T) {
	const rounds, rows = 5, 20
	var gaps [2][]time.Duration
	for round := range 2 * rounds {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			w := codex().install(newWorld(t, "bash"))
			var mu sync.Mutex
			var ended time.Time
			w.model.End = func(text string) {
				mu.Lock()
				defer mu.Unlock()
				w.note(text)
				ended = time.Now()
			}
			w.model.Start = func(string) {
				mu.Lock()
				defer mu.Unlock()
				if !ended.IsZero() {
					gaps[round%2] = append(gaps[round%2], time.Since(ended))
				}
			}
			w.open().enter([]string{"", "lineup "}[round%2] + codex().line())
			w.see("Ask Codex", "mock default")
			for i := range rows + 1 {
				text := fmt.Sprint("row ", i, either(i == 0, " [hold]", ""))
				w.paste(text)
				w.press([]string{"Tab", "Enter"}[max(round%2, 1-min(i, 1))])
				w.until("the model to hold", w.model.Holding)
			}
			w.model.Release()
			w.until("every row", func() bool { return len(w.journal()) == rows+1 })
		})
	}
	median := func(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all))[len(all)/2] }
	own := median(gaps[0])
	ours := median(gaps[1])
	t.Logf("figure: from one row to the next: Codex's own queue %s, lineup %s (%.2f)", own, ours, float64(ours)/float64(own))
}

func TestMeasureMemoryAfterHiddenOutput(t *testing.T) {
	w := newWorld(t, "bash").open().launch("lineup demo")
	process := w.state(queue.Idle).ID.Process
	memory := func(field string) string {
		return regexp.MustCompile(field + `:\s*(.*)`).FindStringSubmatch(w.read(fmt.Sprintf("/proc/%d/status", process)))[1]
	}
	w.script("flood", `yes "$(printf '\033[32mcompiling\033[m one of a great many packages, each with a rather long name')" | head -c "$1"`)
	for _, size := range []string{"64M", "1G"} {
		w.enter("!await go; rm go; flood " + size)
		w.see("running")
		w.press("Escape")
		w.see("scripted demo")
		w.write("go", "")
		w.lineup("wait")
		w.see("demo idle")
		t.Logf("figure: memory after %s more of hidden output: %s, and %s at its peak", size, memory("VmRSS"), memory("VmHWM"))
	}
}
