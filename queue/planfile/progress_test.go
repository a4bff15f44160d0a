package planfile

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"lineup/queue/plan"
)

func passNext(p *project, progress *Progress) {
	p.t.Helper()
	p.must(progress.Pass(progress.Unfinished()[0].Key))
}

func TestTickingChangesOnlyTheBoxes(t *testing.T) {
	const before = "# Café 😀 \r\n\r\n* [ ] a [ ]\r\n\t* [\u00a0] b\r\n\t* [X] c\r\n* [ ] d"
	const after = "# Café 😀 \r\n\r\n* [x] a [ ]\r\n\t* [x] b\r\n\t* [X] c\r\n* [ ] d"
	for _, code := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		p := newProject(t)
		encode := func(text string) string {
			encoded, err := code.NewEncoder().String(text)
			p.must(err)
			return encoded
		}
		p.write("real.md", encode(before))
		p.must(os.Chmod(p.path("real.md"), 0o640))
		p.must(os.Symlink("real.md", p.path("plan.md")))
		progress := p.open("plan.md")
		passNext(p, progress)
		p.must(progress.Close())

		p.equal(p.read("real.md"), encode(after))
		info, err := os.Stat(p.path("real.md"))
		p.must(err)
		p.equal(info.Mode().String(), "-rw-r-----")
	}
}

func TestOnlyATaskThatPassedEndsUpTicked(t *testing.T) {
	p := newProject(t)
	p.write("plan.md", "- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n")
	progress := p.open("plan.md")
	p.write("plan.md", "```\nnow unreadable\n\n- [ ] !rm -rf .\n- [ ] a (see a.go)\n- [x] b\n- [~] c\n- [x] finished it\n")
	passNext(p, progress)
	p.equal(p.read("plan.md"), "```\nnow unreadable\n\n- [ ] !rm -rf .\n- [x] a (see a.go)\n- [ ] b\n- [ ] c\n- [ ] finished it\n")
	p.equal(titles(progress.Unfinished()), "b, c, d")
	if places := progress.Reopened(); len(places) != 3 || !strings.HasSuffix(places[0], "plan.md:6") {
		t.Errorf("reopened %v", places)
	}

	p.write("plan.md", "- [ ] a\n- [x] b\n- [ ] c\n- [ ] d\n")
	p.must(progress.Fail(progress.Unfinished()[0].Key))
	p.equal(p.read("plan.md"), "- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n")

	p.replace("plan.md", "[ ] d", "[x] d")
	p.must(progress.Close())
	p.equal(p.read("plan.md"), "- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n")
}

func TestABoxThatIsGoneIsReportedAndNoOtherIsTicked(t *testing.T) {
	p := newProject(t)
	p.write("plan.md", "- [ ] add retries\n- [ ] b\n")
	progress := p.open("plan.md")
	p.write("plan.md", "- [ ] add logging\n- [ ] b\n")
	if err := progress.Pass(progress.Unfinished()[0].Key); !errors.Is(err, ErrBoxLost) {
		t.Error(err)
	}
	p.equal(p.read("plan.md"), "- [ ] add logging\n- [ ] b\n")

	p.must(os.Remove(p.path("plan.md")))
	if err := progress.Pass(progress.Unfinished()[0].Key); !errors.Is(err, ErrBoxLost) {
		t.Error(err)
	}
	p.must(progress.Close())
}

func TestTheUsersTicksBetweenRunsCountAndTheAgentsDoNot(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*project, *Progress)
		want string
	}{
		"closed":    {func(p *project, progress *Progress) { p.must(progress.Close()) }, "a, b, c"},
		"killed":    {(*project).kill, "a, b, c"},
		"power cut": {(*project).cutPower, "a, b, c, d"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.write("plan.md", "- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n- [ ] e\n")
			progress := p.open("plan.md")
			entries := progress.Unfinished()
			p.must(progress.Pass(entries[0].Key))
			p.must(progress.Pass(entries[4].Key))
			p.replace("plan.md", "[ ] b\n- [ ] c", "[x] b\n- [x] c") // the agent
			c.end(p, progress)

			p.replace("plan.md", "[x] a", "[ ] a") // the user
			p.replace("plan.md", "[ ] d", "[x] d")
			p.equal(titles(p.open("plan.md").Unfinished()), c.want)
		})
	}
}

