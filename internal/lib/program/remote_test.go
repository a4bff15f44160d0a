package program

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheBootMarkNamesItsProcessAndTheLoginShell(t *testing.T) {
	const loginShell = "/odd;path/zsh"
	cmd := exec.Command("sh", "-c", Boot)
	cmd.Env = append(cmd.Environ(), "SHELL="+loginShell)
	output, _ := cmd.Output() // it fails for want of a terminal, after the mark
	_, mark, _ := strings.Cut(string(output), MarkCommand+";boot;")
	pid, shell := ParseBoot(strings.TrimSuffix(mark, "\a"))
	if pid != cmd.Process.Pid || shell != loginShell {
		t.Errorf("process %d printed %q", cmd.Process.Pid, output)
	}
}
