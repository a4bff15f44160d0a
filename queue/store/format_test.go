package store

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"lineup/queue/api"
	"lineup/queue/row"
)

// fixture returns a copy of a state directory in testdata.
func fixture(t *testing.T, name string) Dir {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/"+name)))
	return Dir(dir)
}

func TestEveryChangeOfFormat1StillOpens(t *testing.T) {
	fixture(t, "format-1-short").expect(t, "!sleep 100?", "日本語\nand more", "/gate --fix=2 make", "draft !half")
}

// The fixture is what a lineup that wrote format 1 left when it was killed.
func TestAQueueAndALogOfFormat1OpenWhole(t *testing.T) {
	d := fixture(t, "format-1")
	d.expect(t, "!sleep 20?", "日本語\nand more", "/gate --fix=2 make", "explain {{output}}", "draft !half typed")
	left := d.onlyLeftover(t)
	draft := left.DraftRow()
	if left.Agent != "demo" || left.Dir != "/srv/project" || left.Place != (api.Place{}) {
		t.Errorf("the leftover is %+v", left)
	}
	if draft.Kind != row.Command || draft.Text != "half typed" {
		t.Errorf("the draft is %+v", draft)
	}

	log, err := d.Log()
	must(t, err)
	var got []string
	for _, entry := range slices.Backward(slices.Collect(log)) {
		line := fmt.Sprintf("%s %s %s", entry.Event, entry.Row.Line(), entry.Outcome)
		if entry.Status != nil {
			line += fmt.Sprint(" ", *entry.Status)
		}
		got = append(got, strings.TrimSpace(line))
	}
	want := []string{"sent first [slow 0]", "ended first [slow 0] clean", "sent !false", "ended !false finished 1", "sent !sleep 20"}
	if !slices.Equal(got, want) {
		t.Errorf("the log has %q", got)
	}
}

func TestAQueueOfFormat2OpensWhole(t *testing.T) {
	d := fixture(t, "format-2")
	d.expect(t, "tidy up?", "!rm -f ./*", "draft !important: not a command")
	left := d.onlyLeftover(t)
	if left.Place != (api.Place{AgentDir: "/project", ShellDir: "/project/build"}) {
		t.Errorf("the place is %+v", left.Place)
	}
	if draft := left.DraftRow(); draft.Kind != row.Prompt || draft.Text != "!important: not a command" {
		t.Errorf("the draft is %+v", draft)
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	d := Dir(t.TempDir())
	newer := record{Format: Format + 1}.appendTo(nil)
	must(t, os.MkdirAll(d.queues(), 0o700))
	must(t, os.WriteFile(d.queueFile("x"), newer, 0o600))
	_, err := d.Leftovers()
	if err == nil || !strings.Contains(err.Error(), "newer lineup") {
		t.Errorf("the error is %v", err)
	}
	if _, text := d.onlyFile(t); text != string(newer) {
		t.Errorf("the file now holds %s", text)
	}
}

func TestAWriteCutAnywhereLosesOnlyItself(t *testing.T) {
	d, s := threeRows(t)
	s.crash()
	path, text := d.onlyFile(t)
	rowsAfterLines := map[int][]string{1: {"one"}, 2: {"one", "two", "three"}}
	for n := strings.IndexByte(text, '\n') + 1; n < len(text); n++ {
		must(t, os.WriteFile(path, []byte(text[:n]), 0o600))
		d.expect(t, rowsAfterLines[strings.Count(text[:n], "\n")]...)
	}
}

func TestADamagedFileIsSetAsideAndWhatIsSoundIsMaybeSent(t *testing.T) {
	d, s := threeRows(t)
	s.crash()
	path, text := d.onlyFile(t)
	damaged := strings.Replace(text, "three", "thrEe", 1)
	must(t, os.WriteFile(path, []byte(damaged), 0o600))
	_, err := d.Leftovers()
	if err == nil || !strings.Contains(err.Error(), path+".damaged") {
		t.Fatalf("the error is %v", err)
	}
	d.expect(t, "one?")
	if kept, _ := os.ReadFile(path + ".damaged"); string(kept) != damaged {
		t.Errorf("kept %q", kept)
	}
}
