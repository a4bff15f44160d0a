package profile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestCodexsProbeCountsTheSubagentsAtWork(t *testing.T) {
	const (
		spawned  = `{"source":{"thread_spawn":{}}}` + "\n"
		started  = `{"payload":{"type":"task_started"}}` + "\n"
		complete = `{"payload":{"type":"task_complete"}}` + "\n"
	)
	for want, sessions := range [][]string{
		0: {started},
		1: {started, spawned + started, spawned + started + complete},
		2: {spawned, spawned + complete + started},
	} {
		home := t.TempDir()
		dir := filepath.Join(home, "sessions")
		must(t, os.Mkdir(dir, 0o700))
		for i, session := range sessions {
			must(t, os.WriteFile(fmt.Sprintf("%s/rollout-%d.jsonl", dir, i), []byte(session), 0o600))
		}

		probe := codex().SubagentProbe
		args := probe.Program(0).Args
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "CODEX_HOME="+home)
		_ = cmd.Run() // the status is the result
		got, ok := probe.Count(cmd.ProcessState.ExitCode())
		if !ok || got != want {
			t.Errorf("%s, want %d subagents", cmd.ProcessState, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
