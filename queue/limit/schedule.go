package limit

import "time"

// The waits of a Schedule.
const (
	FirstWait   = 30 * time.Second
	LongestWait = 30 * time.Minute
	// Patience is how long a Schedule goes on trying.
	Patience = 12 * time.Hour
)

// A Schedule says when to send one prompt again. Start with its zero value, and start
// afresh once a turn has ended cleanly.
type Schedule struct {
	retries  int
	giveUpAt time.Time
}

// Next counts a failure, and returns when to try again. It returns false if waiting
// cannot help, or has not helped for 12 hours.
//
// The first reset time is waited for however far off it is, and the 12 hours start
// there. So a limit that keeps naming a new time ends too.
func (s *Schedule) Next(verdict Verdict, now time.Time) (at time.Time, retry bool) {
	if !verdict.Curable() {
		return time.Time{}, false
	}
	reset := verdict.Reset.Add(margin(verdict.Precision))
	isFirst := s.retries == 0
	backOff := now.Add(s.wait())
	s.retries++

	if isFirst && reset.After(now) {
		s.giveUpAt = reset.Add(Patience)
		return reset, true
	}
	if isFirst {
		s.giveUpAt = now.Add(Patience)
	}
	if !now.Before(s.giveUpAt) {
		return time.Time{}, false
	}
	if reset.After(backOff) {
		return reset, true
	}
	if backOff.After(s.giveUpAt) {
		return s.giveUpAt, true
	}
	return backOff, true
}

// Retries returns how many failures Next has counted.
func (s *Schedule) Retries() int { return s.retries }

func (s *Schedule) wait() time.Duration {
	wait := FirstWait
	for range s.retries {
		wait = min(2*wait, LongestWait)
	}
	return wait
}

// margin allows for a reset time that was rounded down, and for clocks that differ.
func margin(precision time.Duration) time.Duration {
	const clockError = 5 * time.Second
	return min(max(precision, clockError), time.Minute)
}
