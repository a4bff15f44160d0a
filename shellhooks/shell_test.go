package shellhooks

import (
	"crypto/sha256"
	"errors"
	"fmt"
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

// A variant is a real shell, with what its rc file starts with.
type variant struct {
	name, program, rc string
	bare              bool // it has no hooks
	login             bool
	files             map[string]string // more of them, under HOME
}

func eachShell(t *testing.T, test func(*testing.T, variant)) {
	t.Helper()
	t.Parallel()
	for _, v := range []variant{
		{name: "bash", program: "bash"},
		{name: "bash-4.4", program: "bash-4.4"},
		{name: "bash-typed-line", program: "bash", rc: "set +o emacs\n"}, // the way that bash 3.2 is driven
		{name: "zsh", program: "zsh", rc: "HISTSIZE=99\n"},
	} {
		t.Run(v.name, func(t *testing.T) { test(t, v) })
	}
}

// A live is a real shell on a PTY, driven by a Runner.
type live struct {
	t       testing.TB
	child   *child.Child
	chunks  chan []byte
	clock   deadline.Clock
	scanner vt.Scanner
	runner  *Runner
	output  strings.Builder
	home    string
}

const testNonce = "n0nce"

func (v variant) start(t testing.TB, rc string, env ...string) *live {
	t.Helper()
	shell, err := For(testenv.Program(t, v.program))
	if err != nil {
		t.Fatal(err)
	}
	l := &live{t: t, chunks: make(chan []byte, 1024), home: t.TempDir()}
	private, p := t.TempDir(), shell.Program(Hooks{Nonce: testNonce, Agents: []string{"agent"}, Login: v.login})
	if v.bare {
		p = program.Program{Args: []string{shell.Path, "-i"}}
	}
	files := map[string]string{}
	for name, text := range p.Files {
		files[filepath.Join(private, name)] = text
	}
	for _, name := range []string{".bashrc", ".zshrc", ".config/fish/config.fish"} {
		files[filepath.Join(l.home, name)] = v.rc + rc
	}
	for name, text := range v.files {
		files[filepath.Join(l.home, name)] = text
	}
	files[filepath.Join(l.home, "bin", "agent")] = "#!/bin/sh\necho the real agent\n"
	for file, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	args, env := p.Resolve(private, append(env, "HOME="+l.home, "PATH="+l.home+"/bin:"+os.Getenv("PATH"), "TERM=xterm", "LANG=C.UTF-8"))
	if l.child, err = child.Start(args, env, l.home, pty.Winsize{Cols: 200, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		l.child.Signal(syscall.SIGKILL)
		l.child.Wait()
	})
	go func() {
		defer close(l.chunks)
		for {
			buf := make([]byte, 4096)
			n, err := l.child.Read(buf)
			if err != nil {
				return
			}
			l.chunks <- buf[:n]
		}
	}()
	l.runner = NewRunner(testNonce, &l.clock)
	return l
}

// run returns a command's result and what it printed. Keys are typed once the
// command has printed "go-now".
func (l *live) run(command, keys string) (Result, string) {
	l.t.Helper()
	l.output.Reset()
	l.runner.Run(command)
	for timeout := time.After(20 * time.Second); ; {
		l.clock.Set(time.Now())
		send, result := l.runner.Advance()
		if l.child.Send(send); result != nil {
			return *result, l.output.String()
		}
		if strings.Contains(l.output.String(), "go-now") {
			l.child.Send([]byte(keys))
			keys = ""
		}
		select {
		case chunk, open := <-l.chunks:
			if !open {
				l.t.Fatalf("the shell exited during %.80q, after %q", command, l.output.String())
			}
			l.read(chunk)
		case <-time.After(retryWait): // the runner may have a deadline
		case <-timeout:
			l.t.Fatalf("%.80q is stuck at stage %d, after %q", command, l.runner.Stage(), l.output.String())
		}
	}
}

func (l *live) read(chunk []byte) {
	l.scanner.Feed(chunk)
	for t := l.scanner.Next(); t != nil; t = l.scanner.Next() {
		if number, body := t.Command(); number == MarkCommand {
			l.runner.Mark(body)
		} else if t.Kind == vt.CSI && t.Function() == vt.DA1 {
			l.child.Send([]byte("\x1b[?62c")) // fish 4 waits for it
		} else if stage := l.runner.Stage(); (stage == Running || stage == Engaged) && (t.Kind == vt.Text || t.Kind == vt.Control && t.Final == '\n') {
			l.output.Write(t.Raw)
		}
	}
}

func (l *live) expect(command string, status int, output string) {
	l.t.Helper()
	result, got := l.run(command, "")
	if result != (Result{Exited, status}) || !strings.Contains(got, output) {
		l.t.Fatalf("%.80q: %+v with output %q; want status %d and %q", command, result, got, status, output)
	}
}

func TestTheShellIsTheUsersOwn(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		l := v.start(t, "alias hi='echo hello'\nf() { return 7; }\n")
		l.expect("hi there", 0, "hello there\n")
		l.expect("f", 7, "")
		l.expect("echo was $?", 0, "was 7\n")
		l.expect("mkdir sub && cd sub; X=kept", 0, "")
		l.expect(`echo "${PWD##*/} $X"`, 0, "sub kept\n")
		l.expect("echo one\necho two", 0, "one\ntwo\n")
		_, history := l.run("fc -ln 1", "")
		for _, want := range []string{"hi there", "X=kept", "echo one"} {
			if strings.Count(history, want) != 1 || strings.Contains(history, "lineup") || strings.Contains(history, "eval") {
				t.Fatalf("history should have %q once and nothing of ours:\n%s", want, history)
			}
		}
	})
}

