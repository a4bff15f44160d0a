package reply

import (
	"encoding/json"
	"strings"
	"time"
)

// parse returns as much of a record as fits T. A missing record gives the zero T.
func parse[T any](line string) T {
	var record T
	_ = json.Unmarshal([]byte(line), &record)
	return record
}

type textParts []struct{ Text string }

func (parts textParts) first() string {
	for _, part := range parts {
		if part.Text != "" {
			return part.Text
		}
	}
	return ""
}

// Codex describes Codex's rollout files.
func Codex() *Files {
	return &Files{
		dir:    "${CODEX_HOME:-$HOME/.codex}/sessions",
		name:   "rollout-*.jsonl",
		prompt: `"item":[{]"type":"UserMessage"|"payload":[{]"type":"user_message"`,
		reply:  `"payload":[{]"type":"(task_started|task_complete|turn_aborted)"`,
		read:   readCodex,
	}
}

type codexRecord struct {
	Timestamp time.Time
	Payload   struct {
		Type, ID, Cwd, Message string
		Source                 json.RawMessage
		Item                   struct{ Content textParts }
		LastMessage            string `json:"last_agent_message"`
	}
}

func readCodex(first, prompt, reply string) turn {
	session := parse[codexRecord](first).Payload
	if strings.Contains(string(session.Source), "subagent") {
		return turn{}
	}
	asked := parse[codexRecord](prompt)
	end := parse[codexRecord](reply).Payload
	return turn{
		Reply:  Reply{Text: end.LastMessage, Session: session.ID},
		dir:    session.Cwd,
		prompt: asked.Payload.Message + asked.Payload.Item.Content.first(),
		at:     asked.Timestamp,
		ended:  end.Type == "task_complete",
	}
}

// Gemini describes Gemini CLI's chat files. It writes a message before it shows it.
func Gemini() *Files {
	const message = `^[{]"id":"[^"]*","timestamp":"[^"]*",`
	return &Files{
		dir:    "${GEMINI_CLI_HOME:-$HOME}/.gemini/tmp",
		name:   "session-*.jsonl",
		prompt: message + `"type":"user","content":[[][{]"text"`,
		reply:  message + `"type":"gemini"`,
		read:   readGemini,
	}
}

func readGemini(first, prompt, reply string) turn {
	session := parse[struct{ SessionID, Kind string }](first)
	if session.Kind == "subagent" {
		return turn{}
	}
	asked := parse[struct {
		Timestamp time.Time
		Content   textParts
	}](prompt)
	last := parse[struct {
		Content   string
		ToolCalls []struct{}
	}](reply)
	t := turn{Reply: Reply{Session: session.SessionID}, prompt: asked.Content.first(), at: asked.Timestamp, ended: true}
	if len(last.ToolCalls) == 0 {
		t.Text = last.Content
	}
	return t
}

// Copilot describes Copilot CLI's event files.
func Copilot() *Files {
	return &Files{
		dir:      "${COPILOT_HOME:-$HOME/.copilot}/session-state",
		name:     "events.jsonl",
		prompt:   `^[{]"type":"user[.]message"`,
		reply:    `^[{]"type":"assistant[.]message"`,
		subagent: `"(agentId|parentToolCallId)":"`,
		read:     readCopilot,
	}
}

type copilotRecord struct {
	Timestamp time.Time
	Data      struct {
		SessionID, Content string
		Context            struct{ Cwd string }
		ToolRequests       []struct{}
	}
}

func readCopilot(first, prompt, reply string) turn {
	session := parse[copilotRecord](first).Data
	asked := parse[copilotRecord](prompt)
	last := parse[copilotRecord](reply).Data
	return turn{
		Reply:  Reply{Text: last.Content, Session: session.SessionID},
		dir:    session.Context.Cwd,
		prompt: asked.Data.Content,
		at:     asked.Timestamp,
		ended:  reply != "" && len(last.ToolRequests) == 0,
	}
}
