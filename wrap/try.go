package wrap

import (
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

var errNoPrompt = errors.New("it did not get to its prompt and run a command: look in its startup files for one that asks something, exits, or uses exec")

// TryShell starts a shell with its hooks and has it run a command that does nothing.
// It returns how long that took.
func TryShell(path string) (time.Duration, error) {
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

	outcomes := make(chan shellhooks.Outcome, 1)
	go func() { outcomes <- runTrialCommand(c) }()
	select {
	case outcome := <-outcomes:
		if outcome != shellhooks.Exited {
			return 0, errNoPrompt
		}
		return time.Since(began), nil
	case <-time.After(trialLimit):
		return 0, errNoPrompt
	}
}

// runTrialCommand plays the parts of lineup and the terminal for one command.
func runTrialCommand(shell *child.Child) shellhooks.Outcome {
	var clock deadline.Clock
	var scanner vt.Scanner
	runner := shellhooks.NewRunner(trialNonce, &clock)
	runner.Run(shellhooks.Command{Text: " true"})
	buf := make([]byte, readSize)
	for {
		n, err := shell.Read(buf)
		if err != nil {
			return shellhooks.Unheard
		}
		clock.Set(time.Now())
		scanner.Feed(buf[:n])
		for t := scanner.Next(); t != nil; t = scanner.Next() {
			number, body := t.Command()
			switch {
			case number == shellhooks.MarkCommand:
				runner.Mark(body)
			case t.Kind == vt.CSI && t.Function() == vt.DA1:
				shell.Send([]byte(ansi.PrimaryDeviceAttributes(vt220)))
			}
		}
		keys, result := runner.Advance()
		shell.Send(keys)
		if result != nil {
			return result.Outcome
		}
	}
}
