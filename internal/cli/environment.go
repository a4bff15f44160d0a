package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"lineup/internal/config"
	"lineup/prompt"
	"lineup/shellhooks"
	"lineup/wrap/tty"
	"lineup/wrap/ui"
)

func terminal() *tty.Terminal {
	return &tty.Terminal{In: os.Stdin, Out: os.Stdout}
}

func describeTerminal(settings config.Config) ui.Terminal {
	program := terminalProgram()
	return ui.Terminal{
		Name:           strings.ToLower(cmp.Or(program, outerTerminal()) + " " + os.Getenv("TERM")),
		Guessed:        program == "" && outerTerminal() != "",
		Tmux:           os.Getenv("TMUX") != "",
		SafeScrollback: settings.SafeScrollback,
	}
}

// terminalProgram returns the name of the terminal that lineup runs in. It returns "" if that
// gives none, or if it is tmux, which can pass a notification on to the terminal around it.
func terminalProgram() string {
	program := os.Getenv("TERM_PROGRAM")
	switch {
	case program == "tmux":
		return ""
	// These leave TERM_PROGRAM as they found it.
	case os.Getenv("ZELLIJ") != "":
		return "zellij"
	case os.Getenv("STY") != "":
		return "screen"
	case os.Getenv("TERMINAL_EMULATOR") != "":
		return os.Getenv("TERMINAL_EMULATOR") // JetBrains
	}
	switch term := os.Getenv("TERM"); term {
	case "alacritty", "foot", "xterm-kitty", "xterm-ghostty":
		return strings.TrimPrefix(term, "xterm-")
	}
	if program == "" && os.Getenv("VTE_VERSION") != "" && os.Getenv("TMUX") == "" {
		return "vte"
	}
	return program
}

// outerTerminal guesses at the terminal beyond tmux or ssh, from the variables that get through.
func outerTerminal() string {
	traces := []struct{ variable, terminal string }{
		{"GHOSTTY_RESOURCES_DIR", "ghostty"},
		{"KITTY_WINDOW_ID", "kitty"},
		{"WEZTERM_PANE", "wezterm"},
		{"WARP_IS_LOCAL_SHELL_SESSION", "warp"},
	}
	for _, trace := range traces {
		if os.Getenv(trace.variable) != "" {
			return trace.terminal
		}
	}
	return os.Getenv("LC_TERMINAL")
}

func theme() prompt.Theme {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	isUTF8 := strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
	return prompt.Theme{NoColor: os.Getenv("NO_COLOR") != "", ASCII: !isUTF8}
}

func editor() string {
	return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
}

// workingDir returns the physical directory, or "" if it has been deleted.
func workingDir() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	physical, _ := filepath.EvalSymlinks(dir)
	return physical
}

// findProgram returns the absolute path of a program.
func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	return filepath.Abs(path)
}

// findShell returns the path of the named shell, or else of the user's. A shell that
// lineup does not support comes with an error.
func findShell(name string) (string, error) {
	name = cmp.Or(name, os.Getenv("SHELL"), shellhooks.Default)
	path, err := findProgram(name)
	if err != nil {
		return "", fmt.Errorf("cannot run the shell %q (%w): choose another with --shell PATH", name, err)
	}
	_, err = shellhooks.For(path)
	return path, err
}
