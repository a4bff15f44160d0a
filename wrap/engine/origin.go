package engine

import (
	"slices"

	"lineup/internal/lib/program"
	"lineup/queue/api"
	"lineup/wrap/effect"
)

// An Ancestor is a client's process, or one that it descends from.
type Ancestor struct {
	Process, Session int
	// Leader is the role of the leader of its session, if that is a child of lineup's.
	Leader    effect.Role
	Args, Env []string
}

// fromAgent reports whether a client is an agent's tool. A caller that lineup cannot
// identify is treated as one.
func (e *Engine) fromAgent(lineage []Ancestor) bool {
	return len(lineage) == 0 || slices.ContainsFunc(lineage, e.belongsToAgent)
}

func (e *Engine) belongsToAgent(a Ancestor) bool {
	if a.Leader == effect.Agent || e.options.Agents.IsDaemon(a.Args) {
		return true
	}
	for _, name := range append(e.options.Agents.ToolVariables(), api.EnvAgent) {
		theirs, _ := program.Getenv(a.Env, name)
		ours, _ := program.Getenv(e.options.Env, name) // lineup itself may be some agent's tool
		if theirs != "" && theirs != ours {
			return true
		}
	}
	return false
}

// shellOf returns the process of the shell of lineup's that a client runs in, or 0.
func shellOf(lineage []Ancestor) int {
	if len(lineage) > 0 && lineage[0].Leader == effect.Shell {
		return lineage[0].Session
	}
	return 0
}
