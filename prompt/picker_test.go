package prompt

import (
	"strings"
	"testing"

	"lineup/prompt/fileindex"
)

func panelWithFiles(rows ...string) *Panel {
	var files fileindex.Index
	for _, path := range []string{"src/calc.go", "src/calc_test.go", "my notes.md", strings.Repeat("deep/", 30) + "zebra.go"} {
		files.Add(path)
	}
	p := newPanel(Theme{}, rows...)
	p.SetFiles(&files)
	return p
}

func TestThePickerTakesTheSelectedMatch(t *testing.T) {
	const down, up, esc = "\x1b[B", "\x1b[A", "\x1b[27u"
	for typed, want := range map[string]string{
		"see @calc\t":               "see @src/calc.go ",
		"see @calc" + down + "\t":   "see @src/calc_test.go ",
		"see @calc" + up + "\r":     "see @src/calc_test.go ",
		"see @sr\tte\t":             "see @src/calc_test.go ",
		"see @notes\t":              `see @"my notes.md" `,
		"@calc now\x1bb\x1b[D\t":    "@src/calc.go  now",
		"see @calc" + esc + ".go\t": "see @calc.go",
		"me@calc\t":                 "me@calc",
		"!echo @calc\t":             "!echo @calc",
		"/gate echo @calc\t":        "/gate echo @calc",
	} {
		p := panelWithFiles()
		p.typed(typed)
		if got := p.Draft().Line(); got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func TestEnterSendsAnUntouchedMentionAsItIs(t *testing.T) {
	p := panelWithFiles()
	p.typed("thank @calc\r")
	if rows := p.snapshot().Rows; len(rows) != 1 || rows[0].Text != "thank @calc" {
		t.Errorf("queued %v", rows)
	}
}

func TestThePickerShowsInTheInputAndInAnEdit(t *testing.T) {
	for typed, want := range map[string][]string{
		"@cal":          {"› src/calc.go", "  src/calc_test.go", "› @cal", "Tab insert"},
		"@zeb":          {"› …", "deep/zebra.go"},
		"\x1b[A\r @cal": {"one @cal", "› src/calc.go", "Tab insert"},
	} {
		p := panelWithFiles("one")
		p.typed(typed)
		rest := p.shown()
		for _, text := range want {
			_, after, found := strings.Cut(rest, text)
			if !found {
				t.Errorf("after %q, no %q in\n%s", typed, text, p.shown())
			}
			rest = after
		}
	}
}

func TestTabCompletesTheNameOfASequence(t *testing.T) {
	for typed, want := range map[string]string{
		"/ru\ts\t":        "/run ship ",
		"/queue /run r\t": "/queue /run re",
		"/run \t":         "/run ",
		"/run x\t":        "/run x",
		"/run ship s\t":   "/run ship s",
	} {
		p := newPanel(Theme{})
		p.typed(typed)
		if got := p.Draft().Line(); got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func TestThePickerSaysThatItIsStillListingTheFiles(t *testing.T) {
	const waiting = "listing the files"
	p := newPanel(Theme{})
	p.typed("see @cal")
	p.SetLoadingFiles(true)
	if !strings.Contains(p.shown(), waiting) {
		t.Errorf("while the list is made:\n%s", p.shown())
	}

	p.SetLoadingFiles(false)
	if strings.Contains(p.shown(), waiting) {
		t.Errorf("after the listing has failed:\n%s", p.shown())
	}

	p.SetLoadingFiles(true)
	p.SetFiles(panelWithFiles().picker.files)
	if shown := p.shown(); strings.Contains(shown, waiting) || !strings.Contains(shown, "src/calc.go") {
		t.Errorf("with an earlier list to search:\n%s", shown)
	}
}
