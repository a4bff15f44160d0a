package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/intercept/keymap"
	"lineup/internal/testing/sim"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/engine"
	"lineup/wrap/screen"
	"lineup/wrap/ui"
	"lineup/wrap/vt"
)

// The keys that tests press, in the legacy encoding.
const (
	open, esc, up, down, left = "\x1c", "\x1b", "\x1b[A", "\x1b[B", "\x1b[D"
	ctrlC, ctrlS, ctrlZ       = "\x03", "\x13", "\x1a"
	altJ, altO                = "\x1bj", "\x1bo"
)

// theUser is the lineage of a subcommand that no agent has started.
var theUser = []engine.Ancestor{{}}

// A rig runs a session in simulated time, with a shadow screen for a terminal.
type rig struct {
	*sim.World
	t       testing.TB
	session *Session

	terminal *screen.Screen
	scanner  vt.Scanner
	written  strings.Builder
}

func start(t testing.TB, changes ...func(*Options)) *rig {
	t.Helper()
	o := Options{
		Engine: engine.Options{
			Agent:   new(profile.Demo().Command([]string{"demo"})),
			Shell:   "bash",
			Nonce:   sim.Nonce,
			Dir:     sim.Project,
			Queue:   queue.Options{Syntax: row.Default()},
			KeepLog: true,
		},
		UI: ui.Options{Keymap: keymap.Default(), MaxHeight: 12, Notifier: ui.ByCommand},
	}
	for _, change := range changes {
		change(&o)
	}
	r := &rig{t: t, session: New(o, 80, 24, sim.Epoch), terminal: screen.New(80, 24)}
	r.World = sim.New(r.session)
	r.Terminal = r.paint
	r.Step(r.session.Tick)
	r.Pass(time.Second)
	return r
}

func manual(o *Options) { o.Engine.Queue.Manual = true }

func overLink(o *Options) { o.Link = sim.Link() }

func wrappedShell(o *Options) {
	o.Engine.Agent = nil
	o.Engine.Agents = profile.NewCatalog(profile.Demo())
}

// paint plays the user's terminal.
func (r *rig) paint(output []byte) {
	r.written.Write(output)
	r.scanner.Feed(output)
	for t := r.scanner.Next(); t != nil; t = r.scanner.Next() {
		r.terminal.Apply(t)
		if t.Kind == vt.CSI && t.Function() == vt.DSR {
			report := ansi.CursorPositionReport(r.terminal.Address())
			r.Soon(func() { r.session.Input([]byte(report)) })
		}
	}
}

// status returns what `lineup status` would be told.
func (r *rig) status() api.Status {
	r.t.Helper()
	return r.request(api.Request{Op: api.Show}).Status
}

func (r *rig) waitsFor(want reason.Code) {
	r.t.Helper()
	if got := r.status().Code; got != want {
		r.t.Fatalf("it waits for %s, not %s\n%s", got, want, r.screen())
	}
}

// snapshot returns the state of the first conversation.
func (r *rig) snapshot() *api.Snapshot { return r.session.engine.First().Snapshot() }

// until lets time go by, and stops at the very event that makes a condition hold.
func (r *rig) until(holds func() bool) {
	r.t.Helper()
	held := r.PassUntil(10*time.Minute, holds)
	if !held {
		r.t.Fatalf("the condition never held; ran %q\n%s", r.Journal, r.screen())
	}
}

// press sends each piece in one read, a human moment after the last. After a key on the
// rows it pauses, as a user does who means it as an order.
func (r *rig) press(pieces ...string) {
	for _, piece := range pieces {
		onRows := strings.Contains(r.screen(), "\n ? help")
		r.typeKeys(piece)
		if onRows {
			r.Pass(keymap.WordGap)
		}
	}
}

// typeKeys is press with no pause.
func (r *rig) typeKeys(pieces ...string) {
	for _, piece := range pieces {
		r.Step(func() { r.session.Input([]byte(piece)) })
		r.Pass(50 * time.Millisecond)
	}
}

// enter types lines one key at a time.
func (r *rig) enter(lines ...string) {
	for _, line := range lines {
		r.typeKeys(strings.Split(line+"\r", "")...)
	}
}

// finish lets everything that can end do so.
func (r *rig) finish() { r.Pass(10 * time.Minute) }

// request returns the reply to a request of the user's.
func (r *rig) request(request api.Request, lineage ...engine.Ancestor) api.Response {
	r.t.Helper()
	r.Replies = nil
	r.Step(func() { r.session.Request(1, request, append(lineage, engine.Ancestor{})) })
	r.Pass(0)
	if len(r.Replies) != 1 {
		r.t.Fatalf("%d replies to %+v", len(r.Replies), request)
	}
	return r.Replies[0].Response
}

func (r *rig) screen() string {
	var all strings.Builder
	_, rows := r.terminal.Size()
	for y := range rows {
		all.WriteString(r.terminal.Text(y) + "\n")
	}
	return all.String()
}

func (r *rig) see(texts ...string) {
	r.t.Helper()
	rest := r.screen()
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			r.t.Fatalf("no %q, of %q, in\n%s", text, texts, r.screen())
		}
		rest = after
	}
}

func (r *rig) miss(text string) {
	r.t.Helper()
	if strings.Contains(r.screen(), text) {
		r.t.Fatalf("%q is in\n%s", text, r.screen())
	}
}

func (r *rig) ran(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.Journal, want) {
		r.t.Fatalf("ran %q, want %q\n%s", r.Journal, want, r.screen())
	}
}

func (r *rig) queued(want ...string) {
	r.t.Helper()
	var got []string
	for _, each := range r.snapshot().Rows {
		got = append(got, each.Line())
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("queued %q, want %q\n%s", got, want, r.screen())
	}
}

// mouse sends a report of an SGR button code at the end of some text.
func (r *rig) mouse(code int, final, text string) {
	r.t.Helper()
	for y, row := range slices.Backward(strings.Split(r.screen(), "\n")) {
		if before, _, ok := strings.Cut(row, text); ok {
			r.press(fmt.Sprintf("\x1b[<%d;%d;%d%s", code, len([]rune(before+text)), y+1, final))
			return
		}
	}
	r.see(text)
}

func (r *rig) click(text string) {
	r.t.Helper()
	r.mouse(0, "M", text)
	r.mouse(0, "m", text)
}
