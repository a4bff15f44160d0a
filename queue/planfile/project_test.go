package planfile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"lineup/internal/testing/testenv"
	"lineup/queue/plan"
	"lineup/queue/row"
)

// TestMain lets the test binary stand in for lineup's hidden subcommand.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Subcommand {
		err := RunSubcommand(".", os.Args[2:], os.Stdout)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	witnessDelay = "0"
	if len(os.Args) == 4 && os.Args[1] == dieInRun {
		openTickAndDie(os.Args[2], os.Args[3])
	}
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value) // the names are valid
	}
	os.Exit(m.Run())
}

const dieInRun = "die-in-run"

// openTickAndDie is a run that is killed after its agent has ticked the first box.
func openTickAndDie(path, stateDir string) {
	progress, err := Open(path, stateDir, Reader{})
	if err != nil {
		panic(err)
	}
	err = editText(path, func(text string) string { return strings.Replace(text, "[ ]", "[x]", 1) })
	if err != nil {
		panic(err)
	}
	fmt.Print(progress.witness.copies)
	_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // a process may kill itself
	select {}
}

// A project is a directory with a plan, and the user's state and configuration.
type project struct {
	t     *testing.T
	dir   string
	home  string
	shell string
}

func newProject(t *testing.T) *project {
	return &project{t: t, dir: t.TempDir(), home: t.TempDir(), shell: "sh"}
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, text string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(data)
}

func (p *project) replace(name, old, with string) {
	p.t.Helper()
	p.write(name, strings.Replace(p.read(name), old, with, 1))
}

func (p *project) equal(got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func (p *project) reader() Reader {
	return Reader{Syntax: row.Default(), Dir: p.dir, ConfigDir: p.home, AgentDir: p.dir}
}

func (p *project) open(name string) *Progress {
	p.t.Helper()
	progress, err := Open(p.path(name), p.home, p.reader())
	p.must(err)
	p.t.Cleanup(progress.witness.stop)
	return progress
}

// kill does to a run what the system does when lineup dies, and waits for the witness.
func (p *project) kill(progress *Progress) {
	p.t.Helper()
	progress.record.unlock()
	if progress.witness.process == nil {
		return
	}
	p.must(progress.witness.lifeline.Close())
	p.awaitCopies(progress.witness.copies)
}

func (p *project) awaitCopies(dir string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !isFolder(dir); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatal("the witness made no copy")
		}
	}
}

// cutPower ends a run and its witness.
func (p *project) cutPower(progress *Progress) { progress.release() }

// try runs a command in the user's shell.
func (p *project) try(command string) (output string, passed bool) {
	run := exec.Command(testenv.Program(p.t, p.shell), "-c", command)
	run.Dir = p.dir
	run.Env = append(run.Environ(), "HOME="+p.home)
	out, err := run.CombinedOutput()
	return strings.TrimSpace(string(out)), err == nil
}

func (p *project) run(command string) string {
	p.t.Helper()
	output, passed := p.try(command)
	if !passed {
		p.t.Fatalf("%s\n%s", command, output)
	}
	return output
}

func (p *project) initGit() {
	p.t.Helper()
	testenv.Program(p.t, "git")
	p.run("git init -q -b main && git config user.name Ann && git config user.email ann@example.com")
}

func titles(entries []plan.Entry) string {
	var all []string
	for _, entry := range entries {
		all = append(all, entry.Title)
	}
	return strings.Join(all, ", ")
}

func lines(rows []row.Row) string {
	var all []string
	for _, r := range rows {
		all = append(all, r.Line())
	}
	return strings.Join(all, ", ")
}
