package shellhooks

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

// A setup is something that people have in their rc files.
type setup struct {
	name   string
	shells []variant
	rc     string
	needs  string // a program
}

var (
	zshOnly     = []variant{zsh}
	editingBash = []variant{bash, oldBash}
)

var setups = []setup{
	{name: "plain", shells: allShells},

	{name: "vi", shells: editingBash, rc: "set -o vi"},
	{name: "nounset and allexport", shells: posixShells, rc: "set -ua"},
	{name: "ignoreboth", shells: bashes, rc: "HISTCONTROL=ignoreboth"},
	{name: "failing hook", shells: bashes, rc: "PROMPT_COMMAND='false;'"},
	{name: "hook with an error", shells: bashes, rc: "PROMPT_COMMAND=': ${nothing?}'"},
	{name: "hook that sets PS1", shells: bashes, rc: `mine=$PS1; PROMPT_COMMAND='PS1=$mine'`},
	{name: "read-only hook", shells: bashes, rc: "readonly PROMPT_COMMAND=:"},
	{name: "read-only PS1", shells: bashes, rc: "readonly PS1"},
	{name: "exported prompt", shells: bashes, rc: "export PS1 PROMPT_COMMAND=:"},
	{name: "DEBUG trap", shells: bashes, rc: `trap ': "$_"' DEBUG`},
	{name: "no promptvars", shells: bashes, rc: `shopt -u promptvars; PROMPT_COMMAND='PS1="{$? \W} "'`},

	{name: "failing line-init", shells: zshOnly, rc: "zle-line-init() { return 1 }; zle -N zle-line-init; bindkey -v"},
	{name: "line-init that edits the line itself", shells: zshOnly,
		rc: "zle-line-init() { [[ $CONTEXT == start ]] || return 0; zle .recursive-edit; zle .accept-line }; zle -N zle-line-init"},
	{name: "line-init set at each prompt", shells: zshOnly,
		rc: "mine() { false }; late() { zle -N zle-line-init mine }; precmd_functions+=(late)"},
	{name: "failing line-init hook", shells: zshOnly,
		rc: "mine() { false }; autoload add-zle-hook-widget; add-zle-hook-widget line-init mine"},
	{name: "precmd with an error", shells: zshOnly, rc: "precmd() { : $((1/0)) }"},
	{name: "preexec with an error", shells: zshOnly, rc: "preexec() { : $((1/0)) }"},
	{name: "hooks with errors", shells: zshOnly, rc: "bad() { : $((1/0)) }; precmd_functions=(bad) preexec_functions=(bad)"},
	{name: "read-only hooks", shells: zshOnly, rc: "typeset -ra precmd_functions preexec_functions"},
	{name: "odd options", shells: zshOnly, rc: "setopt ksharrays shwordsplit rcquotes extendedglob warncreateglobal autopushd"},

	{name: "vi", shells: fishes, rc: "fish_vi_key_bindings"},
	{name: "failing handlers", shells: fishes, rc: "function bad -e fish_prompt -e fish_preexec -e fish_postexec; false; end"},

	{name: "direnv", shells: []variant{bash}, needs: "direnv", rc: `eval "$(direnv hook bash)"`},
	{name: "direnv", shells: zshOnly, needs: "direnv", rc: `eval "$(direnv hook zsh)"`},
	{name: "direnv", shells: fishes, needs: "direnv", rc: "direnv hook fish | source"},
}

// An observation is what a user can see of a session.
type observation struct {
	log     string // of $? and $_
	history string
	prompts string
}

// Each prompt shows the last status and the directory, in braces.
var promptPattern = regexp.MustCompile(`\{\d+ [^ {}]+\}`)

func promptRC(v variant) string {
	return v.pick(
		`PS1='{$? \W} '`,
		`PS1='{%? %1~} '`,
		`function fish_prompt; echo -n "{$status "(string replace ~ '~' $PWD | string replace -r '.*/' '')"} "; end`,
	) + "\n"
}

func session(v variant) []string {
	note := v.either(`echo "$? $_" >>~/log`, "echo $status >>~/log")
	return []string{
		"mkdir made",
		v.either("cd $_", "cd made"),
		"sh -c 'exit 7' word",
		note,
		" true spaced",
		"cd biuld",
		note + " 2>&1",
		"cd -",
		"true | false last",
		note,
		"true " + v.pick("; history -w ~/saved", "; SAVEHIST=99; fc -W ~/saved", "; history >~/saved"),
	}
}

func (l *live) observe() observation {
	prompts := promptPattern.FindAllString(l.screen.String(), -1)
	return observation{
		log:     l.file("log"),
		history: l.file("saved"),
		prompts: strings.Join(slices.Compact(prompts), ""), // a shell may draw a prompt twice
	}
}

// awaitLastPrompt waits for the prompt that follows the command that saves the history.
func (l *live) awaitLastPrompt() {
	l.t.Helper()
	l.until("the last prompt", func() bool {
		_, after, _ := strings.Cut(l.screen.String(), "~/saved")
		_, after, _ = strings.Cut(after, "\n")
		return promptPattern.MatchString(after) && l.file("saved") != ""
	})
}

// typeBare types each line into a shell without hooks, at its prompt.
func (l *live) typeBare(lines []string) {
	l.t.Helper()
	l.until("the first prompt", func() bool { return promptPattern.MatchString(l.screen.String()) })
	for _, line := range lines {
		from := l.screen.Len()
		l.send(line + "\r")
		l.until("a prompt after "+line, func() bool {
			_, afterEcho, _ := strings.Cut(l.screen.String()[from:], "\n")
			return promptPattern.MatchString(afterEcho)
		})
	}
}

