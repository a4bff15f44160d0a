package wrap

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"lineup/internal/lib/home"
	"lineup/internal/lib/program"
	"lineup/internal/lib/textfile"
	"lineup/queue/row"
	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// This file runs the session's small jobs: the user's editor, directory listings and
// notifications.

// notifyLimit is how long notify_command may run.
const notifyLimit = 10 * time.Second

// EditorProgram returns how to run the user's editor on a row's text, as git would,
// and the name of the file that it leaves.
func EditorProgram(editor string, kind row.Kind, text string) (p program.Program, file string) {
	file = "prompt.md"
	if kind == row.Command {
		file = "command.sh"
	}
	p = program.Program{
		Args:  []string{"/bin/sh", "-c", editor + ` "$1"`, "sh", program.Private + "/" + file},
		Files: map[string]string{file: text + "\n"},
	}
	return p, file
}

func (r *runner) startEditor(a effect.StartEditor) {
	editor, file := EditorProgram(r.Editor, a.Kind, a.Text)
	r.launch(effect.Start{ID: a.ID, Program: editor, Role: effect.Helper}, func(e exit) {
		text, err := r.editedText(e, file)
		r.do(func(s *session.Session) { s.Edited(text, err) })
	})
}

func (r *runner) editedText(e exit, file string) (string, error) {
	if e.startError != nil {
		return "", e.startError
	}
	if e.status != 0 {
		return "", fmt.Errorf("%s exited with status %d, so the text was not changed; set $VISUAL or $EDITOR to use another editor", r.Editor, e.status)
	}
	return textfile.Read(filepath.Join(e.privateDir, file))
}

func (r *runner) list(dir string) {
	names := namesIn(dir)
	r.do(func(s *session.Session) { s.Listed(names) })
}

// namesIn returns the names in a directory, with a slash after those of directories.
// A directory that cannot be read has none.
func namesIn(dir string) []string {
	if underHome, found := strings.CutPrefix(dir, "~/"); found {
		dir = filepath.Join(home.Dir(), underHome)
	}
	entries, _ := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
		if leadsToDir(dir, entry) {
			names[i] += "/"
		}
	}
	return names
}

// leadsToDir reports whether an entry is a directory or a link to one.
func leadsToDir(parent string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && info.IsDir()
}

func (r *runner) notify(text string) {
	args := slices.Concat(r.Notifier, []string{text})
	if err := runWithLimit(args, notifyLimit); err != nil {
		r.fail(fmt.Errorf("notify_command: %w", err))
	}
}

// runWithLimit runs a command. If it takes too long, it is killed, along with the
// processes that it has started.
func runWithLimit(args []string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("killed after running for %v", limit)
	}
	return err
}
