package e2e

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

// envBuilt names the directory that holds the binary under test.
const envBuilt = "LINEUP_TEST_BUILT"

func binary() string { return filepath.Join(os.Getenv(envBuilt), "lineup") }

func TestMain(m *testing.M) {
	if os.Getenv(envBuilt) != "" {
		os.Exit(m.Run())
	}
	var exit *exec.ExitError
	if err := buildAndRerun(); errors.As(err, &exit) {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		log.Fatal(err)
	}
}

// buildAndRerun builds lineup and runs these tests again, without a network if
// that can be arranged.
func buildAndRerun() error {
	dir, err := os.MkdirTemp("", "lineup-e2e")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	build := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", dir, "lineup")
	if !race {
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // as it is released
	}
	if build.Stderr = os.Stderr; build.Run() != nil {
		return errors.New("cannot build lineup")
	}
	args := os.Args
	unshare := []string{"unshare", "--net"}
	if os.Getuid() != 0 {
		unshare = append(unshare, "--map-current-user", "--keep-caps")
	}
	if testenv.Tools() != "" && exec.Command(unshare[0], append(unshare[1:], "true")...).Run() == nil {
		args = append(append(unshare, "sh", "-c", `ip link set lo up && exec "$@"`, "sh"), args...)
	}
	tests := exec.Command(args[0], args[1:]...)
	tests.Env, tests.Stdout, tests.Stderr = append(os.Environ(), envBuilt+"="+dir), os.Stdout, os.Stderr
	return tests.Run()
}

// needIsolation ends a test that could reach anything but loopback.
func needIsolation(t *testing.T) {
	t.Helper()
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			testenv.Missing(t, "a network namespace")
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// documented returns the example in the docs that starts with a line.
func documented(t *testing.T, page, first string) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + page)
	must(t, err)
	_, rest, found := strings.Cut(string(text), first+"\n")
	if !found {
		t.Fatalf("docs/%s has no %s", page, first)
	}
	example, _, _ := strings.Cut(rest, "```")
	return first + "\n" + example
}

func either[T string | int](yes bool, then, otherwise T) T {
	if yes {
		return then
	}
	return otherwise
}
