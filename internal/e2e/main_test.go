package e2e

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

// envBuilt names the directory that holds the binary under test.
const envBuilt = "LINEUP_TEST_BUILT"

func binary() string { return filepath.Join(os.Getenv(envBuilt), "lineup") }

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		fmt.Println("the end-to-end tests do not run with -short")
		return
	}
	if os.Getenv(envBuilt) != "" {
		os.Exit(m.Run())
	}
	err := buildAndRerun()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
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
	err = buildInto(dir)
	if err != nil {
		return errors.New("cannot build lineup")
	}
	args := withoutNetwork(os.Args)
	tests := exec.Command(args[0], args[1:]...)
	tests.Env = append(os.Environ(), envBuilt+"="+dir)
	tests.Stdout = os.Stdout
	tests.Stderr = os.Stderr
	return tests.Run()
}

func buildInto(dir string) error {
	build := exec.Command("go", "build", "-tags=urfave_cli_no_docs", fmt.Sprint("-race=", race), "-o", dir, "lineup")
	if !race {
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // as it is released
	}
	build.Stderr = os.Stderr
	return build.Run()
}

// withoutNetwork wraps a command line so that it has only loopback. It returns the line
// as it is if there are no real agents to isolate, or the system does not allow it.
func withoutNetwork(args []string) []string {
	if testenv.Tools() == "" {
		return args
	}
	flags := []string{"--net"}
	if os.Getuid() != 0 {
		flags = append(flags, "--map-current-user", "--keep-caps")
	}
	err := exec.Command("unshare", append(flags, "true")...).Run()
	if err != nil {
		return args
	}
	withLoopback := []string{"sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	return slices.Concat([]string{"unshare"}, flags, withLoopback, args)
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
