//go:build manual

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestSoak(t *testing.T) {
	for range runtime.NumCPU() {
		load := exec.Command("sh", "-c", "while :; do :; done")
		must(t, load.Start())
		t.Cleanup(func() {
			_ = load.Process.Kill()
			_ = load.Wait()
		})
	}
	for i, a := range allAgents() {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			soak(a.start(t, "bash"), either(i < len(mainAgents()), 1000, 100))
		})
	}
}

func soak(w *world, rows int) {
	random := rand.New(rand.NewPCG(4, 5))
	var plan strings.Builder
	var want []string
	for i := range rows {
		text := fmt.Sprint("row ", i, []string{"", " 日本語 🚀", "\nof two lines", " [lines 30]", " [tool await .]", strings.Repeat(" long", 300)}[random.IntN(6)])
		if random.IntN(3) == 0 {
			fmt.Fprintf(&plan, "- !note began %d; seq %d; note ended %[1]d; (exit %[3]d) || true\n", i, random.IntN(50), random.IntN(2))
			want = append(want, fmt.Sprint("began ", i), fmt.Sprint("ended ", i))
		} else {
			plan.WriteString("- " + strings.ReplaceAll(text, "\n", "\n  ") + "\n")
			want = append(want, turn(text))
		}
	}
	w.write("plan", plan.String())
	began := time.Now()
	w.lineup("load", "plan")
	w.lineup("wait")
	w.expect(want...)
	w.t.Logf("figure: %d rows in %s, each once, alone and in order", rows, time.Since(began).Round(time.Second))
}
