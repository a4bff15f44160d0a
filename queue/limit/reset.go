package limit

import (
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/lazyregexp"
)

// This file finds a reset time in a message.

var (
	// leadIn matches the words before a reset time.
	leadIn = lazyregexp.New(`(?i)\b(resets?|try again|retry|requested)( (at|on|in|after))?:? (about |approximately |~)?`)
	// unixTime matches a reset time in the body of an error that an agent passes on.
	unixTime = lazyregexp.New(`(?i)(resets_at\W+|limit reached\|)(\d{10})\b`)

	amount      = lazyregexp.New(`(?i)^(?:,? and |,? )?(\d{1,7}(?:\.\d+)?) ?(milliseconds?|ms|seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h|days?|d)(\d|\W|$)`)
	underMinute = lazyregexp.New(`(?i)^(less than|under) a minute`)

	// dateAndTime matches "3pm (Europe/Paris)", "Jan 2nd, 2027 5:51 AM" and "07-27 09:25:00 UTC".
	dateAndTime = lazyregexp.New(`(?i)^` +
		`(?:(?P<monthName>[a-z]{3})[a-z]* (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?:(?P<year>\d{4}),? )?(?:at )?` +
		`|(?:(?P<year>\d{4})-)?(?P<month>\d\d)-(?P<day>\d\d)[T ])?` +
		`(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)? ?(?P<half>[ap]m\b)?` +
		` ?(?:\((?P<zone>[\w/+-]+)\)|(?P<zone>(?-i:(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|Z\b|UTC|[A-Z]{2,4}T\b)))?`)
)

func findReset(message string, now time.Time) (reset time.Time, precision time.Duration) {
	if match := unixTime.FindStringSubmatch(message); match != nil {
		return time.Unix(int64(number(match[2])), 0), time.Second
	}
	for _, place := range leadIn.Compiled().FindAllStringIndex(message, -1) {
		rest := message[place[1]:]
		if wait, precision := readDuration(rest); precision > 0 {
			return now.Add(wait), precision
		}
		if reset, precision := readTime(rest, now); precision > 0 {
			return reset, precision
		}
	}
	return time.Time{}, 0
}

// readDuration reads "2 days 3 hours" or "1h2m3.5s". The precision is 0 if text does
// not start with a duration.
func readDuration(text string) (wait, precision time.Duration) {
	const longest = 60 * 24 * time.Hour
	if underMinute.MatchString(text) {
		return 0, time.Minute
	}
	for {
		match := amount.FindStringSubmatch(text)
		if match == nil {
			return wait, precision
		}
		count, _ := strconv.ParseFloat(match[1], 64) // the pattern has checked it
		unit := unitOf(match[2])
		if count > float64(longest/unit) {
			return 0, 0
		}
		wait += time.Duration(count * float64(unit))
		precision = max(unit, time.Second)
		text = text[len(match[0])-len(match[3]):]
	}
}

func unitOf(name string) time.Duration {
	name = strings.ToLower(name)
	switch {
	case name == "ms" || strings.HasPrefix(name, "mil"):
		return time.Millisecond
	case name[0] == 's':
		return time.Second
	case name[0] == 'm':
		return time.Minute
	case name[0] == 'h':
		return time.Hour
	}
	return 24 * time.Hour
}

// A writtenTime holds the named parts of a match of dateAndTime.
type writtenTime map[string]string

// readTime reads a time of day, with or without a date. The precision is 0 if text
// does not start with one.
func readTime(text string, now time.Time) (reset time.Time, precision time.Duration) {
	parts := writtenTime{}
	for i, part := range dateAndTime.FindStringSubmatch(text) {
		if part != "" {
			parts[dateAndTime.Compiled().SubexpNames()[i]] = part
		}
	}
	zone := findZone(parts["zone"], now)
	isTime := parts["minute"] != "" || parts["half"] != ""
	if !isTime || zone == nil || parts.hour() > 23 {
		return time.Time{}, 0
	}
	precision = time.Minute
	if parts["second"] != "" {
		precision = time.Second
	}

	today := now.In(zone)
	switch {
	case parts["day"] == "":
		// A time that has only just gone by is not tomorrow's.
		reset = firstAfter(now.Add(-time.Hour), func(n int) time.Time { return parts.on(today.Year(), today.Month(), today.Day()+n, zone) })
	case parts.month() == 0:
		return time.Time{}, 0
	case parts["year"] == "":
		reset = firstAfter(now.AddDate(0, -6, 0), func(n int) time.Time { return parts.on(today.Year()+n, parts.month(), number(parts["day"]), zone) })
	default:
		reset = parts.on(number(parts["year"]), parts.month(), number(parts["day"]), zone)
	}
	return reset, precision
}

// firstAfter returns the first of the last, this and the next occurrence of a time
// that is after a moment.
func firstAfter(moment time.Time, occurrence func(n int) time.Time) time.Time {
	for _, n := range []int{-1, 0} {
		if occurrence(n).After(moment) {
			return occurrence(n)
		}
	}
	return occurrence(1)
}

func (w writtenTime) on(year int, month time.Month, day int, zone *time.Location) time.Time {
	return time.Date(year, month, day, w.hour(), number(w["minute"]), number(w["second"]), 0, zone)
}

func (w writtenTime) hour() int {
	hour := number(w["hour"])
	switch strings.ToLower(w["half"]) {
	case "am":
		return hour % 12
	case "pm":
		return hour%12 + 12
	}
	return hour
}

// month returns 0 for a name that is no month's.
func (w writtenTime) month() time.Month {
	if w["monthName"] == "" {
		return time.Month(number(w["month"]))
	}
	named, err := time.Parse("Jan", w["monthName"])
	if err != nil {
		return 0
	}
	return named.Month()
}

// number returns 0 for a part that is missing.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

var offset = lazyregexp.New(`^(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?$`)

// namedOffsets holds, in hours, the abbreviations that agents print in American English.
var namedOffsets = map[string]int{
	"Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}

// findZone returns nil for a zone that it does not know.
func findZone(name string, now time.Time) *time.Location {
	const hour, minute = 3600, 60
	localName, _ := now.Zone()
	if name == "" || name == localName {
		return now.Location()
	}
	if hours, found := namedOffsets[name]; found {
		return time.FixedZone(name, hours*hour)
	}
	if match := offset.FindStringSubmatch(name); match != nil {
		seconds := number(match[2])*hour + number(match[3])*minute
		if match[1] == "-" {
			seconds = -seconds
		}
		return time.FixedZone(name, seconds)
	}
	zone, _ := time.LoadLocation(name) // from the system's table of zones
	return zone
}
