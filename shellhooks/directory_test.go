package shellhooks

import (
	"os"
	"strings"
	"testing"
)

func TestADirectorysNameIsData(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.either(
			"CDPATH=~/decoy; cd() { touch ~/called; }; alias cd='touch ~/called'\n",
			"set CDPATH ~/decoy; function cd; touch ~/called; end\n",
		))
		for _, name := range []string{"a b", `q'"$(touch x)*`, "new\nline\n", "-P", "bell\a;\x1b%41+=\\x41 é"} {
			dir := l.mkdir(name)
			result := l.expectOf(Command{Text: "echo here >mark", Dir: dir}, 0, "")
			if l.file(name+"/mark") != "here\n" || result.Dir != dir || l.runner.Dir() != dir {
				t.Errorf("%q: %+v, and the shell is in %q", name, result, l.runner.Dir())
			}
			l.expectOf(Command{Text: "true", Dir: l.home, Return: true}, 0, "")
			if l.runner.Dir() != dir {
				t.Errorf("went back to %q, not %q", l.runner.Dir(), dir)
			}
		}
		l.mkdir("decoy/-")
		want := l.mkdir("-")
		l.expectOf(Command{Text: "test -e ~/called", Dir: l.home}, 1, "")
		result := l.expectOf(Command{Text: "true", Dir: "-"}, 0, "")
		if result.Dir != want {
			t.Errorf("a relative path led to %q", result.Dir)
		}
	})
}

func TestNothingRunsWithoutItsDirectory(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.pick("shopt -s cdspell\n", "", ""))
		l.mkdir("build")
		l.expect("sh -c 'exit 7'", 7, "")
		for _, text := range []string{"touch ~/ran", "touch ~/ran\ntouch ~/ran"} {
			result, _ := l.do(Command{Text: text, Dir: l.home + "/biuld", NoPager: true, Return: true})
			if result != (Result{Outcome: NoDirectory, Status: NoStatus, Dir: l.home}) {
				t.Errorf("%q: %+v", text, result)
			}
		}
		l.expect(v.either("echo was $?$PAGER.", `echo "was $status$PAGER."`), 0, "was 7.\n")
		l.expect("test -e ran", 1, "")
		history := l.history(v)
		if strings.Contains(history, "touch") || strings.Contains(history, "lineup") || !strings.Contains(history, "exit 7") {
			t.Errorf("history:\n%s", history)
		}
	})
}

func TestDirectoriesArePhysicalButTheShellKeepsItsOwnName(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		target := l.mkdir("target")
		must(t, os.Symlink(target, l.home+"/link"))
		result := l.expect("cd link", 0, "")
		if result.Dir != target || l.runner.Dir() != target {
			t.Errorf("%+v, and the shell is in %q", result, l.runner.Dir())
		}
		l.expectOf(Command{Text: "echo $PWD", Dir: target}, 0, "/link\n")
		l.expectOf(Command{Text: "true", Dir: l.home, Return: true}, 0, "")
		l.expect("echo $PWD", 0, "/link\n")
		if !v.isFish() {
			l.expect("env | grep ^OLDPWD=", 0, "OLDPWD="+l.home+"\n")
		}
		result = l.expect("rmdir ~/target", 0, "")
		if result.Dir != "" {
			t.Errorf("a directory that is gone is reported as %q", result.Dir)
		}
		l.mkdir("target")
		l.expectOf(Command{Text: "touch made", Dir: target}, 0, "")
	})
}

