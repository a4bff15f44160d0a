package shellhooks

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/internal/testing/testenv"
	"lineup/wrap/child"
	"lineup/wrap/vt"
)

// This file starts real shells on PTYs, and drives them with a Runner.

const (
	testNonce = "n0nce"
	patience  = 20 * time.Second
)

// A variant is a real shell and how it is set up.
type variant struct {
	name    string
	program string
	rc      string            // what its rc file starts with
	files   map[string]string // more files, under HOME
	login   bool
	report  bool
	bare    bool // it has no hooks
	hidden  bool // it is lineup's own, and knows no agent
}

var (
	bash      = variant{name: "bash", program: "bash"}
	oldBash   = variant{name: "bash-4.4", program: "bash-4.4"}
	typedBash = variant{name: "bash-typed-line", program: "bash", rc: "set +o emacs\n"} // driven as bash 3.2 is
	zsh       = variant{name: "zsh", program: "zsh", rc: "HISTSIZE=99\n"}
	fish3     = variant{name: "fish", program: "fish"}
	fish4     = variant{name: "fish-4", program: "fish-4"}

	bashes      = []variant{bash, oldBash, typedBash}
	posixShells = []variant{bash, oldBash, typedBash, zsh}
	fishes      = []variant{fish3, fish4}
	withEditors = []variant{bash, oldBash, zsh, fish3, fish4}
	allShells   = []variant{bash, oldBash, typedBash, zsh, fish3, fish4}
)

func each(t *testing.T, variants []variant, test func(*testing.T, variant)) {
	t.Helper()
	t.Parallel()
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) {
			skipSecondVersionIfShort(t, v)
			test(t, v)
		})
	}
}

func skipSecondVersionIfShort(t *testing.T, v variant) {
	t.Helper()
	if testing.Short() && (v.name == oldBash.name || v.name == fish4.name) {
		t.Skip("-short tests one version of each shell")
	}
}

func (v variant) isFish() bool { return strings.HasPrefix(v.program, "fish") }

// pick returns the text that is in this shell's language.
func (v variant) pick(forBash, forZsh, forFish string) string {
	switch {
	case v.isFish():
		return forFish
	case strings.HasSuffix(v.program, "zsh"):
		return forZsh
	default:
		return forBash
	}
}

// either is pick for text that bash and zsh share.
func (v variant) either(posix, forFish string) string { return v.pick(posix, posix, forFish) }

// A live is a real shell on a PTY, driven by a Runner.
type live struct {
	t       testing.TB
	home    string
	child   *child.Child
	chunks  chan []byte
	exited  bool
	clock   deadline.Clock
	scanner vt.Scanner
	runner  *Runner
	result  *Result
	output  strings.Builder // what commands have printed
	screen  strings.Builder // all text, prompts included
}

// start starts the shell in a new home, with rc at the end of its rc file.
func (v variant) start(t testing.TB, rc string, env ...string) *live {
	t.Helper()
	shell, err := For(testenv.Program(t, v.program))
	must(t, err)
	p := shell.Program(v.hooks())
	if v.bare {
		p = program.Program{Args: []string{shell.Path, "-i"}}
	}
	private := t.TempDir()
	writeFiles(t, private, p.Files)

	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	writeFiles(t, home, v.homeFiles(rc))
	env = append(env, "HOME="+home, "PATH="+home+"/bin:"+os.Getenv("PATH"), "TERM=xterm", "LANG=C.UTF-8")
	args, env := p.Resolve(private, env)

	l := &live{t: t, home: home, chunks: make(chan []byte, 1024)}
	l.clock.Set(time.Now())
	l.runner = NewRunner(testNonce, &l.clock)
	l.child, err = child.Start(args, env, home, pty.Winsize{Cols: 200, Rows: 24})
	must(t, err)
	t.Cleanup(func() {
		l.child.Signal(syscall.SIGKILL)
		l.child.Wait()
	})
	go l.pump()
	return l
}

func (v variant) hooks() Hooks {
	hooks := Hooks{Nonce: testNonce, Login: v.login, Report: v.report}
	if !v.hidden {
		hooks.Agents = []string{"agent"}
	}
	return hooks
}

func (v variant) homeFiles(rc string) map[string]string {
	files := map[string]string{
		v.pick(".bashrc", ".zshrc", ".config/fish/config.fish"): v.rc + rc,
		"bin/agent": "#!/bin/sh\necho the real agent\n",
		// Without these, fish starts a job that reads every man page.
		".local/share/fish/generated_completions/none": "",
		".cache/fish/generated_completions/none":       "",
	}
	maps.Copy(files, v.files)
	return files
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte(text), 0o700))
	}
}

