package wrap

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/program"
	"lineup/internal/lib/textfile"
	"lineup/queue/row"
	"lineup/wrap/session"
)

// EditorProgram returns how to run the user's editor on a row's text, as git would,
// and the name of the file that it leaves.
func EditorProgram(editor string, kind row.Kind, text string) (p program.Program, file string) {
	file = map[row.Kind]string{row.Prompt: "prompt.md", row.Command: "command.sh"}[kind]
	return program.Program{
		Args: []string{"/bin/sh", "-c", editor + ` "$1"`, "sh", program.Private + "/" + file}, Files: map[string]string{file: text + "\n"},
	}, file
}

func (r *runner) startEditor(a session.StartEditor) {
	editor, file := EditorProgram(r.Editor, a.Kind, a.Text)
	r.launch(session.Start{ID: a.ID, Program: editor}, func(status int, private string, err error) {
		var text string
		if err == nil && status != 0 {
			err = fmt.Errorf("%s exited with status %d, so the text is as it was: $VISUAL or $EDITOR names the editor", r.Editor, status)
		} else if err == nil {
			text, err = textfile.Read(filepath.Join(private, file))
		}
		r.do(func(s *session.Session) { s.Edited(text, err) })
	})
}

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

func (r *runner) notify(text string) {
	if err := exec.Command(r.Notifier[0], slices.Concat(r.Notifier[1:], []string{text})...).Run(); err != nil {
		r.do(func(s *session.Session) { s.Failed(fmt.Errorf("notify_command: %w", err)) })
	}
}

// store queues a job for a goroutine that lasts as long as there are any.
func (r *runner) store(job session.Store) {
	if r.jobs = append(r.jobs, job); !r.storing {
		r.storing = true
		r.working.Go(r.drainJobs)
	}
}

func (r *runner) drainJobs() {
	var err error
	for {
		r.mu.Lock()
		jobs := r.jobs
		r.jobs, r.storing, r.result.Unsaved = nil, len(jobs) > 0, err
		r.mu.Unlock()
		if len(jobs) == 0 {
			return
		}
		for _, each := range jobs {
			r.Store.Do(each.Job)
		}
		err = r.Store.Sync()
		r.do(func(s *session.Session) { s.Saved(jobs[len(jobs)-1].Serial, err) })
		for _, each := range jobs {
			if job := each.Job; job.Recall != nil {
				left, failed := r.Store.Recall(job.Dir, *job.Recall)
				r.do(func(s *session.Session) { s.Recalled(job, left, failed) })
			}
		}
	}
}
