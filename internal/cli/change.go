package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/textfile"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/row"
	"lineup/wrap"
)

func numbers(words ...string) (ids []row.ID, err error) {
	for _, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 {
			return nil, misuse(fmt.Errorf("%q is not a number from 1 up: the head is at position 1, and `lineup ls` shows the IDs", word))
		}
		ids = append(ids, row.ID(n))
	}
	return ids, nil
}

func plainCommand(op api.Op, usage string) *cli.Command {
	return &cli.Command{
		Name: string(op), Usage: usage, Flags: []cli.Flag{toFlag()}, Before: arguments(0, 0),
		Action: func(c *cli.Context) error { return tell(c, api.Request{Op: op}) },
	}
}

func rmCommand() *cli.Command {
	return &cli.Command{
		Name: "rm", Usage: "delete rows", ArgsUsage: "ID...", Flags: []cli.Flag{toFlag()}, Before: arguments(1, many),
		Action: func(c *cli.Context) error {
			ids, err := numbers(c.Args().Slice()...)
			if err != nil {
				return err
			}
			return tell(c, api.Request{Op: api.Remove, IDs: ids})
		},
	}
}

func mvCommand() *cli.Command {
	return &cli.Command{
		Name: "mv", Usage: "move a row to a position; 1 is the head", ArgsUsage: "ID POS", Flags: []cli.Flag{toFlag()}, Before: arguments(2, 2),
		Action: func(c *cli.Context) error {
			both, err := numbers(c.Args().Slice()...)
			if err != nil {
				return err
			}
			return tell(c, api.Request{Op: api.Move, IDs: both[:1], Position: int(both[1])})
		},
	}
}

func editCommand() *cli.Command {
	return &cli.Command{
		Name: "edit", Usage: "change a row's text, in your editor unless it is given", ArgsUsage: "ID [TEXT|-]",
		Flags: []cli.Flag{toFlag()}, Before: arguments(1, many),
		Action: func(c *cli.Context) error {
			ids, err := numbers(c.Args().First())
			if err != nil {
				return err
			}
			to, err := choose(c)
			if err != nil {
				return err
			}
			if c.NArg() == 1 {
				return editInEditor(to, ids)
			}
			text, err := textArgument(c.Args().Tail())
			if err == nil {
				_, err = askOf(to, api.Request{Op: api.Edit, IDs: ids, Text: text})
			}
			return err
		},
	}
}

// editInEditor keeps the row from firing for as long as the editor is open.
func editInEditor(to api.ID, ids []row.ID) error {
	lock, err := control.DefaultDir().Dial(to, api.Request{Op: api.Lock, IDs: ids})
	if err != nil {
		return err
	}
	defer lock.Close()
	locked, err := lock.Next()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "lineup-")
	if err != nil {
		return err
	}
	p, file := wrap.EditorProgram(editor(), locked.Rows[0].Kind, locked.Rows[0].Text)
	args, _ := p.Resolve(dir, nil)
	cmd, path := exec.Command(args[0], args[1:]...), filepath.Join(dir, file)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := os.WriteFile(path, []byte(p.Files[file]), 0o600); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	if err := cmd.Run(); err != nil {
		return errors.Join(fmt.Errorf("%s failed (%w), so the row is as it was", editor(), err), os.RemoveAll(dir))
	}
	text, err := textfile.Read(path)
	if err == nil {
		_, err = askOf(to, api.Request{Op: api.Edit, IDs: ids, Text: text})
	}
	if err != nil {
		return fmt.Errorf("%w; your text is in %s", err, path)
	}
	return os.RemoveAll(dir)
}

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", Usage: "let a paused or held queue go on, now or later", Before: arguments(0, 0),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "at", Usage: "retry a failed prompt and go on at `TIME`, such as 15:30 or 3pm"},
			&cli.StringFlag{Name: "in", Usage: "the same after `DURATION`, such as 2h30m"},
			toggle("retry", "first send the prompt that failed again"),
			toggle("skip", "drop the rows that may have been sent already"), toggle("resend", "send those rows again"), toFlag(),
		},
		Action: func(c *cli.Context) (err error) {
			request := api.Request{Op: api.Resume, Retry: c.Bool("retry"), Skip: c.Bool("skip"), Resend: c.Bool("resend")}
			switch {
			case c.IsSet("at") && c.IsSet("in"), request.Skip && request.Resend:
				return misuse(errors.New("give at most one of --at and --in, and one of --skip and --resend"))
			case c.IsSet("in"):
				delay, err := time.ParseDuration(c.String("in"))
				if err != nil || delay < 0 {
					return misuse(fmt.Errorf("%q is not a duration: write 90s, 45m or 2h30m", c.String("in")))
				}
				request.At = time.Now().Add(delay)
			case c.IsSet("at"):
				if request.At, err = nextTime(c.String("at"), time.Now()); err != nil {
					return misuse(err)
				}
			}
			request.Retry = request.Retry && request.At.IsZero() // a later resume retries anyway
			return tell(c, request)
		},
	}
}

// nextTime reads a time of day as its next coming, or a date and time as they are.
func nextTime(text string, now time.Time) (time.Time, error) {
	for _, layout := range []string{"15:04", time.TimeOnly, "3pm", "3:04pm"} {
		if t, err := time.Parse(layout, strings.ToLower(strings.ReplaceAll(text, " ", ""))); err == nil {
			t = time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), t.Second(), 0, now.Location())
			if t.Before(now) {
				t = t.AddDate(0, 0, 1)
			}
			return t, nil
		}
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil && t.Before(now) {
			return t, fmt.Errorf("%s has passed", text)
		} else if err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time: write 15:30, 3pm or 2030-01-31 15:30", text)
}
