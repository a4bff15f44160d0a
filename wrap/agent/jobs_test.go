package agent

import (
	"fmt"
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/row"
)

func TestJobsThatTheUserHasGoneOnPastHoldNothingAsTheyEnd(t *testing.T) {
	b := idleClaude(t)
	turnLeaves := func(shells string) {
		b.Report([]byte("state=working"))
		b.Report([]byte(shellsLeft(shells)))
	}
	turnLeaves("2 shells")
	b.GoOn()

	turnLeaves("2 shells")
	b.expectState(queue.Ready)
	turnLeaves("1 shell")
	b.expectState(queue.Ready)
	turnLeaves("2 shells")
	b.expectState(queue.Background)
	turnLeaves("1 shell")
	b.expectState(queue.Ready)
}

// codexWithSubagent returns a bench on which Codex has ended a turn that spawned one.
func codexWithSubagent(t *testing.T) *bench {
	t.Helper()
	b := newBench(t, "codex")
	b.show(status("state=working") + status("state=done") + ruledEditor("• Spawned child", "› ", "", ""))
	return b
}

func (b *bench) startProbe() {
	b.t.Helper()
	b.pass(probeInterval)
	b.expectState(queue.Background)
	_, due := b.SubagentProbe()
	if !due {
		b.t.Fatal("no probe is due")
	}
}

func TestSubagentsHoldRowsUntilTheProbeCountsNone(t *testing.T) {
	const two, none = 12, 10
	b := codexWithSubagent(t)
	for _, exitStatus := range []int{two, two, two, 127, two, none} {
		b.startProbe()
		b.Counted(exitStatus)
	}
	b.expectState(queue.Ready)
}

func TestAProbesFailureIsNotACount(t *testing.T) {
	for _, exitStatus := range []int{-1, 1, 2, 126, 127, 137, 255} {
		t.Run(fmt.Sprint(exitStatus), func(t *testing.T) {
			b := codexWithSubagent(t)
			for range maxProbeFailures {
				b.startProbe()
				b.Counted(exitStatus)
			}
			b.expectState(queue.Ready)
		})
	}
}

func TestACountFromBeforeTheLastTurnIsTakenAgain(t *testing.T) {
	const none = 10
	b := codexWithSubagent(t)
	b.startProbe()
	b.feed(status("state=working") + status("state=done"))
	b.Counted(none)

	b.startProbe()
	b.Counted(none)
	b.expectState(queue.Ready)
}

func TestATurnWithATimeoutLastsUntilItsSubagentsHaveEnded(t *testing.T) {
	const one, none = 11, 10
	b := newBench(t, "codex")
	b.show(status("state=idle") + ruledEditor("", "› ", "", ""))
	b.Deliver(row.Row{Text: "go", Task: &row.Task{Timeout: time.Hour}})
	b.show(ruledEditor("", "› ", "go", ""))
	b.show(status("state=working") + status("state=done") + ruledEditor("• Spawned child", "› ", "", ""))
	for _, exitStatus := range []int{one, none} {
		b.startProbe()
		b.expectEnds()
		b.Counted(exitStatus)
	}
	b.pass(time.Second)
	b.expectEnds(queue.Clean)
}
