//go:build manual

package e2e

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"lineup/queue"
)

// memory returns lineup's resident memory and its peak so far, in MiB.
func (w *world) memory(process int) (resident, peak float64) {
	status := w.read(fmt.Sprintf("/proc/%d/status", process))
	field := func(name string) float64 {
		kibibytes, err := strconv.Atoi(regexp.MustCompile(name + `:\s*(\d+)`).FindStringSubmatch(status)[1])
		must(w.t, err)
		return float64(kibibytes) / 1024
	}
	return field("VmRSS"), field("VmHWM")
}

func (w *world) reportMemory(what string, process int) {
	resident, peak := w.memory(process)
	w.t.Logf("figure: memory %s: %.1f MiB, and %.1f MiB at its peak", what, resident, peak)
}

// queueMebibytes pauses the queue, and loads plans of so many rows that add up to each size.
func (w *world) queueMebibytes(rows int, sizes ...int) {
	w.lineup("pause")
	for _, size := range sizes {
		const markup = len("- \n")
		text := prose(size<<20/rows, math.MaxInt)[:size<<20/rows-markup]
		w.write("../plan.md", strings.Repeat("- "+text+"\n", rows))
		w.lineup("load", "../plan.md")
	}
}

func TestMeasureMemoryWithAFullQueue(t *testing.T) {
	for _, rows := range []int{20, 9_000} {
		w := newWorld(t, "bash").open().launch("lineup demo")
		process := w.state(queue.Idle).ID.Process
		w.queueMebibytes(rows, 16)
		w.lineup("status")
		w.reportMemory(fmt.Sprintf("with 16 MiB queued in %d rows", rows), process)
	}
}

func TestMeasureMemoryBesideALeftover(t *testing.T) {
	w := newWorld(t, "bash").open().launch("lineup demo")
	w.reportMemory("at the start", w.state(queue.Idle).ID.Process)
	w.queueMebibytes(1_000, 16, 16, 16, 16, 16, 16, 4)
	w.restartAfterKill("lineup demo")
	w.see("from last time")
	w.reportMemory("at the start beside 100 MiB of unfinished rows", w.state(queue.Idle).ID.Process)
}

func TestMeasureMemoryAfterHiddenOutput(t *testing.T) {
	w := newWorld(t, "bash").open().launch("lineup demo")
	process := w.state(queue.Idle).ID.Process
	w.script("flood", `yes "$(printf '\033[32mcompiling\033[m one of a great many packages, each with a rather long name')" | head -c "$1"`)
	for _, size := range []string{"64M", "1G"} {
		w.enter("!await go; rm go; flood " + size)
		w.see("running")
		w.press("Escape")
		w.see("scripted demo")
		w.write("go", "")
		w.lineup("wait")
		w.idle()
		w.reportMemory("after "+size+" more of hidden output", process)
	}
}
