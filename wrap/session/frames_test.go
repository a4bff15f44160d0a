package session

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/queue/api"
	"lineup/queue/row"
)

// duringAFrame acts while the agent has sent only the start of a frame.
func (r *rig) duringAFrame(act func()) {
	r.Step(func() { r.session.Output(r.Agent.ID, []byte(ansi.SetModeSynchronizedOutput)) })
	act()
	r.Step(func() { r.session.Output(r.Agent.ID, []byte(ansi.ResetModeSynchronizedOutput)) })
}

func TestAKeyDoesTheSameInTheMiddleOfAFrame(t *testing.T) {
	idle := func(*rig) {}
	busy := func(r *rig) { r.enter("one [slow 60]", "two") }
	typed := func(text string) func(*rig) {
		return func(r *rig) { r.press(strings.Split(text, "")...) }
	}
	emptiedInput := func(r *rig) {
		busy(r)
		r.press("a", "\x7f")
	}
	tests := map[string]struct {
		before  func(*rig)
		key     string
		options []func(*Options)
	}{
		"text":                       {before: busy, key: "a"},
		"a bang":                     {before: idle, key: "!"},
		"Ctrl-V":                     {before: busy, key: pasteImage},
		"a dropped image":            {before: busy, key: drop("/pictures/a.png")},
		"Ctrl-V over a link":         {before: idle, key: pasteImage, options: []func(*Options){overLink}},
		"an image over a link":       {before: idle, key: drop("/pictures/a.png"), options: []func(*Options){overLink}},
		"Up":                         {before: busy, key: up},
		"Tab after part of a word":   {before: typed("/que"), key: "\t"},
		"a space after a word":       {before: typed("/queue"), key: " "},
		"Enter after a word":         {before: typed("/queue"), key: "\r"},
		"a slash":                    {before: busy, key: "/"},
		"a slash in an unused input": {before: emptiedInput, key: "/"},
	}
	type result struct {
		screen, agentGot string
		imageChecks      int
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			play := func(press func(*rig)) result {
				r := start(t, test.options...)
				test.before(r)
				r.Pass(time.Second)
				press(r)
				r.Pass(time.Second)
				return result{r.screen(), r.Agent.Input, len(r.Copies)}
			}
			want := play(func(r *rig) { r.press(test.key) })
			got := play(func(r *rig) { r.duringAFrame(func() { r.press(test.key) }) })
			if got != want {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestADraftKeepsTheAgentOnScreenInTheMiddleOfAFrame(t *testing.T) {
	r := start(t)
	r.press("half a ")
	r.Pass(5 * time.Second)
	r.request(api.Request{Op: api.Add, Rows: []row.Row{{Kind: row.Command, Text: "sleep 60"}}})
	r.Pass(time.Second)
	r.duringAFrame(func() { r.Pass(50 * time.Millisecond) })
	r.press("sentence")
	r.see("half a sentence")
}
