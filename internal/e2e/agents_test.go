package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"lineup/internal/testing/testenv"
	"lineup/queue/api"
)

// An agent is a real coding agent, and how a user works it.
type agent struct {
	name  string
	flags string
	// setUp points it at the model, and returns its environment.
	setUp func(*world) []string
	// escapes is how often Esc is pressed to cancel.
	escapes int
	// dialog, trust and menu are text of its permission dialog, of its dialog for a new
	// directory and of its menu of models.
	dialog, trust, menu string
	// menuCommand opens that menu, if /model does not.
	menuCommand string
	// compact and fresh are slash commands.
	compact, fresh string
	unknownCommand fate
	// backgroundSubagents is set if it ends its own turn while a subagent works.
	backgroundSubagents bool
}

// A fate is what an agent does with a slash command that it does not have.
type fate uint8

const (
	rejected fate = iota // it says that it has no such command
	ignored              // Enter does nothing
	passed               // it goes to the model
)

// interrupt cancels the turn. An agent may ignore Esc in a turn's first moments.
func (a agent) interrupt(w *world) {
	w.t.Helper()
	var pressed time.Time
	w.await("cancelled", func(s api.Status) bool {
		if time.Since(pressed) > 5*time.Second && strings.Contains(s.Reason, "working") {
			w.send(strings.Repeat("\x1b[27u", a.escapes-1) + "\x1b")
			pressed = time.Now()
		}
		return strings.Contains(s.Reason, "cancelled")
	})
}

func claude() agent {
	return agent{
		name:                "claude",
		dialog:              "Do you want to proceed?",
		escapes:             1,
		trust:               "trust this folder",
		menu:                "Select model",
		compact:             "/compact",
		fresh:               "/clear",
		backgroundSubagents: true,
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
		name:                "codex",
		flags:               " --no-daemon", // the daemon copies 400 MB into HOME and outlives the test
		dialog:              "Would you like to run",
		escapes:             1,
		trust:               "rust this",
		menu:                "Select Model",
		compact:             "/compact",
		fresh:               "/clear",
		backgroundSubagents: true,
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
		name:           "gemini",
		dialog:         "Allow execution",
		escapes:        1,
		trust:          "Do you trust",
		menu:           "Esc to close",
		compact:        "/compress",
		fresh:          "/clear",
		unknownCommand: passed,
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

const qwenSettings = `{"security": {"auth": {"selectedType": "anthropic"}}, "general": {"enableAutoUpdate": false},
	"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}, "memory": {"enableManagedAutoMemory": false},
	"tools": {"approvalMode": "default"}, "permissions": {"allow": ["Bash(await *)", "Agent"]}}`

func qwen() agent {
	return agent{
		name:                "qwen",
		dialog:              "Allow execution",
		escapes:             1,
		trust:               "Do you trust",
		menu:                "Esc to close",
		compact:             "/compress",
		fresh:               "/clear",
		backgroundSubagents: true,
		setUp: func(w *world) []string {
			w.write(w.home+"/.qwen/settings.json", qwenSettings)
			return []string{"ANTHROPIC_BASE_URL=" + w.url, "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_MODEL=mock"}
		},
	}
}

func opencode() agent {
	return agent{
		name:           "opencode",
		dialog:         "Permission required",
		escapes:        2,
		menu:           "Select model",
		compact:        "/compact",
		fresh:          "/new",
		unknownCommand: ignored,
		setUp: func(w *world) []string {
			w.write(w.home+"/.config/opencode/opencode.json", fmt.Sprintf(`{"model": "mock/mock", "autoupdate": false, "share": "disabled",
				"enabled_providers": ["mock"], "permission": {"bash": {"*": "allow", "touch *": "ask"}},
				"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": "made-up"},
				"models": {"mock": {"name": "mock", "modalities": {"input": ["text", "image"], "output": ["text"]},
				"limit": {"context": 200000, "output": 8000}}}}}}`, w.url))
			return []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
				"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_CLAUDE_CODE=1", "npm_config_offline=true",
			}
		},
	}
}

func pi() agent {
	return agent{
		name:           "pi",
		escapes:        1,
		trust:          "rust",
		menu:           "Enter to select",
		compact:        "/compact",
		fresh:          "/new",
		unknownCommand: passed,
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
		name:    "copilot",
		flags:   " --allow-tool='shell(await)'",
		dialog:  "Do you want to",
		escapes: 2,
		trust:   "Do you trust",
		menu:    "Search models",
		compact: "/compact",
		fresh:   "/new",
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
	path := testenv.Agent(w.t, a.name)
	needIsolation(w.t)
	must(w.t, os.Symlink(path, w.root+"/bin/"+a.name))
	w.env = append(w.env, a.setUp(w)...)
	return w
}

func (a agent) line() string { return a.name + a.flags }

func (a agent) wrapped() string { return "lineup --debug-log ../trace " + a.line() }

// start returns a world in which the agent is ready under lineup.
func (a agent) start(t *testing.T, shell string) *world {
	t.Helper()
	return a.install(newWorld(t, shell)).open().launch(a.wrapped())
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

func commonAgents() []agent {
	return append(mainAgents(), gemini(), qwen(), opencode(), pi(), copilot())
}

// allAgents includes the newer agents only on request, to keep the default run short.
func allAgents() []agent {
	if allSettings() {
		return append(commonAgents(), newerAgents()...)
	}
	return commonAgents()
}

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
