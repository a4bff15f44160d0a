package agent

import (
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/row"
)

func TestAMenuIsToldFromAScreenThatIsNotRecognised(t *testing.T) {
	eachAgent(t, allAgents(), func(b *bench) {
		for _, scene := range []string{"draft", "dialog", "done"} {
			b.show(b.recorded(scene))
			if b.Unrecognised() {
				b.t.Errorf("%s is not recognised", scene)
			}
		}
	})

	b := idleClaude(t)
	for screen, want := range map[string]bool{"Select model\n Esc to cancel": false, "a new kind of editor: ": true} {
		b.show(screen)
		if b.Unrecognised() != want {
			t.Errorf("%q is unrecognised: %t", screen, !want)
		}
	}
}

func TestADraftThatNobodyWroteIsNotBlamed(t *testing.T) {
	b := newBench(t, "claude")
	b.show(status("state=idle") + claudeFrame("", "A new placeholder"))
	if !b.Unrecognised() {
		t.Error("the placeholder is taken for a draft")
	}
}

func TestAnAgentThatStopsDrawingIsUnresponsive(t *testing.T) {
	b := idleClaude(t)
	b.Deliver(row.Row{ID: 1, Text: "one"})
	b.pass(deliveryWait + time.Second)
	b.expectEvents(queue.Undelivered{})
	if !b.Unresponsive() {
		t.Error("it is not unresponsive")
	}

	b.draw(claudeFrame("", "one"))
	if b.Unresponsive() {
		t.Error("it is still unresponsive after a frame")
	}
}
