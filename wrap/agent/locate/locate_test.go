package locate_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"lineup/internal/lib/program"
	"lineup/internal/testing/testenv"
	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/profile"
)

// none is what ask returns if there is no answer.
const none = "(none)"

// A machine is a scratch home, in which copies of sh stand for the agents.
type machine struct {
	t    *testing.T
	home string
	env  []string
}

// eachSystem runs a test with /proc and, as on macOS, with ps and lsof.
func eachSystem(t *testing.T, test func(*machine)) {
	t.Helper()
	if runtime.GOOS == "linux" {
		t.Run("proc", func(t *testing.T) { test(newMachine(t)) })
	}
	t.Run("lsof", func(t *testing.T) {
		testenv.Program(t, "lsof")
		m := newMachine(t)
		m.env = append(m.env, "LINEUP_TEST_PROC="+m.home+"/no-proc")
		test(m)
	})
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	m := &machine{t: t}
	home, err := filepath.EvalSymlinks(t.TempDir())
	m.must(err)
	m.home = home
	m.env = []string{"HOME=" + home, "PATH=" + home + "/bin:" + os.Getenv("PATH")}
	for _, dir := range []string{"bin", "tree", "tool", "my tree é", "my"} {
		m.must(os.Mkdir(filepath.Join(home, dir), 0o700))
	}
	for _, name := range []string{"claude", ".claude-wrapped", "cline", "codex", "copilot", "kimi", "node", "opencode", "pi", "vim"} {
		m.must(os.Symlink("/bin/sh", filepath.Join(home, "bin", name)))
	}
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) write(name, text string) {
	m.t.Helper()
	path := filepath.Join(m.home, name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(strings.ReplaceAll(text, "~", m.home)), 0o600))
}

// openTerminal runs a script on a terminal of its own, and returns the leader's ID.
func (m *machine) openTerminal(script string) (int, *os.File) {
	m.t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = m.home
	cmd.Env = m.env
	terminal, err := pty.Start(cmd)
	m.must(err)
	m.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = terminal.Close()
		_ = cmd.Wait()
	})
	return cmd.Process.Pid, terminal
}

// start is openTerminal, once the script has printed a line.
func (m *machine) start(script string) int {
	m.t.Helper()
	pid, terminal := m.openTerminal(script)
	_, err := bufio.NewReader(terminal).ReadString('\n')
	m.must(err)
	return pid
}

// startAgent runs an agent that stays in the home directory.
func (m *machine) startAgent(name string) locate.Query {
	m.t.Helper()
	return locate.Query{Rules: rulesOf(name), PID: m.start("exec " + name + " -c 'echo; read -r _'")}
}

// expect checks the answer, in which ~ stands for the home directory.
func (m *machine) expect(q locate.Query, want string) {
	m.t.Helper()
	args, env := locate.Program(q).Resolve("", m.env)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = env
	out, err := cmd.CombinedOutput()
	got := strings.Replace(strings.TrimSuffix(string(out), "\n"), m.home, "~", 1)
	if err != nil {
		got += none
	}
	if got != want {
		m.t.Errorf("args %q, footer %q %q: got %q, want %q", q.Args, q.Above, q.Below, got, want)
	}
}

func TestTheAgentIsFoundAmongTheTerminalsProcesses(t *testing.T) {
	const wait = "echo; read -r _"
	for _, c := range []struct{ name, agent, script, want string }{
		{"itself", "claude", `exec claude -c 'cd tree; ` + wait + `'`, "~/tree"},
		{"wrapped by Nix", "claude", `.claude-wrapped -c 'cd tree; ` + wait + `'; :`, "~/tree"},
		{"behind launchers", "gemini", `node -c "node -c 'cd tree; ` + wait + `'; :"; :`, "~/tree"},
		{"an unusual name", "claude", `claude -c 'cd my\ tree*; ` + wait + `'; :`, "~/my tree é"},
		{"not its tool", "claude", `claude -c 'cd tree; sleep 99 | node -c "cd ../tool; ` + wait + `"'`, "~/tree"},
		{"not its editor", "claude", `claude -c 'cd tree; vim -c "cd ../tool; ` + wait + `"; :'`, "~/tree"},
		{"an unknown program", "", `cd tree; awk 'BEGIN { system("cd ../tool; ` + wait + `") }'; :`, "~/tree"},
		{"an unknown program behind a wrapper", "", `sh -c 'cd tree; ` + wait + `'; :`, "~/tree"},
		{"out of sight", "claude", wait, none},
		{"a deleted directory", "claude", `claude -c 'cd tree; rmdir ../tree; ` + wait + `'`, none},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachSystem(t, func(m *machine) {
				m.expect(locate.Query{Rules: rulesOf(c.agent), PID: m.start(c.script)}, c.want)
			})
		})
	}
}

