package engine

import (
	"cmp"

	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/shell"
)

// This file follows the commands that change directory, and decides how long that lasts.

// A detour is a command that has changed directory, and then failed.
type detour struct {
	command  row.Row
	from, to string
}

// An excursion is where the commands of a task have taken the shell. It ends with the task.
type excursion struct {
	task row.ID
	// from is empty if the shell was where the agent works.
	from, to string
}

func (p *place) noteExcursion(task row.ID, from string) {
	if p.excursion.task != task {
		p.excursion = excursion{task: task}
		if from != p.AgentDir {
			p.excursion.from = from
		}
	}
	p.excursion.to = p.ShellDir
}

// rowLeft takes the shell back from a task that has left the queue, unless the user has moved it since.
func (p *place) rowLeft(id row.ID) {
	if id != p.excursion.task {
		return
	}
	if p.ShellDir == p.excursion.to {
		p.ShellDir = cmp.Or(p.excursion.from, p.AgentDir)
	}
	p.excursion = excursion{}
}

// dirOf returns where a command would run. One that is tried again starts where it did before.
func (p *place) dirOf(command row.Row) string {
	isRetry := command.ID == p.detour.command.ID && command.Text == p.detour.command.Text
	switch {
	case command.Anchored:
		return p.AgentDir
	case isRetry && p.ShellDir == p.detour.to:
		return p.detour.from
	}
	return p.ShellDir
}

// enter returns the directory for a command that is about to run. If the last could not be
// entered, the user has since been told that this one is the agent's.
func (p *place) enter(command row.Row) string {
	if p.shellDirGone {
		p.shellDirGone = false
		p.ShellDir = p.AgentDir
		p.detour = detour{}
	}
	return p.dirOf(command)
}

// commandEnded takes the directory that a command ended in. Without an agent, commands run
// wherever the user has left their shell.
func (p *place) commandEnded(command row.Row, ending shell.Ending, hasAgent bool) {
	if !hasAgent {
		p.Place = api.Place{}
		return
	}
	if command.Anchored {
		return
	}
	from := p.dirOf(command)
	p.ShellDir = cmp.Or(ending.Dir, from)
	moved := p.ShellDir != from
	failed := ending.Status != 0 || ending.FailedCD
	if moved && failed {
		p.detour = detour{command: command, from: from, to: p.ShellDir}
	}
	if isNumberedTask(command) && (moved || p.excursion.task == command.ID) {
		p.noteExcursion(command.ID, from)
	}
}
