package shellhooks

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func fishes() []variant {
	return []variant{{name: "fish", program: "fish"}, {name: "fish-4", program: "fish-4"}}
}

func eachOf(t *testing.T, variants []variant, test func(*testing.T, variant)) {
	t.Helper()
	t.Parallel()
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) { test(t, v) })
	}
}

func withEditors() []variant {
	return append(fishes(), variant{name: "bash", program: "bash"}, variant{name: "bash-4.4", program: "bash-4.4"},
		variant{name: "zsh", program: "zsh", rc: "HISTSIZE=99\n"})
}

// until reads the shell's output until a condition holds.
func (l *live) until(what string, holds func() bool) {
	l.t.Helper()
	for timeout := time.After(20 * time.Second); ; {
		l.clock.Set(time.Now())
		send, _ := l.runner.Advance()
		if l.child.Send(send); holds() {
			return
		}
		select {
		case chunk := <-l.chunks:
			l.read(chunk)
		case <-timeout:
			l.t.Fatalf("waited in vain for %s at stage %d, after %q", what, l.runner.Stage(), l.output.String())
		}
	}
}

// enter types a line as the user, at the prompt.
func (l *live) enter(line string) {
	l.t.Helper()
	l.until("the prompt", func() bool { return l.runner.Stage() == Idle })
	l.output.Reset()
	l.child.Send([]byte(line + "\r"))
	l.runner.Typed(true)
}

func (l *live) see(text string) {
	l.t.Helper()
	l.until(text, func() bool { return strings.Contains(l.output.String(), text) })
}

func (l *live) call() (call *Call) {
	l.t.Helper()
	l.until("a call", func() bool {
		call = l.runner.Call()
		return call != nil
	})
	return call
}

func TestFish(t *testing.T) {
	eachOf(t, fishes(), func(t *testing.T, v variant) {
		l := v.start(t, "alias hi 'echo hello'\nfunction f; return 7; end\nfish_vi_key_bindings\n")
		l.expect("hi there", 0, "hello there\n")
		l.expect("f", 7, "")
		l.expect("echo was $status", 0, "was 7\n")
		l.expect("mkdir sub; cd sub\nset X '日本語\té+=\\\\'", 0, "")
		l.expect("echo (basename $PWD) $X | od -An -c | tr -d ' \\n'", 0, `sub346227245346234254350252236\t303251+=\\n`)
		l.expect("history | grep -c '^h[i] there'", 0, "1\n")
		for _, command := range []string{"touch ran; end", "touch ran; echo 'open"} {
			if result, _ := l.run(command, ""); result.Outcome != Invalid {
				t.Errorf("%q: %+v", command, result)
			}
		}
		if _, output := l.run(`sh -c 'echo go-""now; read x; echo "got $x"'`, "y\ntouch ran\n\x04tou"); !strings.Contains(output, "got y") {
			t.Errorf("output %q", output)
		}
		l.expect("test -e ran", 1, "")
		l.expect(`printf '\e]133;D;0\a\e]7373;;end;1;\a'; env | grep -c 'n0nc[e]\|LINEUP'`, 1, "0\n")
		const wait = `sh -c 'echo go-""now; exec sleep 100'`
		if result, _ := l.run(wait, "\x03"); result != (Result{Exited, 130}) {
			t.Errorf("Ctrl-C: %+v", result)
		}
		if result, _ := l.run(wait, "\x1a"); result.Outcome != Stopped {
			t.Errorf("Ctrl-Z: %+v", result)
		}
		l.expect("kill -9 (jobs -p)", 0, "")
	})
}

func TestTheUsersDraftComesBackAfterACommand(t *testing.T) {
	eachOf(t, withEditors(), func(t *testing.T, v variant) {
		l := v.start(t, "")
		for _, command := range []string{"true", "echo 'open"} {
			l.until("the prompt", func() bool { return l.runner.Stage() == Idle })
			l.child.Send([]byte("echo kept-\x02\x02"))
			l.runner.Typed(false)
			l.run(command, "")
			l.enter("'-'")
			l.see("kep-t-\n")
		}
	})
}

