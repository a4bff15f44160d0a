// Package remote makes the command lines that give lineup terminals on another
// machine. What runs there is started as package program describes.
package remote

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"lineup/internal/lib/program"
	"lineup/wrap/session"
)

// A Link is a way to another machine, which must be closed.
type Link struct {
	session.Link
	Close func()
}

// SSH returns a link through the user's OpenSSH. Its first terminal logs in, and
// leaves a master in the background for the later ones.
func SSH(host string) (*Link, error) {
	if host == "" || strings.HasPrefix(host, "-") {
		return nil, fmt.Errorf("%q is not a host: options for ssh go in its own configuration", host)
	}
	settings, err := exec.Command("ssh", "-G", "--", host).Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return nil, fmt.Errorf("ssh refuses %q: %s", host, strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return nil, fmt.Errorf("--ssh needs OpenSSH: %w", err)
	}
	dir, err := os.MkdirTemp("/tmp", "lineup-") // TMPDIR can be too long for a socket
	if err != nil {
		return nil, err
	}
	shared := []string{"ssh", "-o", "ControlPath=" + dir + "/ssh", "-o", "RemoteCommand=none", "-e", "none"}
	line := func(options ...string) []string {
		return slices.Concat(shared, options, []string{"-tt", "--", host, "/bin/sh -c '" + program.Boot + "'"})
	}
	// The master ends by itself, should lineup be killed.
	first := []string{"-o", "ControlMaster=yes", "-o", "ControlPersist=10"}
	if strings.Contains(string(settings), "\nserveraliveinterval 0\n") {
		first = append(first, "-o", "ServerAliveInterval=15") // or a dead link would go unnoticed
	}
	// Without its master, ssh would log in afresh.
	later := []string{"-o", "ControlMaster=no", "-o", "ProxyCommand=false", "-o", "ClearAllForwardings=yes", "-o", "LogLevel=ERROR"}
	return &Link{session.Link{Name: host, First: line(first...), Later: line(later...)}, func() {
		_ = exec.Command("ssh", "-o", "ControlPath="+dir+"/ssh", "-O", "exit", "--", host).Run() // there may be no master
		_ = os.RemoveAll(dir)
	}}, nil
}

// Via returns a link through a command that runs its arguments on a terminal.
func Via(command string) (*Link, error) {
	args, err := shell.Fields(command, nil)
	if err != nil || len(args) == 0 {
		return nil, errors.Join(fmt.Errorf("--via takes a command, such as 'docker exec -it box', not %q", command), err)
	}
	if _, err := exec.LookPath(args[0]); err != nil {
		return nil, fmt.Errorf("--via: %w", err)
	}
	line := slices.Concat(args, []string{"sh", "-c", program.Boot})
	return &Link{session.Link{Name: args[len(args)-1], First: line, Later: line}, func() {}}, nil
}
