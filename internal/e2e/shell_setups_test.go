package e2e

import "testing"

func TestAPlanPassesInShellsWithOrdinarySetups(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ shell, rc, profile, plan string }{
		"a failing zle-line-init": {shell: "zsh", rc: "zle-line-init() { return 1 }; zle -N zle-line-init", plan: "/gate true"},
		"a precmd with an error":  {shell: "zsh", rc: "precmd() { : $((1/0)) }", plan: "/gate true"},
		"a read-only hook":        {shell: "bash", rc: "readonly PROMPT_COMMAND=:", plan: "/gate true"},
		"the last argument":       {shell: "bash", plan: "!mkdir made\n/gate cd $_"},
		"an alias in the profile": {shell: "bash", profile: "alias mine=true", plan: "/gate mine"},
		"an exported prompt":      {shell: "bash", rc: "export PS1", plan: "/gate echo | sh -i 2>shown; ! grep 7373 shown"},
		"TMOUT":                   {shell: "bash", rc: "TMOUT=1", plan: "!kept=yes\nwait [slow 2]\n/gate test -n \"$kept\""},
		"output copied to a log":  {shell: "bash", plan: "!exec > >(tee log) 2>&1\n/gate true"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.shell)
			w.rc(c.shell, c.rc)
			w.write(w.home+"/.bash_profile", c.profile)
			w.write("plan", c.plan+"\n")
			w.open().enter("lineup --load plan --exit-when-done demo; echo lineup gave $?")
			w.see("lineup gave 0")
		})
	}
}

func TestTheRcLineAdoptsAnAliasThatSetsAVariable(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := newWorld(t, shell).demoAs("claude")
		w.rc(shell, "alias claude='MODE=mine command claude'")
		if shell == "bash" || shell == "zsh" {
			w.rc(shell, `eval "$(lineup init `+shell+`)"`)
		} else {
			w.rc(shell, "lineup init fish | source")
		}
		w.open().enter("$SHELL")
		w.see("inner$")
		w.enter("claude")
		w.see("auto-queue")
	})
}
