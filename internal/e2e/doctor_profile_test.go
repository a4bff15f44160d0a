package e2e

import (
	"os"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

func TestDoctorNamesTheKeyThatMendsAProfile(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").demoAs("other")
	w.configure("[agents.other]\nmarkers = ['» ']")
	out, err := w.cli("doctor", "other").Output()
	if err == nil || !inOrder(string(out), "|❯", "PROBLEM", "markers", "[agents.other]") {
		t.Errorf("with the wrong marker: %v\n%s", err, out)
	}

	w.configure("[agents.other]\nmarkers = ['❯ ']")
	if out := w.lineup("doctor", "other"); !strings.Contains(out, "ok: erased the pasted lines") {
		t.Errorf("with the right marker:\n%s", out)
	}
}

func TestDoctorPassesEachAgentAndSendsNoPrompt(t *testing.T) {
	agents := []agent{pi()}
	if allSettings() {
		agents = allAgents()
	}
	eachAgent(t, agents, func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		must(t, os.Remove(w.root+"/bin/"+a.name)) // for a script that adds its flags
		w.script(a.name, "exec "+testenv.Agent(t, a.name)+a.flags+` "$@"`)
		out, err := w.cli("doctor", a.name).Output()
		if err != nil || !strings.Contains(string(out), "no prompt was sent") || len(w.journal()) > 0 {
			t.Errorf("%v\n%s\nthe model got %q", err, out, w.journal())
		}
	})
}
