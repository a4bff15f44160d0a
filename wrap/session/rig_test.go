package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lineup/intercept/keymap"
	"lineup/internal/demo"
	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/wrap/agent/profile"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// The keys that tests press, in the legacy encoding.
const (
	open, esc, up, down, left = "\x1c", "\x1b", "\x1b[A", "\x1b[B", "\x1b[D"
	ctrlC, ctrlS, ctrlZ       = "\x03", "\x13", "\x1a"
	altJ, altO                = "\x1bj", "\x1bo"
)

// A rig runs a session in simulated time, with the demo agent, a shell that only
// speaks the marks, and a shadow screen for a terminal.
type rig struct {
	t testing.TB
	*Session
	now, wake time.Time

	terminal *screen.Screen
	scanner  vt.Scanner
	written  strings.Builder

	agent      *demo.Agent
	agentID    ChildID
	agentClock deadline.Clock
	agentLag   time.Duration // before it reads each write
	shell      fakeShell

	journal  []string // "> prompt" and "$ command", as each begins
	jobs     []api.Job
	diskDown bool // the store does not answer
	replies  []Reply
	notices  []string
	exit     *Exit
	due      []event
}

type event struct {
	at time.Time
	do func()
}

func start(t testing.TB, changes ...func(*Options)) *rig {
	t.Helper()
	command := profile.Demo().Command([]string{"demo"})
	r := &rig{t: t, now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC), terminal: screen.New(80, 24)}
	o := Options{
		Agent: &command, Shell: "bash", Nonce: "n", Dir: "/project", Queue: queue.Options{Word: queue.Word},
		Keymap: keymap.Default(), MaxHeight: 12, Notifier: ByCommand, Log: true,
	}
	for _, change := range changes {
		change(&o)
	}
	r.Session = New(o, 80, 24, r.now)
	r.step(r.Tick)
	r.pass(time.Second)
	return r
}

func manual(o *Options) { o.Queue.Manual = true }

func (r *rig) later(d time.Duration, do func()) {
	at := r.now.Add(d)
	i := slices.IndexFunc(r.due, func(e event) bool { return e.at.After(at) })
	if i < 0 {
		i = len(r.due)
	}
	r.due = slices.Insert(r.due, i, event{at, do})
}

// soon gives the session an event, after those that are due.
func (r *rig) soon(do func()) { r.later(0, func() { r.step(do) }) }

func (r *rig) step(do func()) {
	if r.exit != nil {
		return
	}
	r.At(r.now)
	do()
	effects := r.Effects()
	if !r.wake.After(r.now) || !effects.Wake.IsZero() && effects.Wake.Before(r.wake) {
		r.wake = effects.Wake
	}
	r.paint(effects.Terminal)
	for _, action := range effects.Actions {
		r.carryOut(action)
	}
}

func (r *rig) paint(output []byte) {
	r.written.Write(output)
	r.scanner.Feed(output)
	for t := r.scanner.Next(); t != nil; t = r.scanner.Next() {
		if r.terminal.Apply(t); t.Kind == vt.CSI && t.Function() == vt.DSR {
			row, col := r.terminal.Address()
			r.soon(func() { r.Input(fmt.Appendf(nil, "\x1b[%d;%dR", row, col)) })
		}
	}
}

func (r *rig) carryOut(action Action) {
	switch a := action.(type) {
	case Start:
		if a.Role == Shell {
			r.shell = fakeShell{rig: r, id: a.ID}
			r.shell.write("<hello;bash>")
			r.shell.prompt()
			return
		}
		cols, rows := r.ChildSize()
		r.agent, r.agentID = demo.New(cols, rows, &r.agentClock), a.ID
		r.later(0, func() { r.runAgent("") })
	case Send:
		if a.To == r.agentID {
			r.later(r.agentLag, func() { r.runAgent(a.Bytes) })
		} else {
			r.shell.read(a.Bytes)
		}
	case Inspect:
		r.soon(func() {
			r.Inspected(a.ID, program.TerminalState{Hidden: a.ID == r.shell.id && r.shell.running == "password"})
		})
	case Resize:
		if r.agent != nil {
			r.agent.Resize(r.ChildSize())
			r.later(0, func() { r.runAgent("") })
		}
	case Store:
		if r.jobs = append(r.jobs, a.Job); !r.diskDown {
			r.soon(func() { r.Saved(a.Serial, nil) })
		}
	case Reply:
		r.replies = append(r.replies, a)
	case Notify:
		r.notices = append(r.notices, string(a))
	case Exit:
		r.exit = &a
	}
}

