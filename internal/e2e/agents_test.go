package e2e

import (
	"fmt"
	"os"
	"testing"

	"lineup/internal/need"
)

// An agent is a real coding agent, and how a user works it.
type agent struct {
	name, flags string
	// setUp points it at the model, and returns its environment.
	setUp func(*world) []string
	// cancel, approve and deny are keys. dialog is text of a permission dialog.
	cancel, approve, deny []string
	dialog                string
}

func claude() agent {
	return agent{
		name: "claude", cancel: []string{"Escape"}, approve: []string{"Enter"}, deny: []string{"Escape"}, dialog: "Do you want to proceed?",
		setUp: func(w *world) []string {
			const key = "mock-key-01234567890"
			w.write(w.home+"/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding": true, "theme": "dark", "hasSeenAutoDefaultNudge": true,
				"hasSeenAutoDefaultNotice": true, "customApiKeyResponses": {"approved": [%q]}, "projects": {%q: {"hasTrustDialogAccepted": true}}}`, key, w.work))
			w.write(w.home+"/.claude/settings.json", `{"permissions": {"defaultMode": "default", "allow": ["Bash(await:*)", "Bash(lineup:*)"]}}`)
			return []string{
				"ANTHROPIC_BASE_URL=" + w.url, "ANTHROPIC_API_KEY=" + key, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
				"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
			}
		},
	}
}

func codex() agent {
	return agent{
		name: "codex", flags: " --no-daemon", // the daemon copies 400 MB into HOME and outlives the test
		cancel: []string{"Escape"}, approve: []string{"Enter"}, deny: []string{"Escape"}, dialog: "Would you like to run",
		setUp: func(w *world) []string {
			w.write(w.home+"/.codex/config.toml", fmt.Sprintf(`model = "mock"
				model_provider = "mock"
				check_for_update_on_startup = false
				approval_policy = "on-request"
				sandbox_mode = "workspace-write"
				analytics.enabled = false
				feedback.enabled = false
				features = {daemon_updates = false, plugins = false, apps = false}
				model_providers.mock = {name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_API_KEY"}
				projects.%q.trust_level = "trusted"`, w.url, w.work))
			return []string{"MOCK_API_KEY=made-up"}
		},
	}
}

// install puts the agent on the world's PATH.
func (a agent) install(w *world) *world {
	w.t.Helper()
	path := need.Agent(w.t, a.name)
	needIsolation(w.t)
	must(w.t, os.Symlink(path, w.root+"/bin/"+a.name))
	w.env = append(w.env, a.setUp(w)...)
	return w
}

func (a agent) line() string { return a.name + a.flags }

// start returns a world in which the agent is ready under lineup.
func (a agent) start(t *testing.T, shell string) *world {
	t.Helper()
	return a.install(newWorld(t, shell)).open().launch("lineup " + a.line())
}

// eachAgent runs a test with each agent.
func eachAgent(t *testing.T, agents []agent, test func(*testing.T, agent)) {
	t.Helper()
	t.Parallel()
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(t, a)
		})
	}
}

func mainAgents() []agent { return []agent{claude(), codex()} }

// eachPair runs a test with Claude Code and Codex, under bash and zsh.
func eachPair(t *testing.T, test func(*testing.T, *world, agent)) {
	t.Helper()
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		for _, shell := range []string{"bash", "zsh"} {
			t.Run(shell, func(t *testing.T) {
				t.Parallel()
				test(t, a.start(t, shell), a)
			})
		}
	})
}
