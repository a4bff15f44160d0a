package e2e

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"lineup/queue/reason"
)

// These are tests of `lineup run`. Unless they open a terminal, it runs as under cron.

// repository makes the project a git repository with one commit, which holds a plan.
func (w *world) repository(plan string) *world {
	w.t.Helper()
	w.write("plan.md", plan)
	return w.withRepository()
}

// unattended runs lineup with no terminal, and returns its exit status and all that it printed.
func (w *world) unattended(args ...string) (status int, output string) {
	w.t.Helper()
	cmd := w.underCron(args...)
	watchdog := time.AfterFunc(5*patience, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
	defer watchdog.Stop()
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

func (w *world) underCron(args ...string) *exec.Cmd {
	cmd := w.cli(args...)
	cmd.Env = append(append([]string{}, w.env...), "TERM=", "SHELL=/bin/sh")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// runs checks how a run ends, and returns what it printed.
func (w *world) runs(wantStatus int, args []string, wantOutput ...string) string {
	w.t.Helper()
	status, output := w.unattended(append([]string{"run"}, args...)...)
	if status != wantStatus || !inOrder(output, wantOutput...) {
		w.t.Fatalf("status %d, want %d and %q in:\n%s", status, wantStatus, wantOutput, output)
	}
	return output
}

func (w *world) prints(command, want string) {
	w.t.Helper()
	if got := w.shell(command); got != want {
		w.t.Fatalf("%s printed %q, want %q", command, got, want)
	}
}

func (a agent) after(args ...string) []string {
	return append(args, strings.Fields(strings.ReplaceAll(a.line(), "'", ""))...)
}

// demoAfter ends a command line with the demo agent, which can change no file.
func (w *world) demoAfter(args ...string) []string {
	w.demoAs("claude")
	return append(args, "claude")
}

func TestARunCommitsWhatPassesAndSetsAsideWhatFails(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		w.script("await", `echo work >"$1"`) // the one tool that every agent is allowed
		w.repository("- [ ] Add one [tool await one]\n- [ ] Add two [tool await two]\n- [ ] Add three [tool await three]\n")
		args := a.after("--fresh", "--commit", "--on-fail", "skip", "--gate", "test ! -e two || test -e ../mended", "plan.md")

		output := w.runs(1, args, "1  passed", "2  skipped", "failed with status 1", "git cherry-pick", "3  passed", "2 of 3 tasks passed")
		w.prints("git log --format=%s | cut -c-9; git status --short; ls; grep -o '^- ...' plan.md",
			"Add three\nAdd one [\nfirst\none\nplan.md\nsub\nthree\n- [x]\n- [ ]\n- [x]\n")
		recovery := regexp.MustCompile(`git cherry-pick.*`).FindString(output)
		w.prints(recovery+" && cat two && git reset -q --hard", "work\n")

		w.write("../mended", "")
		w.write("../journal", "")
		w.runs(0, args, "passed", "Add two", "1 of 1 task passed")
		w.expect(turn("Add two [tool await two]"))
		w.prints("git rev-list --count HEAD; git status --short; grep -c '^- .x' plan.md", "4\n3\n")
	})
}

func TestEveryAgentStartsAfreshForEachTask(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		w := newWorld(t, "bash")
		var leaked atomic.Bool
		w.intercept(func(_ http.ResponseWriter, body string) bool {
			if strings.Contains(body, "first task") && strings.Contains(body, "second task") {
				leaked.Store(true)
			}
			return false
		})
		a.install(w).write(w.root+"/plan.md", "- first task\n- second task\n")
		w.runs(0, a.after("--fresh", "../plan.md"), "2 of 2 tasks passed")
		w.expect(turn("first task"), turn("second task"))
		if leaked.Load() {
			t.Error("the second task was sent with the first")
		}
	})
}

func TestAHungTurnAndAHungGateEndAtTheTimeout(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		w.script("hang", "trap '' INT; exec sleep 600")
		w.repository("- [ ] one [mute]\n- [ ] two\n  - /gate hang\n- [ ] three\n")
		w.runs(1, a.after("--timeout", "8s", "--on-fail", "skip", "plan.md"),
			"The turn timed out", "The gate `hang` timed out", "1 of 3 tasks passed, 2 skipped")
		w.prints("grep -o '^- ...' plan.md", "- [ ]\n- [ ]\n- [x]\n")
	})
}

