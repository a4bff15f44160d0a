package wrap

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"lineup/internal/textfile"
	"lineup/queue"
	"lineup/wrap/child"
	"lineup/wrap/session"
)

const (
	readSize = 32 << 10
	// A child's terminal stays open for as long as anything that it left behind
	// holds it, so its last output is waited for only until a pause this long,
	// and no longer than drainLimit.
	drainPause, drainLimit = 100 * time.Millisecond, time.Second
	// cannotStart is the status that shells give a program that they cannot run.
	cannotStart = 127
)

// follow relays a child's output until it exits, and returns its status.
func (r *runner) follow(id session.ChildID, c *child.Child) int {
	progress := make(chan struct{}, 1)
	go func() {
		defer close(progress)
		for buf := make([]byte, readSize); ; {
			n, err := c.Read(buf)
			if err != nil {
				return
			}
			if !r.do(func(s *session.Session) { s.Output(id, buf[:n]) }) && id == session.Agent {
				r.relay(buf[:n])
			}
			select {
			case progress <- struct{}{}:
			default:
			}
		}
	}()
	status := c.Wait()
	for more, late := true, time.After(drainLimit); more; {
		select {
		case _, more = <-progress:
		case <-time.After(drainPause):
			more = false
		case <-late:
			more = false
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.children, id)
	_ = c.Close() // nothing is left to flush
	return status
}

// run starts a child, and returns its status once it has ended.
func (r *runner) run(id session.ChildID, cmd *exec.Cmd) (status int, err error) {
	var cols, rows int
	r.do(func(s *session.Session) { cols, rows = s.ChildSize() })
	c, err := child.Start(cmd, cols, rows)
	if err != nil {
		return cannotStart, err
	}
	if !r.do(func(s *session.Session) {
		r.children[id] = c
		c.Resize(s.ChildSize())
	}) {
		c.HangUp()
	}
	return r.follow(id, c), nil
}

func (r *runner) exited(id session.ChildID, status int) {
	if !r.do(func(s *session.Session) { s.Exited(id, status) }) && id == session.Agent {
		r.endRelay(status)
	}
}

func (r *runner) runShell(id session.ChildID) {
	status, err := r.launchShell(id)
	if err != nil {
		r.do(func(s *session.Session) { s.Output(id, fmt.Appendf(nil, "lineup: %v\r\n", err)) })
	}
	r.exited(id, status)
}

func (r *runner) launchShell(id session.ChildID) (status int, err error) {
	dir, err := os.MkdirTemp("", "lineup-")
	if err != nil {
		return cannotStart, err
	}
	defer removeAll(dir)
	shell := r.Session.Shell
	launch := shell.Launch(dir, r.Session.Nonce, r.Env)
	if err := os.WriteFile(launch.File, []byte(launch.Script), 0o600); err != nil {
		return cannotStart, err
	}
	cmd := exec.Command(shell.Path, launch.Args...)
	cmd.Env = launch.Env
	return r.run(id, cmd)
}

func (r *runner) runEditor(job session.StartEditor) {
	text, err := r.edit(job)
	r.do(func(s *session.Session) { s.Edited(text, err) })
}

func (r *runner) edit(job session.StartEditor) (string, error) {
	dir, err := os.MkdirTemp("", "lineup-")
	if err != nil {
		return "", err
	}
	defer removeAll(dir)
	file := filepath.Join(dir, map[queue.Kind]string{queue.Prompt: "prompt.md", queue.Command: "command.sh"}[job.Kind])
	if err := os.WriteFile(file, []byte(job.Text+"\n"), 0o600); err != nil {
		return "", err
	}
	cmd := exec.Command("/bin/sh", "-c", r.Editor+` "$1"`, "sh", file) // as git runs it
	cmd.Env = r.Env
	status, err := r.run(job.ID, cmd)
	if err != nil {
		return "", err
	}
	if status != 0 {
		return "", fmt.Errorf("%s exited with status %d, so the text is as it was: $VISUAL or $EDITOR names the editor", r.Editor, status)
	}
	return textfile.Read(file)
}

func removeAll(dir string) { _ = os.RemoveAll(dir) } // what stays is private, and the system's to clear

func (r *runner) list(dir string) {
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(os.Getenv("HOME"), rest)
	}
	entries, _ := os.ReadDir(dir) // a directory that cannot be read completes nothing
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
		if entry.Type().IsRegular() {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, names[i])); err == nil && info.IsDir() {
			names[i] += "/"
		}
	}
	r.do(func(s *session.Session) { s.Listed(names) })
}
