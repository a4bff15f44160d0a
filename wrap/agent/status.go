package agent

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lineup/internal/lib/glyph"
)

// StatusCommand is the OSC number of the Program Status Protocol.
const StatusCommand = "7501"

// ProbeAnswer tells a program that asked that its status reports are understood.
const ProbeAnswer = "\x1b]7501;?\a"

const (
	maxReport  = 4096
	maxRecords = 256
)

// A state is what a program reports of itself or of one of its tasks.
type state uint8

const (
	cleared state = iota
	idle
	working
	blocked
	done
	failed

	lingering // the turn is over, but the agent waits for work that it started
	unclear   // the turn is over, and the screen does not say how
)

func (s state) busy() bool { return s == working || s == blocked || s == lingering }

// followsATurn reports whether only a turn leads to the state.
func (s state) followsATurn() bool { return s == done || s == failed || s == lingering || s == unclear }

type report struct {
	state   state
	id      string // empty for the program itself
	message string
}

// jobs adds up the numbers in a message such as "2 shells still running".
func (r report) jobs() (total int) {
	for word := range strings.FieldsSeq(r.message) {
		n, _ := strconv.Atoi(word) // other words count for nothing
		total += n
	}
	return total
}

// endsATurnAfter reports whether a turn must lie between two reports.
func (r report) endsATurnAfter(last report) bool {
	return r.state.followsATurn() && (r.state != last.state || r.state == lingering && r.jobs() > last.jobs())
}

func parseReport(body []byte) (r report, ok bool) {
	if len(body) > maxReport {
		return r, false
	}
	for pair := range strings.SplitSeq(string(body), ":") {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "state":
			r.state, ok = map[string]state{
				"clear": cleared, "idle": idle, "working": working, "blocked": blocked, "done": done, "error": failed,
			}[value]
		case "id":
			r.id = value
		case "msg":
			text, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")) // keep what is readable
			r.message = glyph.Inert(string(text))
		}
	}
	return r, ok
}

// Redact returns a report without the agent's own words, for the debug log.
func Redact(body []byte) string {
	pairs := slices.DeleteFunc(strings.Split(string(body), ":"), func(pair string) bool {
		return !regexp.MustCompile(`^(state|kind|id)=[\w/-]{1,40}$`).MatchString(pair)
	})
	return strings.Join(pairs, " ")
}

// records holds the last report of the program and of each of its tasks.
type records struct {
	main  report
	tasks map[string]state
}

func (rs *records) update(r report) {
	if r.state == cleared {
		for id := range rs.tasks {
			if r.id == "" || id == r.id || strings.HasPrefix(id, r.id+"/") {
				delete(rs.tasks, id)
			}
		}
	}
	_, known := rs.tasks[r.id]
	switch {
	case r.id == "":
		rs.main = r
	case r.state == cleared:
	case known || len(rs.tasks) < maxRecords:
		if rs.tasks == nil {
			rs.tasks = map[string]state{}
		}
		rs.tasks[r.id] = r.state
	}
}

// forget drops the tasks in a state.
func (rs *records) forget(s state) {
	maps.DeleteFunc(rs.tasks, func(_ string, task state) bool { return task == s })
}

// count returns how many tasks are in a state.
func (rs *records) count(s state) (n int) {
	for _, task := range rs.tasks {
		if task == s {
			n++
		}
	}
	return n
}

func (rs *records) blocked() bool { return rs.main.state == blocked || rs.count(blocked) > 0 }
