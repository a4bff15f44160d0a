package planfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lineup/queue/plan"
	"lineup/queue/row"
)

func TestAFolderIsReadInNaturalOrder(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"10-c.md", "2-b.TXT", "02-a.md", "1.1.md", "1.md", ".hidden.md", "data.json", "sub/x.md"} {
		p.write("tasks/"+name, name)
	}
	read, err := p.reader().Read(p.path("tasks"))
	p.must(err)
	p.equal(titles(read.Entries), "1.md, 1.1.md, 02-a.md, 2-b.TXT, 10-c.md")
}

func TestAPromptNamesThePlanAsTheAgentCanFindIt(t *testing.T) {
	p := newProject(t)
	p.write("docs/plan.md", "A note.\n\n- [ ] a\n")
	for agentDir, want := range map[string]string{p.dir: "docs/plan.md", p.home: p.path("docs/plan.md"), "": p.path("docs/plan.md")} {
		read, err := Reader{AgentDir: agentDir}.Read(p.path("docs/plan.md"))
		p.must(err)
		if prompt := read.Rows()[0].Typed.Text; !strings.Contains(prompt, " in "+want+".") {
			t.Errorf("from %q: %s", agentDir, prompt)
		}
	}
}

func TestASequenceIsFoundInTheProjectOrBesideTheConfiguration(t *testing.T) {
	p := newProject(t)
	p.write(".git/HEAD", "")
	p.write(".lineup/ship.md", "- review {{args}}\n- /run check {{args}}\n- !git push\n")
	p.must(os.Mkdir(filepath.Join(p.home, "plans"), 0o755))
	for name, text := range map[string]string{"ship.md": "overridden", "check.md": "/gate make {{args}}", "README": ""} {
		p.must(os.WriteFile(filepath.Join(p.home, "plans", name), []byte(text), 0o644))
	}
	reader := p.reader()
	reader.Dir = p.path("deep/inside")

	p.equal(strings.Join(reader.Names(), " "), "check ship")
	rows, err := reader.Expand(row.Call{Name: "ship", Text: "a; b"})
	p.must(err)
	p.equal(lines(rows), "review a; b, /gate make 'a; b', !git push")
}

func TestAPlansCallsAreExpandedInPlace(t *testing.T) {
	p := newProject(t)
	p.write(".lineup/check.md", "/gate make\n")
	p.write(".lineup/review.md", "review {{args}}\n/run check\n")
	p.write("plan.md", "- [ ] a {{args}}\n  - /run check\n- [ ] `/run review it`\n- /run check\n- //run along\n")
	read, err := p.reader().Read(p.path("plan.md"))
	p.must(err)
	p.equal(lines(plan.Typed(read.Rows())), "a {{args}}, /gate make, review it, /gate make, /gate make, //run along")
	p.equal(read.Summary(), "3 tasks (one per box) and 3 other rows")
}

func TestABadCallIsRefused(t *testing.T) {
	p := newProject(t)
	p.write(".lineup/a.md", "first\n/run b\n")
	p.write(".lineup/b.md", "/run a\n")
	p.write(".lineup/here.md", "!cat <<E\n  {{args}}\n  E\n")
	p.write("secret.md", "outside\n")
	for name, want := range map[string]string{
		"a":         "b.md:1: the plan a includes itself: a > b > a",
		"c":         "there is no plan called c: create .lineup/c.md, or use one of a, b, here",
		"":          "write /run NAME",
		"../secret": "write /run NAME",
		"here":      "here.md:1: cannot quote {{args}}",
	} {
		_, err := p.reader().Expand(row.Call{Name: name, Text: "x"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestExpansionIsBounded(t *testing.T) {
	p := newProject(t)
	for level := range 40 {
		p.write(fmt.Sprintf(".lineup/wide%d.md", level), strings.Repeat(fmt.Sprintf("/run wide%d\n", level+1), 2))
		p.write(fmt.Sprintf(".lineup/long%d.md", level), fmt.Sprintf("/run long%d {{args}}{{args}}\n", level+1))
	}
	p.write(".lineup/wide40.md", "a\n")
	p.write(".lineup/many.md", strings.Repeat("a\n", 6000))
	p.write(".lineup/twice.md", "/run many\n/run many\n")
	for name, want := range map[string]error{"wide0": errTooManyCalls, "long0": row.ErrTooLong, "twice": plan.ErrTooManyRows} {
		_, err := p.reader().Expand(row.Call{Name: name, Text: "x"})
		if !errors.Is(err, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
