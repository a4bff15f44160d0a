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

func gemini() agent {
	return agent{
		name: "gemini", cancel: []string{"Escape"}, approve: []string{"Enter"}, deny: []string{"Escape"}, dialog: "Allow execution",
		setUp: func(w *world) []string {
			w.write(w.home+"/.gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}},
				"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}, "privacy": {"usageStatisticsEnabled": false},
				"telemetry": {"enabled": false}, "model": {"name": "gemini-2.5-pro"}}`)
			w.write(w.home+"/.gemini/policies/test.toml", "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'await'\ndecision = 'allow'\npriority = 100\n")
			w.write(w.home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, w.work))
			return []string{"GOOGLE_GEMINI_BASE_URL=" + w.url, "GEMINI_API_KEY=made-up"}
		},
	}
}

func qwen() agent {
	return agent{
		name: "qwen", cancel: []string{"Escape"}, approve: []string{"Enter"}, deny: []string{"Escape"}, dialog: "Allow execution",
		setUp: func(w *world) []string {
			w.write(w.home+"/.qwen/settings.json", `{"security": {"auth": {"selectedType": "anthropic"}}, "general": {"enableAutoUpdate": false},
				"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}, "memory": {"enableManagedAutoMemory": false},
				"tools": {"approvalMode": "default"}, "permissions": {"allow": ["Bash(await *)"]}}`)
			return []string{"ANTHROPIC_BASE_URL=" + w.url, "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_MODEL=mock"}
		},
	}
}

func opencode() agent {
	return agent{
		name: "opencode", cancel: []string{"Escape", "Escape"}, approve: []string{"Enter"}, deny: []string{"Escape"}, dialog: "Permission required",
		setUp: func(w *world) []string {
			w.write(w.home+"/.config/opencode/opencode.json", fmt.Sprintf(`{"model": "mock/mock", "autoupdate": false, "share": "disabled",
				"enabled_providers": ["mock"], "permission": {"bash": {"*": "allow", "touch *": "ask"}},
				"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": "made-up"},
				"models": {"mock": {"name": "mock", "limit": {"context": 200000, "output": 8000}}}}}}`, w.url))
			return []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
				"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_CLAUDE_CODE=1", "npm_config_offline=true",
			}
		},
	}
}

func pi() agent {
	return agent{
		name: "pi", cancel: []string{"Escape"},
		setUp: func(w *world) []string {
			w.write(w.home+"/.pi/agent/models.json", fmt.Sprintf(`{"providers": {"mock": {"baseUrl": "%s/v1", "api": "openai-completions",
				"apiKey": "made-up", "models": [{"id": "mock"}]}}}`, w.url))
			w.write(w.home+"/.pi/agent/settings.json", `{"defaultProvider": "mock", "defaultModel": "mock", "enableInstallTelemetry": false}`)
			return []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"}
		},
	}
}

func copilot() agent {
	return agent{
		name: "copilot", flags: " --allow-tool='shell(await)'",
		cancel: []string{"Escape", "Escape"}, approve: []string{"Enter"}, deny: []string{"Escape"}, dialog: "Do you want to",
		setUp: func(w *world) []string {
			w.write(w.home+"/.copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, w.work))
			return []string{
				"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=mock",
				"COPILOT_PROVIDER_BASE_URL=" + w.url + "/v1", "COPILOT_PROVIDER_API_KEY=made-up",
			}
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
	return a.install(newWorld(t, shell)).open().launch("lineup --debug-log ../trace " + a.line())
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

func allAgents() []agent { return append(mainAgents(), gemini(), qwen(), opencode(), pi(), copilot()) }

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
