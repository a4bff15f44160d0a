package wrap

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/creack/pty"

	"lineup/internal/lib/deadline"
	"lineup/shellhooks"
	"lineup/wrap/child"
	"lineup/wrap/vt"
)

// TryShell starts a shell with its hooks and has it run a command that does nothing.
// It returns how long that took.
func TryShell(path string) (time.Duration, error) {
	const nonce, patience = "doctor", 15 * time.Second
	shell, err := shellhooks.For(path)
	if err != nil {
		return 0, err
	}
	p, began := shell.Program(shellhooks.Hooks{Nonce: nonce}), time.Now()
	private, err := writeFiles(p)
	defer removeAll(private)
	if err != nil {
		return 0, err
	}
	args, env := p.Resolve(private, os.Environ())
	c, err := child.Start(args, env, "", pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		return 0, err
	}
	defer c.Signal(syscall.SIGKILL) // before it can save the command in its history
	outcome := make(chan shellhooks.Outcome, 1)
	go func() { outcome <- runOnce(c, nonce) }()
	select {
	case how := <-outcome:
		if how == shellhooks.Exited {
			return time.Since(began), nil
		}
	case <-time.After(patience):
	}
	return 0, errors.New("it did not get to its prompt and run a command: look in its startup files for one that asks something, exits, or uses exec")
}

func runOnce(c *child.Child, nonce string) shellhooks.Outcome {
	var clock deadline.Clock
	var scanner vt.Scanner
	runner := shellhooks.NewRunner(nonce, &clock)
	runner.Run(shellhooks.Command{Text: " true"})
	for buf := make([]byte, readSize); ; {
		n, err := c.Read(buf)
		if err != nil {
			return shellhooks.Unheard
		}
		clock.Set(time.Now())
		scanner.Feed(buf[:n])
		for t := scanner.Next(); t != nil; t = scanner.Next() {
			if number, body := t.Command(); number == shellhooks.MarkCommand {
				runner.Mark(body)
			} else if t.Kind == vt.CSI && t.Function() == vt.DA1 {
				c.Send([]byte("\x1b[?62c"))
			}
		}
		keys, result := runner.Advance()
		if c.Send(keys); result != nil {
			return result.Outcome
		}
	}
}
