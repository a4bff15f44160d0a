package agent

import (
	"encoding/base64"
	"maps"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/internal/lib/lazyregexp"
	"lineup/wrap/agent/profile"
)

// StatusCommand is the OSC number of the Program Status Protocol.
const StatusCommand = "7501"

// ProbeAnswer tells a program that asked that its status reports are understood.
const ProbeAnswer = "\x1b]7501;?\a"

const (
	maxReportBytes = 4096
	maxTasks       = 256
)

// A report is what a program says of itself or of one of its tasks.
type report struct {
	state profile.State
	// task is empty if the report is about the program itself.
	task    string
	message string
}

// parseReport reads a body such as "state=error:msg=BASE64".
func parseReport(body []byte) (r report, ok bool) {
	if len(body) > maxReportBytes {
		return report{}, false
	}
	for pair := range strings.SplitSeq(string(body), ":") {
		key, value, _ := strings.Cut(pair, "=")
		switch key {
		case "state":
			r.state, ok = parseState(value)
		case "id":
			r.task = value
		case "msg":
			text, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")) // keep what is readable
			r.message = glyph.Inert(string(text))
		}
	}
	return r, ok
}

func parseState(name string) (profile.State, bool) {
	reportable := []profile.State{profile.Cleared, profile.Idle, profile.Working, profile.Blocked, profile.Done, profile.Failed}
	for _, state := range reportable {
		if state.String() == name {
			return state, true
		}
	}
	return profile.Cleared, false
}

// jobs adds up the numbers in a message such as "2 shells still running".
func (r report) jobs() int {
	total := 0
	for word := range strings.FieldsSeq(r.message) {
		number, _ := strconv.Atoi(word) // other words count for nothing
		total += number
	}
	return total
}

// endsATurnAfter reports whether a turn must lie between two reports.
func (r report) endsATurnAfter(last report) bool {
	if r.state == profile.Lingering && last.state == profile.Lingering {
		return r.jobs() > last.jobs()
	}
	return r.state.FollowsATurn() && r.state != last.state
}

// harmlessPair matches the parts of a report that hold none of the agent's own words.
var harmlessPair = lazyregexp.New(`^(state|kind|id)=[\w/-]{1,40}$`)

// Redact returns a report without the agent's own words, for the debug log.
func Redact(body []byte) string {
	var kept []string
	for pair := range strings.SplitSeq(string(body), ":") {
		if harmlessPair.MatchString(pair) {
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, " ")
}

// records holds the last report of the program and of each of its tasks.
type records struct {
	main  report
	tasks map[string]profile.State

	everReported bool
	blockedSince time.Time
}

func (rs *records) update(r report, now time.Time) {
	if !rs.blocked() {
		rs.blockedSince = now
	}
	if r.task == "" {
		rs.main = r
	}
	switch {
	case r.state == profile.Cleared:
		rs.clearTasks(r.task)
	case r.task == "":
		rs.everReported = true
	default:
		rs.setTask(r.task, r.state)
	}
}

// clearTasks drops a task and those below it. With no parent, it drops all.
func (rs *records) clearTasks(parent string) {
	maps.DeleteFunc(rs.tasks, func(task string, _ profile.State) bool {
		return parent == "" || task == parent || strings.HasPrefix(task, parent+"/")
	})
}

func (rs *records) setTask(task string, state profile.State) {
	_, known := rs.tasks[task]
	if !known && len(rs.tasks) >= maxTasks {
		return
	}
	if rs.tasks == nil {
		rs.tasks = map[string]profile.State{}
	}
	rs.tasks[task] = state
}

func (rs *records) forgetDoneTasks() {
	maps.DeleteFunc(rs.tasks, func(_ string, state profile.State) bool { return state == profile.Done })
}

func (rs *records) countTasks(wanted profile.State) int {
	count := 0
	for _, state := range rs.tasks {
		if state == wanted {
			count++
		}
	}
	return count
}

func (rs *records) blocked() bool {
	return rs.main.state == profile.Blocked || rs.countTasks(profile.Blocked) > 0
}
