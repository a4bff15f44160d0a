package planfile

import (
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// A witness is a small process that outlives a killed lineup, and copies the plan as
// it was then. The next run uses the copy to tell the agent's ticks, which are in it,
// from those that the user has made since. Without a copy, it trusts neither.
type witness struct {
	// copies is the directory that it makes.
	copies  string
	process *exec.Cmd
	// lifeline is closed by the system when lineup dies.
	lifeline io.Closer
}

// witnessScript takes the delay, the directory and the files.
const witnessScript = `read -r _; sleep "$1"; to=$2; shift 2; mkdir "$to.new" && cp "$@" "$to.new" && mv "$to.new" "$to"`

// witnessDelay is how many seconds the agent gets to end after lineup has.
var witnessDelay = "2"

const witnessPrefix = "copy-"

func startWitness(dir string, paths []string) (*witness, error) {
	w := &witness{copies: filepath.Join(dir, witnessPrefix+newToken())}
	if len(paths) == 0 {
		return w, nil
	}
	args := append([]string{"-c", witnessScript, "lineup-witness", witnessDelay, w.copies}, paths...)
	process := exec.Command("/bin/sh", args...)
	process.Dir = dir
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so that a closed terminal does not end it
	lifeline, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	err = process.Start()
	if err != nil {
		return nil, err
	}
	w.process = process
	w.lifeline = lifeline
	return w, nil
}

// stop ends the witness before it copies anything.
func (w *witness) stop() {
	if w == nil || w.process == nil {
		return
	}
	_ = w.process.Process.Kill() // it may have been killed already
	_ = w.process.Wait()         // this reports the kill
	w.process = nil
}

func removeWitnessCopies(dir string) {
	entries, _ := os.ReadDir(dir) // a copy that stays does no harm
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), witnessPrefix) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func newToken() string { return strings.ToLower(rand.Text()[:8]) }
