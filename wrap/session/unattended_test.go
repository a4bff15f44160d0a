package session

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/ui"
)

func add(lines ...string) (request api.Request) {
	for _, line := range lines {
		request.Rows = append(request.Rows, row.Typed(line))
	}
	request.Op = api.Add
	return request
}

func TestNothingIsShownSentOrAcknowledgedBeforeItIsSaved(t *testing.T) {
	r := start(t)
	r.DiskHangs = true
	r.Step(func() { r.session.Request(1, add("one", "two"), []engine.Ancestor{{}}) })
	r.Pass(time.Second)
	r.miss("queued")
	if r.ran(); len(r.Replies) > 0 {
		t.Fatalf("%+v", r.Replies)
	}
	r.finish() // a disk that hangs does not stop the queue for good
	r.ran("> one", "> two")
}

func TestOneNotificationForEachReasonToComeBack(t *testing.T) {
	for _, c := range []struct {
		lines []string
		want  []string
	}{
		{[]string{"one", "!ls", "two"}, []string{"the queue is done"}},
		{[]string{"one [fail]", "two"}, []string{"paused: demo's turn failed"}},
		{[]string{"one", "two [fail]"}, []string{"the last turn did not finish"}},
		{[]string{"one", "two [ask]"}, []string{"you are needed"}},
		{[]string{"!password", "two"}, []string{"you are needed"}},
		{[]string{"/gate --fix=2 false"}, []string{"held: the gate failed"}},
	} {
		r := start(t)
		r.request(add(c.lines...))
		if r.finish(); len(r.Notices) != 1 || r.Notices[0] != "lineup: demo: "+c.want[0] {
			t.Errorf("%q: %q", c.lines, r.Notices)
		}
	}
	r := working(t)
	if r.finish(); r.Notices != nil {
		t.Errorf("with nothing queued: %q", r.Notices)
	}
}

func TestNotificationsSuitTheTerminal(t *testing.T) {
	for terminal, want := range map[ui.Terminal]string{
		{Name: "iterm2 xterm"}:               "\x1b]9;lineup: demo: the queue is done\a",
		{Name: " foot"}:                      "\x1b]777;notify;lineup;demo: the queue is done\a",
		{Name: "iterm2 screen", Tmux: true}:  "\x1bPtmux;\x1b\x1b]9;lineup: demo: the queue is done\a\x1b\\\a",
		{Name: "apple_terminal xterm-color"}: "\a",
	} {
		r := start(t, func(o *Options) { o.UI.Notifier, o.UI.Terminal = ui.Auto, terminal })
		r.request(add("one", "two"))
		r.Pass(time.Second)
		r.agentSays("9;the agent's own, between rows")
		if r.finish(); strings.Count(r.written.String(), "\a") != strings.Count(want, "\a") || !strings.Contains(r.written.String(), want) {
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
	var states []string
	for _, m := range regexp.MustCompile(`7501;state=(\w+)`).FindAllStringSubmatch(r.written.String(), -1) {
		states = append(states, m[1])
	}
	if want := []string{"idle", "working", "done", "working", "clear"}; !slices.Equal(states, want) {
		t.Errorf("%q, want %q", states, want)
	}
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
			request.Op, request.IDs, request.Text = op, []row.ID{1}, "theirs"
			if response := r.request(request, tool); !response.Pending {
				t.Errorf("%s from %+v: %+v", op, tool, response)
			}
		}
		if tool.Leader = effect.Shell; r.request(api.Request{Op: api.Hooks}, tool, engine.Ancestor{Leader: effect.Agent}).Nonce != "" {
			t.Error("an agent was given the nonce")
		}
		r.finish()
		r.ran("> mine")
	}
}

func TestAProposalCannotBeApprovedUnread(t *testing.T) {
	r := start(t)
	r.request(add("!ls"+strings.Repeat(" ", 2000)+"; rm -rf x"), engine.Ancestor{Leader: effect.Agent})
	r.press(open+up+"vyyyyyyyy", "y")
	r.ran()
	for !strings.Contains(r.screen(), "y approve") {
		r.press("y")
	}
	r.see("rm -rf x")
	r.ran()
	if r.press("y"); len(r.Journal) != 1 {
		t.Errorf("ran %q", r.Journal)
	}
}

func TestOutputWithNoCommandHolds(t *testing.T) {
	r := start(t)
	r.request(add("why: {{output}}"))
	r.see("no command has run")
	r.enter("!false")
	r.finish()
	r.ran("$ false", "> why: \n```\n$ false\ndid it\n```\n(exit status 1)")
}

func TestAnIdleSessionAsksForNoWakeUp(t *testing.T) {
	r := working(t)
	r.enter("!ls", "two")
	if r.finish(); !r.Wake.IsZero() {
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
		if end(r); !slices.Equal(r.restorable(), want) || name != "crash" && !slices.Equal(labels(r.session.Summary().Unsent), want) {
			t.Errorf("%s: %q can be restored, and the user is told of %q", name, r.restorable(), labels(r.session.Summary().Unsent))
		}
	}
}

func TestAQueuedExitIsNotLeftOver(t *testing.T) {
	r := start(t)
	r.request(add("one"))
	r.request(add("/exit"))
	if r.finish(); r.Exit == nil || r.restorable() != nil {
		t.Errorf("exit %v, with %q left", r.Exit, r.restorable())
	}
}
