package plan

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue/row"
)

func fill(t *testing.T, line, text string) row.Row {
	t.Helper()
	typed, err := Fill(row.Typed(line), text, row.Default())
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	parsed, err := row.Default().Parse(typed)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return parsed.Row
}

func TestTextStaysDataInEveryShell(t *testing.T) {
	texts := []string{
		"two words", "it's", `"; echo ran; "`, `'; echo ran; '`, `\'; echo ran; #`, `a\`, `\\ \n`, "$(echo ran) `echo ran` (echo ran)",
		"$HOME ~ * {a,b} !! %self", "a\necho ran", "--fix", ArgsMark,
	}
	// Each command prints its second part, with @ for the text.
	commands := [][2]string{
		{`!printf '[%s]' {{args}}`, "[@]"},
		{`!printf '[%s]' 'a {{args}} b' x{{args}}y`, "[a @ b][x@y]"},
		{`/gate --fix printf '[%s]' "it's {{args}}" "\"{{args}}"`, `[it's @]["@]`},
		{`/queue !printf '[%s]' \' "$(printf %s {{args}})"`, "['][@]"},
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			var script, want strings.Builder
			for _, command := range commands {
				for _, text := range texts {
					script.WriteString(fill(t, command[0], text).Text + "; echo\n")
					want.WriteString(strings.ReplaceAll(command[1], "@", text) + "\n")
				}
			}
			run := exec.Command(testenv.Program(t, shell), "-c", script.String())
			run.Env = []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"}
			got, err := run.Output()
			if err != nil || string(got) != want.String() {
				t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, got, want.String())
			}
		})
	}
}

func TestAMarkThatQuotingCannotProtectIsRefused(t *testing.T) {
	for _, command := range []string{
		"cat <<E\n{{args}}\nE", "echo `echo {{args}}`", "echo $(( {{args}} ))", "echo ${x:-{{args}}}", "echo $'{{args}}'",
		"echo # {{args}}", `echo \{{args}}`, "echo ${{args}}", "[[ {{args}} -eq 1 ]]", "a[{{args}}]=1", `echo '\' {{args}}`,
	} {
		_, err := Fill(row.Typed("!"+command), "x", row.Default())
		if !errors.Is(err, errUnsafeMark) {
			t.Errorf("%s: %v", command, err)
		}
	}
	_, err := Fill(row.Typed("!cd {{args}}"), "", row.Default())
	if !errors.Is(err, errNoText) {
		t.Errorf("with no text: %v", err)
	}
}

func TestTextCannotTurnAPromptIntoAnythingElse(t *testing.T) {
	for _, line := range []string{"{{args}}", "/queue {{args}}", "/{{args}}", "{{args}}{{args}}", "fix {{args}}"} {
		for _, text := range []string{"!rm x", "/gate rm x", "gate rm x", "/queue !rm x", "/clear", "{{output}}"} {
			got := fill(t, line, text)
			isPlain := got.Kind == row.Prompt && !got.WantsOutput() && !row.Default().Claims(got.Text)
			if !isPlain || !strings.Contains(got.Text, text) || strings.HasPrefix(got.Text, "/clear") {
				t.Errorf("%s with %s: %+v", line, text, got)
			}
		}
	}
	if got := fill(t, "fix {{args}}: {{output}}", "it's"); got.Text != "fix it's: {{output}}" || !got.WantsOutput() {
		t.Errorf("%+v", got)
	}
}
