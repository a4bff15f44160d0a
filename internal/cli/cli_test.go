package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/row"
)

func TestASubcommandsFlagsMayFollowItsArguments(t *testing.T) {
	for typed, want := range map[string]string{
		"add text --front --to 7 more": "add --front --to 7 text more",
		"add !ls -l --color":           "add !ls -l --color",
		"add a -- --front":             "add -- a --front",
		"claude add --front":           "claude add --front",
	} {
		args := flagsFirst(newApp(), strings.Fields("lineup "+typed))
		got := strings.Join(args[1:], " ")
		if got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func TestTextThatStartsWithADashIsNoFlag(t *testing.T) {
	got := flagsFirst(newApp(), []string{"lineup", "add", "- an item", "--front"})
	if !slices.Equal(got, []string{"lineup", "add", "--front", "--", "- an item"}) {
		t.Errorf("%q", got)
	}
}

func TestATimeOfDayIsItsNextOccurrence(t *testing.T) {
	now := time.Date(2030, 1, 31, 14, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"15:30":            "01-31 15:30",
		"3 PM":             "01-31 15:00",
		"9:05am":           "02-01 09:05",
		"2030-02-03 04:05": "02-03 04:05",
		"2029-01-01 00:00": "has passed",
		"soon":             "is not a time",
		"25:00":            "is not a time",
	} {
		at, err := nextTime(text, now)
		got := at.Format("01-02 15:04")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestALoggedRowWithNoTextShowsAsPrivate(t *testing.T) {
	var out strings.Builder
	showLog(&out, []api.Entry{
		{Event: api.Sent, Row: &row.Row{ID: 1, Kind: row.Command}},
		{Event: api.Sent, Row: &row.Row{ID: 2, Kind: row.Command, Text: "make"}},
	})
	if strings.Count(out.String(), " (private)\n") != 1 || !strings.HasSuffix(out.String(), " !make\n") {
		t.Error(out.String())
	}
}

func TestTheLogNamesLineupsOwnStepsAndEveryStopAPause(t *testing.T) {
	commit := row.Row{ID: 1, Kind: row.Command, Text: "git commit", Task: &row.Task{Number: 2, Of: 3, Role: row.Committing}}
	var out strings.Builder
	showLog(&out, []api.Entry{
		{Event: api.Sent, Row: &commit},
		{Event: api.Stopped, Outcome: "held: the gate failed"}, // as the last release logged it
	})
	got := strings.Join(strings.Fields(out.String()), " ")
	if !strings.Contains(got, "task 2 of 3, committing") || !strings.HasSuffix(got, " paused the gate failed") {
		t.Error(out.String())
	}
}
