package profile

import (
	"os"
	"strings"
	"testing"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// The screens were recorded during a turn: NAME.moved after "/co" and Down, and NAME.skill
// after "/dep", with two skills that start so.
func TestTheSelectedCommandIsReadFromEachMenu(t *testing.T) {
	for file, want := range map[string]MenuEntry{
		"claude.moved":   {Command: "/color"},
		"codex.moved":    {Command: "/config"},
		"gemini.moved":   {Command: "/commands"},
		"qwen.moved":     {Command: "/config"},
		"opencode.moved": {Command: "/compact"},
		"pi.moved":       {Command: "/compact"},
		"copilot.moved":  {Command: "/compact"},
		"claude.skill":   {Command: "/deploy"},
		"codex.skill":    {},
		"opencode.skill": {Command: "/update"},
		"pi.skill":       {Command: "/skill:depends-on-a-very-long-n", MayBeCut: true},
		"copilot.skill":  {Command: "/…-long-name-of-a-skill-that-goes-on", MayBeCut: true},
	} {
		recorded, err := os.ReadFile("testdata/menus/" + file)
		if err != nil {
			t.Fatal(err)
		}
		s := screen.New(100, 30)
		var scanner vt.Scanner
		scanner.Feed(recorded)
		for token := scanner.Next(); token != nil; token = scanner.Next() {
			s.Apply(token)
		}
		name, _, _ := strings.Cut(file, ".")
		p, err := NewCatalog().Named(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.ReadMenu(View{Screen: s, Editor: p.ReadEditor(s)}); got != want {
			t.Errorf("%s: got %+v, want %+v", file, got, want)
		}
	}
}
