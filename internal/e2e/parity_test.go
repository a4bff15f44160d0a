package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lineup/internal/e2e/mock"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// A midTurnAction is something that a user does while the agent works.
type midTurnAction struct {
	name string
	// only names the one agent that has the feature, if the other does not.
	only string
	do   func(u midTurnUser)
	// sends is part of the message that the model gets for it, if it gets one.
	sends string
}

// A midTurnUser works an agent, bare or under lineup.
type midTurnUser struct {
	*world
	agent agent
	bare  bool
}

// write types text, and waits until it shows.
func (u midTurnUser) write(text string) {
	u.t.Helper()
	u.send(text)
	u.see(strings.TrimSpace(text))
}

// submit presses Enter. A bare agent takes one that comes right after text for part of a
// paste, so a caret movement goes first.
func (u midTurnUser) submit() {
	u.t.Helper()
	u.press("End")
	u.press("Enter")
}

func midTurnActions() []midTurnAction {
	longPaste := strings.Repeat("a pasted line\n", 399) + "the last pasted line"
	return []midTurnAction{
		{name: "a command that opens a dialog", do: func(u midTurnUser) {
			u.write("/model")
			u.submit()
			u.see(u.agent.menu)
			u.press("Escape")
			u.miss(u.agent.menu)
		}},
		{name: "a command picked from the menu", do: func(u midTurnUser) {
			dialog := either(u.agent.name == "claude", "Version:", "Session status")
			u.send("/statu")
			u.see("/status")
			u.submit()
			u.see(dialog)
			u.press("Escape")
			u.miss(dialog)
		}},
		{name: "a side question", sends: "which way", do: func(u midTurnUser) {
			u.write("/btw which way")
			u.submit()
			u.until("its answer, during the turn", func() bool { return slices.Contains(u.journal(), "< which way") })
			if u.agent.name == "claude" {
				u.see("/btw which way", mock.Reply)
				u.press("Escape")
				u.miss("/btw which way")
				return
			}
			u.see("Ask a follow-up")
			u.press("C-c")
			u.see("Archive “")
			u.press("Right", "Enter")
			u.miss("Archive “")
		}},
		{name: "a skill picked from the menu", only: "claude", sends: "Ship to staging", do: func(u midTurnUser) {
			u.send("/dep")
			u.see("/deploy")
			u.submit()
		}},
		{name: "a file picked by @", sends: "src/deep/calculator.go", do: func(u midTurnUser) {
			u.write("explain @calcu")
			u.see("calculator.go")
			u.press("Tab")
			u.miss("@calcu")
			u.write(" briefly")
			u.submit()
		}},
		{name: "a long paste", sends: "the last pasted line", do: func(u midTurnUser) {
			u.write("read ")
			u.paste(longPaste)
			u.see("read [Paste")
			u.submit()
		}},
		{name: "Up to edit what is queued", only: "claude", sends: "queued and edited", do: func(u midTurnUser) {
			u.write("queued")
			u.submit()
			u.see(either(u.bare, "to edit queued", "1 queued"))
			u.press("Up")
			if u.bare {
				u.miss("to edit queued")
			} else {
				u.press("Enter")
			}
			u.write(" and edited")
			u.submit()
			if !u.bare {
				u.press("Escape")
				u.see("↑ rows")
				u.press("Escape")
			}
		}},
		{name: "the agent's keys in mid-line", sends: "half a line", do: func(u midTurnUser) {
			u.write("half a")
			if u.agent.name == "claude" {
				u.press("BTab")
				u.see("accept edits on")
				u.press("C-o")
				u.see("detailed transcript")
				u.press("C-o")
				u.miss("detailed transcript")
			} else {
				u.press("F2")
				u.see("Warnings")
				u.press("F2")
				u.miss("Warnings")
			}
			u.write(" line")
			u.submit()
		}},
	}
}

// perform does each action in a turn of its own, and returns what the model got for each.
func (u midTurnUser) perform(actions []midTurnAction) [][]string {
	var received [][]string
	for i, action := range actions {
		u.t.Log(action.name)
		held := fmt.Sprintf("turn %d [hold]", i)
		u.write(held)
		u.submit()
		u.until("the model to hold", u.model.Holding)
		from := len(u.journal())
		action.do(u)
		if !u.bare {
			u.await("the same turn", func(s api.Status) bool { return s.Code == reason.Working && !s.Failed })
		}
		u.model.Release()
		u.until("the model to answer "+action.sends, func() bool {
			ends := func(line string) bool { return strings.HasPrefix(line, "< ") && strings.Contains(line, action.sends) }
			since := u.journal()[from:]
			return slices.Contains(since, "< "+held) && slices.ContainsFunc(since, ends)
		})
		u.miss("to interrupt")
		if !u.bare {
			u.idle()
		}
		received = append(received, u.messagesSince(from))
	}
	return received
}

