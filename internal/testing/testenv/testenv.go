// Package testenv finds the programs that tests depend on. A test whose program is
// missing is skipped and named; in CI, it fails instead.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Tools returns the directory that scripts/test installs into, if it is running
// these tests.
func Tools() string { return os.Getenv("LINEUP_TEST_TOOLS") }

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Agent returns the path of a coding agent that scripts/test has installed. One
// on the PATH is never used: it is somebody's own, and of an unknown version.
func Agent(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(Tools(), "agents", "node_modules", ".bin", name)
	if _, err := os.Stat(path); err != nil || Tools() == "" {
		Missing(t, "the pinned "+name)
	}
	return path
}

// Missing ends a test that cannot run without something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("LINEUP_TEST_NO_SKIP") != "" {
		t.Fatalf("%s is missing", what)
	}
	// go test shows nothing of a package that passes, so the terminal is told too.
	if tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil && !testing.Verbose() {
		_, _ = fmt.Fprintf(tty, "skipped %s: needs %s\n", t.Name(), what)
		_ = tty.Close()
	}
	t.Skipf("needs %s, which scripts/test provides", what)
}