func TestACommandWaitsForTheUsersOwn(t *testing.T) {
	eachOf(t, append(withEditors(), variant{name: "typed-line", program: "bash", rc: "set +o emacs\n"}), func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.enter(`sh -c 'echo go-""now; read x; echo "$x" >got'`)
		if l.see("go-now"); l.runner.Free() {
			t.Error("the shell is called free")
		}
		l.runner.Run("cat got")
		l.until("an advance", func() bool { return true })
		l.child.Send([]byte("mine\r"))
		l.expect("cat got", 0, "mine\n")
	})
}

func TestAnAgentsNameAsksLineup(t *testing.T) {
	eachOf(t, withEditors(), func(t *testing.T, v variant) {
		l := v.start(t, "alias a='agent --flag'\nalias both='agent && echo after'\n")
		for line, whole := range map[string]bool{
			"X=1 agent 'a b' ''": true, "agent && echo after": false, "true; agent; true": false, "both": false,
			"a x": !strings.HasPrefix(v.name, "fish"), // there, an alias is one more function
		} {
			l.enter(line)
			call := l.call()
			if call.Whole("$ "+line) != whole || call.Dir != l.home || call.Args[0] != l.home+"/bin/agent" {
				t.Errorf("%q: want whole %t from %+v", line, whole, call)
			}
			if line[0] == 'X' && (!slices.Equal(call.Args[1:], []string{"a b", ""}) || !slices.Contains(call.Env, "X=1")) {
				t.Errorf("%q: %+v", line, call)
			}
			l.runner.Return(0)
		}
		l.enter("agent || echo it failed")
		l.call()
		l.child.Send([]byte("typed\rahead"))
		l.runner.Block()
		l.until("the shell to read its answer", func() bool { return !l.runner.Answering() })
		if unread := l.runner.Unread(); unread != "typed\rahead" {
			t.Errorf("handed back %q", unread)
		}
		l.runner.Return(3)
		l.see("it failed\n")
		l.enter("agent")
		l.call()
		l.runner.Decline()
		l.see("the real agent")
		for _, line := range []string{"agent | cat", "echo | agent", "command agent", "sh -c agent"} {
			l.enter(line)
			l.see("the real agent")
		}
	})
}

func TestTheUsersAliasOrFunctionForAnAgentStillApplies(t *testing.T) {
	eachOf(t, withEditors(), func(t *testing.T, v variant) {
		function := "agent() { command agent --mine \"$@\"; }"
		if strings.HasPrefix(v.name, "fish") {
			function = "function agent\n command agent --mine $argv\nend"
		}
		for _, rc := range []string{"alias agent='agent --mine'", "alias agent='~/bin/agent --mine'", function} {
			l := v.start(t, rc+"\n")
			l.enter("agent x")
			if call := l.call(); !slices.Equal(call.Args, []string{l.home + "/bin/agent", "--mine", "x"}) || !call.Whole("$ agent x") {
				t.Errorf("%s: %q, whole: %t", rc, call.Args, call.Whole("$ agent x"))
			}
		}
	})
}

func TestALineThatTheHistoryIgnoredIsNotTakenForTheLast(t *testing.T) {
	l := variant{program: "bash"}.start(t, "HISTCONTROL=ignoreboth\n")
	for _, c := range []struct {
		line  string
		whole bool
	}{{"agent", true}, {"agent", true}, {" agent && true", false}} {
		l.enter(c.line)
		if l.call().Whole("$ "+c.line) != c.whole {
			t.Errorf("%+v", c)
		}
		l.runner.Return(0)
	}
}

func TestALoginShellIsARealOne(t *testing.T) {
	files := map[string]string{".bash_profile": "seen=profile", ".zprofile": "seen=profile"}
	for program, probe := range map[string]string{
		"bash": `shopt -q login_shell && [[ ! -o posix && $HISTFILE == */.bash_history && -z ${ENV+x} && $seen ]]`,
		"zsh":  "[[ -o login && -n $seen ]]",
		"fish": "status is-login",
	} {
		t.Run(program, func(t *testing.T) {
			variant{program: program, login: true, files: files}.start(t, "").expect(probe, 0, "")
		})
	}
}
