package row

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestParseReadsLineupsWords(t *testing.T) {
	for line, want := range map[string]Parsed{
		"fix it \n":              {Row: Row{Text: "fix it"}},
		"!ls":                    {Row: Row{Kind: Command, Text: "ls"}},
		"!/gate x":               {Row: Row{Kind: Command, Text: "/gate x"}},
		"!  secret":              {Row: Row{Kind: Command, Text: " secret"}},
		"/queue !ls":             {Row: Row{Kind: Command, Text: "ls"}, HadQueueWord: true},
		"/queue /model opus":     {Row: Row{Text: "/model opus"}, HadQueueWord: true},
		"/queue /gate make":      {Row: Row{Kind: Command, Text: "make", Gate: true}, HadQueueWord: true},
		"/gate !make":            {Row: Row{Kind: Command, Text: "make", Gate: true}},
		"/gate ! grep TODO":      {Row: Row{Kind: Command, Text: "! grep TODO", Gate: true}},
		"/gate --fix make":       {Row: Row{Kind: Command, Text: "make", Gate: true, Fixes: DefaultFixes}},
		"/gate --fix 7 make":     {Row: Row{Kind: Command, Text: "make", Gate: true, Fixes: 7}},
		"/gate --fix=1 7z t a":   {Row: Row{Kind: Command, Text: "7z t a", Gate: true, Fixes: 1}},
		"/gateway":               {Row: Row{Text: "/gateway"}},
		"//gate is the agent's":  {Row: Row{Text: "/gate is the agent's"}},
		"//other keeps its //":   {Row: Row{Text: "//other keeps its //"}},
		"a\r\n\x1b[31mb\x1b[m\a": {Row: Row{Text: "a\nb"}},
		" \n":                    {},
	} {
		got, err := Default().Parse(Typed(line))
		if err != nil || !equal(got.Row, want.Row) || got.HadQueueWord != want.HadQueueWord {
			t.Errorf("%q: %+v, %v", line, got, err)
		}
	}
}

// equal compares the fields that the syntax sets.
func equal(a, b Row) bool {
	return a.Kind == b.Kind && a.Text == b.Text && a.Gate == b.Gate && a.Fixes == b.Fixes
}

func TestParseRefusesWhatCannotBeARow(t *testing.T) {
	for line, want := range map[string]error{
		"/queue":                        ErrBare,
		"/queue !":                      ErrBare,
		"/gate":                         ErrGate,
		"/gate --fix":                   ErrGate,
		"/gate --fix=100 make":          ErrGate,
		"/gate --fox make":              ErrGate,
		strings.Repeat("x", MaxBytes+1): ErrTooLong,
	} {
		_, err := Default().Parse(Typed(line))
		if !errors.Is(err, want) {
			t.Errorf("%.30q: %v", line, err)
		}
	}
}

func TestNoWordCountsInALiteralPrompt(t *testing.T) {
	got, err := Default().Parse(Row{Text: "/queue !ls " + OutputMark, Literal: true, Planned: true})
	if err != nil || got.Row.Line() != "/queue !ls "+OutputMark || got.Row.WantsOutput() || !got.Row.Planned {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestTheWordsAreTheUsers(t *testing.T) {
	for _, c := range []struct {
		syntax Syntax
		want   []string
	}{
		{Default(), []string{"/queue", "/gate"}},
		{Syntax{}, []string{"/gate"}},
		{Syntax{QueueWord: "/later", Sequences: true}, []string{"/later", "/gate", "/run"}},
	} {
		for _, word := range []string{"/queue", "/later", "/gate", "/run"} {
			isWord := slices.Contains(c.want, word)
			if c.syntax.IsWord(word) != isWord || c.syntax.Claims(word+" x") != isWord || c.syntax.Claims(word+"x") {
				t.Errorf("%+v is wrong about %s", c.syntax, word)
			}
		}
	}
}

func TestCommandOffsetFindsTheShellsPart(t *testing.T) {
	for line, want := range map[string]string{
		"!ls": "ls", "/queue !ls": "ls", "/gate make": "make", "/queue /gate !make": "make", "ls": "", "/queue ls": "",
	} {
		typed := Typed(line)
		offset, found := Default().CommandOffset(typed)
		if found != (want != "") || (found && typed.Text[offset:] != want) {
			t.Errorf("%q: %d, %v", line, offset, found)
		}
	}
}

func TestACallNamesASequence(t *testing.T) {
	syntax := Syntax{QueueWord: QueueWord, Sequences: true}
	for line, want := range map[string]Call{
		"/run ship":               {Name: "ship"},
		"/queue /run fix\n a  b ": {Name: "fix", Text: "a  b"},
		"/run":                    {},
	} {
		got, found := syntax.Call(Typed(line))
		if !found || got != want {
			t.Errorf("%q: %+v, %v", line, got, found)
		}
	}
	for _, typed := range []Row{Typed("//run x"), Typed("/running"), Typed("!/run x"), {Text: "/run x", Literal: true}} {
		if _, found := syntax.Call(typed); found {
			t.Errorf("%+v is no call", typed)
		}
	}
	if _, found := Default().Call(Typed("/run x")); found {
		t.Error("the word counts without Sequences")
	}
}

func TestAnEditedGateStaysAGate(t *testing.T) {
	gate := Row{ID: 4, Kind: Command, Text: "make", Gate: true, Fixes: 2}
	for text, want := range map[string]string{"make all": "/gate --fix=2 make all", "/gate make": "/gate make"} {
		got, err := Default().Edit(gate, Command, text)
		if err != nil || got.Line() != want || got.ID != gate.ID {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestOnlyTheFirstMarkGetsTheOutput(t *testing.T) {
	got := Row{Text: "a {{output}} b {{output}}"}.Filled("X", "").Text
	if got != "a X b the output above" {
		t.Error(got)
	}
}
