package cli

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestASubcommandsFlagsMayFollowItsArguments(t *testing.T) {
	for typed, want := range map[string]string{
		"add text --front --to 7 more": "add --front --to 7 text more",
		"add !ls -l --color":           "add !ls -l --color",
		"add a -- --front":             "add -- a --front",
		"claude add --front":           "claude add --front",
	} {
		if got := strings.Join(flagsFirst(newApp(), strings.Fields("lineup "+typed))[1:], " "); got != want {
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

func TestATimeOfDayIsItsNextComing(t *testing.T) {
	now := time.Date(2030, 1, 31, 14, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"15:30": "01-31 15:30", "3 PM": "01-31 15:00", "9:05am": "02-01 09:05", "2030-02-03 04:05": "02-03 04:05",
		"2029-01-01 00:00": "has passed", "soon": "is not a time", "25:00": "is not a time",
	} {
		if at, err := nextTime(text, now); err == nil && at.Format("01-02 15:04") != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %s, %v", text, at, err)
		}
	}
}
