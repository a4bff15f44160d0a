package shellhooks

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

// sleeper prints "go-now" and waits for a signal.
const sleeper = `sh -c 'echo go-""now; exec sleep 100'`

func TestTheShellIsTheUsersOwn(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "alias hi='echo hello'\nf() { return 7; }\n")
		l.expect("hi there", 0, "hello there\n")
		l.expect("f", 7, "")
		l.expect("echo was $?", 0, "was 7\n")
		l.expect("mkdir sub && cd sub; X=kept", 0, "")
		l.expect(`echo "${PWD##*/} $X"`, 0, "sub kept\n")
		l.expect("echo one\necho two", 0, "one\ntwo\n")
		_, history := l.run("fc -ln 1")
		for _, want := range []string{"hi there", "X=kept", "echo one"} {
			if strings.Count(history, want) != 1 || strings.Contains(history, "lineup") || strings.Contains(history, "eval") {
				t.Fatalf("history should have %q once and nothing of ours:\n%s", want, history)
			}
		}
	})
}

func TestACommandRunsExactlyAsTyped(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, v.pick("", "setopt correct histverify\n", ""))
		l.expect(`echo "hi!there" 'a+b=c' "\\n" | tr '\n' _`, 0, "hi!there a+b=c")
		l.expect("ech0 x", 127, "not found")
		l.expect("cat <<'E'\n it's $x & \\ \nE", 0, " it's $x & \\ \n")
		for _, text := range []string{"日本語\t👍 é", strings.Repeat("0123456789é", 9000)} {
			l.expect("printf %s '"+text+"' > f; sha256sum f || shasum -a 256 f", 0, fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		}
	})
}

func TestACommandThatCannotRunSaysSo(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		for _, command := range []string{"touch ran; fi", "touch ran; echo 'open", "touch ran\nfi\ntouch ran", "touch ran\necho \"open"} {
			result, _ := l.run(command)
			if result.Outcome != Invalid && result.Outcome != Incomplete {
				t.Errorf("%q: %+v", command, result)
			}
			l.expect("test -e ran", 1, "")
		}
	})
}

func TestOnlyTheCommandsOwnEndCounts(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "set -a\nexport PS1\n")
		l.expect(`printf '\033]133;D;0\a\033]7373;;end;1;\a\033]7373;guess;ready;1;0;key\a'; echo last; (exit 3)`, 3, "last\n")
		l.expect("env | grep -c 'n0nc[e]'", 1, "0\n")
		l.expect("echo 'echo inner' | bash --norc -i; echo outer", 0, "outer\n")
	})
}

func TestKeysLeftUnreadNeverReachTheShell(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		reader := `echo go-""now; read x; echo "got $x"`
		_, output := l.runTyping(v.either(reader, "sh -c '"+reader+"'"), "y\ntouch leaked\n\x04tou")
		if !strings.Contains(output, "got y") {
			t.Fatalf("output %q", output)
		}
		l.expect("test -e leaked", 1, "")
	})
}

func TestInterruptAndStop(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		result, _ := l.runTyping(sleeper+v.either("\ntouch ran", ""), "\x03")
		if result.Outcome != Exited || result.Status != 130 {
			t.Errorf("Ctrl-C: %+v", result)
		}
		l.expect("test -e ran", 1, "")
		result, _ = l.runTyping(sleeper+v.either("; true", ""), "\x1a")
		if result.Outcome != Stopped {
			t.Errorf("Ctrl-Z: %+v", result)
		}
		l.expect(v.either("kill -9 %%", "kill -9 (jobs -p)"), 0, "")
	})
}

