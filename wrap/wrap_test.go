package wrap

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"lineup/intercept/keymap"
	"lineup/queue/row"
	"lineup/queue/store"
	"lineup/wrap/agent"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPanicLeavesAPlainRelayAndTheQueueSaved(t *testing.T) {
	outer, inner, err := pty.Open()
	must(t, err)
	t.Cleanup(func() { _ = outer.Close() })
	before, err := term.GetState(int(inner.Fd()))
	must(t, err)
	state := store.Dir(t.TempDir())
	command := agent.Profile{Name: "sh"}.Command([]string{"sh", "-c", `echo ready; read -r line; echo "got $line"; exit 3`})
	results := make(chan Result, 1)
	go func() {
		result, _ := Run(Options{Terminal: &tty.Terminal{In: inner, Out: inner}, Store: state.Open(), Session: session.Options{
			Agent: &command, Env: os.Environ(), Dir: "/", Keymap: keymap.Default(), MaxHeight: 12, Plan: []row.Row{{Text: "kept"}},
			Mode: func(session.ChildID) session.Mode { panic("on purpose") }, // Ctrl-Z asks
		}})
		results <- result
	}()
	defer time.AfterFunc(time.Minute, func() { panic("the relay is stuck") }).Stop()
	var shown strings.Builder
	for _, step := range [][2]string{{"ready", "\x1a"}, {"internal error", "still here\r"}, {"got still here", ""}} {
		for !strings.Contains(shown.String(), step[0]) {
			_, err := io.CopyN(&shown, outer, 1)
			must(t, err)
		}
		_, err := outer.WriteString(step[1])
		must(t, err)
	}
	result := <-results
	after, err := term.GetState(int(inner.Fd()))
	must(t, err)
	left, err := state.Leftovers()
	must(t, err)
	if result.Status != 3 || result.Fault == nil || *after != *before || len(left) != 1 || left[0].Rows[0].Text != "kept" {
		t.Errorf("%+v, with %+v left and the terminal restored: %t", result, left, *after == *before)
	}
}
