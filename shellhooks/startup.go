package shellhooks

import (
	"fmt"
	"strings"
	"time"
)

// startupWait is how long start-up files may take before Trouble names one.
const startupWait = 3 * time.Second

// A startup is the start-up file to blame if the shell never reaches its prompt.
type startup struct {
	file     string
	execLine string // its `exec PROGRAM`, if it has one
}

// Trouble says which start-up file keeps the shell from its prompt, and how to fix
// it. It returns "" once the shell has started, and for the first few seconds.
func (r *Runner) Trouble() string {
	if r.stage != Starting || r.startup.file == "" || !r.waited(startupWait) {
		return ""
	}
	if r.startup.execLine == "" {
		return fmt.Sprintf("%s has not finished: answer it if it asks something, or skip that part when $%s is set",
			r.startup.file, startupVariable)
	}
	return fmt.Sprintf("%s has `%s`, which would replace the shell: skip that line when $%s is set, or use --shell",
		r.startup.file, strings.TrimSpace(r.startup.execLine), startupVariable)
}