// framing is what differs by design: Claude Code marks a paste as someone else's words,
// which lineup avoids, and Codex drops the @ of a file that it picks.
var framing = regexp.MustCompile(`(\\n)*</?pasted_content[^>]*>(\\n)*|@`)

func (u midTurnUser) messagesSince(from int) []string {
	var messages []string
	for _, line := range u.journal()[from:] {
		if message, found := strings.CutPrefix(line, "> "); found {
			message = strings.ReplaceAll(message, u.root, "")
			messages = append(messages, strings.Join(strings.Fields(framing.ReplaceAllString(message, "")), " "))
		}
	}
	return messages
}

func newMidTurnUser(t *testing.T, a agent, bare bool) midTurnUser {
	w := a.install(newWorld(t, "bash"))
	w.write(w.home+"/.claude/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys\n---\nShip to staging.\n")
	w.write("src/deep/calculator.go", "package deep\n")
	w.write("build/calculus.o", "")
	w.write(".gitignore", "build\n")
	w.shell("git init -q")
	w.open()
	if bare {
		w.enter(a.line())
		w.see(either(a.name == "claude", "manual mode on", "mock default"))
	} else {
		w.launch(a.wrapped())
	}
	return midTurnUser{world: w, agent: a, bare: bare}
}

func TestDuringATurnTheModelGetsWhatItWouldFromTheBareAgent(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		actions := slices.DeleteFunc(midTurnActions(), func(action midTurnAction) bool {
			return action.only != "" && action.only != a.name
		})
		var bare, wrapped [][]string
		t.Run("bare", func(t *testing.T) { bare = newMidTurnUser(t, a, true).perform(actions) })
		t.Run("lineup", func(t *testing.T) { wrapped = newMidTurnUser(t, a, false).perform(actions) })
		if bare == nil || wrapped == nil {
			return
		}
		for i, action := range actions {
			if !slices.Equal(bare[i], wrapped[i]) {
				t.Errorf("%s:\n  bare: %.300q\nlineup: %.300q", action.name, bare[i], wrapped[i])
			}
		}
	})
}

func TestSlashCommandsDuringATurnLeaveTheQueueInOrder(t *testing.T) {
	// An immediate command of each agent's, and text of what it opens or prints.
	immediate := map[string]struct{ command, shows string }{
		"claude":   {"/status", "Version:"},
		"codex":    {"/status", "Session status"},
		"gemini":   {"/about", "CLI Version"},
		"qwen":     {"/status", "Runtime"},
		"opencode": {"/status", "No MCP Servers"},
		"pi":       {"/model", "Model Name"},
		"copilot":  {"/tasks", "Subagents"},

		"kimi":      {"/model", "Select a model"},
		"opencode2": {"/models", "Select model"},
	}
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.hold("first [mute]")
		w.send(a.compact[:len(a.compact)-2])
		w.see(a.compact[1:])
		w.press("Enter")
		w.queued(a.compact)
		w.lineup("clear")
		if a.name == "cline" { // its dialogs hide the end of a turn, so all its commands wait
			return
		}
		w.enter("next", immediate[a.name].command)
		w.see(immediate[a.name].shows)
		w.queued("next")
		w.model.Release()
		if printsIt := a.name == "gemini" || a.name == "qwen"; !printsIt {
			w.await("waiting for the dialog", func(s api.Status) bool { return s.NeedsUser })
			w.expect(turn("first [mute]"))
			w.press("Escape")
		}
		w.expect(turn("first [mute]"), turn("next"))
		w.idle()
	})
}

func TestTheEndOfASideChatIsNotTheEndOfTheTurn(t *testing.T) {
	t.Parallel()
	w := codex().start(t, "bash")
	u := midTurnUser{world: w}
	w.lineup("add", "first [hold]")
	w.lineup("add", "!note next")
	w.see(mock.Streaming)
	u.write("/btw which way")
	u.submit()
	w.see(mock.Reply, "Worked for", "Ask a follow-up")
	if log := w.lineup("log"); strings.Contains(log, "  ok  ") {
		t.Errorf("the turn has ended in the log:\n%s", log)
	}
	w.model.Release()
	w.expect("> first [hold]", turn("which way"), "< first [hold]")
	w.press("C-c")
	w.see("Archive “")
	w.press("Right", "Enter")
	w.waitsFor(reason.TurnUnclear) // Codex does not say how a turn ended that was out of sight
	w.lineup("resume", "--skip")
	w.expect("> first [hold]", turn("which way"), "< first [hold]", "next")
	w.idle()
}
