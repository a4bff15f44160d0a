package session

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/screen"
)

func (r *rig) writes(id effect.ChildID, output string) (passed string) {
	r.written.Reset()
	r.Step(func() { r.session.Output(id, []byte(output)) })
	return r.written.String()
}

func TestWhatLineupDoesNotReadPassesThroughUnchanged(t *testing.T) {
	r := start(t)
	for _, sequence := range []string{
		"\x1b[>5u", "\x1b[>4;2m", "\x1b[?1000;1006h", "\x1b[?1004h", "\x1b[5 q", "\x1b]0;✳ title\a", "\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\",
		"\x1b]52;c;aGk=\a", "\x1b]133;A\a", "\x1b[?2026hframe\x1b[?2026l", "\x1bPq#0~~\x1b\\", "\x1b_Ga=T;" + strings.Repeat("A", 100_000) + "\x1b\\",
	} {
		if got := r.writes(r.Agent.ID, sequence); !strings.Contains(got, sequence) {
			t.Errorf("%.50q became %.50q", sequence, got)
		}
	}
}

func TestAFrameThatAResizeOvertakesLeavesCopilotNoScrollRegion(t *testing.T) {
	const late, repaint = "\x1b[3;16r\x1b[16H\r\n\x1b[1;20r", "\x1b[H\x1b[2J"
	for name, want := range map[string]string{"copilot": "first", "codex": ""} { // another's region is meant
		profile, err := profile.NewCatalog().Named(name)
		if err != nil {
			t.Fatal(err)
		}
		r := start(t, func(o *Options) { *o.Engine.Agent = profile.Command([]string{name}) })
		r.writes(r.Agent.ID, "\x1b[?1049h"+late+repaint+"first"+strings.Repeat("\r\n", 22)+"last")
		if got := r.terminal.Text(0); got != want || r.session.engine.First().Pane().Screen.Text(0) != want || !strings.Contains(r.terminal.Text(23), "auto-queue") {
			t.Errorf("%s: the first row is %q, and the last %q", name, got, r.terminal.Text(23))
		}
	}
}

func TestModesFollowTheView(t *testing.T) {
	r := start(t)
	r.writes(r.Agent.ID, "\x1b[>5u\x1b[>4;2m\x1b[?1002;1006;1004h\x1b[5 q\x1b]2;the agent\a")
	agents := r.terminal.Modes()
	r.enter("!sleep")
	r.writes(r.Shell.ID, "\x1b]2;the shell\a")
	if modes := r.terminal.Modes(); modes.Mouse != 0 || modes.On(screen.FocusReports) || !modes.On(screen.BracketedPaste) || r.terminal.Title() != "the shell" {
		t.Errorf("in the shell: %+v", r.terminal.Modes())
	}
	r.press(esc)
	if r.terminal.Modes() != agents || r.terminal.KeyboardFlags() != 5 || r.terminal.Title() != "the agent" {
		t.Errorf("back in the agent: %+v", r.terminal.Modes())
	}
}

func TestAnAgentThatIsCutOffLeavesNoTitle(t *testing.T) {
	r := start(t)
	r.writes(r.Agent.ID, "\x1b]2;the agent\a")
	r.Step(func() { r.session.Quit(1) })
	if r.terminal.Title() != "" {
		t.Errorf("the title is %q", r.terminal.Title())
	}
}

func TestAReplyGoesToTheChildThatAsked(t *testing.T) {
	r := start(t)
	r.enter("!sleep")
	r.writes(r.Shell.ID, "\x1b]11;?\a\x1b[14t")
	r.press(esc, "\x1b]11;rgb:0/0/0\a\x1b[4;480;800t")
	r.Pass(5 * time.Second)
	if passed := r.writes(r.Shell.ID, "\x1b[18t\x1b]11;?\a\x1b[6n"); passed != "" { // now it is hidden
		t.Errorf("the terminal was sent %q", passed)
	}
	if want := "\x1b]11;rgb:0/0/0\a\x1b[4;400;800t\x1b[8;23;80t\x1b]11;rgb:0/0/0\a\x1b[2;1R"; r.Shell.Got != want {
		t.Errorf("the shell got %q", r.Shell.Got)
	}
}

func TestThePanelWaitsForTheEndOfASequence(t *testing.T) {
	for _, halves := range [][2]string{{"\x1b[3", "1m"}, {"\xe6\x97", "\xa5"}, {"\x1b]52;c;" + strings.Repeat("A", 50_000), "\a"}} {
		r := start(t)
		r.writes(r.Agent.ID, halves[0])
		r.press(altJ)
		r.Step(func() { r.session.Output(r.Agent.ID, []byte(halves[1])) })
		r.see("auto-queue off")
		if !strings.Contains(r.written.String(), halves[0]+halves[1]) {
			t.Errorf("%.20q was cut into", halves[0])
		}
	}
}

func TestTheChildGetsItsOwnMouseEventsUnchanged(t *testing.T) {
	r := start(t)
	r.enter("!sleep")
	r.writes(r.Shell.ID, "\x1b[?1049h\x1b[?1000;1006h")
	r.Pass(time.Second)
	const click = "\x1b[<0;5;5M\x1b[<0;5;5m"
	r.press(click, "\x1b[<0;5;24M")
	if r.Shell.Got != click {
		t.Errorf("it got %q", r.Shell.Got)
	}
}

// panelShows matches a panel's header, or the message that stands in for it.
var panelShows = regexp.MustCompile(`(?m)^ (lineup|[v>▾▸] \d+ queued)|\n \S.*\n$`)

// FuzzSession gives the session anything as output and as keys. Nothing may panic,
// and the panel must outlast it.
func FuzzSession(f *testing.F) {
	f.Add("\x1b[99999999999;2H\x1b[65535b\x1b[2;3r\x1b[?6h\x1b[65535L日\u200d", "!ls\r\x1c\x1b[Ae\x1b[<0;9;23M")
	f.Add("\x1b[?1049h\x1b#8\x1b]7501;state=blocked\a\x1b]8;;x", "\x1b[200~a\x1b[201~\r\x12\x1b[1;2R")
	f.Fuzz(func(t *testing.T, output, typed string) {
		r := start(t)
		r.writes(r.Agent.ID, output)
		r.press(strings.NewReplacer("\x07", "", "\x1a", "").Replace(typed))
		r.writes(r.Agent.ID, "\x1b\\\x18"+output+"\x1b\\\x18")
		r.Pass(15 * time.Second)
		if r.Exit == nil && !panelShows.MatchString(r.screen()) {
			t.Fatalf("the panel has gone:\n%s", r.screen())
		}
	})
}
