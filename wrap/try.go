package wrap

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"lineup/internal/lib/deadline"
	"lineup/shellhooks"
	"lineup/wrap/child"
	"lineup/wrap/vt"
)

const (
	trialNonce = "doctor"
	trialLimit = 15 * time.Second
	vt220      = 62 // the kind of terminal that the shell is told it has
)

var errNoPrompt = errors.New("the shell did not get to its prompt: check whether one of its startup files asks something, exits, or uses exec")

// TryShell starts a shell with its hooks and has it run a command that does nothing.
// It returns how long that took.
func TryShell(path string) (time.Duration, error) { return tryShell(path, trialLimit) }

func tryShell(path string, limit time.Duration) (time.Duration, error) {
	shell, err := shellhooks.For(path)
	if err != nil {
		return 0, err
	}
	began := time.Now()
	terminal := child.Terminal{Size: pty.Winsize{Cols: 80, Rows: 24}}
	c, privateDir, err := startProgram(shell.Program(shellhooks.Hooks{Nonce: trialNonce}), terminal)
	defer removePrivateDir(privateDir)
	if err != nil {
		return 0, err
	}
	defer c.Signal(syscall.SIGKILL) // before it can save the command in its history

	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	t := newTrial(c, began)
	if !t.run(ctx) {
		return 0, t.diagnose()
	}
	return time.Since(began), nil
}

// A trial plays the parts of lineup and the terminal for one command.
type trial struct {
	shell   *child.Child
	clock   deadline.Clock
	scanner vt.Scanner
	runner  *shellhooks.Runner
}

func newTrial(shell *child.Child, began time.Time) *trial {
	t := &trial{shell: shell}
	t.clock.Set(began)
	t.runner = shellhooks.NewRunner(trialNonce, &t.clock)
	t.runner.Run(shellhooks.Command{Text: " true"})
	return t
}

// run reports whether the command has run before the shell or ctx ended.
func (t *trial) run(ctx context.Context) bool {
	output := make(chan []byte)
	go readChunks(ctx, t.shell, output)
	for {
		select {
		case <-ctx.Done():
			return false
		case chunk, open := <-output:
			if !open {
				return false
			}
			result := t.take(chunk)
			if result != nil {
				return result.Outcome == shellhooks.Exited
			}
		}
	}
}

// readChunks passes on what a child writes, until it or ctx ends.
func readChunks(ctx context.Context, c *child.Child, output chan<- []byte) {
	defer close(output)
	for {
		buf := make([]byte, readSize)
		n, err := c.Read(buf)
		if err != nil {
			return
		}
		select {
		case output <- buf[:n]:
		case <-ctx.Done():
			return
		}
	}
}

// take answers some of the shell's output, and returns the command's result once it has one.
func (t *trial) take(output []byte) *shellhooks.Result {
	t.clock.Set(time.Now())
	t.scanner.Feed(output)
	for token := t.scanner.Next(); token != nil; token = t.scanner.Next() {
		number, body := token.Command()
		switch {
		case number == shellhooks.MarkCommand:
			t.runner.Mark(body)
		case token.Kind == vt.CSI && token.Function() == vt.DA1:
			t.shell.Send([]byte(ansi.PrimaryDeviceAttributes(vt220)))
		}
	}
	keys, result := t.runner.Advance()
	t.shell.Send(keys)
	return result
}

// diagnose says why the command has not run.
func (t *trial) diagnose() error {
	t.clock.Set(time.Now().Add(trialLimit)) // there is no more to wait for, however soon the shell ended
	trouble := t.runner.Trouble()
	if trouble == "" {
		return errNoPrompt
	}
	return errors.New(trouble)
}
