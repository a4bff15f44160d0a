package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"lineup/internal/e2e/mock"
)

func newerAgents() []agent { return []agent{kimi(), opencode2(), cline()} }

// TestNewerAgentsTellHowATurnEnded is their short stand-in for TestConformance.
func TestNewerAgentsTellHowATurnEnded(t *testing.T) {
	eachAgent(t, newerAgents(), func(t *testing.T, a agent) {
		passThenFail(a.start(t, "bash"))
	})
}

func TestNewerAgentsReplyToShortAndLongPrompts(t *testing.T) {
	eachAgent(t, newerAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.prints("lineup ask 'one [say Yes, café.]'", "Yes, café.\n")
		long := strings.Repeat("a line\n", 20) + "[tool await .]"
		w.prints("lineup ask '"+long+"'", mock.Reply+"\n")
	})
}

func passThenFail(w *world) {
	for _, line := range []string{"one [lines 60]", "!note between", "two [fail]", "!note never"} {
		w.lineup("add", line)
	}
	w.reason("turn failed")
	w.expect(turn("one [lines 60]"), "between", turn("two [fail]"))
}

func kimi() agent {
	return agent{
		name:           "kimi",
		dialog:         "Run this command?",
		escapes:        1,
		trust:          "Trust this project?",
		menu:           "Select a model",
		compact:        "/compact",
		fresh:          "/new",
		unknownCommand: passed,
		setUp: func(w *world) []string {
			w.write(w.home+"/.kimi-code/config.toml", fmt.Sprintf(`default_model = "mock"
				telemetry = false
				providers.mock = {type = "openai", base_url = "%s/v1", api_key = "made-up"}
				models.mock = {provider = "mock", model = "mock", max_context_size = 200000}
				permission.rules = [{decision = "allow", pattern = "Bash(await *)"}]`, w.url))
			digest := sha256.Sum256([]byte(w.work))
			w.write(fmt.Sprintf("%s/.kimi-code/workspace-trust/wd_project_%x", w.home, digest[:6]), fmt.Sprintf(`{"root": %q, "trustedAt": 1}`, w.work))
			return nil
		},
	}
}

func opencode2() agent {
	a := opencode()
	a.name = "opencode2"
	a.flags = " --standalone" // its shared service outlives the test
	return a
}

func cline() agent {
	return agent{
		name:           "cline",
		flags:          " --data-dir ../home/.cline/data", // with this, it starts no shared hub to outlive the test
		dialog:         "Approve tool call?",
		escapes:        1,
		menu:           "Theme",
		menuCommand:    "/theme", // after Esc in /model, its editor takes no more keys
		compact:        "/compact",
		fresh:          "/clear",
		unknownCommand: passed,
		setUp: func(w *world) []string {
			w.write(w.home+"/.cline/data/settings/providers.json", fmt.Sprintf(`{"version": 1, "lastUsedProvider": "openai-compatible",
				"providers": {"openai-compatible": {"updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual",
				"settings": {"provider": "openai-compatible", "apiKey": "made-up", "model": "mock", "baseUrl": "%s/v1"}}}}`, w.url))
			return []string{
				"CLINE_DISABLE_CLINE_PASS_NOTICE=1", "CLINE_NO_AUTO_UPDATE=1", "CLINE_TELEMETRY_DISABLED=1",
			}
		},
	}
}

// The model is named in the user's configuration, so it answers only if that is read.
func TestBothOpenCodesAreFollowedUnderOneNameAndKeepTheirConfiguration(t *testing.T) {
	eachAgent(t, []agent{opencode(), opencode2()}, func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		must(t, os.Rename(w.root+"/bin/"+a.name, w.root+"/bin/opencode"))
		a.name = "opencode"
		w.write(w.home+"/tui.json", "{}")
		w.env = append(w.env, "OPENCODE_TUI_CONFIG="+w.home+"/tui.json")
		w.open().launch(a.wrapped())
		passThenFail(w)
	})
}
