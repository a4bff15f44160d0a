package e2e

import (
	"os"
	"testing"

	"lineup/internal/testing/testenv"
)

func TestAPlanHasASecondAgentReviewTheFirstsWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	first := claude()
	second := codex()
	first.install(w)
	second.install(w)
	must(t, os.Remove(w.root+"/bin/codex"))
	w.script("codex", "exec "+testenv.Agent(t, "codex")+second.flags+` "$@"`)
	w.script("make", "note made")

	const review = "review the last change [say Rename it.]"
	w.repository("- port the parser\n- /gate make test\n- /to codex " + review + "\n- address {{reply}}\n")
	w.runs(0, first.after("plan.md"), "2 of 2 tasks passed")
	w.expect(turn("port the parser"), "made", turn(review), turn("address \n```\nRename it.\n```"))
}
