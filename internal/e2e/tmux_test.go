package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// patience is how long anything may take, on a machine that is busy.
const patience = 40 * time.Second

const tmuxConf = "set -g status off\nset -g history-limit 100000\nset -g default-terminal xterm-256color\nset -s escape-time 0\n"

// A terminal is a tmux server with one window.
type terminal struct {
	t       *testing.T
	program string
	socket  string
	env     []string
}

func (m *terminal) command(args ...string) *exec.Cmd {
	cmd := exec.Command(m.program, append([]string{"-u", "-S", m.socket}, args...)...)
	cmd.Env = append([]string{"LINEUP_DEMO_HERE=1"}, m.env...) // `lineup demo` is then an agent in the test's directory
	return cmd
}

func (m *terminal) tmux(args ...string) string {
	m.t.Helper()
	out, err := m.command(args...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("tmux %.200q: %v: %s", args, err, out)
	}
	return string(out)
}

// press presses keys, under tmux's names for them.
func (m *terminal) press(keys ...string) {
	m.t.Helper()
	m.tmux(append([]string{"send-keys"}, keys...)...)
}

// send writes bytes as a keyboard would, all at once.
func (m *terminal) send(text string) {
	m.t.Helper()
	m.transfer(text, "-r")
}

// paste pastes text, in brackets if the program has asked for them.
func (m *terminal) paste(text string) {
	m.t.Helper()
	m.transfer(text, "-p")
}

func (m *terminal) transfer(text, how string) {
	m.t.Helper()
	cmd := m.command("load-buffer", "-", ";", "paste-buffer", "-d", how)
	cmd.Stdin = strings.NewReader(text)
	must(m.t, cmd.Run())
}

// enter types each line and Enter, without waiting for anything.
func (m *terminal) enter(lines ...string) {
	m.t.Helper()
	m.send(strings.Join(lines, "\r") + "\r")
}

func (m *terminal) resize(cols, rows int) {
	m.t.Helper()
	m.tmux("resize-window", "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows))
	m.until("tmux to tell the program", func() bool {
		size, _ := exec.Command("sh", "-c", `stty size <"$0"`, m.show("#{pane_tty}")).Output()
		return string(size) == fmt.Sprintln(rows, cols)
	})
}

// screen returns the screen, with wrapped rows joined and a newline before each.
func (m *terminal) screen() string { return m.capture() }

func (m *terminal) capture(flags ...string) string {
	return "\n" + regexp.MustCompile(" +\n").ReplaceAllString(m.tmux(append([]string{"capture-pane", "-p", "-J"}, flags...)...), "\n")
}

// scrollback returns the history and then the screen.
func (m *terminal) scrollback() string { return m.capture("-S", "-") }

func (m *terminal) show(format string) string {
	return strings.TrimSpace(m.tmux("display-message", "-p", format))
}

// until polls for a condition.
func (m *terminal) until(what string, holds func() bool) {
	m.t.Helper()
	late := time.After(patience)
	poll := time.NewTicker(25 * time.Millisecond)
	defer poll.Stop()
	for !holds() {
		select {
		case <-poll.C:
		case <-late:
			m.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// see waits until the screen shows all the texts, in order.
func (m *terminal) see(texts ...string) {
	m.t.Helper()
	m.until("the screen to show "+strconv.Quote(strings.Join(texts, " … ")), func() bool { return inOrder(m.screen(), texts...) })
}

// miss waits until the screen does not show text.
func (m *terminal) miss(text string) {
	m.t.Helper()
	m.until("the screen to lose "+strconv.Quote(text), func() bool { return !strings.Contains(m.screen(), text) })
}

// answer presses keys until a dialog has gone: agents ignore the first moments'.
func (m *terminal) answer(dialog string, keys ...string) {
	m.t.Helper()
	m.see(dialog)
	var pressed time.Time
	m.until("the dialog to go", func() bool {
		showing := strings.Contains(m.screen(), dialog)
		if showing && time.Since(pressed) > 2*time.Second {
			m.press(keys...)
			pressed = time.Now()
		}
		return !showing
	})
}

// locate waits for text, and returns its last cell on the screen, counted from 1.
func (m *terminal) locate(text string) (x, y int) {
	m.t.Helper()
	m.until("the screen to show "+strconv.Quote(text), func() bool {
		for i, row := range strings.Split(m.tmux("capture-pane", "-p"), "\n") {
			if before, _, ok := strings.Cut(row, text); ok {
				x = len([]rune(before + text))
				y = i + 1
			}
		}
		return y > 0
	})
	return x, y
}

func inOrder(all string, texts ...string) bool {
	for _, text := range texts {
		_, rest, found := strings.Cut(all, text)
		if !found {
			return false
		}
		all = rest
	}
	return true
}
