package wrap

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/creack/pty"

	"lineup/internal/lib/program"
	"lineup/wrap/child"
	"lineup/wrap/effect"
)

// A process is a child from the moment that the session asks for it. Starting one can
// block, so it remembers what it is told meanwhile. Its methods need the runner's mutex.
type process struct {
	role       effect.Role
	child      *child.Child // nil while it is being started
	privateDir string

	earlyInput    []byte // sent before it had started
	earlyHangUp   bool
	droppingInput bool // the user has been told that it takes no more

	// inspecting keeps the answers to Inspect in the order of their readings. It is
	// taken before the runner's mutex, never under it.
	inspecting sync.Mutex
}

func (p *process) started() bool { return p.child != nil }

// attach catches a child up with what has happened while it was being started.
func (p *process) attach(c *child.Child, privateDir string, size pty.Winsize) {
	p.child = c
	p.privateDir = privateDir
	c.Resize(size)
	c.Send(p.earlyInput)
	p.earlyInput = nil
	if p.earlyHangUp {
		c.HangUp()
	}
}

// send reports false if the input was dropped, because too much is waiting already.
func (p *process) send(input []byte) (accepted bool) {
	if p.started() {
		return p.child.Send(input)
	}
	if len(p.earlyInput) >= child.MaxBacklog {
		return false
	}
	p.earlyInput = append(p.earlyInput, input...)
	return true
}

func (p *process) hangUp() {
	if p.started() {
		p.child.HangUp()
	} else {
		p.earlyHangUp = true
	}
}

// startProgram writes a program's files and starts it. The caller removes the private
// directory, even after an error.
func startProgram(p program.Program, terminal child.Terminal) (c *child.Child, privateDir string, err error) {
	privateDir, err = writePrivateDir(p.Files)
	if err != nil {
		return nil, privateDir, err
	}
	args, env := p.Resolve(privateDir, os.Environ())
	c, err = terminal.Start(args, env, p.Dir)
	return c, privateDir, err
}

// writePrivateDir makes no directory if there are no files.
func writePrivateDir(files map[string]string) (dir string, err error) {
	if len(files) == 0 {
		return "", nil
	}
	dir, err = os.MkdirTemp("", "lineup-")
	if err != nil {
		return "", err
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return dir, err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return dir, err
		}
	}
	return dir, nil
}

func removePrivateDir(dir string) {
	_ = os.RemoveAll(dir) // nobody else can read what stays, and the system clears it
}
