package session

import (
	"slices"

	"lineup/internal/lib/program"
	"lineup/queue/api"
)

// An Ancestor is a client's process, or one that it descends from.
type Ancestor struct {
	Process, Session int
	// Leader is the role of the leader of its session, if that is a child of lineup's.
	Leader    Role
	Args, Env []string
}

// fromAgent reports whether a client is an agent's tool, or cannot be traced.
func (s *Session) fromAgent(lineage []Ancestor) bool {
	marks := append(s.options.Agents.ToolVariables(), api.EnvAgent)
	return len(lineage) == 0 || slices.ContainsFunc(lineage, func(a Ancestor) bool {
		return a.Leader == Agent || s.options.Agents.IsDaemon(a.Args) || slices.ContainsFunc(marks, func(name string) bool {
			value, _ := program.Getenv(a.Env, name)
			own, _ := program.Getenv(s.options.Env, name) // lineup itself may be some agent's tool
			return value != "" && value != own
		})
	})
}

// shellOf returns the process of the shell of lineup's that a client runs in, or 0.
func shellOf(lineage []Ancestor) int {
	if len(lineage) > 0 && lineage[0].Leader == Shell {
		return lineage[0].Session
	}
	return 0
}
