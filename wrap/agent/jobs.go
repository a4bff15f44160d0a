package agent

import (
	"time"

	"lineup/internal/lib/program"
	"lineup/queue"
	"lineup/wrap/agent/profile"
)

const (
	probeInterval = time.Second
	// After this many failures in a row, the agent's own word that it is done stands.
	maxProbeFailures = 3
)

// jobs are the work that an agent has left running after its turn.
type jobs struct {
	onScreen  int
	subagents int
	// changedAt is when their sum last changed.
	changedAt time.Time
	// waivedCount is how many of those the user has gone on past.
	waivedCount int
	// waivedReport is the report of lingering work that the user has gone on past.
	waivedReport report
	// endedAt is when the last job that held rows back ended.
	endedAt time.Time

	probe subagentProbe
}

// A subagentProbe is the state of the program that counts subagents.
type subagentProbe struct {
	state      probeState
	finishedAt time.Time
	failures   int
}

type probeState uint8

const (
	probeUnneeded probeState = iota // nothing has suggested that there are subagents
	probeDue
	probeRunning
	probeOutdated // it is running, but a turn has ended since it began
	probeFailed   // it is to be tried again
	probeAnswered
)

func (j *jobs) holding() bool {
	return j.onScreen+j.subagents > j.waivedCount
}

func (j *jobs) set(onScreen, subagents int, now time.Time) {
	wasHolding := j.holding()
	lastCount := j.onScreen + j.subagents
	if now.Sub(j.changedAt) >= halfFrameWait { // a count that did not last is no sign that a job ended
		j.waivedCount = min(j.waivedCount, lastCount)
	}
	if onScreen+subagents != lastCount {
		j.changedAt = now
	}
	j.onScreen = onScreen
	j.subagents = subagents
	if wasHolding && !j.holding() {
		j.endedAt = now
	}
}

// waived reports whether the user has already gone on past the work that r tells of.
func (j *jobs) waived(r report) bool {
	return j.waivedReport.state == profile.Lingering && r.jobs() <= j.waivedReport.jobs()
}

// turnEnded calls for a new count, as the turn may have started subagents.
func (j *jobs) turnEnded() {
	switch j.probe.state {
	case probeRunning:
		j.probe.state = probeOutdated
	case probeFailed, probeAnswered:
		j.probe.state = probeDue
	case probeUnneeded, probeDue, probeOutdated:
	}
}

// uncounted reports whether there may be subagents that no probe has counted yet.
func (j *jobs) uncounted() bool {
	switch j.probe.state {
	case probeDue, probeOutdated:
		return true
	case probeRunning, probeFailed:
		return j.subagents == 0 // otherwise this is a recount
	default:
		return false
	}
}

func (a *Agent) readJobs() {
	view := a.view()
	a.jobs.set(a.profile.CountJobs(view), a.jobs.subagents, a.clock.Now())
	if a.jobs.probe.state == probeUnneeded && a.profile.SubagentProbe.Needed(view) {
		a.jobs.probe.state = probeDue
	}
}

func (a *Agent) jobsRunning() bool {
	return a.jobs.holding() || a.jobs.uncounted() || !a.clock.ElapsedOrWake(a.jobs.endedAt, a.profile.WakeWait)
}

// SubagentProbe returns a program to run where the agent does, if one is due. The caller
// must run it, and give its exit status to Counted.
func (a *Agent) SubagentProbe() (program.Program, bool) {
	if a.turn.phase == running || !a.probeDue() {
		return program.Program{}, false
	}
	a.jobs.probe.state = probeRunning
	return a.profile.SubagentProbe.Program(a.clock.Now().Sub(a.startedAt)), true
}

func (a *Agent) probeDue() bool {
	probe := a.jobs.probe
	switch probe.state {
	case probeDue:
		return true
	case probeFailed:
		return a.clock.ElapsedOrWake(probe.finishedAt, probeInterval)
	case probeAnswered:
		return a.jobs.subagents > 0 && a.clock.ElapsedOrWake(probe.finishedAt, probeInterval)
	default:
		return false
	}
}

// Counted takes the exit status of the subagent probe, even of one that did not start.
func (a *Agent) Counted(status int) {
	probe := &a.jobs.probe
	probe.finishedAt = a.clock.Now()
	if probe.state == probeOutdated {
		probe.state = probeDue
		return
	}

	count, ok := a.profile.SubagentProbe.Count(status)
	if ok {
		probe.failures = 0
	} else {
		probe.failures++
	}
	if !ok && probe.failures < maxProbeFailures {
		probe.state = probeFailed
		return
	}
	probe.state = probeAnswered
	a.jobs.set(a.jobs.onScreen, count, a.clock.Now())
}

// Tasks returns how many tasks the agent says that it is running in the background.
func (a *Agent) Tasks() int {
	if a.profile.ReportsSessions {
		return 0
	}
	return a.records.countTasks(profile.Working)
}

// HasSubagents reports whether the last probe counted any.
func (a *Agent) HasSubagents() bool { return a.jobs.subagents > 0 }

// GoOn stops the jobs now running in the background from holding rows back.
func (a *Agent) GoOn() {
	a.jobs.waivedCount = a.jobs.onScreen + a.jobs.subagents
	a.jobs.endedAt = time.Time{}
	if a.lingering() {
		a.goOnPast(a.records.main)
	}
}

// goOnPast ends a turn of which nothing is left but the work that r tells of.
func (a *Agent) goOnPast(r report) {
	a.jobs.waivedReport = r
	if a.turn.phase == running {
		a.endTurn(queue.Clean)
	}
}
