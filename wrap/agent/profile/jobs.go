package profile

import (
	"slices"
	"strconv"
	"time"

	"lineup/internal/lib/program"
)

// CountJobs returns how many background jobs the screen tells of.
func (p Profile) CountJobs(v View) int {
	total := 0
	for _, sign := range p.Jobs {
		total += sign.number(v)
	}
	return total
}

// number returns the pattern's first group in the first row that matches, or zero.
func (s Sign) number(v View) int {
	for _, row := range s.rows(v) {
		groups := s.Pattern.FindStringSubmatch(row)
		if len(groups) > 1 {
			number, _ := strconv.Atoi(groups[1]) // what is not a number counts no jobs
			return number
		}
	}
	return 0
}

// A SubagentProbe is a shell script that counts the subagents at work.
type SubagentProbe struct {
	// When lists the signs that there may be subagents. One is enough.
	When []Sign
	// Script gets the minutes since the agent's launch as $1. It exits with 10 plus the
	// count, up to 99, because failures of a shell or of ssh have the other statuses.
	Script string
}

const (
	statusForNone = 10
	statusForMost = 99
)

// Needed reports whether the screen suggests that there are subagents.
func (p SubagentProbe) Needed(v View) bool {
	return slices.ContainsFunc(p.When, func(sign Sign) bool { return sign.shows(v) })
}

// Program returns how to run the probe for an agent that was launched so long ago.
func (p SubagentProbe) Program(age time.Duration) program.Program {
	minutes := strconv.Itoa(int(age.Minutes()) + 1)
	return program.Program{Args: []string{"sh", "-c", p.Script, "sh", minutes}}
}

// Count returns the number of subagents that an exit status stands for. It returns
// false if the probe failed.
func (SubagentProbe) Count(status int) (count int, ok bool) {
	if status < statusForNone || status > statusForMost {
		return 0, false
	}
	return status - statusForNone, true
}