func TestTheFooterNamesTheDirectory(t *testing.T) {
	for _, c := range []struct{ agent, footer, want string }{
		{"codex", "──\n  mock default · ~/tree · /tool\n  ← for agents · ? for shortcuts", "~/tree"},
		{"codex", "──\n  mock default · ~/\n  tree\n  ← for agents · ? for shortcuts", "~/tree"},
		{"codex", "──\n  mock default · ~/my\n  tree é\n  ? for shortcuts", "~/my tree é"},
		{"codex", "──\n  mock default · ~/\n  deleted\n  ? for shortcuts", none},
		{"codex", "──\n  mock default · /\n  deleted\n  ? for shortcuts", none},
		{"codex", "──\n  mock default · ~/tree/and…\n  ? for shortcuts", none},
		{"pi", "──\n~/tree (main) • a name\n0.0%/128k", "~/tree"},
		{"pi", "──\n~/tree (a-long-bra...\n0.0%/128k", "~/tree"},
		{"pi", "──\n~/tr...\n0.0%/128k", none},
		{"pi", "──\na footer of the user's own", none},
		{"opencode", "  ╹▀▀\n   ~/my tree é         15 (0%)  ctrl+p commands", "~/my tree é"},
		{"opencode", "  ╹▀▀\n\n  ~/tree:feature/x       1.19.5", "~/tree"},
		{"opencode", "  ╹▀▀\n  ~/        1.19.5\n  tree:main\n", "~/tree"},
		{"opencode", "  ╹▀▀\n   ⬝⬝■■  esc interrupt", none},
	} {
		m := newMachine(t)
		q := m.startAgent(c.agent)
		q.Below = strings.Split(c.footer, "\n")
		m.expect(q, c.want)
	}
}

func TestAnUndisturbedAgentIsWhereItStarted(t *testing.T) {
	for _, c := range []struct{ agent, args, footer, want string }{
		{"pi", "", "──\n~...", "~"},
		{"pi", "", "──\n~/tr...", none},
		{"pi", "--resume", "──\n~...", none},
		{"opencode", "", "  ╹▀▀\n   ⬝⬝■■  esc interrupt", "~"},
		{"opencode", "", "  ╹▀▀\n  ~/a-long-      1.19.5\n  masterr-one:et-", "~"},
		{"opencode", "-s ses_1", "  ╹▀▀\n   ⬝⬝■■  esc interrupt", none},
		{"opencode", "", "  ╹▀▀\n  ~…/…      1.19.5", "~"},
		{"codex", "-C tree", "  mock", "~/tree"},
		{"codex", "--worktree", "  mock", none},
	} {
		m := newMachine(t)
		m.write(".codex/sessions/1/rollout-other.jsonl", `{"type":"session_meta","payload":{"cwd":"~/my"}}`+"\n")
		q := m.startAgent(c.agent)
		q.Args = strings.Fields(c.args)
		q.Below = strings.Split(c.footer, "\n")
		q.Undisturbed = true
		m.expect(q, c.want)
	}
}

// The process of such an agent stays in the home directory, which is then the wrong answer.
func TestNoAgentIsTakenToBeWhereItsFlagsSayItIsNot(t *testing.T) {
	for _, name := range []string{"cline", "codex", "kimi", "opencode", "pi"} {
		m := newMachine(t)
		q := m.startAgent(name)
		q.Below = []string{"  mock"}
		q.Undisturbed = true
		for _, flag := range q.Rules.DirFlags {
			q.Args = []string{flag, "tree"}
			m.expect(q, "~/tree")
		}
		for _, arg := range q.Rules.ElsewhereArgs {
			q.Args = []string{arg}
			m.expect(q, none)
		}
	}
}

func TestClinesLogNamesItsWorktree(t *testing.T) {
	const started = `{"level":30,"pid":%d,"cwd":"~/%s","msg":"CLI run started"}` + "\n"
	m := newMachine(t)
	q := m.startAgent("cline")
	q.Args = []string{"--worktree", "-c", "my", "--data-dir", m.home + "/data"}
	earlier := fmt.Sprintf(started, q.PID, "my")
	own := fmt.Sprintf(started, q.PID, "my tree é")
	another := fmt.Sprintf(started, q.PID*10, "tool")
	m.write("data/logs/cline.log", earlier+own+another)
	m.expect(q, "~/my tree é")
}

