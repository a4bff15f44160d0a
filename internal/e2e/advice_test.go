package e2e

import (
	"strings"
	"testing"
)

// These are tests of what the command line says to someone who is new to it.

func TestATypoGetsASuggestion(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.fails(127, "did you mean `lineup status`?", "stauts")
	w.fails(127, "did you mean `lineup claude`?", "cluade")
	w.fails(127, "install it", "codex")
	w.fails(2, "did you mean --json?", "ls", "--jsno")
	w.fails(2, "did you mean --load?", "--lod", "plan.md")
	w.fails(2, "did you mean --front?", "add", "--fornt", "text")
}

func TestAMistakenBooleanGetsAdviceThatWorks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	for _, value := range []string{"no", "False", `"false"`, "0", "off"} {
		w.write("config.toml", "auto_queue = "+value+"\n")
		w.fails(2, "auto_queue: write true or false", "load", "--check", "--config", "config.toml", "-")
	}
}

func TestDoctorSaysWhatToDoWithoutAnAgent(t *testing.T) {
	t.Parallel()
	if out := newWorld(t, "bash").shell("lineup doctor | cat"); !strings.Contains(out, "npm install -g") {
		t.Error(out)
	}
}

func TestLsHasAHeader(t *testing.T) {
	w := demo(t)
	w.lineup("pause")
	w.lineup("add", "one")
	w.prints("lineup ls", "  ID  ROW\n   1  one\n")
}

func TestALineupInsideAnotherSaysSo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	w.enter("lineup")
	w.see("lineup: your shell now runs under lineup", "inner$")
	w.enter("lineup")
	w.see("lineup: your shell now runs under lineup", "already runs under lineup")
}

func TestPsListsEveryConversation(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").withRepository()
	w.shell("git checkout -qb feature")
	w.prints("lineup ps --json; lineup ps --line", "[]\n\n")
	w.open().launch("lineup demo")
	w.add("!await go", "next [ask] [slow 0]")
	w.until("the command to show", func() bool { return inOrder(w.lineup("ps"), "demo", "project", "feature", "!await go") })
	w.prints("lineup ps --line", "1 working, 1 queued\n")
	w.write("go", "")
	w.until("the dialog to show", func() bool { return strings.Contains(w.lineup("ps"), "NEEDS YOU") })
	w.prints("lineup ps --line", "project needs you\n")
}
