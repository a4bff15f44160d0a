// Package deadline lets pure code wait. The caller says what time it is; the
// code asks whether its waits are over; the caller then sleeps until the first
// one that was not. Nothing wakes up unless somebody is waiting.
package deadline

import "time"

// A Clock holds the present and the next moment worth waking for.
type Clock struct {
	now, wake time.Time
}

// Set moves the clock to now and forgets the waits asked about so far.
func (c *Clock) Set(now time.Time) { *c = Clock{now: now} }

// Now returns the time given to Set.
func (c *Clock) Now() time.Time { return c.now }

// ElapsedOrWake reports whether d has passed since start. If not, it asks to be woken
// when it has. Any wait that starts at the zero time has elapsed.
func (c *Clock) ElapsedOrWake(start time.Time, d time.Duration) bool {
	if start.IsZero() {
		return true
	}
	end := start.Add(d)
	if !c.now.Before(end) {
		return true
	}
	if c.wake.IsZero() || end.Before(c.wake) {
		c.wake = end
	}
	return false
}

// WakeIn asks to be woken after d, for what can only be polled.
func (c *Clock) WakeIn(d time.Duration) { c.ElapsedOrWake(c.now, d) }

// WakeAtOnce asks for another event straight after this one.
func (c *Clock) WakeAtOnce() { c.WakeIn(time.Nanosecond) }

// Wake returns when the first unfinished wait ends, or the zero time.
func (c *Clock) Wake() time.Time { return c.wake }