func TestKimiWorksWhereItsOpenSessionBegan(t *testing.T) {
	m := newMachine(t)
	q := m.startAgent("kimi")
	open := func(session string, pid int, dir string) {
		m.write(fmt.Sprintf(".kimi-code/sessions/wd/%s/presence/%d-id.json", session, pid), "{}")
		m.write(".kimi-code/sessions/wd/"+session+"/state.json", `{"version":2,"cwd":"`+dir+`"}`)
	}
	open("other", q.PID*10, "~/tool")
	m.expect(q, "~")
	open("first", q.PID, "~/my tree é")
	m.expect(q, "~/my tree é")
	open("second", q.PID, "~/tree")
	m.expect(q, none)
}

func TestCodexWithoutAPathInItsFooter(t *testing.T) {
	const session = `{"type":"session_meta","payload":{"cwd":"~/%s","source":%s}}` + "\n"
	m := newMachine(t)
	q := m.startAgent("codex")
	m.expect(q, none) // its editor is not showing

	q.Below = []string{"  mock"}
	m.write(".codex/sessions/1/rollout-own.jsonl", fmt.Sprintf(session, "tree", `"cli"`))
	m.write(".codex/sessions/1/rollout-child.jsonl", fmt.Sprintf(session, "tool", `{"subagent":{"thread_spawn":{}}}`))
	for _, args := range []string{"-C tree", "-Ctree", "--cd tree", "--cd=" + m.home + "/tree"} {
		q.Args = strings.Fields(args)
		m.expect(q, "~/tree")
	}
	q.Args = []string{"-C", "tree", "--worktree"}
	m.expect(q, none)

	q.Args = []string{"-C", "tree"}
	m.write(".codex/sessions/1/rollout-moved.jsonl", fmt.Sprintf(session, "my", `"cli"`))
	m.expect(q, none)
}

func TestCopilotsFooterChoosesAmongItsOwnSessions(t *testing.T) {
	m := newMachine(t)
	q := m.startAgent("copilot")
	q.Env = append(m.env, "COPILOT_HOME="+m.home+"/state")
	session := func(name string, pid int, dir string) {
		m.write(fmt.Sprintf("state/session-state/%s/inuse.%d.hold", name, pid), "")
		m.write("state/session-state/"+name+"/workspace.yaml", "id: 1\ncwd: "+dir+"\n")
	}
	session("other", q.PID+1, "~/tool")
	session("first", q.PID, "~/tree")
	m.expect(q, none) // its editor is not showing
	q.Below = []string{"──"}
	m.expect(q, "~/tree")
	session("second", q.PID, "'~/my tree é'")
	m.expect(q, none)
	q.Above = []string{" /.../my tree é [⎇ main]", "──"}
	m.expect(q, "~/my tree é")
}

func TestClaudeAttachedToABackgroundSession(t *testing.T) {
	m := newMachine(t)
	q := m.startAgent("claude")
	background := func(dir string) {
		m.write(fmt.Sprintf(".claude/sessions/%d.json", m.startAgent("claude").PID), `{"cwd":"`+dir+`","kind":"bg"}`)
	}
	background("~/tree")
	m.expect(q, "~")
	m.write(fmt.Sprintf(".claude/sessions/%d.json", q.PID), `{"cwd":"~","kind":"interactive","parkedJobId":"1"}`)
	m.expect(q, "~/tree")
	background("~/tool")
	m.expect(q, none)
}

// boot starts a program as lineup does on another machine, and returns the ID of the
// sh that leads its terminal, and its output.
func (m *machine) boot(p program.Program) (int, *bufio.Reader) {
	m.t.Helper()
	pid, terminal := m.openTerminal(program.Boot)
	output := bufio.NewReader(terminal)
	_, err := output.ReadString('\a')
	m.must(err)
	_, err = terminal.WriteString(p.Script("nonce"))
	m.must(err)
	return pid, output
}

func TestBothCanBeStartedAsOnAnotherMachine(t *testing.T) {
	eachSystem(t, func(m *machine) {
		pid, output := m.boot(program.Program{Args: []string{"claude", "-c", "cd tree; echo; read -r _"}})
		_, err := output.ReadString('\n')
		m.must(err)
		_, output = m.boot(locate.Program(locate.Query{Rules: rulesOf("claude"), PID: pid}))
		got, err := output.ReadString('\r')
		m.must(err)
		if got != m.home+"/tree\r" {
			m.t.Errorf("got %q", got)
		}
	})
}

// rulesOf returns a built-in agent's rules, or else the zero Rules.
func rulesOf(name string) locate.Rules {
	return profile.NewCatalog().Recognise([]string{name}).Profile.Locate
}
