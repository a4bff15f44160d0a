package wrap

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lineup/internal/testing/testenv"
)

func bashWith(t *testing.T, rc string) (path string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	err := os.WriteFile(filepath.Join(home, ".bashrc"), []byte(rc), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Program(t, "bash")
}

func TestATrialOfAWorkingShellPasses(t *testing.T) {
	_, err := TryShell(bashWith(t, "alias ll='ls -l'\n"))
	if err != nil {
		t.Error(err)
	}
}

func TestATrialNamesTheLineThatReplacesTheShell(t *testing.T) {
	_, err := TryShell(bashWith(t, "exec true\n"))
	if err == nil || !strings.HasPrefix(err.Error(), "~/.bashrc has `exec true`") {
		t.Errorf("got %v", err)
	}
}

func TestATrialNamesTheFileThatNeverFinishes(t *testing.T) {
	if testing.Short() {
		t.Skip("it lasts until the trial's time limit")
	}
	_, err := tryShell(bashWith(t, "read -p 'Update now? '\n"), 5*time.Second)
	if err == nil || !strings.HasPrefix(err.Error(), "~/.bashrc has not finished") {
		t.Errorf("got %v", err)
	}
}