func TestACommandRunsExactlyAsTyped(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		l := v.start(t, "[ -z \"$ZSH_VERSION\" ] || setopt correct histverify\n")
		l.expect(`echo "hi!there" 'a+b=c' "\\n" | tr '\n' _`, 0, "hi!there a+b=c")
		l.expect("ech0 x", 127, "not found")
		l.expect("cat <<'E'\n it's $x & \\ \nE", 0, " it's $x & \\ \n")
		for _, text := range []string{"日本語\t👍 é", strings.Repeat("0123456789é", 9000)} {
			l.expect("printf %s '"+text+"' > f; sha256sum f || shasum -a 256 f", 0, fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		}
	})
}

func TestACommandThatCannotRunSaysSo(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		l := v.start(t, "")
		for _, command := range []string{"touch ran; fi", "touch ran; echo 'open", "touch ran\nfi\ntouch ran", "touch ran\necho \"open"} {
			if result, _ := l.run(command, ""); result.Outcome != Invalid && result.Outcome != Incomplete {
				t.Errorf("%q: %+v", command, result)
			}
			l.expect("test -e ran", 1, "")
		}
	})
}

func TestOnlyTheCommandsOwnEndCounts(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		l := v.start(t, "set -a\nexport PS1\n")
		l.expect(`printf '\033]133;D;0\a\033]7373;;end;1;\a\033]7373;guess;ready;1;0;key\a'; echo last; (exit 3)`, 3, "last\n")
		l.expect("env | grep -c 'n0nc[e]'", 1, "0\n")
		l.expect("echo 'echo inner' | bash --norc -i; echo outer", 0, "outer\n")
	})
}

func TestKeysLeftUnreadNeverReachTheShell(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		l := v.start(t, "")
		if _, output := l.run(`echo go-""now; read x; echo "got $x"`, "y\ntouch leaked\n\x04tou"); !strings.Contains(output, "got y") {
			t.Fatalf("output %q", output)
		}
		l.expect("test -e leaked", 1, "")
	})
}

func TestInterruptAndStop(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		const wait = `sh -c 'echo go-""now; exec sleep 100'`
		l := v.start(t, "")
		if result, _ := l.run(wait+"\ntouch ran", "\x03"); result != (Result{Exited, 130}) {
			t.Errorf("Ctrl-C: %+v", result)
		}
		l.expect("test -e ran", 1, "")
		if result, _ := l.run(wait+"; true", "\x1a"); result.Outcome != Stopped {
			t.Errorf("Ctrl-Z: %+v", result)
		}
		l.expect("kill -9 %%", 0, "")
	})
}

func TestOtherPromptHooksLiveAlongside(t *testing.T) {
	const hooks = `mine() { echo $? >~/seen; PS1='new> '; }
		if [ -n "${ZSH_VERSION-}" ]; then precmd_functions=(mine); else PROMPT_COMMAND='mine;'; fi`
	eachShell(t, func(t *testing.T, v variant) {
		for _, rc := range []string{"", "set -u", "trap : DEBUG", `[ -z "$ZSH_VERSION" ] || setopt ksharrays`, "set -o vi"} {
			l := v.start(t, rc+"\n"+hooks)
			l.expect("(exit 5)", 5, "")
			l.expect("cat ~/seen", 0, "5\n")
		}
	})
}

func TestSourcingTheRcFileAgainKeepsTheHooks(t *testing.T) {
	eachShell(t, func(t *testing.T, v variant) {
		l := v.start(t, "PROMPT_COMMAND=:; precmd_functions=(); PS1='$ '\n")
		for range 2 {
			if result, _ := l.run("source ~/.bashrc", ""); result.Outcome != Exited {
				t.Fatalf("%+v", result)
			}
			l.expect("(exit 4)", 4, "")
		}
	})
}

func TestACommandMayUseTheLineEditorItself(t *testing.T) {
	l := variant{program: "bash"}.start(t, "")
	if result, output := l.run(`read -e -p go-""now x; echo "got $x"`, "y\r"); result.Status != 0 || !strings.Contains(output, "got y") {
		t.Fatalf("%+v with output %q", result, output)
	}
	if result, _ := l.run(`eval 'echo "open'`, ""); result.Status <= 0 { // bash 5.2.15 then shows a stale prompt
		t.Fatalf("%+v", result)
	}
}

func TestZshReadsItsFilesFromTheUsersZDOTDIR(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{".zshenv", ".zshrc"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("seen+="+name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	zsh := variant{program: "zsh"}
	zsh.start(t, "", "ZDOTDIR="+dir).expect("echo $seen $ZDOTDIR ${LINEUP_ZDOTDIR-none}", 0, ".zshenv.zshrc "+dir+" none")
	zsh.start(t, "").expect("echo ${ZDOTDIR-unset}", 0, "unset")
}

func TestAnUnsupportedShellIsNamed(t *testing.T) {
	if _, err := For("/bin/tcsh"); err == nil || !strings.Contains(err.Error(), "not tcsh") {
		t.Fatalf("got %v", err)
	}
}
