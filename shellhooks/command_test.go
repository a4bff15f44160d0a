package shellhooks

import (
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

func TestNoPagerIsForOneCommand(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.either("MANPAGER='un exported'\n", "set -g MANPAGER 'un exported'\n"), "PAGER=it's mine")
		const show = `sh -c 'echo "$PAGER,${GIT_PAGER-unset},${MANPAGER-unset},${BAT_PAGER-unset}."'`
		l.expectOf(Command{Text: show, NoPager: true}, 0, "cat,cat,cat,cat.\n")
		l.expect(show, 0, "it's mine,unset,unset,unset.\n")
		l.expect("echo $MANPAGER", 0, "un exported\n")

		l.expectOf(Command{Text: "export GIT_PAGER=most; export BAT_PAGER=cat; PAGER=cat true", NoPager: true}, 0, "")
		l.expect(show, 0, "it's mine,most,unset,cat.\n")
	})
}

func TestNoPagerWinsOverGitsConfiguration(t *testing.T) {
	testenv.Program(t, "git")
	each(t, allShells, func(t *testing.T, v variant) {
		v.files = map[string]string{".gitconfig": "[core]\npager = sed s/^/paged:/\n[pager]\nvar = sed s/^/paged:/\n"}
		l := v.start(t, "")
		for noPager, wantPaged := range map[bool]bool{false: true, true: false} {
			for _, text := range []string{"git --paginate config --list", "git var -l"} {
				_, output := l.do(Command{Text: text, NoPager: noPager})
				if !strings.Contains(output, "core.pager") || strings.Contains(output, "paged:core") != wantPaged {
					t.Errorf("%s with NoPager %t: %q", text, noPager, output)
				}
			}
		}
	})
}

func TestACommandThatReplacesTheShellKeepsItsPagers(t *testing.T) {
	for text, silenced := range map[string]bool{"exec zsh": false, "cd x && exec bash -l": false, "exec >log; git log": true, "docker exec x ls": true} {
		got := Command{Text: text, NoPager: true}.pagers() != nil
		if got != silenced {
			t.Errorf("%q: silenced is %t", text, got)
		}
	}
}

func TestTheShellsOwnRuleMakesACommandPrivate(t *testing.T) {
	each(t, allShells, func(t *testing.T, v variant) {
		l := v.start(t, v.pick(
			"HISTCONTROL=ignoreboth; HISTIGNORE='&:true a\\:b*:true [[:digit:]]*end'\n",
			"setopt histignorespace histignoredups; HISTORY_IGNORE='(true a:b*|true [[:digit:]]*end)'\n",
			"",
		))
		for _, c := range []struct {
			text    string
			private bool
		}{
			{"true public", false},
			{"true public", false},
			{" true secret", true},
			{" true secret\ntrue secret", true},
			{"true a:b secret", !v.isFish()},
			{"true 1 secret\ntrue end", !v.isFish()},
			{"true plain\n true plain", false},
		} {
			text := c.text
			if !c.private { // in fish, which has no patterns
				text = strings.ReplaceAll(text, "secret", "open")
			}
			l.expect(text, 0, "")
			if l.runner.Private() != c.private {
				t.Errorf("%q: private is %t", text, l.runner.Private())
			}
		}
		history := l.history(v)
		leaked := strings.Contains(history, "secret") || strings.Contains(history, "lineup")
		if leaked || strings.Count(history, "public") != 1 || strings.Count(history, "plain") != 2 {
			t.Errorf("history:\n%s", history)
		}
	})
}

func TestALeadingSpaceIsNotPrivateWithoutTheRule(t *testing.T) {
	each(t, posixShells, func(t *testing.T, v variant) {
		l := v.start(t, "")
		l.expect(" true spaced", 0, "")
		if l.runner.Private() || !strings.Contains(l.history(v), "spaced") {
			t.Errorf("history:\n%s", l.file("saved"))
		}
	})
}