func TestQueuedCommandsLookAsTheyDoInABareShell(t *testing.T) {
	t.Parallel()
	for _, s := range setups {
		for _, v := range s.shells {
			t.Run(v.name+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				skipSecondVersionIfShort(t, v)
				if s.needs != "" {
					testenv.Program(t, s.needs)
				}
				compareWithBare(t, v, promptRC(v)+s.rc+"\n")
			})
		}
	}
}

func compareWithBare(t *testing.T, v variant, rc string) {
	t.Helper()
	hooked := v.start(t, rc)
	var statuses []int
	for _, line := range session(v) {
		result, _ := hooked.do(Command{Text: line, NoPager: true})
		statuses = append(statuses, result.Status)
	}
	hooked.awaitLastPrompt()
	wantStatuses := []int{0, 0, 7, 0, 0, 1, 0, 0, 1, 0, 0}
	if !slices.Equal(statuses, wantStatuses) {
		t.Errorf("statuses %v, want %v", statuses, wantStatuses)
	}

	v.bare = true
	bare := v.start(t, rc)
	bare.typeBare(session(v))
	got := hooked.observe()
	want := bare.observe()
	if got != want || want.log == "" || want.history == "" {
		t.Errorf("hooked: %q\n  bare: %q", got, want)
	}
	echoedTrigger := strings.TrimPrefix(string(triggerLine), endKey+killKey)
	if strings.Contains(strings.ReplaceAll(hooked.screen.String(), echoedTrigger, ""), "lineup") {
		t.Errorf("the hooks show:\n%s", hooked.screen.String())
	}
	hooked.shareWithTheUser()
}

// shareWithTheUser checks that commands can follow one of the user's own, and can move.
func (l *live) shareWithTheUser() {
	l.t.Helper()
	l.enter(`printf 'typ%s\n' ed`)
	l.see("typed\n")
	away := l.mkdir("away")
	l.expectOf(Command{Text: "pwd", Dir: away, Return: true}, 0, away+"\n")
	l.expect("pwd", 0, l.home+"\n")
}

func TestTheLastArgumentOfABlockIsKept(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.expect("true first\nfalse second", 1, "")
		l.expect(`echo "<$_>"`, 0, "<second>\n")
	})
}

func TestAnExportedPromptShowsNoMarkInAnotherShell(t *testing.T) {
	each(t, bashes, func(t *testing.T, v variant) {
		l := v.start(t, "export PS1='<mine>' PROMPT_COMMAND=:\n")
		for _, shell := range []string{"sh", "bash --norc"} {
			l.run("echo exit | " + shell + " -i 2>shown")
			shown := l.file("shown")
			if !strings.HasPrefix(shown, "<mine>") || strings.Contains(shown, "lineup") {
				t.Errorf("%s showed %q", shell, shown)
			}
		}
	})
}

func TestCommandsKeepTheirStatusWhileOutputIsCopiedToALog(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.expect("exec > >(tee log) 2>&1", 0, "")
		l.expect("true", 0, "")
		l.expect("sh -c 'exit 3'", 3, "")
		l.expect("echo logged-$((1 + 1))", 0, "")
		l.until("the log", func() bool { return strings.Contains(l.file("log"), "logged-2") })
		if strings.Contains(l.file("log"), testNonce) {
			t.Errorf("a mark is in the log: %q", l.file("log"))
		}
	})
}

func TestATraceOfTheHooksIsNotTakenForTheirMarks(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "set -x\n")
		l.expect("sh -c 'exit 3'", 3, "")
		l.expect("typeset -p; echo la''st", 0, "last\n")
	})
}

func TestErrexitDoesNotTripOnTheHooks(t *testing.T) {
	each(t, []variant{bash, oldBash, zsh}, func(t *testing.T, v variant) {
		l := v.start(t, "set -e\n")
		away := l.mkdir("away")
		l.expectOf(Command{Text: "cd biuld && true", Dir: away, Return: true, NoPager: true}, 1, "")
		l.expect("false && true", 1, "")
		l.expect("pwd", 0, l.home+"\n")
	})
}

func TestAShellThatWaitsForAnAgentDoesNotTimeOut(t *testing.T) {
	each(t, []variant{bash, oldBash, zsh}, func(t *testing.T, v variant) {
		const show = `echo "<${TMOUT-}>"`
		l := v.start(t, "TMOUT=600\n")
		l.expect(show, 0, "<600>\n") // until then, it is the user's own shell
		l.enter("agent")
		if !l.call().Whole("$ agent") {
			t.Error("the shell has to wait")
		}
		l.runner.Return(0)
		l.expect(show, 0, "<>\n")

		l = v.start(t, "readonly TMOUT=600\n")
		l.enter("agent")
		if l.call().Whole("$ agent") {
			t.Error("the shell would sit at a prompt that times out")
		}

		v.hidden = true
		v.start(t, "TMOUT=600\n").expect(show, 0, "<>\n")
	})
}

func TestDirenvIsRightForAMovedCommand(t *testing.T) {
	testenv.Program(t, "direnv")
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.pick(`eval "$(direnv hook bash)"`, `eval "$(direnv hook zsh)"`, "direnv hook fish | source")+"\n")
		away := l.mkdir("away")
		must(t, os.WriteFile(away+"/.envrc", []byte("export WHERE=away\n"), 0o600))
		l.expect("direnv allow away", 0, "")
		l.expectOf(Command{Text: `echo "<$WHERE>"`, Dir: away, Return: true}, 0, "<away>\n")
		l.expect(`echo "<$WHERE>"`, 0, "<>\n")
	})
}
