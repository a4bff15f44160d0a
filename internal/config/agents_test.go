package config

import (
	"os"
	"strings"
	"testing"

	"lineup/wrap/agent/profile"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

func profileFrom(t *testing.T, text string, args ...string) profile.Profile {
	t.Helper()
	c, err := load(t, text)
	must(t, err)
	return c.Catalog().Recognise(args).Profile
}

func viewOf(p profile.Profile, output string) profile.View {
	s := screen.New(100, 29)
	var scanner vt.Scanner
	scanner.Feed([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	for token := scanner.Next(); token != nil; token = scanner.Next() {
		s.Apply(token)
	}
	return profile.View{Screen: s, Editor: p.ReadEditor(s)}
}

func TestAMendChangesOnlyWhatItNames(t *testing.T) {
	const mend = "[agents.gemini]\nmarkers = [' »']\nsubmit = 'ctrl+x enter'\ncancel = 'esc esc'"
	p := profileFrom(t, mend, "npx", "@google/gemini-cli")
	v := viewOf(p, "\x1b]0;◇ Ready\a▄▄▄▄\n » a draft")
	if v.Editor.Text() != "a draft" || p.ReadState(v) != profile.Idle {
		t.Errorf("%+v is %s", v.Editor, p.ReadState(v))
	}
	if p.Input.SubmitKeys() != "\x18\r" || p.CancelKeys() != "\x1b[27u\x1b" || p.NewCommand() != "/clear" {
		t.Errorf("%+v, %+v", p.Input, p.Controls)
	}
}

func TestAMendHoldsInEachVariant(t *testing.T) {
	p := profileFrom(t, "[agents.opencode]\nplaceholders = ['Say it']\nshows_cursor = false", "opencode", "--mini")
	if editor := viewOf(p, "\x1b[?25lSay it\n\n BUILD\x1b[H").Editor; !editor.Empty() {
		t.Errorf("%+v", editor)
	}
}

func TestAForkIsLikeItsOriginal(t *testing.T) {
	p := profileFrom(t, "[agents.fork]\nlike = 'pi'", "fork")
	if p.Name != "fork" || p.Package != "" || !p.Known() || p.NewCommand() != "/new" {
		t.Errorf("%+v", p)
	}
}

// The example describes Qwen Code from nothing, so its recorded screens can judge it.
func TestTheDocumentedFullScreenAgentIsRead(t *testing.T) {
	const heading = "[agents.newcomer]"
	page, err := os.ReadFile("../../docs/profiles.md")
	must(t, err)
	_, example, _ := strings.Cut(string(page), heading)
	example, _, _ = strings.Cut(example, "```")
	p := profileFrom(t, heading+example, "newcomer")
	recorded := func(scene string) profile.View {
		output, err := os.ReadFile("../../wrap/agent/profile/testdata/qwen/" + scene + ".screen")
		must(t, err)
		return viewOf(p, string(output))
	}

	for scene, want := range map[string]profile.State{"idle": profile.Idle, "working": profile.Working, "dialog": profile.Blocked} {
		v := recorded(scene)
		if p.ReadState(v) != want || v.Editor.Empty() == (want == profile.Blocked) {
			t.Errorf("%s is read as %s, with %+v", scene, p.ReadState(v), v.Editor)
		}
	}
	for scene, want := range map[string]profile.State{"done": profile.Done, "error": profile.Failed, "cancelled": profile.Idle} {
		if got := p.ReadOutcome(recorded(scene)); got != want {
			t.Errorf("%s ends as %s, want %s", scene, got, want)
		}
	}
	if got := p.ReadError(recorded("error")); !strings.Contains(got, "refuses this request") {
		t.Errorf("the error is %q", got)
	}
}