func (r *rig) runAgent(input string) {
	r.agentClock.Set(r.now)
	had := len(r.agent.Prompts)
	output := r.agent.Advance([]byte(input))
	for _, prompt := range r.agent.Prompts[had:] {
		r.journal = append(r.journal, "> "+prompt)
	}
	if r.step(func() { r.Output(r.agentID, output) }); r.agent.Exited() {
		r.step(func() { r.Exited(r.agentID, 0) })
	}
}

// pass lets time go by.
func (r *rig) pass(d time.Duration) {
	for end := r.now.Add(d); r.exit == nil; {
		next, do := end.Add(1), func() {}
		consider := func(at time.Time, f func()) {
			if !at.IsZero() && at.Before(next) {
				next, do = at, f
			}
		}
		if len(r.due) > 0 {
			consider(r.due[0].at, func() {
				first := r.due[0]
				r.due = r.due[1:]
				first.do()
			})
		}
		consider(r.agentClock.Wake(), func() { r.runAgent("") })
		consider(r.wake, func() { r.step(r.Tick) })
		if next.After(end) {
			r.now = end
			return
		}
		r.now = next
		do()
	}
}

// press sends each piece in one read, a human moment after the last.
func (r *rig) press(pieces ...string) {
	for _, piece := range pieces {
		r.step(func() { r.Input([]byte(piece)) })
		r.pass(50 * time.Millisecond)
	}
}

// enter types lines one key at a time.
func (r *rig) enter(lines ...string) {
	for _, line := range lines {
		r.press(strings.Split(line+"\r", "")...)
	}
}

// finish lets everything that can end do so.
func (r *rig) finish() { r.pass(10 * time.Minute) }

// request returns the reply to a request of the user's.
func (r *rig) request(request api.Request, lineage ...Ancestor) api.Response {
	r.t.Helper()
	r.replies = nil
	r.step(func() { r.Request(1, request, append(lineage, Ancestor{})) })
	if r.pass(0); len(r.replies) != 1 {
		r.t.Fatalf("%d replies to %+v", len(r.replies), request)
	}
	return r.replies[0].Response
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
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			r.t.Fatalf("no %q, of %q, in\n%s", text, texts, r.screen())
		}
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
	if !slices.Equal(r.journal, want) {
		r.t.Fatalf("ran %q, want %q\n%s", r.journal, want, r.screen())
	}
}

func (r *rig) queued(want ...string) {
	r.t.Helper()
	var got []string
	for _, row := range r.conv.queue.Rows() {
		got = append(got, row.Line())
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

// A fakeShell knows three commands. "sleep" and "password" run until end or Ctrl-C,
// and "false" fails. Any other prints "did it".
type fakeShell struct {
	rig            *rig
	id             ChildID
	token, running string
	status         int
	got            string // the keys that commands have read
}

func (sh *fakeShell) write(text string) {
	text = strings.NewReplacer("<", "\x1b]7373;n;", ">", "\a").Replace(text)
	sh.rig.soon(func() { sh.rig.Output(sh.id, []byte(text)) })
}

func (sh *fakeShell) prompt() {
	sh.write(fmt.Sprintf("<dir;/project><ready;%s;%d;key>$ ", sh.token, sh.status))
}

func (sh *fakeShell) read(keys string) {
	switch {
	case sh.running != "" && keys == ctrlC:
		sh.end(130)
	case sh.running != "":
		sh.got += keys
	case keys == "\x1b[24;8~":
		sh.write("<ack>")
	case keys == "\x1e":
		sh.write("<drained>")
		sh.prompt()
	default:
		fields, token, _ := strings.Cut(strings.TrimSpace(keys), "=")
		var escaped string
		for line := range strings.SplitSeq(fields, "\n") {
			if piece, ok := strings.CutPrefix(line, "+text:"); ok {
				escaped += piece
			}
		}
		command, _ := strconv.Unquote(`"` + escaped + `"`)
		sh.token, sh.running, sh.rig.journal = token, command, append(sh.rig.journal, "$ "+command)
		sh.write("<loaded>" + command + "\r\n<start>" + map[string]string{"password": "Password: "}[command])
		if command != "sleep" && command != "password" {
			sh.write("did it\r\n")
			sh.end(map[string]int{"false": 1}[command])
		}
	}
}

func (sh *fakeShell) end(status int) {
	sh.running, sh.status = "", status
	sh.write("<end;" + sh.token + ";>")
}
