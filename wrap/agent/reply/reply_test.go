package reply

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAHooksSessionMustBeSafeOnACommandLine(t *testing.T) {
	for session, want := range map[string]string{"ses_1-a": "ses_1-a", "--yolo": "", "a; rm x": ""} {
		var decoder Decoder
		var got Reply
		for osc := range strings.SplitSeq(strings.TrimSuffix(Encode(Reply{Text: "é", Session: session}), "\a"), "\a") {
			got, _ = decoder.Take([]byte(strings.TrimPrefix(osc, "\x1b]777;")))
		}
		if got != (Reply{Text: "é", Session: want}) {
			t.Errorf("session %q came out as %+v", session, got)
		}
	}
}

// now is the time that the script is made to have printed.
var now = time.Date(2030, time.May, 1, 12, 0, 0, 0, time.UTC)

// A rollout is the session file of a Codex whose turns each have a prompt and a reply.
type rollout struct {
	id, dir, source string
	age             time.Duration
	turns           []string // with an odd number, the last turn has not ended
}

func (r rollout) String() string {
	at := now.Add(-r.age).Format(time.RFC3339Nano)
	record := func(payload string) string { return fmt.Sprintf(`{"timestamp":%q,"payload":{%s}}`+"\n", at, payload) }
	var text strings.Builder
	text.WriteString(record(fmt.Sprintf(`"id":%q,"cwd":%q,"source":%q`, r.id, r.dir, r.source)))
	for i, words := range r.turns {
		if i%2 == 1 {
			text.WriteString(record(fmt.Sprintf(`"type":"task_complete","last_agent_message":%q`, words)))
			continue
		}
		text.WriteString(record(`"type":"task_started"`))
		text.WriteString(record(fmt.Sprintf(`"type":"item_completed","item":{"type":"UserMessage","content":[{"text":%q}]}`, words)))
	}
	return text.String()
}

func findAmong(t *testing.T, q Query, rollouts ...rollout) Found {
	t.Helper()
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "sessions"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, r := range rollouts {
		if err := os.WriteFile(filepath.Join(home, "sessions", "rollout-"+r.id+".jsonl"), []byte(r.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := Codex().Program("").Args
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "CODEX_HOME="+home)
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	q.Prompts = []string{"go\ton"}
	q.Age = time.Minute
	q.Dir = "/here"
	lines := strings.Split(string(output), "\n")
	lines[0] = fmt.Sprint(now.Unix(), ".N") // as a date without nanoseconds prints it
	return Codex().Find(q, lines)
}

func TestATurnIsFoundOnlyIfItIsCertain(t *testing.T) {
	mine := rollout{id: "mine", dir: "/here", turns: []string{"go on", "Earlier.", "go on", "Mine."}}
	twin := rollout{id: "twin", dir: "/here", turns: []string{"go on", "Twin's."}}
	found := Reply{Text: "Mine.", Session: "mine"}
	for name, c := range map[string]struct {
		query Query
		files []rollout
		want  Reply
	}{
		"by its prompt":          {Query{}, []rollout{mine, {id: "other", dir: "/here", turns: []string{"stop", "No."}}}, found},
		"by its directory":       {Query{}, []rollout{mine, {id: "other", dir: "/there", turns: twin.turns}}, found},
		"by its session":         {Query{Session: "mine"}, []rollout{mine, twin}, found},
		"beside a subagent":      {Query{}, []rollout{mine, {id: "sub", dir: "/here", source: "subagent", turns: twin.turns}}, found},
		"one of two":             {Query{}, []rollout{mine, twin}, Reply{}},
		"in another session":     {Query{Session: "mine", Stayed: true}, []rollout{twin}, Reply{}},
		"too old":                {Query{Session: "mine"}, []rollout{{id: "mine", age: time.Hour, turns: mine.turns}}, Reply{}},
		"found before":           {Query{Session: "mine", After: now}, []rollout{mine}, Reply{}},
		"not written to its end": {Query{}, []rollout{{id: "mine", turns: mine.turns[:3]}}, Reply{Session: "mine"}},
	} {
		got := findAmong(t, c.query, c.files...)
		if got.Reply != c.want || got.Ended != (c.want.Text != "") {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
