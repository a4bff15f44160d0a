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
	if testing.Short() {
		t.Skip("no real agent starts with -short")
	}
	path := filepath.Join(Tools(), "agents", "node_modules", ".bin", name)
	_, err := os.Stat(path)
	if err != nil || Tools() == "" {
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
	// Without -v, go test shows nothing of a package that passes.
	if !testing.Verbose() {
		tellTerminal(fmt.Sprintf("skipped %s: needs %s", t.Name(), what))
	}
	t.Skipf("needs %s, which scripts/test provides", what)
}

// tellTerminal prints a line on the terminal, if there is one.
func tellTerminal(line string) {
	tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	_, _ = fmt.Fprintln(tty, line)
	_ = tty.Close()
}
