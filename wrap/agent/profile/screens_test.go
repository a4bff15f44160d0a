package profile

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// The files in testdata are screens of the real agents. TestRecordScreens in
// internal/e2e writes them.

// draw returns a screen, of the size that was recorded, after some output.
func draw(output string) *screen.Screen {
	s := screen.New(100, 29)
	var scanner vt.Scanner
	scanner.Feed([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	for token := scanner.Next(); token != nil; token = scanner.Next() {
		s.Apply(token)
	}
	return s
}

func viewOf(p Profile, output string) View {
	s := draw(output)
	return View{Screen: s, Editor: p.ReadEditor(s)}
}

func recorded(t *testing.T, p Profile, scene string) View {
	t.Helper()
	output, err := os.ReadFile("testdata/" + p.Name + "/" + scene + ".screen")
	if err != nil {
		t.Fatal(err)
	}
	v := viewOf(p, string(output))
	if p.TurnTask != "" && strings.Contains(string(output), "state=done:id="+p.TurnTask) {
		v.Tasks = map[string]State{p.TurnTask: Done}
	}
	return v
}

func eachProfile(t *testing.T, test func(*testing.T, Profile)) {
	t.Helper()
	for _, p := range builtIn() {
		t.Run(p.Name, func(t *testing.T) { test(t, p) })
	}
}

func eachWatchedProfile(t *testing.T, test func(*testing.T, Profile)) {
	t.Helper()
	for _, p := range builtIn() {
		if p.Watched() {
			t.Run(p.Name, func(t *testing.T) { test(t, p) })
		}
	}
}

func TestAnEmptyEditorIsRead(t *testing.T) {
	eachProfile(t, func(t *testing.T, p Profile) {
		for _, scene := range []string{"idle", "unfocused", "working", "done", "error"} {
			if editor := recorded(t, p, scene).Editor; !editor.Empty() {
				t.Errorf("%s: %+v", scene, editor)
			}
		}
	})
}

func TestADraftIsRead(t *testing.T) {
	eachProfile(t, func(t *testing.T, p Profile) {
		editor := recorded(t, p, "draft").Editor
		if strings.TrimSpace(editor.Text()) != "half a sentence" || !editor.Complete() || editor.AtStart || editor.Shell {
			t.Errorf("%+v", editor)
		}
	})
}

func TestADialogIsNotAnEditor(t *testing.T) {
	eachProfile(t, func(t *testing.T, p Profile) {
		for _, scene := range []string{"dialog", "unfocused-dialog"} {
			if editor := recorded(t, p, scene).Editor; editor.Showing {
				t.Errorf("%s: %+v", scene, editor)
			}
		}
	})
}

func TestTheStateIsReadWhereItIsNotReported(t *testing.T) {
	eachWatchedProfile(t, func(t *testing.T, p Profile) {
		for scene, want := range map[string]State{
			"idle": Idle, "unfocused": Idle, "draft": Idle, "working": Working,
			"dialog": Blocked, "done": Idle, "error": Idle, "cancelled": Idle,
		} {
			v := recorded(t, p, scene)
			v.Last = Working
			if got := p.ReadState(v); got != want {
				t.Errorf("%s is read as %s, want %s", scene, got, want)
			}
		}
	})
}

func TestTheOutcomeIsReadWhereItIsNotReported(t *testing.T) {
	eachWatchedProfile(t, func(t *testing.T, p Profile) {
		for scene, want := range map[string]State{"done": Done, "error": Failed, "cancelled": Idle} {
			if scene == "cancelled" && p.Transcript.HidesCancel {
				continue
			}
			if got := p.ReadOutcome(recorded(t, p, scene)); got != want {
				t.Errorf("%s is read as %s, want %s", scene, got, want)
			}
		}
	})
}

func TestAnErrorIsReadWhole(t *testing.T) {
	whole := regexp.MustCompile(`The mock model refuses this request, as the test has asked it to, in words that fill more than one row. Reset at 5:51 AM`)
	for _, p := range []Profile{claude(), codex(), gemini(), qwen(), copilot()} {
		if got := p.ReadError(recorded(t, p, "error")); !whole.MatchString(got) {
			t.Errorf("%s: %q", p.Name, got)
		}
		if got := p.ReadError(recorded(t, p, "working")); got != "" {
			t.Errorf("%s, while it works: %q", p.Name, got)
		}
	}
}

func TestARejectedCommandIsRead(t *testing.T) {
	askTheModel := []string{"gemini", "opencode", "pi", "kimi", "opencode2", "cline"}
	eachProfile(t, func(t *testing.T, p Profile) {
		v := recorded(t, p, "unknown-command")
		rejected := p.ReadRejection(v, "/deplyo") != ""
		if rejected == slices.Contains(askTheModel, p.Name) {
			t.Errorf("rejected: %t", rejected)
		}
		if got := p.ReadRejection(v, "/other"); got != "" {
			t.Errorf("another command is rejected by %q", got)
		}
	})
}

func TestOnlyACleanEndProvesAFinishedTurn(t *testing.T) {
	for _, p := range []Profile{claude(), copilot()} {
		for scene, want := range map[string]bool{"idle": false, "working": false, "done": true, "error": false, "cancelled": false} {
			if got := p.ShowsFinishedTurn(recorded(t, p, scene)); got != want {
				t.Errorf("%s, %s: %t", p.Name, scene, got)
			}
		}
	}
}

func TestJobsAreCounted(t *testing.T) {
	const editorRow = "\x1b[3;3H"
	for _, c := range []struct {
		profile Profile
		output  string
		want    int
	}{
		{codex(), "  12 background terminals running\n──\n›\n──" + editorRow, 12},
		{qwen(), "\n──\n>\n──\n  1 shell, 2 local agents" + editorRow, 3},
		{qwen(), "  ◆ I see 2 shells\n──\n>\n──" + editorRow, 0},
	} {
		if got := c.profile.CountJobs(viewOf(c.profile, c.output)); got != c.want {
			t.Errorf("%s counts %d in %q", c.profile.Name, got, c.output)
		}
	}
}

func TestAPromptInTheTranscriptIsNotAnEditorWithoutACaret(t *testing.T) {
	const prompt = "▄▄▄▄\n > one\n▀▀▀▀\n"
	for _, below := range []string{"", "✦ A reply.\n", " ╭──\n │ Select Model\n"} {
		if editor := viewOf(gemini(), prompt+below).Editor; editor.Showing {
			t.Errorf("above %q: %+v", below, editor)
		}
	}
}

func TestAnEditorWithoutACaretNeedsNoFooter(t *testing.T) {
	editor := viewOf(gemini(), "────\n Shift+Tab to accept edits\n▄▄▄▄\n > one\n▀▀▀▀\n").Editor
	if editor.Text() != "one" {
		t.Errorf("%+v", editor)
	}
}

func TestADescribedProgramIsRead(t *testing.T) {
	p := Patterns{Ready: re(`>>> `), Dialog: re(`\?$`), Error: re(`^Traceback|^\w*Error:`)}.Profile("python3")
	for output, want := range map[string]State{">>> ": Idle, ">>> slow()\n": Working, ">>> ask()\nSure? ": Blocked} {
		if got := p.ReadState(viewOf(p, output)); got != want {
			t.Errorf("%q is read as %s, want %s", output, got, want)
		}
	}

	const failure = ">>> 1/0\nTraceback\nZeroDivisionError: by zero\n>>> "
	failed := viewOf(p, failure)
	if p.ReadOutcome(failed) != Failed || p.ReadError(failed) != "ZeroDivisionError: by zero" {
		t.Errorf("%s: %q", p.ReadOutcome(failed), p.ReadError(failed))
	}
	if got := p.ReadOutcome(viewOf(p, failure+"1\n1\n>>> ")); got != Done {
		t.Errorf("the next turn is read as %s", got)
	}
}