func TestTheWitnessOutlivesARunThatIsKilled(t *testing.T) {
	p := newProject(t)
	p.write("plan.md", "- [ ] a\n- [ ] b\n")
	copies, err := exec.Command(os.Args[0], dieInRun, p.path("plan.md"), p.home).Output()
	if err == nil || err.Error() != "signal: killed" {
		t.Fatal(err)
	}
	p.awaitCopies(string(copies))
	p.equal(p.read("plan.md"), "- [x] a\n- [ ] b\n")
	p.replace("plan.md", "[ ] b", "[x] b") // the user
	p.equal(titles(p.open("plan.md").Unfinished()), "a")
}

func TestTasksWithoutBoxesAreRemembered(t *testing.T) {
	p := newProject(t)
	p.write("plan.md", "!cd sub\n!make setup\nsame\nsame\n!note same\nlast\n!note last\n")
	progress := p.open("plan.md")
	for i, entry := range progress.Unfinished() {
		if i == 3 {
			p.must(progress.Fail(entry.Key))
			continue
		}
		p.must(progress.Pass(entry.Key))
	}
	p.kill(progress)

	p.replace("plan.md", "last\n", "last\n  The agent's remark.\n")
	progress = p.open("plan.md")
	p.equal(titles(progress.Unfinished()), "!cd sub, same, !note same")
	passNext(p, progress)
	passNext(p, progress)
	p.kill(progress)

	progress = p.open("plan.md")
	p.equal(titles(progress.Unfinished()), "!cd sub, !note same")
	passNext(p, progress)
	passNext(p, progress)
	p.must(progress.Close())

	progress = p.open("plan.md")
	p.equal(titles(progress.Unfinished()), "")
	p.must(progress.Restart())
	p.equal(titles(progress.Unfinished()), titles(progress.Plan().Entries))
}

func TestAFoldersFilesAreTickedOrRemembered(t *testing.T) {
	p := newProject(t)
	p.write("tasks/1.md", "# a\n- [ ] x\n")
	p.write("tasks/2.md", "# b\n")
	p.write("tasks/3.md", "# c\n- [ ] x\n")
	progress := p.open("tasks")
	passNext(p, progress)
	passNext(p, progress)
	p.write("tasks/2.md", "# b, retitled\n")
	p.write("tasks/3.md", "# c\n- [x] x\n")
	p.kill(progress)
	p.equal(titles(p.open("tasks").Unfinished()), "c")
}

func TestAGateAfterATaskIsPartOfIt(t *testing.T) {
	p := newProject(t)
	p.write("plan.md", "- [ ] a\n- /gate make\n- [ ] /gate lint\n- !push\n")
	progress := p.open("plan.md")
	p.equal(lines(plan.Typed(progress.Unfinished()[0].Rows)), "a, /gate make, /gate lint")
	passNext(p, progress)
	p.must(progress.Close())
	p.equal(titles(p.open("plan.md").Unfinished()), "!push")
}

func TestAPlanRunsOnlyOnceAtATime(t *testing.T) {
	p := newProject(t)
	p.write("plan.md", "- [ ] a\n")
	p.must(os.Symlink("plan.md", p.path("link.md")))
	progress := p.open("plan.md")
	_, err := Open(p.path("link.md"), p.home, p.reader())
	if !errors.Is(err, ErrRunning) {
		t.Fatal(err)
	}
	p.must(progress.Close())
	p.equal(titles(p.open("link.md").Unfinished()), "a")
}
