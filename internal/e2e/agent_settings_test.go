package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// allSettings reports whether to run each agent with each of its unusual settings, and
// the newer agents through every test of the others.
func allSettings() bool { return os.Getenv("LINEUP_TEST_ALL_SETTINGS") != "" }

// A setting is an unusual way to run an agent.
type setting struct {
	name  string
	agent agent
	flags string
	// file, in the home directory, gets text added to it.
	file, text string
	// config is lineup's own.
	config  string
	columns int
	// notice, if set, is in a dialog that the agent starts with.
	notice string
	// always is set for those that run by default.
	always bool
	// unclearErrors is set if the screen does not tell a failure from a cancel.
	unclearErrors bool
	// also names more scenarios to run, where the setting changes how the state is read.
	also []string
}

func unusualSettings() []setting {
	const codexFile, geminiFile, qwenFile = ".codex/config.toml", ".gemini/settings.json", ".qwen/settings.json"
	longName := " --name " + strings.Repeat("n", 64)
	return []setting{
		{
			name: "long-name-and-enter-as-newline", agent: claude(), flags: longName, columns: 60, always: true,
			file: ".claude/keybindings.json", text: `{"bindings": [{"context": "Chat", "bindings": {"enter": "chat:newline"}}]}`,
		},
		{name: "ultra", agent: codex(), flags: " -c model_reasoning_effort=ultra", always: true},
		{name: "screen-reader", agent: claude(), flags: " --ax-screen-reader"},
		{name: "pure", agent: opencode(), flags: " --pure", unclearErrors: true, also: []string{"cancel-mid-stream", "deny"}},
		{name: "mini", agent: opencode(), flags: " --mini", unclearErrors: true, also: []string{"cancel-mid-stream"}},
		{
			name: "padded-inline", agent: pi(), flags: " --tui-mode regular" + longName, columns: 60,
			file: ".pi/agent/settings.json", text: `{"editorPaddingX": 3, "outputPad": 0, "showHardwareCursor": true, "quietStartup": true}`,
		},
		{name: "screen-reader", agent: copilot(), flags: " --screen-reader", unclearErrors: true},
		{name: "screen-reader", agent: gemini(), flags: " --screen-reader"},
		{name: "screen-reader", agent: qwen(), flags: " --screen-reader"},
		{name: "no-title", agent: gemini(), file: geminiFile, text: `{"ui": {"hideWindowTitle": true}}`, also: []string{"approve"}},
		{
			name: "no-title-chinese-vim", agent: qwen(),
			file: qwenFile, text: `{"general": {"vimMode": true, "language": "zh"}, "ui": {"hideWindowTitle": true, "useTerminalBuffer": false}}`,
		},
		{
			name: "enter-as-newline", agent: codex(), config: "[agents.codex]\nsubmit = 'ctrl+j'\n",
			file: codexFile, text: `tui.keymap = {composer.submit = "ctrl-j", editor.insert_newline = "enter"}`,
		},
		{
			name: "vim-inline-no-footer", agent: codex(), flags: " --no-alt-screen",
			file: codexFile, text: `tui = {vim_mode_default = true, animations = false, status_line = [], terminal_title = []}`,
		},
		{name: "vim-light-theme", agent: claude(), file: ".claude.json", text: `{"editorMode": "vim", "theme": "light-ansi"}`},
		{
			name: "vim-plain-no-footer", agent: gemini(), file: geminiFile,
			text: `{"general": {"vimMode": true}, "ui": {"useBackgroundColor": false, "hideFooter": true, "useAlternateBuffer": true, "showStatusInTitle": true}}`,
		},
		{name: "system-theme-wide", agent: opencode(), columns: 160, file: ".config/opencode/tui.json", text: `{"theme": "system"}`},
		{
			name: "inline-narrow-never-ask", agent: kimi(), flags: " --auto", columns: 60, notice: "Fullscreen mode is here",
			file: ".kimi-code/tui.toml", text: "tui_mode = 'regular'\ntheme = 'light'",
		},
		{
			name: "system-theme-wide-no-speed", agent: opencode2(), columns: 160,
			file: ".config/opencode/cli.json", text: `{"theme": {"name": "system"}, "session": {"tps": false}, "animations": false}`,
		},
		{name: "plan-narrow", agent: cline(), flags: " --plan", columns: 60},
		{
			name: "plain-long-name", agent: copilot(), flags: " --no-color --no-mouse" + longName, columns: 60,
			file: ".copilot/settings.json", text: `{"scrollbar": false, "statusLine": {"type": "command", "command": "echo Working tree clean"}}`,
		},
	}
}

// TestConformanceWithUnusualSettings checks that rows wait for a turn, go after a clean
// one, and stay after one that fails.
func TestConformanceWithUnusualSettings(t *testing.T) {
	t.Parallel()
	for _, s := range unusualSettings() {
		if !s.always && !allSettings() {
			continue
		}
		for _, more := range scenarios() {
			if slices.Contains(s.also, more.name) {
				t.Run(s.agent.name+"/"+s.name+"-"+more.name, func(t *testing.T) {
					t.Parallel()
					more.run(s.start(t), s.agent)
				})
			}
		}
		t.Run(s.agent.name+"/"+s.name, func(t *testing.T) {
			t.Parallel()
			const first, failing = "one [hold]\n\nand more", "two [mute] [fail]"
			w := s.start(t)
			for _, row := range []string{first, "!note command", failing, "!note never"} {
				w.lineup("add", row)
			}
			w.until("the model to hold", w.model.Holding)
			w.waitsFor(reason.Working)
			w.note("released")
			w.model.Release()
			w.until("the command", func() bool { return slices.Contains(w.journal(), "command") })
			w.until("the model to hold", w.model.Holding)
			w.waitsFor(reason.Working)
			w.model.Release()

			want := reason.TurnFailed
			if s.unclearErrors {
				want = reason.TurnUnclear
			}
			w.await(want.String(), func(s api.Status) bool { return s.Code == want && s.State == queue.Paused })
			started, ended, _ := strings.Cut(turn(first), "\n")
			w.expect(started, "released", ended, "command", turn(failing))
		})
	}
}

func (s setting) start(t *testing.T) *world {
	t.Helper()
	w := s.agent.install(newWorld(t, "bash"))
	if s.file != "" {
		w.addSettings(w.home+"/"+s.file, s.text)
	}
	w.configure(s.config)
	w.open()
	if s.columns > 0 {
		w.resize(s.columns, 30)
	}
	if s.notice == "" {
		return w.launch(s.agent.wrapped() + s.flags)
	}
	w.enter(s.agent.wrapped() + s.flags)
	w.answer(s.notice, "Escape")
	w.idle()
	return w
}

// addSettings adds to a JSON or TOML file, which need not exist.
func (w *world) addSettings(path, text string) {
	w.t.Helper()
	old, _ := os.ReadFile(path)
	if old == nil || !strings.HasSuffix(path, ".json") {
		w.write(path, string(old)+"\n"+text)
		return
	}
	var settings, added map[string]any
	must(w.t, json.Unmarshal(old, &settings))
	must(w.t, json.Unmarshal([]byte(text), &added))
	mergeTables(settings, added)
	merged, err := json.Marshal(settings)
	must(w.t, err)
	w.write(path, string(merged))
}

func mergeTables(table, added map[string]any) {
	for key, value := range added {
		inner, hasTable := table[key].(map[string]any)
		innerAdded, addsTable := value.(map[string]any)
		if hasTable && addsTable {
			mergeTables(inner, innerAdded)
		} else {
			table[key] = value
		}
	}
}
