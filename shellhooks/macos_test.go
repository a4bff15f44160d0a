package shellhooks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

// These tests make a newer system behave as macOS and its bash 3.2 do.

func TestAnAgentGetsItsEnvironmentWhereEnvHasNoNULFlag(t *testing.T) {
	each(t, []variant{bash, zsh, fish3}, func(t *testing.T, v variant) {
		testenv.Program(t, "perl")
		oldEnv := "#!/bin/sh\n[ \"$1\" != -0 ] || exit 1\nexec " + testenv.Program(t, "env") + " \"$@\"\n"
		v.files = map[string]string{"bin/env": oldEnv}
		const entry = "LINES_OF_TEXT=one\ntwo"
		l := v.start(t, "", entry)
		l.enter("agent")
		call := l.call()
		if !slices.Contains(call.Env, entry) {
			t.Errorf("no %q in %q", entry, call.Env)
		}
	})
}

// compatBash treats Ctrl-C in a list of commands as bash 3.2 does.
var compatBash = variant{name: "bash-compat32", program: "bash", rc: typedBash.rc + "shopt -s compat32 2>/dev/null\n"}

func TestCtrlCEndsTheWholeLineInBash32(t *testing.T) {
	t.Parallel()
	l := compatBash.start(t, "")
	result, _ := l.runTyping("sh -c 'echo go-now; exec sleep 30'; echo yes >deployed", interrupt)
	if result.Status != 130 || l.file("deployed") != "" {
		t.Errorf("%+v, and the rest of the line wrote %q", result, l.file("deployed"))
	}
}

func TestBash32KeepsTheStatusAndTheLastArgument(t *testing.T) {
	t.Parallel()
	l := compatBash.start(t, "")
	l.expect("false last", 1, "")
	l.expect(`echo "[$? $_]"`, 0, "[1 last]")
}

func TestATypedLineSetsAsideTheTextAfterTheCursorToo(t *testing.T) {
	const left = "\x1b[D"
	modes := map[string]string{"emacs": "set -o emacs\n", "vi": "set -o vi\n"}
	for _, name := range slices.Sorted(maps.Keys(modes)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// With PS0 out of reach, lineup types a line into the editor, as it does in bash 3.2.
			l := bash.start(t, modes[name]+"readonly PS0\n")
			l.awaitPrompt()
			const rest = "; echo after >>draft"
			l.send("echo before >>draft" + rest + strings.Repeat(left, len(rest)))
			l.runner.Typed(false)
			l.until("the draft", func() bool { return strings.Contains(l.screen.String(), rest) })

			l.expect("echo ours", 0, "ours")
			if ran := l.file("draft"); ran != "" {
				t.Fatalf("part of the draft ran, and wrote %q", ran)
			}
			l.send("\r")
			l.until("the whole draft to run", func() bool { return l.file("draft") == "before\nafter\n" })
		})
	}
}
