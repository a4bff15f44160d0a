package limit

import (
	"slices"
	"testing"
	"time"
	_ "time/tzdata" // so that the tests need no table of zones on the machine
)

// now is 05:51:20 on Saturday 2 January, one hour ahead of UTC.
var now = time.Date(2027, time.January, 2, 5, 51, 20, 0, time.FixedZone("CET", 3600))

func TestAMessageHasACause(t *testing.T) {
	for cause, messages := range map[Cause][]string{
		UsageLimit: {
			"rate_limit", "usageLimitExceeded", "API Error: Request rejected (429)", "You've hit your Opus limit",
			"You’ve hit your usage limit. Upgrade to Plus, or purchase more credits or try again at 5:51 AM.",
			"exceeded retry limit, last status: 429 Too Many Requests", "You have exhausted your daily quota on this model.",
			"You exceeded your current quota, check your plan and billing details. (Status: RESOURCE_EXHAUSTED)",
			"Free usage exceeded", "You've reached your weekly rate limit.", "You're out of extra usage · resets 3pm",
			"Server is temporarily limiting requests", "Failed to authenticate. 403 usage limit reached",
		},
		Outage: {
			"server_error", "overloaded", "API Error: 500 {}", "503 upstream", "unexpected status 502", `{"code":529,"a":1}`,
			"Selected model is at capacity.", "We’re currently experiencing high demand", "Provider is overloaded",
			"stream disconnected before completion", "Unable to connect to API (ECONNRESET)", "[API Error: Connection error.]",
			"Request timed out.",
		},
		Auth: {
			"authentication_failed", "Invalid API key · Fix external API key", "Not logged in", "unexpected status 401",
			"API key not valid. (Status: INVALID_ARGUMENT)",
		},
		Billing: {
			"billing_error", "Credit balance is too low", "Quota exceeded. Check your plan and billing details.", "429 insufficient_quota",
			"You've hit your monthly spend limit", "Your workspace is out of credits.", "You've run out of your included AI credits",
			"Qwen OAuth free tier has been discontinued",
		},
		BadRequest: {
			"invalid_request", "API Error: 400 the value 503 is not allowed", "404 no such model",
			"Unable to connect to API: SSL certificate has expired",
		},
		TooLong: {
			"Prompt is too long", "400 context_length_exceeded", "Codex ran out of room in the model's context window.",
			"429 Request too large: rate limit of 30000 tokens per min",
		},
		Unknown: {"", "Unknown command: /deplyo", "cannot read part-429.txt", "used 500 tokens", "error: 500,000 lines"},
	} {
		for _, message := range messages {
			verdict := Classify(message, now)
			if verdict.Cause != cause || verdict.Curable() != (cause == UsageLimit || cause == Outage) {
				t.Errorf("%q: %v, want %v", message, verdict.Cause, cause)
			}
		}
	}
}

func TestAResetTimeIsRead(t *testing.T) {
	for ending, want := range map[string]string{
		"· resets 3pm":                         "2027-01-02 15:00:00",
		"· resets 12am (America/New_York)":     "2027-01-02 06:00:00",
		"· resets Jan 12, 10:59am (UTC)":       "2027-01-12 11:59:00",
		"· resets Jan 4 at 9pm (Asia/Seoul)":   "2027-01-04 13:00:00",
		"· resets Dec 31, 11pm":                "2026-12-31 23:00:00",
		"Try again at 5:51 AM.":                "2027-01-02 05:51:00",
		"Try again at 1:00 AM.":                "2027-01-03 01:00:00",
		"or try again\n  at 12:05\u202fPM.":    "2027-01-02 12:05:00",
		"try again at Jan 5th, 2027 9:03 PM.":  "2027-01-05 21:03:00",
		"Access resets at 11:00 PM PST.":       "2027-01-02 08:00:00",
		"Access resets at 1:30 PM GMT+5:30.":   "2027-01-02 09:00:00",
		"It will reset at 01-03 09:25:00 UTC.": "2027-01-03 10:25:00",
		"reset on 2027-01-02T08:00:00Z":        "2027-01-02 09:00:00",
		"Please retry in 39.5s.":               "2027-01-02 05:51:59",
		"Your quota will reset after 1h2m3s.":  "2027-01-02 06:53:23",
		"It will reset in 2 days 3 hours.":     "2027-01-04 08:51:20",
		"reset in 1 hour and 5 minutes":        "2027-01-02 06:56:20",
		"reset in under a minute":              "2027-01-02 05:51:20",
		"Try again in ~12 min.":                "2027-01-02 06:03:20",
		"Server requested 120s retry delay":    "2027-01-02 05:53:20",
		`{"resets_at": 1798869600}`:            "2027-01-02 07:00:00",
		"Try again later.":                     "",
		"retry 3 of 10":                        "",
		"resets 3pm (Mars/Olympus)":            "",
		"retry in 9999999 days":                "",
	} {
		verdict := Classify("Usage limit reached. "+ending, now)
		got := ""
		if !verdict.Reset.IsZero() {
			got = verdict.Reset.In(now.Location()).Format(time.DateTime)
		}
		if got != want {
			t.Errorf("%q: %s, want %s", ending, got, want)
		}
	}
}

func TestATimeJustBeforeMidnightIsNotTomorrows(t *testing.T) {
	midnight := time.Date(2027, time.January, 1, 0, 0, 5, 0, time.UTC)
	reset := Classify("usage limit, try again at 11:59 PM", midnight).Reset
	if midnight.Sub(reset) != 65*time.Second {
		t.Error(reset)
	}
}

// waits returns how long each wait lasts if every try fails with the same message.
func waits(message string) []time.Duration {
	var schedule Schedule
	var all []time.Duration
	for clock := now; len(all) < 100; {
		at, retry := schedule.Next(Classify(message, clock), clock)
		if !retry {
			break
		}
		all = append(all, at.Sub(clock))
		clock = at
	}
	return all
}

func TestWithNoResetTimeTheWaitsDoubleAndEnd(t *testing.T) {
	got := waits("overloaded")
	var total time.Duration
	for _, wait := range got {
		total += wait
	}
	const m = time.Minute
	if !slices.Equal(got[:8], []time.Duration{m / 2, m, 2 * m, 4 * m, 8 * m, 16 * m, 30 * m, 30 * m}) || total != 12*time.Hour {
		t.Errorf("%v, %v in all", got, total)
	}
}

func TestAResetTimeIsWaitedFor(t *testing.T) {
	for message, want := range map[string]time.Duration{
		"usage limit, try again at 5:51 AM": 40 * time.Second, // the minute has begun, but not ended
		"usage limit, try again at 5:40 AM": FirstWait,
		"usage limit, retry in 2s":          7 * time.Second,
		"usage limit, resets in 3 days":     72*time.Hour + time.Minute,
	} {
		got := waits(message)
		if got[0] != want || len(got) == 100 {
			t.Errorf("%q: %d waits, the first of %v", message, len(got), got[0])
		}
	}
}

func TestAnErrorThatWaitingCannotCureIsNotRetried(t *testing.T) {
	if got := waits("Invalid API key. Try again in 5s."); got != nil {
		t.Error(got)
	}
}
