package e2e

import (
	"os"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue"
	"lineup/queue/api"
)

func eachShell(t *testing.T, test func(t *testing.T, shell string)) {
	t.Helper()
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish", "fish-4"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(t, shell)
		})
	}
}

func (w *world) rc(shell, text string) {
	w.t.Helper()
	path := w.home + map[string]string{"bash": "/.bashrc", "zsh": "/.zshrc", "fish": "/.config/fish/config.fish"}[strings.TrimSuffix(shell, "-4")]
	w.write(path, w.read(path)+text+"\n")
}

// wrap starts a wrapped shell.
func (w *world) wrap() *world {
	w.t.Helper()
	w.open().enter("lineup --debug-log ../trace; echo status $?")
	w.see("inner$")
	return w
}

// demoAs puts the demo agent on the PATH, under the name of one whose editor is alike.
func (w *world) demoAs(name string) *world {
	w.script(name, "exec "+w.demoNamed(name))
	return w
}

// demoNamed returns a command that runs the demo agent in a process with this name, which
// is how lineup finds an agent's directory.
func (w *world) demoNamed(name string) string {
	w.t.Helper()
	must(w.t, os.Symlink(binary(), w.root+"/"+name))
	return w.root + "/" + name + " demo-agent"
}

// example is the motivating one: a prompt, a command, a prompt.
func example(w *world, command, noted string) {
	w.t.Helper()
	w.hold("one [hold]")
	w.enter(command, "two")
	w.see("2 queued")
	w.model.Release()
	w.expect(turn("one [hold]"), noted, turn("two"))
	w.see("claude idle")
}

func TestAnAgentsNameStartsAConversationInAWrappedShell(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := claude().install(newWorld(t, shell)).wrap()
		w.miss("auto-queue")
		w.enter("alias mine='note from the same shell'", "claude")
		w.see("claude idle")
		example(w, "!mine", "from the same shell")
		w.enter("/exit")
		w.see("claude --resume", "inner$")
		w.miss("auto-queue")
		w.enter("exit 7")
		w.see("status 7")
		restored(w)
	})
}

func TestTheRcLineStartsAgentsUnderLineup(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := claude().install(newWorld(t, shell))
		line := `eval "$(lineup init ` + shell + `)"`
		if strings.HasPrefix(shell, "fish") {
			line = "lineup init fish | source"
		}
		w.rc(shell, line+"\n"+line)
		w.open().enter("$SHELL")
		w.see("inner$")
		w.enter("claude --version")
		w.see("(Claude Code)", "inner$")
		w.miss("auto-queue")
		w.launch("claude")
		example(w, "!note ran", "ran")
	})
}

func TestTheRcLineKeepsTheHooksAcrossExecAndCompletes(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "zsh")
	testenv.Program(t, "fish")
	w := newWorld(t, "bash").demoAs("claude")
	w.rc("bash", `eval "$(lineup init bash)"`)
	w.rc("zsh", `eval "$(lineup init zsh)"`)
	w.rc("fish", "lineup init fish | source")
	w.wrap()
	for _, line := range []string{"!exec zsh", "!note $ZSH_NAME", "!exec fish", "!set -q fish_pid; and note fish", "!exec bash", "!note ${BASH##*/}"} {
		w.lineup("add", line)
	}
	w.expect("zsh", "fish", "bash")
	w.idle()
	w.send("lineup rest\t--di\t")
	w.see("lineup restore --discard")
}

func TestANewTmuxPaneIsNotTakenForTheInsideOfLineup(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").demoAs("claude")
	w.rc("bash", `eval "$(lineup init bash)"`)
	outer := w.wrap().state(queue.Idle).ID
	w.tmux("new-window", "-c", w.work, "-e", api.EnvID+"="+outer.String(), "bash")
	w.enter("claude")
	w.see("claude idle")
	w.await("another lineup's", func(s api.Status) bool { return s.Agent == "claude" && s.ID.Process != outer.Process })
}

