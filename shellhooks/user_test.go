package shellhooks

import (
	"slices"
	"testing"
)

func TestTheUsersDraftComesBackAfterACommand(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		l := v.start(t, "")
		for _, command := range []Command{{Text: "true"}, {Text: "echo 'open"}, {Text: "true", Dir: "/no/such"}} {
			l.awaitPrompt()
			l.send("echo kept-\x02\x02")
			l.runner.Typed(false)
			l.do(command)
			l.enter("'-'")
			l.see("kep-t-\n")
		}
	})
}

func TestACommandWaitsForTheUsersOwn(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.enter(`sh -c 'echo go-""now; read x; echo "$x" >got'`)
		l.see("go-now")
		if l.runner.Free() {
			t.Error("the shell is called free")
		}
		l.begin(Command{Text: "cat got"})
		l.advance()
		l.send("mine\r")
		result, _ := l.end()
		if result.Status != 0 || l.file("got") != "mine\n" {
			t.Errorf("%+v, and the user's command read %q", result, l.file("got"))
		}
	})
}

func TestAnAgentsNameAsksLineup(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		l := v.start(t, "alias a='agent --flag'\nalias both='agent && echo after'\n")
		for line, whole := range map[string]bool{
			"X=1 agent 'a b' ''":  true,
			"agent && echo after": false,
			"true; agent; true":   false,
			"both":                false,
			"a x":                 !v.isFish(), // there, an alias is one more function
		} {
			l.enter(line)
			call := l.call()
			if call.Whole("$ "+line) != whole || call.Dir != l.home || call.Args[0] != l.home+"/bin/agent" {
				t.Errorf("%q: want whole %t from %+v", line, whole, call)
			}
			intact := slices.Equal(call.Args[1:], []string{"a b", ""}) && slices.Contains(call.Env, "X=1")
			if line[0] == 'X' && !intact {
				t.Errorf("%q: %+v", line, call)
			}
			l.runner.Return(0)
		}
	})
}

func TestTheShellWaitsForItsAnswer(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.enter("agent || echo it failed")
		l.call()
		l.send("typed\rahead")
		l.runner.Block()
		l.until("reading of the answer", func() bool { return !l.runner.Answering() })
		unread := l.runner.Unread()
		if unread != "typed\rahead" {
			t.Errorf("handed back %q", unread)
		}
		l.runner.Return(3)
		l.see("it failed\n")

		l.enter("agent")
		l.call()
		l.runner.Decline()
		l.see("the real agent")
	})
}

func TestPipesAndScriptsRunTheRealAgent(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		l := v.start(t, "")
		for _, line := range []string{"agent | cat", "echo | agent", "command agent", "sh -c agent"} {
			l.enter(line)
			l.see("the real agent")
		}
	})
}

func TestTheUsersAliasOrFunctionForAnAgentStillApplies(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		for rc, variable := range map[string]string{
			"alias agent='agent --mine'":                    "TERM=xterm",
			"alias agent='~/bin/agent --mine'":              "TERM=xterm",
			"alias agent='X=1 ~/bin/agent --mine'":          "X=1",
			`alias agent='X="1 2" command agent --mine'`:    "X=1 2",
			"alias agent='env X=1 agent --mine'":            "X=1",
			v.either(posixAgentFunction, fishAgentFunction): "X=1",
		} {
			l := v.start(t, rc+"\n")
			l.enter("agent x")
			call := l.call()
			want := []string{l.home + "/bin/agent", "--mine", "x"}
			if !slices.Equal(call.Args, want) || !slices.Contains(call.Env, variable) || !call.Whole("$ agent x") {
				t.Errorf("%s: %+v, whole: %t", rc, call, call.Whole("$ agent x"))
			}
		}
	})
}

const (
	posixAgentFunction = `agent() { X=1 command agent --mine "$@"; }`
	fishAgentFunction  = "function agent\n set -lx Y 2\n X=1 command agent --mine $argv\nend"
)

func TestALineThatTheHistoryIgnoredIsNotTakenForTheLast(t *testing.T) {
	l := bash.start(t, "HISTCONTROL=ignoreboth\n")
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
