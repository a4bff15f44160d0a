package session

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/ui"
)

func add(lines ...string) api.Request {
	request := api.Request{Op: api.Add}
	for _, line := range lines {
		request.Rows = append(request.Rows, row.Typed(line))
	}
	return request
}

func TestNothingIsShownSentOrAcknowledgedBeforeItIsSaved(t *testing.T) {
	r := start(t)
	r.DiskHangs = true
	r.Step(func() { r.session.Request(1, add("one", "two"), theUser) })
	r.Pass(time.Second)
	r.miss("queued")
	r.ran()
	if len(r.Replies) > 0 {
		t.Fatalf("%+v", r.Replies)
	}
	r.finish() // a disk that hangs does not stop the queue for good
	r.ran("> one", "> two")
}

func TestOneNotificationForEachReasonToComeBack(t *testing.T) {
	for _, c := range []struct {
		lines []string
		want  string
	}{
		{[]string{"one", "!ls", "two"}, "the queue is done"},
		{[]string{"one [fail]", "two"}, "paused: demo's turn failed"},
		{[]string{"one", "two [fail]"}, "the last turn did not finish"},
		{[]string{"one", "two [ask]"}, "waiting for your input"},
		{[]string{"!password", "two"}, "waiting for your input"},
		{[]string{"/gate --fix=2 false"}, "paused: the gate failed"},
	} {
		r := start(t)
		r.request(add(c.lines...))
		r.finish()
		if len(r.Notices) != 1 || r.Notices[0] != "lineup: demo: "+c.want {
			t.Errorf("%q: %q", c.lines, r.Notices)
		}
	}
	r := working(t)
	r.finish()
	if r.Notices != nil {
		t.Errorf("with nothing queued: %q", r.Notices)
	}
}

func TestNotificationsSuitTheTerminal(t *testing.T) {
	for terminal, want := range map[ui.Terminal]string{
		{Name: "iterm2 xterm"}:                "\x1b]9;lineup: demo: the queue is done\a",
		{Name: "iterm2 xterm", Guessed: true}: "\x1b]9;lineup: demo: the queue is done\a\a",
		{Name: " foot"}:                       "\x1b]777;notify;lineup;demo: the queue is done\a",
		{Name: "iterm2 screen", Tmux: true}:   "\x1bPtmux;\x1b\x1b]9;lineup: demo: the queue is done\a\x1b\\\a",
		{Name: "apple_terminal xterm-color"}:  "\a",
	} {
		r := start(t, func(o *Options) {
			o.UI.Notifier = ui.Auto
			o.UI.Terminal = terminal
		})
		r.request(add("one", "two"))
		r.Pass(time.Second)
		r.agentSays("9;the agent's own, between rows")
		r.finish()
		written := r.written.String()
		if !strings.Contains(written, want) || strings.Count(written, "\a") != strings.Count(want, "\a") {
			t.Errorf("%+v: no %q, or more", terminal, want)
		}
	}
}

func TestTheTerminalIsNotToldDoneBetweenRows(t *testing.T) {
	r := start(t)
	r.request(add("one", "!ls", "two"))
	r.finish()
	r.press(esc)
	r.enter("/exit")
	r.finish()
	r.reported("idle", "working", "done", "working", "clear")
}

func TestAScheduledRetryIsDroppedIfTheAgentGoesOnByItself(t *testing.T) {
	scheduled := func() *rig {
		r := start(t)
		r.request(add("one [fail]", "two"))
		r.finish()
		r.request(api.Request{Op: api.Resume, At: r.Now.Add(time.Hour)})
		return r
	}
	r := scheduled()
	r.Pass(59 * time.Minute)
	r.ran("> one [fail]")
	r.finish()
	r.ran("> one [fail]", "> one [fail]")

	r = scheduled()
	r.agentSays("7501;state=working", "7501;state=done")
	r.Pass(2 * time.Hour)
	r.ran("> one [fail]", "> two")
}