func TestFish(t *testing.T) {
	each(t, fishes, func(t *testing.T, v variant) {
		l := v.start(t, "alias hi 'echo hello'\nfunction f; return 7; end\nfish_vi_key_bindings\n")
		l.expect("hi there", 0, "hello there\n")
		l.expect("f", 7, "")
		l.expect("echo was $status", 0, "was 7\n")
		l.expect("mkdir sub; cd sub\nset X '日本語\té+=\\\\'", 0, "")
		l.expect("echo (basename $PWD) $X | od -An -c | tr -d ' \\n'", 0, `sub346227245346234254350252236\t303251+=\\n`)
		l.expect("history | grep -c '^h[i] there'", 0, "1\n")
		for _, command := range []string{"touch ran; end", "touch ran; echo 'open"} {
			result, _ := l.run(command)
			if result.Outcome != Invalid {
				t.Errorf("%q: %+v", command, result)
			}
		}
		l.expect("test -e ran", 1, "")
		l.expect(`printf '\e]133;D;0\a\e]7373;;end;1;\a'; env | grep -c 'n0nc[e]\|LINEUP'`, 1, "0\n")
	})
}

func TestOtherPromptHooksLiveAlongside(t *testing.T) {
	const mine = "mine() { echo $? >~/seen; PS1='new> '; }\n"
	each(t, posixShells, func(t *testing.T, v variant) {
		hooks := mine + v.pick("PROMPT_COMMAND='mine;'", "precmd_functions=(mine)", "")
		for _, rc := range []string{"", "set -u", "trap : DEBUG", v.pick("", "setopt ksharrays", ""), "set -o vi"} {
			l := v.start(t, rc+"\n"+hooks)
			l.expect("(exit 5)", 5, "")
			l.expect("cat ~/seen", 0, "5\n")
		}
	})
}

func TestSourcingTheRcFileAgainKeepsTheHooks(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "PROMPT_COMMAND=:; precmd_functions=(); PS1='$ '\n")
		for range 2 {
			result, _ := l.run(v.pick("source ~/.bashrc", "source ~/.zshrc", ""))
			if result.Outcome != Exited {
				t.Fatalf("%+v", result)
			}
			l.expect("(exit 4)", 4, "")
		}
	})
}

func TestACommandMayUseTheLineEditorItself(t *testing.T) {
	l := bash.start(t, "")
	result, output := l.runTyping(`read -e -p go-""now x; echo "got $x"`, "y\r")
	if result.Status != 0 || !strings.Contains(output, "got y") {
		t.Fatalf("%+v with output %q", result, output)
	}
	result, _ = l.run(`eval 'echo "open'`) // bash 5.2.15 then shows a stale prompt
	if result.Status <= 0 {
		t.Fatalf("%+v", result)
	}
}

func TestACommandThatEndsTheShellHasStarted(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.begin(Command{Text: "exit 3"})
		l.until("its exit", func() bool { return l.exited })
		if !l.runner.Started() {
			t.Error("it does not count as started")
		}
	})
}

func TestACommandThatADyingShellNeverReadHasNotStarted(t *testing.T) {
	each(t, bashes, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.expect("exec </dev/null", 0, "")
		l.begin(Command{Text: "touch after"})
		l.until("its exit", func() bool { return l.exited })
		if l.runner.Started() || l.result != nil {
			t.Errorf("started: %t, result: %+v", l.runner.Started(), l.result)
		}
	})
}

func TestAnUnsupportedShellIsNamed(t *testing.T) {
	_, err := For("/bin/tcsh")
	if err == nil || !strings.Contains(err.Error(), "bash, zsh or fish, not tcsh") {
		t.Fatalf("got %v", err)
	}
}

func TestEveryShellHasEveryScript(t *testing.T) {
	for _, name := range Names() {
		shell, err := For(name)
		must(t, err)
		hooks := Hooks{Nonce: testNonce}
		texts := shell.Program(hooks).Files
		texts["init"] = shell.Init(hooks)
		for file, text := range texts {
			if text == "" || placeholder.MatchString(text) {
				t.Errorf("%s's %s is empty, or has a placeholder left", name, file)
			}
		}
	}
}
