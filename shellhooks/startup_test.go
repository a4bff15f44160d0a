package shellhooks

import (
	"slices"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

func TestALoginShellIsARealOne(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		v.login = true
		v.files = map[string]string{".bash_profile": "seen=profile", ".zprofile": "seen=profile"}
		v.start(t, "").expect(v.pick(
			`shopt -q login_shell && [[ ! -o posix && $HISTFILE == */.bash_history && -z ${ENV+x} && $seen ]]`,
			"[[ -o login && -n $seen ]]",
			"status is-login",
		), 0, "")
	})
}

func TestAShellReportsItsEnvironmentBeforeItsFirstPrompt(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		v.report = true
		for _, rc := range []string{"", v.pick("PROMPT_COMMAND=false", "precmd() { : $((1/0)) }", "")} {
			l := v.start(t, "export FROM=rc\n"+rc+"\n", "odd-name=kept")
			call := l.call()
			inherited := slices.Contains(call.Env, "odd-name=kept")
			if call.Dir != l.home || !slices.Contains(call.Env, "FROM=rc") || !inherited {
				t.Errorf("%+v", call)
			}
			l.runner.Return(0)
			l.expect("true", 0, "")
		}
	})
}

func TestTheRcLineLoadsTheHooksAgainAfterExec(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		l := v.start(t, "test -e ~/init && source ~/init\n")
		l.awaitPrompt()
		shell, err := For(v.program)
		must(t, err)
		writeFiles(t, l.home, map[string]string{"init": shell.Init(Hooks{Nonce: testNonce, Process: l.child.ID()})})
		l.expectOf(Command{Text: "exec " + v.program, NoPager: true}, NoStatus, "")
		l.expect(`echo "<$PAGER>"`, 0, "<>\n")
		l.expectOf(Command{Text: "pwd", Dir: l.mkdir("away")}, 0, "/away\n")
	})
}

func TestZshReadsItsFilesFromTheUsersZDOTDIR(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{".zshenv": "seen+=.zshenv", ".zshrc": "seen+=.zshrc"})
	zsh.start(t, "", "ZDOTDIR="+dir).expect("echo $seen $ZDOTDIR ${LINEUP_ZDOTDIR-none}", 0, ".zshenv.zshrc "+dir+" none")
	zsh.start(t, "").expect("echo ${ZDOTDIR-unset}", 0, "unset")
}

// A script in front of zsh stands in for the system's zshenv, which a test cannot write.
func TestASystemZshenvMayChooseZDOTDIR(t *testing.T) {
	t.Parallel()
	realZsh := testenv.Program(t, "zsh")
	for _, zshenv := range []string{`export ZDOTDIR="$HOME/config"`, `export ZDOTDIR="${ZDOTDIR:-$HOME/config}"`} {
		bin := t.TempDir()
		writeFiles(t, bin, map[string]string{"zsh": "#!/bin/sh\n" + zshenv + "\nexec " + realZsh + ` "$@"`})
		v := variant{program: bin + "/zsh", login: true, files: map[string]string{
			"config/.zshenv":   "seen+=env,",
			"config/.zprofile": "seen+=profile,",
			"config/.zshrc":    "seen+=rc,; HISTFILE=~/old HISTSIZE=9",
			"config/.zlogin":   "seen+=login",
			"old":              "echo earlier\n",
		}}
		l := v.start(t, "")
		l.expect("echo $seen $ZDOTDIR $options[rcs] $options[histignorespace]", 0, "env,profile,rc,login "+l.home+"/config on off\n")
		_, history := l.run("fc -ln 1")
		if strings.Count(history, "earlier") != 1 || strings.Contains(history, "source") {
			t.Errorf("%s: history:\n%s", zshenv, history)
		}
	}
}

func TestAliasesInTheBashProfileApply(t *testing.T) {
	t.Parallel()
	const aliases = "PATH=/profile:$PATH\nalias hi='echo hello'\n"
	for _, profile := range []string{aliases, aliases + "[ -f ~/.bashrc ] && . ~/.bashrc\n", aliases + "# source ~/.bashrc\n"} {
		v := bash
		v.files = map[string]string{".bash_profile": profile}
		l := v.start(t, "seen+=rc\n")
		l.expect("hi $seen ${PATH%%:*}", 0, "hello rc "+l.home+"/bin\n")
	}
}

func TestABashProfileThatStartsSomethingElseIsLeftAlone(t *testing.T) {
	t.Parallel()
	v := bash
	v.files = map[string]string{".bash_profile": "alias hi='echo hello'\nexec sleep 100\n"}
	v.start(t, "seen=rc\n").expect("echo $seen", 0, "rc\n")
}

func TestTroubleFollowsAZDOTDIRThatZshenvSets(t *testing.T) {
	t.Parallel()
	v := zsh
	v.files = map[string]string{".zshenv": "ZDOTDIR=~/config\n", "config/.zshrc": "exec sleep 100\n"}
	l := v.start(t, "")
	want := startup{file: "~/config/.zshrc", execLine: "exec sleep 100"}
	l.until("the file to blame", func() bool { return l.runner.startup == want })
}

func TestTroubleNamesTheFileAndAFixThatWorks(t *testing.T) {
	each(t, withEditors, func(t *testing.T, v variant) {
		file := v.pick("~/.bashrc", "~/.zshrc", "~/.config/fish/config.fish")
		for rc, want := range map[string]string{
			"# exec not\ntest -z \"$TMUX\" && exec sleep 100\n": file + " has `exec sleep 100`",
			"alias t='bundle exec rake'\nsh -c 'read answer'\n": file + " has not finished",
		} {
			l := v.start(t, rc)
			l.until("a file to blame", func() bool { return l.runner.startup.file == file })
			l.clock.Set(l.runner.since)
			if l.runner.Trouble() != "" {
				t.Errorf("at once: %s", l.runner.Trouble())
			}
			l.clock.Set(l.runner.since.Add(startupWait))
			if !strings.HasPrefix(l.runner.Trouble(), want) {
				t.Errorf("got %q, want %q", l.runner.Trouble(), want)
			}
		}
		l := v.start(t, `test -n "$`+startupVariable+`" || exec sleep 100`+"\n")
		l.expect(`echo "<$`+startupVariable+`>"`, 0, "<>\n")
		l.clock.Set(l.runner.since.Add(startupWait))
		if l.runner.Trouble() != "" {
			t.Errorf("at the prompt: %s", l.runner.Trouble())
		}
	})
}
