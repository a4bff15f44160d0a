package e2e

import (
	"encoding/json"
	"slices"
	"testing"
)

type checkedRow struct {
	Kind string
	Text string
	Line int
	Task int
}

func (w *world) expectChecked(want []checkedRow, args ...string) {
	w.t.Helper()
	out, err := w.cli(append([]string{"load", "--check", "--json"}, args...)...).Output()
	if err != nil {
		w.t.Fatal(err)
	}
	var got []checkedRow
	err = json.Unmarshal(out, &got)
	if err != nil || !slices.Equal(got, want) {
		w.t.Fatalf("%s%v", out, err)
	}
}

func TestCheckingAPlanReadsTheUsersQueueWord(t *testing.T) {
	w := newWorld(t, "bash")
	w.configure(`queue_word = "/later"`)
	w.write("plan", "/later !touch x\n")
	w.expectChecked([]checkedRow{{Kind: "command", Text: "touch x", Line: 1}}, "plan")
}

func TestAPlanOfNoKnownShapeIsReadOnlyAsTheUserSays(t *testing.T) {
	w := newWorld(t, "bash")
	w.write("plan", "Some thoughts.\n\n- one\n  - /gate make\n")
	w.fails(2, "plan:1: cannot tell", "load", "--check", "plan")
	w.expectChecked([]checkedRow{
		{Kind: "prompt", Text: "Some thoughts.", Line: 1, Task: 1},
		{Kind: "prompt", Text: "one", Line: 3, Task: 2},
		{Kind: "command", Text: "make", Line: 4, Task: 2},
	}, "plan", "--by", "line")
}

func TestALoadedPlanRunsItsSequencesAndSkipsWhatIsOutOfScope(t *testing.T) {
	w := demo(t)
	w.write(w.home+"/.config/lineup/plans/say.md", "!note {{args}}\n")
	w.write("plan.md", "- !note first\n  - /run say a; note b\n\n## Out of scope\n\n- !note never\n\n## Then\n\n- !note last\n")
	w.lineup("load", "plan.md")
	w.expect("first", "a; note b", "last")
}
