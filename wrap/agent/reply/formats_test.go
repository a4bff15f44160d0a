package reply

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

// In each format, a turn says something, calls a tool, thinks, and then replies in two parts.
var wholeTurn = Reply{Text: "One {\n    }.\n\nTwo?", Session: "mine"}

const wholeTurnParts = `{"type":"thinking","text":"Hm."},{"type":"text","text":"One {\n    }."},{"type":"text","text":"Two?"}`

func expectWholeThenCut(t *testing.T, findUpTo func(cut int) Found) {
	t.Helper()
	if got := findUpTo(0); got.Reply != wholeTurn || !got.Ended {
		t.Errorf("the whole turn gives %+v", got)
	}
	if got := findUpTo(1); got.Session != wholeTurn.Session || got.Ended {
		t.Errorf("without its last record, it gives %+v", got)
	}
}

func TestKimisReplyIsTheTextOfItsLastStep(t *testing.T) {
	event := func(fields string) string {
		return `{"type":"context.append_loop_event","agentId":"main","event":{` + fields + `}}`
	}
	part := func(part string) string { return event(`"type":"content.part","part":` + part) }
	records := []string{
		`{"type":"metadata"}`,
		fmt.Sprintf(`{"type":"turn.prompt","input":[{"type":"text","text":"go on"}],"origin":{"kind":"user"},"time":%d}`, now.UnixMilli()),
		event(`"type":"step.begin"`), part(`{"type":"text","text":"Looking."}`), event(`"type":"tool.call"`),
		event(`"type":"step.begin"`), part(`{"type":"think","think":"Hm."}`),
		part(`{"type":"text","text":"One {\n    }."}`), part(`{"type":"text","text":"Two?"}`),
		`{"type":"turn.ended","reason":"completed"}`,
	}
	expectWholeThenCut(t, func(cut int) Found {
		home := t.TempDir()
		text := strings.Join(records[:len(records)-cut], "\n") + "\n"
		write(t, home+"/.kimi-code/sessions/wd/mine/agents/main/wire.jsonl", text)
		write(t, home+"/.kimi-code/sessions/wd/mine/agents/agent-0/wire.jsonl", text)
		return find(t, Kimi(), home, Query{})
	})
}

func TestClinesReplyIsItsLastMessageWithoutATool(t *testing.T) {
	message := func(role, parts string) string {
		return fmt.Sprintf(`{"id":"m","role":%q,"content":[%s],"ts":%d}`, role, parts, now.UnixMilli())
	}
	messages := []string{
		message("user", `{"type":"text","text":"<user_input mode=\"act\">go on</user_input>"}`),
		message("assistant", `{"type":"text","text":"Looking."},{"type":"tool_use","input":{"role":"user"}}`),
		message("user", `{"type":"tool_result"}`),
		message("assistant", wholeTurnParts),
	}
	expectWholeThenCut(t, func(cut int) Found {
		var text bytes.Buffer
		file := `{"origin":{"source":"cli"},"messages":[` + strings.Join(messages[:len(messages)-cut], ",") + `]}`
		if err := json.Indent(&text, []byte(file), "", "  "); err != nil {
			t.Fatal(err)
		}
		data := t.TempDir()
		write(t, data+"/sessions/mine/mine.messages.json", text.String())
		write(t, data+"/sessions/mine/subagent.messages.json", text.String())
		return find(t, Cline(map[string]string{"--data-dir": "CLINE_DATA_DIR"}), t.TempDir(), Query{}, "--data-dir", data)
	})
}

func TestOpencodesReplyIsItsLastMessageWithoutATool(t *testing.T) {
	const tables = `CREATE TABLE session_v2 (id, parent_id, directory);
		CREATE TABLE session_message (id, session_id, type, seq, time_created, data);
		INSERT INTO session_v2 VALUES ('mine', NULL, '/here'), ('subagent', 'mine', '/here');`
	messages := []struct{ kind, data string }{
		{"user", fmt.Sprintf(`{"time":{"created":%d},"text":"go on "}`, now.UnixMilli())},
		{"assistant", `{"time":{"completed":1},"content":[{"type":"text","text":"Looking."},{"type":"tool"}]}`},
		{"assistant", `{"time":{"completed":1},"content":[` + wholeTurnParts + `]}`},
	}
	expectWholeThenCut(t, func(cut int) Found {
		statements := []string{tables}
		for i, m := range messages[:len(messages)-cut] {
			const insert = "INSERT INTO session_message SELECT id || %d, id, '%s', %d, strftime('%%s') * 1000, '%s' FROM session_v2;"
			statements = append(statements, fmt.Sprintf(insert, i, m.kind, i, m.data))
		}
		home := t.TempDir()
		database := home + "/.local/share/opencode/opencode.db"
		write(t, database, "")
		output, err := exec.Command(testenv.Program(t, "sqlite3"), database, strings.Join(statements, "\n")).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return find(t, Opencode2(), home, Query{})
	})
}
