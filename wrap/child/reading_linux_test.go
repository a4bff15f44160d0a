package child

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"lineup/internal/lib/program"
	"lineup/internal/testing/testenv"
)

// envGoProgram makes the test binary act as a Go program that asks a question.
const envGoProgram = "LINEUP_TEST_GO_PROGRAM"

func TestMain(m *testing.M) {
	mode := os.Getenv(envGoProgram)
	if mode == "" {
		os.Exit(m.Run())
	}
	input := os.Stdin
	if mode == "tty" {
		input, _ = os.Open("/dev/tty")
	}
	fmt.Print("ready")
	if mode != "sleep" {
		go func() { _, _ = fmt.Fscanln(input) }()
	}
	<-time.After(time.Minute)
}

func goProgram(mode string) string { return fmt.Sprintf("%s=%s '%s'", envGoProgram, mode, os.Args[0]) }

func python(code string) string {
	return `python3 -c 'import select; print("ready", flush=True); ` + code + `'`
}

func node(code string) string { return `node -e '` + code + `; console.log("ready")'` }

// foregroundIsBlocked reports whether no thread in the terminal's foreground is running.
func foregroundIsBlocked(c *Child) bool {
	c.Inspect()
	return !slices.ContainsFunc(c.readers.threads.known, func(id int) bool {
		text, _ := readProcFile(procPath(id, "syscall"))
		return text == "running\n"
	})
}

func TestInspectTellsWhetherTheForegroundReadsItsTerminal(t *testing.T) {
	for _, test := range []struct {
		name, needs, script string
		want                program.Reading
	}{
		{"the shell's read", "bash", "echo ready; read -r x", program.IsReading},
		{"a read with a timeout", "bash", "echo ready; read -r -t 60 x", program.IsReading},
		{"zsh's read", "zsh", "zsh -fc 'echo ready; read -r x'", program.IsReading},
		{"rm -i", "rm", "touch ready; rm -i ready", program.IsReading},
		{"cat", "cat", "echo ready; cat", program.IsReading},
		{"/dev/tty late in a pipeline", "cat", "echo ready; true | cat /dev/tty", program.IsReading},
		{"a grandchild", "cat", `sh -c 'sh -c "echo ready; cat; :"; :'`, program.IsReading},
		{"python's input", "python3", python("input()"), program.IsReading},
		{"select", "python3", python("select.select([0], [], [])"), program.IsReading},
		{"poll", "python3", python("p = select.poll(); p.register(0, select.POLLIN); p.poll()"), program.IsReading},
		{"node", "node", node(`process.stdin.on("data", () => {})`), program.IsReading},
		{"go", "bash", goProgram("stdin"), program.IsReading},

		{"sleep", "sleep", "echo ready; sleep 60", program.NotReading},
		{"a pipe", "cat", "sleep 60 | { echo ready; cat; }", program.NotReading},
		{"a busy loop", "bash", "echo ready; while :; do :; done", program.NotReading},
		{"another terminal", "python3", python("import os; os.read(os.openpty()[1], 1)"), program.NotReading},
		{"select on a pipe", "python3", "sleep 60 | " + python("select.select([0], [], [])"), program.NotReading},
		{"poll on a pipe", "python3", "sleep 60 | " + python("p = select.poll(); p.register(0, select.POLLIN); p.poll()"), program.NotReading},
		{"node with a timer", "node", node("setTimeout(() => {}, 60000)"), program.NotReading},
		{"go asleep", "bash", goProgram("sleep"), program.NotReading},

		{"go on /dev/tty", "bash", goProgram("tty"), program.ReadingUnknown},
		{"a password", "stty", "stty -echo; echo ready; read -r x", program.ReadingUnknown},
	} {
		t.Run(test.name, func(t *testing.T) {
			testenv.Program(t, test.needs)
			c := start(t, Terminal{}, test.script+"; exit")
			readUntil(t, c, "ready")
			// A program that is still starting is not reading either, so wait for it to settle.
			if test.name != "a busy loop" {
				eventually(t, "the program to block", func() bool { return foregroundIsBlocked(c) })
			}
			eventually(t, test.want.String(), func() bool { return c.Inspect().Reading == test.want })
		})
	}
}

func TestInspectFollowsOneCommandAfterAnother(t *testing.T) {
	c := start(t, Terminal{}, "head -n 1; echo asleep; sleep 60; exit")
	eventually(t, "head to read", func() bool { return c.Inspect().Reading == program.IsReading })
	c.Send([]byte("\r"))
	readUntil(t, c, "asleep")
	eventually(t, "sleep not to read", func() bool { return c.Inspect().Reading == program.NotReading })
}

func TestAReaderIsFoundAfterProcessIDsHaveWrappedAround(t *testing.T) {
	c := start(t, Terminal{}, goProgram("stdin")+"; exit")
	readUntil(t, c, "ready")
	eventually(t, "the program to read", func() bool {
		c.readers.threads = sessionThreads{session: c.ID(), lastID: 1 << 30}
		return c.Inspect().Reading == program.IsReading
	})
}

func TestAProcessThatCannotBeExaminedIsUnknown(t *testing.T) {
	if os.Getuid() == 0 { // root can examine every process
		runWithoutCapabilities(t)
		return
	}
	testenv.Program(t, "python3")
	// This closes a process to its own user, just as running a setuid program does.
	const notDumpable = "import ctypes; ctypes.CDLL(None).prctl(4, 0, 0, 0, 0); print(\"closed\"); input()"
	c := start(t, Terminal{}, python(notDumpable)+"; exit")
	readUntil(t, c, "closed")
	if reading := c.Inspect().Reading; reading != program.ReadingUnknown {
		t.Errorf("it is %v", reading)
	}
}

func BenchmarkInspect(b *testing.B) {
	for name, script := range map[string]string{
		"pipeline": "sleep 60 | { echo ready; cat; }",
		"node":     node("setTimeout(() => {}, 60000)"),
	} {
		b.Run(name, func(b *testing.B) {
			c := start(b, Terminal{}, script+"; exit")
			readUntil(b, c, "ready")
			for b.Loop() {
				c.Inspect()
			}
		})
	}
}

// runWithoutCapabilities runs a test again in a user namespace, where it is nobody.
func runWithoutCapabilities(t *testing.T) {
	t.Helper()
	again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
	again.Stdout = os.Stdout
	err := again.Start()
	if err != nil {
		testenv.Missing(t, "a user namespace")
	}
	if err := again.Wait(); err != nil {
		t.Errorf("as another user: %v", err)
	}
}
