package demo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Scratch is a temporary home directory with the tour's project in it. With that as
// HOME, the tour reads and writes none of the user's settings, log or shell history.
type Scratch struct{ home string }

// NewScratch creates the directory. In its shell, the name lineup runs program.
func NewScratch(program string) (Scratch, error) {
	home, err := os.MkdirTemp("", "lineup-tour-")
	if err != nil {
		return Scratch{}, err
	}
	s := Scratch{home: home}
	err = s.fill(program)
	if err != nil {
		s.Remove()
		return Scratch{}, err
	}
	return s, nil
}

// Project returns the project's directory.
func (s Scratch) Project() string { return filepath.Join(s.home, "greeter") }

func (s Scratch) bin() string { return filepath.Join(s.home, "bin") }

func (s Scratch) fill(program string) error {
	files := map[string]string{
		filepath.Join(s.home, ".bashrc"):    "PS1='$ ' PATH=$HOME/bin:$PATH\n",
		filepath.Join(s.home, ".hushlogin"): "", // Ubuntu greets a new home directory otherwise
	}
	for name, text := range startingFiles {
		files[filepath.Join(s.Project(), name)] = text
	}
	for path, text := range files {
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err != nil {
			return err
		}
		err = os.WriteFile(path, []byte(text), 0o600)
		if err != nil {
			return err
		}
	}
	err := os.Mkdir(s.bin(), 0o700)
	if err != nil {
		return err
	}
	return os.Symlink(program, filepath.Join(s.bin(), "lineup"))
}

// Enter moves this process, and so the programs that it starts, into the project and its home.
func (s Scratch) Enter() error {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if leadsOutOfHome(name) {
			_ = os.Unsetenv(name) // it cannot fail on Unix
		}
	}
	settings := map[string]string{
		"HOME": s.home,
		"PWD":  s.Project(),
		"PATH": s.bin() + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	bash, err := exec.LookPath("bash")
	if err == nil { // the other shells greet a new home directory with questions
		settings["SHELL"] = bash
	}
	for name, value := range settings {
		err = os.Setenv(name, value)
		if err != nil {
			return err
		}
	}
	err = os.Chdir(s.Project())
	if err != nil {
		return err
	}
	_ = exec.Command("git", "init", "--quiet").Run() // without git, the tour only lacks diff and undo
	return nil
}

// leadsOutOfHome reports whether a variable can point lineup, git or a shell at the user's own files.
func leadsOutOfHome(name string) bool {
	switch name {
	case "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
		"HISTFILE", "ZDOTDIR", "BASH_ENV", "ENV", "PROMPT_COMMAND":
		return true
	}
	return strings.HasPrefix(name, "GIT_")
}

// Remove deletes the directory.
func (s Scratch) Remove() {
	_ = os.RemoveAll(s.home) // what is left is in the system's temporary directory
}