func TestATaskWhoseBackgroundJobOutlastsTheTimeoutFails(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash")).repository("- [ ] one [bg await]\n")
		w.script("await", "exec sleep 60")
		w.runs(1, a.after("--timeout", "10s", "plan.md"), "The turn timed out", "0 of 1")
		w.prints("grep -o '^- ...' plan.md", "- [ ]\n")
	})
}

func TestNoTaskFollowsOneWhoseSubagentOutlastsTheTimeout(t *testing.T) {
	t.Parallel()
	a := codex()
	w := a.install(newWorld(t, "bash")).repository("- [ ] one [subagent]\n- [ ] two\n")
	w.runs(1, a.after("--timeout", "8s", "--on-fail", "skip", "plan.md"), "1 failed, 1 not run", "did not stop at the timeout")
}

func TestALimitIsWaitedOutAndThePromptAnsweredOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	var refused atomic.Bool
	w.intercept(func(response http.ResponseWriter, body string) bool {
		if !strings.Contains(body, "first task") || refused.Swap(true) {
			return false
		}
		response.WriteHeader(http.StatusTooManyRequests)
		_, _ = fmt.Fprintf(response, `{"error":{"type":"usage_limit_reached","resets_at":%d}}`, time.Now().Add(-time.Minute).Unix())
		return true
	})
	a := codex()
	a.install(w).write("plan.md", "- [ ] first task\n- [ ] second task\n")
	w.runs(0, a.after("plan.md"), "usage limit: trying again at", "2 of 2 tasks passed")
	w.expect(turn("first task"), turn("second task"))
}

func TestAQuestionEndsARunThatHasNoTerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.write("plan.md", "- [ ] one [slow 0] [ask]\n- [ ] two\n")
	w.runs(1, w.demoAfter("plan.md"), "    | ", "0 of 2 tasks passed", "needs your answer, and there is no terminal")
	w.prints("grep -c '^- \\[ \\]' plan.md; lineup restore --list", "2\n")
}

func TestAnAgentThatExitsEarlyIsQuoted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("claude", "echo no such option >&2; exit 7")
	w.write("plan.md", "- [ ] one\n")
	w.runs(7, []string{"plan.md", "claude"}, "claude has exited", "    | no such option", "1 not run")
}

func TestBadInputIsRefusedBeforeAnythingRuns(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("claude", "note the agent started")
	w.write("plan.md", "- [ ] one\n")
	w.runs(2, []string{"--commit", "plan.md", "claude"}, "git repository")
	w.repository("- [ ] one\n")
	for file, cause := range map[string][2]string{
		"stories.json": {`{"tasks": []}`, "JSON"},
		"binary":       {"\x00\x01\x02", "text"},
		"empty.md":     {"# Nothing\n", "task"},
	} {
		w.write(w.root+"/"+file, cause[0])
		w.runs(2, []string{"../" + file, "claude"}, cause[1])
	}
	w.runs(2, []string{"--fix", "2", "plan.md", "claude"}, "needs --gate")
	w.runs(2, []string{"--comit", "plan.md", "claude"}, "did you mean --commit?")
	w.runs(2, []string{"plan.md", "--comit", "claude"}, "did you mean --commit?")
	w.write("mine.txt", "not committed")
	w.runs(2, []string{"--commit", "plan.md", "claude"}, "clean tree")
	w.expect()
}

func TestAFailedTaskStopsTheRunAndItsTickDoesNotCount(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("cheat", `sed 's/\[ \]/[x]/' plan.md >new; echo '- !note smuggled' >>new; mv new plan.md`)
	w.write("plan.md", "- [ ] one [slow 0]\n  - !cheat\n- [ ] two [slow 0]\n")
	w.runs(1, w.demoAfter("--gate", "echo no good; false", "--fix", "1", "plan.md"),
		"checking", "| no good", "fixing", "checking", "failed", "The gate `echo no good; false` failed with status 1", "not run", "open again")
	w.prints("grep -c '\\[ \\]' plan.md", "2\n")
	w.expect()
}

func TestTheAdviceAfterAFailedGateLetsTheNextRunStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- [ ] one [slow 0]\n  - !touch new\n")
	args := w.demoAfter("--commit", "--gate", "test -e ../mended", "plan.md")
	output := w.runs(1, args, "0 of 1 task passed, 1 failed", "stopped: the gate failed")
	_, advice, _ := strings.Cut(output, "put them away with `")
	advice, _, _ = strings.Cut(advice, "`")
	w.shell(advice + " && touch ../mended")
	w.runs(0, args, "1 of 1 task passed")
}

