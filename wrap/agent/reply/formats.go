package reply

import (
	_ "embed" // the scripts
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"lineup/internal/lib/lazyregexp"
)

var (
	//go:embed files.sh
	filesScript string
	//go:embed opencode.sh
	opencodeScript string
)

// A layout has the inputs of files.sh, which describes them. Its dir is a word of sh.
type layout struct {
	dir, name                       string
	indented                        bool
	prompt, reply, sequel, subagent string
}

func (l layout) files(read func(records) turn) *Files {
	indented := ""
	if l.indented {
		indented = "yes"
	}
	return &Files{
		script: `dir="` + l.dir + `"` + "\n" + filesScript,
		inputs: []string{
			"name=" + l.name, "indented=" + indented,
			"prompt=" + l.prompt, "reply=" + l.reply, "sequel=" + l.sequel, "subagent=" + l.subagent,
		},
		read: read,
	}
}

// parse returns as much of a record as fits T. A missing record gives the zero T.
func parse[T any](line string) T {
	var record T
	_ = json.Unmarshal([]byte(line), &record)
	return record
}

type textPart struct{ Type, Text string }

// textParts are the parts of a message.
type textParts []textPart

// said returns the parts that are for the user, and so not the model's reasoning.
func (parts textParts) said() string {
	var texts []string
	for _, part := range parts {
		if part.Type == "text" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func (parts textParts) has(kind string) bool {
	return slices.ContainsFunc(parts, func(part textPart) bool { return part.Type == kind })
}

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
	return layout{
		dir:    "${CODEX_HOME:-$HOME/.codex}/sessions",
		name:   "rollout-*.jsonl",
		prompt: `"item":[{]"type":"UserMessage"|"payload":[{]"type":"user_message"`,
		reply:  `"payload":[{]"type":"(task_started|task_complete|turn_aborted)"`,
	}.files(readCodex)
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

func readCodex(r records) turn {
	session := parse[codexRecord](r.first).Payload
	if strings.Contains(string(session.Source), "subagent") {
		return turn{}
	}
	asked := parse[codexRecord](r.prompt)
	end := parse[codexRecord](r.last()).Payload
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
	return layout{
		dir:    "${GEMINI_CLI_HOME:-$HOME}/.gemini/tmp",
		name:   "session-*.jsonl",
		prompt: message + `"type":"user","content":[[][{]"text"`,
		reply:  message + `"type":"gemini"`,
	}.files(readGemini)
}

func readGemini(r records) turn {
	session := parse[struct{ SessionID, Kind string }](r.first)
	if session.Kind == "subagent" {
		return turn{}
	}
	asked := parse[struct {
		Timestamp time.Time
		Content   textParts
	}](r.prompt)
	last := parse[struct {
		Content   string
		ToolCalls []struct{}
	}](r.last())
	t := turn{Reply: Reply{Session: session.SessionID}, prompt: asked.Content.first(), at: asked.Timestamp, ended: true}
	if len(last.ToolCalls) == 0 {
		t.Text = last.Content
	}
	return t
}

// Copilot describes Copilot CLI's event files.
func Copilot() *Files {
	return layout{
		dir:      "${COPILOT_HOME:-$HOME/.copilot}/session-state",
		name:     "events.jsonl",
		prompt:   `^[{]"type":"user[.]message"`,
		reply:    `^[{]"type":"assistant[.]message"`,
		subagent: `"(agentId|parentToolCallId)":"`,
	}.files(readCopilot)
}

type copilotRecord struct {
	Timestamp time.Time
	Data      struct {
		SessionID, Content string
		Context            struct{ Cwd string }
		ToolRequests       []struct{}
	}
}

func readCopilot(r records) turn {
	session := parse[copilotRecord](r.first).Data
	asked := parse[copilotRecord](r.prompt)
	last := parse[copilotRecord](r.last()).Data
	return turn{
		Reply:  Reply{Text: last.Content, Session: session.SessionID},
		dir:    session.Context.Cwd,
		prompt: asked.Data.Content,
		at:     asked.Timestamp,
		ended:  r.last() != "" && len(last.ToolRequests) == 0,
	}
}

// Kimi describes Kimi Code's event files. A subagent's is in another directory than "main".
func Kimi() *Files {
	const event = `^[{]"type":"context[.]append_loop_event","agentId":"main","event":[{]"type":`
	return layout{
		dir:    "${KIMI_CODE_HOME:-$HOME/.kimi-code}/sessions",
		name:   "wire.jsonl",
		prompt: `^[{]"type":"turn[.]prompt".*"origin":[{]"kind":"(user|skill_activation|plugin_command)"`,
		reply:  event + `"step[.]begin"`,
		sequel: event + `"content[.]part"|^[{]"type":"turn[.]ended"`,
	}.files(readKimi)
}

type kimiRecord struct {
	Type, Reason string
	Time         int64
	Input        textParts
	Event        struct{ Part textPart }
}

func readKimi(r records) turn {
	sessionDir, isMain := strings.CutSuffix(r.file, "/agents/main/wire.jsonl")
	if !isMain {
		return turn{}
	}
	var parts textParts
	for _, record := range r.reply {
		parts = append(parts, parse[kimiRecord](record).Event.Part)
	}
	asked := parse[kimiRecord](r.prompt)
	end := parse[kimiRecord](r.last())
	return turn{
		Reply:  Reply{Text: parts.said(), Session: path.Base(sessionDir)},
		prompt: asked.Input.first(),
		at:     time.UnixMilli(asked.Time),
		ended:  end.Type == "turn.ended" && end.Reason == "completed",
	}
}

// Cline describes Cline's message files. That of a session's own agent is named for its directory.
// homeFlags move the files, and each maps to the variable that does the same.
func Cline(homeFlags map[string]string) *Files {
	const message = `^[{]"id": "[^"]*","role": `
	files := layout{
		dir:      "${CLINE_DATA_DIR:-${CLINE_DIR:-$HOME/.cline}/data}/sessions",
		name:     "*.messages.json",
		indented: true,
		prompt:   message + `"user",.*"text": "<user_(input|command)`,
		reply:    message + `"assistant"`,
	}.files(readCline)
	files.flags = homeFlags
	return files
}

type clineRecord struct {
	Content textParts
	Time    int64 `json:"ts"`
}

// clineTags are what it puts around a prompt.
var clineTags = lazyregexp.New(`^<user_\w+[^>]*>|</user_\w+>$`)

func readCline(r records) turn {
	session := path.Base(path.Dir(r.file))
	if path.Base(r.file) != session+".messages.json" {
		return turn{}
	}
	asked := parse[clineRecord](r.prompt)
	last := parse[clineRecord](r.last()).Content
	return turn{
		Reply:  Reply{Text: last.said(), Session: session},
		prompt: clineTags.Compiled().ReplaceAllString(asked.Content.first(), ""),
		at:     time.UnixMilli(asked.Time),
		ended:  len(last) > 0 && !last.has("tool_use"),
	}
}

// Opencode2 describes OpenCode 2's database, which is read with sqlite3.
func Opencode2() *Files { return &Files{script: opencodeScript, read: readOpencode} }

type opencodeRecord struct {
	Time    struct{ Created, Completed int64 }
	Text    string
	Content textParts
}

func readOpencode(r records) turn {
	asked := parse[opencodeRecord](r.prompt)
	last := parse[opencodeRecord](r.last())
	return turn{
		Reply:  Reply{Text: last.Content.said(), Session: r.file},
		dir:    parse[string](r.first),
		prompt: asked.Text,
		at:     time.UnixMilli(asked.Time.Created),
		ended:  last.Time.Completed != 0 && !last.Content.has("tool"),
	}
}