func TestEveryChangeFromAnAgentWaitsForApproval(t *testing.T) {
	for _, tool := range []engine.Ancestor{
		{Leader: effect.Agent}, {Env: []string{"LINEUP_AGENT=7"}}, {Env: []string{"CODEX_THREAD_ID=x"}}, {Args: []string{"/x/codex", "app-server"}},
	} {
		r := working(t, func(o *Options) { o.Engine.Agents = profile.NewCatalog() })
		r.enter("mine")
		for _, op := range []api.Op{api.Add, api.Remove, api.Move, api.Edit, api.Pause, api.Resume, api.Clear, api.Restore} {
			request := add("!theirs")
			request.Op = op
			request.IDs = []row.ID{1}
			request.Text = "theirs"
			if response := r.request(request, tool); !response.Pending {
				t.Errorf("%s from %+v: %+v", op, tool, response)
			}
		}
		tool.Leader = effect.Shell
		if r.request(api.Request{Op: api.Hooks}, tool, engine.Ancestor{Leader: effect.Agent}).Nonce != "" {
			t.Error("an agent was given the nonce")
		}
		r.finish()
		r.ran("> mine")
	}
}

func TestAProposalCannotBeApprovedUnread(t *testing.T) {
	r := start(t)
	r.request(add("!ls"+strings.Repeat(" ", 2000)+"; rm -rf x"), engine.Ancestor{Leader: effect.Agent})
	r.press(open, up, "v", "yyyyyyyy", "y")
	r.ran()
	for !strings.Contains(r.screen(), "y approve") {
		r.press("y")
	}
	r.see("rm -rf x")
	r.ran()
	r.press("y")
	if len(r.Journal) != 1 {
		t.Errorf("ran %q", r.Journal)
	}
}

func TestOutputWithNoCommandHolds(t *testing.T) {
	r := start(t)
	r.request(add("why: {{output}}"))
	r.waitsFor(reason.NoOutput)
	r.enter("!false")
	r.finish()
	r.ran("$ false", "> why: \n```\n$ false\ndid it\n```\n(exit status 1)")
}

func TestAnIdleSessionAsksForNoWakeUp(t *testing.T) {
	r := working(t)
	r.enter("!ls", "two")
	r.finish()
	if !r.Wake.IsZero() {
		t.Errorf("it wants to wake in %s", r.Wake.Sub(r.Now))
	}
}

// restorable returns what a crash would leave now.
func (r *rig) restorable() []string { return labels(r.Restorable()) }

func labels(rows []row.Row) (lines []string) {
	for _, each := range rows {
		lines = append(lines, each.Label())
	}
	return lines
}

func TestATurnThatIsCutShortComesBackBeforeTheRowsBehindIt(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"crash":           func(*rig) {},
		"closed terminal": func(r *rig) { r.Step(func() { r.session.Quit(129) }) },
		"killed agent":    func(r *rig) { r.Step(func() { r.session.Exited(r.Agent.ID, 137) }) },
	} {
		r := start(t)
		for _, line := range []string{"done [slow 1]", "port it [slow 60]", "!git commit"} {
			r.request(add(line))
		}
		r.Pass(10 * time.Second)
		want := []string{"(maybe sent) port it [slow 60]", "!git commit"}
		end(r)
		if !slices.Equal(r.restorable(), want) {
			t.Errorf("%s: %q can be restored", name, r.restorable())
		}
		told := labels(r.session.Summary().Unsent)
		if name != "crash" && !slices.Equal(told, want) {
			t.Errorf("%s: the user is told of %q", name, told)
		}
	}
}

func TestAQueuedExitIsNotLeftOver(t *testing.T) {
	r := start(t)
	r.request(add("one"))
	r.request(add("/exit"))
	r.finish()
	if r.Exit == nil || r.restorable() != nil {
		t.Errorf("exit %v, with %q left", r.Exit, r.restorable())
	}
}

func TestWithNoTerminalADialogIsPrintedOnceItIsDrawn(t *testing.T) {
	r := start(t, func(o *Options) { o.Unattended = true })
	draw := func(output string) { r.Step(func() { r.session.Output(r.Agent.ID, []byte(output)) }) }
	draw("\x1b]7501;state=blocked\a" + ansi.EraseEntireScreen)
	r.request(add("one"))
	r.Pass(10 * time.Second)
	draw("Do you trust this folder?")
	r.until(func() bool { return r.Exit != nil })
	r.exited(1)
	if printed := r.written.String(); !strings.Contains(printed, "Do you trust this folder?") {
		t.Errorf("it printed\n%s", printed)
	}
}
