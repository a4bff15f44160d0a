package outcome

import (
	"slices"
	"strings"

	"lineup/queue/row"
)

const (
	// maxFailures is how many failures a record keeps. It counts the earlier ones.
	maxFailures = 1000
	// maxText is how much of a row's text it keeps.
	maxText = 1000
)

// A Record holds a conversation's last result, and every failure that has not been
// made good. Its zero value is empty.
type Record struct {
	last      Result
	failures  []failure
	forgotten int
}

type failure struct {
	Result
	notice notice
}

// A notice says how far the news of a failure has got.
type notice uint8

const (
	unseen notice = iota
	// reported has been in the exit status of a `lineup wait`.
	reported
	// seen has been on screen while the user was at the keyboard.
	seen
	// past was reported or seen before the queue last started from rest.
	past
)

// Add records a result. It replaces any earlier one of the same row, so a retry that
// succeeds makes a failure good.
func (r *Record) Add(result Result) {
	if result.Kind == TakenBack {
		return
	}
	result.Row = Excerpt(result.Row)
	result.Output = ""
	r.last = result
	if result.Row.Role() == row.SettingAside && !result.IsFailure() {
		return // the task has failed all the same
	}
	r.Forgive(result.Row.ID)
	if !result.IsFailure() {
		return
	}
	if len(r.failures) == maxFailures {
		r.failures = slices.Delete(r.failures, 0, 1)
		r.forgotten++
	}
	f := failure{Result: result}
	if result.ByUser() {
		f.notice = seen
	}
	r.failures = append(r.failures, f)
}

// Forgive drops a row's failure, because something has dealt with it.
func (r *Record) Forgive(id row.ID) {
	r.failures = slices.DeleteFunc(r.failures, func(f failure) bool { return f.Row.ID == id })
}

// HasFailed reports whether a row has a failure on record.
func (r *Record) HasFailed(id row.ID) bool {
	return slices.ContainsFunc(r.failures, func(f failure) bool { return f.Row.ID == id })
}

// MarkReported notes that a script has been told of the failures so far.
func (r *Record) MarkReported() { r.promote(reported, unseen) }

// MarkSeen notes that the user has seen the failures so far.
func (r *Record) MarkSeen() { r.promote(seen, unseen, reported) }

// StartBatch notes that new work has come to a queue at rest. Failures that somebody
// has been told of do not count against it.
func (r *Record) StartBatch() { r.promote(past, reported, seen) }

func (r *Record) promote(to notice, from ...notice) {
	for i := range r.failures {
		if slices.Contains(from, r.failures[i].notice) {
			r.failures[i].notice = to
		}
	}
}

// Failures returns the failures that are kept, oldest first.
func (r *Record) Failures() []Result {
	var results []Result
	for _, f := range r.failures {
		results = append(results, f.Result)
	}
	return results
}

// A Tally sums a record up.
type Tally struct {
	// Last is the latest result. Its row has no ID if there has been none.
	Last Result
	// Total counts every failure, and InBatch those that count against the present work.
	Total, InBatch int
	// Unseen counts the failures that the user has yet to see. Latest is the last of them.
	Unseen int
	Latest Result
}

// Tally sums the record up.
func (r *Record) Tally() Tally {
	tally := Tally{Last: r.last, Total: r.forgotten + len(r.failures)}
	for _, f := range r.failures {
		if f.notice != past {
			tally.InBatch++
		}
		if f.notice == unseen || f.notice == reported {
			tally.Unseen++
			tally.Latest = f.Result
		}
	}
	return tally
}

// Excerpt returns a row with no more than the start of its text.
func Excerpt(r row.Row) row.Row {
	if len(r.Text) > maxText {
		r.Text = strings.ToValidUTF8(r.Text[:maxText], "") + "…"
	}
	return r.Brief()
}
