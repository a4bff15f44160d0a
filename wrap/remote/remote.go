// Package remote makes the command lines that give lineup terminals on another
// machine. What runs there is started as package program describes.
package remote

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"mvdan.cc/sh/v3/shell"

	"lineup/internal/lib/program"
	"lineup/wrap/pane"
)

// A Link is a way to another machine, which must be closed.
type Link struct {
	pane.Link
	cleanUp func() // nil if there is nothing to clean up
}

// Close ends any connection that only this link uses.
func (l *Link) Close() {
	if l.cleanUp != nil {
		l.cleanUp()
	}
}

// Via returns a link through a command that runs its arguments on a terminal.
func Via(command string) (*Link, error) {
	args, err := shell.Fields(command, nil)
	if err != nil || len(args) == 0 {
		usage := fmt.Errorf("--via takes a command, such as 'docker exec -it box', not %q", command)
		return nil, errors.Join(usage, err)
	}
	if _, err := exec.LookPath(args[0]); err != nil {
		return nil, fmt.Errorf("--via: %w", err)
	}
	line := slices.Concat(args, []string{"sh", "-c", program.Boot})
	return &Link{Link: pane.Link{Name: args[len(args)-1], First: line, Later: line}}, nil
}
