package agent

import (
	"bytes"
	"testing"
	"time"
)

// runCheck shows the next frame each time that the check sends something.
func runCheck(b *bench, frames ...string) Verdict {
	check := NewCheck(b.Agent)
	b.draw(frames[0])
	for {
		keys, verdict := check.Advance()
		if bytes.ContainsRune(keys, '\r') {
			b.t.Errorf("the check presses Enter: %q", keys)
		}
		if verdict != nil {
			return *verdict
		}
		if len(keys) > 0 && len(frames) > 1 {
			frames = frames[1:]
			b.draw(frames[0])
		}
		b.clock.Set(b.clock.Now().Add(50 * time.Millisecond))
	}
}

func TestACheckNamesThePartThatFails(t *testing.T) {
	idle := status("state=idle")
	empty := claudeFrame("", "")
	pasted := claudeFrame("", checkText)
	for name, c := range map[string]struct {
		frames []string
		want   Verdict
	}{
		"all is well":       {[]string{idle + empty, pasted, empty}, Verdict{Part: Erasing, Passed: true}},
		"another editor":    {[]string{idle + "Say: "}, Verdict{Part: FindingEditor}},
		"a dialog":          {[]string{status("state=blocked") + "Trust it?"}, Verdict{Part: FindingEditor, Asking: true}},
		"no reports":        {[]string{empty}, Verdict{Part: ReadingState}},
		"a placeholder":     {[]string{idle + claudeFrame("", "Say it")}, Verdict{Part: ReadingEmpty}},
		"half of the paste": {[]string{idle + empty, claudeFrame("", "lineup doctor")}, Verdict{Part: Pasting}},
		"no erasing":        {[]string{idle + empty, pasted}, Verdict{Part: Erasing}},
	} {
		if got := runCheck(newBench(t, "demo"), c.frames...); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}
