package child

import (
	"bytes"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"lineup/internal/lib/program"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs a bash script with job control, as an interactive shell has.
func start(t testing.TB, terminal Terminal, script string) *Child {
	t.Helper()
	c, err := terminal.Start([]string{"bash", "-m", "-c", script}, os.Environ(), t.TempDir())
	must(t, err)
	t.Cleanup(func() {
		c.Signal(syscall.SIGKILL)
		c.Wait()
		_ = c.Close() // which hangs up on its jobs
	})
	return c
}

// readUntil returns the child's output up to some text.
func readUntil(t testing.TB, c *Child, text string) string {
	t.Helper()
	var output strings.Builder
	for !strings.HasSuffix(output.String(), text) {
		if _, err := io.CopyN(&output, c, 1); err != nil {
			t.Fatalf("no %q in %q", text, output.String())
		}
	}
	return output.String()
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	poll := time.Tick(5 * time.Millisecond)
	late := time.After(20 * time.Second)
	for !holds() {
		select {
		case <-poll:
		case <-late:
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestATerminalTakesTheUsersPreferencesButNotTheirMode(t *testing.T) {
	master, slave, err := pty.Open()
	must(t, err)
	settings := SettingsOf(slave)
	must(t, slave.Close())
	must(t, master.Close())
	settings.Iflag |= unix.IUTF8
	settings.Cc[unix.VERASE] = '\b'
	settings.Lflag &^= unix.ECHO | unix.ICANON

	c := start(t, Terminal{Settings: settings}, `read -r line; echo "got <$line>"`)
	if state := c.Inspect(); state.Hidden || state.Raw {
		t.Errorf("the terminal starts as %+v", state)
	}
	c.Send([]byte("café\be\r"))
	if output := readUntil(t, c, ">"); !strings.HasSuffix(output, "got <cafe>") {
		t.Errorf("the output is %q", output)
	}
}

func TestInspectReportsTheModeAndThenThatTheChildHasGone(t *testing.T) {
	c, err := Terminal{}.Start([]string{"sh", "-c", "stty -echo; echo ready; read -r line"}, os.Environ(), "")
	must(t, err)
	readUntil(t, c, "ready")
	if state := c.Inspect(); state != (program.TerminalState{Hidden: true, Signals: true, Leader: true}) {
		t.Errorf("the state is %+v", state)
	}
	c.Send([]byte("\r"))
	_, _ = io.Copy(io.Discard, c)
	c.Wait()
	must(t, c.Close())
	if state := c.Inspect(); state != (program.TerminalState{}) {
		t.Errorf("after Close, the state is %+v", state)
	}
}

func TestInputToAChildThatDoesNotReadIsBounded(t *testing.T) {
	c := start(t, Terminal{}, "stty raw -echo; echo ready; exec sleep 60")
	readUntil(t, c, "ready")
	chunk := bytes.Repeat([]byte("x"), 1<<20)
	accepted := 0
	for range 4 * MaxBacklog / len(chunk) {
		if ok := c.Send(chunk); ok {
			accepted += len(chunk)
		}
	}
	// One backlog may be in the middle of being written while the next builds up.
	if accepted < MaxBacklog || accepted > 2*MaxBacklog {
		t.Errorf("%d bytes were accepted", accepted)
	}
}
