package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/queue/api"
)

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name:  "resume",
		Usage: "Resume a paused queue, now or later",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "at", Usage: "Retry a failed prompt and resume at `TIME`, such as 15:30 or 3pm"},
			&cli.StringFlag{Name: "in", Usage: "Retry a failed prompt and resume after `DURATION`, such as 2h30m"},
			toggle("retry", "Send the failed prompt again first"),
			toggle("skip", "Drop the row that failed, or the rows marked \"maybe sent\""),
			toggle("resend", "Send the rows marked \"maybe sent\" again"),
			toFlag(),
		},
		Before: arguments(0, 0),
		Action: resume,
	}
}

func resume(c *cli.Context) error {
	if c.Bool("skip") && c.Bool("resend") {
		return misuse(errors.New("use --skip or --resend, not both"))
	}
	at, err := resumeTime(c, time.Now())
	if err != nil {
		return misuse(err)
	}
	return tell(c, api.Request{
		Op:     api.Resume,
		At:     at,
		Retry:  c.Bool("retry") && at.IsZero(), // a later resume always retries
		Skip:   c.Bool("skip"),
		Resend: c.Bool("resend"),
	})
}

// resumeTime returns the time that --at or --in gives, or else the zero time.
func resumeTime(c *cli.Context, now time.Time) (time.Time, error) {
	switch {
	case c.IsSet("at") && c.IsSet("in"):
		return time.Time{}, errors.New("use --at or --in, not both")
	case c.IsSet("at"):
		return nextTime(c.String("at"), now)
	case c.IsSet("in"):
		delay, err := time.ParseDuration(c.String("in"))
		if err != nil || delay < 0 {
			return time.Time{}, fmt.Errorf("%q is not a duration such as 90s, 45m or 2h30m", c.String("in"))
		}
		return now.Add(delay), nil
	}
	return time.Time{}, nil
}

// nextTime reads a time of day as its next occurrence, or a date and time as they are.
func nextTime(text string, now time.Time) (time.Time, error) {
	compact := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	clock, isClock := parseTime(compact, now.Location(), "15:04", time.TimeOnly, "3pm", "3:04pm")
	if isClock {
		today := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
		if today.Before(now) {
			return today.AddDate(0, 0, 1), nil
		}
		return today, nil
	}

	date, isDate := parseTime(text, now.Location(), time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04")
	if !isDate {
		return time.Time{}, fmt.Errorf("%q is not a time such as 15:30, 3pm or 2030-01-31 15:30", text)
	}
	if date.Before(now) {
		return time.Time{}, fmt.Errorf("%s has passed", text)
	}
	return date, nil
}

// parseTime uses the first layout that fits.
func parseTime(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, text, zone)
		if err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
