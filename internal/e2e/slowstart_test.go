package e2e

import "testing"

// Codex says that it is idle while it starts its MCP servers, but refuses /clear until they are up.
func TestAFreshConversationWaitsForCodexsServers(t *testing.T) {
	t.Parallel()
	a := codex()
	w := a.install(newWorld(t, "bash"))
	w.script("slow-server", "await "+w.work+"/up")
	config := w.home + "/.codex/config.toml"
	w.write(config, w.read(config)+"\nmcp_servers.slow = {command = '"+w.root+"/bin/slow-server', startup_timeout_sec = 300}\n")
	w.write("plan.md", "- one\n- two\n")
	w.open().enter("lineup --load plan.md --fresh " + a.line())
	w.see("is disabled while a task is in progress")
	w.write("up", "")
	w.expect(turn("one"), turn("two"))
}

// Claude Code shows a new conversation before the user's own hook for that has finished.
func TestAFreshConversationWaitsForClaudesHooks(t *testing.T) {
	t.Parallel()
	a := claude()
	w := a.install(newWorld(t, "bash"))
	hook := `{"matcher": "clear", "hooks": [{"type": "command", "command": "sleep 0.3"}]}`
	w.addSettings(w.home+"/.claude/settings.json", `{"hooks": {"SessionStart": [`+hook+`]}}`)
	w.write("plan.md", "- one\n- two\n- three\n")
	w.runs(0, a.after("--fresh", "plan.md"), "3 of 3")
	w.expect(turn("one"), turn("two"), turn("three"))
}