func TestTheRcLineIsSafeWithoutLineup(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("claude", "echo the real one")
	w.open().enter(`eval "$(LINEUP_ID=1 lineup init bash)"; PATH=../bin:/usr/bin:/bin; claude`)
	w.see("\nthe real one\n")
}

func TestAnAgentInAListBlocksAndReturnsItsStatus(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := newWorld(t, shell)
		w.script("claude", w.demoNamed("claude")+"; note agent ended; exit 5")
		w.wrap().enter("claude || note it failed")
		w.see("claude idle")
		w.enter("!note a command")
		w.expect("a command")
		w.enter("/exit")
		w.expect("a command", "agent ended", "it failed")
	})
}

func TestWhatIsTypedAheadOfAnAgentReachesIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").demoAs("claude").wrap()
	w.enter("claude", "note a prompt [slow 0]", "!note a command")
	w.expect("a command")
	// The prompt is a row, and so in the log, only if the agent was still starting.
	w.see("command ended")
	w.press("Escape")
	w.see("> note a prompt [slow 0]\n", "Done.")
}

func TestCommandsQueueBehindTheUsersOwn(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := newWorld(t, shell).wrap()
		w.enter("await go; note mine")
		w.press(`C-\`)
		w.enter("a prompt")
		w.see("there is no agent")
		w.press("C-u")
		w.enter("!note queued")
		w.see("1 queued", "the shell is in use")
		w.write("go", "")
		w.expect("mine", "queued")
		w.miss("auto-queue")
		w.enter("note at the prompt again")
		w.expect("mine", "queued", "at the prompt again")
	})
}

func TestTwoConversationsDrainThroughOneShell(t *testing.T) {
	t.Parallel()
	w := codex().install(claude().install(newWorld(t, "zsh"))).wrap()
	w.enter("claude")
	w.see("claude idle")
	w.hold("c1 [hold]")
	w.enter("!note c2 began; await go; note c2 ended", "c3 {{output}}", "c4 [ask touch x]")
	w.see("3 queued")
	w.press("C-z")
	w.see("inner$")
	w.enter(codex().line())
	w.see("codex idle")
	w.enter("x1 [hold]")
	w.expect("> c1 [hold]", "> x1 [hold]")
	w.enter("!echo for codex; note x2", "x3 {{output}}")
	w.press(`C-\`)
	w.see("2 queued", "0 shell", "1 claude (3)", "2 codex (2)")
	w.press("Escape")
	w.model.Release()
	w.until("claude's command", func() bool { return strings.Contains(w.read(w.root+"/journal"), "c2 began") })
	w.write("go", "")
	w.see("claude needs you")
	w.until("both to be through", func() bool {
		all := w.read(w.root + "/journal")
		return inOrder(all, "< c1", "c2 began\n", "c2 ended", "> c3", "$ note c2", "> c4") && inOrder(all, "< x1", "x2\n", "> x3", "for codex", "< x3")
	})
	if all := w.read(w.root + "/journal"); inOrder(all, "c2 began\n", "x2\n", "c2 ended\n") {
		t.Error("the commands overlapped")
	}
	w.press(`C-\`, "Up", "1")
	w.see(claude().dialog, "claude needs your answer")
}

// besideAHiddenAgent returns a world at a wrapped prompt, with a conversation off screen.
func besideAHiddenAgent(t *testing.T, shell string) *world {
	t.Helper()
	w := newWorld(t, shell).demoAs("claude").wrap()
	w.enter("claude")
	w.see("claude idle")
	w.press("M-o")
	w.see("shell idle")
	return w
}

func TestAHiddenConversationsCommandKeepsTheUsersDraft(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := besideAHiddenAgent(t, shell)
		w.send("note half")
		w.see("note half")
		w.lineup("add", "!note queued")
		w.see(waitsForLine)
		w.press("M-o")
		w.expect("queued")
		w.await("idle", func(s api.Status) bool { return s.State == queue.Idle })
		w.press("M-o")
		w.see("inner$ note half", "the shell is in use")
		w.enter(" a line")
		w.expect("queued", "half a line")
	})
}

const waitsForLine = "prompt has a half-typed line"

func TestACommandWaitsForALineThatTheUserIsLookingAt(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := besideAHiddenAgent(t, shell)
		var notes []string
		for _, c := range []struct{ name, begin, shows, end, noted string }{
			{"finished", "note half", "note half", " a line\r", "half a line"},
			{"cleared", "note never", "note never", "\x15", ""},
			{"searched", "\x12half", "half", "\x03", ""},
			{"ahead", "note began; await go\r", "note ahead", "\r", "ahead"},
		} {
			w.send(c.begin)
			if c.name == "ahead" {
				notes = append(notes, "began")
				w.expect(notes...)
				w.send("note ahead")
				w.write("go", "")
			}
			w.see(c.shows)
			w.lineup("add", "!note", c.name)
			w.see(waitsForLine)
			w.queued("!note " + c.name)
			w.send(c.end)
			if c.noted != "" {
				notes = append(notes, c.noted)
			}
			notes = append(notes, c.name)
			w.expect(notes...)
			w.see("shell idle")
		}
		w.write("page", "a page\n")
		w.enter("less page")
		w.see("a page")
		w.lineup("add", "!note after a pager")
		w.send("q")
		w.expect(append(notes, "after a pager")...)
	})
}

func TestAWrappedShellIsAsABareOne(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "starship")
	for name, rc := range map[string][2]string{
		"starship in bash": {"bash", `eval "$(starship init bash)"`},
		"starship in zsh":  {"zsh", `eval "$(starship init zsh)"`},
		"starship in fish": {"fish", "starship init fish | source"},
		"array":            {"bash", `PROMPT_COMMAND=('last=$?' 'PS1="[$last] » "')`},
		"DEBUG trap":       {"bash", `trap '[[ $BASH_COMMAND != echo* ]] || echo trapped' DEBUG; PS1='[$?] » '`},
		"set -u and vi":    {"bash", `set -u -o vi; PS1='[$?] » '`},
		"ZDOTDIR and vi":   {"zsh", "exit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var screens [2]string
			for i, line := range []string{"$SHELL", "lineup"} {
				w := newWorld(t, rc[0])
				w.rc(rc[0], rc[1])
				w.write(w.home+"/.config/starship.toml", "format = '$status$character'\nadd_newline = false\n"+
					"status = {disabled = false, format = '$status '}\ncharacter.format = '» '")
				w.write(w.home+"/z/.zshrc", "bindkey -v; setopt nounset; PS1='[%?] ${ZDOTDIR##*/} » '; setopt promptsubst")
				w.open().enter("clear; " + either(rc[1] == "exit", "ZDOTDIR=~/z ", "") + line)
				w.miss(outerPrompt)
				for n, typed := range []string{"sh -c 'exit 3'", "echo $? >/dev/null", "history | grep -c 'exi[t]'", "false", "echo end"} {
					w.until("a prompt", func() bool {
						return strings.HasSuffix(strings.TrimSpace(w.screen()), "»") && strings.Count(w.screen(), "» ") >= n
					})
					w.enter(strings.ReplaceAll(typed, "$?", either(rc[0] == "fish", "$status", "$?")))
					w.see(typed[:5])
				}
				w.see("\nend\n", "»\n")
				screens[i] = w.screen()
			}
			before, wrapped, greeted := strings.Cut(screens[1], "lineup: your shell now runs under lineup; start an agent, or type exit to leave\n")
			if !greeted || strings.TrimSpace(screens[0]) != strings.TrimSpace(before+wrapped) {
				t.Errorf("bare:%s\nwrapped:%s", screens[0], screens[1])
			}
		})
	}
}
