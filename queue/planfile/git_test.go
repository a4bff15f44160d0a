package planfile

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"lineup/queue/plan"
)

func (p *project) git(progress *Progress) *Git {
	p.t.Helper()
	program, err := os.Executable()
	p.must(err)
	return progress.Git(program, Policy{Commit: true})
}

func (p *project) isClean(git *Git) bool {
	return !slices.ContainsFunc(append(git.CleanTree(), git.Repository()), func(check Check) bool {
		_, passed := p.try(check.Command)
		return !passed
	})
}

func (p *project) commit(git *Git, key plan.Key) (passed bool) {
	p.t.Helper()
	stage, err := git.Stage()
	p.must(err)
	p.run(stage)
	commit, err := git.Commit(key)
	p.must(err)
	_, passed = p.try(commit)
	return passed
}

func (p *project) addHook(name, script string) {
	p.t.Helper()
	p.write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	p.must(os.Chmod(p.path(".git/hooks/"+name), 0o755))
}

func TestTheGitStepsWorkInEveryShell(t *testing.T) {
	const title = `-Don't "run" $(touch ran); \' (touch ran) !! *\`
	const name = "it's a [plan].md"
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			p := newProject(t)
			p.shell = shell
			p.write("sub/"+name, "- [ ] "+title+"\n- [ ] change nothing\n- [ ] fail\n")
			progress := p.open("sub/" + name)
			if p.isClean(p.git(progress)) {
				t.Fatal("there is no repository yet")
			}
			p.initGit()
			git := p.git(progress)
			if !p.isClean(git) {
				t.Fatal("an untracked plan made the tree dirty")
			}
			p.write("sub/new", "")
			if p.isClean(git) {
				t.Fatal("a new file left the tree clean")
			}

			entries := progress.Unfinished()
			for _, entry := range entries[:2] {
				if !p.commit(git, entry.Key) {
					t.Fatalf("%s was not committed", entry.Title)
				}
			}
			p.run(git.MarkStart())
			p.write("broken", "")
			setAside := git.SetAside(entries[2])
			p.run(setAside)
			p.equal(p.run("git log --format=%s --name-only"), title+"\n\nsub/new")
			p.equal(p.run("ls"), "sub")
		})
	}
}

func TestARejectedCommitLeavesTheBoxOpen(t *testing.T) {
	p := newProject(t)
	p.initGit()
	p.write("plan.md", "- [ ] a\n")
	p.run("git add . && git commit -m start")
	p.addHook("pre-commit", "exit 1")
	progress := p.open("plan.md")
	key := progress.Unfinished()[0].Key
	p.write("plan.md", "- [x] a\n")
	if p.commit(p.git(progress), key) {
		t.Fatal("the hook did not run")
	}
	p.must(progress.Fail(key))
	p.equal(p.run("git status --porcelain"), "")
}

func TestSettingAsideLeavesTheTreeAsItWasAndCanBeUndone(t *testing.T) {
	const state = "git symbolic-ref -q HEAD; git log --format=%H; git status --porcelain -uall --ignored; git diff --cached; tail -n 9 .env .gitignore ??"
	const start = "echo 1 | tee aa bb cc dd; echo .env > .gitignore; echo secret > .env; git add .; git commit -m start; "
	const earlier = "echo 2 >> aa; echo 2 >> bb; git add bb; echo 2 > ee; "
	const work = "echo 3 | tee -a aa ee ff; rm cc; chmod +x dd; "
	for name, c := range map[string]struct{ before, task string }{
		"clean":               {start, work},
		"earlier changes":     {start + earlier, work},
		"its own commits":     {start + earlier, work + "git add -A; git commit -m own; echo 4 >> ff"},
		"its own branch":      {start, "git commit --allow-empty -m own; git switch -c other; " + work + "git commit -am more"},
		"detached":            {start + "git switch --detach", work + "git commit -am own"},
		"no commit yet":       {"echo 1 | tee aa cc dd .env .gitignore", work + "git add -A; git commit -m own"},
		"changed .gitignore":  {start, work + "echo build > .gitignore; mkdir build; echo 3 > build/out"},
		"an unfinished merge": {start, "git switch -c other; echo x > bb; git commit -am own; git switch main; echo y > bb; git commit -am y; git merge other; " + work},
	} {
		if testing.Short() && name != "its own commits" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.initGit()
			p.run(c.before)
			p.write("plan.md", "- [ ] a\n- [ ] b\n")
			progress := p.open("plan.md")
			git := p.git(progress)
			passNext(p, progress)
			entry := progress.Unfinished()[0]
			want, _ := p.try(state)

			p.run(git.MarkStart())
			p.run(c.task)
			p.write("plan.md", "- [x] a\n- [x] b\n- [ ] the user's new task\n")
			changed := p.run("cat aa ee ff")
			p.must(progress.Fail(entry.Key))
			advice := p.run(git.SetAside(entry))

			got, _ := p.try(state)
			p.equal(got, want)
			p.equal(p.read("plan.md"), "- [x] a\n- [ ] b\n- [ ] the user's new task\n")
			if strings.Contains(c.task, "-m own") && !strings.Contains(p.run("git log --format=%s --branches='lineup/*'"), "own") {
				t.Error("the task's own commit is lost")
			}
			_, restore, _ := strings.Cut(advice, "back: ")
			restore, _, _ = strings.Cut(restore, "\n")
			p.run("git add -A; git commit --allow-empty -m later; " + restore)
			p.equal(p.run("test ! -e cc && test -x dd && cat aa ee ff"), changed)
		})
	}
}

func TestWhatABranchCannotHoldIsNeverLostOrLeftForTheNextTask(t *testing.T) {
	const start = "echo .env > .gitignore; echo 1 > aa; echo secret > .env; touch -t 202001010000 aa .env; " +
		"git add .; git commit -m start; git init earlier"
	const isClean = `test "$(git status --porcelain)" = '?? earlier/' && `
	for name, c := range map[string]struct {
		task, says, check string
		refused           bool
	}{
		"nothing":             {task: "true", check: isClean + `test -z "$(git branch --list 'lineup/*')"`},
		"an old file renamed": {task: "mv aa bb", says: "cherry-pick", check: isClean + "test -e aa"},
		"an ignored one":      {task: "mv .env app.env", says: "app.env is older", check: "test -e app.env", refused: true},
		"one ignored again":   {task: "mv .env key; echo key >> .gitignore", says: "key is older", check: "test -e key", refused: true},
		"a clone":             {task: "git clone . lib", says: "made in lib", check: isClean + "test -e .git/lineup/*/lib/aa"},
		"a new repository":    {task: "git init x/y; echo 2 > x/y/z", says: "made in x/y", check: isClean + "test -e .git/lineup/*/x/y/z"},
		"newly ignored files": {task: "echo key >> .gitignore; echo 2 > key", says: "-ignored.", check: isClean + "test ! -e key"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.initGit()
			p.write("plan.md", "- [ ] a\n")
			p.run(start)
			progress := p.open("plan.md")
			git := p.git(progress)
			p.run(git.MarkStart())
			p.run(c.task)
			said, passed := p.try(git.SetAside(progress.Unfinished()[0]))
			if passed == c.refused || !strings.Contains(said, c.says) {
				t.Errorf("it passed: %t, and said %q", passed, said)
			}
			p.run(c.check)
		})
	}
}

var seeds = flag.Int("seeds", 6, "how many plans to kill at random points")

// A night is the runs of one plan, with an agent that misbehaves and a lineup that dies.
type night struct {
	*project
	random *rand.Rand
	// luck is how many more steps may go wrong.
	luck int
	// passedGate holds the tasks that have been offered for a commit.
	passedGate map[string]bool
}

var nightTasks = []string{"one", "two", "three"}

func TestKilledAtAnyPointNoTaskIsTickedUnpassedOrCommittedTwice(t *testing.T) {
	for seed := range *seeds {
		if testing.Short() && seed > 0 {
			break
		}
		tracking := []string{"tracked", "untracked", "ignored"}[seed%3]
		t.Run(fmt.Sprint(tracking, seed), func(t *testing.T) {
			n := &night{project: newProject(t), random: rand.New(rand.NewPCG(uint64(seed), 0)), luck: 10, passedGate: map[string]bool{}}
			n.initGit()
			n.write("plan.md", "- [ ] "+strings.Join(nightTasks, "\n- [ ] ")+"\n")
			n.run(map[string]string{
				"tracked":   "git add plan.md",
				"untracked": "true",
				"ignored":   "echo plan.md > .gitignore; git add .gitignore",
			}[tracking] + "; git commit --allow-empty -m start")
			n.addHook("pre-commit", "test ! -e rejected")

			for runs := 0; strings.Contains(n.read("plan.md"), "[ ]") || !n.endedCleanly(); runs++ {
				if runs > 20 {
					t.Fatal("the plan never ends")
				}
				n.runPlan()
			}
			for _, task := range nightTasks {
				n.equal(n.run("cat "+task), "good")
				n.equal(n.run("git log --format=%s -- "+task), task)
				if tracking == "tracked" {
					n.equal(n.run(`git log --format=%s -G'\[x\] `+task+`' -- plan.md`), task)
				}
			}
			n.equal(n.run("git rev-list --count HEAD"), "4")
			if isCommitted := n.run("git ls-files plan.md") != ""; isCommitted != (tracking == "tracked") {
				t.Errorf("the plan was %s, and is not now", tracking)
			}
		})
	}
}

func (n *night) endedCleanly() bool {
	rec, err := openRecord(n.home, n.path("plan.md"))
	n.must(err)
	defer rec.unlock()
	return rec.Running == nil
}

func (n *night) goesWrong(oneIn int) bool {
	if n.luck == 0 || n.random.IntN(oneIn) > 0 {
		return false
	}
	n.luck--
	return true
}

// runPlan takes the steps that lineup run takes, and may die after any of them.
func (n *night) runPlan() {
	progress := n.open("plan.md")
	git := n.git(progress)
	dies := func() bool {
		if !n.goesWrong(7) {
			return false
		}
		if n.random.IntN(2) == 0 {
			n.kill(progress)
		} else {
			n.cutPower(progress)
		}
		return true
	}
	if dies() {
		return
	}
	if recovery, needed := git.Recovery(); needed {
		if _, committed := n.try(recovery); committed {
			n.must(git.Recovered())
		}
	}
	n.checkTicks()
	if !n.isClean(git) {
		_, putAway, _ := strings.Cut(git.CleanTree()[1].Refusal, "away with ")
		n.run(putAway) // as the user is told to
	}
	for _, entry := range progress.Unfinished() {
		for _, step := range n.taskSteps(progress, git, entry) {
			step()
			if dies() {
				return
			}
		}
		n.checkTicks()
	}
	n.must(progress.Close())
}

// checkTicks checks that a task is ticked exactly if it has passed and is committed once.
func (n *night) checkTicks() {
	commits := strings.Fields(n.run("git log --format=%s"))
	for _, task := range nightTasks {
		ticked := strings.Contains(n.read("plan.md"), "[x] "+task)
		if ticked != slices.Contains(commits, task) || (ticked && !n.passedGate[task]) {
			n.t.Fatalf("the commits are %v, but the plan is\n%s", commits, n.read("plan.md"))
		}
	}
}

// taskSteps returns the steps of a task that passes, fails its gate, or is rejected by a hook.
func (n *night) taskSteps(progress *Progress, git *Git, entry plan.Entry) []func() {
	result := "good"
	failsGate := n.goesWrong(5)
	if failsGate {
		result = "bad"
	}
	isRejected := n.goesWrong(5)
	steps := []func(){
		func() { n.run(git.MarkStart()) },
		func() {
			n.write(entry.Title, result)
			if isRejected {
				n.write("rejected", "")
			}
			other := nightTasks[n.random.IntN(len(nightTasks))]
			n.replace("plan.md", "[ ] "+other, "[x] "+other)
		},
	}
	if !failsGate {
		steps = append(steps, n.commitSteps(git, entry, isRejected)...)
	}
	if !failsGate && !isRejected {
		return append(steps, func() { n.must(progress.Pass(entry.Key)) })
	}
	setAside := git.SetAside(entry)
	return append(steps,
		func() { n.must(progress.Fail(entry.Key)) },
		func() { n.run(setAside) },
	)
}

func (n *night) commitSteps(git *Git, entry plan.Entry, isRejected bool) []func() {
	var command string
	var err error
	return []func(){
		func() {
			n.passedGate[entry.Title] = true
			command, err = git.Stage()
			n.must(err)
		},
		func() { n.run(command) },
		func() {
			command, err = git.Commit(entry.Key)
			n.must(err)
		},
		func() {
			output, passed := n.try(command)
			if passed == isRejected {
				n.t.Fatalf("%s\n%s", command, output)
			}
		},
	}
}
