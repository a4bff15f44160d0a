package engine

import (
	"cmp"

	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/shell"
)

// This file follows the commands that change directory, and decides how long that lasts.

// A failedMove is a command that has changed directory, and then failed.
type failedMove struct {
	command  row.Row
	from, to string
}

// A taskMove is where the commands of a task have taken the shell. It ends with the task.
type taskMove struct {
	task row.ID
	// from is empty if the shell was where the agent works.
	from, to string
}

func (p *place) noteTaskMove(task row.ID, from string) {
	if p.taskMove.task != task {
		p.taskMove = taskMove{task: task}
		if from != p.AgentDir {
			p.taskMove.from = from
		}
	}
	p.taskMove.to = p.ShellDir
}

// rowLeft takes the shell back from a task that has left the queue, unless the user has moved it since.
func (p *place) rowLeft(id row.ID) {
	if id != p.taskMove.task {
		return
	}
	if p.ShellDir == p.taskMove.to {
		p.ShellDir = cmp.Or(p.taskMove.from, p.AgentDir)
	}
	p.taskMove = taskMove{}
}

// dirOf returns where a command would run. One that is tried again starts where it did before.
func (p *place) dirOf(command row.Row) string {
	isRetry := command.ID == p.failedMove.command.ID && command.Text == p.failedMove.command.Text
	switch {
	case command.Anchored:
		return p.AgentDir
	case isRetry && p.ShellDir == p.failedMove.to:
		return p.failedMove.from
	}
	return p.ShellDir
}

// enter returns the directory for a command that is about to run. If the last could not be
// entered, the user has since been told that this one is the agent's.
func (p *place) enter(command row.Row) string {
	if p.shellDirGone {
		p.shellDirGone = false
		p.ShellDir = p.AgentDir
		p.failedMove = failedMove{}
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
		p.failedMove = failedMove{command: command, from: from, to: p.ShellDir}
	}
	if command.IsNumberedTask() && (moved || p.taskMove.task == command.ID) {
		p.noteTaskMove(command.ID, from)
	}
}
