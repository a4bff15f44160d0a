package agent

import (
	"strconv"
	"time"

	"lineup/internal/lib/program"
	"lineup/queue"
)

const censusInterval = time.Second

// jobs are the work that an agent has left running after its turn.
type jobs struct {
	shown, counted int // on the screen, and by the last census
	ignored        int // how many the user has gone on past
	endedAt        time.Time
	// passed is the lingering report that the user has gone on past.
	passed report

	censusNeeded bool
	censusDue    bool // there has been none since the last turn
	counting     bool
	countedAt    time.Time
}

func (j *jobs) set(shown, counted int, now time.Time) {
	if j.shown+j.counted > j.ignored && shown+counted <= j.ignored {
		j.endedAt = now
	}
	j.shown, j.counted, j.ignored = shown, counted, min(j.ignored, shown+counted)
}

func (a *Agent) readJobs() {
	j, p := &a.jobs, a.profile
	if p.background != nil {
		j.set(p.background(a.view()), j.counted, a.clock.Now())
	}
	j.censusNeeded = j.censusNeeded || p.census != nil && p.census.needed(a.view())
}

func (a *Agent) jobsRunning() bool {
	j := &a.jobs
	return j.shown+j.counted > j.ignored || j.censusNeeded && (j.censusDue || j.counting && j.counted == 0) || !a.clock.Over(j.endedAt, a.profile.wakeWait)
}

// Census returns a program to run where the agent does, if one is due. Its exit
// status goes to Counted.
func (a *Agent) Census() (program.Program, bool) {
	j := &a.jobs
	if !j.censusNeeded || j.counting || a.turn.running || !j.censusDue && (j.counted == 0 || !a.clock.Over(j.countedAt, censusInterval)) {
		return program.Program{}, false
	}
	j.censusDue, j.counting = false, true
	minutes := strconv.Itoa(int(a.clock.Now().Sub(a.started).Minutes()) + 1)
	return program.Program{Args: []string{"sh", "-c", a.profile.census.script, "sh", minutes}}, true
}

// Counted takes the result of a census.
func (a *Agent) Counted(n int) {
	j := &a.jobs
	j.counting, j.countedAt = false, a.clock.Now()
	j.set(j.shown, n, a.clock.Now())
}

// Tasks returns how many tasks the agent says that it is running in the background.
func (a *Agent) Tasks() int { return a.records.count(working) }

// GoOn stops the jobs now running in the background from holding rows back.
func (a *Agent) GoOn() {
	a.jobs.ignored, a.jobs.endedAt = a.jobs.shown+a.jobs.counted, time.Time{}
	if a.records.main.state == lingering && a.turn.running {
		a.goPast(a.records.main)
	}
}

// goPast ends a turn of which nothing is left but the work that r tells of.
func (a *Agent) goPast(r report) {
	if a.jobs.passed = r; a.turn.running {
		a.endTurn(queue.Clean)
	}
}
