package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestThePickerListsWhatGitDoesNotIgnore(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	for _, path := range []string{"src/tracked_calc.go", "src/new calc é.go", "build/calc.o", "node_modules/calc.js"} {
		w.write(path, "")
	}
	w.write(".gitignore", "build\nnode_modules\n")
	w.open().launch("lineup demo")
	w.enter("work [slow 600]")

	w.send("outside a repository @calc")
	w.see("build/calc.o")
	w.miss("node_modules")
	w.press("C-c")

	w.shell("git init -q && git add src/tracked_calc.go")
	w.send("@calc")
	w.miss("build/calc.o")
	w.see("src/new calc é.go")
	w.press("C-c")
	w.enter("see @trk\tand @new\t")
	w.queued(`see @src/tracked_calc.go and @"src/new calc é.go"`)
}

func TestATabTypedAheadFindsOneFileInAHundredThousand(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	var entries strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&entries, "100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391\tpackages/part%d/src/components/widget%d.ts\n", i%500, i)
	}
	w.write("../entries", entries.String())
	w.shell("git init -q && git update-index --index-info <../entries")
	w.open().launch("lineup demo")
	w.enter("work [slow 600]", "see @widget99999\t")
	w.queued("see @packages/part499/src/components/widget99999.ts")
}

func TestThePickerAndALongSkillNameWorkOverSSH(t *testing.T) {
	t.Parallel()
	const skill = "deploy-with-a-name-that-is-too-long-for-the-menu-to-show"
	a := claude()
	w := a.install(newWorld(t, "bash"))
	w.write(w.home+"/.claude/skills/"+skill+"/SKILL.md", "---\nname: "+skill+"\ndescription: Deploys\n---\nShip it.\n")
	w.write("src/calc.go", "")
	w.serveSSH("")
	w.open().launch("lineup --ssh box " + a.line())
	w.hold("first [hold]")
	w.send("see @clc")
	w.see("src/calc.go")
	w.enter("\t")
	w.send("/deploy-w")
	w.see("menu-to-show")
	w.press("Enter")
	w.queued("see @src/calc.go", "/"+skill)
}
