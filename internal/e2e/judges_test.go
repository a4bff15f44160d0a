package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"github.com/creack/pty"

	"lineup/internal/testing/testenv"
	"lineup/wrap/child"
)

// A judge is somebody else's terminal, running one command.
type judge interface {
	send(keys string)
	resize(cols, rows int)
	state() terminalState
}

// A terminalState has the scrollback and then the screen, with their colours.
type terminalState struct {
	Rows          []string
	Title         string
	History, X, Y int
}

func judges() map[string]func(w *world, command string, cols, rows int) judge {
	return map[string]func(*world, string, int, int) judge{"tmux": newTmuxJudge, "xterm.js": newXtermJudge}
}

type tmuxJudge struct{ terminal }

func newTmuxJudge(w *world, command string, cols, rows int) judge {
	socket, err := os.MkdirTemp(w.root, "")
	must(w.t, err)
	j := &tmuxJudge{w.terminal}
	j.socket = socket + "/s"
	w.write(w.root+"/tmux.conf", tmuxConf)
	j.tmux("-f", w.root+"/tmux.conf", "new-session", "-d", "-x", fmt.Sprint(cols), "-y", fmt.Sprint(rows), "-c", w.work, "sh", "-c", command)
	w.t.Cleanup(func() { _ = j.command("kill-server").Run() })
	return j
}

func (j *tmuxJudge) state() (s terminalState) {
	head, rest, _ := strings.Cut(j.tmux("display-message", "-p", "#{history_size} #{cursor_x} #{cursor_y} #{pane_title}", ";",
		"capture-pane", "-p", "-e", "-S", "-"), "\n")
	_, _ = fmt.Sscan(head, &s.History, &s.X, &s.Y, &s.Title) // there may be no title
	// tmux writes only the changes of colour, so each cell gets its own again.
	look := tmuxLook{}
	for row := range strings.Lines(rest) {
		s.Rows = append(s.Rows, look.describe(strings.TrimSuffix(row, "\n")))
	}
	return s
}

// A tmuxLook holds the parameters in force: for each colour, and each attribute.
type tmuxLook map[string]string

// The keys of a tmuxLook. An attribute's is its SGR number.
const (
	lookForeground = "fg"
	lookBackground = "bg"
	lookUnderline  = "4"
	lookReverse    = "7"
)

// describe returns row with each change of look spelled out, and without trailing blanks.
func (look tmuxLook) describe(row string) string {
	var text, blanks string
	written := tmuxLook{}.String()
	for row != "" {
		if rest, ok := strings.CutPrefix(row, "\x1b["); ok {
			var params string
			params, row, _ = strings.Cut(rest, "m")
			look.apply(params)
			continue
		}
		_, size := utf8.DecodeRuneInString(row)
		cell := row[:size]
		row = row[size:]
		if cell == " " && !look.showsOnBlanks() {
			blanks += cell
			continue
		}

		text += blanks
		blanks = ""
		if now := look.String(); now != written {
			text += now
			written = now
		}
		text += cell
	}
	return text
}

func (look tmuxLook) String() string {
	return strings.TrimPrefix(fmt.Sprint(map[string]string(look)), "map")
}

func (look tmuxLook) showsOnBlanks() bool {
	return look[lookBackground] != "" || look[lookUnderline] != "" || look[lookReverse] != ""
}

// apply takes an SGR from tmux, which has one colour or else only attributes.
func (look tmuxLook) apply(params string) {
	first, _, _ := strings.Cut(params, ";")
	switch {
	case len(first) <= 1:
		look.applyAttributes(params)
	case first == "39":
		delete(look, lookForeground)
	case first == "49":
		delete(look, lookBackground)
	case strings.HasPrefix(first, "4"), strings.HasPrefix(first, "10"):
		look[lookBackground] = params
	default:
		look[lookForeground] = params
	}
}

func (look tmuxLook) applyAttributes(params string) {
	for attribute := range strings.SplitSeq(params, ";") {
		if attribute == "0" {
			clear(look)
		} else {
			look[attribute] = "on"
		}
	}
}

type xtermJudge struct {
	child  *child.Child
	mu     sync.Mutex
	input  io.Writer
	states chan terminalState
}

func newXtermJudge(w *world, command string, cols, rows int) judge {
	modules := testenv.Tools() + "/xterm/node_modules"
	if _, err := os.Stat(modules); err != nil {
		testenv.Missing(w.t, "@xterm/headless")
	}
	node := exec.Command(testenv.Program(w.t, "node"), "testdata/judge.js", fmt.Sprint(cols), fmt.Sprint(rows))
	node.Env = []string{"NODE_PATH=" + modules}
	node.Stderr = os.Stderr
	input, err := node.StdinPipe()
	must(w.t, err)
	output, err := node.StdoutPipe()
	must(w.t, err)
	must(w.t, node.Start())
	c, err := child.Start([]string{"/bin/sh", "-c", command}, w.env, w.work, pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
	must(w.t, err)
	w.t.Cleanup(func() {
		c.Signal(syscall.SIGHUP)
		c.Wait()
		_ = input.Close()
		_ = node.Wait()
	})
	j := &xtermJudge{child: c, input: input, states: make(chan terminalState)}
	go func() { _, _ = io.Copy(j, c) }() // until the test is over
	go j.listen(output)
	return j
}

// An xtermRequest gives testdata/judge.js output or a size. An empty one asks for its state.
type xtermRequest struct {
	Output []byte `json:"output,omitempty"`
	Cols   int    `json:"cols,omitempty"`
	Rows   int    `json:"rows,omitempty"`
}

func (j *xtermJudge) request(o xtermRequest) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return json.NewEncoder(j.input).Encode(o)
}

func (j *xtermJudge) Write(p []byte) (int, error) { return len(p), j.request(xtermRequest{Output: p}) }

func (j *xtermJudge) listen(output io.Reader) {
	defer close(j.states)
	decoder := json.NewDecoder(output)
	for {
		var message struct {
			Typed string
			State *terminalState
		}
		if err := decoder.Decode(&message); err != nil {
			return
		}
		j.send(message.Typed)
		if message.State != nil {
			j.states <- *message.State
		}
	}
}

func (j *xtermJudge) send(keys string) { j.child.Send([]byte(keys)) }

func (j *xtermJudge) resize(cols, rows int) {
	_ = j.request(xtermRequest{Cols: cols, Rows: rows}) // state then finds nothing
	j.child.Resize(pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
}

func (j *xtermJudge) state() terminalState {
	_ = j.request(xtermRequest{})
	return <-j.states
}
