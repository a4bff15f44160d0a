package e2e

import (
	"testing"

	"lineup/internal/testing/testenv"
)

func TestTabCompletesLineupsArguments(t *testing.T) {
	const described = "Resume a paused queue"
	for name, c := range map[string]struct{ setUp, listKeys, listed string }{
		"bash": {`eval "$(lineup init --completion bash)"`, "\t\t", "resume"},
		"zsh":  {`autoload -Uz compinit; compinit -u -D; eval "$(lineup init --completion zsh)"`, "\t", described},
		"fish": {"lineup init --completion fish | source", "\t", described},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "bash")
			w.write("roadmap.md", "")
			w.rc(name, c.setUp+"\nnote ready")
			w.open().enter(testenv.Program(t, name))
			w.expect("ready")

			w.send("lineup rest\t--di\t")
			w.see("lineup restore --discard")
			w.press("C-u")
			w.send("lineup run --on-fail sk\troad\tcod\t")
			w.see("lineup run --on-fail skip roadmap.md codex")
			w.press("C-u")
			w.send("lineup res" + c.listKeys)
			w.see(c.listed)
		})
	}
}