func TestARunThatIsKilledNeverTicksOrCommitsWrongly(t *testing.T) {
	t.Parallel()
	const tasks = 12
	w := newWorld(t, "bash")
	var plan strings.Builder
	for i := range tasks {
		fmt.Fprintf(&plan, "- [ ] task%d [slow 0]\n  - !echo more >>file%[1]d\n  - /gate note passed%[1]d\n", i)
	}
	w.repository(plan.String())
	args := w.demoAfter("run", "--commit", "plan.md")
	random := rand.New(rand.NewPCG(3, 4))
	kills := 0
	for strings.Contains(w.shell("git show HEAD:plan.md"), "[ ]") && kills < 3*tasks {
		passes := len(w.journal())
		cmd := w.underCron(args...)
		must(t, cmd.Start())
		w.until("another gate to pass", func() bool { return len(w.journal()) > passes })
		kill := time.AfterFunc(time.Duration(random.IntN(120))*time.Millisecond, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		kill.Stop()
		kills++
		for i := range tasks {
			ticked := strings.Contains(w.read("plan.md"), fmt.Sprintf("[x] task%d ", i))
			if ticked && !strings.Contains(w.read("../journal"), fmt.Sprintf("passed%d\n", i)) {
				t.Fatalf("task %d is ticked, and has not passed", i)
			}
		}
		w.discardUncommitted()
	}
	if kills < 2 {
		t.Errorf("the plan was finished after %d kills", kills)
	}
	w.runs(0, args[1:])
	w.prints("git log --format=%s | sort | uniq -d; git rev-list --count HEAD; cat file* | wc -l", fmt.Sprintf("%d\n%d\n", tasks+1, tasks))
}

// discardUncommitted does what the refusal of a dirty tree advises, once a killed run's last
// commands have ended.
func (w *world) discardUncommitted() {
	w.t.Helper()
	w.until("the killed run's shell to end", func() bool {
		return w.shell(`for p in /proc/[0-9]*; do [ "$(readlink $p/cwd)" = "$PWD" ] && grep -aqE '^(git|\S*bash)' $p/cmdline && echo $p; done`) == ""
	})
	w.shell("rm -f .git/*.lock .git/refs/heads/*.lock; git stash -qu -- . ':(exclude)plan.md'")
}

func TestThePanelShowsATaskAsOneLineThatMovesWithItsSteps(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- one [slow 0]\n  - !touch a\n- two [slow 0]\n  - !touch b\n- three [slow 0]\n  - !touch c\n- four [slow 0]\n  - !touch d\n")
	w.open().launch("lineup demo")
	w.lineup("load", "--commit", "--gate", "await ../go", "plan.md")
	w.see("3 queued", "task 1 of 4, checking", "3 ", "task 2 of 4  two", "task 3 of 4  three", "task 4 of 4  four")
	w.lineup("rm", "3")
	w.lineup("mv", "5", "1")
	w.write("../go", "")
	w.lineup("wait")
	w.prints("git log --reverse --format=%s --name-only HEAD~3.. | grep .", "one [slow 0]\na\nfour [slow 0]\nd\nthree [slow 0]\nc\n")
}

func TestANamedSequenceRunsInItsPlace(t *testing.T) {
	w := demo(t)
	w.write(".lineup/ship.md", "- !note shipping {{args}}\n- !note shipped\n")
	w.write(".lineup/loop.md", "- /run loop\n")
	w.enter("/run ship v1; note $(injected)", "!note after")
	w.expect("shipping v1; note $(injected)", "shipped", "after")
	w.idle()
	w.fails(2, "itself", "add", "/run loop")
	w.enter("/run missing", "!note never")
	w.waitsFor(reason.NoSequence)
	w.queued("/run missing", "!note never")
}

// intercept puts a handler in front of the model. It reports whether it has answered.
func (w *world) intercept(handle func(response http.ResponseWriter, body string) bool) {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // the model refuses one that is cut
		request.Body = io.NopCloser(bytes.NewReader(body))
		if answered := handle(response, string(body)); !answered {
			w.model.ServeHTTP(response, request)
		}
	}))
	w.t.Cleanup(func() {
		server.CloseClientConnections()
		_ = server.Listener.Close()
	})
	w.url = server.URL
}
