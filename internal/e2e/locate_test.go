package e2e

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"lineup/internal/e2e/mock"
	"lineup/internal/testing/testenv"
	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/profile"
)

// A locator runs an agent without lineup, and asks package locate where it works.
type locator struct {
	*world
	agent   agent
	started time.Time
}

// newLocator returns a world whose project is a git repository with a directory sub.
func newLocator(t *testing.T, a agent) *locator {
	t.Helper()
	testenv.Program(t, "git")
	w := a.install(newWorld(t, "bash"))
	w.write("sub/file", "text\n")
	w.write(w.home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	w.shell("git init -q && git add . && git commit -qm first")
	return &locator{world: w.open(), agent: a}
}

// start runs the agent as a child of the terminal's shell, which stands for a wrapper.
func (l *locator) start(args string) {
	l.t.Helper()
	l.started = time.Now()
	l.enter("clear; " + l.agent.line() + " " + args)
}

// submit types a line into the agent's editor, and presses Enter until it has gone.
func (l *locator) submit(line string) {
	l.t.Helper()
	tail := line[max(0, len(line)-12):]
	inEditor := func() bool {
		above, below := l.aroundCursor()
		rows := strings.Split(l.tmux("capture-pane", "-p"), "\n")
		return strings.Contains(rows[len(above)], tail) && len(below) > 0
	}
	l.paste(line + " ")
	l.until("the editor to show the line", inEditor)
	pressed := time.Now() // some agents take an Enter right after a paste for a newline
	l.until("the editor to empty", func() bool {
		if time.Since(pressed) > 500*time.Millisecond {
			l.press("Enter")
			pressed = time.Now()
		}
		return !inEditor()
	})
}

func (l *locator) prompt(line string) {
	l.t.Helper()
	l.submit(line)
	l.see(line[max(0, len(line)-12):], mock.Reply)
}

func (l *locator) aroundCursor() (above, below []string) {
	rows := strings.Split(l.tmux("capture-pane", "-p"), "\n")
	y, err := strconv.Atoi(l.show("#{cursor_y}"))
	must(l.t, err)
	return rows[:y], rows[y+1:]
}

// ask returns the answer, which is empty if there is none, and how long it took.
func (l *locator) ask(args ...string) (string, time.Duration) {
	pid, err := strconv.Atoi(l.show("#{pane_pid}"))
	must(l.t, err)
	q := locate.Query{Rules: profile.NewCatalog().Recognise([]string{l.agent.name}).Profile.Locate, PID: pid, Args: args, Env: l.env, Age: time.Since(l.started)}
	q.Above, q.Below = l.aroundCursor()
	line, env := locate.Program(q).Resolve("", l.env)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = env
	began := time.Now()
	out, err := cmd.Output()
	if err != nil {
		return "", time.Since(began)
	}
	return strings.TrimSpace(string(out)), time.Since(began)
}

// worksIn waits until the answer is the one directory that matches a pattern of sh. An
// empty pattern stands for no answer.
func (l *locator) worksIn(pattern string, args ...string) {
	l.t.Helper()
	var got string
	defer func() {
		if l.t.Failed() {
			l.t.Logf("the last answer was %q", got)
		}
	}()
	l.until(fmt.Sprintf("the agent to be found in %q", pattern), func() bool {
		want := ""
		if pattern != "" {
			want = strings.TrimSpace(l.shell("cd " + pattern + " && pwd -P || echo missing"))
		}
		got, _ = l.ask(args...)
		return got == want
	})
	fastest := time.Hour
	for range 5 {
		_, took := l.ask(args...)
		fastest = min(fastest, took)
	}
	l.t.Logf("%q in %s", pattern, fastest.Round(100*time.Microsecond))
}

func TestLocateFollowsClaudeIntoAWorktreeAndBack(t *testing.T) {
	t.Parallel()
	l := newLocator(t, claude())
	l.start("--allowedTools Bash")
	l.see("for shortcuts")
	l.worksIn(".")
	l.prompt(`[call EnterWorktree {"name":"feat"}]`)
	l.worksIn(".claude/worktrees/feat")
	l.prompt("[tool cd sub] only the tool moves")
	l.worksIn(".claude/worktrees/feat")
	l.prompt(`[call ExitWorktree {"action":"keep"}]`)
	l.worksIn(".")
}

func TestLocateFollowsCodexFromItsFlagToAnotherDirectory(t *testing.T) {
	t.Parallel()
	l := newLocator(t, codex())
	l.start("-C sub")
	l.see("mock default")
	l.worksIn("sub", "-C", "sub")
	l.submit("/cd " + l.work)
	l.worksIn(".", "-C", "sub")
}
