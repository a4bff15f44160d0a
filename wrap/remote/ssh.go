package remote

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/program"
)

// SSH returns a link through the user's OpenSSH. All its terminals share one login,
// through a master connection. That is the user's own master if they have one running
// or have configured one that persists; otherwise the first terminal starts a private one.
func SSH(host string) (*Link, error) {
	if host == "" || strings.HasPrefix(host, "-") {
		return nil, fmt.Errorf("%q is not a host: options for ssh go in its own configuration", host)
	}
	config, err := readConfig(host)
	if err != nil {
		return nil, err
	}
	link := &Link{}
	link.Name = host
	m := master{host: host, socket: config["controlpath"]}
	switch {
	case m.isRunning():
		link.First = m.join()
	case config.keepsAMaster():
		link.First = m.terminal(config.keepAlive())
	default:
		dir, err := os.MkdirTemp("/tmp", "lineup-") // TMPDIR can be too long for a socket
		if err != nil {
			return nil, err
		}
		m.socket = filepath.Join(dir, "ssh")
		// With ControlPersist, the master ends by itself if lineup is killed.
		becomeMaster := []string{"ControlMaster=yes", "ControlPersist=10"}
		link.First = m.terminal(slices.Concat(becomeMaster, config.keepAlive()))
		link.cleanUp = func() {
			_ = m.control("exit") // it may never have started
			_ = os.RemoveAll(dir)
		}
	}
	link.Later = m.join()
	return link, nil
}

// An sshConfig holds the options that ssh would use for a host, by lower-case name.
type sshConfig map[string]string

func readConfig(host string) (sshConfig, error) {
	output, err := exec.Command("ssh", "-G", "--", host).Output()
	var refusal *exec.ExitError
	if errors.As(err, &refusal) {
		return nil, fmt.Errorf("ssh refuses %q: %s", host, strings.TrimSpace(string(refusal.Stderr)))
	}
	if err != nil {
		return nil, fmt.Errorf("--ssh needs OpenSSH: %w", err)
	}
	config := sshConfig{}
	for line := range strings.Lines(string(output)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		config[name] = value
	}
	return config, nil
}

// keepsAMaster reports whether a plain login leaves a master in the background.
func (c sshConfig) keepsAMaster() bool {
	return c["controlpath"] != "" && c["controlmaster"] == "auto" && c["controlpersist"] != "no"
}

// keepAlive returns the options without which a dead link would go unnoticed.
func (c sshConfig) keepAlive() []string {
	if c["serveraliveinterval"] != "0" {
		return nil
	}
	return []string{"ServerAliveInterval=15"}
}

// A master is the connection that holds the login to a host.
type master struct {
	host   string
	socket string // empty if none is configured
}

func (m master) isRunning() bool { return m.socket != "" && m.control("check") == nil }

func (m master) control(command string) error {
	return exec.Command("ssh", "-S", m.socket, "-O", command, "--", m.host).Run()
}

// join returns the command line for a terminal on a master that is running.
func (m master) join() []string {
	return m.terminal([]string{
		"ControlMaster=no",
		"ProxyCommand=false",      // if the master has gone, fail and do not log in afresh
		"ClearAllForwardings=yes", // the master has them already
		"LogLevel=ERROR",
	})
}

// terminal returns the command line that runs program.Boot on the host.
func (m master) terminal(options []string) []string {
	args := []string{"ssh", "-S", m.socket, "-e", "none", "-o", "RemoteCommand=none"}
	for _, option := range options {
		args = append(args, "-o", option)
	}
	return append(args, "-tt", "--", m.host, "/bin/sh -c '"+program.Boot+"'")
}
