package reply

import (
	"errors"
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
	for _, r := range rollouts {
		write(t, home+"/.codex/sessions/rollout-"+r.id+".jsonl", r.String())
	}
	return find(t, Codex(), home, q)
}

func write(t *testing.T, file, text string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

// find looks for a turn that was told to go on, by an agent that was given args.
func find(t *testing.T, files *Files, home string, q Query, args ...string) Found {
	t.Helper()
	line, env := files.Program(args, "").Resolve("", []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")})
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = env
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	q.Prompts = []string{"go\ton"}
	q.Age = time.Minute
	q.Dir = "/here"
	lines := strings.Split(string(output), "\n")
	lines[0] = fmt.Sprint(now.Unix(), ".N") // as a date without nanoseconds prints it
	return files.Find(q, lines)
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
