package wrap

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"lineup/intercept/keymap"
	"lineup/queue/row"
	"lineup/queue/store"
	"lineup/wrap/agent/profile"
	"lineup/wrap/engine"
	"lineup/wrap/session"
	"lineup/wrap/tty"
	"lineup/wrap/ui"
)

const patience = 40 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fixture is a runner on a PTY, whose other end the test holds as the user.
type fixture struct {
	*runner
	t       *testing.T
	user    *os.File
	state   store.Dir
	results chan Result
}

// newFixture prepares a session whose agent is a shell script, with one row queued.
func newFixture(t *testing.T, script string) *fixture {
	t.Helper()
	user, terminal, err := pty.Open()
	must(t, err)
	t.Cleanup(func() { _ = user.Close() })
	watchdog := time.AfterFunc(patience, func() { panic(t.Name() + " is stuck") })
	t.Cleanup(func() { watchdog.Stop() })

	f := &fixture{t: t, user: user, state: store.Dir(t.TempDir()), results: make(chan Result, 1)}
	command := profile.Profile{Name: "sh"}.Command([]string{"sh", "-c", script})
	f.runner = newRunner(Options{
		Terminal: &tty.Terminal{In: terminal, Out: terminal},
		Store:    f.state.Open(),
		Session: session.Options{
			Engine: engine.Options{Agent: &command, Env: os.Environ(), Dir: "/", Plan: []row.Row{{Text: "kept"}}},
			UI:     ui.Options{Keymap: keymap.Default(), MaxHeight: 12},
		},
	})
	return f
}

func (f *fixture) begin() {
	go func() {
		result, err := f.run()
		if err != nil {
			f.t.Error(err)
		}
		f.results <- result
	}()
}

// see reads the terminal up to some text.
func (f *fixture) see(text string) {
	f.t.Helper()
	var shown strings.Builder
	for !strings.HasSuffix(shown.String(), text) {
		_, err := io.CopyN(&shown, f.user, 1)
		must(f.t, err)
	}
}

func (f *fixture) mode() term.State {
	f.t.Helper()
	mode, err := term.GetState(int(f.Terminal.In.Fd()))
	must(f.t, err)
	return *mode
}

func (f *fixture) expectRowSaved() {
	f.t.Helper()
	left, err := f.state.Leftovers()
	must(f.t, err)
	if len(left) != 1 || left[0].Rows[0].Text != "kept" {
		f.t.Errorf("left over: %+v", left)
	}
}

func TestAPanicLeavesAPlainRelayAndTheQueueSaved(t *testing.T) {
	f := newFixture(t, `echo ready; read -r line; echo "got $line"; exit 3`)
	modeBefore := f.mode()
	f.begin()
	f.see("ready")
	f.do(func(*session.Session) { panic("on purpose") })
	f.see("internal error")
	_, err := f.user.WriteString("still here\r")
	must(t, err)
	f.see("got still here")

	result := <-f.results
	if result.Status != 3 || result.Fault == nil {
		t.Errorf("the result is %+v", result)
	}
	if f.mode() != modeBefore {
		t.Error("the terminal's mode has changed")
	}
	f.expectRowSaved()
}

func TestACommandThatOutlastsItsLimitIsKilledWithItsChildren(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(fifo, 0o600))
	errs := make(chan error, 1)
	go func() { errs <- runWithLimit([]string{"sh", "-c", `sleep 60 >"$0" & wait`, fifo}, time.Second) }()

	began := time.Now()
	_, err := os.ReadFile(fifo) // it returns when sleep has gone
	must(t, err)
	if took := time.Since(began); took > patience {
		t.Errorf("the child ran for %v", took)
	}
	err = <-errs
	if err == nil || !strings.Contains(err.Error(), "killed after") {
		t.Errorf("the error is %v", err)
	}
}