func TestReturnLeavesNoTrace(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.pick(
			`PROMPT_COMMAND='echo "$? $PWD" >>~/prompts'`,
			"setopt autopushd; precmd() { echo $? $PWD >>~/prompts }",
			"function fish_prompt; echo $status $PWD >>~/prompts; end",
		))
		l.mkdir("one")
		l.mkdir("two")
		away := l.mkdir("away")
		deeper := l.mkdir("away/deeper")
		l.expect("pushd one; pushd ../two", 0, "")
		state := v.either(`{ dirs; echo "$OLDPWD $PROMPT_COMMAND"; typeset -f precmd preexec cd pushd; true; }`, "begin; dirs; dirh; end")
		l.expect(state+" >~/before", 0, "")

		result := l.expectOf(Command{Text: "pushd deeper; cd .; sh -c 'exit 6'", Dir: away, Return: true}, 6, "")
		if result.Dir != deeper || l.runner.Dir() != l.home+"/two" {
			t.Errorf("%+v, and the shell is in %q", result, l.runner.Dir())
		}
		l.begin(Command{Text: sleeper, Dir: away, Return: true})
		l.see("go-now")
		l.send("\x03")
		l.end()
		l.do(Command{Text: "echo 'open", Dir: away, Return: true})

		l.expect(state+" >~/after", 0, "")
		if l.file("before") != l.file("after") {
			t.Errorf("before:\n%safter:\n%s", l.file("before"), l.file("after"))
		}
		prompts := l.file("prompts")
		if strings.Contains(prompts, "away") || !strings.Contains(prompts, "6 "+l.home+"/two\n") {
			t.Errorf("the prompt saw:\n%s", prompts)
		}
		l.expect("cd -; echo $PWD.", 0, "/one.\n")
	})
}

func TestAMoveKeepsTheLastStatusAndArgument(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		away := l.mkdir("away")
		l.expectOf(Command{Text: "sh -c 'exit 7' word", Dir: away, Return: true, NoPager: true}, 7, "")
		l.expectOf(Command{Text: v.either("echo $? $_", "echo $status word"), Dir: away, NoPager: true}, 0, "7 word\n")
		if strings.Contains(l.history(v), "away") {
			t.Errorf("the move is in the history:\n%s", l.file("saved"))
		}
	})
}

func TestDirectoryHooksRunForTheCommand(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.pick(
			"_direnv_hook() { SEEN=$PWD; }; PROMPT_COMMAND=_direnv_hook",
			"broken() { : ${unset?} }; follow() { SEEN=$PWD }; chpwd_functions=(broken follow)",
			"function follow -v PWD; set -g SEEN $PWD; end",
		))
		away := l.mkdir("away")
		l.expectOf(Command{Text: "echo $SEEN.", Dir: away, Return: true}, 0, away+".\n")
		l.expect("echo $SEEN.", 0, l.home+".\n")
	})
}

func TestAFailedCDIsReported(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.either("tryit() { cd nowhere; true; }\n", "function tryit; cd nowhere; true; end\n"))
		l.mkdir("sub")
		for text, want := range map[string]bool{
			"cd biuld":                      true,
			"cd biuld && true":              true,
			"cd biuld; ls":                  true,
			"cd biuld\nls":                  true,
			"pushd biuld; ls":               true,
			"cd sub; cd biuld; cd ..":       true,
			"cd x || true; cd 'biu ld'; ls": true,
			"cd x || false":                 true,
			"builtin cd biuld && true":      true,
			"cd x || true":                  false,
			"cd x || true; cd sub":          false,
			"cd sub && false":               false,
			"cd . && false":                 false,
			"false && cd biuld":             false,
			"echo cd biuld; false":          false,
			"tryit; cd sub":                 false,
			v.either("(cd biuld); false", "echo (cd biuld); false"): false,
			v.either("if cd x; then ls; fi", "cd x; or true"):       false,
			v.either("cd x | cat", "sh -c 'cd x' </dev/null | cat"): false,
		} {
			result, _ := l.do(Command{Text: text, Dir: l.home})
			if result.Outcome != Exited || result.FailedCD != want {
				t.Errorf("%q: %+v", text, result)
			}
		}
	})
}

func TestTheUsersOwnCDIsWatchedAndKept(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		function := v.either(`NAME() { builtin cd "$@" && echo mine; }`, "function NAME; builtin cd $argv; and echo mine; end")
		for _, rc := range []string{
			strings.ReplaceAll(function, "NAME", "cd"),
			strings.ReplaceAll(function, "NAME", "z") + "\nalias cd=z",
		} {
			l := v.start(t, rc+"\n")
			if l.expect("cd /; true", 0, "mine\n").FailedCD || !l.expect("cd biuld; true", 0, "").FailedCD {
				t.Errorf("misjudged with %s", rc)
			}
			l.expect(v.either("typeset -f c''d z", "functions c''d z")+" | grep -c '__line[u]p'", 1, "0\n")
			l.enter("cd /")
			l.see("mine\n")
		}
	})
}