// mkdir makes a directory under the shell's home, and returns its path.
func (l *live) mkdir(name string) string {
	l.t.Helper()
	dir := filepath.Join(l.home, name)
	must(l.t, os.MkdirAll(dir, 0o700))
	return dir
}

// file returns the text of a file under the shell's home, or "" if there is none.
func (l *live) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(l.home, name))
	return string(text)
}

func (l *live) pump() {
	defer close(l.chunks)
	for {
		buf := make([]byte, 4096)
		n, err := l.child.Read(buf)
		if err != nil {
			return
		}
		l.chunks <- buf[:n]
	}
}

func (l *live) read(chunk []byte) {
	l.scanner.Feed(chunk)
	for t := l.scanner.Next(); t != nil; t = l.scanner.Next() {
		number, body := t.Command()
		newline := t.Kind == vt.Control && t.Final == '\n'
		switch {
		case number == MarkCommand:
			l.runner.Mark(body)
		case t.Kind == vt.CSI && t.Function() == vt.DA1:
			l.send("\x1b[?62c") // fish 4 waits for it
		case t.Kind == vt.Text || newline:
			l.show(t.Raw)
		}
	}
}

func (l *live) show(text []byte) {
	l.screen.Write(text)
	stage := l.runner.Stage()
	if stage == Running || stage == Engaged {
		l.output.Write(text)
	}
}

func (l *live) send(keys string) { l.child.Send([]byte(keys)) }

func (l *live) advance() {
	l.clock.Set(time.Now())
	keys, result := l.runner.Advance()
	l.child.Send(keys)
	if result != nil {
		l.result = result
	}
}

// until drives the shell until a condition holds.
func (l *live) until(what string, holds func() bool) {
	l.t.Helper()
	const poll = 20 * time.Millisecond
	timeout := time.After(patience)
	for {
		l.advance()
		if holds() {
			return
		}
		if l.exited {
			l.t.Fatalf("the shell exited before %.80s, showing:\n%s", what, l.screen.String())
		}
		select {
		case chunk, open := <-l.chunks:
			l.exited = !open
			l.read(chunk)
		case <-time.After(poll):
		case <-timeout:
			l.t.Fatalf("no %.80s came; the shell is %s, and shows:\n%s", what, l.runner.Stage(), l.screen.String())
		}
	}
}

func (l *live) awaitPrompt() {
	l.t.Helper()
	l.until("a prompt", func() bool { return l.runner.Stage() == Idle })
}

func (l *live) see(text string) {
	l.t.Helper()
	l.until(text, func() bool { return strings.Contains(l.output.String(), text) })
}

// begin hands the runner a command.
func (l *live) begin(c Command) {
	l.output.Reset()
	l.result = nil
	l.runner.Run(c)
}

// end waits for the command's result, and returns it with what the command printed.
func (l *live) end() (Result, string) {
	l.t.Helper()
	l.until("a result", func() bool { return l.result != nil })
	return *l.result, l.output.String()
}

func (l *live) do(c Command) (Result, string) {
	l.t.Helper()
	l.begin(c)
	return l.end()
}

func (l *live) run(text string) (Result, string) {
	l.t.Helper()
	return l.do(Command{Text: text})
}

// runTyping runs a command, and types keys once it has printed "go-now".
func (l *live) runTyping(text, keys string) (Result, string) {
	l.t.Helper()
	l.begin(Command{Text: text})
	l.see("go-now")
	l.send(keys)
	return l.end()
}

// expectOf checks a command's status, and that its output holds some text.
func (l *live) expectOf(c Command, status int, output string) Result {
	l.t.Helper()
	result, got := l.do(c)
	if result.Outcome != Exited || result.Status != status || !strings.Contains(got, output) {
		l.t.Fatalf("%.120q: %+v with output %q; want status %d and %q", c.Text, result, got, status, output)
	}
	return result
}

func (l *live) expect(text string, status int, output string) Result {
	l.t.Helper()
	return l.expectOf(Command{Text: text}, status, output)
}

// enter types a line as the user, at the prompt.
func (l *live) enter(line string) {
	l.t.Helper()
	l.awaitPrompt()
	l.output.Reset()
	l.send(line + "\r")
	l.runner.Typed(true)
}

func (l *live) call() *Call {
	l.t.Helper()
	var call *Call
	l.until("a call", func() bool {
		call = l.runner.Call()
		return call != nil
	})
	return call
}

// history returns the history as the shell would save it.
func (l *live) history(v variant) string {
	l.t.Helper()
	l.expect(v.pick("history -w ~/saved", "SAVEHIST=99; fc -W ~/saved", "history >~/saved"), 0, "")
	return l.file("saved")
}
