package cli

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
	"mvdan.cc/sh/v3/shell"

	"lineup/intercept/keymap"
	"lineup/internal/testing/testenv"
)

func visibleCommands() []*cli.Command { return newApp().VisibleCommands() }

func TestEveryCommandsHelpHasAnExampleAndFitsEightyColumns(t *testing.T) {
	pages := []string{generalHelp()}
	for _, command := range visibleCommands() {
		page := commandHelp(command)
		_, examples, _ := strings.Cut(page, "Examples:")
		if !strings.Contains(examples, "lineup "+command.Name) {
			t.Errorf("%s has no example", command.Name)
		}
		pages = append(pages, page)
	}
	for line := range strings.SplitSeq(strings.Join(pages, ""), "\n") {
		if len(line) > helpWidth {
			t.Errorf("too wide: %q", line)
		}
	}
}

func TestTheExamplesUseOnlyFlagsThatExist(t *testing.T) {
	for _, command := range visibleCommands() {
		for _, example := range topics[command.Name].Examples {
			words, err := shell.Fields(example.Term, nil)
			if err != nil || words[0] != "lineup" {
				continue // it is a pipeline, or another program's
			}
			for _, word := range words {
				if strings.HasPrefix(word, "-") && findFlag(command.Flags, word) == nil {
					t.Errorf("%s: there is no flag %s", example.Term, word)
				}
			}
		}
	}
}

func TestTheReferencePageHasEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	var wanted []string
	flags := runFlags()
	for _, command := range visibleCommands() {
		wanted = append(wanted, "`"+command.Name)
		flags = append(flags, command.Flags...)
	}
	for _, f := range flags {
		wanted = append(wanted, longName(f))
	}
	for _, word := range wanted {
		if !strings.Contains(string(page), word) {
			t.Errorf("%s is not documented", word)
		}
	}
}

func TestEveryKeyHasADescription(t *testing.T) {
	for _, action := range keymap.Actions() {
		if actionTexts[action] == "" {
			t.Errorf("%s has none", action)
		}
	}
}

func TestTheManPageFormatsWithoutWarningsAndIsComplete(t *testing.T) {
	var source, warnings strings.Builder
	err := writeManPage(&source, "1.2.3")
	if err != nil {
		t.Fatal(err)
	}
	groff := exec.Command(testenv.Program(t, "groff"), "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n")
	groff.Stdin = strings.NewReader(source.String())
	groff.Stderr = &warnings
	page, err := groff.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatalf("%v\n%s", err, &warnings)
	}

	wanted := []string{`Ctrl-\, Alt-q`, "{{output}}", "EXIT STATUS", "ENVIRONMENT", "~/.config/lineup/config.toml"}
	for _, command := range visibleCommands() {
		wanted = append(wanted, synopsis(command))
		for _, e := range slices.Concat(describeFlags(command.Flags), topics[command.Name].Examples) {
			wanted = append(wanted, e.Term, e.Text)
		}
	}
	for _, action := range keymap.Actions() {
		wanted = append(wanted, "("+action.String()+")")
	}
	for _, text := range wanted {
		if !strings.Contains(string(page), text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestCompletionFollowsTheLine(t *testing.T) {
	for typed, want := range map[string]string{
		"re":                    "resume restore reply",
		"c":                     "claude codex continue clear",
		"restore --di":          "--discard",
		"log -n":                "-n",
		"--agent claude --ss":   "--ssh",
		"add --to ":             "claude codex",
		"run --on-fail ":        "stop skip",
		"run --gate make ":      "",
		"run --commit plan.md ": "claude codex",
		"run plan.md claude --": "",
		"claude --":             "",
		"init ":                 "bash fish zsh",
	} {
		var words []string
		for _, each := range completions(newApp(), []string{"claude", "codex"}, strings.Split(typed, " ")) {
			words = append(words, each.word)
			if each.description == "" {
				t.Errorf("%s has no description", each.word)
			}
		}
		wanted := strings.Fields(want)
		slices.Sort(words)
		slices.Sort(wanted)
		if !slices.Equal(words, wanted) {
			t.Errorf("%q completes to %q", typed, words)
		}
	}
}
